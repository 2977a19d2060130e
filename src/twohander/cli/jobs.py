"""`jobs` and `worker`."""

import signal
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twohander.api.options import Options
from twohander.cli.command import Parsed, Report, command
from twohander.core.errors import BadInput
from twohander.core.files import typed_path

if TYPE_CHECKING:
    from twohander.api.show import Show
    from twohander.jobs.queue import Job

MOST_JOBS_A_FILE = 100_000
_NOT_JOBS = ("jobs", "worker", "studio", "init")
_JobIds = Annotated[list[str], typer.Argument(metavar="JOB...")]

app = typer.Typer(
    help="Queue commands for `worker` to run.", no_args_is_help=True, rich_markup_mode=None
)


def parse(words: Sequence[str]) -> Parsed:
    """Reads a command line without running it."""
    from twohander.cli.app import parse_only

    if not words or words[0] in _NOT_JOBS or words[0].startswith("-") or "--help" in words:
        raise BadInput('Give a command that ends by itself, as in: jobs add -- talk "A topic"')
    if words[0] == "edit":
        raise BadInput("A job may run twice, and an edit must not. Edit now, and queue `render`.")
    return parse_only(words)


# So that the -- before the command may be left out.
@app.command(context_settings={"allow_interspersed_args": False})
@command()
def add(
    show: "Show",
    options: Options,
    words: Annotated[list[str] | None, typer.Argument(metavar="-- COMMAND...")] = None,
    file: Annotated[
        Path | None, typer.Option("--file", metavar="FILE", help="Many commands, one a line.")
    ] = None,
    machine: Annotated[
        str | None, typer.Option(metavar="HOST", help="The only machine that may run it.")
    ] = None,
) -> Report:
    """Queue a command, or a file of them. If one is mistyped, none is queued."""
    from twohander.jobs.queue import JobQueue

    if file and words:
        raise BadInput("Give a command or --file, not both.")
    typed = words[1:] if words and words[0] == "twohander" else words or []
    commands = list(_read_commands(file, show)) if file else [_checked(typed, show)]
    with JobQueue(show.folder) as queue:
        ids = [queue.add(each, machine=machine) for each in commands]
    text = "\n".join([*ids, f"Queued {len(ids)}. `twohander worker --drain` runs what is queued."])
    return Report({"jobs": ids}, text)


def _checked(words: list[str], show: "Show") -> list[str]:
    if (named := parse(words).show) and typed_path(named).resolve() != show.folder:
        raise BadInput("A job runs in the show that queues it. Put --show before the --.")
    return words


def _read_commands(file: Path, show: "Show") -> Iterator[list[str]]:
    from twohander.core.files import MEGABYTE, read_text
    from twohander.core.settings.schedules import split_command

    rows = [
        (number, row.strip())
        for number, row in enumerate(read_text(file, 20 * MEGABYTE).split("\n"), 1)
        if row.strip() and not row.lstrip().startswith("#")
    ]
    if not 0 < len(rows) <= MOST_JOBS_A_FILE:
        raise BadInput(f"{file} has {len(rows):,} commands. Give 1 to {MOST_JOBS_A_FILE:,}.")
    for number, row in rows:
        try:
            yield _checked(split_command(row.replace("\xa0", " ")), show)
        except (BadInput, ValueError) as error:
            raise BadInput(f"{file}, line {number}: {error}") from error


@app.command("list")
@command()
def list_jobs(
    show: "Show",
    options: Options,
    last: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the latest.")] = None,
) -> Report:
    """List the jobs, oldest first, and say why any failed."""
    from twohander.jobs.queue import JobQueue

    with JobQueue(show.folder) as queue:
        return _listing(queue.jobs(last))


@app.command()
@command()
def cancel(show: "Show", options: Options, ids: _JobIds) -> Report:
    """Stop jobs. What they have made is kept."""
    from twohander.jobs.queue import JobQueue

    with JobQueue(show.folder) as queue:
        for job_id in ids:
            queue.cancel(job_id)
        return _listing([queue.job(job_id) for job_id in ids])


@app.command()
@command("budget_usd")
def retry(show: "Show", options: Options, ids: _JobIds) -> Report:
    """Queue failed or cancelled jobs again. Each goes on from what it had made."""
    from twohander.jobs.queue import JobQueue

    with JobQueue(show.folder) as queue:
        for job_id in ids:
            queue.retry(job_id, options.get("budget_usd"))
        return _listing([queue.job(job_id) for job_id in ids])


def _listing(jobs: "list[Job]") -> Report:
    import shlex
    import textwrap

    from twohander.cli.display import printable

    rows = []
    for job in jobs:
        made = f" -> {job.episode}" if job.episode else ""
        rows.append(f"{job.id}  {job.state:9}  {shlex.join(job.command)}{made}")
        rows += [textwrap.indent(job.message, "    ")] * bool(job.message)
    return Report({"jobs": jobs}, printable("\n".join(rows)) or "There are no jobs.")


@command()
def worker(
    show: "Show",
    options: Options,
    drain: Annotated[bool, typer.Option("--drain", help="Stop when no job is left.")] = False,
) -> Report:
    """Run queued jobs and the show's schedules. Start more workers to run more at once."""
    from collections import Counter

    from twohander.jobs.worker import Worker
    from twohander.store.show_folder import ShowFolder

    running = Worker(ShowFolder(show.folder), parse, show.on_event)
    signal.signal(signal.SIGTERM, lambda *_: running.close())
    running.run(drain=drain)
    outcomes = running.outcomes.values()
    counts = dict.fromkeys(("done", "skipped", "failed"), 0) | Counter(o.state for o in outcomes)
    text = ", ".join(f"{count} {state}" for state, count in counts.items())
    return Report(counts, text, max((o.status for o in outcomes), default=0) if drain else 0)
