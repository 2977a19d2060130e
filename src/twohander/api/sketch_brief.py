"""What a sketch's writer is told: the part fixed at the start, and the part that is the show's."""

from pathlib import Path

from pydantic import BaseModel

from twohander.api.corpus_style import corpus_style
from twohander.api.edit.setting import CONCEPT
from twohander.api.run import Run
from twohander.core.chat import Chat
from twohander.core.cues import STOCK_EFFECTS
from twohander.core.files import digest, read_text
from twohander.critic.climb.lessons import lessons_in
from twohander.formats.sketch.brief import Brief
from twohander.formats.sketch.concept import Concept, read_concept, write_concept
from twohander.store.episodes import CastEntry, Episode
from twohander.writing.prompts import Prompts

_MOST_SOUND_FILES = 60


class Commission(BaseModel):
    """It is kept in `episode.json`, so that a resumed run builds the same prompts."""

    idea: str = ""
    minutes: float = 0.0
    language: str
    seed: int
    names: tuple[str, ...] = ()
    lessons: tuple[str, ...] = ()
    style: str = ""
    effects: tuple[str, ...] = ()

    @classmethod
    async def now(cls, run: Run, **own: object) -> "Commission":
        settings, style, lessons = run.settings, corpus_style(run), lessons_file(run)
        fixed = {
            "language": settings.language,
            "seed": settings.seed,
            "lessons": lessons_in(read_text(lessons)) if lessons.exists() else (),
            "style": style.summary if style else "",
            "effects": () if "effects" in own else await _effects(run),
        }
        return cls.model_validate(fixed | own)

    def brief(self, run: Run, chat: Chat) -> Brief:
        style = corpus_style(run)
        return Brief(
            chat,
            Prompts("twohander.formats.sketch", run.folder.prompts),
            seconds=self.minutes * 60,
            borrowed=style.borrowed if style else lambda text: "",
            **{name: value for name, value in self if name in _BRIEFED},
        )


_BRIEFED = set(Commission.model_fields) - {"minutes"}


def concept_text(episode: Episode) -> str:
    return read_text(path) if (path := episode.folder / CONCEPT).exists() else ""


def concept_was_edited(episode: Episode) -> bool:
    """Since the script was written from it. A comment or a change of layout does not count."""
    if not (episode.script.exists() and (text := concept_text(episode))):
        return False
    return concept_digest(text) != episode.record.frozen.get("concept_digest")


def concept_digest(text: str) -> str:
    return digest(write_concept(read_concept(text, CONCEPT)))


def lessons_file(run: Run) -> Path:
    return run.folder.root / "lessons.md"


async def suited_voices(run: Run, concept: Concept) -> dict[str, CastEntry]:
    """Engines suggest voices that are easy to tell apart, men and women in turn."""
    given = [name for name, choice in run.settings.voices.items() if choice.voice]
    given += run.options.get("voices") or ()
    if set(map(str.casefold, concept.names)) <= set(map(str.casefold, given)):
        return {}
    if not (run.wants_audio or run.settings.kit or run.settings.voice_engine):
        # Choosing a kit asks the hub, which a script from a hosted model must not depend on.
        return {}
    engine = await run.usual_engine()
    voices = engine.suggest(run.settings.language)
    free = {"male": iter(voices[0::2]), "female": iter(voices[1::2])}
    return {
        character.name: CastEntry(voice=f"{engine.connection.provider}:{voice}")
        for character in concept.cast
        if (voice := next(free[character.voice], None))
    }


async def _effects(run: Run) -> tuple[str, ...]:
    if run.wants_audio and "sfx" in (await run.sounds()).makers:
        return ()
    files = sorted(path.stem for path in (run.folder.root / "sounds").glob("[!.]*.*"))
    return (*STOCK_EFFECTS, *files[:_MOST_SOUND_FILES])
