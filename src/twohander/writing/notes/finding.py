"""Finds a vault's files for some days, by their names alone."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from twohander.core.errors import BadInput
from twohander.core.settings.debrief import DateOrder

_SUFFIXES = (".md", ".markdown", ".txt")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# In English and the languages that start their months alike, so that "Marketing 3" is no date.
_MONTH_ENDING = r"r?uar[iy]?|vier|ch|s|zo|ile?|[eiy]o?|ust(?:i|us)?|t|(?:t?i?em|[ou])b(?:er|re)"
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:{_MONTH_ENDING})?(?![a-z])"
_YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d)"
_GAP = r"[-–_., /]{1,3}"
_SPELLINGS = [
    re.compile(spelling)
    for spelling in (
        rf"{_YEAR}{_GAP}(?P<month>\d\d?)(?:{_GAP}{_MONTH})?(?:/(?P=month)(?=[-_.]\d\d?$))?{_GAP}{_DAY}",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?(?!\d)",
        rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월] ?{_DAY}",
        rf"{_YEAR}{_GAP}(?P<month>{_MONTH}){_GAP}{_DAY}",
        rf"(?<!\d){_DAY}(?:{_GAP})?(?P<month>{_MONTH})(?:{_GAP})?{_YEAR}(?!\d)",
        rf"(?<![a-z])(?P<month>{_MONTH})(?:{_GAP})?{_DAY}{_GAP}{_YEAR}(?!\d)",
    )
]
_EITHER_WAY = re.compile(rf"(?<!\d)(\d\d?)[-_. ](\d\d?)[-_. ]{_YEAR}(?!\d)")


def find_notes(
    folder: Path, days: Collection[date], order: DateOrder | None, skip: Path
) -> list[tuple[date, Path]]:
    """Opens no file, and parses only names that hold one of the years."""
    has_year = re.compile("|".join({str(day.year) for day in days})).search
    names = list(_walk(str(folder), "", {os.path.realpath(skip)}))
    found = []
    for name in sorted(name for name in names if has_year(name) or has_year(folder.name)):
        readings = _readings(f"{folder.name}/{name}")
        if not any(day in days for day in readings):
            continue
        if len(readings) > 1:
            order = order or _usual_order(names)
            if not order:
                raise BadInput(
                    f"{folder / name} could be {readings[0]} or {readings[1]}. Under [debrief] in"
                    ' show.toml, set date_order = "day-first" or "month-first".'
                )
            readings = [readings[order == "month-first"]]
        found += [(day, folder / name) for day in readings if day in days]
    return found


def _walk(folder: str, prefix: str, seen: set[str]) -> Iterator[str]:
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    try:
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if not entry.name.startswith(".")]
    except OSError as error:
        if prefix:
            return  # Such as `lost+found`.
        raise BadInput(f"Cannot read the notes folder {folder}: {error.strerror}.") from error
    for entry in entries:
        if entry.name.lower().endswith(_SUFFIXES) and entry.is_file():
            yield prefix + entry.name
        elif entry.name not in ("node_modules", "bak", "version-files") and entry.is_dir():
            # Logseq keeps old copies of each journal in `bak` and `version-files`.
            yield from _walk(entry.path, f"{prefix}{entry.name}/", seen)


def _readings(path: str) -> list[date]:
    """The date in the name, else in the name and its folders. Day first, where two are possible."""
    stem = path.rpartition(".")[0].lower()
    for text in (stem.rpartition("/")[2], stem):
        if found := _EITHER_WAY.search(text):
            first, second, year = found.groups()
            if either := [*_date(year, second, first), *_date(year, first, second)]:
                return list(dict.fromkeys(either))
        for spelling in _SPELLINGS:
            if (found := spelling.search(text)) and (one := _date(**found.groupdict())):
                return one
    return []


def _date(year: str, month: str, day: str) -> list[date]:
    with suppress(ValueError):
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        return [date(int(year), number, int(day))]
    return []


def _usual_order(names: list[str]) -> DateOrder | None:
    """What the vault's other names settle, as 25-12-2026 does."""
    pairs = [found.groups() for name in names if (found := _EITHER_WAY.search(name))]
    day_first, month_first = (any(int(pair[place]) > 12 for pair in pairs) for place in (0, 1))
    if day_first == month_first:
        return None
    return "day-first" if day_first else "month-first"
