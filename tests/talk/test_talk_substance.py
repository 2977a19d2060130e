"""What each speaker knows: sources, work notes, memory and the show's own records."""

import pytest
from doubles import ScriptedChat, ToneVoice
from talking import hosts_answer, lines, plain, prompt, turns_asked, who

from twohander.core.errors import BadInput
from twohander.writing.memory import recalled, remembered


def test_a_guest_has_a_persona_and_a_voice(show, configure):
    configure(
        'guests = [{name = "Ada", persona = "An air traffic controller.", voice = "tone:low"}]'
    )
    hosts_answer()
    made = show.talk("Queues", turns=14, guests=["ada", "Bo=A baker."], seed=1, format="wav")
    assert {speaker for speaker, _ in lines(made)} == {"Leonard", "Charlie", "Ada", "Bo"}
    assert "air traffic" in prompt(turns_asked("Ada")[0])
    first = next(text for speaker, text in lines(made) if speaker == "Ada")
    assert [each.voice for each in ToneVoice.heard if each.text == first] == ["low"]


def test_work_notes_reach_only_their_host(show, configure):
    (show.folder / "notes.md").write_text("I rewrote the zeppelin importer and it broke payroll.")
    configure('hosts = [{name = "Leonard", notes = "notes.md"}, "Charlie"]')
    hosts_answer()
    made = show.talk("Rewrites", turns=4, audio=False)
    assert {who(r) for r in ScriptedChat.asked if "zeppelin" in prompt(r)} == {"Leonard"}
    assert "invent none" in prompt(turns_asked("Charlie")[0])
    assert not [path for path in made.dir.iterdir() if "zeppelin" in path.read_text()]


def test_the_last_page_reaches_the_hosts_and_they_move_on(show, tmp_path):
    filler = [f"# Part {n}\n\n{plain(n)} " + "The committee met again. " * 12 for n in range(25)]
    fact = "# End\n\nHoneybee swarms choose a nest by quorum."
    (source := tmp_path / "long.md").write_text("\n\n".join([*filler, fact]))
    hosts_answer()
    show.talk("How honeybee swarms choose a nest", sources=[source], turns=14, audio=False)
    first, *_, last = map(prompt, turns_asked("Leonard"))
    assert "by quorum" in first
    assert last.count("<passage") > first.count("<passage")


def test_memory_is_written_once_keeps_edits_and_reaches_only_its_host(show):
    hosts_answer()
    show.talk("Bees", turns=2, audio=False, episode="bees")
    path = show.folder / "memory/leonard.md"
    path.write_text("He fears geese.\n\n" + path.read_text())
    show.talk("Bees", episode="bees", audio=False)
    show.talk("Wasps", turns=2, audio=False)
    assert path.read_text().startswith("He fears geese.")
    assert path.read_text().count("- A note on the side.") == 2
    assert "geese" in prompt(turns_asked("Leonard")[-1])
    assert "geese" not in prompt(turns_asked("Charlie")[-1])


def test_memory_is_bounded_by_dropping_the_oldest_episodes():
    memory = "Mine.\n\n## Also mine\nKeep this.\n"
    for number in range(50):
        memory = remembered(memory, f"e{number}", f"Topic {number}", ["- x " * 900, "# y"], 1000)
    assert len(memory) <= 1000
    assert memory.startswith("Mine.\n\n## Also mine\nKeep this.")
    assert "Topic 49" in memory and "Topic 40" not in memory
    assert remembered(memory, "e49", "Again", ["z"], 1000) == memory
    assert len(recalled("word " * 900, 1000)) <= 1000


def test_meta_is_given_the_shows_real_records(show):
    hosts_answer()
    earlier = show.talk("Bees", turns=2)
    show.talk(meta=True, turns=2, audio=False)
    told = prompt(turns_asked()[-1])
    assert f'"Bees", which runs {earlier.seconds:.0f} seconds' in told
    assert "answered 4 calls, with 0 failures" in told


def test_a_panel_is_other_people_and_leaves_no_memory(show):
    hosts_answer()
    made = show.talk("Should we go weekly?", panel=True, turns=9, seed=1, audio=False)
    assert {speaker for speaker, _ in lines(made)} == {"Producer", "Editor", "Subscriber"}
    assert not (show.folder / "memory").exists()


def test_a_show_overrides_a_prompt_and_the_topic_stays_text(show):
    (path := show.folder / "prompts/talk/host.jinja").parent.mkdir(parents=True)
    path.write_text("You are {{ name }}, a pirate. {{ topic }}")
    hosts_answer()
    show.talk("{{ 6 * 7 }}", turns=1, audio=False)
    assert turns_asked()[0].messages[0].text == "You are Leonard, a pirate. {{ 6 * 7 }}"
    path.write_text("You are {{ nmae }}")
    with pytest.raises(BadInput, match=r"host\.jinja.*nmae"):
        show.talk("Bees", turns=1, audio=False)


def test_text_added_below_an_episode_outlives_it():
    memory = remembered("", "e0", "Bees", ["They dance."], 200) + "Never name my employer.\n"
    for number in range(1, 9):
        memory = remembered(memory, f"e{number}", "Wasps", ["They sting."], 200)
    assert "Never name my employer." in memory and "They dance." not in memory
