import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twohander.writing.sources import (
    Material,
    material_from_text,
    quote_is_in,
    rests_on,
    unsupported,
)
from twohander.writing.sources.figures import find_figures

SOURCE = material_from_text(
    "bees.md",
    """# Losses

In 2019 the club lost 40% of its 1,200 hives, at a cost of $2.5 million. Mites spread three times
as fast as before. The keeper wrote: “We didn’t open a single box until the spring.”

# Honey

Lavender honey sold for €3.50 a jar, and exports rose by 15 to 18 percent. Twenty-five shops
stocked it in 2005. Some 51% went abroad.
""",
)


@pytest.mark.parametrize(
    "line",
    [
        "They lost forty percent.",
        "Forty per cent of 1200 hives!",
        "Twelve hundred hives, or one thousand two hundred if you like.",
        "That was twenty nineteen, not two thousand and five.",
        "It cost two and a half million dollars.",
        "It cost $2,500,000, so $2.5M, or two point five million.",
        "It spread 3x as fast. It tripled. Threefold!",
        "25 shops, at 3,50 € a jar.",
        "Exports rose 15%.",
        "About fifty percent went abroad, so half of the honey.",
        "One of us is wrong, and the two of us know which one.",
        "Give me one second. I have two questions.",
        "Oh, a hundred percent. I've told you a thousand times.",
        'So the "experts" had a "cunning plan".',
        "It's the keepers' fault, isn't it, and the bees' too.",
        'He wrote "we didn\'t open a single box".',
        'He wrote "We didn\'t open ... until the spring."',
        'And you\'re like, "where did all my bees go today?"',
        "It's an MP3, in 3D, about B2B.",
    ],
)
def test_what_the_source_says_and_mere_talk_pass(line):
    assert unsupported(line, SOURCE) == ()


@pytest.mark.parametrize(
    "claim",
    [
        "45%",
        "forty-five percent",
        "two percent",
        "25 percent",
        "$40",
        "$3.50",
        "$2.5 billion",
        "1,300",
        "2018",
        "nineteen eighty-four",
        "four times",
        "tenfold",
        "doubled",
        "a million",
        "about seventy percent",
    ],
)
def test_an_invented_figure_is_caught(claim):
    assert unsupported(f"Well, it was {claim}, I read.", SOURCE) == (claim.removeprefix("about "),)


@pytest.mark.parametrize(
    ("line", "claim"),
    [
        ("It took six years.", "six"),
        ("Two thirds of them died.", "Two thirds"),
        ("That was around 2020.", "2020"),
        ("It was over 42%.", "42%"),
        ('The keeper said "total disaster".', "total disaster"),
        ("“We opened every box before the spring.”", "We opened every box before the spring."),
        ("He wrote, 'we didn't care at all'.", "we didn't care at all"),
    ],
)
def test_an_invented_claim_is_caught(line, claim):
    assert unsupported(line, SOURCE) == (claim,)


def test_a_range_shares_its_scale_and_currency():
    source = material_from_text("a.md", "It cost $3-5 million, for between 7 and 9 billion bees.")
    assert unsupported("$3 million or $5 million, and 7 billion bees.", source) == ()
    assert unsupported("It was $4 million.", source) == ("$4 million",)


def test_the_topic_and_notes_count_as_sources():
    assert unsupported("In 1969?", Material()) == ("1969",)
    assert unsupported("In 1969?", Material(), also=["The 1969 landing"]) == ()


def test_a_quotation_is_whole_words_in_order():
    text = "The build **failed**,\nand we didn’t know why."
    assert quote_is_in(text, "the build failed and we didn't")
    assert quote_is_in(text, "The build … know why")
    assert not any(quote_is_in(text, other) for other in ["", "...", "build fail", "why ... build"])


def test_a_line_rests_on_the_passages_it_uses():
    losses, honey = (passage.id for passage in SOURCE.passages)
    assert rests_on("Forty percent of the hives, gone.", SOURCE.passages) == (losses,)
    both = "The club lost 1200 hives, yet lavender honey exports rose."
    assert set(rests_on(both, SOURCE.passages)) == {losses, honey}
    assert rests_on("Well, I do like honey on toast.", SOURCE.passages) == ()


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**12))
def test_grouping_never_changes_a_value(number):
    for mark in ("", ",", ".", " ", "\u202f"):
        (figure,) = find_figures(f"Some {number:,} bees".replace(",", mark))
        assert number in figure.values


PIECES = "one twenty oh a half and point hundred million nineteen 1 200 . , % $ x - of fold ſix İ"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " ", '"'])).map("".join) | st.text())
def test_any_text_supports_itself(text):
    assert unsupported(text, Material(), also=[text]) == ()
