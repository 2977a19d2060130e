"""A host on a small model. Its temperament picks each move, which costs no model call."""

import random
from functools import cached_property
from itertools import takewhile

from twohander.core.conversation import Entries, Entry, speeches
from twohander.core.languages import is_english
from twohander.core.spoken import split_sentences
from twohander.formats.talk.brief import Brief, Seat, covered
from twohander.formats.talk.clock import Time
from twohander.formats.talk.coaching import moves
from twohander.formats.talk.coaching.moves import Move, Repertoire
from twohander.formats.talk.coaching.pen import Pen
from twohander.formats.talk.host import TalkHost
from twohander.writing.memory import notes_in
from twohander.writing.sources import Fact
from twohander.writing.sources.terms import terms

_NEW_THREADS = ("open", "point", "fact", "story", "callback")
_SECONDS_A_SENTENCE = 6


def needs_coaching(seat: Seat, brief: Brief) -> bool:
    """The moves are in English, and only work on a model whose reply can be started."""
    abilities = seat.chat.abilities
    return abilities.coachable and is_english(brief.language)


class CoachedHost(TalkHost):
    @cached_property
    def _repertoire(self) -> Repertoire:
        by_seat = list(moves.REPERTOIRES)[
            self.brief.seats.index(self.seat) % len(moves.REPERTOIRES)
        ]
        return moves.REPERTOIRES[self.seat.host.temperament or by_seat]

    async def compose(self, entries: Entries, time: Time, step: str) -> Entry:
        dice = self.brief.dice(self.name, entries, "move")
        pen = Pen(self.seat, self._repertoire, self.brief, entries, step, dice)
        if time.stage == "talk":
            if self._keeps_quiet(entries, dice):
                return Entry(kind="pass", speaker=self.name)
            entry = await self._talk(pen, entries, dice, time)
        elif time.stage == "open":
            entry = await self._open(pen, entries)
        else:
            entry = await self._leave(pen, entries, time)
        if not pen.sentences:
            await pen.write(moves.ANYTHING, attempts=6)
        text = " ".join(pen.sentences)
        kind = "say" if text else "pass"
        return entry.model_copy(update={"kind": kind, "speaker": self.name, "text": text})

    async def _open(self, pen: Pen, entries: Entries) -> Entry:
        if speeches(entries):
            await self._answer(pen)
        await pen.introduce()
        entry = await self._new_thread(pen, entries)
        await pen.write(self._repertoire.goes_on[0], attempts=1)
        return entry.model_copy(update={"move": "open"})

    async def _leave(self, pen: Pen, entries: Entries, time: Time) -> Entry:
        if self._is_asked(speeches(entries)[-1]):
            await self._answer(pen)
        if time.seconds_left > 3:
            await pen.write(self._repertoire.stance)
        await pen.write(moves.SIGN_OFF if time.stage == "close" else moves.GOODBYE, attempts=4)
        return Entry(move=time.stage)

    async def _answer(self, pen: Pen) -> None:
        if not await pen.write(self._repertoire.answer):
            await pen.write(moves.ANYTHING)

    def _keeps_quiet(self, entries: Entries, dice: random.Random) -> bool:
        """Only where the speaker is sure to have more: just after opening a thread."""
        last = entries[-1]
        free = self._may_hold_back(last) and last.kind == "say" and last.move in _NEW_THREADS
        again = len(entries) > 1 and entries[-2].kind == "pass"
        return free and not again and dice.random() < 0.4 * (1 - self.seat.host.talkativeness)

    def _may_hold_back(self, last: Entry) -> bool:
        return (
            self.brief.mode == "autonomous"
            and last.speaker != self.name
            and last.move not in ("react", "quip", "tease")
            and not self._is_asked(last)
        )

    def _is_asked(self, last: Entry) -> bool:
        """A what-if asks for no answer; an outsider always gets one."""
        question = last.text.endswith("?") and last.move in ("ask", "react", "")
        return last.speaker != self.name and (question or last.speaker not in self.brief.names)

    async def _talk(self, pen: Pen, entries: Entries, dice: random.Random, time: Time) -> Entry:
        repertoire, spoken = self._repertoire, speeches(entries)
        last = spoken[-1]
        if (fact := self.brief.looked_up(last)) and fact.is_statement:
            return await self._give(pen, fact)
        if self._may_hold_back(last) and dice.random() < 0.85 - 0.55 * self.seat.host.talkativeness:
            own = [entry.move for entry in spoken if entry.speaker == self.name]
            quip = repertoire.quip
            may_quip = quip.can_follow(last.move) and own[-1:] != [quip.name]
            if may_quip and dice.random() < 0.75 and await pen.quip():
                return Entry(move=quip.name)
            if await pen.react():
                return Entry(move="react")
        thread = len(list(takewhile(lambda e: e.move not in _NEW_THREADS, reversed(spoken))))
        has_floor = last.speaker == self.name or last.move == "react"
        moving_on = thread >= (1 if has_floor else dice.randint(2, 4))
        is_theirs = last.speaker != self.name
        demanded = moves.called_for(split_sentences(last.text)[-1]) if is_theirs else None
        if self._is_asked(last):
            move = demanded or repertoire.answer
        elif demanded and last.move == "react":
            move = demanded
        elif is_theirs and last.move == "tease":
            move = moves.COMEBACK
        elif has_floor:
            move = repertoire.goes_on[-1]
        else:
            move = self._reply(spoken, dice)
        moving_on &= move.name not in ("answer", "ask")
        answered = not (moving_on and has_floor) and await pen.write(move, attempts=4)
        if not answered and self._is_asked(last):
            answered = await pen.write(moves.ANYTHING)
        entry = Entry(move=move.name)
        if moving_on or not answered:
            entry = await self._new_thread(pen, entries)
        more = dice.choice(repertoire.more_sentences)
        if entry.move not in _NEW_THREADS:
            more = int(more > 0 and move.name in ("solve", "answer") and dice.random() < 0.25)
        more = int(min(more, max(0, time.seconds_left / _SECONDS_A_SENTENCE - 4)))
        for step in sorted(dice.sample(range(len(repertoire.goes_on)), more)):
            await pen.write(repertoire.goes_on[step], attempts=2)
        return entry

    def _reply(self, spoken: Entries, dice: random.Random) -> Move:
        own = [entry.move for entry in spoken if entry.speaker == self.name][-3:]
        replies = [move for move in self._repertoire.replies if move.can_follow(spoken[-1].move)]
        weights = [move.weight / (3 if move.name in own else 1) for move in replies]
        return dice.choices(replies, weights)[0]

    async def _new_thread(self, pen: Pen, entries: Entries) -> Entry:
        """A story from its own notes, a memory, a fact from the sources, or else a thought."""
        repertoire, spoken = self._repertoire, speeches(entries)
        said, used = spoken[-1].text if spoken else "", covered(entries)
        own = [entry.move for entry in spoken if entry.speaker == self.name]
        threads = [move for move in own if move in _NEW_THREADS]
        fact = _statement(self.brief.sources.facts(f"{said} {repertoire.looks_for}", used))
        story = _statement(self.seat.notes.facts(said, used))
        if story and spoken and not (fact and threads[-1:] == ["story"]):
            await pen.retell(story.text, moves.STORY)
            return Entry(move="story", material=(story.id,))
        if threads and "callback" not in own and (memory := self._memory(said)):
            await pen.retell(memory, moves.CALLBACK)
            return Entry(move="callback")
        if fact:
            return await self._give(pen, fact)
        await pen.write(repertoire.point, attempts=4)
        return Entry(move="point")

    async def _give(self, pen: Pen, fact: Fact) -> Entry:
        await pen.retell(fact.text, self._repertoire.fact)
        return Entry(move="fact", material=(fact.id,), citations=(fact.passage.id,))

    def _memory(self, said: str) -> str:
        """The note that shares most with the talk, if any shares two words."""
        here = set(terms(f"{self.brief.topic} {said}"))
        shared = {note: len(here.intersection(terms(note))) for note in notes_in(self.seat.memory)}
        return max(
            (note for note in shared if shared[note] > 1), key=shared.__getitem__, default=""
        )


def _statement(facts: tuple[Fact, ...]) -> Fact | None:
    return next((fact for fact in facts if fact.is_statement), None)
