"""Two scripts side by side: their scores, the lines that differ, and a blind listening test."""

import random
import shutil
import uuid
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from twohander.api.critique_layers import text_critic
from twohander.api.desk import Desk
from twohander.api.improve.audition import audition
from twohander.api.run import Run
from twohander.core.differences import Difference, differences
from twohander.core.files import write_text
from twohander.core.script import Script
from twohander.core.scripts import read_script, write_fountain
from twohander.core.verdict import Form, Verdict
from twohander.critic.climb.strategy import Draft, Scored
from twohander.store.episodes import (
    Episode,
    EpisodeRecord,
    episode_at,
    find_episode,
    script_file,
    slug,
)


@dataclass(frozen=True)
class Side:
    name: str
    score: float | None
    """Of the text."""
    audio_score: float | None
    audio: Path | None
    """A copy whose name gives nothing away."""


@dataclass(frozen=True)
class Axis:
    name: str
    a: float | None
    b: float | None


@dataclass(frozen=True)
class Comparison:
    sides: tuple[Side, Side]
    axes: tuple[Axis, ...]
    changes: tuple[Difference, ...]
    """From A to B."""
    verdict: str
    blind: tuple[int, int]
    """The indexes of `sides`, in the order in which to play them."""
    page: Path
    cost_usd: float
    ahead: int | None
    """The side that the critic prefers by more than its noise."""


@dataclass(frozen=True)
class _Piece:
    name: str
    script: Script
    home: Episode | None
    """The episode that it is, or is a revision or candidate of."""
    is_episode: bool


async def compare(run: Run, a: str, b: str) -> Comparison:
    """Each is an episode or a script file. One without audio of its words is performed first."""
    pieces = _piece(run, a), _piece(run, b)
    names = (
        slug(piece.home.id if piece.home else Path(piece.name).stem, "script") for piece in pieces
    )
    folder = _new_folder(run, "-vs-".join(dict.fromkeys(names)))
    first = random.Random(run.options.get("seed")).randrange(2)
    talk = all(piece.home and piece.home.record.kind == "talk" for piece in pieces)
    form: Form = "talk" if talk else "sketch"
    sides, scored = [], []
    async with Desk(run, uuid.uuid4().hex, "compare") as desk:
        critic = await text_critic(run, desk.chat, form)
        for index, piece in enumerate(pieces):
            text, copy = (
                await critic(piece.script),
                folder / ("first" if index == first else "second"),
            )
            audio, heard = await _heard(run, desk, piece, copy) if run.wants_audio else (None, None)
            sides.append(Side(piece.name, text.score, heard.score if heard else None, audio))
            scored.append(Scored(Draft(piece.script), text, heard))
    comparison = Comparison(
        (sides[0], sides[1]),
        _axes(*scored),
        differences(pieces[0].script, pieces[1].script),
        _verdict(*scored),
        (first, 1 - first),
        folder / "index.html",
        round(desk.spent_usd, 8),
        _ahead(*scored),
    )
    template = (files(__name__) / "page.html.jinja").read_text(encoding="utf-8")
    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    scripts = [piece.script for piece in pieces]
    write_text(
        comparison.page, pages.from_string(template).render(**vars(comparison), scripts=scripts)
    )
    return comparison


def _piece(run: Run, target: str) -> _Piece:
    if path := script_file(target):
        home = next(filter(None, map(episode_at, path.resolve().parents[:3])), None)
        return _Piece(target, read_script(path), Episode(home) if home else None, is_episode=False)
    episode = find_episode(run.folder, target)
    return _Piece(episode.id, read_script(episode.written_script()), episode, is_episode=True)


def _new_folder(run: Run, name: str) -> Path:
    return run.folder.root / "comparisons" / f"{name}-{uuid.uuid4().hex[:6]}"


async def _heard(run: Run, desk: Desk, piece: _Piece, copy: Path) -> tuple[Path, Verdict]:
    from twohander.api.listen import audio_score, recording_of

    async def of(episode: Episode) -> tuple[Path, Verdict]:
        audio = episode.folder / str(episode.record.audio)
        copy.parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(audio, copy.with_suffix(audio.suffix)), await audio_score(
            run, episode
        )

    if piece.home and piece.is_episode and recording_of(run, piece.home):
        return await of(piece.home)
    record = (
        piece.home.record if piece.home else EpisodeRecord(kind="script", title=piece.script.title)
    )
    # Each side is spoken with its own episode's voices.
    own = await run.closing.enter_async_context(Run(run.folder, run.emit, run.options))
    own.adopt(record.options | {"audio": True})
    async with audition(own, desk.gate, record, write_fountain(piece.script)) as performed:
        return await of(performed)


def _axes(a: Scored, b: Scored) -> tuple[Axis, ...]:
    left, right = (
        {
            mark.name: mark.score
            for verdict in (side.text, side.audio)
            if verdict
            for mark in verdict.marks
        }
        for side in (a, b)
    )
    return tuple(Axis(name, left.get(name), right.get(name)) for name in left | right)


def _ahead(a: Scored, b: Scored) -> int | None:
    if a.layers != b.layers or not a.layers:
        return None
    return 0 if b.is_beaten_by(a) else 1 if a.is_beaten_by(b) else None


def _verdict(a: Scored, b: Scored) -> str:
    if a.layers != b.layers or not a.layers:
        return "No calibrated scorer could score both, so the figures are only advice."
    ahead = "" if (side := _ahead(a, b)) is None else "AB"[side]
    figures = f"{a.score:.2f} against {b.score:.2f} on {' and '.join(a.layers)}"
    return f"{ahead} is ahead: {figures}." if ahead else f"Too close to call: {figures}."
