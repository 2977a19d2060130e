"""Reading the text files that people save, and writing files that are whole or absent."""

import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import charset_normalizer

from twohander.core.errors import BadInput

MEGABYTE = 1_000_000
# Windows will not replace a file while another process, such as the studio, is reading it.
_WAITS_FOR_READERS = (0.1, 0.4, 1.5, 3) if os.name == "nt" else ()


def typed_path(typed: str | os.PathLike[str]) -> Path:
    """With `~` expanded. One that names no user, as in `~$draft.docx`, stays as it is."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 - pathlib's raises


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > limit:
        raise BadInput(f"{path} is over the limit of {limit / MEGABYTE:g} MB. Split it up.")
    return content


def decode(content: bytes, name: str) -> str:
    """UTF-8, UTF-16 or Windows-1252, as text with plain newlines and no byte-order mark."""
    match = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise BadInput(f"{name} is not a text file that can be read. Save it as UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = 5 * MEGABYTE) -> str:
    return decode(read_bytes(path, limit), str(path))


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A temporary file that takes the place of `path`, and its mode, if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    existed = path.exists()
    draft.touch(mode=0o600 if private or existed else 0o666)
    try:
        yield draft
        if existed and not private:
            with suppress(OSError):
                shutil.copymode(path, draft)
        for seconds in _WAITS_FOR_READERS:
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(seconds)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as draft:
        draft.write_bytes(content)


def write_text(path: Path, text: str, *, private: bool = False) -> None:
    write_bytes(path, text.encode(), private=private)
