"""One process at a time changes an episode."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from twohander.api.run import Run
from twohander.core.errors import BadInput
from twohander.store.episodes import Episode


class Busy(BadInput):
    """Another process holds the episode."""


@contextmanager
def holding(run: Run, episode: Episode) -> Iterator[FileLock]:
    """Locks the episode, and reads its record afresh."""
    lock = run.folder.lock(f"episode-{episode.id}")
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        raise Busy(
            f"Another twohander is working on {episode.id}. Wait for it to finish, or stop it."
        ) from None
    with held:
        episode.record = episode.read_record()
        yield lock
