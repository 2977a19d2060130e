"""Dead air, and lines that are gabbled or drawn out."""

from bisect import bisect_right
from itertools import pairwise
from statistics import median

import numpy as np

from twohander.core.delivery import read_delivery
from twohander.core.languages import is_english
from twohander.core.verdict import Finding
from twohander.critic.ears.meter import FRAMES_PER_SECOND, Meter
from twohander.critic.ears.reading import Reading, ramp
from twohander.critic.ears.recording import Recording, Spot

DEAD_AIR_SECONDS = 1.2
_SILENT_BELOW_SPEECH_DB = 35
_USUAL_GAP_SECONDS = 0.2
# The longest gap that the renderer leaves, in median gaps.
_LONGEST_GAP = 4.5
_FEWEST_LETTERS = 40
_ODD_PACE = 1.7


def read_pacing(recording: Recording, meter: Meter) -> Reading:
    spots = recording.spots
    findings = [*_dead_air(recording, meter), *_odd_paces(recording)]
    spoken = sum(spot.seconds for spot in spots)
    gaps = [after.start - before.end for before, after in pairwise(spots)]
    gap = median(gaps or [_USUAL_GAP_SECONDS])
    quality, note = ramp(gap, 2.5, 0.5), f"The median gap is {1000 * gap:.0f} ms."
    # What a word is, and how many make a minute, differs from one language to the next.
    if is_english(recording.language):
        pace = 60 * sum(len(spot.words.split()) for spot in spots) / spoken
        quality *= ramp(pace, 50, 140) * ramp(pace, 320, 200)
        note = f"{pace:.0f} words a minute. {note}"
    return Reading.of("pacing", quality, note, findings, meter.seconds)


def _dead_air(recording: Recording, meter: Meter) -> list[Finding]:
    """A silence between two lines is put down to the one that comes late."""
    spots, findings = recording.spots, []
    ends = np.maximum.accumulate([spot.end for spot in spots]).tolist()
    silent = meter.levels < np.quantile(meter.levels, 0.9) - _SILENT_BELOW_SPEECH_DB
    edges = np.flatnonzero(np.diff(silent, prepend=False, append=False)) / FRAMES_PER_SECOND
    for start, end in edges.reshape(-1, 2):
        number = min(bisect_right(ends, start + 0.1), len(spots) - 1)
        spot = spots[number]
        if start >= ends[-1] - 0.1:
            asked, where = spot.pause_after + 0.6, "after the last line"
        elif start > spot.start:
            asked, where = spot.line.pause_seconds, "in the line"
        else:
            longer_gaps = _LONGEST_GAP * max(0, recording.gap_seconds - _USUAL_GAP_SECONDS)
            asked, where = spot.pause_before + _lead(spot) + longer_gaps, "before the line"
        if end - start > asked + DEAD_AIR_SECONDS:
            findings.append(spot.finding("dead-air", f"{end - start:.1f} s of silence {where}."))
    return findings


def _lead(spot: Spot) -> float:
    return max(0, read_delivery(spot.line.phrases[0].delivery).lead_seconds)


def _odd_paces(recording: Recording) -> list[Finding]:
    """Against the speaker's own usual pace. Short lines vary too much to judge."""
    paces: dict[str, dict[Spot, float]] = {}
    for spot in recording.spots:
        letters = sum(map(str.isalnum, spot.words))
        if letters >= _FEWEST_LETTERS and not spot.line.pause_seconds:
            asked = np.mean([read_delivery(phrase.delivery).pace for phrase in spot.line.phrases])
            paces.setdefault(spot.line.speaker, {})[spot] = letters / spot.seconds / float(asked)
    findings = []
    for own in paces.values():
        usual = median(own.values())
        for spot, pace in own.items():
            if not 1 / _ODD_PACE < pace / usual < _ODD_PACE:
                message = f"spoken at {pace / usual:.1f} times this voice's usual pace."
                findings.append(spot.finding("pace", message, "warning"))
    return findings
