"""Choosing what to bring up next: on the topic, in answer to the last line, and not yet covered."""

import asyncio
import logging
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from twohander.backends.embedding import MiniLM
from twohander.core.embedding import Embedder, Vectors
from twohander.core.errors import MissingSetup, ServiceFailure
from twohander.core.events import Emit, Notice, ignore
from twohander.core.languages import is_english
from twohander.writing.sources.facts import Fact, facts_in
from twohander.writing.sources.material import Material, Passage
from twohander.writing.sources.terms import terms

SHORT_CHARACTERS = 12_000
"""About four pages. A talk gets through most of that in any order, so it needs no model."""

# Added to relevance to the topic, which runs from 0 to 1.
_WORDS_BESIDE_MEANING = 0.1
_JUST_SAID = 0.6
_MERELY_GIVEN = 0.15
# These multiply the sum.
_NOT_A_STATEMENT = 0.6
_SAME_PASSAGE_AGAIN = 0.92


class Retriever:
    """Ranks sentence by sentence, so that one telling sentence lifts a dull passage."""

    def __init__(self, material: Material, topic: str, embedder: Embedder | None = None) -> None:
        self.material = material
        self._facts = [fact for passage in material.passages for fact in facts_in(passage)]
        self._embedder = embedder
        if not self._facts:
            return
        self._by_words = _word_index([f"{f.passage.place} {f.text}" for f in self._facts])
        if embedder:
            vectors = embedder.embed([fact.text for fact in self._facts])
            # Playing down what every sentence shares brings out what the topic asks in particular.
            self._shared_meaning = vectors.mean(axis=0) / 2
            self._vectors = self._distinctive(vectors)
        self._rows: dict[str, list[int]] = {}
        for row, fact in enumerate(self._facts):
            self._rows[fact.id] = [row]
            self._rows.setdefault(fact.passage.id, []).append(row)
        self._wording = _numbered([fact.text.casefold() for fact in self._facts])
        self._passage = _numbered([fact.passage.id for fact in self._facts])
        self._source = _numbered([fact.passage.source.name for fact in self._facts])
        self._worth = np.where([fact.is_statement for fact in self._facts], 1, _NOT_A_STATEMENT)
        self._on_topic = self._relevance(topic)

    def passages(
        self, said: str = "", covered: Collection[str] = (), count: int = 3
    ) -> tuple[Passage, ...]:
        """Best first. `covered` holds ids of passages or facts; unknown ones are ignored."""
        return tuple(fact.passage for fact in self._choose(said, covered, count, whole=True))

    def facts(
        self, said: str = "", covered: Collection[str] = (), count: int = 1
    ) -> tuple[Fact, ...]:
        """Best first. A passage's id in `covered` covers all its facts."""
        return tuple(self._choose(said, covered, count, whole=False))

    def answer_to(self, question: str) -> Fact | None:
        """The fact that bears most on it, whatever the topic, if the two share some words."""
        if not (self._facts and (asked := set(terms(question)))):
            return None
        fact = self._facts[np.argmax(self._relevance(question) * self._worth)]
        shared = asked.intersection(terms(f"{fact.passage.place} {fact.text}"))
        return fact if len(shared) >= min(2, len(asked)) else None

    def _choose(self, said: str, covered: Collection[str], count: int, whole: bool) -> list[Fact]:
        if not self._facts:
            return []
        score = self._on_topic + _MERELY_GIVEN
        if terms(said):
            score += _JUST_SAID * self._relevance(said)
        score *= self._worth
        turns = np.zeros(self._source.max() + 1)

        def cover(key: str) -> None:
            rows = self._rows[key]
            score[np.isin(self._wording, self._wording[rows])] = 0
            score[self._passage == self._passage[rows[0]]] *= _SAME_PASSAGE_AGAIN
            turns[self._source[rows[0]]] += 1

        for key in sorted(self._rows.keys() & set(covered)):
            cover(key)
        chosen: list[Fact] = []
        while len(chosen) < count and score.any():
            fact = self._facts[np.argmax(_shared_out(score, self._source, turns))]
            chosen.append(fact)
            cover(fact.passage.id if whole else fact.id)
        return chosen

    def _relevance(self, query: str) -> Vectors:
        ids = self._by_words.get_tokens_ids(terms(query))
        by_words = np.zeros(len(self._facts), np.float32)
        if ids:
            by_words = _scaled(self._by_words.get_scores_from_ids(ids))
        if self._embedder is None:
            return by_words
        by_meaning = _scaled(self._vectors @ self._distinctive(self._embedder.embed([query]))[0])
        return _scaled(by_meaning + _WORDS_BESIDE_MEANING * by_words)

    def _distinctive(self, vectors: Vectors) -> Vectors:
        rest: Vectors = vectors - self._shared_meaning
        rest /= np.linalg.norm(rest, axis=1, keepdims=True)
        return rest


async def open_retriever(
    material: Material, topic: str, *, language: str = "en", emit: Emit = ignore
) -> Retriever:
    """Long English material is also matched by meaning, which downloads a 23 MB model once."""
    if material.characters > SHORT_CHARACTERS and is_english(language):
        try:
            return await asyncio.to_thread(Retriever, material, topic, MiniLM(emit))
        except (MissingSetup, ServiceFailure) as error:
            emit(Notice(f"The sources are searched by their words alone. {error}"))
    return await asyncio.to_thread(Retriever, material, topic)


def _shared_out(score: Vectors, source: Any, turns: Any) -> Any:
    """Each turn that a source wins makes its next dearer, and one not yet heard gains ground.

    The gain is split among the sources, so that a big folder's stray files don't take over.
    """
    waiting = _MERELY_GIVEN * turns.sum() / max(len(turns) - 1, 1) * (turns == 0)
    return (score + waiting[source] * (score > 0)) / np.sqrt(1 + turns)[source]


def _word_index(texts: list[str]) -> Any:
    import bm25s

    # It sets its own logger to DEBUG on import.
    logging.getLogger("bm25s").setLevel(logging.WARNING)
    index = bm25s.BM25()
    # It cannot index a corpus with no words at all.
    index.index([terms(text) or ["-"] for text in texts], show_progress=False)
    return index


def _scaled(scores: Vectors) -> Vectors:
    """From 0 to 1, which the best gets."""
    scaled: Vectors = scores.clip(0) / max(float(scores.max()), 1e-6)
    return scaled


def _numbered(keys: Sequence[str]) -> Any:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
