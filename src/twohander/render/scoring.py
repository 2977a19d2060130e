"""Lays cues on the timeline, at a level that speech can be heard over."""

from dataclasses import dataclass, field

import numpy as np

from twohander.audio.bed import Bed
from twohander.audio.level import amplitude, frame_powers, gated_loudness
from twohander.audio.mix import Mixer
from twohander.audio.samples import RATE, to_samples
from twohander.core.cues import LEAD_SECONDS, Wish, read_cue, silences
from twohander.core.script import Cue
from twohander.core.settings.show import AudioSettings
from twohander.core.speech import Samples
from twohander.render.timeline import Timeline

_AMBIENCE_BELOW_LU = 22
_ROOM_TONE_BELOW_LU = 32
_LONGEST_PLAY_OUT_SECONDS = 20


@dataclass
class Scoring:
    timeline: Timeline
    mixer: Mixer
    settings: AudioSettings
    _laid: list[tuple[Cue, Wish, Bed]] = field(default_factory=list)

    def lay(self, cue: Cue, samples: Samples | None) -> None:
        """New music takes over from the old. `samples` is None for a cue that only stops."""
        wish, now = read_cue(cue), self.timeline.now
        self._laid = [laid for laid in self._laid if laid[2].end > now and laid[2].stop is None]
        for earlier, its_wish, bed in self._laid:
            replaced = cue.kind == earlier.kind == "music" or (wish.under and wish == its_wish)
            if silences(cue, earlier) if samples is None else replaced:
                bed.stop = now
        if samples is not None:
            lead = 0 if wish.under else min(len(samples), to_samples(LEAD_SECONDS[cue.kind]))
            levelled, ducked = self._levelled(cue, wish, samples)
            bed = Bed(self.timeline.hold(lead), levelled, ducked, wish.under)
            self._laid.append((cue, wish, bed))
            self.mixer.add_bed(bed)

    def finish(self) -> None:
        """A cue after the last line plays out. All others fade with the last words."""
        now = self.timeline.now
        last_words = max((placed.end for placed in self.timeline.heard), default=0)
        for _, _, bed in self._laid:
            if bed.start >= last_words and not bed.loops:
                end = int(min(bed.end, bed.start + to_samples(_LONGEST_PLAY_OUT_SECONDS)))
                self.timeline.ring_until(end)
                bed.stop = end if bed.stop is None else bed.stop
            elif bed.stop is None:
                bed.stop = now

    def _levelled(self, cue: Cue, wish: Wish, samples: Samples) -> tuple[Samples, float]:
        below = self.settings.sound_below_lu
        if wish.under and cue.kind == "sfx":
            below = _ROOM_TONE_BELOW_LU if wish.stock == "room tone" else _AMBIENCE_BELOW_LU
        measured = gated_loudness(powers := frame_powers(samples, RATE))
        # By its loudest stretch, so that a swell never rises over a line.
        swell = np.convolve(powers, np.full(4, 0.25)).max()
        swell_lu = max(0, 10 * np.log10(swell) - 0.691 - measured)
        gain = amplitude(self.settings.loudness_lufs - below - measured)
        gain = min(gain, 1 / float(np.abs(samples).max()))
        ducked = amplitude(min(0, below - self.settings.duck_lu - swell_lu))
        return samples * np.float32(gain), ducked
