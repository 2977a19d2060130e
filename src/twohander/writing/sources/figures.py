"""The figures in a text, as values, however they are spelt. Number words are English only."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

_SMALL_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS_WORDS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: value for value, word in enumerate(_SMALL_WORDS.split())}
_TENS = {word: 10 * value for value, word in enumerate(_TENS_WORDS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6}
_SCALES |= {"billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_MULTIPLES = {"twice": 2, "doubl": 2, "tripl": 3, "quadr": 4}
_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound", "¥": "yen", "usd": "dollar"}
_CURRENCIES |= {"eur": "euro", "gbp": "pound", "buck": "dollar"}

_ONES = "|".join(list(_SMALL)[1:10])
_TO_99 = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{_ONES}))?|{'|'.join(_SMALL)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_FRACTION = r"(?:a|one|two|three|four|nine)[ -](?:third|quarter|fifth|tenth)s?"
_FIGURE = re.compile(
    rf"""
    (?P<currency>[$€£¥]\ ?|\b(?:usd|eur|gbp)\ ?)?
    (?:
      (?:(?<![\w.])|(?<=usd|eur|gbp)|(?<=\D\.))
        (?P<digits>\d{{1,3}}(?:[ \xa0\u202f]\d{{3}}){{1,6}}(?![\d%])
          |\d{{1,30}}(?:[.,]\d{{1,30}}){{0,9}}|\.\d{{1,30}})
        (?:(?P<short>{"|".join(_SHORT_SCALES)})\b|(?P<scale>(?:[ -]{_SCALE}){{1,3}}))?
    | \b(?P<year>(?:fifteen|sixteen|seventeen|eighteen|nineteen|twenty)[ -]
        (?:oh[ -](?:{_ONES})\b|(?!(?:{_ONES}|zero)\b){_TO_99}))
    | \b(?!{_FRACTION}\ of\b|(?<=\bby\ ){_FRACTION})
      (?P<words>(?:{_TO_99}|(?:half\ )?an?(?=\ {_SCALE})|{_SCALE})
        (?:[ -]{_SCALE}(?:(?:\ and)?[ -]{_TO_99})?
          |\ point(?:\ (?:{_ONES}|zero|oh)\b)+|\ and\ a\ half\b){{0,12}})
    )
    (?:[ \xa0\u202f-]?(?P<unit>%|[$€£¥](?!\d)|×|(?:per\ ?cent|percentage\ points?|times|fold|x
        |p[eo]r\ ci?ento|pour\ ?cent|pro[cz]ent
        |dollars?|bucks?|euros?|pounds?|yen|usd|eur|gbp)\b))?
    | \b(?P<fraction>(?:{_FRACTION}|half)(?=\ of\b)|(?<=\bby\ )(?:{_FRACTION}|half)\b)
    | \b(?P<multiple>twice(?=\ (?:as|the)\b)|(?:doubl|tripl|quadrupl)ed\b)
    | \b(?P<fold>{"|".join([*_SMALL, *_TENS, "hundred"])})fold\b
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_RANGE = re.compile(r"\s?(?:[-–]|to|and|or)\s?")


@dataclass(frozen=True)
class Figure:
    text: str
    start: int
    end: int
    values: tuple[Decimal, ...]
    """More than one where the spelling is ambiguous, as 1.200 is."""
    unit: str = ""
    """`percent`, `times`, a currency, or nothing."""
    spelt_out: bool = False
    loose: bool = False
    """A fraction or multiple in words, which stands for anything near it."""


def find_figures(text: str) -> list[Figure]:
    figures = [_figure(match) for match in _FIGURE.finditer(text)]
    return _with_shared_units(figures, text)


def _figure(match: re.Match[str]) -> Figure:
    found = {name: part.lower() for name, part in match.groupdict().items() if part}
    unit, loose = _unit(found.get("unit") or found.get("currency", "").strip()), False
    if "digits" in found:
        scale = _SHORT_SCALES.get(found.get("short", "")) or _words(f"one {found.get('scale', '')}")
        values = [value * scale for value in _digits(found["digits"])]
        # "5m" may be metres.
        values += _digits(found["digits"]) if "short" in found and not unit else []
    elif "year" in found:
        century, rest = re.split("[ -]", found["year"], maxsplit=1)
        values = [_words(century) * 100 + _words(rest)]
    elif "words" in found:
        values = [_words(found["words"])]
    elif "fold" in found:
        values, unit = [_words(found["fold"])], "times"
    elif "multiple" in found:
        values, unit, loose = [Decimal(_MULTIPLES[found["multiple"][:5]])], "times", True
    else:
        *count, part = re.split("[ -]", found["fraction"].removesuffix("s"))
        share = Decimal(100 * _SMALL.get("".join(count), 1)) / _PARTS[part]
        values, unit, loose = [share], "percent", True
    return Figure(match[0], *match.span(), tuple(values), unit, "digits" not in found, loose)


def _unit(written: str) -> str:
    if written.startswith(("%", "per", "por", "pour", "pro")):
        return "percent"
    if written in ("times", "fold", "x", "×"):
        return "times"
    singular = written.removesuffix("s")
    return _CURRENCIES.get(singular, singular)


def _digits(written: str) -> list[Decimal]:
    """Either mark may group thousands. A version such as 3.11.2 counts as its digits."""
    written = "".join(written.split())
    readings = [
        Decimal(written.replace(group, "").replace(point, "."))
        for group, point in (",.", ".,")
        if re.fullmatch(rf"(?:[1-9]\d{{0,2}}(?:\{group}\d{{3}})+|\d*)(?:\{point}\d+)?", written)
    ]
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", written):
        return readings[:1]
    return list(dict.fromkeys(readings)) or [Decimal(re.sub(r"\D", "", written))]


def _words(written: str) -> Decimal:
    total, group, place = Decimal(0), Decimal(0), Decimal(0)
    for word in re.split("[ -]", written.replace("and a half", "half")):
        value = _SMALL.get(word, _TENS.get(word, 0))
        if word in _SCALES:
            group, place = (group or Decimal(1)) * _SCALES[word], Decimal(0)
            if _SCALES[word] >= 1000:
                total, group = total + group, Decimal(0)
        elif word == "half":
            group += Decimal("0.5")
        elif word == "point":
            place = Decimal("0.1")
        elif place:
            group, place = group + value * place, place / 10
        else:
            group += value
    return total + group


def _with_shared_units(figures: list[Figure], text: str) -> list[Figure]:
    """In "30 to 40%" both are percentages, and in "$3-5 million" both are millions of dollars."""
    for at in range(len(figures) - 1):
        low, high = figures[at : at + 2]
        if not (joint := _RANGE.fullmatch(text, low.end, high.start)):
            continue
        values = low.values
        if (scale := _scale(high.text)) and not _scale(low.text):
            values += tuple(value * scale for value in values)
        figures[at] = replace(low, values=values, unit=low.unit or high.unit)
        if low.unit in _CURRENCIES.values() and joint[0].strip() not in ("and", "or"):
            figures[at + 1] = replace(high, unit=high.unit or low.unit)
    return figures


def _scale(written: str) -> int | None:
    words = re.findall("[a-z]+", written.lower())
    return next(filter(None, map((_SCALES | _SHORT_SCALES).get, reversed(words))), None)
