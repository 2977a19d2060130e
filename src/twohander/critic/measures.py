"""What the model-free layer measures. Each is a mean over turns, so length earns nothing."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from twohander.critic.dialogue import Dialogue
from twohander.critic.links import Passage
from twohander.critic.ties import Grid, distances, row_means

Values = NDArray[np.float64]
"""One for each turn. Higher is better, and NaN is unmeasured."""


@dataclass(frozen=True)
class Measure:
    asks: str
    least_spread: float
    """A corpus that happens to be uniform must not make the smallest lapse fatal."""
    slack: float
    """How many spreads under the corpus's median a piece is when its mark is 5."""
    steepness: float = 2.3


MEASURES = {
    "order": Measure("Does each line answer the one before it?", 0.05, 2.3),
    "direction": Measure("Does it read better forwards than backwards?", 0.03, 2.5),
    "continuity": Measure("Does it stay on a subject for a few lines, then move on?", 0.03, 2.0),
    "callback": Measure("Do things from early on come back later?", 0.05, 2.3, 1.1),
    "rhythm": Measure("Do long and short lines mix?", 0.06, 3.0),
    "freshness": Measure("Is it free of repeated wording?", 0.03, 3.5),
    "variety": Measure("Do new things keep coming up?", 0.05, 3.2),
    "initiative": Measure("Do lines add something, and not just echo the last?", 0.07, 4.0),
    "turn-taking": Measure("Do the speakers take turns?", 0.035, 3.5),
    "wholeness": Measure("Are the sentences whole and grammatical?", 0.035, 2.6),
    "polish": Measure("Are the lines free of lint findings?", 0.05, 3.0),
}
_NEARBY = 15
_SHORTEST_COUNTED = 3
_RECENT_TERMS = 60


def measure(
    dialogue: Dialogue,
    passages: Sequence[Passage],
    weights: Mapping[str, float],
    blemishes: Sequence[float],
) -> dict[str, Values]:
    turns = dialogue.turns
    links = [passage.links(weights) for passage in passages]
    lengths = np.log([max(_SHORTEST_COUNTED, len(turn.words)) for turn in turns])
    faults = {
        "freshness": _repeats(dialogue),
        "variety": _reuse(dialogue),
        "initiative": [np.nan, *(turn.echoes(before) for before, turn in pairwise(turns))],
        "turn-taking": [turn.follows_itself for turn in turns],
        "wholeness": [1 if turn.garble else 0 if turn.finished else 0.4 for turn in turns],
        "polish": blemishes,
    }
    ranks = np.concatenate([_ranks(grid) for grid in links])
    direction = np.concatenate([_direction(grid) for grid in links])
    continuity = np.concatenate([_continuity(passage) for passage in passages])
    return {
        # Writers differ in which of the three they lean on, so the sum is steadier than any.
        "order": ranks + (direction + np.nan_to_num(continuity)) / 2,
        "direction": direction,
        "continuity": continuity,
        "callback": np.repeat([passage.callback for passage in passages], list(map(len, links))),
        # A line's length counts only so far as it follows on, so neither padding nor rambling pays.
        "rhythm": abs(lengths - np.median(lengths)) * np.nan_to_num(ranks, nan=np.nanmean(ranks)),
        **{name: 1 - np.array(values, float) for name, values in faults.items()},
    }


def _ranks(links: Grid) -> Values:
    """Each real link's rank among nearby pairs: a rank, so that one loud echo buys little."""
    apart = distances(links)
    nearby = (apart > 0) & (apart <= _NEARBY)
    # Some lines would follow, or lead to, anything.
    centred = links - row_means(links, nearby)[:, None]
    centred -= row_means(centred.T, nearby)
    rivals = np.sort(centred[nearby & (apart > 1)])
    return np.append(np.nan, np.searchsorted(rivals, centred.diagonal(1)) / len(rivals))


def _direction(links: Grid) -> Values:
    return np.append(np.nan, np.tanh((links.diagonal(1) - links.diagonal(-1)) / 2))


def _continuity(passage: Passage) -> Values:
    """Leaves out next-door turns, so that it cannot be had by echoing."""
    alike = passage.cues["meaning"] + 0.3 * passage.cues["topic words"]
    apart = distances(alike)
    near, far = (apart > 1) & (apart <= 4), (apart > 6) & (apart <= 20)
    return row_means(alike, near) - row_means(alike, far)


def _repeats(dialogue: Dialogue) -> list[float]:
    """A turn too short to hold four words repeats if it and the one before it both do."""
    heard: set[tuple[str, str]] = set()
    shares = dialogue.staleness[:1]
    for (before, turn), share in zip(pairwise(dialogue.turns), dialogue.staleness[1:], strict=True):
        shares.append(1.0 if (before.text, turn.text) in heard else share)
        heard.add((before.text, turn.text))
    return shares


def _reuse(dialogue: Dialogue) -> list[float]:
    """The share of a turn's telling words that were just used. Rewording does not hide these.

    A bare "Well." or "No." that answers no question brings nothing new either.
    """
    recent: deque[str] = deque(maxlen=_RECENT_TERMS)
    shares, asked = [], False
    for turn in dialogue.turns:
        reused = 0
        for term in turn.terms:
            reused += term in recent
            recent.append(term)
        bare = len(turn.words) < _SHORTEST_COUNTED and not asked
        shares.append(reused / len(turn.terms) if turn.terms else 1.0 if bare else np.nan)
        asked = turn.asks
    return shares
