"""Runs a conversation: one task for each agent, all watching the same log."""

import asyncio
import math
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from twohander.core.conversation import ConversationLog, Entries, Entry, has_ended, speeches
from twohander.writing.conversation.seats import Seating

_LONGEST_HESITATION_SECONDS = 0.02
"""Only the order matters: the gaps that listeners hear are made by the renderer."""
_POLL_SECONDS = 0.1

Ending = Callable[[Entries], str]
"""Why the conversation is over; empty while it is not."""


@dataclass(frozen=True)
class Caps:
    messages: float = math.inf
    silence_seconds: float = 0
    """With nobody speaking or thinking."""
    wall_seconds: float = math.inf
    """Never reached before the first speech, so that no conversation ends empty."""


async def converse(
    log: ConversationLog, seating: Seating, caps: Caps, ending: Ending = lambda entries: ""
) -> AsyncGenerator[Entry]:
    """Every entry of the log, those of an earlier run first, up to and including its `end`."""
    room = _Room(log, seating, caps, ending)
    tasks = [asyncio.create_task(room.take_part(seat)) for seat in range(len(seating.agents))]
    tasks.append(asyncio.create_task(room.keep_watch()))
    for task in tasks:
        task.add_done_callback(lambda _: room.news.set())
    told = 0
    try:
        while True:
            room.news.clear()
            entries = room.moment.entries
            for entry in entries[told:]:
                yield entry
            told = len(entries)
            if has_ended(entries):
                return
            for task in tasks:
                if task.done() and entries is room.moment.entries:
                    task.result()
            await room.news.wait()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


@dataclass
class _Moment:
    """The log between two entries."""

    entries: Entries
    since: float
    over: asyncio.Event = field(default_factory=asyncio.Event)

    async def outlasts(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(self.since + seconds):
                await self.over.wait()
        return not self.over.is_set()


class _Room:
    def __init__(self, log: ConversationLog, seating: Seating, caps: Caps, ending: Ending) -> None:
        self._log, self._seating, self._caps, self._ending = log, seating, caps, ending
        self._now = asyncio.get_running_loop().time
        self._opened = self._now()
        # Whoever draws breath first is given time to speak, so that no draft is paid for twice.
        self._floor = asyncio.Lock()
        self.news = asyncio.Event()
        self.moment = _Moment((), self._opened)
        self._look()

    async def take_part(self, seat: int) -> None:
        while not has_ended((moment := self.moment).entries):
            hesitation = self._seating.hesitation(seat, moment.entries)
            if hesitation is not None and await moment.outlasts(
                hesitation * _LONGEST_HESITATION_SECONDS
            ):
                # A failure keeps the floor, so that nobody starts a call that cannot be used.
                await self._floor.acquire()
                if moment is self.moment:
                    draft = await self._seating.agents[seat].draft(moment.entries)
                    posted = self._log.append(draft, seen=len(moment.entries))
                    self._look()
                    if not posted:
                        # All hesitations ran out meanwhile, and with them the order of speaking.
                        self._begin(self.moment.entries)
                self._floor.release()
            await moment.over.wait()

    async def keep_watch(self) -> None:
        """Notices outsiders' lines, and the caps that time alone can reach."""
        while not has_ended(self.moment.entries):
            await asyncio.sleep(_POLL_SECONDS)
            self._look()

    def _look(self) -> None:
        entries = self._log.read()
        if not has_ended(entries) and (reason := self._reason_to_end(entries)):
            self._log.append(Entry(kind="end", text=reason), seen=len(entries))
            entries = self._log.read()
        if len(entries) > len(self.moment.entries):
            self._begin(entries)

    def _begin(self, entries: Entries) -> None:
        self.moment.over.set()
        self.moment = _Moment(entries, self._now())
        self.news.set()

    def _reason_to_end(self, entries: Entries) -> str:
        is_new = len(entries) > len(self.moment.entries)
        if is_new and (reason := self._ending(entries)):
            return reason
        if len(speeches(entries)) >= self._caps.messages:
            return "messages"
        if speeches(entries) and self._now() - self._opened >= self._caps.wall_seconds:
            return "wall clock"
        if is_new or self._floor.locked():
            return ""
        seats = range(len(self._seating.agents))
        nobody_will = all(self._seating.hesitation(seat, entries) is None for seat in seats)
        quiet_seconds = self._now() - self.moment.since
        return "silence" if nobody_will and quiet_seconds >= self._caps.silence_seconds else ""
