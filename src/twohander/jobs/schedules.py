"""Keeps DBOS's schedules as `show.toml` has them, and turns each slot into one job."""

from datetime import datetime, timedelta
from typing import Any

from dbos import DBOS, SetWorkflowID
from tzlocal import get_localzone_name

from twohander.core.errors import BadInput
from twohander.core.settings.show import ShowSettings
from twohander.jobs import system
from twohander.jobs.ticket import Order, Ticket
from twohander.jobs.work import Parse
from twohander.store.show_folder import ShowFolder

SLOTS = "slots"


def check_schedules(settings: ShowSettings, parse: Parse) -> None:
    for schedule in settings.schedules:
        place = f"The schedule '{schedule.name}'"
        try:
            parse(schedule.words)
        except BadInput as error:
            raise BadInput(f"{place} has a bad command. {error}") from error
        if schedule.auto_publish and not settings.site_url:
            raise BadInput(f"{place} publishes, so show.toml needs a site_url.")
        if settings.database_url and schedule.words[0] == "debrief" and not schedule.machine:
            raise BadInput(
                f"{place} is a debrief, which has to run where the notes are. Name that machine"
                f' in it: this one is machine = "{system.this_machine()}".'
            )


def apply_schedules(settings: ShowSettings, slot: Any, now: datetime) -> None:
    """Then queues the slots that were missed. A slot that has a job gets no second one."""
    known = {each["schedule_name"]: each for each in DBOS.list_schedules()}
    for name in known.keys() - {schedule.name for schedule in settings.schedules}:
        DBOS.delete_schedule(name)
    for schedule in settings.schedules:
        zone, before = schedule.time_zone or get_localzone_name(), known.get(schedule.name)
        # A schedule that is new or has moved owes nothing for the past.
        unmoved = before and (before["schedule"], before["cron_timezone"]) == (schedule.when, zone)
        since = before["context"]["since"] if before and unmoved else now.isoformat()
        DBOS.apply_schedules(
            [
                {
                    "schedule_name": schedule.name,
                    "workflow_fn": slot,
                    "schedule": schedule.when,
                    "cron_timezone": zone,
                    "queue_name": SLOTS,
                    "context": {"name": schedule.name, "since": since},
                }
            ]
        )
        oldest = now - timedelta(days=schedule.catch_up_days, minutes=5)
        DBOS.backfill_schedule(schedule.name, max(datetime.fromisoformat(since), oldest), now)


def queue_slot(show: ShowFolder, job: Any, name: str, when: datetime) -> None:
    """The job is named by the wall clock, so the hour that autumn repeats has one slot."""
    settings = show.settings()
    for schedule in (each for each in settings.schedules if each.name == name):
        machine = schedule.machine if settings.database_url else None
        order = Order(command=schedule.words, machine=machine, schedule=name)
        if order.command[0] == "debrief":
            start = settings.debrief.day_starts_at
            day = when.astimezone(settings.debrief.zone) - timedelta(
                hours=start.hour, minutes=start.minute
            )
            order.command += ["--date", day.date().isoformat()]
        ticket = Ticket(show, f"{name}-{when:%Y-%m-%d-%H%M}")
        if not (ticket.folder / "order.json").exists():
            ticket.place(order)
        with SetWorkflowID(ticket.id):
            DBOS.enqueue_workflow(system.queue_of(machine), job, ticket.id)
