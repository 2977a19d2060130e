"""The Python API: a thin, blocking face on the async core."""

import asyncio
import datetime
import threading
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, cast

from twohander.api.arguments import PathLike, Target, text_of, texts
from twohander.api.blocking import to_its_end, unless_stopped
from twohander.api.options import Debriefed, Made, Options
from twohander.api.run import Run
from twohander.core.errors import explaining_os_errors
from twohander.core.events import Emit, ignore
from twohander.core.settings.talk import Mode
from twohander.store.show_folder import ShowFolder

if TYPE_CHECKING:
    from twohander.api.calibrate import Calibrated
    from twohander.api.catalogue import Listing, VoiceListing
    from twohander.api.clean import Cleaned
    from twohander.api.compare import Comparison
    from twohander.api.corpus_add import Added
    from twohander.api.corpus_prepare import Prepared
    from twohander.api.corpus_stats import Stats
    from twohander.api.corpus_study import Studied
    from twohander.api.critique import Critique
    from twohander.api.doctor import Check
    from twohander.api.edit.command import Revised
    from twohander.api.estimate import Estimate
    from twohander.api.improve.climbing import Improved
    from twohander.api.publish import Published
    from twohander.core.settings.notify import Channel
    from twohander.core.verdict import Form
    from twohander.writing.news.stories import Story

Value = TypeVar("Value")


class Show:
    """Each call reads `show.toml` afresh, and loads only the code that it needs.

    A call that fails raises a `TwohanderError`, with everything made so far kept.
    """

    def __init__(self, folder: ShowFolder, on_event: Emit) -> None:
        self._folder = folder
        self.on_event = on_event
        self._stopped = threading.Event()

    @classmethod
    def open(cls, folder: PathLike | None = None, *, on_event: Emit = ignore) -> "Show":
        """`folder`, else the nearest `show.toml` upward, else `./show`; created on first use."""
        return cls(ShowFolder.find(folder), on_event)

    @property
    def folder(self) -> Path:
        return self._folder.root

    def init(self, **options: Unpack[Options]) -> Path:
        """Creates what is missing of the show, and returns its `show.toml`."""

        async def create(run: Run) -> Path:
            run.folder.create()
            if run.options.get("kit"):
                run.folder.remember("kit", str(run.settings.kit))
            return run.folder.settings_file

        return self.run(create, options)

    def talk(
        self,
        topic: str = "",
        *,
        sources: PathLike | Iterable[PathLike] = (),
        minutes: float | None = None,
        turns: int | None = None,
        mode: Mode | None = None,
        guests: Iterable[str] = (),
        meta: bool = False,
        panel: bool = False,
        next_story: bool = False,
        **options: Unpack[Options],
    ) -> Made:
        """A talk episode. A guest is a name from `show.toml`, or `NAME=PERSONA`."""
        from twohander.api.talk import talk
        from twohander.api.talk_plan import TalkOrder

        paths = texts(sources)
        order = TalkOrder(
            topic, paths, minutes, turns, mode, texts(guests), meta, panel, next_story
        )
        return self.run(lambda run: talk(run, order), options)

    def sketch(
        self,
        idea: str = "",
        *,
        minutes: float | None = None,
        concept_only: bool = False,
        rounds: int | None = None,
        candidates: int | None = None,
        hours: float | None = None,
        strategies: Iterable[str] = (),
        **options: Unpack[Options],
    ) -> Made:
        """A sketch episode. With any of `improve`'s arguments, it then climbs."""
        from twohander.api.improve.order import ClimbOrder
        from twohander.api.sketch import SketchOrder, sketch

        climb = ClimbOrder(
            rounds=rounds, candidates=candidates, hours=hours, strategies=texts(strategies)
        )
        order = SketchOrder(idea, minutes, concept_only, climb.if_asked())
        return self.run(lambda run: sketch(run, order), options)

    def improve(
        self,
        target: Target,
        *,
        rounds: int | None = None,
        candidates: int | None = None,
        hours: float | None = None,
        strategies: Iterable[str] = (),
        **options: Unpack[Options],
    ) -> "Improved":
        """Tries other versions of an episode, and leaves the best in its place."""
        from twohander.api.improve.climbing import improve
        from twohander.api.improve.order import ClimbOrder

        order = ClimbOrder(
            rounds=rounds, candidates=candidates, hours=hours, strategies=texts(strategies)
        )
        return self.run(lambda run: improve(run, text_of(target), order), options)

    def edit(
        self,
        target: Target,
        *,
        line: int | None = None,
        text: str | None = None,
        delivery: str | None = None,
        retake: bool = False,
        speaker: str | None = None,
        move_to: int | None = None,
        delete: bool = False,
        instruct: str | None = None,
        undo: bool = False,
        rerender: bool = False,
        **options: Unpack[Options],
    ) -> "Revised":
        """Changes an episode's script. With nothing else to do, it opens `$EDITOR`."""
        from twohander.api.edit import Change
        from twohander.api.edit.command import EditOrder, edit

        change = Change(line or 0, text, delivery, retake, speaker, move_to, delete)
        order = EditOrder(change, instruct, undo, rerender)
        return self.run(lambda run: edit(run, text_of(target), order), options)

    def compare(self, a: Target, b: Target, **options: Unpack[Options]) -> "Comparison":
        """Scores, changed lines and a blind listening page, for two episodes or script files."""
        from twohander.api.compare import compare

        return self.run(lambda run: compare(run, text_of(a), text_of(b)), options)

    def debrief(
        self,
        notes: PathLike | Iterable[PathLike] = (),
        *,
        date: datetime.date | str | None = None,
        rerun: bool = False,
        extra_context: PathLike | None = None,
        **options: Unpack[Options],
    ) -> Debriefed:
        """The day's debrief, made once. It is performed only with `audio=True`."""
        from twohander.api.debrief.daily import debrief

        return self.run(lambda run: debrief(run, notes, date, rerun, extra_context), options)

    def estimate_debrief(
        self,
        notes: PathLike | Iterable[PathLike] = (),
        *,
        date: datetime.date | str | None = None,
        rerun: bool = False,
        extra_context: PathLike | None = None,
        **options: Unpack[Options],
    ) -> "Estimate":
        """What `debrief` would cost. Nothing is called or written."""
        from twohander.api.debrief.estimate import describe_debrief
        from twohander.api.estimate import estimate

        order = (notes, date, rerun, extra_context)
        return self.run(lambda run: estimate(run, lambda on: describe_debrief(on, *order)), options)

    def sync_debriefs(self) -> Path:
        """Rebuilds the debriefs' viewer, and returns it."""
        from twohander.api.debrief.daily import sync

        return self.run(sync)

    def debrief_cron(
        self,
        notes: PathLike | Iterable[PathLike] = (),
        *,
        at: str = "07:30",
        **options: Unpack[Options],
    ) -> str:
        """A crontab line that runs `debrief` with these arguments every day."""
        from twohander.api.debrief.cron import cron_line

        return self.run(lambda run: cron_line(run, notes, at), options)

    def say(self, text: str, *, speaker: str = "Listener", episode: str | None = None) -> str:
        """Posts a line in a running talk, the latest by default, and returns the episode's id."""
        from twohander.api.talk_say import say

        return self.run(lambda run: say(run, text, speaker), {"episode": episode})

    def render(self, target: Target, **options: Unpack[Options]) -> Made:
        """Audio for a script file, or again for an episode. Only changed lines are spoken."""
        from twohander.api.render import render

        return self.run(lambda run: render(run, text_of(target)), options)

    def resume(self, target: Target | None = None, **options: Unpack[Options]) -> Made:
        """Finishes an interrupted episode: by default, the latest."""
        from twohander.api.resume import resume

        wanted = text_of(target) if target else options.get("episode")
        return self.run(lambda run: resume(run, wanted), options)

    def estimate_render(self, target: Target, **options: Unpack[Options]) -> "Estimate":
        """What `render` would cost. Nothing is called or written."""
        from twohander.api.estimate import describe_render, estimate

        path = text_of(target)
        return self.run(lambda run: estimate(run, lambda on: describe_render(path, on)), options)

    def estimate_talk(self, topic: str = "", **given: Any) -> "Estimate":
        """What `talk` would cost, with the same arguments. Nothing is called or written."""
        from twohander.api.estimate import estimate
        from twohander.api.estimate_talk import describe_talk, split_order

        order, options = split_order(topic, given)
        return self.run(lambda run: estimate(run, lambda on: describe_talk(order, on)), options)

    def estimate_sketch(self, idea: str = "", **given: Any) -> "Estimate":
        """What `sketch` would cost, with the same arguments. Nothing is called or written."""
        from twohander.api.estimate import estimate
        from twohander.api.estimate_sketch import describe_sketch, take_sketch_order

        describe = partial(describe_sketch, take_sketch_order(idea, given))
        return self.run(lambda run: estimate(run, describe), cast(Options, given))

    def estimate_improve(self, target: Target, **given: Any) -> "Estimate":
        """What `improve` would cost, with the same arguments. Nothing is called or written."""
        from twohander.api.estimate import estimate
        from twohander.api.estimate_sketch import describe_improve, take_climb_order

        describe = partial(describe_improve, text_of(target), take_climb_order(given))
        return self.run(lambda run: estimate(run, describe), cast(Options, given))

    def doctor(self, **options: Unpack[Options]) -> "list[Check]":
        """Checks the set-up, and makes one tiny call to each hosted model and voice."""
        from twohander.api.doctor import examine, unreadable
        from twohander.core.errors import BadInput

        try:
            return self.run(examine, options)
        except BadInput as error:
            return unreadable(self._folder, error)

    def critique(
        self,
        *targets: Target,
        form: "Form | None" = None,
        sources: PathLike | Iterable[PathLike] = (),
        **options: Unpack[Options],
    ) -> "list[Critique]":
        """Scores and findings for script files or episodes. Here `model` names the judge."""
        from twohander.api.critique import critique

        wanted, read = list(texts(targets)), list(texts(sources))
        return self.run(lambda run: critique(run, wanted, form, read), options)

    def calibrate(
        self,
        corpus: PathLike | None = None,
        *,
        contrast: PathLike | None = None,
        excerpts: int = 8,
        fakes: int = 4,
        imitations: int | None = None,
        **options: Unpack[Options],
    ) -> "Calibrated":
        """Tests the critic's layers on real scripts and fakes. Only those that pass vote."""
        from twohander.api.calibrate import CalibrationOrder, calibrate

        real, other = (Path(folder) if folder else None for folder in (corpus, contrast))
        order = CalibrationOrder(real, other, excerpts, fakes, imitations)
        return self.run(lambda run: calibrate(run, order), options)

    def calibrate_audio(self, **options: Unpack[Options]) -> "Calibrated":
        """Tests the audio critic on the show's latest episodes, clean and damaged."""
        from twohander.api.calibrate import calibrate_ears

        return self.run(calibrate_ears, options)

    def add_to_corpus(
        self, *sources: PathLike, form: "Form | None" = None, author: str = "", episodes: int = 12
    ) -> "list[Added]":
        """Scripts, audio files, folders or podcast feeds, as paths or URLs."""
        from twohander.api.corpus_add import Intake, add

        intake = Intake(list(texts(sources)), form, author, episodes)
        return self.run(lambda run: add(run, intake))

    def study_corpus(self, *, speakers: int | None = None, **options: Unpack[Options]) -> "Studied":
        """Transcribes the recordings, and studies each piece that is new or was edited."""
        from twohander.api.corpus_study import study

        return self.run(lambda run: study(run, speakers), options)

    def corpus_stats(self, *targets: Target) -> "Stats":
        """The corpus in figures, beside any scripts or episodes."""
        from twohander.api.corpus_stats import stats

        return self.run(lambda run: stats(run, list(texts(targets))))

    def prepare_corpus(
        self,
        *sources: PathLike,
        form: "Form | None" = None,
        author: str = "",
        episodes: int = 12,
        speakers: int | None = None,
        **options: Unpack[Options],
    ) -> "Prepared":
        """Adds, studies, calibrates and counts, under one budget."""
        from twohander.api.corpus_add import Intake
        from twohander.api.corpus_prepare import prepare

        intake = Intake(list(texts(sources)), form, author, episodes)
        return self.run(lambda run: prepare(run, intake, speakers), options)

    def publish(
        self,
        *episodes: Target,
        site_url: str | None = None,
        withdraw: Target | Iterable[Target] = (),
        **options: Unpack[Options],
    ) -> "Published":
        """Adds episodes to `site/` and its feed. With none named, it only rebuilds the site."""
        from twohander.api.publish import publish

        wanted, unwanted = texts(episodes), texts(withdraw)
        return self.run(lambda run: publish(run, wanted, unwanted, site_url), options)

    def release(self, episode: str, *, auto_publish: bool = False) -> str:
        """Puts an episode before the critic, as a schedule does, and says what became of it."""
        from twohander.api.release import release

        return self.run(lambda run: release(run, episode, auto_publish))

    def ping(self, channel: "Channel", text: str) -> None:
        """Sends a notification. One that fails is reported, never raised."""
        from twohander.publish.notify import notify

        self.run(lambda run: notify(channel, text, run.environment, run.emit))

    def spent_today(self) -> float:
        """In US dollars, by every process that works on the show."""
        return self.run(lambda run: asyncio.to_thread(run.journal.spent_today))

    def stop(self) -> None:
        """From another thread: makes this object's running and later calls raise `Stopped`."""
        self._stopped.set()

    def topics(self) -> "list[Story]":
        """The stories in the show's news feeds that it has not covered, best first."""
        from twohander.api.topics import topics

        return self.run(topics)

    def clean(self, *, dry_run: bool = False) -> "Cleaned":
        """Deletes the takes that no episode's audio uses, unless they are under a day old."""
        from twohander.api.clean import clean

        return self.run(lambda run: clean(run, dry_run))

    def episodes(self) -> "list[Listing]":
        from twohander.api.catalogue import list_episodes

        return self.run(list_episodes)

    def voices(
        self, engine: str | None = None, language: str | None = None
    ) -> "list[VoiceListing]":
        from twohander.api.catalogue import list_voices

        return self.run(lambda run: list_voices(run, engine, language))

    def run(self, work: Callable[[Run], Awaitable[Value]], options: Options | None = None) -> Value:
        """Runs one job of the async core to its end."""

        async def job() -> Value:
            async with Run(self._folder, self.on_event, options or {}) as run:
                return await unless_stopped(work(run), self._stopped)

        with explaining_os_errors():
            return to_its_end(job())
