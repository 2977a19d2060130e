"""All that a talk is given: a topic, raw material and people. No segments, and no arc."""

import random
from dataclasses import dataclass
from typing import Literal

from twohander.core.chat import Chat
from twohander.core.conversation import Entries, Entry
from twohander.core.settings.talk import Host, Mode
from twohander.writing.prompts import Prompts
from twohander.writing.sources import Fact, Material, Retriever, rests_on, unsupported

Occasion = Literal["episode", "meta", "panel"]


@dataclass(frozen=True)
class Seat:
    host: Host
    chat: Chat
    notes: Retriever
    memory: str = ""
    guest: bool = False


@dataclass(frozen=True)
class Brief:
    show: str
    topic: str
    occasion: Occasion
    language: str
    seed: int
    mode: Mode
    seats: tuple[Seat, ...]
    sources: Retriever
    prompts: Prompts

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.host.name for seat in self.seats)

    def others(self, name: str, entries: Entries = ()) -> tuple[str, ...]:
        """Everyone else at the table, and then whoever has joined in."""
        speakers = (*self.names, *(entry.speaker for entry in entries))
        return tuple(other for other in dict.fromkeys(speakers) if other not in (name, ""))

    def dice(self, name: str, entries: Entries, purpose: str) -> random.Random:
        """The same throws whenever the talk comes to this point, so that a resume repeats them."""
        return random.Random(f"{self.seed}/{self.topic}/{name}/{len(entries)}/{purpose}")

    def unsupported(self, text: str, seat: Seat, entries: Entries) -> tuple[str, ...]:
        """The figures and quotations that this speaker has no ground for."""
        notes = (passage.text for passage in seat.notes.material.passages)
        said = (entry.text for entry in entries)
        known = (self.show, self.topic, seat.host.persona, seat.memory, *notes, *said)
        # The second look is the slow one, and most lines hold no figure at all.
        return unsupported(text, Material()) and unsupported(text, self.sources.material, known)

    def looked_up(self, entry: Entry) -> Fact | None:
        """What the sources say to a question from outside the table."""
        from_outside = entry.speaker not in self.names and "?" in entry.text
        return self.sources.answer_to(entry.text) if from_outside else None

    def citations(self, text: str) -> tuple[str, ...]:
        return rests_on(text, self.sources.material.passages)


def covered(entries: Entries) -> set[str]:
    return {key for entry in entries for key in entry.material}
