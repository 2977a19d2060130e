"""The level of the whole, the balance of the speakers, and lines that cannot be heard."""

from statistics import median

import numpy as np

from twohander.core.verdict import Finding
from twohander.critic.ears.meter import Meter
from twohander.critic.ears.reading import Reading, ramp
from twohander.critic.ears.recording import Recording, Spot
from twohander.render.splice import mean_delivery_gain

_ODD_LEVEL_LU = 6
_OFF_TARGET_LU = 2
_UNBALANCED_LU = 3
_LEAST_DEPTH_DB = 10
_SHORTEST_MASKED_SECONDS = 0.8


def read_loudness(recording: Recording, meter: Meter) -> Reading:
    """Levels are taken as they would be without the delivery notes: a whisper is no fault."""
    levels = {
        spot: meter.loudness(spot.start, spot.end) - mean_delivery_gain([spot.line])
        for spot in recording.spots
    }
    usual = median(levels.values())
    findings = []
    for spot, level in levels.items():
        if level < usual - _ODD_LEVEL_LU:
            findings.append(spot.finding("buried", f"{usual - level:.0f} LU under the others."))
        elif spot in recording.overlapped:
            continue
        elif spot.seconds > _SHORTEST_MASKED_SECONDS and _depth(spot, meter) < _LEAST_DEPTH_DB:
            findings.append(spot.finding("buried", "other sound is nearly as loud as the voice."))
        elif level > usual + _ODD_LEVEL_LU:
            message = f"{level - usual:.0f} LU over the others."
            findings.append(spot.finding("loud", message, "warning"))
    speakers = {
        name: median(level for spot, level in levels.items() if spot.line.speaker == name)
        for name in dict.fromkeys(spot.line.speaker for spot in levels)
    }
    quietest = min(speakers, key=speakers.__getitem__)
    spread = max(speakers.values()) - speakers[quietest]
    whole = meter.loudness(0, meter.seconds)
    off_target = abs(whole - recording.target_lufs)
    if spread > _UNBALANCED_LU:
        row = next(spot.line.row for spot in levels if spot.line.speaker == quietest)
        message = f"{quietest} is {spread:.1f} LU quieter than the loudest speaker."
        findings.append(Finding("audio-balance", row, message))
    if off_target > _OFF_TARGET_LU:
        message = f"The episode is at {whole:.1f} LUFS, not {recording.target_lufs:g}."
        findings.append(Finding("audio-level", 0, message))
    quality = ramp(off_target, 12, 1) * ramp(spread, 12, 1)
    note = f"{whole:.1f} LUFS, with the speakers within {spread:.1f} LU."
    return Reading.of("loudness", quality, note, findings, meter.seconds)


def _depth(spot: Spot, meter: Meter) -> float:
    """Speech falls nearly silent between its sounds. Whatever covers it fills those dips."""
    low, high = np.quantile(meter.between(spot.start, spot.end), [0.05, 0.9])
    return float(high - low)
