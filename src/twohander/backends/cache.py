"""What is built from a model once, and kept in the user's cache."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path


def cache_folder(kind: str) -> Path:
    return user_cache_path("twohander", appauthor=False) / kind


def built_once(path: Path, build: Callable[[Path], None]) -> Path:
    """`build` makes the file or folder that it is given. `path` appears whole or not at all."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        # One at a time, because building takes several times a model's size in memory.
        with (
            FileLock(path.parent / "building.lock"),
            TemporaryDirectory(prefix=".", dir=path.parent) as scratch,
        ):
            if not path.exists():
                build(draft := Path(scratch, path.name))
                draft.rename(path)
    return path
