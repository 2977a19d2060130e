"""The climb's hold on an episode: its files, its money and its performances."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from twohander.api.edit.setting import CONCEPT, keep_setting
from twohander.api.estimate import Estimator, estimate
from twohander.api.improve.audition import audition
from twohander.api.improve.history import candidate_file, write_history, write_peaks
from twohander.api.improve.order import UNFINISHED
from twohander.api.improve.tally import TalliedChat
from twohander.api.production import Production
from twohander.api.sketch_brief import (
    concept_digest,
    concept_text,
    lessons_file,
    suited_voices,
)
from twohander.core.differences import differences
from twohander.core.errors import BadInput, BudgetReached, ServiceFailure
from twohander.core.events import Notice
from twohander.core.files import digest, read_text, write_text
from twohander.core.script import Line, Script
from twohander.core.scripts import write_fountain
from twohander.core.verdict import Verdict
from twohander.critic.climb.history import Attempt, History
from twohander.critic.climb.lessons import with_lesson
from twohander.critic.climb.loop import Course
from twohander.critic.climb.strategy import Draft, Scored
from twohander.formats.sketch.length import seconds_of
from twohander.formats.sketch.strategies.crew import Crew, concept_of
from twohander.store.episodes import CastEntry
from twohander.store.journal import Caps

_LENGTH_TOLERANCE = 0.1
_LEAST_TOLERANCE_SECONDS = 4
# For a candidate that runs long, and for calls that reserve more than they cost.
_PERFORMANCE_MARGIN = 1.3


@dataclass
class Workshop:
    production: Production
    history: History
    course: Course
    crew: Crew
    chat: TalliedChat
    concurrency: int
    performance_usd: float = 0.0
    _script_digest: str = field(init=False)

    def __post_init__(self) -> None:
        self._script_digest = digest(read_text(self.production.episode.script))

    @contextmanager
    def saving_for_the_performance(self) -> Iterator[None]:
        purse, saved = self.production.gate.purse, self.performance_usd
        caps = purse.caps
        purse.caps = Caps(caps.job_usd - saved, caps.daily_usd - saved)
        try:
            yield
        finally:
            purse.caps = caps

    def objection(self, draft: Draft) -> str:
        seconds, wanted = seconds_of(draft.script.elements), self.crew.seconds
        if abs(seconds - wanted) <= max(_LENGTH_TOLERANCE * wanted, _LEAST_TOLERANCE_SECONDS):
            return ""
        return f"It would run about {seconds:.0f} s, in place of {wanted:.0f}."

    def calls(self, step: str) -> int:
        return self.chat.calls(step)

    def plans(self) -> tuple[str, ...]:
        episode = self.production.episode
        plans: dict[str, None] = {}
        for attempt in sorted(self.history.attempts, key=lambda each: -(each.text or 0)):
            path = candidate_file(episode, attempt.number, ".toml")
            if len(plans) < 2 and attempt.outcome != "refused" and path.exists():
                plans[read_text(path)] = None
        return tuple(plans)

    async def hear(self, draft: Draft) -> Verdict:
        from twohander.api.listen import audio_score

        run, gate = self.production.run, self.production.gate
        record = self.production.episode.record.model_copy(update={"cast": await self._cast(draft)})
        async with audition(run, gate, record, write_fountain(draft.script)) as performed:
            return await audio_score(run, performed)

    def record(self, attempts: Sequence[tuple[Attempt, Draft | None]]) -> None:
        episode = self.production.episode
        for attempt, draft in attempts:
            self.history.attempts.append(attempt)
            if draft:
                starts = attempt.outcome == "start"
                text = read_text(episode.script) if starts else write_fountain(draft.script)
                write_text(candidate_file(episode, attempt.number), text)
            if draft and draft.plan:
                write_text(candidate_file(episode, attempt.number, ".toml"), draft.plan)
        write_history(episode, self.history)
        episode.record.frozen[UNFINISHED]["course"] = self.course.model_dump(mode="json")
        episode.save()
        write_peaks(self.production.run)

    async def adopt(self, winner: Scored, loser: Scored) -> None:
        await self.install(winner.draft)
        changed = len(differences(loser.draft.script, winner.draft.script))
        self.production.run.emit(Notice(f"It changes {changed} line{'s' * (changed != 1)}."))
        if (gain := winner.score - loser.score) > winner.noise and (
            lesson := await self._lesson(winner, loser)
        ):
            run = self.production.run
            with run.folder.lock("lessons"):
                page = read_text(path) if (path := lessons_file(run)).exists() else ""
                write_text(path, with_lesson(page, lesson, gain))

    async def install(self, draft: Draft) -> None:
        run, episode = self.production.run, self.production.episode
        if digest(read_text(episode.script)) != self._script_digest:
            raise BadInput(
                f"The script was edited during the climb, and is left as it is. The best candidate"
                f" is {candidate_file(episode, self.history.best.number)}."
            )
        keep_setting(episode, episode.keep_revision())
        episode.record.cast = await self._cast(draft)
        if draft.plan:
            write_text(episode.folder / CONCEPT, draft.plan)
            episode.record.frozen["concept_digest"] = concept_digest(draft.plan)
        write_text(episode.script, text := write_fountain(draft.script))
        self._script_digest = digest(text)
        if episode.record.kind == "sketch":
            # Any other counts as edited, so that rendering its source again does not replace it.
            episode.record.script_digest = self._script_digest
        episode.record.scores = {}
        episode.save()
        # A production keeps its cast, and the winner may have other people in it.
        await Production(run, episode, self.production.gate, None).perform()
        if not episode.record.audio:
            episode.record.seconds = round(seconds_of(draft.script.elements), 1)

    async def _cast(self, draft: Draft) -> dict[str, CastEntry]:
        run, episode = self.production.run, self.production.episode
        if draft.plan in ("", concept_text(episode)):
            return episode.record.cast
        return await suited_voices(run, concept_of(draft.plan))

    async def _lesson(self, winner: Scored, loser: Scored) -> str:
        """In the writer's words if it can say, or else the question of the mark that rose most."""
        scripts, step = (
            (loser.draft.script, winner.draft.script),
            f"lesson/{self.history.best.number}",
        )
        try:
            with self.saving_for_the_performance():
                if lesson := await self.crew.editor.lesson(*scripts, step):
                    return lesson
        except (BudgetReached, ServiceFailure):
            pass
        before = {mark.name: mark.score or 0 for mark in loser.text.marks}
        asking = [mark for mark in winner.text.marks if mark.note.endswith("?")]
        risen = max(asking, key=lambda m: (m.score or 0) - before.get(m.name, 0), default=None)
        return f"Check every scene: {risen.note}" if risen else ""


async def performance_usd(production: Production, script: Script) -> float:
    """What it would cost to speak a script of this size in which every line is new."""

    async def describe(estimator: Estimator) -> None:
        lines = [Line.of(line.speaker, f"So, {line.text}") for line in script.lines]
        await estimator.speech(lines, production.episode.record)

    return _PERFORMANCE_MARGIN * (await estimate(production.run, describe)).estimated_usd
