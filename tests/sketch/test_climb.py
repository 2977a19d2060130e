import asyncio
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from doubles import ScriptedChat, ToneVoice
from sketching import Playwright, counting_critic, said, use_critic, use_ears

from twohander.api.improve.history import read_history
from twohander.core.chat import ChatReply
from twohander.core.errors import BadInput, ServiceFailure
from twohander.core.scripts import read_script
from twohander.core.usage import Usage
from twohander.critic.climb.choosing import choose
from twohander.critic.climb.lessons import MOST_LEARNT, lessons_in, with_lesson
from twohander.formats.sketch.strategies import all_strategies
from twohander.store.episodes import Episode

GOOD = Playwright(lambda request: "good")
ONE = {"rounds": 1, "candidates": 1}


@pytest.fixture
def made(show, monkeypatch, configure):
    configure('audio.format = "wav"\naudio.theme = false')
    use_critic(monkeypatch, counting_critic())
    ScriptedChat.answer = Playwright()
    made = show.sketch("A clerk", minutes=1, audio=False)
    ScriptedChat.answer, ScriptedChat.asked = GOOD, []
    return made


def outcomes(improved):
    return [attempt.outcome for attempt in improved.attempts[1:]]


@pytest.mark.parametrize("name", [name for name in all_strategies() if name != "panel"])
def test_each_strategy_can_win(show, made, name):
    first = made.script.read_text(encoding="utf-8")
    improved = show.improve("1", strategies=[name], audio=False, **ONE)
    assert outcomes(improved) == ["kept"] and improved.after > improved.before == 5
    assert improved.attempts[1].calls == improved.calls.chat - 1
    assert "good" in made.script.read_text(encoding="utf-8")
    assert (made.dir / "revisions" / "001.fountain").read_text(encoding="utf-8") == first
    assert name in improved.plot.read_text(encoding="utf-8")
    assert name in (show.folder / "BEST_CANDIDATES.md").read_text(encoding="utf-8")


def test_the_documented_plug_in_runs(show, made, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "improve.md").read_text(encoding="utf-8")
    exec(page.partition("```python")[2].partition("```")[0], names := {})
    point = SimpleNamespace(load=lambda: names["ENDING"])
    monkeypatch.setattr("twohander.formats.sketch.strategies.entry_points", lambda group: [point])
    assert outcomes(show.improve("1", strategies=["ending"], audio=False, **ONE)) == ["kept"]


def test_undoing_a_winner_brings_back_its_concept(show, made):
    files = (made.script, made.dir / "concept.toml")
    before = [path.read_bytes() for path in files]
    show.improve("1", strategies=["best-of-n"], audio=False, **ONE)
    assert files[1].read_bytes() != before[1]
    show.improve("1", strategies=["scene"], audio=False, **ONE)
    assert "best-of-n" in (show.folder / "BEST_CANDIDATES.md").read_text(encoding="utf-8")
    show.edit("1", undo=True)
    assert [path.read_bytes() for path in files] == before
    files[1].write_bytes(before[1].replace(b'"Ann"', b'"Zed"'))
    assert "Zed" in read_script(show.sketch(episode=made.episode, audio=False).script).speakers


def test_naming_only_strategies_that_cannot_run_is_an_error(show, made):
    with pytest.raises(BadInput, match="None of panel"):
        show.improve("1", strategies=["panel"], audio=False)
    assert show.episodes()[0].state == "script only"


def test_the_scene_strategy_leaves_the_other_scenes(show, made):
    before = made.script.read_text(encoding="utf-8").partition("# Part 3")
    show.improve("1", strategies=["scene"], audio=False, **ONE)
    after = made.script.read_text(encoding="utf-8").partition("# Part 3")
    assert after[0] == before[0] and "plain" not in after[2]


def test_a_gain_within_the_noise_changes_nothing(show, made, monkeypatch):
    use_critic(monkeypatch, counting_critic(noise=0.5))
    improved = show.improve("1", strategies=["listeners"], audio=False, **ONE)
    assert (outcomes(improved), improved.attempts[1].score) == (["no better"], 5.5)
    assert "good" not in made.script.read_text(encoding="utf-8")


def test_without_a_calibrated_scorer_nothing_is_tried(show, made, monkeypatch, events):
    use_critic(monkeypatch, counting_critic(votes=False))
    improved = show.improve("1", audio=False)
    assert (improved.attempts, improved.calls.chat) == ((), 0)
    assert "Skipping best-of-n" in said(events) and "Skipping panel" in said(events)


def test_a_script_without_a_concept_is_only_patched(show, made, events):
    (made.dir / "concept.toml").unlink()
    improved = show.improve("1", audio=False, rounds=2)
    assert "Skipping best-of-n, crossbreed, tree, axis" in said(events)
    assert improved.after > improved.before


def test_lessons_reach_later_writers_and_no_listener(show, made):
    show.improve("1", strategies=["scene"], audio=False, **ONE)
    ScriptedChat.asked = []
    show.improve("1", strategies=["listeners"], audio=False, **ONE)
    for request in ScriptedChat.asked:
        prompt = " ".join(message.text for message in request.messages)
        assert ("End on the noun." in prompt) != ("giving notes" in prompt)
    assert len(read_history(Episode(made.dir)).attempts) == 4


def test_lessons_are_bounded_and_the_users_own_stay():
    page = "# Mine\n\n* Never rhyme.\n"
    for number in range(1, 30):
        page = with_lesson(page, f"Lesson {number}.", number / 10)
    lessons = lessons_in(with_lesson(page, "Lesson 25.", 1))
    assert lessons[:2] == ("Never rhyme.", "Lesson 25.") and len(lessons) == MOST_LEARNT + 1
    assert len("".join(lessons_in("word " * 9000))) <= 2000


def test_strategies_are_picked_by_what_has_paid_off():
    strategies = list(all_strategies().values())
    known = {each.name: (10, 0.0) for each in strategies} | {"crossbreed": (10, 6.0)}
    assert choose(strategies, 1, known)[0].name == "crossbreed"
    assert (
        choose(strategies, 1, known | {"crossbreed": (200, 6.0), "axis": (0, 0.0)})[0].name
        == "axis"
    )


def test_audio_has_its_weight_and_the_winner_is_not_spoken_twice(show, made, monkeypatch):
    use_ears(monkeypatch, lambda text: 7 if "Now good" in text else 8)
    assert outcomes(show.improve("1", strategies=["listeners"], **ONE)) == ["no better"]
    use_ears(monkeypatch, lambda text: 8)
    improved = show.improve("1", strategies=["listeners"], **ONE)
    assert (improved.before, improved.after, improved.calls.speech) == (6.2, 6.5, 0)
    assert show.episodes()[0].state == "finished"


def test_a_candidate_that_text_rules_out_is_not_rendered(show, made, monkeypatch):
    heard = use_ears(monkeypatch, lambda text: 10)
    ScriptedChat.answer = Playwright(lambda request: "other")
    assert outcomes(show.improve("1", strategies=["best-of-n"], **ONE)) == ["ruled out"]
    assert len(heard) == 1 and not any("other" in each.text for each in ToneVoice.heard)


@pytest.mark.parametrize(("score", "outcome"), [(7.9, "rolled back"), (8, "kept")])
def test_the_panel_changes_delivery_alone(show, made, monkeypatch, score, outcome):
    use_ears(monkeypatch, lambda text: score if "(slowly)" in text else 8)
    words = [line.text for line in read_script(made.script).lines]
    assert outcomes(show.improve("1", strategies=["panel"], **ONE)) == [outcome]
    assert [line.text for line in read_script(made.script).lines] == words
    assert ("(slowly)" in made.script.read_text(encoding="utf-8")) == (outcome == "kept")


def test_money_is_kept_back_for_the_winners_performance(show, made, monkeypatch, configure, events):
    configure("prices.tone.per_call = 0.01")
    use_ears(monkeypatch, lambda text: 8)
    show.render("1")
    monkeypatch.setattr(ScriptedChat, "ceiling", lambda self, request: 0.1)
    ScriptedChat.answer = lambda request: ChatReply(GOOD(request), usage=Usage(0.1))
    improved = show.improve("1", strategies=["best-of-n"], rounds=5, candidates=1, budget_usd=0.8)
    assert outcomes(improved) == ["kept"] and improved.cost_usd <= 0.8
    assert "money for it is spent" in said(events)
    assert show.episodes()[0].state == "finished"


def test_candidates_are_written_side_by_side_until_the_time_is_up(show, made, monkeypatch, events):
    usual, waiting, most = ScriptedChat.run, set(), []

    async def slowly(self, request):
        waiting.add(request.seed)
        await asyncio.sleep(0.02)
        most.append(len(waiting))
        waiting.discard(request.seed)
        return await usual(self, request)

    monkeypatch.setattr(ScriptedChat, "run", slowly)
    show.improve("1", strategies=["best-of-n"], candidates=3, hours=0.5 / 3600, audio=False)
    assert max(most) == 3 and "time is up" in said(events)


@pytest.mark.parametrize("where", ["writing", "installing"])
def test_a_killed_climb_goes_on_where_it_was(show, made, monkeypatch, where):
    calls = count()

    def dying(request):
        if next(calls) == 6:
            raise BadInput("Killed.")
        return GOOD(request)

    with monkeypatch.context() as patch, pytest.raises((BadInput, ZeroDivisionError)):
        if where == "writing":
            ScriptedChat.answer = dying
        else:
            patch.setattr(Episode, "keep_revision", lambda self: 1 / 0)
        show.improve("1", strategies=["best-of-n"], rounds=2, candidates=1, audio=False)
    paid = ScriptedChat.asked[:6]
    ScriptedChat.answer, ScriptedChat.asked = GOOD, []
    improved = show.resume()
    assert outcomes(improved) == ["kept", "no better"]
    assert not any(request in paid for request in ScriptedChat.asked)
    assert "good" in made.script.read_text(encoding="utf-8") and not ToneVoice.heard


def test_a_failing_service_stops_the_climb_and_an_edit_meanwhile_stays(show, made):
    def down(request):
        raise ServiceFailure("Down.")

    ScriptedChat.answer = down
    with pytest.raises(ServiceFailure, match="best so far is kept"):
        show.improve("1", strategies=["listeners"], rounds=2, candidates=1, audio=False)
    show.edit("1", line=1, text="These are my very own words.")
    ScriptedChat.answer = GOOD
    assert outcomes(show.resume()) == ["kept"]
    assert "my very own words" in made.script.read_text(encoding="utf-8")


def test_sketch_climbs_when_given_rounds(show, made):
    marks = iter(["plain"] * 3)
    ScriptedChat.answer = Playwright(lambda request: next(marks, "good"))
    second = show.sketch("Another clerk", minutes=1, rounds=1, audio=False)
    assert read_history(Episode(second.dir)).best.outcome == "kept"
    assert show.estimate_improve("2", audio=False).usage[0].role == "writer"
