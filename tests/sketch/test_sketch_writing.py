import json
import re

import pytest
from doubles import ScriptedChat, ToneVoice
from sketching import Playwright, concept

from twohander.core.chat import Abilities
from twohander.core.cues import CLOSING, OPENING
from twohander.core.errors import BadInput, ServiceFailure
from twohander.core.script import Cue, Pause
from twohander.core.scripts import read_script
from twohander.formats.sketch.concept import read_concept
from twohander.formats.sketch.length import seconds_of
from twohander.store.episodes import Episode


@pytest.fixture(autouse=True)
def playwright(isolated):
    ScriptedChat.answer = Playwright()


def tasks():
    return [request.messages[-1].text for request in ScriptedChat.asked]


def test_a_sketch_is_cast_to_suit_and_timed_by_its_voices(show):
    made = show.sketch("A clerk", minutes=1, format="wav")
    script = read_script(made.script)
    assert (script.elements[0], script.elements[-1]) == (OPENING, CLOSING)
    # The filler's numbers take far longer to say than their letters suggest.
    assert seconds_of(script.elements) < 51 <= made.seconds <= 69
    cast = Episode(made.dir).record.cast
    assert (cast["Ann"].voice, cast["Bo"].voice) == ("tone:high", "tone:low")


@pytest.mark.parametrize(("minutes", "share"), [(0.5, 1), (2, 0.4), (2, 2.5), (30, 1)])
def test_length_holds_whatever_the_model_delivers(show, minutes, share):
    ScriptedChat.answer = Playwright(share=share)
    made = show.sketch("A clerk", minutes=minutes, audio=False)
    assert made.seconds == pytest.approx(minutes * 60, rel=0.15)
    assert (made.audio, made.calls.speech) == (None, 0)


def test_each_scene_is_told_how_the_last_left_things(show):
    show.sketch("A clerk", audio=False)
    first, second = ScriptedChat.asked[1:3]
    assert f"not yet paid off: secret {first.seed}" in second.messages[-1].text
    assert "Bo has the upper hand" in second.messages[-1].text


def test_directions_are_performed_and_a_third_voice_is_sent_back(show):
    usual, strangers = Playwright(), ["Narrator"]

    def answer(request):
        if request.schema["title"] != "Pages":
            return usual(request)
        pages = usual.pages(request, request.messages[1].text)
        pages["lines"][0] |= {"text": "Ann: *sighs* So I was—", "sound": "bell", "entrance": "beat"}
        pages["lines"][1] |= {"speaker": strangers.pop() if strangers else "BO"}
        pages["lines"][1] |= {"entrance": "interrupts", "delivery": "(coldly)"}
        return json.dumps(pages)

    ScriptedChat.answer = answer
    script = read_script(show.sketch("A clerk", audio=False).script)
    assert script.speakers == ("Ann", "Bo")
    beat, cue, first, second = script.elements[3:7]
    assert (beat, cue, first.text) == (Pause(0.6), Cue("sfx", "bell"), "So I was—")
    assert second.phrases[0].delivery == "interrupting, coldly"


def test_an_edited_concept_is_picked_up(show):
    made = show.sketch("A clerk", concept_only=True, audio=False, episode="pilot")
    assert (made.script.name, made.calls.chat) == ("concept.toml", 1)
    made.script.write_text(made.script.read_text().replace('"Ann"', '"Zed"'))
    assert read_script(show.resume().script).speakers == ("Zed", "Bo")
    assert not ToneVoice.heard
    assert show.sketch(episode="pilot", audio=False).calls.chat == 0

    made.script.write_text(made.script.read_text().replace('"Zed"', '"Kit"'))
    assert read_script(show.sketch(episode="pilot", audio=False).script).speakers == ("Kit", "Bo")
    assert "Zed" in (made.dir / "revisions" / "001.fountain").read_text(encoding="utf-8")

    show.edit("pilot", line=1, text="My own words.")
    made.script.write_text(made.script.read_text().replace('"Kit"', '"Lee"'))
    with pytest.raises(BadInput, match="Both"):
        show.sketch(episode="pilot", audio=False)


@pytest.mark.parametrize(
    ("text", "message"), [("title = ", "not valid TOML"), ('titel = "x"', "Did you mean 'title'")]
)
def test_a_broken_concept_says_why(text, message):
    with pytest.raises(BadInput, match=message):
        read_concept(text, "concept.toml")


def test_resuming_pays_for_nothing_twice(show):
    usual = Playwright()

    def until_scene_two(request):
        if "scene 2" in request.messages[-1].text:
            raise ServiceFailure("Down.")
        return usual(request)

    ScriptedChat.answer = until_scene_two
    with pytest.raises(ServiceFailure):
        show.sketch("A clerk", minutes=1, audio=False)
    (show.folder / "lessons.md").write_text("- A later lesson.")
    ScriptedChat.answer, ScriptedChat.asked = usual, []
    assert show.resume().script.exists()
    assert "scene 2" in tasks()[0]
    assert not ToneVoice.heard


def test_voice_flags_name_the_characters(show):
    made = show.sketch("A clerk", voices={"Mo": "tone:higher", "bo": "tone:low"}, audio=False)
    assert read_script(made.script).speakers == ("Mo", "Bo")


def test_the_corpus_guides_and_is_not_quoted(show, monkeypatch):
    class Style:
        summary = "Terse and nautical."
        borrowed = staticmethod(lambda text: "plain line 3 of" if "plain line 3 of" in text else "")

    monkeypatch.setattr("twohander.api.sketch_brief.corpus_style", lambda run: Style)
    made = show.sketch("A clerk", audio=False)
    assert "Terse and nautical." in ScriptedChat.asked[0].messages[0].text
    assert any("another writer's words" in task for task in tasks())
    assert "plain line 3 of" not in made.script.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"idea": " "}, "Give an idea"),
        ({"minutes": 31}, "30"),
        ({"strategies": ["crosbreed"]}, "Did you mean 'crossbreed'"),
        ({"hours": 0}, "--hours"),
        ({"voices": {"A": "tone:none"}}, "no tone"),
        ({"voices": dict.fromkeys("ABC", "tone:low")}, "two characters"),
    ],
)
def test_bad_orders_are_refused_before_anything_is_made(show, given, message):
    with pytest.raises(BadInput, match=message):
        show.sketch(**{"idea": "A clerk"} | given)
    assert not ScriptedChat.asked and not show.episodes()


def test_a_dry_run_calls_and_writes_nothing(show, configure):
    configure("prices.tone.per_call = 0.01")
    estimate = show.estimate_sketch("A clerk")
    assert [each.calls for each in estimate.usage] == [4, 33]
    assert estimate.estimated_usd == pytest.approx(0.33)
    assert [path.name for path in show.folder.iterdir()] == ["show.toml"]


def small_model(request):
    """Goes on from its opening with made-up words, and now and then says a direction."""
    word = "".join("bdgklmnprst"[int(digit)] + "o" for digit in str(request.seed)[-3:])
    if choices := re.findall(r'"( [a-z ]+)(?:\\n)?"', request.grammar):
        return request.opening + choices[0]
    if "\\n" in request.grammar:
        return f"{request.opening} {word}\n"
    rest = " laughs" if request.seed % 7 == 0 else f" {word} {word}n {word}l {word}m"
    return request.opening + rest + ("?" if request.grammar.endswith('"?"') else ".")


@pytest.mark.parametrize("minutes", [0.5, 2, 8])
def test_a_small_model_is_coached_to_length_and_pays_off_its_plants(show, minutes):
    ScriptedChat.answer, ScriptedChat.abilities = small_model, Abilities(8192, True, True)
    made = show.sketch("A clerk", minutes=minutes, audio=False)
    script = read_script(made.script)
    plan = read_concept((made.dir / "concept.toml").read_text(), "concept")
    assert plan.describes(script)
    assert made.seconds == pytest.approx(minutes * 60, rel=0.15)
    assert all(a.speaker != b.speaker for a, b in zip(script.lines, script.lines[1:], strict=False))
    assert not any("laughs" in line.text for line in script.lines)
    plants = [thing for scene in plan.scenes for thing in scene.plants]
    assert sorted(plants) == sorted(thing for scene in plan.scenes for thing in scene.pays)
    assert plants[0].removeprefix("the ") in script.lines[-1].text


def test_two_characters_cannot_share_a_name(show):
    ScriptedChat.answer = lambda request: json.dumps(concept(names=("Ann", "ANN")))
    with pytest.raises(ServiceFailure, match="different names"):
        show.sketch("A clerk", audio=False)
