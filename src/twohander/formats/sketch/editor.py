"""Notes on a finished script, and changes to its single lines."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from twohander.core.errors import BadInput
from twohander.core.script import Line, Script
from twohander.core.settings.sketch import Listener
from twohander.writing.sources.terms import terms

Patch = dict[int, Line]
"""New lines by their number, counted from 1."""

TIGHTEN = "Tighten it: cut the words that the longest lines can do without."
_SPAN = r"(\d{1,6})(?: ?(?:to|through|[-–]) ?(\d{1,6}))?"
_LINE_LIST = re.compile(r"\blines? \d+(?: ?(?:to|through|[-–&]|,? ?and|,) ?\d+)*")


@dataclass(frozen=True)
class Note:
    text: str
    line: int = 0
    """Counted from 1; 0 leaves it to the editor which lines are meant."""
    author: str = ""

    def __str__(self) -> str:
        about = ", ".join(filter(None, [self.author, f"line {self.line}" * bool(self.line)]))
        return f"{about}: {self.text}" if about else self.text


class Editor(Protocol):
    async def notes(
        self, script: Script, listener: Listener, step: str, *, on_delivery: bool = False
    ) -> list[Note]: ...

    async def patch(self, script: Script, notes: Sequence[Note], step: str) -> Patch:
        """New words for the lines that the notes call for. Speakers stay."""

    async def direct(self, script: Script, notes: Sequence[Note], step: str) -> Patch:
        """New delivery notes. No word changes."""

    async def lesson(self, before: Script, after: Script, step: str) -> str:
        """What later writers can learn from a change that helped; empty if it cannot say."""


def patched(script: Script, patch: Mapping[int, Line]) -> Script:
    lines = (patch.get(number, line) for number, line in enumerate(script.lines, 1))
    elements = (next(lines) if isinstance(each, Line) else each for each in script.elements)
    return replace(script, elements=tuple(elements))


def lines_meant(script: Script, note: Note) -> list[int]:
    """A guess from the note's own words; empty if they point nowhere."""
    lines, text = dict(enumerate(script.lines, 1)), note.text.casefold()
    if note.line:
        return [note.line]
    if listed := " ".join(_LINE_LIST.findall(text)):
        spans = [(int(a), int(b or a)) for a, b in re.findall(_SPAN, listed)]
        if meant := [n for n in lines if any(first <= n <= last for first, last in spans)]:
            return meant
        raise BadInput(f"There is no {listed}: the spoken lines are 1 to {len(lines)}.")
    named = [n for n in lines if re.search(rf"\b{re.escape(lines[n].speaker.casefold())}\b", text)]
    among = named or list(lines)
    if re.search(r"\b(?:end|ending|last|final|finish|clos(?:e|ing)|punch ?line)\b", text):
        return among[-1:] if "line" in text else among[-2:]
    if re.search(r"\b(?:open(?:ing|er)|start|beginning|first|intro)\b", text):
        return among[:1] if "line" in text else among[:2]
    if "middle" in text:
        return among[len(among) // 2 :][:2]
    if wants_fewer_words(note):
        return sorted(sorted(among, key=lambda n: -len(lines[n].text))[:3])
    wanted = set(terms(text))
    return ([n for n in among if wanted & set(terms(lines[n].text))] or named)[:4]


def wants_fewer_words(note: Note) -> bool:
    return bool(re.search(r"\b(?:tight|short|trim)(?:e[nr])?\b", note.text, re.IGNORECASE))
