"""What every host does, whatever its model: listen, and decide whether to speak."""

import re
import secrets
from abc import ABC, abstractmethod

from twohander.core.conversation import Entries, Entry, speeches
from twohander.core.errors import ServiceFailure
from twohander.formats.talk.brief import Brief, Seat
from twohander.formats.talk.clock import Clock, Time, is_closing
from twohander.formats.talk.goodbyes import says_goodbye
from twohander.writing.conversation import since_last_speech

_CARRYING_ON = 0.9


class TalkHost(ABC):
    def __init__(self, seat: Seat, brief: Brief, clock: Clock) -> None:
        self.name = seat.host.name
        self.seat, self.brief, self.clock = seat, brief, clock
        self.unaired: tuple[str, ...] = ()
        """The figures and quotations that the last draft was refused for."""

    def hesitation(self, entries: Entries) -> float | None:
        """Whoever is named answers first, then the keenest; last, the speaker carries on."""
        spoken = speeches(entries)
        if not spoken:
            return None
        passes = since_last_speech(entries)
        if self.clock.has_run_dry(entries):
            winds_down = self.name == self.brief.names[0]
            return 1 if winds_down and all(entry.move != "close" for entry in passes) else None
        if any(entry.speaker == self.name for entry in passes):
            return None
        if spoken[-1].speaker == self.name:
            return None if is_closing(entries) else _CARRYING_ON
        if self.is_named(spoken[-1]):
            return 0
        quiet_for = next((n for n, e in enumerate(reversed(spoken)) if e.speaker == self.name), 9)
        urge = (0.2 + self.seat.host.talkativeness) * (1 + quiet_for / 3)
        return 0.8 / (1 + urge * self.brief.dice(self.name, entries, "urge").uniform(0.5, 1.5))

    def is_named(self, entry: Entry) -> bool:
        return bool(re.search(rf"\b{re.escape(self.name)}\b", entry.text, re.IGNORECASE))

    async def draft(self, entries: Entries) -> Entry:
        time = await self.clock.read(entries)
        spoken = speeches(entries)
        signed_off = time.stage == "farewell" and says_goodbye(spoken[-1].text)
        if signed_off and spoken[-1].move == "close" and self.clock.is_overrun(time):
            return Entry(kind="pass", speaker=self.name, move="farewell")
        step = f"talk/{self.name}/{len(entries)}"
        entry = await self.compose(entries, time, step)
        if time.stage == "open" and entry.kind == "pass":
            # A step that the journal has not seen, so that every resume asks the model again.
            entry = await self.compose(entries, time, f"{step}/{secrets.token_hex(4)}")
        if time.stage == "open" and entry.kind == "pass":
            cause = f"it kept giving what no source has ({'; '.join(self.unaired)})"
            raise ServiceFailure(
                f"{self.seat.chat.name} gave {self.name} no words to open the show with:"
                f" {cause if self.unaired else 'it only passed'}. Resume, or try another model."
            )
        return entry

    @abstractmethod
    async def compose(self, entries: Entries, time: Time, step: str) -> Entry:
        """A speech or a pass. Outside the `talk` stage, its move is the stage."""
