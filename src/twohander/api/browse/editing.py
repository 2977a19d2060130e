"""Edits that wait for a remix to let go, and that lose nothing when the script has moved on."""

import asyncio
import json
import time
from dataclasses import asdict

from twohander.api.browse.conflicts import conflict
from twohander.api.edit import Change, Edited, Stale, change_lines, undo
from twohander.api.holding import Busy
from twohander.api.run import Run
from twohander.store.episodes import find_episode


async def edit_line(
    run: Run, wanted: str, change: Change | None, seen: str, patience_seconds: float
) -> Edited:
    """No change means undo."""
    episode, deadline = find_episode(run.folder, wanted), time.monotonic() + patience_seconds
    while True:
        try:
            if change is None:
                return undo(run, episode, seen=seen)
            return change_lines(run, episode, [change], seen=seen)
        except Stale:
            if change is None:
                raise
            refused = json.dumps(asdict(change), ensure_ascii=False, indent=1)
            raise conflict(run, f"{episode.id}-edit.json", refused, "The script") from None
        except Busy:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.02)
