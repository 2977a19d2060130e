"""The chat models that run in this process, and where their files come from."""

import re
from dataclasses import dataclass
from pathlib import Path

from twohander.backends.cache import built_once, cache_folder
from twohander.backends.hub import HubFile
from twohander.core.errors import BadInput, did_you_mean
from twohander.core.events import Emit, Notice
from twohander.core.files import typed_path

_ON_THE_HUB = re.compile(r"(?:\w(?:[-.]?\w){0,47}/){2}", re.ASCII)


@dataclass(frozen=True)
class LocalGguf:
    path: Path

    @property
    def identity(self) -> str:
        stat = self.path.stat()
        return f"{self.path.name} {stat.st_size} {stat.st_mtime_ns}"

    def missing(self) -> tuple[HubFile, ...]:
        return ()

    def fetch(self, emit: Emit) -> Path:
        return self.path


@dataclass(frozen=True)
class HubGguf:
    file: HubFile

    @property
    def identity(self) -> str:
        return str(self.file)

    def missing(self) -> tuple[HubFile, ...]:
        return () if self.file.cached() else (self.file,)

    def fetch(self, emit: Emit) -> Path:
        return self.file.fetch(emit)


@dataclass(frozen=True)
class SmolLM:
    """Fetched as its makers' safetensors, and converted once."""

    repository: str

    @property
    def identity(self) -> str:
        return f"{self.repository.partition('/')[2]}-Q8_0.gguf"

    @property
    def _path(self) -> Path:
        return cache_folder("chat") / self.identity

    @property
    def _files(self) -> tuple[HubFile, ...]:
        names = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
        return tuple(HubFile(self.repository, name) for name in names)

    def missing(self) -> tuple[HubFile, ...]:
        if self._path.exists():
            return ()
        return tuple(file for file in self._files if not file.cached())

    def fetch(self, emit: Emit) -> Path:
        def build(draft: Path) -> None:
            from twohander.backends.chat.embedded_convert import convert

            files = {file.name: file.fetch(emit) for file in self._files}
            emit(Notice(f"Converting {self.repository} for this machine, once."))
            convert(files, draft)

        return built_once(self._path, build)


Weights = LocalGguf | HubGguf | SmolLM

KNOWN: dict[str, Weights] = {
    "qwen3-4b": HubGguf(HubFile("Qwen/Qwen3-4B-GGUF", "Qwen3-4B-Q4_K_M.gguf")),
    "smollm2-360m": SmolLM("HuggingFaceTB/SmolLM2-360M-Instruct"),
    "smollm2-135m": SmolLM("HuggingFaceTB/SmolLM2-135M-Instruct"),
}


def find_weights(name: str, folder: Path = Path()) -> Weights:
    """A known name, a GGUF file on this machine, or `owner/repository/file.gguf` on the hub."""
    if known := KNOWN.get(name.casefold()):
        return known
    written = typed_path(name)
    for path in (folder / written, written):
        if path.is_file():
            return LocalGguf(path.resolve())
    if written.suffix.casefold() != ".gguf":
        raise BadInput(
            f"There is no embedded model '{name}'.{did_you_mean(name, KNOWN)} Choose one of"
            f" {', '.join(KNOWN)}, a path to a .gguf file, or owner/repository/file.gguf."
        )
    parts = name.split("/", 2)
    # A mistyped path must not be sent to the hub as if it were a repository.
    on_this_machine = name.startswith((".", "~", "/")) or any(
        (base / parts[0]).exists() for base in (folder, Path())
    )
    if not _ON_THE_HUB.match(name) or on_this_machine or written.is_absolute():
        raise BadInput(f"There is no model file {folder / written}. Check the path.")
    return HubGguf(HubFile("/".join(parts[:2]), parts[2]))


def hub_files(name: str) -> tuple[HubFile, ...]:
    """What still has to be downloaded before this model can run."""
    return find_weights(name).missing()
