"""Runs the async core from ordinary code."""

import asyncio
import threading
from collections.abc import Awaitable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Value = TypeVar("Value")


class Stopped(BaseException):
    """`Show.stop` was called. As after Ctrl-C, what was finished is kept."""


def to_its_end(job: Coroutine[Any, Any, Value]) -> Value:
    if not _inside_event_loop():
        return asyncio.run(job)
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, job).result()


async def unless_stopped(work: Awaitable[Value], stopped: threading.Event) -> Value:
    async def watch() -> None:
        while not stopped.is_set():
            await asyncio.sleep(0.1)
        working.cancel()

    working = asyncio.ensure_future(work)
    watching = asyncio.create_task(watch())
    try:
        return await working
    except asyncio.CancelledError:
        if stopped.is_set():
            raise Stopped from None
        raise
    finally:
        watching.cancel()


def _inside_event_loop() -> bool:
    """As in a notebook, where a second loop needs a thread of its own."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
