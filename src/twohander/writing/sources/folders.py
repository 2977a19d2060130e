"""Which files of a folder are read as sources, and which are kept from a model."""

import os
import re
from pathlib import Path

from twohander.core.errors import BadInput
from twohander.writing.sources.readers import BY_SUFFIX

MAX_FILES = 2000
MAX_FOLDER_ENTRIES = 50_000

_TOOL_FOLDERS = {"node_modules", "__pycache__", "__MACOSX", "venv", "site-packages"}
_SECRETS = re.compile(
    r"(?:.*[._ -]|my)?(?:secrets?|credentials?|passwords?|api[_ -]?keys?|recovery[_ -]codes)\.txt"
    r"|(?:env|keys?|tokens?)\.txt",
    re.IGNORECASE,
)


def list_folder(folder: Path) -> tuple[list[Path], list[str]]:
    """The files to read, and those passed over, each with its reason. Hidden ones go unsaid."""
    files: list[Path] = []
    skipped: list[str] = []
    entries = 0

    def note(error: OSError) -> None:
        skipped.append(f"{Path(error.filename).name} ({error.strerror})")

    for parent, subfolders, names in os.walk(folder, onerror=note):
        entries += len(subfolders) + len(names)
        wanted = set()
        for name in sorted([*subfolders, *names]):
            path = Path(parent, name)
            if name.startswith((".", "~$")):
                continue
            if reason := _reason_to_skip(path):
                skipped.append(f"{path.relative_to(folder).as_posix()} ({reason})")
            elif path.is_dir():
                wanted.add(name)
            else:
                files.append(path)
        subfolders[:] = sorted(wanted)
        if len(files) > MAX_FILES or entries > MAX_FOLDER_ENTRIES:
            raise BadInput(
                f"{folder} is over the limit of {MAX_FILES:,} documents or"
                f" {MAX_FOLDER_ENTRIES:,} files. Give a smaller folder."
            )
    return files, skipped


def _reason_to_skip(path: Path) -> str:
    if path.is_symlink():
        return "a link"
    if path.is_dir():
        if (path / "show.toml").exists():
            return "a show, with its private debriefs and memory"
        if path.name in ("debriefs", "memory") and (path.parent / "show.toml").exists():
            return "private to the show"
        return "a tool's folder" if path.name in _TOOL_FOLDERS else ""
    if _SECRETS.fullmatch(path.name):
        return "may hold secrets"
    return "" if path.is_file() and path.suffix.lower() in BY_SUFFIX else "not a document"
