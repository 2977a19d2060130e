import os
import re

import pytest
from debriefing import DAY, PUT_OFF, SHIPPED, TWO_BIRDS, claim, prompt, reviewer, write
from doubles import ScriptedChat

from twohander.core.chat import Abilities, estimate_tokens
from twohander.core.errors import BadInput
from twohander.core.settings.debrief import GROUND_RULES


def speakers(made):
    return re.findall(r"^\*\*(\w+) \(Turn \d+\):\*\*$", made.file.read_text("utf-8"), re.MULTILINE)


def synthesis(made):
    return made.file.read_text("utf-8").partition("## Synthesis")[2]


def test_the_default_conversation(show, notes):
    made = show.debrief(notes, date=DAY)
    assert speakers(made) == ["Alder", "Birch", "Alder", "Birch", "Alder"]
    turns = ScriptedChat.asked[:5]
    ask, answer = (0.7, 400), (0.5, 600)
    assert [(r.temperature, r.max_tokens) for r in turns] == [ask, answer, ask, answer, answer]
    assert "strongest observation" in turns[-1].messages[-1].text
    assert "Alder: Remark 1." in prompt(turns[1])
    for text in map(prompt, turns):
        assert all(f"{n}. {rule}" in text for n, rule in enumerate(GROUND_RULES, 1))
        assert "2025-03-10 (yesterday, the primary review target)" in text
        assert "2025-03-11 (today, partial)" in text and "Sunday 2025-03-09" in text
        assert SHIPPED in text and "Too old" not in text
    layout = r"---\ngenerated: .+\nreview_window: 2025-03-09 through 2025-03-11\n.*## Transcript"
    assert re.match(layout, made.file.read_text("utf-8"), re.DOTALL)
    assert (made.calls.chat, made.audio, made.file.name) == (6, None, f"{DAY}.md")


def test_agents_have_their_own_names_and_prompts_and_b_opens_on_even_days(show, notes, configure):
    configure(
        'turns = 3\nsynthesize = false\nground_rules = ["Be brief."]\n'
        'agent_a = { name = "Wren", answer_prompt = "Wren answers." }\n'
        'agent_b = { name = "Jay", ask_prompt = "Jay asks.", answer_prompt = "Jay closes." }'
    )
    made = show.debrief(notes, date="2025-03-10")
    assert speakers(made) == ["Jay", "Wren", "Jay"] and not synthesis(made)
    parts = ("Jay asks.", "Wren answers.", "Jay closes.")
    for text, part in zip(map(prompt, ScriptedChat.asked), parts, strict=True):
        assert part in text and "1. Be brief." in text and GROUND_RULES[0] not in text


@pytest.mark.parametrize("turns", [1, 2, 20])
def test_turns_count_messages_and_the_last_closes(show, notes, configure, turns):
    configure(f"turns = {turns}")
    assert len(speakers(show.debrief(notes, date=DAY))) == turns
    last = ScriptedChat.asked[turns - 1]
    assert last.max_tokens == 600 and "strongest" in last.messages[-1].text


@pytest.mark.parametrize("line", ["turns = 0", "turns = 21", "turn = 3", 'time_zone = "Pariss"'])
def test_wrong_settings_are_named(show, notes, configure, line):
    configure(line)
    with pytest.raises(BadInput, match=line.split()[0]):
        show.debrief(notes, date=DAY)


def test_several_folders_and_extra_context(show, notes, tmp_path, configure):
    work = write(tmp_path / "work", {"2025-03-10.md": "Audited the ledger.", "x.md": "On leave."})
    show.debrief([notes, work], date=DAY, extra_context=work / "x.md")
    assert "On leave." in prompt(ScriptedChat.asked[0])
    show.debrief(f"{notes}{os.pathsep}{work}", date=DAY, rerun=True)
    configure('notes = ["../notes", "../work"]')
    show.debrief(date=DAY, rerun=True)
    assert all(SHIPPED in text and "Audited" in text for text in map(prompt, ScriptedChat.asked))


def test_the_last_three_debriefs_are_remembered_reruns_aside(show, notes):
    names = ("03-01", "03-05", "03-06", "03-10", "03-10-rerun", "03-12")
    files = {f"2025-{name}.md": TWO_BIRDS.replace("cancelled", f"said {name}!") for name in names}
    write(show.folder / "debriefs", files)
    show.debrief(notes, date=DAY)
    assert re.findall(r"said (\S+)!", prompt(ScriptedChat.asked[0])) == ["03-05", "03-06", "03-10"]


def test_long_notes_are_condensed_to_the_context_and_the_debrief_says_so(show, notes):
    ScriptedChat.abilities = Abilities(4096)
    routine = "".join(f"- Checked inbox number {n}.\n" for n in range(900))
    write(notes, {"2025-03-09.md": routine, "2025-03-10.md": f"{routine}- {SHIPPED}"})
    assert "condensed" in show.debrief(notes, date=DAY).file.read_text("utf-8")
    for request in ScriptedChat.asked:
        assert SHIPPED in prompt(request)
        assert estimate_tokens(prompt(request)) + request.max_tokens <= 4096


def test_no_notes_means_no_model_and_no_invention(show, notes):
    made = show.debrief(notes, date="2025-06-01", audio=True)
    assert "There are no notes from 2025-05-30" in made.file.read_text("utf-8")
    assert not (ScriptedChat.asked or speakers(made) or made.audio)


def test_only_what_the_notes_bear_out_is_kept_or_remembered(show, notes):
    ScriptedChat.answer = reviewer(
        observations=[
            claim("Wrong day.", "shipped the invoice export", day="2025-03-09"),
            claim("You ran a marathon.", "Ran a marathon in the rain."),
            claim("You earned 9,000 dollars.", SHIPPED),
            claim("One word proves nothing.", "report"),
            claim("Half a sentence.", "Meant to draft the grant report"),
        ]
    )
    text = synthesis(made := show.debrief(notes, date=DAY))
    assert f"- Wrong day. (2025-03-10: “{SHIPPED}”)" in text and "didn't get to it" in text
    assert "Left out of the synthesis: 3 points" in made.file.read_text("utf-8")
    show.debrief(notes, date="2025-03-12")
    tomorrow = prompt(ScriptedChat.asked[-1])
    assert "Wrong day." in tomorrow
    assert not re.search("marathon|9,000|proves", text + tomorrow)


def test_a_model_that_cannot_write_json_still_leaves_a_cited_synthesis(show, notes):
    ScriptedChat.answer = lambda request: "You won the lottery."
    text = synthesis(made := show.debrief(notes, date=DAY))
    assert f"(2025-03-10: “{SHIPPED}”)" in text and "- [ ] Renew the passport" in text
    assert "lottery" not in text and "picked by code" in made.file.read_text("utf-8")


@pytest.mark.parametrize("ticked_in", [DAY, "2025-03-12"])
def test_open_items_return_with_their_age_until_any_copy_is_ticked(show, notes, ticked_in):
    show.debrief(notes, date=DAY)
    second = synthesis(show.debrief(notes, date="2025-03-12"))
    assert second.count("- [ ] Draft") == 1 and f"open since {DAY}, 1 day" in second
    assert "Draft the first page. (open for 1 day)" in prompt(ScriptedChat.asked[-1])
    assert "20 days" in synthesis(show.debrief(notes, date="2025-03-31"))
    file = show.folder / "debriefs" / f"{ticked_in}.md"
    file.write_text(file.read_text("utf-8").replace("[ ] Draft", "[X] Draft"), "utf-8")
    write(notes, {"2025-03-31.md": PUT_OFF})
    assert "Draft the first" not in synthesis(show.debrief(notes, date="2025-04-01"))
    assert "Draft the first" not in prompt(ScriptedChat.asked[-1])


def test_ticking_a_task_in_the_notes_closes_its_item_for_good(show, notes):
    ScriptedChat.answer = reviewer(action_items=[claim("Renew it.", "Renew the passport")])
    assert "- [ ] Renew it." in synthesis(show.debrief(notes, date=DAY))
    write(notes, {"2025-03-12.md": "- [x] Renew the passport ✅ 2025-03-12"})
    assert "- [ ]" not in synthesis(show.debrief(notes, date="2025-03-13"))
    assert "Renew" not in synthesis(show.debrief(notes, date="2025-03-31"))


def test_a_small_model_only_adds_to_quotations_that_code_chose(show, notes):
    ScriptedChat.abilities = Abilities(8192, small=True, steerable=True)
    ScriptedChat.answer = lambda request: f"{request.opening} the next thing."
    made = show.debrief(notes, date=DAY)
    quotations = re.findall("“(.+?)”", made.file.read_text("utf-8"))
    written = "".join(path.read_text("utf-8") for path in notes.iterdir())
    assert len(speakers(made)) == 5 and {SHIPPED, PUT_OFF} <= set(quotations)
    assert all(quotation in written for quotation in quotations)
    assert "“grant report” also comes up on 2025-03-09." in synthesis(made)
    assert all(r.grammar and GROUND_RULES[0] in prompt(r) for r in ScriptedChat.asked)


def test_a_lapse_is_never_echoed_as_advice(show, notes):
    ScriptedChat.abilities = Abilities(8192, small=True, steerable=True)
    ScriptedChat.answer = lambda request: (
        request.opening
        + (" the report." if request.opening.endswith(" on") else " put off the report.")
    )
    advice = synthesis(show.debrief(notes, date=DAY))
    assert "- [ ] Make a start on the report." in advice and "off the report" not in advice


@pytest.mark.models
def test_the_light_kit_writes_a_grounded_debrief(show, tmp_path, configure):
    configure("[debrief]\nturns = 2")
    notes = write(tmp_path / "notes", {"2025-03-10.md": PUT_OFF})
    made = show.debrief(notes, date=DAY, kit="light")
    assert "local:smollm2-360m" in made.file.read_text("utf-8") and not ScriptedChat.asked
    assert speakers(made) == ["Alder", "Birch"] and f"“{PUT_OFF}”" in synthesis(made)
