"""A debrief by a small model, which would invent if it were left to talk.

Every statement of fact is a quotation that code has chosen. The model adds questions and advice,
under a grammar that has no figures and no names but those of the notes in hand.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from twohander.core.chat import Chat, ChatRequest, Message
from twohander.core.conversation import Entries, Entry
from twohander.core.debrief import Synthesis, age
from twohander.core.errors import BadInput
from twohander.formats.debrief.agenda import UNFINISHED, Topic, distinct, quotation, topics
from twohander.formats.debrief.briefing import Briefing
from twohander.formats.debrief.evidence import was_raised
from twohander.formats.debrief.findings import findings, loose_ends, point_on
from twohander.writing.grammars import alternatives, dotted_words
from twohander.writing.notes import Note
from twohander.writing.prompts import Prompts
from twohander.writing.sources import inert
from twohander.writing.sources.terms import terms

_DRAFTS = 3
_SENTENCE_TOKENS = 48
# It tends to echo "Put off the report" as advice.
_ANOTHER_LAPSE = re.compile(r" (?:put (?:\w+ ){0,4}off|postpone|skip|forget|not)\b")
_NAME_OR_FIGURE = re.compile(r"(?<=\w )[A-Z][\w'’]*|\b[A-Z]\w*[A-Z]\w*|\b\d\w*(?:[.,:]\d+)*")


@dataclass(frozen=True)
class Guide:
    briefing: Briefing
    prompts: Prompts

    @cached_property
    def _topics(self) -> list[Topic]:
        return topics(self.briefing)

    @cached_property
    def _focus(self) -> Topic:
        """What the debrief closes on: the unfinished thing that has dragged on longest."""
        unfinished = (t for t in self._topics if t.kind in UNFINISHED and not t.is_settled)
        return max(
            unfinished, key=lambda t: (t.kind != "blocked", len(t.days)), default=self._topics[0]
        )

    async def speak(self, chat: Chat, base: ChatRequest, move: str, entries: Entries) -> str:
        """`base` holds the system prompt and the sampling settings."""
        topic = self._topic(move, entries)
        step = f"turn/{len(entries) + 1}"
        cited = self._lead(topic.note)
        if move == "ask":
            return f"{cited} {await self._sentence(chat, base, step, 'ask', topic)}"
        if move == "close":
            cited = f"{cited} {self._recall(topic)}"
        elif topic.note.text[:40] in entries[-1].text:
            cited = self._lead(topic.companion) if topic.companion else ""
        advice = await self._sentence(chat, base, step, move, topic)
        return " ".join(f"{cited} {advice}".split())

    async def synthesis(self, chat: Chat, base: ChatRequest) -> Synthesis:
        actions = []
        for number, topic in enumerate(loose_ends(self._topics, self.briefing)):
            text = quotation(topic.note)
            if topic.note.mark != "open":
                text = await self._sentence(chat, base, f"action/{number}", "action", topic)
            actions.append(point_on(topic.note, text))
        insight = await self._sentence(chat, base, "insight", "insight", self._focus)
        return replace(findings(self._topics), actions=tuple(actions), insight=insight)

    def _topic(self, move: str, entries: Sequence[Entry]) -> Topic:
        if move == "close":
            return self._focus
        if move == "answer":
            asked = entries[-1].text
            heard = set(terms(asked))
            return max(
                self._topics,
                key=lambda t: (quotation(t.note) in asked, len(heard & set(terms(t.note.text)))),
            )
        others = [t for t in distinct(self._topics) if t.note not in self._focus.thread]
        agenda = [*others, self._focus]
        return agenda[len(entries) // 2 % len(agenda)]

    def _lead(self, note: Note, *, also: bool = False) -> str:
        calendar = self.briefing.calendar
        days = {calendar.yesterday: "Yesterday", calendar.today: "Today"}
        when = days.get(note.day, f"On {note.day:%A, %B} {note.day.day},")
        verb = {"commit": "committed", "done": "ticked off", "open": "listed", "dropped": "dropped"}
        words = quotation(note)
        stop = "" if words.endswith((".", "!", "?")) else "."
        who = "You also" if also else f"{when} you"
        return f"{who} {verb.get(note.mark, 'wrote')}: “{words}”{stop}"

    def _recall(self, topic: Topic) -> str:
        for item in self.briefing.open_actions:
            if any(was_raised(point_on(note), [item]) for note in topic.thread):
                return f"We raised that {age(item, self.briefing.calendar.today)} ago."
        if other := topic.companion:
            return self._lead(other, also=other.day == topic.note.day)
        return ""

    async def _sentence(
        self, chat: Chat, base: ChatRequest, step: str, move: str, topic: Topic
    ) -> str:
        """The draft that stays closest to the entry."""
        entry = inert(quotation(topic.note))
        values = {"move": move, "kind": topic.kind}
        opening = self.prompts.render("guided_opening", **values)
        # Left alone, its advice on a blocker is to wait.
        verb = " ask" * (topic.kind == "blocked" and move != "ask")
        request = replace(
            base,
            messages=(
                *base.messages,
                *self._examples(move, topic.kind),
                Message("user", self.prompts.render("guided", entry=entry, **values)),
            ),
            max_tokens=min(base.max_tokens, _SENTENCE_TOKENS),
            opening=opening + verb,
            grammar=_grammar(entry, "?" if move == "ask" else "."),
        )
        drafts = []
        for draft in range(_DRAFTS):
            reply = await chat.ask(replace(request, seed=base.seed + draft), f"{step}/{draft}")
            own = reply.text.removeprefix(request.opening)
            if move == "ask" or not _ANOTHER_LAPSE.match(own):
                drafts.append((not reply.cut_off, _closeness(own, entry), reply.text))
        if drafts:
            best = max(drafts)[2]
        else:
            firmer = replace(request, opening=f"{opening} make a start on")
            best = (await chat.ask(firmer, f"{step}/{_DRAFTS}")).text
        if move == "action":
            best = best.removeprefix(opening).strip()
        return best[:1].upper() + best[1:]

    def _examples(self, move: str, kind: str) -> Iterator[Message]:
        """A small model follows an example much better than an instruction."""
        opening = self.prompts.render("guided_opening", move=move, kind=kind)
        for row in self.prompts.render("guided_examples", kind=kind).splitlines():
            if row.count(" | ") != 2:
                raise BadInput(f"Each row of guided_examples.jinja needs three parts: '{row}'.")
            entry, question, step = row.split(" | ")
            yield Message("user", self.prompts.render("guided", entry=entry, move=move, kind=kind))
            yield Message("assistant", question if move == "ask" else f"{opening} {step}")


def _grammar(entry: str, stop: str) -> str:
    dotted = dotted_words(entry)
    halves = {word.partition(".")[0] for word in dotted}
    names = alternatives([*dotted, *set(_NAME_OR_FIGURE.findall(entry)) - halves])
    return f'root ::= (" " word){{2,16}} "{stop}"\nword ::= [a-z] [a-z\'-]{{0,15}}{names}'


def _closeness(sentence: str, entry: str) -> float:
    said, noted = set(terms(sentence)), set(terms(entry))
    return min(len(said & noted), 3) - len(said - noted) / 2
