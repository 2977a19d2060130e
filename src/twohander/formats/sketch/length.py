"""How long writing will run, before any of it is spoken."""

from collections.abc import Iterable

from twohander.core.cues import CLOSING, CLOSING_SECONDS, LEAD_SECONDS, read_cue
from twohander.core.script import Cue, Element, Line, Pause

BYTES_A_SECOND = 17.5
WORDS_A_SECOND = 2.7
"""With the gaps between lines."""
_SECONDS_A_LINE = 0.45
_SHORT_CUE_SECONDS = 1.5


def seconds_of(elements: Iterable[Element]) -> float:
    return sum(map(_seconds, elements))


def _seconds(element: Element) -> float:
    match element:
        case Line():
            speech = len(element.text.encode()) / BYTES_A_SECOND
            return _SECONDS_A_LINE + element.pause_seconds + speech
        case Pause():
            return element.seconds
        case Cue() if element == CLOSING:
            return CLOSING_SECONDS
        case Cue() if not (wish := read_cue(element)).under:
            return LEAD_SECONDS["music"] if wish.stock == "theme" else _SHORT_CUE_SECONDS
    return 0.0
