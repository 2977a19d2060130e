"""A show is a folder."""

import io
import os
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import tomlkit
from dotenv.parser import parse_stream
from filelock import FileLock

from twohander.core.errors import BadInput
from twohander.core.files import read_text, typed_path, write_text
from twohander.core.settings.file import read_settings
from twohander.core.settings.show import ShowSettings

_PRIVATE_PATHS = (".env", "debriefs/", ".twohander/", "uploads/", "conflicts/")


@dataclass(frozen=True)
class ShowFolder:
    root: Path

    @classmethod
    def find(cls, folder: str | os.PathLike[str] | None = None) -> "ShowFolder":
        """The folder named, else the nearest with a `show.toml` upward, else `./show`."""
        if folder is not None:
            root = typed_path(folder).resolve()
            if root.is_file():
                raise BadInput(f"A show is a folder, and {root} is a file. Name its folder.")
            return cls(root)
        here = Path.cwd()
        nearest = (path for path in (here, *here.parents) if (path / "show.toml").is_file())
        return cls(next(nearest, here / "show"))

    @property
    def settings_file(self) -> Path:
        return self.root / "show.toml"

    @property
    def episodes(self) -> Path:
        return self.root / "episodes"

    @property
    def prompts(self) -> Path:
        return self.root / "prompts"

    @property
    def workings(self) -> Path:
        return self.root / ".twohander"

    @property
    def takes(self) -> Path:
        return self.workings / "takes"

    def path(self, written: str | os.PathLike[str]) -> Path:
        """A path as `show.toml` gives it."""
        return self.root / typed_path(written)

    def lock(self, name: str) -> FileLock:
        """An OS lock, so a killed process leaves none behind."""
        return FileLock(self.workings / "locks" / f"{name}.lock", thread_local=False)

    def create(self) -> None:
        """Adds what is missing and changes nothing that is there."""
        with self.lock("settings"):
            for name, template in (("show.toml", "show.toml"), (".env", "env")):
                if not (self.root / name).exists():
                    text = (files("twohander.store") / "new_show" / template).read_text("utf-8")
                    write_text(self.root / name, text, private=name == ".env")
            ignore_file = self.root / ".gitignore"
            ignored = read_text(ignore_file).splitlines() if ignore_file.exists() else []
            if missing := [path for path in _PRIVATE_PATHS if path not in ignored]:
                write_text(ignore_file, "\n".join([*ignored, *missing, ""]))

    def settings(self) -> ShowSettings:
        return read_settings(self.settings_file) if self.settings_file.exists() else ShowSettings()

    def remember(self, key: str, value: str) -> None:
        """Sets a top-level key of `show.toml`, keeping the user's comments and layout."""
        self.create()
        with self.lock("settings"):
            text = read_text(self.settings_file)
            document = tomlkit.parse(text)
            if key in document:
                document[key] = value
                text = tomlkit.dumps(document)
            else:
                # First, since a key after a table header would belong to that table.
                text = tomlkit.dumps({key: value}) + text
            write_text(self.settings_file.resolve(), text)

    def environment(self) -> dict[str, str]:
        """The process's variables over the show's `.env`, which never enters `os.environ`."""
        env_file = self.root / ".env"
        text = read_text(env_file) if env_file.is_file() else ""
        saved = {}
        for row in parse_stream(io.StringIO(re.sub("[“”]", '"', text))):
            if row.error:
                # The row itself may hold a key.
                number = row.original.line
                raise BadInput(f"{env_file}, near line {number}: write it as NAME=value.")
            saved[row.key or ""] = row.value
        return {
            name: value.strip()
            for variables in (saved, os.environ)
            for name, value in variables.items()
            if value
        }
