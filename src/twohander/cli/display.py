"""Shows a run's events on standard error."""

import threading
import time
from typing import Self

from rich import progress
from rich.console import Console
from rich.text import Text

from twohander.core.clock import clock
from twohander.core.events import Event, LineWritten, Notice, Progress

_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
_SECONDS_BETWEEN_LOG_LINES = 10


class Display:
    """Bars in a terminal; in a log, a plain line now and then."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._bars = progress.Progress(
            progress.TextColumn("{task.description:.52}", markup=False),
            progress.BarColumn(bar_width=None),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(compact=True),
            progress.TextColumn("left"),
            console=self._console,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._tasks: dict[str, progress.TaskID] = {}
        self._logged_at = time.monotonic()
        self._speakers: dict[str, str] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bars.stop()

    def show(self, event: Event) -> None:
        with self._lock:
            match event:
                case Notice(message):
                    self._print(Text(printable(message), "yellow"))
                case LineWritten(line):
                    colour = _COLOURS[len(self._speakers) % len(_COLOURS)]
                    style = self._speakers.setdefault(line.speaker, f"bold {colour}")
                    name = printable(f"{line.speaker}: ")
                    self._print(Text.assemble((name, style), printable(line.text)))
                case Progress():
                    self._advance(event)

    def _print(self, text: Text) -> None:
        self._console.print(text, soft_wrap=not self._console.is_terminal)

    def _advance(self, event: Progress) -> None:
        if event.task not in self._tasks:
            self._tasks[event.task] = self._bars.add_task(event.task, total=event.total)
        task_id = self._tasks[event.task]
        self._bars.update(task_id, completed=event.done, total=event.total)
        if event.done >= event.total:
            self._bars.remove_task(self._tasks.pop(event.task))
        elif self._bars.disable and time.monotonic() > self._logged_at + _SECONDS_BETWEEN_LOG_LINES:
            self._logged_at = time.monotonic()
            task = next(task for task in self._bars.tasks if task.id == task_id)
            left = f", {clock(task.time_remaining)} left" if task.time_remaining else ""
            self._print(Text(f"{event.task}: {task.percentage:.0f}%{left}"))


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey."""
    return "".join(c for c in text if c == "\n" or not (c < " " or "\x7f" <= c <= "\x9f"))
