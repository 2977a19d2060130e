"""`sketch` and `improve`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from twohander.api.options import Options
from twohander.cli.command import SPEAKING, WRITING, Report, command
from twohander.cli.costs import DryRunFlag, report_estimate
from twohander.cli.render import report_made

if TYPE_CHECKING:
    from twohander.api.show import Show

Rounds = Annotated[int | None, typer.Option(metavar="N", min=0, help="Rounds to climb.")]
Candidates = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Candidates a round; 2 by default.")
]
Hours = Annotated[float | None, typer.Option(metavar="N", help="Stop climbing after this long.")]
Strategies = Annotated[
    list[str] | None,
    typer.Option(
        "--strategy",
        metavar="NAME",
        help="Use only best-of-n, crossbreed, tree, axis, scene, listeners, red-green or panel;"
        " repeatable.",
    ),
]


@command(*WRITING, *SPEAKING, "episode")
def sketch(
    show: "Show",
    options: Options,
    idea: Annotated[str, typer.Argument(metavar="IDEA", show_default=False)] = "",
    minutes: Annotated[
        float | None, typer.Option(metavar="N", help="The length, from 0.5 to 30; 2 by default.")
    ] = None,
    concept_only: Annotated[
        bool, typer.Option("--concept-only", help="Stop at the concept, so that you can edit it.")
    ] = False,
    rounds: Rounds = None,
    candidates: Candidates = None,
    hours: Hours = None,
    strategies: Strategies = None,
    dry_run: DryRunFlag = False,
) -> Report:
    """Write and perform a comedy sketch for two voices."""
    asked = _climb(rounds, candidates, hours, strategies)
    asked |= {"minutes": minutes, "concept_only": concept_only}
    if dry_run:
        return report_estimate(show.estimate_sketch(idea, **asked, **options))
    made = show.sketch(idea, **asked, **options)
    return (
        Report(made, f"Concept: {made.script}")
        if made.script.suffix == ".toml"
        else report_made(made)
    )


@command(*WRITING, "voices", "speech_url", "audio", "format")
def improve(
    show: "Show",
    options: Options,
    episode: Annotated[str, typer.Argument(metavar="EPISODE")],
    rounds: Rounds = None,
    candidates: Candidates = None,
    hours: Hours = None,
    strategies: Strategies = None,
    dry_run: DryRunFlag = False,
) -> Report:
    """Try other versions of an episode, and keep the best."""
    asked = _climb(rounds, candidates, hours, strategies)
    if dry_run:
        return report_estimate(show.estimate_improve(episode, **asked, **options))
    made = show.improve(episode, **asked, **options)
    rows = [report_made(made).text, "No strategy could run, so nothing changed."]
    if made.attempts:
        tried = len(made.attempts) - 1
        rows[1:] = [
            f"Score:  {made.before} to {made.after}, in {tried} candidate{'s' * (tried != 1)}",
            f"Plot:   {made.plot}",
        ]
    return Report(made, "\n".join(rows))


def _climb(
    rounds: Rounds, candidates: Candidates, hours: Hours, strategies: Strategies
) -> dict[str, Any]:
    return {
        "rounds": rounds,
        "candidates": candidates,
        "hours": hours,
        "strategies": strategies or (),
    }
