"""Every candidate that was tried for an episode, as `climb.json` holds it."""

from typing import Literal

from pydantic import BaseModel, Field

Outcome = Literal[
    "start", "kept", "no better", "ruled out", "rolled back", "refused", "unchanged", "failed"
]


class Attempt(BaseModel):
    number: int
    """Counted from 0 over all of the episode's climbs. Its script is `candidates/NNN.fountain`."""
    round: int
    """Within its climb. Round 0 is the script that the climb starts from."""
    strategy: str
    outcome: Outcome
    text: float | None = None
    audio: float | None = None
    score: float | None = None
    """What the climb goes by. None if a part of it was not measured."""
    noise: float = 0.0
    gain: float = 0.0
    """Over the best before it, if it was kept."""
    calls: int = 0
    """To the writer, whether they were fetched or already recorded."""
    notes: tuple[str, ...] = ()
    """What drove it, or why it was refused."""


class History(BaseModel):
    attempts: list[Attempt] = Field(default_factory=list)

    @property
    def best(self) -> Attempt:
        return next(each for each in reversed(self.attempts) if each.outcome in ("start", "kept"))

    def since(self, number: int) -> list[Attempt]:
        return self.attempts[number:]
