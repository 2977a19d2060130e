"""From the scores of real pieces and their fakes to a trial's result."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from twohander.critic.calibration import Comparison, Trial
from twohander.critic.separation import gap_interval

Scores = Sequence[tuple[str, float | None]]
"""A kind of fake, and what one of that kind scored."""


def compared(scored: Sequence[tuple[float | None, Scores]]) -> list[Comparison]:
    real = [score for score, _ in scored if score is not None]
    by_kind = defaultdict(list)
    for _, fakes in scored:
        for kind, score in fakes:
            if score is not None:
                by_kind[kind].append(score)
    return [Comparison.of(kind, real, fakes) for kind, fakes in by_kind.items() if real]


def marked_trial(
    layer: str,
    model: str,
    fingerprint: str,
    scored: Sequence[tuple[float | None, Scores]],
    apart: list[Comparison],
) -> Trial:
    everything = [s for real, fakes in scored for s in (real, *(score for _, score in fakes))]
    pairs = [
        (real, fmean(known))
        for real, fakes in scored
        if real is not None and (known := [score for _, score in fakes if score is not None])
    ]
    gap, low, high = gap_interval(pairs) if pairs else (0, 0, 0)
    return Trial(
        layer=layer,
        model=model,
        fingerprint=fingerprint,
        asked=len(everything),
        unscored=everything.count(None),
        real=[real for real, _ in scored if real is not None],
        damaged=compared(scored),
        apart=apart,
        gap=(round(gap, 3), round(low, 3), round(high, 3)) if len(pairs) > 1 else None,
    )
