"""What a chat model is asked, what it answers, and how a format sees one."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeVar

from pydantic import BaseModel

from twohander.core.usage import Usage

Shape = TypeVar("Shape", bound=BaseModel)


SMALL_PARAMETERS = 2e9


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    audio: bytes = b""
    """An MP3 to listen to, for a model that `listens`."""


@dataclass(frozen=True)
class ChatRequest:
    messages: tuple[Message, ...]
    max_tokens: int = 400
    """Room for the answer itself; a backend adds what its model spends on thinking."""
    temperature: float = 0.7
    seed: int = 0
    schema: dict[str, Any] | None = None
    """A JSON schema for the reply."""
    opening: str = ""
    """Words that the reply starts with. Only a `steerable` model honours it."""
    grammar: str = ""
    """A GBNF grammar for the rest of the reply. Only a `steerable` model honours it."""


@dataclass(frozen=True)
class ChatReply:
    text: str
    cut_off: bool = False
    """It ran into the token limit."""
    usage: Usage = field(default_factory=Usage)


@dataclass(frozen=True)
class Abilities:
    context_tokens: int
    small: bool = False
    """Under about 2B parameters: it needs one fact and one move at a time."""
    steerable: bool = False
    listens: bool = False

    @property
    def coachable(self) -> bool:
        """It needs help, and its reply can be started for it."""
        return self.small and self.steerable


class Chat(Protocol):
    """A model behind the gate. The same request at the same `step` is never paid for twice."""

    @property
    def name(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    async def ask(self, request: ChatRequest, step: str) -> ChatReply:
        """The reply is never empty and holds no thinking. Old history is dropped to fit."""

    async def ask_for(self, shape: type[Shape], request: ChatRequest, step: str) -> Shape:
        """A validated reply. One that does not fit `shape` goes back to the model to mend."""


def estimate_tokens(text: str) -> int:
    """Errs high, in any script: tokenizers spend about one token on four bytes of prose."""
    return len(text.encode()) // 3 + 1
