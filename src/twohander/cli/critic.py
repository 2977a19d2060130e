"""`critique` and `calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from twohander.api.options import Options
from twohander.cli.command import Report, command
from twohander.core.errors import BadInput

if TYPE_CHECKING:
    from twohander.api.calibrate import Calibrated
    from twohander.api.corpus_study import Studied
    from twohander.api.critique import Critique
    from twohander.api.show import Show
    from twohander.core.verdict import Verdict

_JUDGING = ("model", "base_url", "budget_usd")


@command(*_JUDGING, "audio")
def critique(
    show: "Show",
    options: Options,
    targets: Annotated[list[str], typer.Argument(metavar="SCRIPT_OR_EPISODE...")],
    form: Annotated[
        Literal["sketch", "talk"] | None, typer.Option(help="Read them as this form.")
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH_OR_URL", help="Check figures and quotations; repeatable."),
    ] = None,
) -> Report:
    """Score scripts or episodes, and list their faults. --model names the judge."""
    from twohander.cli.display import printable

    results = show.critique(*targets, form=form, sources=source or (), **options)
    text = "\n\n".join("\n".join(_critique_rows(result)) for result in results)
    return Report({"results": [_critique_data(result) for result in results]}, printable(text))


@command(*_JUDGING, "kit")
def calibrate(
    show: "Show",
    options: Options,
    corpus: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Real scripts; the show's corpus/ by default."),
    ] = None,
    contrast: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Scripts that ought to score lower.")
    ] = None,
    excerpts: Annotated[int, typer.Option(min=4, help="Pieces that a judge is tested on.")] = 8,
    fakes: Annotated[int, typer.Option(min=1, max=5, help="Damaged copies of an excerpt.")] = 4,
    imitations: Annotated[
        int | None, typer.Option(min=0, help="Model-written fakes; four if there is a judge.")
    ] = None,
    audio: Annotated[
        bool, typer.Option("--audio", help="Test the audio critic instead, on the show's episodes.")
    ] = False,
) -> Report:
    """Test whether each layer of the critic tells real scripts from fakes, and so may vote."""
    if audio and (corpus or contrast or imitations):
        raise BadInput("--audio tests the show's own episodes, and takes no scripts or imitations.")
    if audio:
        done = show.calibrate_audio(**options)
    else:
        done = show.calibrate(
            corpus,
            contrast=contrast,
            excerpts=excerpts,
            fakes=fakes,
            imitations=imitations,
            **options,
        )
    return Report(done, "\n".join([*calibration_rows(done), spending(done)]))


def calibration_rows(done: "Calibrated") -> list[str]:
    rows = []
    for sitting in done.sittings:
        rows.append(sitting.title)
        for trial in sitting.trials:
            rows.append(f"{trial.layer}{trial.model and f' ({trial.model})'}: {trial.outcome}")
            rows += [
                f"  AUC {each.auc:.3f}  mean {each.mean:4.1f}  {each.kind}{aside}"
                for kinds, aside in ((trial.damaged, ""), (trial.apart, " (no say in the vote)"))
                for each in kinds
            ]
        rows.append(f"Report: {sitting.report}")
    return rows


def spending(*jobs: "Calibrated | Studied") -> str:
    calls, cost = sum(job.calls.chat for job in jobs), sum(job.cost_usd for job in jobs)
    return f"{calls} chat calls, ${cost:.4f}"


def _critique_data(result: "Critique") -> dict[str, Any]:
    return {
        "name": result.name,
        "score": result.text.score,
        "noise": result.text.noise,
        "votes": result.text.votes,
        "held": result.held,
        "form": result.form,
        "findings": [
            {
                "rule": each.rule,
                "line": each.row,
                "message": each.message,
                "severity": each.severity,
            }
            for each in result.findings
        ],
        "layers": [_layer_data(verdict) for verdict in result.layers],
        "audio": [_layer_data(verdict) for verdict in result.audio],
        "disagreements": result.disagreements,
        "report": result.report,
    }


def _layer_data(verdict: "Verdict") -> dict[str, Any]:
    return {name: value for name, value in vars(verdict).items() if name != "findings"}


def _critique_rows(result: "Critique") -> list[str]:
    rows = [
        f"{result.path}:{each.row}: {each.severity}: {each.message} [{each.rule}]"
        for each in result.findings
    ]
    rows.append(f"{result.name}: {_score(result.text)}")
    rows += ["  Held: with an error, a schedule would not publish it."] * result.held
    rows += [f"  {v.layer}: {_score(v)}. {v.remark}".rstrip() for v in result.layers + result.audio]
    rows += [f"  The judges differ on {axis}" for axis in result.disagreements]
    if mark := result.text.weakest_mark:
        rows.append(f"  Weakest measure: {mark.name}, {mark.score:.1f}. {mark.note}")
    if len(result.text.stretches) > 1 and (stretch := result.text.weakest_stretch):
        rows.append(f"  Weakest stretch: {stretch.title}, {stretch.score:.1f}")
    return [*rows, f"  Report: {result.report}"]


def _score(verdict: "Verdict") -> str:
    if verdict.score is None:
        return "unscored"
    return f"{verdict.score:.1f} ± {verdict.noise:.1f}{'' if verdict.votes else ' (advice only)'}"
