"""`debrief`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twohander.api.options import Options
from twohander.cli.command import WRITING, Report, command
from twohander.cli.costs import DryRunFlag, report_estimate
from twohander.core.errors import BadInput

if TYPE_CHECKING:
    from twohander.api.show import Show


@command(*WRITING, "voices", "speech_url", "format")
def debrief(
    show: "Show",
    options: Options,
    notes: Annotated[
        list[str] | None,
        typer.Option(metavar="DIR", help="A notes folder or git repository; repeatable."),
    ] = None,
    date: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Fill in a missed day.")
    ] = None,
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Write another, beside the day's first.")
    ] = False,
    extra_context: Annotated[
        Path | None, typer.Option(metavar="FILE", help="More material for this debrief.")
    ] = None,
    spoken: Annotated[bool, typer.Option("--audio/--no-audio", help="Perform it too.")] = False,
    sync: Annotated[bool, typer.Option("--sync", help="Only rebuild the viewer.")] = False,
    print_cron: Annotated[
        bool, typer.Option("--print-cron", help="Only print a crontab line for this command.")
    ] = False,
    at: Annotated[
        str | None, typer.Option(metavar="HH:MM", help="When that line runs; 07:30 by default.")
    ] = None,
    dry_run: DryRunFlag = False,
) -> Report:
    """Have two agents review your notes. By default the notes stay on this machine."""
    if (sync or print_cron) and (date or rerun or extra_context or dry_run or sync == print_cron):
        raise BadInput(
            "--sync and --print-cron go with neither each other, --date, --rerun,"
            " --extra-context nor --dry-run."
        )
    if at and not print_cron:
        raise BadInput("--at only sets the time in a crontab line. Add --print-cron.")
    options["audio"] = spoken or None
    if sync:
        viewer = show.sync_debriefs()
        return Report({"viewer": viewer}, f"Viewer: {viewer}")
    if print_cron:
        line = show.debrief_cron(notes or (), at=at or "07:30", **options)
        return Report({"cron": line}, line)
    if dry_run:
        return report_estimate(
            show.estimate_debrief(
                notes or (), date=date, rerun=rerun, extra_context=extra_context, **options
            )
        )
    made = show.debrief(notes or (), date=date, rerun=rerun, extra_context=extra_context, **options)
    calls = f"{made.calls.chat} chat and {made.calls.speech} speech calls, ${made.cost_usd:.4f}"
    lines = [f"{made.episode}: {calls}", f"Debrief: {made.file}", f"Viewer:  {made.viewer}"]
    return Report(made, "\n".join(lines + [f"Audio:   {made.audio}"] * bool(made.audio)))
