"""The `local` provider: a GGUF chat model that runs in this process."""

import asyncio
import threading
from functools import cached_property
from importlib.metadata import version
from typing import Any

from twohander.backends.chat.embedded_header import read_header
from twohander.backends.chat.embedded_models import Weights, find_weights
from twohander.backends.chat.embedded_server import Chunk, LlamaServer, shared_server
from twohander.backends.contract import ChatModel
from twohander.core.chat import SMALL_PARAMETERS, Abilities, ChatReply, ChatRequest, Message
from twohander.core.errors import BadInput, ServiceFailure
from twohander.core.usage import Usage

USUAL_CONTEXT_TOKENS = 8192
"""More costs memory at once, and a laptop reads it too slowly to be of use."""

_SAMPLING = {"top_k": 40, "top_p": 0.95, "min_p": 0.08}
# The DRY sampler makes a phrase dearer the more of it has been seen before. Digits end a
# phrase, so that a figure is never bent to avoid repeating its source.
_AGAINST_LOOPS = {
    "dry_multiplier": 0.8,
    "dry_allowed_length": 2,
    "dry_penalty_last_n": 2048,
    "dry_sequence_breakers": ["\n", ":", *"0123456789"],
}


class EmbeddedChat(ChatModel):
    usual_concurrency = 1
    _server: LlamaServer | None = None

    @cached_property
    def _weights(self) -> Weights:
        if not self.connection.model:
            raise BadInput("Name the embedded model, as in `local:smollm2-360m`.")
        return find_weights(self.connection.model, self.connection.folder)

    @cached_property
    def _fingerprint(self) -> str:
        return f"{self._weights.identity} {version('xllamacpp')} {_SAMPLING | _AGAINST_LOOPS}"

    def fingerprint(self, request: ChatRequest) -> str:
        return self._fingerprint

    async def prepare(self) -> Abilities:
        path = await asyncio.to_thread(self._weights.fetch, self.connection.emit)
        header = read_header(path)
        wanted = self.connection.context_tokens or USUAL_CONTEXT_TOKENS
        context_tokens = min(wanted, header.context_tokens)
        self._server = shared_server(path, context_tokens)
        return Abilities(context_tokens, small=header.parameters < SMALL_PARAMETERS, steerable=True)

    async def run(self, request: ChatRequest) -> ChatReply:
        if self._server is None:
            await self.prepare()
        assert self._server
        stop = threading.Event()
        try:
            chunks = await asyncio.wrap_future(self._server.stream(_body(request), stop))
        finally:
            stop.set()
        return self._reply(request, chunks)

    def _reply(self, request: ChatRequest, chunks: list[Chunk]) -> ChatReply:
        if errors := [chunk["error"] for chunk in chunks if "error" in chunk]:
            raise ServiceFailure(f"{self.name} could not answer: {errors[0]['message']}.")
        choices = [choice for chunk in chunks for choice in chunk["choices"]]
        counts = chunks[-1]["usage"]
        return ChatReply(
            request.opening + "".join(choice["delta"].get("content") or "" for choice in choices),
            cut_off=choices[-1]["finish_reason"] == "length",
            usage=Usage(
                input_tokens=counts["prompt_tokens"],
                cached_tokens=counts["prompt_tokens_details"]["cached_tokens"],
                output_tokens=counts["completion_tokens"],
            ),
        )

    async def close(self) -> None:
        self._server = None


def _body(request: ChatRequest) -> dict[str, Any]:
    started = [Message("assistant", request.opening)] if request.opening else []
    messages = [
        # llama.cpp would take `<|im_end|>` in a source for the real end of the message.
        {"role": message.role, "content": message.text.replace("<|", "< |")}
        for message in (*request.messages, *started)
    ]
    body: dict[str, Any] = _SAMPLING | {
        "messages": messages,
        "max_tokens": request.max_tokens,
        "temperature": request.temperature,
        "seed": request.seed % 2**31,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    if request.schema:
        shape = {"name": "reply", "schema": request.schema}
        return body | {"response_format": {"type": "json_schema", "json_schema": shape}}
    if request.grammar:
        body["grammar"] = request.grammar
    # At temperature 0 the caller wants the likeliest words, quotations included.
    return body | _AGAINST_LOOPS if request.temperature else body
