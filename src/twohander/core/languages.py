"""Language tags, as `show.toml` gives them."""

import re


def language_of(tag: str) -> str:
    """`pt` for `pt-BR`."""
    return re.split("[-_]", tag.lower())[0]


def is_english(tag: str) -> bool:
    return language_of(tag) == "en"
