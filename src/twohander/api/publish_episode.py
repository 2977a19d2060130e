"""Makes the public edition of one episode: the spoken notice, then the audio as it was heard."""

import json
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from twohander.api.performance import Performance, audio_tags
from twohander.api.records import cited_material, heard_lines
from twohander.api.run import Run
from twohander.audio.encode import ChapterMark
from twohander.audio.join import encode_as_mp3, join_mp3, joined_length
from twohander.audio.samples import RATE, to_samples
from twohander.core.errors import BadInput
from twohander.core.files import digest, read_text, replacing, write_text
from twohander.core.script import Line, Script
from twohander.core.scripts import read_script
from twohander.core.settings.backends import VoiceChoice
from twohander.gate.gate import Gate
from twohander.publish import transcripts
from twohander.publish.notice import notice_text
from twohander.publish.site.entry import Contents, Entry, Reference, Segment
from twohander.publish.site.folder import Site
from twohander.render.cast import Cast
from twohander.render.timeline import Placed
from twohander.store.episodes import Episode, now
from twohander.store.takes import TakeShelf


def check_publishable(episode: Episode) -> None:
    record = episode.record
    if record.job:
        raise BadInput(f"{episode.id} is not finished. Run `twohander resume {episode.id}`.")
    if not (episode.audio and heard_lines(episode)):
        raise BadInput(
            f"{episode.id} has no audio or no transcript. Run `twohander render {episode.id}`."
        )
    if digest(read_text(episode.script)) != record.performed_digest:
        raise BadInput(
            f"The script of {episode.id} has changed since its audio was made."
            f" Run `twohander render {episode.id}` first."
        )


async def publish_episode(run: Run, gate: Gate, site: Site, episode: Episode) -> None:
    record, folder = episode.record, site.folder(episode.id)
    script = Script(record.title, read_script(episode.script).elements)
    heard = _heard(episode, script)
    with tempfile.TemporaryDirectory(dir=run.folder.workings) as scratch:
        opening, body = Path(scratch, "notice.mp3"), episode.folder / str(record.audio)
        notice = await _speak_notice(run, gate, episode, heard[0].line.speaker, opening)
        if body.suffix != ".mp3":
            encode_as_mp3(body, body := Path(scratch, "episode.mp3"))
        shift = joined_length(opening)
        heard = [notice, *(Placed(p.line, p.start + shift, p.end + shift) for p in heard)]
        marks = _chapters(episode, shift)
        audio = folder / f"{episode.id}.mp3"
        with replacing(audio) as draft:
            join_mp3(opening, body, draft, audio_tags(script, run.settings.title), marks)
    write_text(folder / "transcript.vtt", transcripts.captions_vtt(heard))
    write_text(folder / "chapters.json", transcripts.chapters_json(marks))
    references, numbers = _references(episode, script, run.settings.publish.quote_local_sources)
    segments = [
        Segment(
            speaker=placed.line.speaker,
            text=placed.line.text,
            start=placed.seconds[0],
            end=placed.seconds[1],
            references=sorted({numbers[key] for key in placed.line.citations if key in numbers}),
        )
        for placed in heard
    ]
    record.published = record.published or now().replace(microsecond=0)
    record.site_is_behind, record.awaits_approval, record.held_for = False, False, ""
    episode.save()
    site.add(
        Entry(
            id=episode.id,
            guid=record.uid,
            title=record.title,
            summary=textwrap.shorten(" ".join(_said(segments[1:12])), 240, placeholder="…"),
            speakers=list(dict.fromkeys(segment.speaker for segment in segments)),
            published=record.published,
            seconds=round(record.seconds + shift / RATE, 3),
            bytes=audio.stat().st_size,
        ),
        Contents(
            segments=segments,
            chapters=[(round(mark.start / RATE, 3), mark.title) for mark in marks],
            references=references,
        ),
    )


async def _speak_notice(
    run: Run, gate: Gate, episode: Episode, speaker: str, audio: Path
) -> Placed:
    """In the episode's first voice, so that publishing needs no engine that it did not."""
    entry = episode.record.cast[speaker]
    chosen = {speaker: VoiceChoice(voice=entry.voice, rate=entry.rate)}
    cast = Cast(run.engine, run.usual_engine, run.settings.language, chosen)
    script = Script("Notice", (Line.of(speaker, notice_text(run.settings)),))
    takes = TakeShelf(run.folder.takes)
    performed = await Performance(run, gate, cast, takes, audio).of_script(script)
    return performed.timeline.heard[0]


def _said(segments: Sequence[Segment]) -> Iterator[str]:
    for speaker, run in groupby(segments, lambda segment: segment.speaker):
        yield f"{speaker}: {' '.join(segment.text for segment in run)}"


def _heard(episode: Episode, script: Script) -> list[Placed]:
    """The transcript's times, with the script's own lines, which carry the citations."""
    lines = {(line.speaker, line.text): line for line in script.lines}
    return [
        Placed(
            lines.get((said.speaker, said.text)) or Line.of(said.speaker, said.text),
            to_samples(said.start),
            to_samples(said.end),
        )
        for said in heard_lines(episode)
    ]


def _chapters(episode: Episode, shift: int) -> list[ChapterMark]:
    chapters = json.loads(read_text(episode.folder / "chapters.json"))["chapters"]
    return [
        ChapterMark(
            chapter["title"],
            to_samples(chapter["startTime"]) + shift if number else 0,
            to_samples(chapter["endTime"]) + shift,
        )
        for number, chapter in enumerate(chapters)
    ]


def _references(
    episode: Episode, script: Script, quote_local: bool
) -> tuple[list[Reference], dict[str, int]]:
    """The sources that may be shown, and the number of each passage's source.

    Even a local file's name can give something away, so by default it is left out whole.
    """
    material = cited_material(episode)
    cited = {key for line in script.lines for key in line.citations}
    references: list[Reference] = []
    numbers: dict[str, int] = {}
    for source in material.sources:
        if source.local and not quote_local:
            continue
        passages = [p for p in material.passages if p.source == source and p.id in cited]
        on_the_web = not source.local and source.name.lower().startswith(("http://", "https://"))
        references.append(
            Reference(
                title=source.title
                or (source.name if on_the_web else source.name.rpartition("/")[2]),
                url=source.name if on_the_web else None,
                quotations=[passage.text for passage in passages if source.local],
            )
        )
        numbers |= {passage.id: len(references) for passage in passages}
    return references, numbers
