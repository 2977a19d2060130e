"""Written words, as a person would read them out."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from twohander.core.languages import is_english
from twohander.core.spoken.amounts import AMOUNTS, NUMBERS
from twohander.core.spoken.calendar import DATES, YEARS
from twohander.core.spoken.rules import HELD, apply, rule
from twohander.core.spoken.shorthand import ABBREVIATIONS, ADDRESSES, LETTERS, SYMBOLS

# Order matters: each group takes what it knows, and leaves plainer text to the next.
_ENGLISH = [
    rule(r"</(?=\w)", "<"),
    *ADDRESSES,
    *ABBREVIATIONS,
    *SYMBOLS,
    rule(r" {2,}", " "),
    *DATES,
    *AMOUNTS,
    *YEARS,
    *LETTERS,
    *NUMBERS,
]
# espeak-ng runs the words together across "..." and an unspaced dash, and rests at a spaced one.
_PUNCTUATION = [
    rule(r"…|(?<!\.)\. \. \.(?: \.)*", "..."),
    rule(r"(?<!\.)\.{2,}+ ?(?=[A-Z](?![ '’]))", ". "),
    rule(r"(?<!\.)\.{2,}+,? ?(?=[\w¿¡])|-{2,}|[—―]| [-–] ", " — "),
    rule(r"(?<=\w)\((s|es)\)", r"\1"),
    rule(r"([<>])(?=[$€£]?[0-9])", r" \1 "),
    rule(r"[()（）]", ", "),
    # Some engines take brackets for a tag or for phonemes. Before a number, `<` is a sign.
    rule(r"[<>](?! [$€£]?[0-9])|(?<! )>|[\[\]{}*_`~^|\\#•™®©]", " "),
    rule(r"\s+", " "),
    rule(r" (?=[,;:!?]|\.(?!\w))| (?=['’]s\b)|(?<=\w) (?=-\w)|(?<=\w-) (?!and |or )(?=\w)", ""),
    rule(r"(?<=[,;:.!?—]),+|,(?=[;:.!?]| —| ?$)", ""),
    rule(r"^[ ,;:.—]+(?!\d)", ""),
    rule(r"—(?: —)+", "—"),
]
_FIRST_HELD = ord(HELD[0])
# Scripts that put no spaces between words, so an entry may match anywhere in them.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORDLIKE = rf"[^\W{_UNSPACED}]"


def speakable(text: str, language: str, pronounce: Mapping[str, str]) -> str:
    """Holds nothing that an engine might take for a tag; empty if nothing in it can be heard.

    Numbers, symbols and abbreviations are spelt out for English only. In other languages they are
    left to the engine, which knows them better than English rules would.
    """
    text, held = _hold_pronunciations(_printable(text), pronounce)
    if is_english(language):
        text = apply(_ENGLISH, text)
    text = "".join(map(_unless_picture, text.translate(held)))
    text = apply(_PUNCTUATION, text).strip()
    return text if any(character.isalnum() for character in text) else ""


def _printable(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (each for each in text if each.isprintable() or each in "\u200c\u200d")
    return "".join(kept)


def _unless_picture(character: str) -> str:
    """espeak-ng would read out an emoji's name."""
    is_picture = unicodedata.category(character) in ("So", "Sk", "Me") and character != "°"
    return " " if is_picture or character == "\ufe0f" else character


def _hold_pronunciations(text: str, pronounce: Mapping[str, str]) -> tuple[str, dict[int, str]]:
    """Puts a private character in place of each listed word, and says what each stands for."""
    entries = {_printable(written): said for written, said in pronounce.items()}
    entries.pop("", None)
    if not entries:
        return text, {}
    folded = {written.lower(): said for written, said in entries.items()}
    places: dict[str, int] = {}

    def hold(found: re.Match[str]) -> str:
        said = entries.get(found[0], folded.get(found[0].lower(), found[0]))
        return chr(places.setdefault(said, _FIRST_HELD + len(places)))

    text = _listed(tuple(entries)).sub(hold, text)
    text = re.sub(rf"(?<=[{HELD}])(?=[0-9{HELD}])|(?<=[0-9])(?=[{HELD}])", " ", text)
    return text, {place: _printable(said) for said, place in places.items()}


@lru_cache(maxsize=8)
def _listed(words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(_whole_word, sorted(words, key=len, reverse=True))))


def _whole_word(word: str) -> str:
    # An entry for "US" or "WHO" must leave "us" and "who" alone; "SQL" could be no other word.
    could_be_a_word = (
        word.isupper() and re.fullmatch(r"[A-Z]*[AEIOU][A-Z]*", word) and len(word) < 5
    )
    pattern = re.escape(word) if could_be_a_word else f"(?i:{re.escape(word)})"
    before = f"(?<!{_WORDLIKE})" if re.match(_WORDLIKE, word[0]) else ""
    after = f"(?!{_WORDLIKE})" if re.match(_WORDLIKE, word[-1]) else ""
    return before + pattern + after
