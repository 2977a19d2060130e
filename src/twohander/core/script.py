"""A script: what is said, by whom, and what happens around it."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Phrase:
    """Words spoken under one delivery note. The text holds no markup and no directions."""

    text: str
    delivery: str = ""


@dataclass(frozen=True)
class Pause:
    """Exact silence. Between two lines it replaces the usual gap."""

    seconds: float


@dataclass(frozen=True)
class Line:
    """One speech by one speaker."""

    speaker: str
    parts: tuple[Phrase | Pause, ...]
    overlaps: bool = False
    """Spoken over the line before it."""
    take: int = 1
    citations: tuple[str, ...] = ()
    row: int = field(default=0, compare=False)
    """Where the line starts in its file, counted from 1; 0 if it came from none."""

    @classmethod
    def of(cls, speaker: str, text: str, delivery: str = "") -> "Line":
        return cls(speaker, (Phrase(text, delivery),))

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return tuple(part for part in self.parts if isinstance(part, Phrase))

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases if phrase.text)

    @property
    def pause_seconds(self) -> float:
        return sum(part.seconds for part in self.parts if isinstance(part, Pause))


@dataclass(frozen=True)
class Chapter:
    title: str


@dataclass(frozen=True)
class Cue:
    kind: Literal["music", "sfx"]
    description: str
    row: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Action:
    """A scene heading or stage direction. It is never heard."""

    text: str
    row: int = field(default=0, compare=False)


Element = Line | Pause | Chapter | Cue | Action


@dataclass(frozen=True)
class Script:
    """Each speaker has one spelling throughout, however the file wrote the name."""

    title: str
    elements: tuple[Element, ...]
    credits: tuple[tuple[str, str], ...] = ()
    """The rest of the title page, such as `("Author", ...)`."""

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple(element for element in self.elements if isinstance(element, Line))

    @property
    def speakers(self) -> tuple[str, ...]:
        """In order of first appearance."""
        return tuple(dict.fromkeys(line.speaker for line in self.lines))
