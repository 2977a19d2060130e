"""Puts each layer to the test: real pieces against fakes that it has not been fitted to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from twohander.core.embedding import Embedder, Vectors
from twohander.core.events import Emit, Progress
from twohander.core.script import Script
from twohander.core.tasks import task_group
from twohander.core.verdict import Scorer
from twohander.critic.calibration import Trial, measures_fingerprint
from twohander.critic.corpus import Piece
from twohander.critic.damage import DAMAGE, Damage, damaged
from twohander.critic.marking import Scores, compared, marked_trial
from twohander.critic.model_free import LAYER, ModelFree
from twohander.critic.yardstick import Reading, Yardstick

FEWEST_PIECES = 4
FEWEST_LINES = 12
_MOST_FOLDS = 10
_EXCERPT_WORDS = 250
# Any reader notices the other kinds, so they would hand a judge its vote.
_FOR_JUDGES = ("turns shuffled", "two plays spliced", "looped", "rhythm flattened", "reversed")


@dataclass(frozen=True)
class Case:
    """A real script and its fakes, each under its kind."""

    piece: Piece
    real: Script
    fakes: Sequence[tuple[str, Script]]


def groups(pieces: Sequence[Piece]) -> list[str]:
    """What is held out together: authors, or pieces if there are fewer than three authors."""
    authors = [piece.author.casefold() for piece in pieces]
    return authors if len(set(authors)) >= 3 else [piece.name for piece in pieces]


def whole_cases(pieces: Sequence[Piece], kinds: Mapping[str, Damage] = DAMAGE) -> list[Case]:
    return [_case(piece, piece.script, pieces, kinds) for piece in pieces]


def excerpt_cases(pieces: Sequence[Piece], excerpts: int, fakes: int) -> list[Case]:
    """Short, and from as many authors as can be."""
    held = groups(pieces)
    by_turns = sorted(range(len(pieces)), key=lambda at: held[:at].count(held[at]))
    cases = []
    for number, at in enumerate(by_turns[:excerpts]):
        kinds = (_FOR_JUDGES[(number * fakes + n) % len(_FOR_JUDGES)] for n in range(fakes))
        chosen = {kind: DAMAGE[kind] for kind in kinds}
        cases.append(_case(pieces[at], excerpt(pieces[at].script), pieces, chosen))
    return cases


def excerpt(script: Script) -> Script:
    """The closing lines, so that a judge has an ending to grade."""
    words = np.cumsum([len(line.text.split()) for line in reversed(script.lines)])
    return Script("", script.lines[-max(FEWEST_LINES, int((words <= _EXCERPT_WORDS).sum())) :])


def _case(piece: Piece, real: Script, pieces: Sequence[Piece], kinds: Mapping[str, Damage]) -> Case:
    held = groups(pieces)
    own = held[pieces.index(piece)]
    others = [other for other, group in zip(pieces, held, strict=True) if group != own]
    fakes = []
    for kind, damage in kinds.items():
        random = Random(f"{piece.name}/{kind}")
        fakes.append((kind, damaged(real, random.choice(others).script, damage, random)))
    return Case(piece, real, fakes)


class HeldOut:
    """Scores a script with a yardstick that never saw the piece it came from, or its author."""

    def __init__(self, pieces: Sequence[Piece], embedder: Embedder) -> None:
        self._embedder = Remembering(embedder)
        readings = [Reading.of(piece.script, self._embedder) for piece in pieces]
        held = groups(pieces)
        folds = np.array([sorted(set(held)).index(group) % _MOST_FOLDS for group in held])
        fitted = {
            fold: Yardstick.fit([readings[at] for at in np.flatnonzero(folds != fold)])
            for fold in set(folds)
        }
        self._without = {p.name: fitted[fold] for p, fold in zip(pieces, folds, strict=True)}
        self.yardstick = Yardstick.fit(readings)
        self.marks: dict[str, list[float]] = defaultdict(list)
        for reading in readings:
            for mark in ModelFree(self.yardstick, embedder).verdict(reading).marks:
                self.marks[mark.name].append(mark.score or 0)

    def score(self, script: Script, origin: Piece | None = None) -> float | None:
        yardstick = self._without[origin.name] if origin else self.yardstick
        return yardstick.score_of(Reading.of(script, self._embedder))

    def scores(self, case: Case) -> tuple[float | None, Scores]:
        fakes = [(kind, self.score(fake, case.piece)) for kind, fake in case.fakes]
        return self.score(case.real, case.piece), fakes

    def trial(
        self, cases: Sequence[Case], imitated: Sequence[Case], contrast: Sequence[Piece], emit: Emit
    ) -> Trial:
        scored = []
        for case in cases:
            scored.append(self.scores(case))
            emit(Progress("Testing the model-free layer", len(scored), len(cases)))
        others = [("contrast pieces", self.score(piece.script)) for piece in contrast]
        apart = compared([self.scores(case) for case in imitated])
        apart += compared([*((real, ()) for real, _ in scored), (None, others)])
        return marked_trial(LAYER, "", measures_fingerprint(), scored, apart)


async def try_judge(
    judge: Scorer,
    named: tuple[str, str, str],
    cases: Sequence[Case],
    imitated: Sequence[Case],
    emit: Emit,
) -> Trial:
    """`named` is its layer, model and fingerprint. A judge is not fitted, so none is held out."""
    scripts = {
        script: None
        for case in (*cases, *imitated)
        for script in (case.real, *(fake for _, fake in case.fakes))
    }
    given: dict[Script, float | None] = {}

    async def grade(script: Script) -> None:
        given[script] = (await judge(script)).score
        emit(Progress(f"Testing the {named[0]}", len(given), len(scripts)))

    async with task_group() as tasks:
        for script in scripts:
            tasks.create_task(grade(script))

    def scores(case: Case) -> tuple[float | None, Scores]:
        return given[case.real], [(kind, given[fake]) for kind, fake in case.fakes]

    return marked_trial(*named, list(map(scores, cases)), compared(list(map(scores, imitated))))


class Remembering:
    """Most fakes are the same sentences in another order."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._known: dict[str, Vectors] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        new = [text for text in texts if text not in self._known]
        self._known.update(zip(new, self._embedder.embed(new), strict=True))
        return np.array([self._known[text] for text in texts])
