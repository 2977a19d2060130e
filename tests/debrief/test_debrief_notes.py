import os
import subprocess
from datetime import date, time
from zoneinfo import ZoneInfo

import pytest
from debriefing import write
from hypothesis import given, settings
from hypothesis import strategies as st

from twohander.core.errors import BadInput
from twohander.writing.notes import Calendar, Note, condense, read_notes
from twohander.writing.notes.entries import parse_notes
from twohander.writing.notes.signals import kind_of

TODAY, YESTERDAY = date(2025, 3, 11), date(2025, 3, 10)
CALENDAR = Calendar(TODAY)


def read(folder, calendar=CALENDAR):
    return read_notes([folder], calendar, skip=folder / "debriefs").notes


def days(text, day=YESTERDAY, calendar=CALENDAR):
    return [note.day.day for note in parse_notes(text, day, calendar)]


@pytest.mark.parametrize(
    "name",
    [
        "2025-03-10.md",
        "Daily/2025/03-March/2025-03-10-Monday.md",
        "journals/2025_03_10.md",
        "20250310.txt",
        "202503100915 standup.md",
        "2025/03/10.md",
        "2025/March/10.md",
        "March 10th, 2025.md",
        "10 Mar 2025.MD",
        "2025年3月10日.md",
    ],
)
def test_date_spellings(tmp_path, name):
    assert read(write(tmp_path, {name: "Sanded the door."})) == (
        Note(YESTERDAY, "Sanded the door."),
    )


def test_a_word_that_starts_like_a_month_is_no_date(tmp_path):
    assert read(write(tmp_path, {"2025/Marketing 10.md": "No.", "2025/mars 10.md": "Yes."})) == (
        Note(YESTERDAY, "Yes."),
    )


def test_only_the_window_is_read_and_never_copies_or_debriefs(tmp_path):
    names = ("2025-03-08", "2024-03-10", "2025-03-12", "ideas", ".trash/2025-03-10")
    others = {f"{name}.md": "No." for name in (*names, "debriefs/2025-03-10", "bak/2025-03-10")}
    write(tmp_path, others | {"2025-03-09.md": "Yes.", "2025-03-11.md": ""})
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [note.text for note in read(tmp_path)] == ["Yes."]


def test_an_ambiguous_name_is_settled_by_the_vault_or_the_setting(tmp_path):
    write(tmp_path, {"10-03-2025.md": "Sanded the door."})
    with pytest.raises(BadInput, match="date_order"):
        read(tmp_path)
    assert not read(tmp_path, Calendar(TODAY, date_order="month-first"))
    assert read(write(tmp_path, {"25-12-2024.md": ""}))[0].day == YESTERDAY


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_endings(tmp_path, encoding):
    text = "---\r\ntags: [daily]\r\n---\r\n- Met Zoë at the café – “done”.\r\n"
    (tmp_path / "2025-03-10.md").write_bytes(text.encode(encoding))
    assert [note.text for note in read(tmp_path)] == ["Met Zoë at the café – “done”."]


def test_an_unreadable_file_is_remarked_on_and_alone_is_an_error(tmp_path):
    (tmp_path / "2025-03-10.md").write_bytes(b"\0\1\2" * 33)
    with pytest.raises(BadInput, match="2025-03-10"):
        read(tmp_path)
    notebook = read_notes([write(tmp_path, {"2025-03-09.md": "Fine."})], CALENDAR, tmp_path / "x")
    assert len(notebook.notes) == 1 and "2025-03-10.md" in notebook.remarks[0]


def test_entries_keep_their_time_heading_and_mark():
    text = (
        "# 2025-03-10\n## Work\n- 2:15pm Fixed the gate.\n  - It took a while.\n"
        "- [x] Paid rent\n- TODO Call Ida\n```dataview\nLIST\n```\n![[photo.png]]\n"
    )
    assert list(map(str, parse_notes(text, YESTERDAY, CALENDAR))) == [
        "- 14:15 [Work] Fixed the gate.",
        "- 14:15 [Work] It took a while.",
        "- [Work] (done) Paid rent",
        "- [Work] (open) Call Ida",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- 01:15 late\n- 09:00 early", [9, 10]),
        ("- 09:00 early\n- 23:00 late\n- 01:15 later", [10, 10, 10]),
        ("- 18:00 last\n- 09:00 first\n- 01:15 night before", [10, 10, 9]),
        ("- 03:59 night\n- 04:00 dawn", [9, 10]),
        ("- 12:30 am night\n- 12:30 pm lunch", [9, 10]),
        ("- 2:30 dentist", [10]),
        ("## 00:40\nStill at it.", [9]),
    ],
)
def test_work_past_midnight_belongs_to_the_day_it_began(text, expected):
    assert days(text) == expected


def test_the_day_starts_when_the_user_says():
    assert days("- 01:15 late", calendar=Calendar(TODAY, day_starts_at=time(0))) == [10]
    assert days("- 05:00 late", calendar=Calendar(TODAY, day_starts_at=time(6))) == [9]


def test_daylight_saving_moves_the_start_of_the_day():
    calendar = Calendar(TODAY, zone=ZoneInfo("America/New_York"))
    assert days("2025-03-08T08:30Z before the change", date(2025, 3, 8), calendar) == [7]
    assert days("2025-03-09T08:30Z after the change", date(2025, 3, 9), calendar) == [9]


def test_commits_are_the_users_own_on_the_users_clock(tmp_path):
    def git(*arguments, when=""):
        dates = {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        subprocess.run(["git", "-C", tmp_path, *arguments], env=os.environ | dates, check=True)

    calendar = Calendar(TODAY, zone=ZoneInfo("Asia/Tokyo"))
    git("init", "-q")
    git("config", "user.name", "Ida")
    git("config", "user.email", "ida@example.org")
    assert read(tmp_path, calendar) == ()
    for subject, when, *author in (
        ("Too old", "2025-03-01T12:00:00Z"),
        ("Fix the parser", "2025-03-10T16:30:00Z"),
        ("vault backup: today", "2025-03-10T17:00:00Z"),
        ("Not hers", "2025-03-10T18:00:00Z", "--author=Bo <bo@example.org>"),
        ("Add the tests", "2025-03-10T23:00:00Z"),
    ):
        git("commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", subject, *author, when=when)
    assert [(note.day, note.time, note.text) for note in read(tmp_path, calendar)] == [
        (YESTERDAY, "01:30", "Fix the parser"),
        (TODAY, "08:00", "Add the tests"),
    ]


def test_condensing_keeps_the_primary_day_and_what_stands_out():
    routine = [Note(day, f"Checked inbox {n}.") for day in CALENDAR.days for n in range(200)]
    blocker = Note(YESTERDAY, "Waiting on Priya for the keys.")
    kept = condense([*routine, blocker], YESTERDAY, 300)
    assert blocker in kept and {note.day for note in kept} == {YESTERDAY}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Still waiting on Priya.", "blocked"),
        ("No longer blocked on legal.", ""),
        ("Shipped the export.", "finished"),
        ("Shipped the export. No errors.", "finished"),
        ("Shipped nothing.", ""),
        ("Put the report off again.", "slipped"),
    ],
)
def test_kinds_of_entry(text, kind):
    assert kind_of(Note(TODAY, text)) == kind


PIECES = [
    "\n",
    " ",
    "- ",
    "# ",
    "[ ]",
    "```",
    "---",
    "25:61",
    "01:15",
    "2025-03-10T",
    "Z",
    "é",
    ">",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map("".join))
def test_any_text_gives_one_line_entries_near_its_day(text):
    for note in parse_notes(text, YESTERDAY, CALENDAR):
        assert note.text and "\n" not in note.text and abs((note.day - YESTERDAY).days) <= 2


def test_a_banner_of_hashes_is_read(tmp_path):
    (note,) = read(write(tmp_path, {"2025-03-10.md": f"{'#' * 70} Sanded the door."}))
    assert note.text.endswith("Sanded the door.")
