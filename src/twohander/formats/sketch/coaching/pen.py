"""Draws sentences out of a small model as it continues a transcript, and keeps the sound ones."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count

from twohander.core.chat import ChatRequest, Message
from twohander.core.script import Line
from twohander.core.scripts import parse_speech
from twohander.formats.sketch.brief import Brief
from twohander.writing.grammars import alternatives, dotted_words
from twohander.writing.sources import inert
from twohander.writing.sources.terms import terms

# No brackets, digits or quotation marks, so no direction or label can get in.
_WORDS = """root ::= ","? " " ([a-zA-Z]{dotted}) ([a-zA-Z ,'-]{dotted})* """
_FIRST_CLAUSE = """root ::= " " [A-Z] [a-zA-Z '-]* [.!?,]"""
_MOST_TOKENS = 24
_WINDOW_CHARACTERS = 3000
_LONGEST_QUOTED = 400
_RUN_WORDS = 4
_STALE = 3
"""A repeated phrase counts as this many niggles."""
_BROKEN = re.compile(
    r"\b(?:[A-Z]|Mrs?|Dr|St|an?|the|and|or|but|of|than|if|because|my|your)[.!?]\Z|[a-z]{18}"
    r"|(?:^| )'|[a-z]{2}[A-Z]|(?i:\b(?:language model|AI assistant|sketch|dialogue|narrator|scene"
    r"|laughs|sighs|smiles|pauses|nods|shrugs|the end)\b)"
)


class Pen:
    def __init__(
        self, brief: Brief, task: str, before: Sequence[Line], step: str, *, fussy: bool = False
    ) -> None:
        """A `fussy` one spends more calls, to stay on the idea and off words that are worn."""
        self.fussy = fussy
        self.dice = brief.dice(step)
        self._brief = brief
        self._steps = (f"{step}/{number}" for number in count())
        example_task, _, example = brief.prompt("coached_example").partition("\n\n")
        self._messages = (
            Message("system", brief.prompt("coached_writer")),
            Message("user", example_task),
            Message("assistant", example),
            Message("user", inert(task)),
        )
        # A model copies from its example whatever the task itself does not name.
        self._strays = set(terms(example_task)) - set(terms(f"{task} Write their argument wants"))
        self.lines = list(before)

    async def sentence(
        self, speaker: str, starts: Sequence[str], so_far: str = "", *, asks: bool = False
    ) -> str:
        """One that begins with one of `starts`, or with none if they lead nowhere; or nothing."""
        said = " ".join(line.text for line in self.lines[-80:])
        order = sorted(self.dice.sample(list(starts), len(starts)), key=said.count)
        words = _WORDS.format(dotted=alternatives(dotted_words(self._brief.idea)))
        grammar = words + ('"?"' if asks else "[.!?]")
        passable: dict[str, int] = {}
        for start in (order[0], order[1 % len(order)], ""):
            opening = " ".join(filter(None, [f"{self._heard()}{speaker}:", so_far, start]))
            own = await self._go_on(opening, grammar, _MOST_TOKENS)
            sentence = " ".join((start + own).split()).lstrip(", ")
            sentence = sentence[:1].upper() + sentence[1:]
            if self._is_speakable(speaker, sentence, f"{said} {so_far}"):
                stale = _repeats(own, f"{said} {so_far} {start}") or self._aside(speaker, own)
                if not (faults := _STALE * stale + self._niggles(own, f"{so_far} {start}")):
                    return sentence
                if sentence not in said:
                    passable[sentence] = faults
        return min(passable, key=passable.__getitem__, default="")

    async def retort(self, speaker: str) -> str:
        """The start of whatever the model would say, if that can stand alone; or nothing."""
        recent = [line.text for line in self.lines[-12:]]
        for _ in range(3):
            said = (await self._go_on(f"{self._heard()}{speaker}:", _FIRST_CLAUSE, 4)).strip()
            said = said if " " in said else said.replace(",", ".")
            if said not in recent and self._is_speakable(speaker, said, " ".join(recent)):
                return said
        return ""

    async def _go_on(self, opening: str, grammar: str, max_tokens: int) -> str:
        seed = self.dice.getrandbits(30)
        request = ChatRequest(self._messages, max_tokens, 0.8, seed, None, opening, grammar)
        return (await self._brief.chat.ask(request, next(self._steps))).text.removeprefix(opening)

    def _is_speakable(self, speaker: str, sentence: str, said: str) -> bool:
        return (
            sentence.endswith((".", "!", "?"))
            and not _BROKEN.search(sentence)
            and not self._strays.intersection(terms(sentence))
            and not re.match(rf"(?:The )?{re.escape(speaker)}\b", sentence, re.IGNORECASE)
            and parse_speech(speaker, sentence).text == sentence
            and not self._brief.borrowed(f"{said[-200:]} {sentence}")
        )

    def _niggles(self, words: str, so_far: str) -> int:
        """One for each worn word, and one if the idea has not come up for three lines."""
        if not self.fussy:
            return 0
        idea, recent = set(terms(self._brief.idea)), [line.text for line in self.lines[-10:]]
        heard = Counter(terms(" ".join([*recent, so_far])))
        wanders = idea.isdisjoint(terms(" ".join([*recent[-2:], so_far, words])))
        return wanders + sum(heard[term] > 1 for term in set(terms(words)) - idea)

    def _aside(self, speaker: str, words: str) -> bool:
        """They speak of someone who is present as if he were not."""
        present = {speaker, *(line.speaker for line in self.lines[-2:])}
        return any(f" the {name} ".casefold() in f"{words[:-1]} ".casefold() for name in present)

    def _heard(self) -> str:
        """Its start is dropped in large steps, so that the model's cache keeps hitting."""
        rows: list[str] = []
        for line in self.lines:
            rows.append(inert(f"{line.speaker}: {line.text[-_LONGEST_QUOTED:]}") + "\n")
            if sum(map(len, rows)) > _WINDOW_CHARACTERS:
                rows = rows[-4:]
        return "".join(rows)


def _repeats(words: str, said: str) -> bool:
    new, old = (re.findall(r"[\w']+", text.casefold()) for text in (words, said))
    size = min(_RUN_WORDS, len(new))
    runs = [
        {tuple(each[at : at + size]) for at in range(len(each) - size + 1)} for each in (new, old)
    ]
    return size > 1 and bool(runs[0] & runs[1])
