"""From the paths and URLs that a user gives to material."""

import asyncio
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from twohander.backends import web
from twohander.core.errors import BadInput, did_you_mean
from twohander.core.events import Emit, Notice, ignore
from twohander.core.files import MEGABYTE, read_bytes, typed_path
from twohander.writing.sources.folders import list_folder
from twohander.writing.sources.material import (
    MAX_CHARACTERS,
    Document,
    Material,
    Source,
    cut_into_passages,
    tidy,
    too_much_text,
)
from twohander.writing.sources.readers import BY_MEDIA_TYPE, BY_SUFFIX, Reader
from twohander.writing.sources.readers.text import parse_markdown, read_markdown, read_plain

MAX_FILE_BYTES = 100 * MEGABYTE

_KINDS = "text, Markdown, PDF, DOCX or HTML"
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_NOT_PROSE = {".doc", ".rtf", ".odt", ".pages", ".epub", ".ppt", ".pptx", ".xls", ".xlsx", ".zip"}
_KEY_FILES = re.compile(r".*\.(?:env|pem)|\.env\..*|id_(?:rsa|ecdsa|ed25519)")

Reading = tuple[Source, Document]


async def read_sources(given: Iterable[str | Path], emit: Emit = ignore) -> Material:
    """Any source that cannot be read is an error; a file within a folder is skipped aloud."""
    readings: list[Reading] = []
    seen: set[Path] = set()
    room = MAX_CHARACTERS

    def keep(found: Iterable[Reading]) -> None:
        nonlocal room
        for source, document in found:
            if (room := room - document.characters) < 0:
                raise too_much_text(source.name)
            if document.remark:
                emit(Notice(document.remark))
            readings.append((source, document))

    for entry in dict.fromkeys(map(str, given)):
        if _URL.match(entry.strip()):
            keep([await _read_url(entry.strip())])
        else:
            await asyncio.to_thread(keep, _read_path(entry, seen, emit))
    return await asyncio.to_thread(cut_into_passages, _named_apart(readings))


def material_from_text(name: str, text: str) -> Material:
    """Local material from Markdown or plain text. Empty text gives empty material."""
    return cut_into_passages([(Source(name=name), parse_markdown(text))])


async def _read_url(url: str) -> Reading:
    return await read_download(await web.fetch(url, typed=True), url)


async def read_download(download: web.Download, url: str) -> Reading:
    name, content, kind = web.without_login(url), download.content, download.media_type
    reader = BY_MEDIA_TYPE.get(kind)
    # Servers call whatever they don't know plain text or a stream of bytes.
    if not reader and (kind.startswith("text/") or kind.endswith("octet-stream") or not kind):
        suffix = PurePosixPath(urlsplit(download.url).path).suffix.lower()
        reader = BY_SUFFIX.get(suffix, read_plain)
    if content.startswith(b"%PDF-"):
        reader = BY_SUFFIX[".pdf"]
    if not reader:
        raise BadInput(f"{name} is {kind}. A source has to be {_KINDS}.")
    if download.charset and reader in (read_plain, read_markdown, BY_SUFFIX[".html"]):
        with suppress(LookupError, UnicodeError):
            content = content.decode(download.charset).encode()
    document = await asyncio.to_thread(_read, reader, content, name)
    return Source(name=name, title=tidy(document.title)[:200], local=download.private), document


def _read_path(entry: str, seen: set[Path], emit: Emit) -> Iterator[Reading]:
    if not entry.strip():
        raise BadInput("A source is empty. Give a file, a folder or a URL.")
    path = typed_path(entry)
    if os.path.isdir(path):  # noqa: PTH112 - this one never raises
        yield from _read_folder(path, seen, emit)
    elif not os.path.exists(path):  # noqa: PTH110
        raise BadInput(f"There is no file or folder {entry}.{_hint(entry, path)}")
    elif _KEY_FILES.fullmatch(path.name):
        raise BadInput(f"{path} looks like a file of secrets, which must not reach a model.")
    elif path.suffix.lower() in _NOT_PROSE:
        raise BadInput(f"Cannot read {path}. Save it as {_KINDS}.")
    elif _is_new(path, seen):
        yield _read_file(path, path.name)


def _hint(entry: str, path: Path) -> str:
    with suppress(OSError, ValueError):
        if hint := did_you_mean(path.name, (other.name for other in path.parent.iterdir())):
            return hint
    return " A URL starts with https://." if re.match(r"[\w-]+\.[\w.-]+/|www\.", entry) else ""


def _is_new(path: Path, seen: set[Path]) -> bool:
    new = path.resolve() not in seen
    seen.add(path.resolve())
    return new


def _read_file(path: Path, name: str) -> Reading:
    reader = BY_SUFFIX.get(path.suffix.lower(), read_plain)
    document = _read(reader, read_bytes(path, MAX_FILE_BYTES), str(path))
    return Source(name=tidy(name), title=tidy(document.title)[:200]), document


def _read(reader: Reader, content: bytes, name: str) -> Document:
    if content.startswith(b"%PDF-"):
        reader = BY_SUFFIX[".pdf"]
    if reader in (read_plain, read_markdown) and len(content) > 2 * MAX_CHARACTERS:
        raise too_much_text(name)
    document = reader(content, name)
    if not any(character.isalnum() for _, text in document.paragraphs for character in text):
        raise BadInput(f"{name} has no text in it.")
    return document


def _read_folder(folder: Path, seen: set[Path], emit: Emit) -> Iterator[Reading]:
    files, skipped = list_folder(folder)
    if skipped:
        more = f" and {len(skipped) - 10} more" if len(skipped) > 10 else ""
        emit(Notice(f"Skipped in {folder}: {', '.join(skipped[:10])}{more}."))
    failures = []
    for path in files:
        if _is_new(path, seen):
            try:
                yield _read_file(path, path.relative_to(folder).as_posix())
            except BadInput as error:
                failures.append(f" {error}")
                emit(Notice(f"Skipped: {error}"))
    if len(failures) == len(files):
        raise BadInput(f"{folder} holds no {_KINDS} that can be read.{''.join(failures[:3])}")


def _named_apart(readings: list[Reading]) -> Iterator[Reading]:
    """Two folders may each have a README."""
    taken: set[str] = set()
    for source, document in readings:
        name, copy = source.name, 1
        while name in taken:
            copy += 1
            name = f"{source.name} ({copy})"
        taken.add(name)
        yield source.model_copy(update={"name": name}), document
