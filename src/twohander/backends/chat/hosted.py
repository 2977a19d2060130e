"""Chat models behind an HTTP API: a provider's, or a server of the user's own."""

import asyncio
import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from twohander.backends import keys
from twohander.backends.chat import hosted_probe
from twohander.backends.chat.hosted_quirks import Quirk, is_overflow, quirks_shown, stated_context
from twohander.backends.chat.hosted_tokens import largest_prompt, likely_prompt, thinks_unasked
from twohander.backends.chat.hosted_wire import Exchange, Wire, current_exchange
from twohander.backends.contract import ChatModel, Connection
from twohander.backends.http_errors import (
    Adapted,
    ContextOverflow,
    Declined,
    complaint,
    connection_failure,
    http_failure,
)
from twohander.backends.prices import Metered, Tariff, find_listing, find_tariff
from twohander.core.chat import SMALL_PARAMETERS, Abilities, ChatReply, ChatRequest, estimate_tokens
from twohander.core.errors import BadInput, ServiceFailure
from twohander.core.usage import Usage

if TYPE_CHECKING:
    from twohander.backends.chat.hosted_client import Answer, Client

SERVICES = {
    "openai": keys.OPENAI,
    "ollama": keys.OLLAMA,
    "xai": keys.XAI,
    "groq": keys.GROQ,
    "together": keys.TOGETHER,
    "anthropic": keys.ANTHROPIC,
    "gemini": keys.GEMINI,
}
THINKING_TOKENS = 2048
_OWN_SERVER_CONTEXT_TOKENS = 8192
_UNLISTED_CONTEXT_TOKENS = 32_768


class HostedChat(ChatModel):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._model = connection.model or ""
        self._address = keys.find_address(connection, SERVICES[connection.provider])
        self._quirks: frozenset[Quirk] = frozenset()
        self._thinks = thinks_unasked(self._model)
        self._ollama = connection.provider == "ollama"
        self._context_tokens = connection.context_tokens or _UNLISTED_CONTEXT_TOKENS
        self._client: Client | None = None
        self._loading = asyncio.Lock()

    @cached_property
    def _wire(self) -> Wire:
        return Wire(self.connection.provider, self._address)

    @cached_property
    def _tariff(self) -> Tariff | None:
        return find_tariff(self.connection, self._address)

    def fingerprint(self, request: ChatRequest) -> str:
        return self._address.shown

    async def prepare(self) -> Abilities:
        provider, address = self.connection.provider, self._address
        address.require_key(self.name)
        served = hosted_probe.Served()
        elsewhere = address.url != SERVICES[provider].url
        if self._ollama or (elsewhere and provider == "openai"):
            served = await hosted_probe.probe(self._wire, address, self.name, self._model)
            self._ollama |= served.ollama
        self._context_tokens = (
            self.connection.context_tokens or served.context_tokens or self._usual_context()
        )
        parameters = served.parameters or hosted_probe.parameters_in_name(self._model)
        return Abilities(
            self._context_tokens,
            small=(parameters or math.inf) < SMALL_PARAMETERS,
            listens=provider == "gemini",
        )

    def _usual_context(self) -> int:
        provider = self.connection.provider
        if self._ollama:
            return hosted_probe.OLLAMA_CONTEXT_TOKENS
        if self._address.own_server and provider not in ("anthropic", "gemini"):
            return _OWN_SERVER_CONTEXT_TOKENS
        listing = find_listing(provider, self._model, self._address.shown)
        return (listing and listing.context_window) or _UNLISTED_CONTEXT_TOKENS

    def _limit(self, request: ChatRequest) -> int:
        spare = self._context_tokens - likely_prompt(request).input_tokens - request.max_tokens
        return request.max_tokens + (max(0, min(THINKING_TOKENS, spare)) if self._thinks else 0)

    def ceiling(self, request: ChatRequest) -> float | None:
        if self._tariff is None:
            return None
        most = replace(largest_prompt(request), output_tokens=self._limit(request))
        # Writing a prompt to the cache can cost more than just reading it.
        stored = replace(most, cache_write_tokens=most.input_tokens - most.audio_tokens)
        return max(self._tariff(most), self._tariff(stored))

    def likely(self, request: ChatRequest) -> Usage:
        """For estimates: the whole answer, and a quarter of the room for thinking."""
        thinking = (self._limit(request) - request.max_tokens) // 4
        used = replace(likely_prompt(request), output_tokens=request.max_tokens + thinking)
        return self._usage(used)

    async def run(self, request: ChatRequest) -> ChatReply:
        # Before any await, so that the limit is the one that the gate has just reserved for.
        limit, quirks = self._limit(request), self._quirks
        if self.connection.provider != "gemini" and any(each.audio for each in request.messages):
            raise BadInput(f"{self.name} cannot listen to audio. Choose a gemini model.")
        client = await self._connect()
        current_exchange.set(exchange := Exchange())
        try:
            answer = await client.ask(request, limit, quirks, self._against_thinking())
        except Exception:
            if exchange == Exchange():
                raise
        else:
            return self._reply(request, limit, answer)
        # Raised out here, it carries no trace of the SDK's error.
        raise self._failure(request, limit, quirks, exchange)

    async def _connect(self) -> "Client":
        def load() -> "Client":
            from twohander.backends.chat.hosted_client import Client

            return Client(self.connection.provider, self._model, self._address.shown, wire)

        self._address.require_key(self.name)
        wire = self._wire
        async with self._loading:
            self._client = self._client or await asyncio.to_thread(load)
        return self._client

    def _against_thinking(self) -> dict[str, Any]:
        """A local model can think for minutes about one spoken line."""
        if self._ollama:
            return {"reasoning_effort": "low" if self._thinks else "none"}
        if self.connection.provider == "openai" and self._address.own_server:
            return {"chat_template_kwargs": {"enable_thinking": False}}
        return {}

    def _reply(self, request: ChatRequest, limit: int, answer: "Answer") -> ChatReply:
        used = answer.used
        if not used.input_tokens:
            unseen = self._thinks or answer.thought or answer.cut_off
            written = limit if unseen else min(limit, estimate_tokens(answer.text))
            used = replace(likely_prompt(request), output_tokens=written)
        if answer.refusal:
            raise Declined(
                f"{self.name} declined to answer ({self._address.redact_error(answer.refusal)})."
                " Reword the topic or source, or choose another model.",
                self._usage(used),
            )
        self._thinks |= answer.thought
        # Thinking took the answer's room. With no text, the gate asks again with more.
        crowded_out = answer.cut_off and answer.thought and limit == request.max_tokens
        text = "" if crowded_out else self._address.redact(answer.text)
        return ChatReply(text, answer.cut_off, self._usage(used))

    def _usage(self, used: Metered) -> Usage:
        cost = self._tariff(used) if self._tariff else 0.0
        return Usage(cost, used.input_tokens, used.cached_tokens, used.output_tokens)

    def _failure(
        self, request: ChatRequest, limit: int, sent: frozenset[Quirk], exchange: Exchange
    ) -> ServiceFailure:
        if exchange.error:
            return connection_failure(self.name, self._address, exchange.error)
        assert exchange.response is not None
        status, body = exchange.response.status_code, exchange.response.text
        if exchange.response.is_success:
            return ServiceFailure(
                f"What came from {self._address.shown} is not a chat reply"
                f" ({self._address.redact_error(complaint(body))[:100]!r}). Check the address.",
                passing=True,
                maybe_billed=True,
            )
        failure = http_failure(self.name, self._address, status, exchange.response.headers, body)
        # llama.cpp reports a template's complaint as a 500.
        if status not in (400, 413, 422, 500) or type(failure) is not ServiceFailure:
            return failure
        if (status == 413 or is_overflow(body)) and not likely_prompt(request).audio_tokens:
            stated = stated_context(body) or math.inf
            asked = likely_prompt(request).input_tokens + limit
            fitting = int(stated if stated < asked else 0.75 * asked)
            self._context_tokens = min(self._context_tokens, fitting)
            return ContextOverflow(str(failure), self._context_tokens)
        shown = quirks_shown(complaint(body)) - sent
        if not request.schema:
            shown.discard(Quirk.NO_SCHEMA)
        if status == 500:
            shown &= {Quirk.NO_SYSTEM_ROLE}
        self._quirks |= shown
        return Adapted(str(failure)) if shown else failure

    async def close(self) -> None:
        if "_wire" in vars(self):
            await self._wire.aclose()
