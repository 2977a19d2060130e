from dataclasses import replace
from random import Random

import pytest
from bag_of_words import BagOfWords
from hypothesis import given, settings
from hypothesis import strategies as st
from pieces import SKETCH, made_up, spoken

from twohander.backends.embedding import MiniLM
from twohander.core.script import Chapter, Line, Script
from twohander.critic.calibration import measures_fingerprint, shipped
from twohander.critic.corpus import Piece
from twohander.critic.damage import DAMAGE, damaged
from twohander.critic.model_free import ModelFree
from twohander.critic.separation import auc, gap_interval
from twohander.critic.trials import HeldOut, groups
from twohander.critic.yardstick import Reading

TEXTS = [line.text for line in SKETCH.lines]


def verdict(script, embedder=None):
    embedder = embedder or BagOfWords()
    return ModelFree(shipped().yardstick, embedder).verdict(Reading.of(script, embedder))


def mark(script, name):
    return next(each.score for each in verdict(script).marks if each.name == name)


def pieces(authors):
    return [
        Piece(f"{n}.fountain", made_up(n), author, "sketch") for n, author in enumerate(authors)
    ]


def test_the_shipped_figures_are_current_and_passed():
    (trial,) = shipped().trials
    assert trial.fingerprint == measures_fingerprint()
    assert trial.passed
    assert {kind.kind for kind in trial.damaged} == set(DAMAGE)


@pytest.mark.models
def test_a_sketch_that_no_corpus_holds_beats_its_damaged_copies():
    embedder = MiniLM()
    whole = verdict(SKETCH, embedder).score
    assert whole > 5
    for kind, damage in DAMAGE.items():
        fake = damaged(SKETCH, made_up(1), damage, Random(0))
        assert verdict(fake, embedder).score < whole - 1, kind


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_changes_the_piece_and_keeps_its_length_and_cast(kind):
    fake = damaged(SKETCH, made_up(1), DAMAGE[kind], Random(0))
    assert fake.lines != SKETCH.lines
    assert len(fake.lines) == len(SKETCH.lines)
    assert set(fake.speakers) == set(SKETCH.speakers)


def test_typography_titles_and_names_change_no_score():
    lines = (Line.of(x.speaker.title() + "y", x.text.replace("'", "’")) for x in SKETCH.lines)
    assert verdict(Script("Another", tuple(lines))).score == verdict(SKETCH).score


def test_echoing_does_not_buy_back_a_shuffle():
    shuffled = Random(0).sample(TEXTS, len(TEXTS))
    last_words = (text.split()[-1].strip(".!?") for text in TEXTS[:1] + shuffled)
    echoing = spoken(*(f"{word}? {text}" for word, text in zip(last_words, shuffled, strict=False)))
    assert mark(echoing, "order") > mark(spoken(*shuffled), "order")
    assert verdict(echoing).score < verdict(SKETCH).score / 3


def test_saying_the_same_in_another_order_of_words_is_no_variety():
    random, words = Random(0), ["lamp", "keeper", "light", "stairs", "storm", "ship", "rocks"]
    circling = spoken(*(" ".join(random.sample(words, 5)) + "." for _ in range(24)))
    assert mark(circling, "variety") < 2 < 8 < mark(SKETCH, "variety")


def test_a_bare_word_brings_nothing_new_unless_it_answers_a_question():
    def padded(mark_before):
        return spoken(*(x for text in TEXTS for x in (text.rstrip(".!?") + mark_before, "No.")))

    assert mark(padded("."), "variety") < 2 < 8 < mark(padded("?"), "variety")


def test_a_splice_costs_callback():
    spliced = Script("", made_up(1).lines[:15] + made_up(2).lines[15:])
    assert mark(spliced, "callback") < mark(made_up(1), "callback") - 3


def test_the_weakest_stretch_is_the_scene_that_loops():
    elements = (Chapter("Good"), *SKETCH.lines, Chapter("Stuck"), *SKETCH.lines[8:10] * 4)
    weakest = verdict(replace(SKETCH, elements=elements)).weakest_stretch
    assert (weakest.title, weakest.start, weakest.stop) == ("Stuck", 32, 40)


def test_a_short_script_says_that_its_score_is_thin():
    assert "too few" in verdict(spoken(*TEXTS[:12])).remark
    assert not verdict(SKETCH).remark


def test_three_lines_are_unscored_and_not_zero():
    found = verdict(spoken("Hello.", "Hello", "Goodbye."))
    assert found.score is None
    assert [finding.rule for finding in found.findings] == ["unfinished-line"]


@pytest.mark.filterwarnings("error")
@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from([*TEXTS[:6], "a", "7", "你好。", "No.", "x " * 80]), min_size=4, max_size=30
    )
)
def test_any_script_gets_a_score_in_range(texts):
    found = verdict(spoken(*texts))
    assert 0 <= found.score <= 10
    assert 0 < found.noise < 10
    assert all(0 <= stretch.score <= 10 for stretch in found.stretches)


def test_pieces_are_held_out_when_there_are_under_three_authors():
    assert groups(pieces("ABCa")) == ["a", "b", "c", "a"]
    assert len(set(groups(pieces("ABAB")))) == 4


def test_a_piece_is_scored_by_figures_that_never_saw_its_author():
    corpus = pieces("ABCABC")
    changed = [*corpus[:3], replace(corpus[3], script=SKETCH), *corpus[4:]]
    before, after = HeldOut(corpus, BagOfWords()), HeldOut(changed, BagOfWords())
    assert before.score(SKETCH, corpus[0]) == after.score(SKETCH, corpus[0])
    assert before.score(SKETCH, corpus[1]) != after.score(SKETCH, corpus[1])


def test_auc_counts_a_tie_as_half_and_the_interval_holds_the_gap():
    assert auc([3, 2], [2, 1]) == 0.875
    gap, low, high = gap_interval([(8, 2), (7, 5), (9, 5), (6, 2)])
    assert 2 < low < gap == 4 < high < 6
