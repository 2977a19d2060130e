"""Take numbers in a script's text."""

import re
from collections.abc import Mapping

from twohander.core.files import digest
from twohander.core.script import Line
from twohander.core.scripts import parse_script
from twohander.store.episodes import SCRIPT, Episode

_TAKE_NOTE = re.compile(r" ?\[\[ *take[ :#]*-?\d+ *\]\]", re.IGNORECASE)
# Or the start of a comment that runs on into the next row.
_END_OF_ROW = re.compile(r"(?= *(?:$|\[\[(?!.*\]\])|/\*(?!.*\*/)))")


def with_takes(text: str, takes: Mapping[int, int]) -> str:
    """Sets the take of the lines that start at these rows, and changes nothing else."""
    rows = re.split("([\n\u2028\u2029\x0b\x0c\x85])", text)
    starts = [line.row for line in parse_script(text, SCRIPT).lines]
    for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True):
        if start in takes:
            for at in range(2 * start - 2, min(2 * stop - 2, len(rows)), 2):
                # An empty row would end the speech, and an empty note does not.
                rows[at] = _TAKE_NOTE.sub("", rows[at]) or (rows[at] and "[[]]")
            note = f" [[take {takes[start]}]]"
            rows[2 * start - 2] = _END_OF_ROW.sub(note, rows[2 * start - 2], 1)
    return "".join(rows)


def remember_takes(episode: Episode, text: str, takes: Mapping[int, int]) -> None:
    """The file that an episode was rendered from knows nothing of them."""
    lines = parse_script(text, SCRIPT).lines
    chosen = {_name(line): takes[line.row] for line in lines if line.row in takes}
    episode.record.verified_takes |= chosen


def with_remembered_takes(episode: Episode, text: str) -> str:
    """A take that the text itself asks for stands."""
    if not (chosen := episode.record.verified_takes):
        return text
    lines = [line for line in parse_script(text, SCRIPT).lines if line.take == 1]
    return with_takes(
        text, {line.row: chosen[_name(line)] for line in lines if _name(line) in chosen}
    )


def _name(line: Line) -> str:
    return digest(repr((line.speaker, line.parts)))[:16]
