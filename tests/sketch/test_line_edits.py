import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from twohander.api.edit import Change, Stale, change_lines, editable, replace_script, undo
from twohander.api.edit.splice import spliced
from twohander.core.errors import BadInput
from twohander.core.script import Line, Script
from twohander.core.scripts import parse_script, read_script
from twohander.formats.sketch.editor import Note, lines_meant
from twohander.store.episodes import Episode

SCRIPT = """Title:   Café

/* my plan:
   keep it short */
INT. SHOP - DAY

ANN [[check the name]]
(softly)
Is this   the *café*?
(beat)
It looks shut.


@Bo
It is shut. [[too blunt?]]

(pause 2s)

SFX: door

ANN
Then why are you in it? /* cut
this? */

BO ^
I live here."""


@pytest.fixture
def episode(show, tmp_path):
    (source := tmp_path / "cafe.fountain").write_text(SCRIPT, encoding="utf-8")
    return Episode(show.render(source, audio=False).dir)


@pytest.fixture
def do(show, episode):
    def call(function, *arguments, **more):
        async def work(run):
            return function(run, episode, *arguments, **more)

        return show.run(work)

    return call


@pytest.mark.parametrize(
    ("change", "old", "new"),
    [
        (Change(2, text="Closed."), "It is shut. [[too blunt?]]", "Closed.\n[[too blunt?]]"),
        (Change(4, delivery="(proudly)"), "I live", "(proudly)\nI live"),
        (Change(1, retake=True), "ANN [[check", "ANN [[take 2]]\n[[check"),
        (Change(2, speaker="ann"), "@Bo\n", "ANN\n"),
        (Change(3, delete=True), "ANN\nThen why are you in it? /* cut\nthis? */\n\n", ""),
        (Change(4, delete=True), "\n\nBO ^\nI live here.", ""),
    ],
)
@pytest.mark.parametrize(
    ("encoding", "mark", "newline"),
    [("utf-8", "", "\n"), ("utf-16-le", "\ufeff", "\r\n"), ("cp1252", "", "\r\n")],
)
def test_every_other_byte_stays(do, episode, change, old, new, encoding, mark, newline):
    def saved(text):
        return (mark + text.replace("\n", newline)).encode(encoding)

    episode.script.write_bytes(saved(SCRIPT))
    edited = do(change_lines, [change])
    assert episode.script.read_bytes() == saved(SCRIPT.replace(old, new))
    assert edited.revision.read_bytes() == saved(SCRIPT)
    assert len(edited.changes) == 1
    do(undo)
    assert episode.script.read_bytes() == saved(SCRIPT)


def test_new_words_keep_the_note_and_survive_an_old_encoding(do, episode):
    episode.script.write_bytes(SCRIPT.encode("cp1252"))
    do(change_lines, [Change(1, text="Łódź? (beat) Really?")])
    line = read_script(episode.script).lines[0]
    assert (line.text, line.phrases[0].delivery) == ("Łódź? Really?", "softly")


def test_a_line_given_back_as_shown_changes_nothing(do, episode):
    shown = editable(read_script(episode.script).lines[0])
    assert do(change_lines, [Change(1, text=shown)]).revision is None


def test_undo_steps_back_and_loses_nothing(do, episode):
    do(change_lines, [Change(2, text="One.")])
    second = do(change_lines, [Change(2, text="Two.")])
    assert "-One.\n+Two." in second.diff.read_text(encoding="utf-8")
    assert "Two." in do(undo).revision.read_text(encoding="utf-8")
    assert "One." in do(undo).revision.read_text(encoding="utf-8")
    assert episode.script.read_text(encoding="utf-8") == SCRIPT
    with pytest.raises(BadInput, match="nothing to undo"):
        do(undo)


def test_a_script_that_changed_meanwhile_is_left_alone(do, episode):
    seen = do(change_lines, [Change(2, retake=True)]).digest
    do(change_lines, [Change(2, retake=True)], seen=seen)
    with pytest.raises(Stale):
        do(change_lines, [Change(2, delete=True)], seen=seen)
    assert read_script(episode.script).lines[1].take == 3


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (Change(9, retake=True), "1 to 4"),
        (Change(1, move_to=0), "no line 0"),
        (Change(1), "Say what to do"),
        (Change(1, text=" (sighs) "), "no words"),
        (Change(1, text="Hi.", delete=True), "Choose one"),
        (Change(1, speaker=" "), "needs a name"),
    ],
)
def test_one_bad_change_stops_them_all(do, episode, bad, message):
    with pytest.raises(BadInput, match=message):
        do(change_lines, [Change(2, text="Fine."), bad])
    assert episode.script.read_text(encoding="utf-8") == SCRIPT
    assert not (episode.folder / "revisions").exists()


def test_an_unreadable_script_is_refused(do, episode):
    with pytest.raises(BadInput, match="empty"):
        do(replace_script, "\n")
    assert episode.script.read_text(encoding="utf-8") == SCRIPT


@pytest.mark.parametrize("text", [SCRIPT, "Ann: One.\nBo: Two.\nAnn: Three.\nBo: Four.\n"])
@settings(max_examples=25)
@given(line=st.integers(1, 4), to=st.integers(1, 4), words=st.text("aZ #!@:^\n.é", max_size=12))
def test_any_line_can_be_reworded_and_moved(text, line, to, words):
    change = Change(line, text=f"So {words}", move_to=to)
    before = parse_script(text, "a")
    expected = [each.text for each in before.lines]
    del expected[line - 1]
    expected.insert(to - 1, change.applied(before).text)
    assert [each.text for each in parse_script(spliced(text, change), "a").lines] == expected


@pytest.mark.parametrize(
    ("words", "meant"),
    [("lines 2 and 5", [2, 5]), ("line 2 and line 5", [2, 5]), ("lines 1, 3-5", [1, 3, 4, 5])],
)
def test_a_list_of_lines_is_not_a_range(words, meant):
    script = Script("", tuple(Line.of("Ann", "Words.") for _ in range(6)))
    assert lines_meant(script, Note(f"Make {words} ruder")) == meant
