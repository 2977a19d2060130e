"""A host on a capable model. One call both decides and speaks, and any plain reply is a turn."""

import math
import re
from dataclasses import replace
from functools import cached_property

from twohander.core.chat import ChatRequest, Message, estimate_tokens
from twohander.core.conversation import Entries, Entry, speeches
from twohander.core.scripts import parse_speech
from twohander.core.spoken import split_sentences
from twohander.formats.talk.brief import covered
from twohander.formats.talk.clock import Time
from twohander.formats.talk.goodbyes import is_leave_taking
from twohander.formats.talk.host import TalkHost
from twohander.writing.conversation import chat_history
from twohander.writing.sources import Passage, Retriever, as_material
from twohander.writing.turns import ask_for_turn

_PASS = re.compile(r"\W*pass\W*\Z|[\s*]*[\[(<]pass(?:es)?[\])>]", re.IGNORECASE)
_WORDS_A_SECOND = 2.7
_PASSAGE_TOKENS = 300
_MOST_PASSAGES_IN_HAND = 8
_OWN_TURNS_A_PASSAGE = 2


class FreeHost(TalkHost):
    async def compose(self, entries: Entries, time: Time, step: str) -> Entry:
        passages = self._next_passages(entries, time)
        cue = self._cue(entries, time, passages)
        request = ChatRequest(
            (self._system, *chat_history(entries, self.name, cue)),
            max_tokens=min(400, self.seat.chat.abilities.context_tokens // 5),
            temperature=0.9,
            seed=self.brief.dice(self.name, entries, step).getrandbits(30),
        )
        text = await self._ask(request, step, entries)
        if not text and time.stage == "open":
            text = await self._ask(_followed_by(request, "[pass]", cue), f"{step}/open", entries)
        if text and self.brief.sources.material:
            text = await self._grounded(text, request, step, entries)
        return Entry(
            kind="say" if text else "pass",
            speaker=self.name,
            text=text,
            move="" if time.stage == "talk" else time.stage,
            cue=cue,
            material=tuple(passage.id for passage in passages),
            citations=self.brief.citations(text),
        )

    async def _ask(self, request: ChatRequest, step: str, entries: Entries) -> str:
        others = self.brief.others(self.name, entries)
        text = await ask_for_turn(self.seat.chat, request, step, self.name, others)
        return "" if _PASS.match(text) or not parse_speech(self.name, text).text else text

    async def _grounded(self, text: str, request: ChatRequest, step: str, entries: Entries) -> str:
        """One chance to rewrite. What is still in no source after that is not said."""

        def invented(words: str) -> tuple[str, ...]:
            return self.brief.unsupported(words, self.seat, entries)

        if claims := invented(text):
            objection = self.brief.prompts.render("rewrite", claims=claims)
            again = _followed_by(request, text, objection)
            text = await self._ask(again, f"{step}/rewrite", entries)
        self.unaired = invented(text)
        if self.unaired:
            text = " ".join(each for each in split_sentences(text) if not invented(each))
        return "" if invented(text) else text

    @cached_property
    def _in_hand(self) -> tuple[Passage, ...]:
        """What bears most on the topic: all of a short source."""
        return self._best(self.brief.sources)

    def _best(self, retriever: Retriever) -> tuple[Passage, ...]:
        room = self.seat.chat.abilities.context_tokens // 5 // _PASSAGE_TOKENS
        best = retriever.passages(count=min(room, _MOST_PASSAGES_IN_HAND))
        return tuple(sorted(best, key=retriever.material.passages.index))

    @cached_property
    def _system(self) -> Message:
        brief, seat = self.brief, self.seat
        memory_fits = estimate_tokens(seat.memory) < seat.chat.abilities.context_tokens // 3
        prompt = brief.prompts.render(
            "host",
            name=self.name,
            persona=seat.host.persona,
            guest=seat.guest,
            others=brief.others(self.name),
            show=brief.show,
            topic=brief.topic,
            occasion=brief.occasion,
            language=brief.language,
            autonomous=brief.mode == "autonomous",
            material=as_material(self._in_hand),
            has_sources=bool(brief.sources.material),
            notes=as_material(self._best(seat.notes)),
            memory=seat.memory if memory_fits else "",
        )
        return Message("system", prompt)

    def _next_passages(self, entries: Entries, time: Time) -> tuple[Passage, ...]:
        asked = next(map(self.brief.looked_up, speeches(entries)[-1:]), None)
        if asked and asked.passage not in self._in_hand:
            return (asked.passage,)
        own = [entry for entry in entries if entry.speaker == self.name]
        due = not any(entry.material for entry in own[-_OWN_TURNS_A_PASSAGE:])
        if time.stage != "talk" or not due or (self._in_hand and len(own) < _OWN_TURNS_A_PASSAGE):
            return ()
        seen = covered(entries) | {passage.id for passage in self._in_hand}
        return self.brief.sources.passages(speeches(entries)[-1].text, seen, count=1)

    def _cue(self, entries: Entries, time: Time, passages: tuple[Passage, ...]) -> str:
        spoken = speeches(entries)
        last = spoken[-1] if spoken else Entry()
        sizes = [len(entry.text.split()) for entry in spoken[-4:]]
        level = len(sizes) == 4 and min(sizes) > max(sizes) / 3
        timed = math.isfinite(time.seconds_left)
        return self.brief.prompts.render(
            "cue",
            stage=time.stage,
            words_left=max(15, round(time.seconds_left * _WORDS_A_SECOND, -1)) if timed else None,
            carrying_on=last.speaker == self.name,
            outsider=last.speaker if last.speaker not in self.brief.names else "",
            early_goodbye=is_leave_taking(last.text),
            rut=("long" if min(sizes) > 12 else "short") if level else "",
            material=as_material(passages),
        )


def _followed_by(request: ChatRequest, reply: str, answer: str) -> ChatRequest:
    exchange = (Message("assistant", reply), Message("user", answer))
    return replace(request, messages=request.messages + exchange)
