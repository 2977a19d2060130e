"""One command's work on one episode: its lock, its gate, its script and its audio."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from functools import cached_property

from twohander.api.filing import file_performance
from twohander.api.holding import holding
from twohander.api.options import KEPT_UNTIL_FINISHED, KEPT_WITH_EPISODE, Calls, Made
from twohander.api.performance import Performance, Performed
from twohander.api.run import PreparedModel, Run
from twohander.audio.player import Player
from twohander.backends.keys import without_credentials
from twohander.core.chat import Chat
from twohander.core.cues import CLOSING, CLOSING_SECONDS, LEAD_SECONDS, OPENING
from twohander.core.errors import BadInput, TwohanderError
from twohander.core.events import LineWritten, Notice
from twohander.core.files import digest, read_text, write_text
from twohander.core.script import Element, Line, Script
from twohander.core.scripts import parse_script, write_fountain
from twohander.core.tasks import task_group
from twohander.gate.chat import GatedChat
from twohander.gate.gate import Gate
from twohander.publish import transcripts
from twohander.render.cast import Cast
from twohander.render.stopwatch import Stopwatch
from twohander.store.episodes import Episode, EpisodeRecord
from twohander.store.takes import TakeShelf


def new_record(run: Run, kind: str, title: str, **fields: object) -> EpisodeRecord:
    given = {"options": _kept(run, KEPT_UNTIL_FINISHED), "queued_as": run.options.get("job")}
    return EpisodeRecord.model_validate({"kind": kind, "title": title} | given | fields)


@asynccontextmanager
async def producing(run: Run, episode: Episode) -> AsyncIterator["Production"]:
    """Until the block ends well, the episode counts as interrupted and `resume` takes it up."""
    with (
        holding(run, episode) as lock,
        Player() if run.options.get("play") else nullcontext() as player,
    ):
        for left_by_a_kill in episode.folder.glob(".*.tmp"):
            left_by_a_kill.unlink()
        record = episode.record
        run.adopt(record.options)
        earlier_job, record.job = record.job, record.job or uuid.uuid4().hex
        earlier_options, record.options = record.options, _kept(run, KEPT_UNTIL_FINISHED)
        episode.save()
        gate = run.gate(record.job, record.uid)
        try:
            async with gate:
                yield Production(run, episode, gate, player)
            record.job, record.options = None, _kept(run)
        except BadInput:
            # A mistyped flag must not stay with the episode, or make a whole one unfinished.
            record.options = earlier_options
            if not any(gate.calls.values()):
                record.job = earlier_job
            raise
        except TwohanderError as error:
            error.add_note(f"`twohander resume {episode.id}` goes on from here.")
            raise
        finally:
            record.usage = run.journal.usage(record.uid)
            record.cost_usd = round(sum(usage.cost_usd for usage in record.usage), 8)
            episode.save()
        if player and record.audio and run.wants_audio:
            lock.release()
            if not await asyncio.to_thread(player.play_out, episode.folder / record.audio):
                run.emit(Notice("The player stopped early. The episode itself is whole."))


def _kept(run: Run, also: tuple[str, ...] = ()) -> dict[str, object]:
    return {
        key: without_credentials(str(value)) if key.endswith("_url") else value
        for key, value in run.options.items()
        if key in KEPT_WITH_EPISODE + also
    }


class Production:
    def __init__(self, run: Run, episode: Episode, gate: Gate, player: Player | None) -> None:
        self.run = run
        self.episode = episode
        self.gate = gate
        self.stopwatch = Stopwatch(run.settings.audio.gap_ms / 1000)
        self._player = player

    @cached_property
    def cast(self) -> Cast:
        return self.run.cast(self.episode.record.cast)

    def chat(self, model: PreparedModel, role: str = "writer") -> Chat:
        uid = self.episode.record.uid
        return GatedChat(model.backend, model.abilities, self.gate, self.run.journal, role, uid)

    def save_script(self, text: str) -> None:
        """A script that the user has edited goes to `revisions/` first."""
        record, path = self.episode.record, self.episode.script
        if path.exists() and digest(read_text(path)) not in (record.script_digest, digest(text)):
            kept = self.episode.keep_revision()
            self.run.emit(Notice(f"Your edited script is kept as {kept}."))
        write_text(path, text)
        record.script_digest = digest(text)
        self.episode.save()

    async def perform(self) -> None:
        """Makes the audio and transcripts say what `script.fountain` says now."""
        text = read_text(self.episode.script)
        script = parse_script(text, str(self.episode.script))
        script = _titled(script, self.episode)
        performed = await self._performance().of_script(script) if self.run.wants_audio else None
        self._file(script, digest(text), performed)

    async def perform_as_written(
        self,
        elements: AsyncIterator[Element],
        finish: Callable[[], Awaitable[Script]],
        *,
        themed: bool = False,
    ) -> None:
        """Speaks while `elements` is being written. `finish` then gives the script to save:
        the same lines and pauses, with a title and any chapters. `themed` puts the show's theme
        at both ends, if the show has one.

        If the voices fail, the writing still goes on to its end, and is kept.
        """
        written: asyncio.Queue[Element | None] = asyncio.Queue()

        themed = themed and self.run.settings.audio.theme
        if themed:
            written.put_nowait(OPENING)
            self.stopwatch.allow_for_music(LEAD_SECONDS["music"], CLOSING_SECONDS)

        async def write() -> Script:
            async for element in elements:
                written.put_nowait(element)
                if isinstance(element, Line):
                    self.stopwatch.written(element)
                    self.run.emit(LineWritten(element))
            if themed:
                written.put_nowait(CLOSING)
            written.put_nowait(None)
            script = await finish()
            if themed:
                script = replace(script, elements=(OPENING, *script.elements, CLOSING))
            self.save_script(write_fountain(script))
            return script

        async def as_written() -> AsyncIterator[Element]:
            while (element := await written.get()) is not None:
                yield element

        performed, failure = None, None
        async with task_group() as tasks:
            writing = tasks.create_task(write())
            if self.run.wants_audio:
                try:
                    with self.stopwatch.listening(self.cast):
                        performed = await self._performance().of_stream(
                            as_written(), writing, self.stopwatch.placed
                        )
                except TwohanderError as error:
                    failure = error
                    if not writing.done():
                        self.run.emit(Notice("The voices have stopped; the writing goes on."))
        if failure:
            raise failure
        self._file(writing.result(), self.episode.record.script_digest, performed)

    def made(self) -> Made:
        record = self.episode.record
        audio = record.audio if self.run.wants_audio else None
        return Made(
            episode=self.episode.id,
            dir=self.episode.folder,
            script=self.episode.script,
            audio=self.episode.folder / audio if audio else None,
            seconds=record.seconds,
            cost_usd=round(self.gate.purse.spent_usd, 8),
            calls=Calls(self.gate.calls["chat"], self.gate.calls["speech"]),
            usage=tuple(self.run.journal.usage(record.uid)),
        )

    def _performance(self) -> Performance:
        folder = self.episode.folder
        return Performance(
            self.run,
            self.gate,
            self.cast,
            TakeShelf(self.run.folder.takes),
            folder / f"episode.{self.run.settings.audio.format}",
            folder / "stems" if self.run.options.get("stems") else None,
            self._player,
            take_groups=self.episode.record.take_groups,
        )

    def _file(self, script: Script, script_digest: str, performed: Performed | None) -> None:
        record = self.episode.record
        record.title = script.title
        write_text(self.episode.folder / "readable.txt", transcripts.readable_text(script))
        if performed:
            file_performance(self.run, self.episode, performed, script_digest)
            record.cast = {speaker: part.entry for speaker, part in self.cast.parts.items()}
        elif not record.audio:
            record.seconds = round(self.stopwatch.estimate(script.lines), 1)


def _titled(script: Script, episode: Episode) -> Script:
    """A script without a title page is named after its file, which here says nothing."""
    untitled = script.title == episode.script.stem
    return Script(episode.record.title, script.elements, script.credits) if untitled else script
