"""What a cue asks for. A description is matched whole, so that no cue gets the wrong sound."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from twohander.core.script import Cue
from twohander.core.wordlists import word_set

OPENING = Cue("music", "theme")
CLOSING = Cue("music", "closing theme")
CLOSING_SECONDS = 4.0
"""How long the built-in closing theme runs."""
LEAD_SECONDS = {"music": 4.5, "sfx": 3.0}
"""The longest that a cue plays alone before the next line."""

_FILLER = word_set(
    "a an the of at on to is are it its and then some sound sounds noise we hear heard there"
    " music plays play begins starts up in fade fades cue again once loud loudly sudden suddenly"
    " short brief soft softly gentle distant faint outside offstage"
)
_UNDER = frozenset({"under", "underneath", "background", "bed", "loop", "throughout", "continuous"})
_STOP = "stop out cut silence"
# Stemmed, these would be a closing theme or nothing at all.
_STOPPING = re.compile(r"\b(?:ends|ended|stopped|fades? away)\b|^\W*(?:the )?(?:music )?fades?\W*$")

# Each built-in sound: the words that a description needs, and the others that it may have.
_STOCK = {
    ("music", "closing theme"): ("closing|outro|ending|end", "theme credit tune"),
    ("music", "theme"): ("theme|intro|opening", "tune title main signature show"),
    ("music", "sting"): ("sting|stinger|transition", "scene musical change"),
    ("sfx", "room tone"): ("room&tone|ambience", "quiet indoor"),
    ("sfx", "rain"): ("rain|rainfall", "fall steady heavy light"),
    ("sfx", "wind"): ("wind", "blow howl"),
    ("sfx", "waves"): ("wave|surf|sea|ocean", "break crash shore roll"),
    ("sfx", "clock ticking"): ("tick", "clock"),
    ("sfx", "knock at the door"): ("knock", "door three someone"),
    ("sfx", "doorbell"): ("doorbell", "ring chime"),
    ("sfx", "door slams"): ("door&slam|shut|close", ""),
    ("sfx", "telephone rings"): ("phone|telephone&ring", "old"),
    ("sfx", "bell"): ("bell|ding", "ring desk small"),
    ("sfx", "footsteps"): ("footstep", "approach"),
    ("sfx", "thunder"): ("thunder|thunderclap", "rumble roll clap"),
    ("sfx", "foghorn"): ("foghorn", "blast blare"),
    ("sfx", "beep"): ("beep|bleep", "computer electronic"),
    ("sfx", "buzzer"): ("buzzer", "buzz"),
    ("sfx", "thud"): ("thud|thump", "dull heavy"),
}
_AMBIENCE = ("room tone", "rain", "wind", "waves", "clock ticking")
STOCK_EFFECTS = tuple(name for kind, name in _STOCK if kind == "sfx" and name not in _AMBIENCE)
"""The short effects that need no file and no service."""


@dataclass(frozen=True)
class Wish:
    words: frozenset[str]
    """What it sounds like, without endings or filler."""
    stock: str | None
    """The built-in sound that fits, if one does."""
    under: bool
    """It loops beneath the lines until it is stopped, and takes no time of its own."""


def read_cue(cue: Cue) -> Wish:
    words = sound_words(cue.description)
    stock = _stock(cue.kind, words)
    return Wish(
        words, stock, bool(_UNDER.intersection(_words(cue.description))) or stock in _AMBIENCE
    )


def silences(cue: Cue, earlier: Cue) -> bool:
    """`rain stops` ends the rain, and a bare `stop` ends every cue of its kind."""
    words, wish = sound_words(cue.description), read_cue(earlier)
    named = words - sound_words(_STOP)
    same = named <= wish.words or (wish.stock is not None and _stock(cue.kind, named) == wish.stock)
    return cue.kind == earlier.kind and named != words and same


def is_stop(cue: Cue, earlier: Iterable[Cue]) -> bool:
    """Otherwise it is a sound, as `a car stops` is."""
    words = sound_words(cue.description)
    bare = bool(words) and words <= sound_words(_STOP)
    return bare or any(silences(cue, other) for other in earlier)


def sound_words(description: str) -> frozenset[str]:
    """Equal for `A door creaks.` and `creaking-door`."""
    words = _words(_STOPPING.sub("stop", description.casefold()))
    return frozenset(map(_stem, set(words) - _FILLER - _UNDER))


def _stock(kind: str, words: frozenset[str]) -> str | None:
    fitting = (
        name
        for (its_kind, name), rule in _STOCK.items()
        if its_kind == kind and _fits(words, *rule)
    )
    return next(fitting, None)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word.replace("mm", "m"))


def _fits(words: frozenset[str], needed: str, allowed: str) -> bool:
    choices = [set(map(_stem, choice.split("|"))) for choice in needed.split("&")]
    known = set(map(_stem, allowed.split())).union(*choices)
    return words <= known and all(words & choice for choice in choices)
