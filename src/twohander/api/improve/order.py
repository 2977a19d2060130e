"""What a climb is asked to do."""

from pydantic import BaseModel

from twohander.api.run import Run
from twohander.core.errors import BadInput, did_you_mean
from twohander.core.settings.file import overridden
from twohander.critic.climb.loop import Course
from twohander.formats.sketch.strategies import all_strategies
from twohander.store.episodes import Episode

UNFINISHED = "climb"
"""The key in an episode's `frozen` under which a climb keeps its place."""


class ClimbOrder(BaseModel):
    rounds: int | None = None
    candidates: int | None = None
    hours: float | None = None
    strategies: tuple[str, ...] = ()

    def if_asked(self) -> "ClimbOrder | None":
        return None if self.rounds == 0 or self == ClimbOrder() else self

    def check(self, run: Run) -> None:
        self.course(run)

    def course(self, run: Run) -> Course:
        settings = overridden(run.settings.sketch, rounds=self.rounds, candidates=self.candidates)
        if self.hours is not None and not 0 < self.hours <= 24 * 7:
            raise BadInput("--hours has to be over 0, and at most a week.")
        if run.options.get("play"):
            raise BadInput("--play cannot follow a climb. Play the result with `render --play`.")
        known = all_strategies()
        for name in self.strategies:
            if name not in known:
                raise BadInput(
                    f"There is no strategy '{name}'.{did_you_mean(name, known)}"
                    f" The strategies are: {', '.join(known)}."
                )
        return Course(
            rounds=None if self.hours and self.rounds is None else settings.rounds,
            candidates=settings.candidates,
            hours=self.hours,
            strategies=self.strategies,
        )


def unfinished_climb(episode: Episode) -> bool:
    """One that another command has since taken the place of does not count."""
    record = episode.record
    return record.job is not None and record.frozen.get(UNFINISHED, {}).get("job") == record.job
