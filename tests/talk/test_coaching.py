"""Hosts on a small model that can be steered."""

import random
import string

import pytest
from doubles import ScriptedChat
from talking import lines, log, prompt

from twohander.core.chat import Abilities
from twohander.core.conversation import Entry
from twohander.formats.talk.coaching import faults
from twohander.store.conversation_log import ConversationFile


@pytest.fixture
def small_model():
    """It finishes each started reply with made-up words, after any endings in the list."""
    dice, endings = random.Random(0), []

    def answer(request):
        if request.max_tokens <= 5 and not request.opening.endswith(":"):
            return f"{request.opening} {dice.choice(['a lot', 'good.', 'vague,', 'costly to'])}"
        if request.max_tokens <= 5:
            return f"{request.opening} {dice.choice(['Maybe,', 'Hmm.', 'Right.', 'But what'])}"
        if request.opening.endswith(("next", "all for")):
            return f"{request.opening} {'time' if request.opening.endswith('next') else 'now'}."
        words = ("".join(dice.choices(string.ascii_lowercase, k=5)) for _ in range(9))
        return f"{request.opening} {endings.pop() if endings else ' '.join(words)}."

    ScriptedChat.abilities = Abilities(8192, small=True, steerable=True)
    ScriptedChat.answer = answer
    return endings


def test_autonomous_hosts_react_pass_and_close_on_time(show, small_model):
    made = show.talk("Bees", minutes=8, seed=1, audio=False)
    assert made.seconds == pytest.approx(480, rel=0.05)
    assert {"open", "react", "quip", "point", "close", "farewell"} <= {
        e.get("move") for e in log(made)
    }
    assert "pass" in {entry["kind"] for entry in log(made)}


def test_alternating_hosts_keep_strict_turns(show, small_model):
    made = show.talk("Bees", turns=12, mode="alternating", audio=False)
    assert [speaker for speaker, _ in lines(made)] == ["Leonard", "Charlie"] * 6


@pytest.mark.parametrize(
    "ending",
    [
        "my team did it last year",
        "ninety percent of hives fail",
        "that Leonard likes it",
        "it is the",
    ],
)
def test_an_unsound_sentence_is_written_again(show, small_model, ending):
    small_model += [ending, "bees"]
    ((_, opening),) = lines(show.talk("Bees", turns=1, audio=False))
    assert opening.startswith("Today we're talking about bees.") and ending not in opening


def test_bent_facts_are_read_as_written_and_notes_stay_private(show, configure, small_model):
    fact, note = "A swarm leaves once 15 scouts agree.", "I counted the zeppelin hives twice today."
    (show.folder / "bees.txt").write_text(fact)
    (show.folder / "notes.txt").write_text(note)
    configure('hosts = ["Leonard", {name = "Charlie", notes = "notes.txt"}]')
    made = show.talk("Bees", sources=[show.folder / "bees.txt"], turns=30, seed=1, audio=False)
    assert fact in lines(made)[0][1]
    assert [speaker for speaker, text in lines(made) if note in text] == ["Charlie"]
    first_sight = next(request for request in ScriptedChat.asked if "zeppelin" in prompt(request))
    assert first_sight.opening.startswith("Spoken:")


@pytest.mark.parametrize("calls_before", [1, 8])
def test_a_listener_is_answered_even_when_coached_answers_fail(show, small_model, calls_before):
    usual = ScriptedChat.answer

    def answer(request):
        if len(ScriptedChat.asked) == calls_before:
            show.say("How many wasps are there?")
        if "Answer Listener" in prompt(request):
            return f"{request.opening} there are 9,000."
        if request.opening.rpartition("\n")[0].endswith("there?") and request.opening[-1] == ":":
            return f"{request.opening} More than anyone has counted."
        return usual(request)

    ScriptedChat.answer = answer
    made = show.talk("Bees", turns=6, seed=1, audio=False)
    texts = [text for _, text in lines(made)]
    assert texts[texts.index("How many wasps are there?") + 1].startswith("More than anyone")


def test_a_host_calls_back_to_an_earlier_episode(show, small_model):
    (show.folder / "memory").mkdir()
    (show.folder / "memory/leonard.md").write_text("- Position: Urban beekeeping is worth it.\n")
    made = show.talk("Urban beekeeping", turns=30, seed=1, audio=False)
    assert [who for who, text in lines(made) if "beekeeping is worth it" in text] == ["Leonard"]


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        (
            "We could hire some help for the day, like a team of",
            "We could hire some help for the day.",
        ),
        ("We could move all the hives up there,", "We could move all the hives up there."),
        ("What if we moved all the hives to the roof,", None),
        ("We could turn the whole roof into a small,", None),
        ("We could turn the whole roof into a small, thriving farm.", None),
        ("The trouble is,", None),
    ],
)
def test_a_sentence_is_closed_only_where_it_is_whole(written, spoken):
    assert faults.main_clause(written, 6) == (spoken or written)


def test_a_phrase_may_not_be_harped_on_unless_it_is_the_topic():
    heard = ["Bike lanes are narrow.", "Who pays for bike lanes?"]
    assert faults.harps("So we paint more bike lanes.", heard, "Cars")
    assert not faults.harps("So we paint more bike lanes.", heard, "Are bike lanes safe?")


def test_a_retelling_may_not_flip_or_add():
    fact = "Hospitals could not cut their hours without more nurses."
    assert faults.keeps_to(fact, "hospitals couldn't cut hours without more nurses.")
    assert not faults.keeps_to(fact, "hospitals could cut their hours without more nurses.")
    assert not faults.keeps_to(fact, "rural French hospitals could not cut hours without nurses.")


def test_a_listeners_question_is_answered_from_the_source(show, small_model, tmp_path):
    def interrupted(request):
        if len(ScriptedChat.asked) == 12:
            (folder,) = (show.folder / "episodes").glob("001-*")
            question = Entry(speaker="Maya", text="Who paints the wooden hives?")
            ConversationFile(folder / "conversation.jsonl").append(question)
        return usual(request)

    facts = [f"Bees visit flower number {number} before noon on most days." for number in range(30)]
    painter = "The wooden hives are painted each spring by the oldest keeper."
    (tmp_path / "bees.md").write_text("\n\n".join([*facts, painter]))
    usual, ScriptedChat.answer = ScriptedChat.answer, interrupted
    said = lines(show.talk("Bees", sources="bees.md", turns=14, seed=1, audio=False))
    assert said[[speaker for speaker, _ in said].index("Maya") + 1][1] == painter


def test_a_dotted_name_may_be_said_whole(show, small_model):
    show.talk("Dr. Wu and Node.js", turns=3, audio=False)
    assert any('| "Dr. Wu" | "Node.js"' in (each.grammar or "") for each in ScriptedChat.asked)
