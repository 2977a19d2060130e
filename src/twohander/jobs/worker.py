"""Runs queued jobs, one at a time, and takes over those of workers that have died."""

import secrets
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dbos import DBOS
from filelock import Timeout
from sqlalchemy.exc import OperationalError

from twohander.api.blocking import Stopped
from twohander.api.show import Show
from twohander.core.errors import TwohanderError
from twohander.core.events import Emit, Event, Notice
from twohander.jobs import system
from twohander.jobs.schedules import SLOTS, apply_schedules, check_schedules, queue_slot
from twohander.jobs.ticket import EventLog, Outcome, Ticket
from twohander.jobs.work import Parse, work
from twohander.store.database import DatabaseDown
from twohander.store.show_folder import ShowFolder

_LOOK_SECONDS = 0.5
_MOST_DEATHS = 10


class _Abandoned(BaseException):
    """DBOS records no outcome for this, so the job stays for the next worker."""


class Worker:
    """One to a process: DBOS is global, and so is a job's working directory."""

    def __init__(
        self,
        show: ShowFolder,
        parse: Parse,
        emit: Emit,
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self._show, self._parse, self._emit, self._now = show, parse, emit, now
        self._id = secrets.token_hex(6)
        self._bench = threading.Lock()
        self._current: tuple[str, Show] | None = None
        self._closing = threading.Event()
        self._settings_seen = 0
        self._queues = [SLOTS, system.ANY_MACHINE]

    def run(self, *, drain: bool = False) -> None:
        """Until `close` or Ctrl-C; with `drain`, only until no job is left for this machine."""
        settings = self._show.settings()
        check_schedules(settings, self._parse)
        if settings.database_url:
            self._queues.append(system.queue_of(system.this_machine()))
        with self._show.lock(f"worker-{self._id}") as sign_of_life:
            try:
                slot = self._launch()
                while not self._closing.is_set():
                    if not self._look_around(slot) and drain:
                        break
                    self._closing.wait(_LOOK_SECONDS)
            finally:
                self.close()
                with self._bench:
                    DBOS.destroy(destroy_registry=True)
        Path(sign_of_life.lock_file).unlink(missing_ok=True)

    def close(self) -> None:
        """From any thread. The job in hand stops, and the next worker goes on with it."""
        self._closing.set()
        if current := self._current:
            current[1].stop()

    def _launch(self) -> Any:
        DBOS(
            config={
                "name": system.APPLICATION,
                "application_version": system.VERSION,
                "executor_id": self._id,
                "system_database_url": system.ready_database(self._show),
                "run_migrations": False,
                "serializer": system.Json(),
                "sys_db_pool_size": 5,
                "log_level": "ERROR",
            }
        )

        @DBOS.workflow(name=system.JOB, max_recovery_attempts=_MOST_DEATHS)
        def job(job_id: str) -> str:
            return self._do(job_id)

        @DBOS.workflow(name="slot")
        def slot(when: Any, context: dict[str, str]) -> None:
            queue_slot(self._show, job, context["name"], datetime.fromisoformat(str(when)))

        DBOS.listen_queues(self._queues)
        DBOS.launch()
        for name in self._queues:
            DBOS.register_queue(name, worker_concurrency=1, polling_interval_sec=0.2)
        return slot

    def _look_around(self, slot: Any) -> bool:
        """Whether there is still work."""
        try:
            self._follow_settings(slot)
            unfinished = DBOS.list_workflows(
                status=system.OPEN, queue_name=self._queues, load_input=False, limit=1
            )
            running = DBOS.list_workflows(status="PENDING", load_input=False)
            for worker in {each.executor_id or "" for each in running} - {self._id}:
                if self._is_dead(worker):
                    self._emit(Notice("A worker has died, so its job goes back in the queue."))
                    DBOS.recover_workflows([worker])
            if (current := self._current) and DBOS.list_workflows(
                workflow_ids=[current[0]], status="CANCELLED", load_input=False
            ):
                current[1].stop()
        except (OperationalError, FileNotFoundError):
            # The database is restarting, or an editor is saving show.toml.
            return True
        return bool(unfinished or self._current)

    def _is_dead(self, worker: str) -> bool:
        """Each worker holds a lock in the show's folder, which its death releases."""
        try:
            with self._show.lock(f"worker-{worker}").acquire(timeout=0):
                return True
        except Timeout:
            return False

    def _follow_settings(self, slot: Any) -> None:
        changed = self._show.settings_file.stat().st_mtime_ns
        if changed != self._settings_seen:
            try:
                check_schedules(settings := self._show.settings(), self._parse)
                apply_schedules(settings, slot, self._now())
            except TwohanderError as error:
                self._emit(Notice(f"{error} The schedules stay as they were."))
            self._settings_seen = changed

    def _do(self, job_id: str) -> str:
        ticket = Ticket(self._show, job_id)
        with self._bench, self._show.lock(f"job-{job_id}"):
            outcome = ticket.outcome or self._attempt(ticket)
        self.outcomes[job_id] = outcome
        said = " ".join(filter(None, (outcome.episode, outcome.message)))
        self._emit(Notice(f"{job_id} {outcome.state}: {said}"))
        return outcome.state

    def _attempt(self, ticket: Ticket) -> Outcome:
        order = ticket.order
        log = EventLog(ticket, order.watched)

        def report(event: Event) -> None:
            log.record(event)
            if isinstance(event, Notice):
                self._emit(Notice(f"{ticket.id}: {event.message}"))

        show = Show(self._show, report)
        self._current = ticket.id, show
        try:
            self._await_database(show)
            self._emit(Notice(f"{ticket.id} started: {order.command[0]}"))
            ticket.close(outcome := work(ticket, order, show, self._parse))
            return outcome
        except Stopped:
            raise _Abandoned from None
        finally:
            self._current = None

    def _await_database(self, show: Show) -> None:
        """A job that is handed out just as the server goes down must not fail for that."""
        while not self._closing.is_set():
            try:
                show.spent_today()
                return
            except DatabaseDown:
                time.sleep(_LOOK_SECONDS)
            except TwohanderError:
                return
        raise Stopped
