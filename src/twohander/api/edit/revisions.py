"""Saves an edit: the old script goes to `revisions/`, and what changed to `edit_diff.md`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from twohander.api.edit.changes import Change
from twohander.api.edit.setting import restore_setting
from twohander.api.edit.splice import spliced
from twohander.api.holding import holding
from twohander.api.run import Run
from twohander.core.differences import Difference, diff_markdown, differences
from twohander.core.errors import BadInput
from twohander.core.events import Notice
from twohander.core.files import (
    MEGABYTE,
    decode,
    digest,
    read_bytes,
    write_bytes,
    write_text,
)
from twohander.core.scripts import parse_script
from twohander.core.scripts.labels import name_key
from twohander.store.episodes import SCRIPT, Episode

DIFF = "edit_diff.md"


class Stale(BadInput):
    """The script is no longer the one that the caller saw."""


@dataclass(frozen=True)
class Edited:
    episode: str
    script: Path
    digest: str
    """Of the script as it is now: the next edit's `seen`."""
    changes: tuple[Difference, ...] = ()
    revision: Path | None = None
    """The script as it was; None if the edit changed nothing."""
    diff: Path | None = None


def change_lines(
    run: Run, episode: Episode, changes: Iterable[Change], *, seen: str | None = None
) -> Edited:
    """All the changes, in order, as one revision; or none of them."""
    with _opened(run, episode, seen) as old:
        encoding = _encoding(old)
        text = old.decode(encoding)
        known = set(map(name_key, parse_script(text, SCRIPT).speakers))
        for change in changes:
            text = spliced(text, change)
        for name in parse_script(text, SCRIPT).speakers:
            if name_key(name) not in known:
                run.emit(Notice(f"{name} is a new speaker. `edit --undo` takes that back."))
        # Scripts read `&#8594;` as its character.
        return _revise(episode, text.encode(encoding, "xmlcharrefreplace"))


def replace_script(
    run: Run, episode: Episode, script: str | bytes, *, seen: str | None = None
) -> Edited:
    """A script that cannot be read is refused."""
    with _opened(run, episode, seen):
        return _revise(episode, script.encode() if isinstance(script, str) else script)


def undo(run: Run, episode: Episode, *, seen: str | None = None) -> Edited:
    """One revision back each time. What is undone goes to `revisions/undone/`."""
    with _opened(run, episode, seen) as old:
        if not (kept := revisions(episode)):
            raise BadInput(f"{episode.id} has no earlier revision, so there is nothing to undo.")
        earlier = _bytes(kept[-1])
        undone = episode.folder / "revisions" / "undone"
        number = max((int(path.stem) for path in _numbered(undone)), default=0) + 1
        write_bytes(aside := undone / f"{number:03}.fountain", old)
        edited = _put(episode, old, earlier, aside)
        restore_setting(episode, kept[-1], aside)
        kept[-1].unlink()
        return edited


def revisions(episode: Episode) -> list[Path]:
    """Oldest first. `undo` restores the last."""
    return _numbered(episode.folder / "revisions")


def _revise(episode: Episode, new: bytes) -> Edited:
    old, text = _bytes(episode.script), decode(new, SCRIPT)
    parse_script(text, SCRIPT)
    if new == old:
        return Edited(episode.id, episode.script, digest(text))
    return _put(episode, old, new, episode.keep_revision())


def _put(episode: Episode, old: bytes, new: bytes, aside: Path) -> Edited:
    before, after = decode(old, SCRIPT), decode(new, SCRIPT)
    write_bytes(episode.script, new)
    episode.record.scores = {}
    episode.save()
    try:
        changes = differences(parse_script(before, SCRIPT), parse_script(after, SCRIPT))
    except BadInput:
        # An edit may mend, or an undo restore, a script that cannot be read.
        changes = ()
    diff = episode.folder / DIFF
    write_text(diff, diff_markdown(before, after, aside.relative_to(episode.folder), changes))
    return Edited(episode.id, episode.script, digest(after), changes, aside, diff)


@contextmanager
def _opened(run: Run, episode: Episode, seen: str | None) -> Iterator[bytes]:
    with holding(run, episode):
        content = script_bytes(episode)
        if seen is not None and digest(decode(content, SCRIPT)) != seen:
            raise Stale(f"The script of {episode.id} has changed since it was read.")
        yield content


def script_bytes(episode: Episode) -> bytes:
    return _bytes(episode.written_script())


def _encoding(content: bytes) -> str:
    """The one that gives back these very bytes, byte-order mark included."""
    words = decode(content, SCRIPT).split()
    for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
        if content.decode(encoding, "replace").removeprefix("\ufeff").split() == words:
            return encoding
    return "cp1252"


def _numbered(folder: Path) -> list[Path]:
    found = (path for path in folder.glob("*.fountain") if path.stem.isdecimal())
    return sorted(found, key=lambda path: int(path.stem))


def _bytes(path: Path) -> bytes:
    return read_bytes(path, 5 * MEGABYTE)
