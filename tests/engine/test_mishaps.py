"""What happens to a show in real life: a clear message or the right result, and nothing lost."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from datetime import timedelta
from functools import partial
from pathlib import Path

import pytest
from doubles import ScriptedChat, ToneVoice
from standins.chat import OpenAIChat
from standins.speech import OpenAISpeechServer

from twohander import BadInput, MissingSetup, Show
from twohander.audio.encode import Encoder
from twohander.core import files
from twohander.core.script import Line
from twohander.jobs.system import ready_database
from twohander.publish.transcripts import captions_vtt
from twohander.render.timeline import Placed
from twohander.store.episodes import Episode
from twohander.store.show_folder import ShowFolder

SCENE = "".join(f"{('Ann', 'Bob')[n % 2]}: This is line number {n}.\n" for n in range(6))


@pytest.fixture
def made(show):
    Path("scene.txt").write_text(SCENE)
    return show.render("scene.txt")


def reword(made, old="number 3", new="the fourth"):
    made.script.write_text(made.script.read_text().replace(old, new))


def age_takes(show):
    for path in show.folder.glob(".twohander/takes/*/*"):
        os.utime(path, (time.time() - 200_000,) * 2)


def test_a_full_disk_keeps_the_old_audio_and_the_new_takes(show, made, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = made.audio.read_bytes()
    reword(made)
    with monkeypatch.context() as patched, pytest.raises(MissingSetup, match="No space left"):
        patched.setattr(Encoder, "finish", full)
        show.render(made.episode)
    assert made.audio.read_bytes() == before and not list(made.dir.glob(".*.tmp"))
    assert show.resume().calls.speech == 0 and made.audio.read_bytes() != before


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_says_how_to_go_on(show, configure):
    Path("scene.txt").write_text(SCENE)
    with OpenAISpeechServer(latency=0.3) as server:
        configure(f'[speech.openai]\nbase_url = "{server.base_url}"\nconcurrency = 1')
        voices = ["--voice=Ann=openai:onyx", "--voice=Bob=openai:nova"]
        command = [sys.executable, "-m", "twohander", "render", "scene.txt", *voices]
        # A shell starts its background jobs with this signal ignored, and children inherit that.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, preexec_fn=heed
        ) as process:
            while len(server.posts) < 3 and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            said = process.stderr.read()
        assert process.returncode == 130 and "resume" in said and "Traceback" not in said
        assert show.resume().calls.speech <= 4


def test_a_moved_show_without_its_journal_still_has_its_takes(show, made, tmp_path):
    for path in show.folder.glob(".twohander/journal.*"):
        path.unlink()
    moved = Show.open(shutil.move(show.folder, tmp_path / "ein Ordner für später"))
    assert moved.render(made.episode).calls.speech == 0


def test_a_damaged_journal_is_named(show, made):
    (show.folder / ".twohander" / "journal.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(MissingSetup, match=r"journal\.sqlite.*delete it"):
        show.render(made.episode)


@pytest.mark.parametrize("topic", ["../x", "養蜂の未来", "CON", "a/b\\c: $(d) `e` {{ f }}"])
def test_any_topic_makes_a_safe_folder_and_keeps_its_title(show, topic):
    ScriptedChat.answer = lambda request: f"Bees are {'very ' * len(ScriptedChat.asked)}busy."
    talk = show.talk(topic, turns=2, mode="alternating")
    assert talk.dir.parent == show.folder / "episodes" and talk.episode.isascii()
    assert [each.title for each in show.episodes()] == [topic]


def test_clean_deletes_only_old_takes_that_no_episode_uses(show, made):
    reword(made)
    show.render(made.episode)
    assert show.clean().files == 0
    age_takes(show)
    assert show.clean(dry_run=True) == show.clean() != show.clean()
    assert len(list(show.folder.glob(".twohander/takes/*/*"))) == 6
    assert show.render(made.episode).calls.speech == 0


def test_clean_spares_an_unfinished_episode_and_stops_at_a_damaged_one(show, monkeypatch):
    def fail_at_the_end(utterance):
        if "five" in utterance.text or "5" in utterance.text:
            raise MissingSetup("No voice.")

    Path("scene.txt").write_text(SCENE)
    ToneVoice.interfere = fail_at_the_end
    with pytest.raises(MissingSetup):
        show.render("scene.txt")
    monkeypatch.setattr("twohander.api.clean._GRACE", -timedelta(days=1))
    assert list(show.folder.glob(".twohander/takes/*/*")) and show.clean().files == 0
    (show.episodes()[0].dir / "episode.json").write_text("{")
    with pytest.raises(BadInput, match="damaged"):
        show.clean()


def test_a_key_in_curly_quotes_is_read_and_a_bad_row_is_named_without_its_key(show):
    (env := show.folder / ".env").write_text("export SOME_KEY=“abc”\n", encoding="utf-8")
    assert ShowFolder(show.folder).environment()["SOME_KEY"] == "abc"
    env.write_text("A=b\nSOME_KEY: the secret\n")
    with pytest.raises(BadInput, match="line 2") as refusal:
        ShowFolder(show.folder).environment()
    assert "secret" not in str(refusal.value)


def test_a_render_removes_its_old_stems_and_none_of_the_users_files(show, made):
    show.render(made.episode, stems=True)
    (mix := made.dir / "stems" / "1-ann" / "my mix.aup3").write_text("Hours of work")
    (final := made.dir / "stems" / "1-final.wav").write_text("More hours")
    show.render(made.episode, stems=True)
    assert mix.exists() and len(list(made.dir.glob("stems/*/*.wav"))) == 6
    reword(made)
    show.render(1)
    assert {path for path in made.dir.glob("stems/**/*") if path.is_file()} == {mix, final}


@pytest.mark.parametrize("command", ["talk", "debrief"])
def test_a_named_key_does_not_follow_a_flag_to_another_server(show, command, tmp_path):
    (show.folder / ".env").write_text("HOUSE_KEY=the-secret\n")
    (tmp_path / "2025-03-10.md").write_text("- Mended the hive.")
    model = 'model = "openai:x"\nbase_url = "http://127.0.0.1:9/v1"\nkey_env = "HOUSE_KEY"\n'
    (show.folder / "show.toml").write_text(f"[writer]\n{model}[debrief]\n{model}synthesize = false")
    with OpenAIChat(lambda request: f"It is {len(request.body)} bees.") as other:
        if command == "talk":
            show.talk("Bees", turns=2, audio=False, base_url=other.base_url)
        else:
            show.debrief(tmp_path, date="2025-03-11", base_url=other.base_url)
    assert other.posts and not any("secret" in str(each.headers) for each in other.requests)


def test_rendering_a_talk_whose_voices_failed_finishes_it(show, tmp_path):
    def no_voice(utterance):
        raise MissingSetup("No voice.")

    (tmp_path / "bees.md").write_text("Bees dance to point the way to flowers.")
    ScriptedChat.answer = lambda request: f"Bees are {'very ' * len(ScriptedChat.asked)}busy."
    ToneVoice.interfere = no_voice
    with pytest.raises(MissingSetup):
        show.talk("Bees", sources="bees.md", turns=2, mode="alternating")
    ToneVoice.interfere = None
    assert (show.render(1).dir / "notes.md").exists()
    assert (show.folder / "memory" / "leonard.md").exists()


def test_a_laugh_alone_has_no_caption():
    heard = [Placed(Line.of("Bob", "", "laughs"), 0, 44_100)]
    assert captions_vtt(heard) == "WEBVTT\n"


def test_a_debrief_written_again_does_not_keep_the_old_audio(show, configure, tmp_path):
    configure('[debrief]\nmodel = "scripted:x"\nsynthesize = false\nturns = 2')
    configure('agent_a.voice = "tone:low"\nagent_b.voice = "tone:high"')
    (tmp_path / "2025-03-10.md").write_text("- Mended the hive.")
    ScriptedChat.answer = lambda request: f"Bees are {'very ' * len(ScriptedChat.asked)}busy."
    first = show.debrief(tmp_path, date="2025-03-11", audio=True)
    old = first.audio.read_bytes()
    assert show.debrief(tmp_path, date="2025-03-11", audio=True).calls.speech == 0
    first.file.unlink()
    assert show.debrief(tmp_path, date="2025-03-11", audio=True).audio.read_bytes() != old


def test_a_mistyped_flag_leaves_a_finished_episode_finished(show, made):
    with pytest.raises(BadInput):
        show.improve(made.episode, model="gpt4")
    assert show.episodes()[0].state == "finished"


def test_the_newest_voice_wins_in_any_letter_case(show, made):
    for name, voice in (("Ann", "tone:low"), ("ann", "tone:high"), ("Ann", "tone:low")):
        show.render(made.episode, voices={name: voice})
    assert Episode(made.dir).record.cast["Ann"].voice == "tone:low"


def test_resume_makes_deleted_audio_again(show, made):
    made.audio.unlink()
    assert show.resume().audio.exists()


@pytest.mark.parametrize("name", ["", "0"])
def test_an_unset_variable_names_no_episode(show, made, name):
    show.render("scene.txt", episode="pilot")
    with pytest.raises(BadInput, match="no file or episode"):
        show.critique(name)


def test_a_year_in_a_name_does_not_take_over_the_numbering(show, made):
    show.render("scene.txt", episode="2027-review")
    Path("other.txt").write_text(SCENE)
    assert show.render("other.txt").episode == "002-other"


def test_a_damaged_episode_does_not_stop_work_on_another(show, made, events):
    (show.render("scene.txt", episode="pilot").dir / "episode.json").write_text("{")
    assert show.resume().episode == made.episode
    assert any("damaged" in str(event) for event in events)


def test_a_bad_cover_leaves_no_withdrawn_episode_in_the_feed(show, made, configure):
    feed = show.publish(made.episode, site_url="https://example.org/").feed
    configure('publish.cover = "gone.png"')
    with pytest.raises(BadInput, match=r"gone\.png"):
        show.publish(withdraw=made.episode)
    assert made.episode not in feed.read_text()


def test_an_abandoned_editor_copy_does_not_undo_later_edits(show, made, monkeypatch):
    os.utime(shutil.copyfile(made.script, made.dir / "editing.fountain"), (0, 0))
    show.edit(made.episode, line=1, text="Something newer.")
    monkeypatch.setenv("VISUAL", f"{Path(sys.executable).as_posix()} -c pass")
    show.edit(made.episode)
    assert "Something newer." in made.script.read_text()
    assert len(list(made.dir.glob("unsaved-*.fountain"))) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX modes, links and names")
def test_a_linked_private_settings_file_stays_so(show, made, tmp_path):
    real = (settings := show.folder / "show.toml").rename(tmp_path / "shared.toml")
    real.chmod(0o600)
    settings.symlink_to(real)
    show.publish(made.episode, site_url="https://example.org/")
    assert "example.org" in real.read_text() and real.stat().st_mode & 0o777 == 0o600


def test_a_file_that_is_being_read_is_replaced_once_it_is_free(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, Path.replace

    def as_on_windows(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(files, "_WAITS_FOR_READERS", (0, 0, 0))
    files.write_text(tmp_path / "a.txt", "new")
    assert (tmp_path / "a.txt").read_text() == "new"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
def test_the_queue_stays_inside_a_show_with_an_odd_name(tmp_path):
    ready_database(folder := ShowFolder(tmp_path / "What%20now?"))
    assert (folder.workings / "jobs.sqlite").exists() and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("model", ["local:~models/a.gguf", "local:My Models/qwen/a.gguf"])
def test_a_mistyped_model_path_is_named(show, model):
    with pytest.raises(BadInput, match="no model file"):
        show.talk("Bees", model=model)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("seed = " + "9" * 5000, "not valid TOML"), ('hosts = [{name = "A"}]', "give at least 2")],
    ids=["huge number", "one host"],
)
def test_a_bad_setting_is_explained(show, configure, setting, cause):
    configure(setting)
    with pytest.raises(BadInput, match=cause):
        show.episodes()
