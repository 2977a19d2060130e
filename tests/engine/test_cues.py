import json
import wave

import numpy as np
import pytest
from doubles import ToneVoice

from twohander.audio.level import frame_powers, loudness
from twohander.audio.samples import RATE, decode, to_pcm16
from twohander.audio.stock_effects import EFFECTS
from twohander.core.cues import STOCK_EFFECTS, is_stop, read_cue
from twohander.core.events import Notice
from twohander.core.script import Cue

LINES = "ANN\nThis is the first thing that I have to say.\n\nBOB\nAnd this is my answer to it.\n\n"


@pytest.fixture
def hear(show, tmp_path):
    def render(text):
        (tmp_path / "scene.fountain").write_text(text)
        made = show.render("scene.fountain", format="wav")
        return decode(made.audio), json.loads((made.dir / "transcript.json").read_text())["lines"]

    return render


def save_whistle(path, seconds):
    """At 3 kHz, far above the voices, and five times louder in every other second."""
    time = np.arange(seconds * RATE) / RATE
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        swell = 0.6 + 0.4 * np.sin(np.pi * time)
        file.writeframes(to_pcm16(0.5 * swell * np.sin(2 * np.pi * 3000 * time)))


def whistle_lufs(audio, start, end):
    """In its loudest tenth of a second."""
    spectrum = np.fft.rfft(audio)
    spectrum[np.abs(np.fft.rfftfreq(len(audio), 1 / RATE) - 3000) > 300] = 0
    alone = np.fft.irfft(spectrum, len(audio))[int(start * RATE) : int(end * RATE)]
    return 10 * np.log10(frame_powers(alone.astype(np.float32), RATE).max()) - 0.691


@pytest.mark.parametrize(
    ("description", "stock"),
    [
        ("A knock at the door.", "knock at the door"),
        ("Loud knocking", "knock at the door"),
        ("The door slams", "door slams"),
        ("the phone is ringing", "telephone rings"),
        ("Waves crash on the shore", "waves"),
        ("A door creaks", None),
        ("door", None),
        ("He knocks over a lamp", None),
        ("radio waves", None),
        ("church bell", None),
        ("winds the clock", None),
    ],
)
def test_a_cue_gets_the_right_built_in_sound_or_none(description, stock):
    assert read_cue(Cue("sfx", description)).stock == stock


def test_every_built_in_effect_answers_to_its_name_and_is_audible():
    assert set(STOCK_EFFECTS) <= EFFECTS.keys()
    for name, make in EFFECTS.items():
        assert read_cue(Cue("sfx", name)).stock == name
        assert loudness(make(), RATE) > -40


def test_a_stop_is_told_from_a_sound():
    assert is_stop(Cue("sfx", "The rain stops"), [Cue("sfx", "steady rain")])
    assert is_stop(Cue("music", "fades out"), [])
    for words in ("ends", "The music fades.", "theme ends", "fades away", "stopped"):
        assert is_stop(Cue("music", words), [Cue("music", "theme under")])
    assert not is_stop(Cue("music", "end theme"), [Cue("music", "theme under")])
    assert not is_stop(Cue("sfx", "A car stops"), [Cue("sfx", "steady rain")])


def test_music_leads_in_then_stays_well_under_every_line(show, hear):
    save_whistle(show.folder / "sounds" / "Low-Strings.wav", 30)
    audio, lines = hear("MUSIC: low strings\n\n" + LINES)
    assert lines[0]["start"] > 4
    assert whistle_lufs(audio, 0.5, 3.5) > -20
    for line in lines:
        assert -50 < whistle_lufs(audio, line["start"], line["end"]) < -16 - 15
    assert len(audio) / RATE < lines[-1]["end"] + 1
    assert np.abs(audio[-50:]).max() < 1e-3


def test_a_bed_loops_until_it_is_stopped(show, hear):
    save_whistle(show.folder / "sounds" / "traffic.wav", 2)
    audio, lines = hear(f"SFX: traffic, under\n\n{LINES}SFX: the traffic stops\n\n{LINES}")
    assert lines[0]["start"] < 0.5
    assert whistle_lufs(audio, lines[1]["start"], lines[1]["end"]) > -50
    assert whistle_lufs(audio, lines[3]["start"], lines[3]["end"]) < -65


def test_an_effect_has_its_own_time_and_the_closing_theme_plays_out(hear):
    audio, lines = hear(f"{LINES}SFX: knock at the door\n\n{LINES}MUSIC: closing theme\n")
    between = audio[int(lines[1]["end"] * RATE) : int(lines[2]["start"] * RATE)]
    assert len(between) > 0.9 * RATE and np.abs(between).max() > 0.05
    assert loudness(audio[int((lines[-1]["end"] + 0.2) * RATE) :], RATE) > -26


def test_a_cue_that_nothing_supplies_is_reported_and_left_out(hear, events):
    plain, _ = hear(LINES * 2)
    audio, _ = hear(f"{LINES}SFX: a goat sneezes\n\n{LINES}")
    assert np.array_equal(audio, plain)
    assert any(isinstance(event, Notice) and "goat" in event.message for event in events)


def test_changing_music_gaps_or_levels_speaks_nothing_again(hear, configure):
    before, _ = hear(LINES)
    ToneVoice.heard.clear()
    configure("[audio]\ngap_ms = 500\nduck_lu = 30\nloudness_lufs = -19")
    after, _ = hear("MUSIC: theme\n\n" + LINES)
    assert len(after) > len(before) and not ToneVoice.heard


def test_lines_without_words_leave_no_trace_but_their_pause(hear):
    _, lines = hear("ANN\nWell.\n\nBOB\n...\n\nANN\n(laughs)\n\nBOB\nQuite.\n")
    assert [line["text"] for line in lines] == ["Well.", "Quite."]
    assert lines[1]["start"] - lines[0]["end"] > 0.5
