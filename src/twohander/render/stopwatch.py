"""How long lines run, for a writer who has to hit a length before the audio exists."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from twohander.audio.samples import RATE
from twohander.core.script import Line
from twohander.render.cast import Cast
from twohander.render.timeline import Placed

_USUAL_SECONDS_PER_BYTE = 1 / 16
# The usual pace counts for this much text, so that one odd line cannot skew the estimate.
_PRIOR_BYTES = 100
# Speech may run this many lines behind the writer before the writer waits for it.
_LAG = 2


class Stopwatch:
    def __init__(self, gap_seconds: float) -> None:
        self._gap_seconds = gap_seconds
        self._written: list[Line] = []
        self._placed: list[Placed] = []
        self._cast: Cast | None = None
        self._changed = asyncio.Event()
        self._measured = 0
        self._opening = self._closing = 0.0

    def allow_for_music(self, opening: float, closing: float) -> None:
        self._opening, self._closing = opening, closing

    def written(self, line: Line) -> None:
        self._written.append(line)

    def placed(self, placed: Placed) -> None:
        self._placed.append(placed)
        self._changed.set()

    @contextmanager
    def listening(self, cast: Cast) -> Iterator[None]:
        self._cast = cast
        try:
            yield
        finally:
            self._cast = None
            self._changed.set()

    async def elapsed(self) -> float:
        """Seconds that the lines written so far will take.

        All but the last two are measured, so the answer never depends on how fast the machine
        is. An engine that waits for a whole exchange before it speaks is not waited for.
        """
        wanted = max(0, len(self._written) - _LAG)
        while len(self._placed) < wanted and self._speaks_line_by_line():
            self._changed.clear()
            await self._changed.wait()
        self._measured = min(wanted, len(self._placed))
        ends = (placed.end / RATE for placed in self._placed[: self._measured])
        unmeasured = self.estimate(self._written[self._measured :])
        return max(ends, default=self._opening) + unmeasured + self._closing

    def estimate(self, lines: Iterable[Line]) -> float:
        """Seconds that `lines` would add, at the pace measured by the last `elapsed`."""
        measured = self._placed[: self._measured]
        seconds = sum(placed.end - placed.start for placed in measured) / RATE
        size = sum(len(placed.line.text.encode()) for placed in measured)
        pace = (seconds + _PRIOR_BYTES * _USUAL_SECONDS_PER_BYTE) / (size + _PRIOR_BYTES)
        return sum(
            self._gap_seconds + pace * len(line.text.encode()) + line.pause_seconds
            for line in lines
        )

    def _speaks_line_by_line(self) -> bool:
        return self._cast is not None and all(
            part.engine.max_utterances == 1 for part in self._cast.parts.values()
        )
