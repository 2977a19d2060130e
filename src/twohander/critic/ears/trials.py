"""Clean audio against damaged copies of it: the test that a listener has to pass."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from twohander.audio.samples import RATE
from twohander.core.events import Emit, Progress
from twohander.core.tasks import on_thread
from twohander.core.verdict import Verdict
from twohander.critic.calibration import Trial
from twohander.critic.ears.clips import as_mp3
from twohander.critic.ears.damage import DAMAGE, damaged
from twohander.critic.ears.recording import Recording, Spot
from twohander.critic.marking import marked_trial

FEWEST_EXCERPTS = 3
_EXCERPT_SECONDS = 50
_FEWEST_LINES = 4
_SHORTEST_VICTIM_SECONDS = 2.0

Excerpt = tuple[Recording, list[Spot]]
Hearer = Callable[[Recording], Awaitable[Verdict]]


def choose_excerpts(recordings: Sequence[Recording], count: int) -> list[Excerpt]:
    """From each recording in turn."""
    by_recording = [
        [
            (recording, spots)
            for spots in recording.passages(_EXCERPT_SECONDS)
            if len(spots) >= _FEWEST_LINES and _victims(recording, spots)
        ]
        for recording in recordings
    ]
    return list(filter(None, chain.from_iterable(zip_longest(*by_recording))))[:count]


async def try_hearer(
    hearer: Hearer, named: tuple[str, str, str], excerpts: Sequence[Excerpt], emit: Emit
) -> Trial:
    """`named` is the layer, its model and its fingerprint."""
    scored = []
    for number, excerpt in enumerate(excerpts):
        versions = await on_thread(list, _versions(excerpt, number))
        scores = []
        for done, version in enumerate(versions, number * len(versions) + 1):
            scores.append((await hearer(version)).score)
            emit(Progress(f"Testing the {named[0]} layer", done, len(excerpts) * len(versions)))
        clean, *spoilt = scores
        scored.append((clean, list(zip(DAMAGE, spoilt, strict=True))))
    return marked_trial(*named, scored, [])


def _versions(excerpt: Excerpt, seed: int) -> Iterator[Recording]:
    """The clean one, then one fault of each kind. All pass the same encoder, so it is no clue."""
    recording, spots = excerpt
    chance, victims = np.random.default_rng(seed), _victims(recording, spots)
    [samples] = recording.cut([(spots[0].start, max(spot.end for spot in spots))], RATE)
    placed = tuple(spot.moved(-spots[0].start) for spot in spots)
    copies = (
        damaged(samples, placed, int(chance.choice(victims)), damage, chance)
        for damage in DAMAGE.values()
    )
    for audio, where in chain([(samples, placed)], copies):
        yield replace(recording, audio=as_mp3([audio], RATE), spots=where)


def _victims(recording: Recording, spots: Sequence[Spot]) -> list[int]:
    return [
        number
        for number, spot in enumerate(spots)
        if spot.seconds >= _SHORTEST_VICTIM_SECONDS and spot not in recording.overlapped
    ]
