"""The climb: round after round from the best so far, until rounds, time or money run out."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol

from pydantic import BaseModel

from twohander.core.errors import ServiceFailure
from twohander.core.events import Emit, Notice, Progress
from twohander.core.verdict import Scorer
from twohander.critic.climb.choosing import choose, payoffs
from twohander.critic.climb.history import Attempt, History
from twohander.critic.climb.round import Bench, Entry, Round
from twohander.critic.climb.strategy import Draft, Scored, Situation, Strategy, Tools

_IDLE_ROUNDS = 5


class Course(BaseModel):
    """What a climb was asked for, and what it fixed at its start. A resumed climb reads it back."""

    rounds: int | None
    candidates: int
    hours: float | None = None
    strategies: tuple[str, ...] = ()
    """Taken in turn. If none is named, they are picked by what has paid off."""
    first: int = 0
    """The number of its starting attempt."""
    known: dict[str, tuple[int, float]] = {}
    """The payoffs of the show's earlier climbs."""
    seconds_spent: float = 0.0


class Ground(Bench, Protocol):
    def plans(self) -> tuple[str, ...]:
        """The different concepts tried so far, the best first."""

    def record(self, attempts: Sequence[tuple[Attempt, Draft | None]]) -> None:
        """Adds them to the history, and saves it and the course."""

    async def adopt(self, winner: Scored, loser: Scored) -> None:
        """Makes the winner the episode, ready to play."""


@dataclass
class Climb(Generic[Tools]):
    course: Course
    history: History
    best: Scored
    strategies: Sequence[Strategy[Tools]]
    tools: Tools
    critic: Scorer
    ground: Ground
    emit: Emit

    async def run(self) -> None:
        course = self.course
        self.emit(Notice(_to_beat(self.best)))
        began = time.monotonic() - course.seconds_spent
        while course.rounds is None or self._round_number < course.rounds:
            left = course.hours * 3600 - (time.monotonic() - began) if course.hours else None
            if reason := self._reason_to_stop(left):
                self.emit(Notice(f"The climb stops: {reason}"))
                break
            self._progress(done=False)
            played = Round(self.ground, self.best, self._entries())
            await played.play(left)
            course.seconds_spent = time.monotonic() - began
            await self._close(played)
            if played.out_of_money:
                self.emit(Notice("The climb stops: the money for it is spent."))
                break
        self._progress(done=True)

    @property
    def _attempts(self) -> list[Attempt]:
        return self.history.since(self.course.first)

    @property
    def _round_number(self) -> int:
        return self._attempts[-1].round

    def _reason_to_stop(self, seconds_left: float | None) -> str:
        if seconds_left is not None and seconds_left <= 0:
            return "its time is up."
        recent = [each for each in self._attempts if each.round > self._round_number - _IDLE_ROUNDS]
        idle = all(each.outcome == "unchanged" for each in recent)
        return f"{_IDLE_ROUNDS} rounds have changed nothing." if idle else ""

    def _entries(self) -> list[Entry[Tools]]:
        course, attempts = self.course, self._attempts
        if course.strategies:
            turns = range(len(attempts) - 1, len(attempts) - 1 + course.candidates)
            chosen = [self.strategies[turn % len(self.strategies)] for turn in turns]
        else:
            chosen = choose(self.strategies, course.candidates, payoffs(attempts, course.known))
        best = self.history.best
        tried = [
            each.strategy for each in self.history.since(best.number) if each.round > best.round
        ]
        entries = []
        for number, strategy in enumerate(chosen, len(self.history.attempts)):
            step, tries = f"climb/{number}/{strategy.name}", tried.count(strategy.name)
            situation = Situation(
                self.best, self.ground.plans(), self.critic, self.tools, step, tries
            )
            entries.append(Entry(strategy, situation))
            tried.append(strategy.name)
        return entries

    async def _close(self, played: Round[Tools]) -> None:
        decided = [entry for entry in played.entries if entry.outcome]
        attempts = [
            entry.attempt(number, self._round_number + 1, self.ground.calls(entry.situation.step))
            for number, entry in enumerate(decided, len(self.history.attempts))
        ]
        drafts = [entry.scored.draft if entry.scored else None for entry in decided]
        self.ground.record(list(zip(attempts, drafts, strict=True)))
        for attempt in attempts:
            self.emit(Notice(described(attempt)))
        if played.winner and played.winner.scored:
            loser, self.best = self.best, played.winner.scored
            await self.ground.adopt(self.best, loser)
        if decided and all(entry.outcome == "failed" for entry in decided):
            raise ServiceFailure(f"{decided[0].reason} The best so far is kept.")

    def _progress(self, *, done: bool) -> None:
        course = self.course
        by_rounds = self._round_number / course.rounds if course.rounds else 0
        by_time = course.seconds_spent / (course.hours * 3600) if course.hours else 0
        self.emit(Progress("Climbing", 1 if done else max(by_rounds, by_time), 1))


def _to_beat(best: Scored) -> str:
    parts = f" (text {best.text.score}, audio {best.audio.score})" if best.audio else ""
    return f"To beat: {best.score:.2f}{parts}, by more than the critic's noise of {best.noise:.2f}."


def described(attempt: Attempt) -> str:
    figure = attempt.text if attempt.score is None else attempt.score
    scored = "" if figure is None else f"{'text ' * (attempt.score is None)}{figure:.2f}, "
    why = f" ({attempt.notes[0]})" if attempt.outcome in ("failed", "refused") else ""
    why += " (even with perfect audio)" * (attempt.outcome == "ruled out")
    return f"Round {attempt.round}, {attempt.strategy}: {scored}{attempt.outcome}{why}"
