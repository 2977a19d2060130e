"""Parts of the GBNF grammars that keep a small model's sentence in bounds."""

import json
import re
from collections.abc import Iterable

_DOTTED = re.compile(r"\b(?:(?:Mrs?|Ms|Dr|Prof|St)\. \w+|[A-Za-z][\w-]*(?:\.[A-Za-z]\w+)+)")
_MOST_DOTTED = 40


def alternatives(words: Iterable[str]) -> str:
    """Each word as one more choice, to follow a rule's first."""
    return "".join(f" | {json.dumps(word, ensure_ascii=False)}" for word in sorted(set(words)))


def dotted_words(text: str) -> list[str]:
    """`Node.js` and `Dr. Wu`, whose full stop must not end the sentence."""
    return _DOTTED.findall(text)[-_MOST_DOTTED:]
