"""A sketch's plan, and the TOML in which a user edits it."""

import tomllib
from typing import Annotated, Literal, Self

import tomlkit
from pydantic import BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from twohander.core.errors import BadInput
from twohander.core.script import Chapter, Script
from twohander.core.scripts.labels import name_key
from twohander.core.settings.file import validated
from twohander.core.settings.table import Table

Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Character(Table):
    name: Name
    role: Words = Field(description="Who they are, in a few words.")
    wants: Words = Field(description="What they are after, starting with a verb: 'go home'.")
    manner: Words = Field("", description="Their flaw, and how they talk.")
    voice: Annotated[Literal["male", "female"], BeforeValidator(lambda given: str(given).lower())]


class ScenePlan(Table):
    title: Name
    place: Words = ""
    beats: tuple[Words, ...] = Field(description="What happens, in order.")
    plants: tuple[Words, ...] = Field((), description="Things set up here, each in a few words.")
    pays: tuple[Words, ...] = Field((), description="Earlier plants that pay off here.")
    upper_hand: Words = Field("", description="The name of whoever ends the scene on top.")


class Concept(Table):
    model_config = ConfigDict(defer_build=False)

    title: Name
    premise: Words
    cast: tuple[Character, ...] = Field(min_length=2, max_length=2)
    scenes: tuple[ScenePlan, ...] = Field(min_length=1, max_length=40)

    @model_validator(mode="after")
    def _two_people(self) -> Self:
        if len({name_key(name) for name in self.names if any(map(str.isalnum, name))}) < 2:
            raise ValueError("the two characters need different names.")
        return self

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(character.name for character in self.cast)

    def describes(self, script: Script) -> bool:
        """False once an edit has given the script other people or other scenes."""
        chapters = sum(isinstance(element, Chapter) for element in script.elements)
        same_cast = set(map(name_key, script.speakers)) == set(map(name_key, self.names))
        return same_cast and chapters == len(self.scenes)


def write_concept(concept: Concept) -> str:
    return tomlkit.dumps(concept.model_dump(mode="json"))


def read_concept(text: str, name: str) -> Concept:
    try:
        return validated(Concept, tomllib.loads(text), name)
    except ValueError as error:
        raise BadInput(f"{name} is not valid TOML: {error}.") from error
