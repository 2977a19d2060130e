"""A small model fills in a short form, a row at a time, and the concept is built around it."""

import json
import re
from dataclasses import dataclass
from itertools import count

from twohander.core.chat import ChatRequest, Message
from twohander.core.cues import STOCK_EFFECTS
from twohander.core.errors import ServiceFailure
from twohander.core.wordlists import word_set
from twohander.formats.sketch.brief import Brief
from twohander.formats.sketch.concept import Character, Concept, ScenePlan
from twohander.writing.grammars import alternatives, dotted_words
from twohander.writing.sources import inert
from twohander.writing.sources.terms import terms

SOUND = "SFX: "
"""A beat that starts so is heard at the top of its scene."""

_NOUN = """root ::= " " [a-z]+ ([ -] [a-z]+)? "\\n\""""
_PHRASE = """root ::= " " [a-z] ([a-zA-Z' -]{dotted})+ [.,\\n]"""
_ATTEMPTS = 6
_VOICES = {
    "female": word_set(
        "woman girl wife mother mum mom grandmother granny daughter sister aunt bride queen"
        " princess witch nun lady landlady waitress actress duchess widow mermaid"
    ),
    "male": word_set(
        "man boy husband father dad grandfather son brother uncle groom king prince wizard monk"
        " lord landlord waiter butler duke postman fisherman salesman policeman"
    ),
}


@dataclass(frozen=True)
class Seed:
    """What is already decided. The model is asked for whatever is empty."""

    roles: tuple[str, ...] = ()
    place: str = ""
    wants: tuple[str, ...] = ()
    things: tuple[str, ...] = ()

    @classmethod
    def of(cls, concept: Concept) -> "Seed":
        return cls(
            tuple(each.role.removeprefix("the ") or each.name for each in concept.cast),
            concept.scenes[0].place.removeprefix("the "),
            tuple(each.wants for each in concept.cast),
            tuple(bare(thing) for scene in concept.scenes for thing in scene.plants),
        )


def bare(noun: str) -> str:
    return re.sub(r"^(?:the|an?) ", "", noun.rstrip("."), flags=re.IGNORECASE)


class Planner:
    def __init__(self, brief: Brief, step: str) -> None:
        self._brief, self._dice = brief, brief.dice(step)
        self._steps = (f"{step}/{number}" for number in count())
        self._page = brief.prompt("coached_concept")
        self._filled = ""

    async def concept(self, seed: Seed) -> Concept:
        roles = list(seed.roles)
        for label in ("First person: the", "Second person: the")[len(roles) :]:
            roles.append(await self._row(label, _NOUN, unlike=[r.split()[-1] for r in roles]))
        self._filled = f"First person: the {roles[0]}\nSecond person: the {roles[1]}\n"
        place = await self._row("Place: the", _NOUN, seed.place)
        wants: list[str] = []
        phrase = _PHRASE.format(dotted=alternatives(dotted_words(self._brief.idea)))
        for role, known in zip(roles, seed.wants or ("", ""), strict=True):
            want = await self._row(f"The {role} wants to", phrase, known, wants, stop=".")
            wants.append(re.sub(r"\b(?:his|her|their)\b", "my", want))
        any_sound = " | ".join(json.dumps(f" {effect}\n") for effect in STOCK_EFFECTS)
        sound = await self._row("Sound:", f"root ::= {any_sound}", temperature=0)
        things = list(seed.things)
        used = [*re.findall(r"Prop: the (.*)", self._page), *roles, place]
        while len(things) < max(1, self._brief.scene_count - 2):
            filled = self._filled
            things.append(await self._row("Prop: the", _NOUN, "", used + things, temperature=1.2))
            self._filled = filled
        cast = self._cast(roles, wants)
        return Concept(
            title=f"The {roles[0].split()[-1].title()} and the {things[0].title()}"[:100],
            premise=self._brief.idea[:1000],
            cast=cast,
            scenes=self._scenes(cast, f"the {place}", things, sound),
        )

    async def _row(
        self,
        label: str,
        grammar: str,
        known: str = "",
        unlike: list[str] | None = None,
        *,
        stop: str = "",
        temperature: float = 0.7,
    ) -> str:
        answer, opening = known, self._filled + label
        for attempt in range(0 if known else _ATTEMPTS):
            messages = (Message("user", inert(self._page)),)
            heat, seed = temperature * (1 + attempt / 2), self._dice.getrandbits(30)
            request = ChatRequest(messages, 20, heat, seed, None, opening, grammar)
            reply = await self._brief.chat.ask(request, next(self._steps))
            said = reply.text.removeprefix(opening).strip(" .,\n")
            if terms(said) and not reply.cut_off:
                answer = said
                if not {said, said.split()[-1]} & set(unlike or ()):
                    break
        if not answer:
            raise ServiceFailure(
                f"{self._brief.chat.name} could not plan this sketch. Reword the idea, or try"
                " another --seed or --model."
            )
        self._filled = f"{opening} {answer}{stop}\n"
        return answer

    def _cast(self, roles: list[str], wants: list[str]) -> tuple[Character, ...]:
        """They go by their roles, as people in sketches do. A name would confuse the model."""
        names = [
            *self._brief.names,
            *(role.split()[-1].title() for role in roles[len(self._brief.names) :]),
        ]
        if names[0].casefold() == names[1].casefold():
            names[1] = f"Other {names[1]}"
        implied = [
            next((voice for voice, words in _VOICES.items() if words & set(role.split())), None)
            for role in roles
        ]
        opposite = {"male": "female", "female": "male"}
        first = implied[0] or opposite[implied[1] or self._dice.choice(list(opposite))]
        return tuple(
            Character.model_validate(
                {"name": name, "role": f"the {role}", "wants": want, "voice": voice}
            )
            for name, role, want, voice in zip(
                names, roles, wants, (first, implied[1] or opposite[first]), strict=True
            )
        )

    def _scenes(
        self, cast: tuple[Character, ...], place: str, things: list[str], sound: str
    ) -> tuple[ScenePlan, ...]:
        """The first thing lasts to the end. In a long piece, each other pays off a scene later."""
        last, scenes = self._brief.scene_count - 1, []
        for index in range(last + 1):
            top, under = cast[index % 2], cast[1 - index % 2]
            plants = things[index : index + 1] if index < last else []
            pays = things[:1] if index == last else things[1:][index - 2 : index - 1] * (index > 1)
            pays += things[1:][index - 2 : index - 1] * (index == last > 2)
            beats = [SOUND + sound] * (index == 1 and last > 1)
            beats.append(f"{top.role.capitalize()} gets the better of {under.role}.")
            title = "The deal" if index == last else f"The {plants[0]}" if plants else "The quarrel"
            scenes.append(
                ScenePlan(
                    title=title[:100],
                    place=place,
                    beats=tuple(beats),
                    plants=tuple(f"the {thing}" for thing in plants),
                    pays=tuple(f"the {thing}" for thing in pays),
                    upper_hand=top.name,
                )
            )
        return tuple(scenes)
