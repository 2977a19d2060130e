"""Finds spikes that speech does not explain."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from twohander.audio.samples import RATE, to_samples
from twohander.core.speech import Samples

_FRAME, _TICK = 1024, 32
_HOP = _FRAME // 2
_NEAR_TICKS = 8
# Low and high hertz, and the least height that counts. The burst of a "t" or a "k" is a small
# click, so in the band of speech a spike must be taller. Above it, most voices have nothing.
_BANDS = ((1_000, 10_000, 0.05), (12_000, 18_000, 0.008))
_PROMINENCE = 3.1


def first_click(samples: Samples) -> float | None:
    """In seconds. `samples` are at `RATE`."""
    window = np.hanning(_FRAME + 1)[:_FRAME].astype(np.float32)
    frames = sliding_window_view(np.pad(samples, (_HOP, 2 * _FRAME)), _FRAME)[::_HOP]
    spectra = np.fft.rfft(frames * window)
    hertz = np.fft.rfftfreq(_FRAME, 1 / RATE)
    for low, high, floor in _BANDS:
        peaks = _whitened_peaks(spectra, *np.searchsorted(hertz, (low, high)))
        near = sliding_window_view(np.pad(peaks, _NEAR_TICKS), 2 * _NEAR_TICKS + 1)
        around = np.maximum(near[:, : _NEAR_TICKS - 1].mean(1), near[:, 1 - _NEAR_TICKS :].mean(1))
        for tick in np.flatnonzero(peaks > _PROMINENCE * (around + floor)):
            outstanding = peaks[tick] > 1.6 * _PROMINENCE * (around[tick] + floor)
            if outstanding or not _is_release(samples, int(tick) * _TICK):
                return float(tick * _TICK / RATE)
    return None


def _is_release(samples: Samples, at: int) -> bool:
    """A consonant's burst has a closed mouth before it, and breath after it."""
    near, far = to_samples(0.003), to_samples(0.04)
    hiss = np.diff(np.take(samples, np.arange(at - far, at + far), mode="clip"))
    before, after = hiss[: far - 4 * near].std(), hiss[far + near :].std()
    return bool(after > 2.5 * before and after > 0.005)


def _whitened_peaks(spectra: np.ndarray, low: int, high: int) -> Samples:
    """Each frame's band, turned down wherever the frames beside it are loud."""
    band = spectra[:, low:high]
    powers = np.pad(band.real**2 + band.imag**2, ((1, 1), (3, 3)), "edge")
    beside = powers[:-2] + powers[2:]
    smooth = sum(beside[:, shift : shift + high - low] for shift in range(7)) / 14
    weights = (smooth + 4e-4) ** -0.7
    flattened = np.zeros_like(spectra)
    flattened[:, low:high] = band * weights * (1.2 / np.mean(weights, axis=1, keepdims=True))
    frames = np.fft.irfft(flattened)
    ticks = np.abs(frames[1:, :_HOP] + frames[:-1, _HOP:]).reshape(-1, _TICK)
    return np.asarray(ticks.max(axis=1))
