"""Audio, with what should be heard in it and when."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from twohander.audio.samples import decode_blocks, silence
from twohander.core.clock import clock
from twohander.core.script import Cue, Line, Pause, Script
from twohander.core.speech import Samples
from twohander.core.spoken import speakable
from twohander.core.transcript import Heard
from twohander.core.verdict import Finding, Severity

_TOUCHING_SECONDS = 0.02


@dataclass(frozen=True)
class Spot:
    """A line, and where it lies in seconds."""

    line: Line
    words: str
    """As the voice was asked to say them."""
    start: float
    end: float
    pause_before: float = 0.0
    """The most silence that the script asks for between the last line and this one."""
    pause_after: float = 0.0
    """The same after it, for the last line only."""
    after_cue: bool = False
    """Music or an effect may be heard before it."""

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def moved(self, seconds: float) -> "Spot":
        return replace(self, start=self.start + seconds, end=self.end + seconds)

    def finding(self, rule: str, message: str, severity: Severity = "error") -> Finding:
        place = f"{self.line.speaker} at {clock(self.start)}"
        return Finding(f"audio-{rule}", self.line.row, f"{place}: {message}", severity)


@dataclass(frozen=True)
class Recording:
    audio: Path | bytes
    spots: tuple[Spot, ...]
    """In order of their starts."""
    language: str = "en"
    target_lufs: float = -16.0
    gap_seconds: float = 0.2
    """The show's median gap."""

    @cached_property
    def overlapped(self) -> frozenset[Spot]:
        """Two voices at once can be neither transcribed nor told apart."""
        found: set[Spot] = set()
        latest = None
        for spot in self.spots:
            if latest and spot.start < latest.end - _TOUCHING_SECONDS:
                found |= {latest, spot}
            latest = max(latest or spot, spot, key=lambda each: each.end)
        return frozenset(found)

    @property
    def solos(self) -> list[Spot]:
        return [spot for spot in self.spots if spot not in self.overlapped]

    def cut(self, spans: Sequence[tuple[float, float]], rate: int) -> Iterator[Samples]:
        """Each span of seconds, in order of their starts, without holding the whole audio."""
        blocks, held, position = decode_blocks(self.audio, rate), silence(0), 0
        for start, end in spans:
            first, last = max(0, round(start * rate)), round(end * rate)
            pieces, reach = [held], position + len(held)
            while reach < last and (block := next(blocks, None)) is not None:
                if reach <= first:
                    pieces, position = [], reach
                pieces.append(block)
                reach += len(block)
            held = np.concatenate(pieces)
            clip = held[first - position : last - position]
            yield np.pad(clip, (0, last - first - len(clip)))
            passed = min(first - position, len(held))
            held, position = held[passed:], position + passed

    def clips(self, spots: Sequence[Spot], rate: int) -> Iterator[tuple[Spot, Samples]]:
        return zip(spots, self.cut([(spot.start, spot.end) for spot in spots], rate), strict=True)

    def passages(self, seconds: float) -> list[list[Spot]]:
        """Runs of whole lines, each no longer than `seconds` unless one line is."""
        runs: list[list[Spot]] = []
        for spot in self.spots:
            if not runs or spot.end - runs[-1][0].start > seconds:
                runs.append([])
            runs[-1].append(spot)
        return runs


def place_lines(
    script: Script,
    heard: Sequence[Heard],
    language: str,
    pronounce: Mapping[str, str],
) -> tuple[Spot, ...] | None:
    """None if the transcript is not of this script, or its times are out of order."""
    spots: list[Spot] = []
    pause, after_cue = 0.0, False
    for element in script.elements:
        if isinstance(element, Pause):
            pause += element.seconds
        after_cue |= isinstance(element, Cue)
        if not isinstance(element, Line):
            continue
        said = (speakable(phrase.text, language, pronounce) for phrase in element.phrases)
        words = " ".join(filter(None, said))
        # A pause at either end of a line is heard outside it, so the line and the gaps share it.
        own = element.pause_seconds
        due = heard[len(spots)] if len(spots) < len(heard) else None
        if due and (due.speaker, due.text) == (element.speaker, element.text):
            if not (spots[-1].start if spots else 0) <= due.start < due.end:
                return None
            spots.append(Spot(element, words, due.start, due.end, pause + own, 0, after_cue))
            pause, after_cue = 0.0, False
        elif words:
            return None
        pause += own
    if not spots or len(spots) != len(heard):
        return None
    return (*spots[:-1], replace(spots[-1], pause_after=pause))
