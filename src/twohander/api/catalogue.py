"""What a show has: its episodes, and the voices it can cast."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from twohander.api.run import Run
from twohander.backends.contract import VoiceEngine
from twohander.backends.registry import providers
from twohander.core.errors import TwohanderError
from twohander.core.events import Notice
from twohander.core.files import digest, read_text
from twohander.store.episodes import Episode, episode_folders

State = Literal[
    "finished", "interrupted", "script only", "edited", "waiting", "held", "published", "republish"
]


@dataclass(frozen=True)
class Listing:
    episode: str
    dir: Path
    kind: str
    title: str
    created: str
    state: State
    """`edited` means that the script has changed since the audio was made."""
    seconds: float
    cost_usd: float
    held_for: str


@dataclass(frozen=True)
class VoiceListing:
    voice: str
    """As `--voice` and `show.toml` take it."""
    engine: str


async def list_episodes(run: Run) -> list[Listing]:
    listings = []
    for folder in episode_folders(run.folder):
        try:
            episode = Episode(folder)
            record = episode.record
            listings.append(
                Listing(
                    episode.id,
                    folder,
                    record.kind,
                    record.title,
                    record.created.isoformat(timespec="seconds"),
                    state_of(episode),
                    record.seconds,
                    record.cost_usd,
                    record.held_for,
                )
            )
        except TwohanderError as error:
            run.emit(Notice(str(error)))
    return listings


def state_of(episode: Episode) -> State:
    record = episode.record
    if record.job:
        return "interrupted"
    if not record.audio:
        return "script only"
    if digest(read_text(episode.script)) != record.performed_digest:
        return "edited"
    if record.awaits_approval:
        return "held" if record.held_for else "waiting"
    if record.published:
        return "republish" if record.site_is_behind else "published"
    return "finished"


async def list_voices(run: Run, engine: str | None, language: str | None) -> list[VoiceListing]:
    """The voices that each engine would cast. Nothing is downloaded or called."""
    language = language or run.settings.language
    return [
        VoiceListing(f"{provider}:{voice}", provider)
        for provider in ([engine] if engine else providers(VoiceEngine))
        for voice in run.engine(provider).suggest(language)
    ]
