"""Cuts a day's file into entries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from twohander.core.spoken import split_to_fit
from twohander.writing.notes.note import Calendar, Mark, Note
from twohander.writing.notes.stamps import Stamp, days_of, split_stamp
from twohander.writing.sources.material import PASSAGE_CHARACTERS, tidy

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?:\s*[\w -]+ ?[:=](?=\s|$).*?\n)??\1[ \t]*$", re.DOTALL | re.M
)
_BULLET = re.compile(r"(?:[-*+•◦▪–]|\d{1,3}[.)])(?: +|$)")
_HEADING = re.compile(r"(#{1,6})(?: +|$)")
_TASK = re.compile(r"\[(.?)\](?: +|$)|(TODO|DOING|LATER|NOW|DONE|CANCELL?ED)\b:? *")
_MARKS: dict[str, Mark] = {"x": "done", "done": "done"}
_MARKS |= dict.fromkeys(("-", "canceled", "cancelled"), "dropped")
_APPARATUS = re.compile(r"!\[.*[\])]$|[\w-]+:: |:(?:LOGBOOK|END):|CLOCK: |<<.*>>$|(?:#\S++ *)+$")
_QUERIES = ("dataview", "tasks", "query", "button")
_WRAPS_FROM_COLUMN = 60


@dataclass
class _Block:
    lines: list[str]
    heading: str
    stamp: Stamp | None
    mark: Mark


def parse_notes(text: str, day: date, calendar: Calendar) -> list[Note]:
    """An entry's time is its own, else that of the item or heading that it stands under."""
    blocks = list(_blocks(_FRONT_MATTER.sub("", text), calendar))
    days = days_of([block.stamp for block in blocks], day, calendar)
    return [
        Note(its_day, piece, str(block.stamp or ""), block.heading, block.mark)
        for block, its_day in zip(blocks, days, strict=True)
        for piece in split_to_fit(tidy(" ".join(block.lines)), PASSAGE_CHARACTERS)
        if any(map(str.isalnum, piece))
    ]


def _blocks(text: str, calendar: Calendar) -> Iterator[_Block]:
    """By line, because notes are seldom strict Markdown: each line is often its own thought."""
    # Headings nest at negative depths, above any indent.
    above: list[tuple[int, str, Stamp | None]] = []
    block: _Block | None = None
    fence: str | None = None
    for raw in text.expandtabs(4).split("\n"):
        line = tidy(raw).lstrip("> ")
        if line.startswith(("```", "~~~")) and line.count("```") < 2:
            fence, block = (line.strip("`~ ") if fence is None else None), None
            continue
        if fence is not None:
            if not fence.startswith(_QUERIES):
                yield _Block([line], "", _inherited(above), "code")
            continue
        line, bullet = _strip(_BULLET, line)
        line, heading = _strip(_HEADING, line)
        line, task = _strip(_TASK, line)
        line, stamp = split_stamp(line, calendar)
        if not task:
            line, task = _strip(_TASK, line)
        if _APPARATUS.match(line) or not (line or stamp):
            block = None
        elif block and not (bullet or heading or task or stamp) and _runs_on(block.lines[-1], line):
            block.lines.append(line)
        else:
            depth = len(raw) - len(raw.lstrip()) + bool(bullet)
            if heading or not line:
                depth = len(heading[1]) - 8 if heading else -1
            while above and above[-1][0] >= depth:
                above.pop()
            is_title = heading and heading[1] == "#" and re.search(r"\d{4}", line)
            above.append((depth, line[:80] if heading and not is_title else "", stamp))
            block = None
            if not heading or stamp:
                title = next((title for _, title, _ in reversed(above) if title), "")
                entry = _Block([line], "" if heading else title, _inherited(above), _mark(task))
                block = None if heading else entry
                yield entry


def _inherited(above: list[tuple[int, str, Stamp | None]]) -> Stamp | None:
    return next((stamp for _, _, stamp in reversed(above) if stamp), None)


def _strip(pattern: re.Pattern[str], line: str) -> tuple[str, re.Match[str] | None]:
    found = pattern.match(line)
    return (line[found.end() :] if found else line), found


def _mark(task: re.Match[str] | None) -> Mark:
    return _MARKS.get((task[1] or task[2] or "").lower(), "open") if task else ""


def _runs_on(before: str, line: str) -> bool:
    if before.endswith((".", "!", "?", "|")):
        return False
    return len(before) >= _WRAPS_FROM_COLUMN or (line[0].islower() and not before[:1].islower())
