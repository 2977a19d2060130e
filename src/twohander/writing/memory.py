"""A host's memory: Markdown that the user may edit, with one section for each episode."""

import re
from collections.abc import Iterable
from textwrap import shorten

_MARK = re.compile(r"<!-- episode \S+ -->")
# An episode's part is its heading and the bullets right under it. All else is the user's.
_SECTION = re.compile(rf"^(## .*{_MARK.pattern}.*(?:\n- .*)*)", re.MULTILINE)
_NOTE_CHARACTERS = 240
_NOTES = 4


def remembered(memory: str, episode: str, topic: str, notes: Iterable[str], limit: int) -> str:
    """`memory` with this episode added, once.

    Past `limit` characters the oldest episodes go. Text outside their sections never does.
    """
    mark = f"<!-- episode {episode} -->"
    kept = [_one_line(note) for note in notes if _one_line(note)][:_NOTES]
    if mark in memory or not kept:
        return memory
    new = "\n".join([f"## {_one_line(topic)} {mark}", *(f"- {note}" for note in kept)])
    return _within([*_SECTION.split(memory), new], limit) + "\n"


def recalled(memory: str, limit: int) -> str:
    """What a prompt is given: at most `limit` characters, the user's own words first."""
    return _MARK.sub("", _within(_SECTION.split(memory), limit))[:limit].strip()


def notes_in(memory: str) -> list[str]:
    """Each line of it that is no heading, without its bullet or label."""
    rows = (row for row in memory.splitlines() if not row.startswith("#"))
    return [note for row in rows if (note := re.sub(r"^[\w ]{,14}: ", "", _one_line(row)))]


def _within(sections: list[str], limit: int) -> str:
    sections = [section.strip() for section in sections if section.strip()]
    excess = sum(len(section) + 2 for section in sections) - limit
    kept = []
    for section in sections:
        if excess > 0 and section is not sections[-1] and _MARK.search(section.partition("\n")[0]):
            excess -= len(section) + 2
        else:
            kept.append(section)
    return "\n\n".join(kept)


def _one_line(text: str) -> str:
    plain = text.replace("<!--", "").strip().lstrip("-*•# ")
    return shorten(plain, _NOTE_CHARACTERS, placeholder="") or plain[:_NOTE_CHARACTERS]
