"""Look up, reserve money, call, retry, record. Nothing else retries or caches."""

import asyncio
import hashlib
import json
import random
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any, Generic, Protocol, Self, TypeVar
from weakref import WeakValueDictionary

from twohander.backends.contract import Backend
from twohander.backends.http_errors import Adapted, Declined, Refused
from twohander.core.chat import ChatReply
from twohander.core.errors import ServiceFailure, TwohanderError, Unusable
from twohander.core.events import Emit, Notice
from twohander.core.speech import Take
from twohander.core.usage import Usage
from twohander.gate.lane import Lane
from twohander.gate.purse import Booking, Purse

Request = TypeVar("Request")
Result = TypeVar("Result", ChatReply, Take)

RETRIES = 3
LONGEST_WAIT_SECONDS = 600


class Shelf(Protocol[Result]):
    def get(self, key: str) -> Result | None: ...

    def put(self, key: str, result: Result) -> Result: ...


@dataclass(frozen=True)
class Objection(Generic[Request]):
    """Why a result will not do, and what to ask instead."""

    reason: str
    instead: Request


@dataclass(frozen=True)
class Call(Generic[Request, Result]):
    backend: Backend[Request, Result]
    request: Request
    shelf: Shelf[Result]
    role: str
    scope: tuple[str, ...] = ()
    """What sets this call apart from an equal request made elsewhere."""
    review: Callable[[Request, Result], Objection[Request] | None] = lambda request, result: None
    fit: Callable[[Request, Adapted | None], Request] = lambda request, lesson: request
    """Shapes the request before each try. The key stays that of the request as it was made."""

    def recorded(self) -> Result | None:
        result = self.shelf.get(self.key)
        return None if result is None or self.review(self.request, result) else result

    @cached_property
    def key(self) -> str:
        request: Any = self.request
        fingerprint = self.backend.fingerprint(request)
        identity = [self.backend.name, fingerprint, asdict(request), self.scope]
        return hashlib.sha256(
            json.dumps(identity, sort_keys=True, default=bytes.hex).encode()
        ).hexdigest()


class Gate:
    """Leaving the `async with` waits for calls in flight, so that none is paid for and lost."""

    def __init__(
        self, purse: Purse, emit: Emit, backoff_seconds: float = 1.0, retries: int = RETRIES
    ) -> None:
        self.purse = purse
        self.calls: Counter[str] = Counter()
        """Answers that this gate really fetched, by kind of backend."""
        self._emit = emit
        self._retries = retries
        self._backoff_seconds = backoff_seconds
        self._lanes: dict[Backend[Any, Any], Lane] = {}
        self._keys: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._flights: dict[str, asyncio.Task[Any]] = {}
        self._refusals: dict[Backend[Any, Any], str] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, asyncio.CancelledError | KeyboardInterrupt):
            for flight in self._flights.values():
                flight.cancel()
        await asyncio.gather(*self._flights.values(), return_exceptions=True)

    async def call(self, call: Call[Request, Result]) -> Result:
        key, request = call.key, call.request
        async with self._keys.setdefault(key, asyncio.Lock()):
            if flight := self._flights.get(key):
                # Its caller has gone, but what it pays for will do.
                await asyncio.wait([flight])
            if (result := call.recorded()) is not None:
                return result
            retry = 0
            while True:
                request = call.fit(request, None)
                try:
                    result = await self._attempt(call, request, key, retry)
                except Adapted as adapted:
                    request = call.fit(request, adapted)
                    continue
                except ServiceFailure as failure:
                    await self._wait_or_give_up(call.backend.name, failure, retry)
                else:
                    if not (objection := call.review(request, result)):
                        return result
                    if retry == self._retries:
                        raise Unusable(
                            f"{call.backend.name} failed {retry + 1} times: {objection.reason}."
                        )
                    request = objection.instead
                retry += 1

    async def _attempt(
        self, call: Call[Request, Result], request: Request, key: str, retry: int
    ) -> Result:
        backend = call.backend
        lane = self._lanes.setdefault(backend, Lane(backend.concurrency))
        await lane.enter()
        try:
            self._check_welcome(backend)
            await self.purse.await_turn(backend.connection.provider)
            booking = await self.purse.reserve(call.role, backend.name, backend.ceiling(request))
        except BaseException:
            lane.leave()
            raise
        flight = asyncio.create_task(self._fly(call, request, key, booking, lane, retry))
        self._flights[key] = flight
        flight.add_done_callback(partial(self._land, key))
        return await asyncio.shield(flight)

    def _check_welcome(self, backend: Backend[Any, Any]) -> None:
        if refusal := self._refusals.get(backend):
            raise Refused(refusal)

    async def _fly(
        self,
        call: Call[Request, Result],
        request: Request,
        key: str,
        booking: Booking,
        lane: Lane,
        retry: int,
    ) -> Result:
        backend, started = call.backend, time.monotonic()
        usage, answered = Usage(booking.ceiling_usd), False
        try:
            self._check_welcome(backend)
            if booking.ceiling_usd and (backend.ceiling(request) or 0) > booking.ceiling_usd:
                raise Adapted("The worst case grew while this call waited for money.")
            result = await backend.run(request)
            usage, answered = result.usage, True
            self.calls[backend.kind] += 1
            lane.succeeded()
            return call.shelf.put(key, result)
        except Declined as failure:
            usage = failure.usage
            raise
        except ServiceFailure as failure:
            usage = usage if failure.maybe_billed else Usage()
            if isinstance(failure, Refused):
                self._refusals[backend] = str(failure)
            elif (seconds := self._delay(failure, retry)) > LONGEST_WAIT_SECONDS:
                self._refusals[backend] = _too_long(failure)
            elif failure.throttled:
                lane.throttled(started, seconds)
                self.purse.hold_back(backend.connection.provider, seconds)
            raise
        except TwohanderError:
            usage = usage if answered else Usage()
            raise
        finally:
            lane.leave()
            self.purse.settle(booking, usage, answered=answered)

    def _land(self, key: str, flight: asyncio.Task[Any]) -> None:
        if self._flights.get(key) is flight:
            del self._flights[key]
        if not flight.cancelled():
            # Its caller may have gone; an unread failure would be logged as a bug.
            flight.exception()

    def _delay(self, failure: ServiceFailure, retry: int) -> float:
        if failure.retry_after is not None:
            return failure.retry_after
        return float(min(self._backoff_seconds * 2**retry, LONGEST_WAIT_SECONDS))

    async def _wait_or_give_up(self, name: str, failure: ServiceFailure, retry: int) -> None:
        seconds = self._delay(failure, retry)
        if not failure.passing:
            raise failure
        if retry == self._retries:
            raise ServiceFailure(f"{failure} Gave up after {self._retries + 1} tries.") from failure
        if seconds > LONGEST_WAIT_SECONDS:
            raise ServiceFailure(_too_long(failure)) from failure
        self._emit(Notice(f"{failure} Waiting {seconds:g} s, then trying {name} again."))
        # A little jitter keeps calls that failed together from returning together.
        await asyncio.sleep(seconds * random.uniform(1, 1.05))


def _too_long(failure: ServiceFailure) -> str:
    return f"{failure} It asks for a wait of {failure.retry_after:.0f} s. Try again after that."
