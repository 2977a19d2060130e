"""The two agents: their conversation, and the synthesis of it."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from datetime import date

from pydantic import BaseModel

from twohander.core.chat import Chat, ChatRequest, Message, estimate_tokens
from twohander.core.conversation import ConversationLog, Entries, Entry
from twohander.core.debrief import Point, Synthesis, Turn
from twohander.core.errors import BadInput, ServiceFailure, Unusable
from twohander.core.settings.debrief import DebriefSettings, Reviewer
from twohander.core.spoken import split_to_fit
from twohander.formats.debrief.briefing import Briefing
from twohander.formats.debrief.evidence import checked
from twohander.formats.debrief.findings import without_a_model
from twohander.formats.debrief.guided import Guide
from twohander.writing.conversation import Alternating, Caps, chat_history, converse
from twohander.writing.prompts import Prompts
from twohander.writing.sources import inert
from twohander.writing.turns import ask_for_turn

_SYNTHESIS_TOKENS = 1500
_SYNTHESIS_TEMPERATURE = 0.2
_CUE_TOKENS = 120
_PICKED_FROM_TOKENS = 8000


class Claim(BaseModel):
    day: str
    quotation: str
    text: str


class Findings(BaseModel):
    observations: list[Claim]
    patterns: list[Claim]
    action_items: list[Claim]
    insight: str


@dataclass(frozen=True)
class _Agent:
    reviewer: Reviewer
    chat: Chat
    panel: "Panel"

    @property
    def name(self) -> str:
        return self.reviewer.name

    @property
    def needs_guiding(self) -> bool:
        return self.chat.abilities.coachable

    async def draft(self, entries: Entries) -> Entry:
        return await self.panel.turn(self, entries)


class Panel:
    def __init__(
        self,
        settings: DebriefSettings,
        chats: Sequence[Chat],
        briefing: Briefing,
        prompts: Prompts,
        language: str,
        seed: int,
    ) -> None:
        """`chats` are agent A's and agent B's."""
        self._settings, self._prompts = settings, prompts
        self._language, self._seed = language, seed
        self._whole = briefing
        agents = [_Agent(*seat, self) for seat in zip(settings.agents, chats, strict=True)]
        self._agents = agents if briefing.calendar.today.day % 2 else agents[::-1]
        narrowest = min(chats, key=lambda chat: chat.abilities.context_tokens)
        self._context = narrowest.abilities.context_tokens
        self._fitted = briefing.fitted(self._room_for_notes())
        if not self._fitted.briefing.notes:
            raise BadInput(
                f"{narrowest.name} has a context of {self._context} tokens, which leaves no room"
                " for notes. Give it a larger one and set context_tokens under [debrief], or"
                " lower max_tokens_answer."
            )
        self._guide = Guide(self._fitted.briefing, prompts)
        self.remarks = [self._fitted.remark] if self._fitted.remark else []

    async def converse(self, log: ConversationLog) -> AsyncIterator[Turn]:
        caps = Caps(messages=self._settings.turns)
        async with aclosing(converse(log, Alternating(self._agents), caps)) as entries:
            async for entry in entries:
                if entry.kind == "say":
                    yield Turn(entry.speaker, entry.text)

    async def turn(self, agent: _Agent, entries: Entries) -> Entry:
        number = len(entries) + 1
        move = "close" if number >= self._settings.turns else "ask" if number % 2 else "answer"
        if agent.needs_guiding:
            text = await self._guide.speak(agent.chat, self._request(agent, move), move, entries)
            return Entry(speaker=agent.name, text=text, move=move)
        other = self._other(agent).name
        cue = self._prompts.render("cue", move=move, number=number, other=other)
        request = self._request(agent, move, self._fitted.material)
        history = chat_history(entries, agent.name, cue)
        request = replace(request, messages=(*request.messages, *history))
        text = await ask_for_turn(agent.chat, request, f"turn/{number}", agent.name, [other])
        if not text:
            raise ServiceFailure(
                f"{agent.chat.name} gave {agent.name} nothing to say in turn {number}. Try another"
                " --seed or model, or raise max_tokens_ask and max_tokens_answer."
            )
        return Entry(speaker=agent.name, text=text, move=move, cue=cue)

    async def synthesize(self, turns: Sequence[Turn]) -> Synthesis:
        """By the agent who answered, unless the other has the larger model."""
        agent = min(self._agents[::-1], key=lambda agent: agent.needs_guiding)
        if agent.needs_guiding:
            draft = await self._guide.synthesis(agent.chat, self._request(agent, "close"))
        else:
            draft = await self._ask_for_synthesis(agent, turns)
        synthesis, dropped = checked(draft, self._whole)
        if dropped:
            self.remarks.append(
                f"Left out of the synthesis: {dropped} point{'s' * (dropped > 1)} whose quotation"
                " or figures are not in the notes."
            )
        if synthesis == Synthesis() or (dropped and not any(synthesis.sections.values())):
            self.remarks.append("The synthesis below was picked by code, not by a model.")
            picked = without_a_model(self._whole.fitted(_PICKED_FROM_TOKENS).briefing)
            synthesis = replace(checked(picked, self._whole)[0], insight=synthesis.insight)
        return synthesis

    async def _ask_for_synthesis(self, agent: _Agent, turns: Sequence[Turn]) -> Synthesis:
        request = replace(
            self._request(agent, "synthesis", self._fitted.material),
            max_tokens=min(_SYNTHESIS_TOKENS, self._context // 5),
            temperature=_SYNTHESIS_TEMPERATURE,
        )
        task = self._prompts.render("synthesis", transcript="")
        spent = estimate_tokens(request.messages[0].text + task) + request.max_tokens + _CUE_TOKENS
        share = max(1, (self._context - spent) // len(turns))
        transcript = "\n\n".join(_shortened(f"{t.speaker}: {t.text}", share) for t in turns)
        task = self._prompts.render("synthesis", transcript=inert(transcript))
        request = replace(request, messages=(*request.messages, Message("user", task)))
        try:
            found = await agent.chat.ask_for(Findings, request, "synthesis")
        except Unusable:
            # Tomorrow it would do no better, and the day's conversation should not be lost to it.
            self.remarks.append(f"{agent.chat.name} could not write a synthesis in valid JSON.")
            return Synthesis()
        observations, patterns, actions = (
            tuple(map(_point, claims))
            for claims in (found.observations, found.patterns, found.action_items)
        )
        return Synthesis(observations, patterns, actions, found.insight.strip())

    def _request(self, agent: _Agent, move: str, material: str = "") -> ChatRequest:
        """The notes ride in the system prompt, which is never dropped to make room."""
        settings, briefing, asks = self._settings, self._whole, move == "ask"
        noted = {note.day for note in briefing.notes if not note.extra}
        system = self._prompts.render(
            "agent",
            name=agent.name,
            other=self._other(agent).name,
            role=agent.reviewer.ask_prompt if asks else agent.reviewer.answer_prompt,
            rules=settings.ground_rules,
            today=briefing.calendar.today,
            yesterday=briefing.calendar.yesterday,
            blank_days=[day for day in briefing.calendar.days if day not in noted],
            language=self._language,
            guided=agent.needs_guiding,
            material=material,
        )
        return ChatRequest(
            (Message("system", system),),
            settings.max_tokens_ask if asks else settings.max_tokens_answer,
            settings.temperature_ask if asks else settings.temperature_answer,
            self._seed,
        )

    def _room_for_notes(self) -> int:
        """What is left beside the instructions, the longest reply and the turn that it answers."""
        settings = self._settings
        requests = [self._request(a, move) for a in self._agents for move in ("ask", "answer")]
        system = max(estimate_tokens(request.messages[0].text) for request in requests)
        reply = max(settings.max_tokens_ask, settings.max_tokens_answer)
        # A turn at its token limit is estimated at up to twice that.
        talking = 3 * reply + _CUE_TOKENS
        task = estimate_tokens(self._prompts.render("synthesis", transcript=""))
        summing_up = min(_SYNTHESIS_TOKENS, self._context // 5) + task + 3 * _CUE_TOKENS
        return self._context - system - max(talking, summing_up, self._context // 3)

    def _other(self, agent: _Agent) -> _Agent:
        return self._agents[agent is self._agents[0]]


def _shortened(text: str, tokens: int) -> str:
    excess = estimate_tokens(text) / tokens
    return text if excess <= 1 else split_to_fit(text, max(1, int(len(text) / excess)))[0]


def _point(claim: Claim) -> Point:
    day = None
    with suppress(ValueError):
        day = date.fromisoformat(claim.day)
    return Point(" ".join(claim.text.split()).removeprefix("[ ] "), day, claim.quotation)
