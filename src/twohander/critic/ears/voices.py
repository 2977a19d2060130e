"""Whether the speakers can be told apart, and each line is in its speaker's voice."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import median

from twohander.backends.listening.voiceprint import Voiceprint, pitch
from twohander.backends.listening.windows import LISTENING_RATE
from twohander.core.verdict import Finding
from twohander.critic.ears.reading import Reading, ramp
from twohander.critic.ears.recording import Recording, Spot

_FEWEST_KNOWN_SECONDS = 3.0
_FEWEST_LINE_SECONDS = 0.15
_ONE_WORD_SECONDS = 0.5
"""A lone "No." is unlike anyone's usual speech, so only its likeness to another counts."""
# Separations of voiceprints.
_ALIKE, _STRANGE, _DOUBTFUL = 1.2, 2.3, 1.6
_LIKELIER = 3.0
_ODD_SEMITONES = 5.0


@dataclass(frozen=True)
class _Sample:
    voice: Voiceprint
    hertz: float | None


def read_voices(recording: Recording) -> Reading:
    samples = {
        spot: _Sample(Voiceprint.of(clip), pitch(clip))
        for spot, clip in recording.clips(recording.solos, LISTENING_RATE)
    }
    # A stray line would blur its speaker's print, so the second round goes without the suspects.
    suspects = _strays(samples, samples)
    trusted = {spot: sample for spot, sample in samples.items() if spot not in suspects}
    findings = [spot.finding("voice", fault) for spot, fault in _strays(samples, trusted).items()]
    voices, pitches = _known(_speakers(trusted)), _pitches(trusted)
    apart = {(a, b): voices[a].separation(voices[b]) for a, b in combinations(voices, 2)}
    for (one, other), separation in apart.items():
        if separation < _ALIKE:
            row = next(spot.line.row for spot in samples if spot.line.speaker == other)
            message = f"{one} and {other} sound alike. Give one of them another voice."
            findings.append(Finding("audio-alike", row, message))
    note = "".join(f"{speaker} {hertz:.0f} Hz. " for speaker, hertz in pitches.items())
    nearest = min(apart.values(), default=math.inf)
    note += f"The nearest voices are {nearest:.1f} deviations apart." * bool(apart)
    quality = ramp(nearest, -1, 3)
    return Reading.of("voices", quality, note.strip(), findings, recording.spots[-1].end)


def _strays(samples: Mapping[Spot, _Sample], trusted: Mapping[Spot, _Sample]) -> dict[Spot, str]:
    voices, pitches, strays = _speakers(trusted), _pitches(trusted), {}
    for spot, sample in samples.items():
        speaker, heard = spot.line.speaker, sample.voice
        own = voices.get(speaker, Voiceprint.empty())
        own = own - heard if spot in trusted else own
        if own.seconds < _FEWEST_KNOWN_SECONDS or heard.seconds < _FEWEST_LINE_SECONDS:
            continue
        strangeness, [at_home] = own.separation(heard), own.likelihoods([heard])
        rivals = {
            name: other.likelihoods([heard])[0] - at_home
            for name, other in _known(voices).items()
            if name != speaker and own.separation(other) >= _ALIKE
        }
        rival = max(rivals, key=rivals.__getitem__, default="")
        usual = pitches.get(speaker)
        semitones = abs(12 * math.log2(sample.hertz / usual)) if sample.hertz and usual else 0
        if rival and rivals[rival] > _LIKELIER and voices[rival].separation(heard) < strangeness:
            strays[spot] = f"this sounds like {rival}."
        elif semitones > _ODD_SEMITONES and strangeness > _DOUBTFUL and heard.seconds > 1:
            strays[spot] = f"another voice, at {sample.hertz:.0f} Hz in place of {usual:.0f}."
        elif strangeness > _STRANGE and heard.seconds > _ONE_WORD_SECONDS:
            strays[spot] = "this is not the voice of the speaker's other lines."
    return strays


def _known(voices: Mapping[str, Voiceprint]) -> dict[str, Voiceprint]:
    return {name: voice for name, voice in voices.items() if voice.seconds >= _FEWEST_KNOWN_SECONDS}


def _speakers(samples: Mapping[Spot, _Sample]) -> dict[str, Voiceprint]:
    voices: dict[str, Voiceprint] = {}
    for spot, sample in samples.items():
        voices[spot.line.speaker] = voices.get(spot.line.speaker, Voiceprint.empty()) + sample.voice
    return voices


def _pitches(samples: Mapping[Spot, _Sample]) -> dict[str, float]:
    heard: dict[str, list[float]] = {}
    for spot, sample in samples.items():
        if sample.hertz:
            heard.setdefault(spot.line.speaker, []).append(sample.hertz)
    return {speaker: median(hertz) for speaker, hertz in heard.items()}
