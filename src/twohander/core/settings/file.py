"""Reads `show.toml`, and says plainly what is wrong with it."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from twohander.core.errors import BadInput
from twohander.core.files import MEGABYTE, read_text
from twohander.core.settings.backends import Access, ModelChoice
from twohander.core.settings.show import ShowSettings

Settings = TypeVar("Settings", bound=BaseModel)
Reachable = TypeVar("Reachable", bound=Access)


def read_settings(path: Path) -> ShowSettings:
    text = read_text(path, MEGABYTE)
    try:
        return validated(ShowSettings, tomllib.loads(text), str(path))
    except RecursionError as error:
        raise BadInput(f"{path} is nested too deeply.") from error
    except ValueError as error:
        hint = ""
        if "“" in text or "‘" in text:
            hint = ' Values take straight quotes ("), not curly ones.'
        elif "\xa0" in text:
            hint = " Retype the no-break spaces, which come with text copied from a page."
        elif text.lstrip().startswith("```"):
            hint = " Remove the ``` lines around it."
        elif "\\" in text:
            hint = " Put a Windows path in single quotes."
        raise BadInput(f"{path} is not valid TOML: {error}.{hint}") from error


def validated(kind: type[Settings], values: Mapping[str, Any], origin: str) -> Settings:
    """Never repeats a wrong value, which might be a key pasted into the wrong place."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(str(key + 1 if isinstance(key, int) else key) for key in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "string_pattern_mismatch" and "https?" in cause:
            cause = "write a whole address, starting with https:// or http://"
        if problem["type"] in ("too_short", "too_long"):
            cause = "give " + cause.partition(" should have ")[2].replace(" after validation", "")
        stop = "" if cause.endswith((".", "?")) else "."
        raise BadInput(f"{origin}{place and f', at {place}'}: {cause}{stop}") from None


def at_address(access: Reachable, base_url: str | None) -> Reachable:
    """A key that was named for one address must not follow a flag to another."""
    if base_url in (None, access.base_url):
        return access
    return overridden(access.model_copy(update={"key_env": None}), base_url=base_url)


def flagged(choice: ModelChoice, model: str | None, base_url: str | None) -> ModelChoice:
    """Under `--model` and `--base-url`. Another provider inherits neither address nor key."""
    if model and model.partition(":")[0] != (choice.model or model).partition(":")[0]:
        choice = ModelChoice()
    return at_address(overridden(choice, model=model), base_url)


def overridden(settings: Settings, **changes: Any) -> Settings:
    """`settings` with the flags that were given, checked as the file's values are."""
    given = {key: value for key, value in changes.items() if value is not None}
    return validated(type(settings), settings.model_dump() | given, "The options")
