"""The files beside an episode's audio, read back."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from twohander.core.errors import BadInput
from twohander.core.files import MEGABYTE, read_text
from twohander.core.transcript import Heard, Transcript
from twohander.store.episodes import Episode
from twohander.writing.sources import Material

Saved = TypeVar("Saved", bound=BaseModel)


def heard_lines(episode: Episode) -> list[Heard]:
    """Empty if it has no transcript."""
    advice = f"Run `twohander render {episode.id}`."
    return _read(Transcript, episode.folder / "transcript.json", advice).lines


def cited_material(episode: Episode) -> Material:
    return _read(Material, episode.folder / "sources.json", "Restore it, or delete it.")


def _read(kind: type[Saved], path: Path, advice: str) -> Saved:
    try:
        return kind.model_validate_json(read_text(path, 50 * MEGABYTE) if path.exists() else "{}")
    except ValidationError:
        raise BadInput(f"{path} is damaged. {advice}") from None
