"""Takes scripts, recordings and podcast feeds into a show's corpus."""

import hashlib
import io
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from twohander.api.run import Run
from twohander.audio.samples import decode_blocks
from twohander.backends.web import Download, fetch, without_login
from twohander.core.errors import BadInput
from twohander.core.events import Progress
from twohander.core.files import (
    MEGABYTE,
    decode,
    read_bytes,
    typed_path,
    write_bytes,
    write_text,
)
from twohander.core.script import Script
from twohander.core.scripts import parse_script, write_fountain
from twohander.core.verdict import Form
from twohander.critic.corpus import (
    AUDIO,
    FOLDER,
    Recording,
    author_of,
    form_of,
    read_corpus,
    recordings,
    script_files,
    title_page,
)
from twohander.critic.study.student import script_digest
from twohander.store.episodes import slug

_AUDIO_SUFFIXES = (".mp3", ".m4a", ".mp4", ".aac", ".wav", ".flac", ".ogg", ".opus", ".aiff")
_MOST_BYTES, _MOST_SCRIPT_BYTES, _MOST_SECONDS = 500 * MEGABYTE, 5 * MEGABYTE, 900
_FEED = re.compile(r"<(?:rss|feed)[\s>]")
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html)", re.IGNORECASE)


@dataclass(frozen=True)
class Intake:
    sources: Sequence[str]
    form: Form | None = None
    author: str = ""
    episodes: int = 12
    """The most to take from one feed, from its top."""


@dataclass(frozen=True)
class Added:
    title: str
    path: Path
    new: bool
    """False if the corpus had it already."""


async def add(run: Run, intake: Intake) -> list[Added]:
    run.folder.create()
    shelver = _Shelver(run, intake)
    for source in intake.sources:
        if re.match(r"https?://", source, re.IGNORECASE):
            await shelver.from_web(source)
        else:
            for path in _files(typed_path(source)):
                await shelver.from_file(path)
    return shelver.added


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    audio = (each for each in path.glob("[!.]*") if each.suffix.lower() in _AUDIO_SUFFIXES)
    if not (found := [*script_files(path), *sorted(audio)]):
        raise BadInput(f"{path} has no scripts (.fountain, .txt) and no audio files in it.")
    return found


class _Shelver:
    def __init__(self, run: Run, intake: Intake) -> None:
        self._run, self._intake = run, intake
        self._folder = run.folder.root / FOLDER
        self._scripts = {script_digest(p.script): p.name for p in read_corpus(self._folder)}
        self._recordings = {each.key: each for each in recordings(self._folder).values()}
        self.added: list[Added] = []

    async def from_file(self, path: Path) -> None:
        content = read_bytes(path, _MOST_BYTES)
        if path.suffix.lower() in _AUDIO_SUFFIXES or _is_audio(content):
            if not self._has(key := hashlib.sha256(content).hexdigest()):
                self._recording(content, path.name, key, path.stem, "")
        else:
            await self._text(content, str(path), path.stem, "")

    async def from_web(self, url: str) -> None:
        if self._has(_key(url)):
            return
        got = await fetch(url, typed=True, max_bytes=_MOST_BYTES, max_seconds=_MOST_SECONDS)
        path = _path_of(got)
        if got.media_type.startswith("audio/") or _is_audio(got.content):
            self._recording(got.content, path.name, _key(url), path.stem, "")
        else:
            await self._text(got.content, got.url, path.stem, got.url)

    async def _text(self, content: bytes, name: str, stem: str, url: str) -> None:
        start = content[:2000].replace(b"\0", b"").decode(errors="ignore")
        if _FEED.search(start):
            await self._feed(content, name, url)
        elif _WEB_PAGE.match(start):
            raise BadInput(f"{name} is a web page. Give the feed, the audio or the script itself.")
        elif len(content) > _MOST_SCRIPT_BYTES:
            raise BadInput(f"{name} is not audio, and is over the 5 MB limit for a script.")
        else:
            self._script(parse_script(decode(content, name), name), name, stem)

    async def _feed(self, content: bytes, name: str, url: str) -> None:
        import feedparser

        feed = feedparser.parse(io.BytesIO(content))
        episodes = [
            (entry, urljoin(url, entry.enclosures[0]["href"]))
            for entry in feed.entries
            if entry.enclosures and entry.enclosures[0].get("href")
        ][: self._intake.episodes]
        if not episodes:
            raise BadInput(f"{name} is a feed with no audio in it. Give a podcast's feed.")
        # A feed may point at its own server, but nowhere else on a private network.
        own: Collection[str] = [urlsplit(url).hostname or ""]
        for number, (entry, address) in enumerate(episodes, 1):
            if not self._has(_key(address)):
                got = await fetch(
                    address, allowed_hosts=own, max_bytes=_MOST_BYTES, max_seconds=_MOST_SECONDS
                )
                path, author = _path_of(got), entry.get("author") or feed.feed.get("author", "")
                title = entry.get("title") or path.stem
                self._recording(got.content, path.name, _key(address), title, author)
            self._run.emit(Progress("Fetching episodes", number, len(episodes)))

    def _has(self, key: str) -> bool:
        if known := self._recordings.get(key):
            self.added.append(Added(known.title, self._folder / AUDIO / known.file, False))
        return known is not None

    def _recording(self, content: bytes, name: str, key: str, title: str, author: str) -> None:
        if not _is_audio(content):
            raise BadInput(f"{name} cannot be read as audio. Check that it plays.")
        suffix = PurePosixPath(name).suffix.lower()
        with self._run.folder.lock("corpus"):
            stem = self._free_name(title)
            path = self._folder / AUDIO / (stem + (suffix if suffix in _AUDIO_SUFFIXES else ""))
            write_bytes(path, content)
            recording = self._recordings[key] = Recording(
                file=path.name,
                key=key,
                title=" ".join(title.split()),
                author=self._intake.author or author,
                form=self._intake.form or "sketch",
            )
            write_text(path.with_name(f"{stem}.json"), recording.model_dump_json(indent=1) + "\n")
        self.added.append(Added(recording.title, path, True))

    def _script(self, script: Script, name: str, stem: str) -> None:
        digest, title = script_digest(script), script.title or stem
        if new := digest not in self._scripts:
            author = self._intake.author or author_of(script)
            page = title_page(author, self._intake.form or form_of(script, name))
            rest = (c for c in script.credits if c[0].casefold() not in ("author", "form"))
            text = write_fountain(replace(script, title=title, credits=(*page, *rest)))
            with self._run.folder.lock("corpus"):
                self._scripts[digest] = f"{self._free_name(stem)}.fountain"
                write_text(self._folder / self._scripts[digest], text)
        self.added.append(Added(title, self._folder / self._scripts[digest], new))

    def _free_name(self, title: str) -> str:
        stem = slug(title, "piece")
        taken = {path.stem.casefold() for path in self._folder.glob("*.*")}
        taken |= recordings(self._folder).keys()
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if name not in taken)


def _key(url: str) -> str:
    """A private feed's addresses hold its token, so none is kept."""
    return hashlib.sha256(without_login(url).encode()).hexdigest()


def _path_of(download: Download) -> PurePosixPath:
    return PurePosixPath(unquote(urlsplit(download.url).path))


def _is_audio(content: bytes) -> bool:
    # FFmpeg would follow the addresses in a playlist, so text is never shown to it.
    if b"\0" not in content[:8192] or content.startswith((b"\xff\xfe", b"\xfe\xff", b"#EXTM3U")):
        return False
    try:
        return len(next(decode_blocks(content))) > 0
    except (BadInput, ValueError):
        return False
