"""Chooses each scene's moves from its plan and the running state, and has the model speak them."""

import re
from dataclasses import replace

from twohander.core.script import Cue, Element, Line, Pause
from twohander.core.scripts.labels import name_key
from twohander.core.verdict import Mark
from twohander.formats.sketch.brief import Brief
from twohander.formats.sketch.coaching import moves
from twohander.formats.sketch.coaching.moves import Exchange, Move
from twohander.formats.sketch.coaching.pen import Pen
from twohander.formats.sketch.coaching.planner import SOUND, Planner, Seed, bare
from twohander.formats.sketch.concept import Character, Concept
from twohander.formats.sketch.length import seconds_of
from twohander.formats.sketch.scene import Scene, SceneOrder

_SECONDS_A_MOVE = 3.2
_SECONDS_A_RANT = 9
_MOST_SILENT_MOVES = 8
_BEAT = Pause(0.6)


class CoachedWriter:
    def __init__(self, brief: Brief) -> None:
        self._brief = brief

    async def invent(self, step: str) -> Concept:
        return await Planner(self._brief, step).concept(Seed())

    async def cross(self, first: Concept, second: Concept, step: str) -> Concept:
        """The people of the first, with the place and props of the second."""
        other = Seed.of(second)
        seed = replace(Seed.of(first), place=other.place, things=other.things)
        return await Planner(self._brief, step).concept(seed)

    async def mend(self, concept: Concept, weakness: Mark, step: str) -> Concept:
        """New props if too little comes back, and otherwise new wants."""
        seed = Seed.of(concept)
        of_props = weakness.name in ("callback", "callbacks", "ending", "surprise")
        seed = replace(seed, things=()) if of_props else replace(seed, wants=())
        return await Planner(self._brief, step).concept(seed)

    async def scene(self, order: SceneOrder, step: str) -> Scene:
        # Three scenes share one prompt, so that the model need not read the sketch again.
        plans = order.concept.scenes[order.index // 3 * 3 :][:3]
        beats = [beat for plan in plans for beat in plan.beats if not beat.startswith(SOUND)]
        task = self._brief.prompt("coached_scene", concept=order.concept, beats=beats)
        # A small model cannot act on a complaint, so a second attempt is held to stricter rules.
        pen = Pen(self._brief, task, order.before, step, fussy=bool(order.complaint))
        stage = _Stage(order, pen)
        await stage.play()
        return Scene(tuple(stage.elements), order.state.after(order.plan))


class _Stage:
    def __init__(self, order: SceneOrder, pen: Pen) -> None:
        self.elements: list[Element] = []
        self._order, self._pen = order, pen
        self._silent_moves = 0

    async def play(self) -> None:
        order, dice = self._order, self._pen.dice
        opening, closing = self._opening(), self._closing()
        reserved = _SECONDS_A_MOVE * sum(len(exchange) for exchange, _ in closing)
        ranted = False
        for exchange, thing in opening:
            fits = self._left > reserved + _SECONDS_A_MOVE * (len(exchange) - 0.5)
            if fits or not self.elements:
                await self._exchange(exchange, thing)
        while (
            self._left > reserved + _SECONDS_A_MOVE / 2 and self._silent_moves < _MOST_SILENT_MOVES
        ):
            on_top = name_key(order.plan.upper_hand or order.state.upper_hand) == name_key(
                self._next
            )
            pool = moves.FROM_ABOVE if on_top else moves.FROM_BELOW
            if not ranted and self._left - reserved > _SECONDS_A_RANT and dice.random() < 0.6:
                pool, ranted = moves.RANTS, True
            exchange = min(dice.sample(pool, len(pool)), key=self._times_used)
            room = round((self._left - reserved) / _SECONDS_A_MOVE)
            await self._exchange(exchange if room > 1 else (moves.REPLY,))
        for exchange, thing in closing:
            await self._exchange(exchange, thing)
        if order.after and order.after[0].speaker != self._next:
            await self._exchange((moves.REPLY,))

    def _opening(self) -> list[tuple[Exchange, str]]:
        order = self._order
        opening: list[tuple[Exchange, str]] = []
        if order.index == 0:
            opening += [(moves.MEETING, "")] * (order.seconds > 25) + [(moves.WANTS, "")]
        for beat in order.plan.beats:
            if beat.startswith(SOUND):
                self.elements.append(Cue("sfx", beat.removeprefix(SOUND)))
                opening.append((moves.NOISE, ""))
        if order.index and self._pen.fussy:
            opening.append((moves.BACK_TO_THE_POINT, ""))
        return opening + [(self._pen.dice.choice(moves.PLANTING), t) for t in order.plan.plants]

    def _closing(self) -> list[tuple[Exchange, str]]:
        order, dice = self._order, self._pen.dice
        owed = order.plan.pays
        if order.is_last:
            owed = tuple(dict.fromkeys((*owed, *order.state.unpaid)))
        closing = [(dice.choice(moves.PAYING), thing) for thing in owed]
        if order.index == len(order.concept.scenes) - 2 and order.index:
            closing.append((moves.CONFESSION, ""))
        if order.is_last:
            closing.append((moves.ENDING if owed else moves.ENDING[:1], owed[0] if owed else ""))
        while (
            len(closing) > 1 and _SECONDS_A_MOVE * sum(len(e) for e, _ in closing) > order.seconds
        ):
            del closing[0]
        return closing

    @property
    def _left(self) -> float:
        return self._order.seconds - seconds_of(self.elements)

    @property
    def _next(self) -> str:
        first, second = self._order.concept.names
        spoken = self._pen.lines
        return second if spoken and name_key(spoken[-1].speaker) == name_key(first) else first

    def _times_used(self, exchange: Exchange) -> int:
        starts = tuple(start.partition("{")[0] for start in exchange[0].starts.split("|"))
        return sum(line.text.startswith(starts) for line in (*self._pen.lines, *self._order.after))

    async def _exchange(self, exchange: Exchange, thing: str = "") -> None:
        for move in exchange:
            if not await self._move(move, thing):
                self._silent_moves += 1
                return
            self._silent_moves = 0

    async def _move(self, move: Move, thing: str) -> bool:
        order, pen, name = self._order, self._pen, self._next
        me, other = sorted(order.concept.cast, key=lambda character: character.name != name)
        slots = {
            "thing": bare(thing),
            "place": order.plan.place or "my place",
            "role": bare(me.role or me.name),
            "other": bare(other.role or other.name),
            "wants": _to_their_face(me.wants.removeprefix("to ").rstrip("."), other),
        }
        starts = [_with_articles(start.format(**slots)) for start in move.starts.split("|")]
        text = await pen.retort(name) if move.curt else ""
        if pen.fussy and len(text.split()) == 1 and not pen.lines[-1].text.endswith("?"):
            text = ""
        if not (text := text or await pen.sentence(name, starts, asks=move.asks)):
            return False
        for start in move.then:
            text = f"{text} {await pen.sentence(name, [start], text)}".strip()
        delivery = "interrupting" if move.cuts_in and self._cut_short() else move.delivery
        line = Line.of(name, text, delivery)
        self.elements += [_BEAT, line] if move.beat and self.elements else [line]
        pen.lines.append(line)
        return True

    def _cut_short(self) -> bool:
        last = self.elements[-1]
        if not isinstance(last, Line) or len(words := last.text.split()) < 8:
            return False
        cut = " ".join(words[:-2]).rstrip(",") + "—"
        self.elements[-1] = Line.of(last.speaker, cut, last.phrases[0].delivery)
        return True


def _to_their_face(wants: str, other: Character) -> str:
    them = rf"\bthe (?:{re.escape(bare(other.role or other.name))}|{re.escape(other.name)})\b"
    wants = re.sub(f"{them}'s", "your", wants, flags=re.IGNORECASE)
    return re.sub(them, "you", wants, flags=re.IGNORECASE)


def _with_articles(start: str) -> str:
    return re.sub(r"\b([Aa]) (?=[aeio]|u[nmp](?!i))", r"\1n ", start)
