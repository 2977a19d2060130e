"""Feeds each of our parsers mutated files, and long runs of one fragment.

    python benchmarks/fuzz.py [--cases 2000] [--seed 0] [--only PARSER...]

It prints each distinct crash, and each input whose time grows faster than its length.
A `TwohanderError` is a right answer.
"""

import argparse
import math
import re
import signal
import sys
import tempfile
import time
import traceback
from datetime import date
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).parents[1] / "tests" / "sources"))

from source_files import docx, paragraph

from twohander import TwohanderError
from twohander.api.edit.changes import Change
from twohander.api.edit.splice import spliced
from twohander.core.cues import read_cue
from twohander.core.debrief import Edition
from twohander.core.delivery import read_delivery
from twohander.core.script import Cue
from twohander.core.scripts import parse_script, parse_speech, write_fountain
from twohander.core.settings.file import read_settings
from twohander.core.settings.schedules import split_command
from twohander.core.spoken import speakable, split_to_fit
from twohander.critic.calibration import shipped
from twohander.critic.climb.lessons import with_lesson
from twohander.critic.dialogue import Dialogue
from twohander.critic.lint import lint
from twohander.formats.sketch.concept import read_concept
from twohander.store.conversation_log import ConversationFile
from twohander.store.debriefs.layout import parse_debrief, write_debrief
from twohander.writing.memory import notes_in, remembered
from twohander.writing.news.items import parse_feed
from twohander.writing.notes.entries import parse_notes
from twohander.writing.notes.note import Calendar
from twohander.writing.sources import material_from_text, unsupported
from twohander.writing.sources.readers import BY_SUFFIX
from twohander.writing.turns import clean_turn

DAY = date(2027, 1, 2)
FOUNTAIN = """Title: A
Author: B

# One

MUSIC: theme under

INT. ROOM - DAY

@Ann
(softly)
Hello *there*. [[take 2]]
(pause 1.5s)
Again.

BOB ^
No /* cut */ way.

> THE END <
"""
LABELLED = "[00:01] **Ann** (laughs): Hi — there.\nBob: [beat] No.\nAnn: <b>Yes</b>\n"
TRANSCRIPT = (
    '{"title": "A", "lines": [{"speaker": "Ann", "text": "Hi."}, {"speaker": "B", "text": "No"}]}'
)
PROSE = (
    'Dr. Lee paid $3.5m (about €1,200.50), 15-20% on 2027-01-02 at 9:30pm, "two and a half"'
    " times the 3rd of 1/2 kg at 5°C, e.g. v1.2.3, a@b.org, https://a.org/b, Henry VIII, 1990s."
)
NOTES = (
    "---\ntags: a\n---\n# 2027-01-01\n- [x] 09:30 Did [[it|that]]\n  - TODO 11pm: more\n```\nx\n```"
)
MARKDOWN = (
    f"---\ntitle: A\n---\n# A\n\n{PROSE}\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n> - *x* [y](z)"
)
DEBRIEF = (
    "---\nmodels: a\n---\n\n## Transcript\n\n**Ann (Turn 1):**\n\nHi.\n\n---\n\n## Synthesis\n\n"
    "### Action Items\n\n- [ ] Go (2027-01-01: “went”) · open since 2027-01-01, 1 day\n"
)
CONCEPT = (
    'title = "A"\npremise = "B"\ncast = [{name = "Ann", role = "a", wants = "b", voice = "male"},'
    ' {name = "Bob", role = "a", wants = "b", voice = "female"}]\n'
    '[[scenes]]\ntitle = "A"\nbeats = ["b"]\n'
)
SETTINGS = (
    'language = "en"\nsite_url = "https://a.org/"\naudio.gap_ms = 300\n[[guests]]\nname = "A"\n'
    '[[schedules]]\nname = "a"\nwhen = "0 7 * * 1"\ncommand = "talk a"\ntime_zone = "Asia/Tokyo"\n'
    '[debrief]\nday_starts_at = "04:00"\n[pronounce]\nSQL = "sequel"\n'
)
RSS = (
    '<rss version="2.0"><channel><item><title>A &lt;b&gt;B&lt;/b&gt;</title><link>/a</link>'
    "<description>&lt;p&gt;C&lt;/p&gt;</description><pubDate>Sat, 02 Jan 2027 10:00:00 GMT"
    "</pubDate></item></channel></rss>"
)
JSON_FEED = '{"items": [{"title": "A", "url": "https://a.org", "date": "2027-01-02T10:00:00"}]}'
LOG = '{"speaker": "Ann", "text": "Hi.", "citations": ["a"]}\n{"kind": "end", "text": "silence"}\n'
MEMORY = "Mine.\n\n## Bees <!-- episode a -->\n- Position: b\n- Keep it short. (+1.50)\n"
SPLINTERS = (
    *"()[]{}<>*_#@^~`|\\/\"'“”.,:;!?$%&=+-–— \t\n\r0a9A",
    *("\n\n", "[[", "]]", "/*", "...", "\0", "\x1c", "\u2028", "\ufeff", "\u0301", "²", "٣", "İ"),
    *("😀", "語", "9" * 30, "9" * 5000, "1e999", "-1", "0001", "9999", "nan", "null", "\\ud800"),
)
SCRATCH = tempfile.TemporaryDirectory()


def saved(text):
    (path := Path(SCRATCH.name, "file")).write_bytes(text.encode())
    return path


def script(text, name):
    """What is written has to read back."""
    parsed = parse_script(text, name)
    again = parse_script(write_fountain(parsed), "again.fountain")
    assert [line.text for line in again.lines] == [line.text for line in parsed.lines]
    lint(Dialogue(parsed), shipped().yardstick.limits, "sketch")


def command(text):
    try:
        split_command(text)
    except ValueError as error:
        raise TwohanderError from error


PARSERS = {
    "fountain": (FOUNTAIN, lambda text: script(text, "a.fountain")),
    "labelled": (LABELLED, lambda text: script(text, "a.txt")),
    "transcript": (TRANSCRIPT, lambda text: script(text, "a.json")),
    "edit": (FOUNTAIN, lambda text: spliced(text, Change(1, text="New.", move_to=2))),
    "speech": (LABELLED + PROSE, lambda text: parse_speech("Ann", text)),
    "spoken": (PROSE, lambda text: split_to_fit(speakable(text, "en", {"SQL": "sequel"}), 200)),
    "directions": ("very softly, beat", lambda t: (read_delivery(t), read_cue(Cue("sfx", t)))),
    "turn": (LABELLED + PROSE, lambda text: clean_turn(text, "Ann", ["Bob"], cut_off=True)),
    "claims": (PROSE, lambda text: unsupported(text, material_from_text("a", PROSE))),
    "markdown": (MARKDOWN, lambda text: material_from_text("a.md", text)),
    "plain": (MARKDOWN, lambda text: BY_SUFFIX[".txt"](text.encode(), "a.txt")),
    "docx": (paragraph("A", "Heading1") * 2, lambda text: BY_SUFFIX[".docx"](docx(text), "a")),
    "notes": (NOTES, lambda text: parse_notes(text, DAY, Calendar(DAY))),
    "debrief": (DEBRIEF, lambda text: write_debrief(parse_debrief(text, Edition(DAY)))),
    "concept": (CONCEPT, lambda text: read_concept(text, "concept.toml")),
    "settings": (SETTINGS, lambda text: read_settings(saved(text))),
    "rss": (RSS, lambda text: parse_feed(text.encode(), "https://a.org/feed")),
    "json-feed": (JSON_FEED, lambda text: parse_feed(text.encode(), "a.json")),
    "log": (LOG, lambda text: ConversationFile(saved(text)).read()),
    "memory": (MEMORY, lambda text: notes_in(remembered(text, "b", "A", ["B"], 300))),
    "lessons": (MEMORY, lambda text: with_lesson(text, "A.", 1)),
    "command": ('talk "A b" --source C:\\a.pdf', command),
}


def mutated(text, chance):
    pieces = re.findall(r"\w+|.", text, re.DOTALL)
    for _ in range(chance.randint(1, 5)):
        at = chance.randrange(len(pieces) + 1)
        new = chance.choices((*SPLINTERS, *pieces), k=chance.randint(0, 3))
        pieces[at : at + chance.choice((0, 0, 1, 1, 4))] = new
    return "".join(pieces)


def attempt(name, parse, text, known):
    """Seconds of processor time."""
    began = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 2)
    try:
        parse(text)
    except TwohanderError:
        pass
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "twohander" in frame.filename] or frames
        if (place := f"{Path(ours[-1].filename).name}:{ours[-1].lineno}") not in known:
            known.add(place)
            shown = re.sub(r"(.{1,12}?)\1{20,}", r"<\1 repeated>", text, flags=re.DOTALL)
            print(f"{name}: {error!r:.100} at {place}\n    {shown!r:.600}", flush=True)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - began


def too_slow(*_):
    raise Exception("over 2 s")


def pump(name, sample, parse, chance, known):
    at = chance.randrange(len(sample) + 1)
    fragment = chance.choice((sample[at : at + chance.randint(1, 6)], chance.choice(SPLINTERS)))
    if not 0 < len(fragment) < 10 or fragment in known:
        return
    small, large = (
        sample[:at] + fragment * (n // len(fragment)) + sample[at:] for n in (3000, 12000)
    )
    if (before := attempt(name, parse, small, known)) < 0.004:
        return
    after = math.inf if before > 0.5 else attempt(name, parse, large, known)
    if after > max(0.1, 9 * before):
        known.add(fragment)
        context = sample[max(0, at - 12) : at]
        print(f"{name}: {before:.2f} s, then {after:.2f} s at 4x: {context!r} + many {fragment!r}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", choices=PARSERS, default=list(PARSERS))
    given = parser.parse_args()
    signal.signal(signal.SIGVTALRM, too_slow)
    found = 0
    for name in given.only:
        (sample, parse), chance, known = PARSERS[name], Random(f"{given.seed}{name}"), set()
        parse(sample)
        for case in range(given.cases):
            attempt(name, parse, mutated(sample, chance), known)
            if case % 15 == 0 and len(known) < 3:
                pump(name, sample, parse, chance, known)
        print(f"{name}: done", file=sys.stderr)
        found += len(known)
    print(f"{found} findings in {given.cases * len(given.only):,} cases.")


if __name__ == "__main__":
    main()
