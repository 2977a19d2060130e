"""All that a sketch's writer is given."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from twohander.core.chat import Chat, ChatRequest, Message
from twohander.core.cues import STOCK_EFFECTS
from twohander.core.languages import is_english
from twohander.writing.prompts import Prompts


def scene_count(seconds: float) -> int:
    return 2 if seconds < 60 else max(3, 2 + round(seconds / 150))


@dataclass(frozen=True)
class Brief:
    chat: Chat
    prompts: Prompts
    idea: str = ""
    seconds: float = 0.0
    language: str = "en"
    seed: int = 0
    names: tuple[str, ...] = ()
    """What the user calls the characters, if anything."""
    lessons: tuple[str, ...] = ()
    style: str = ""
    """Of the show's studied corpus."""
    borrowed: Callable[[str], str] = lambda text: ""
    """A long run of the corpus's words in a text, if there is one."""
    effects: tuple[str, ...] = STOCK_EFFECTS
    """The sounds that can be had; empty if a service makes any."""

    @property
    def needs_coaching(self) -> bool:
        """Coaching is in English, and only works on a model whose reply can be started."""
        abilities = self.chat.abilities
        return abilities.coachable and is_english(self.language)

    @property
    def scene_count(self) -> int:
        return scene_count(self.seconds)

    def dice(self, step: str) -> random.Random:
        return random.Random(f"{self.seed}/{self.idea}/{step}")

    def prompt(self, template: str, **values: object) -> str:
        shared = {"idea": self.idea, "language": self.language}
        return self.prompts.render(
            template, **shared, lessons=self.lessons, style=self.style, **values
        )

    def request(self, system: str, task: str, max_tokens: int, step: str) -> ChatRequest:
        messages = Message("system", system), Message("user", task)
        room = min(max_tokens, self.chat.abilities.context_tokens // 2)
        return ChatRequest(messages, room, 0.9, self.dice(step).getrandbits(30))
