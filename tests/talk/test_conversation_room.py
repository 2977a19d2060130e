import asyncio
from dataclasses import dataclass

import pytest

from twohander.core.conversation import Entry
from twohander.store.conversation_log import ConversationFile
from twohander.writing.conversation import Alternating, Autonomous, Caps, converse


@dataclass
class Agent:
    name: str
    waits: float | None = 0.5
    thinks: float = 0
    drafts: int = 0

    def hesitation(self, entries):
        return None if entries[-1].speaker == self.name else self.waits

    async def draft(self, entries):
        self.drafts += 1
        await asyncio.sleep(self.thinks)
        return Entry(speaker=self.name, text=f"After {len(entries)}.")


@pytest.fixture
def hold(tmp_path):
    async def run(seating, caps):
        log = ConversationFile(tmp_path / "log.jsonl")
        return [entry async for entry in converse(log, seating, caps)]

    return run


async def test_the_first_opens_and_then_the_keenest_speaks_with_no_wasted_draft(hold):
    agents = [Agent("Ann", 0.9), Agent("Bob", 0.2), Agent("Cy", 0.1)]
    entries = await hold(Autonomous(agents), Caps(messages=5))
    assert [entry.speaker for entry in entries] == ["Ann", "Cy", "Bob", "Cy", "Bob", ""]
    assert sum(agent.drafts for agent in agents) == 5


async def test_thinking_is_not_silence(hold):
    agents = [Agent("Ann", None), Agent("Bob", thinks=0.4)]
    entries = await hold(Autonomous(agents), Caps(silence_seconds=0.1))
    assert [entry.text for entry in entries] == ["After 0.", "After 1.", "silence"]


async def test_the_wall_clock_waits_for_the_opening(hold):
    entries = await hold(Alternating([Agent("Ann", thinks=0.3)]), Caps(wall_seconds=0.01))
    assert [entry.text for entry in entries] == ["After 0.", "wall clock"]


async def test_the_wall_clock_ends_a_turn_that_never_comes(hold):
    agents = [Agent("Ann"), Agent("Bob", thinks=600)]
    entries = await hold(Alternating(agents), Caps(wall_seconds=0.5))
    assert [entry.text for entry in entries] == ["After 0.", "wall clock"]


async def test_after_an_outsider_cuts_in_the_keenest_still_answers_first(hold, tmp_path):
    async def cut_in():
        while not agents[1].drafts:
            await asyncio.sleep(0)
        agents[0].waits = 0
        ConversationFile(tmp_path / "log.jsonl").append(Entry(speaker="Maya", text="Ann?"))

    agents = [Agent("Ann", 0.9), Agent("Bob", 0.2, thinks=0.4), Agent("Cy", 0.5)]
    agents[0].hesitation = lambda entries: agents[0].waits
    entries, _ = await asyncio.gather(hold(Autonomous(agents), Caps(messages=3)), cut_in())
    assert [entry.speaker for entry in entries] == ["Ann", "Maya", "Ann", ""]
