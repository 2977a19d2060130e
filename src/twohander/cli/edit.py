"""`edit` and `compare`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from twohander.api.options import Options
from twohander.cli.command import SPEAKING, WRITING, Report, command
from twohander.cli.render import report_made

if TYPE_CHECKING:
    from twohander.api.show import Show
    from twohander.core.differences import Difference

_MOST_CHANGES_SHOWN = 20


@command(*WRITING, *(flag for flag in SPEAKING if flag != "audio"))
def edit(
    show: "Show",
    options: Options,
    episode: Annotated[str, typer.Argument(metavar="EPISODE")],
    line: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="A spoken line, counted from 1.")
    ] = None,
    text: Annotated[str | None, typer.Option(metavar="WORDS", help="The line's new words.")] = None,
    delivery: Annotated[
        str | None, typer.Option(metavar="NOTE", help='How it is said; "" removes the note.')
    ] = None,
    retake: Annotated[bool, typer.Option("--retake", help="Ask for another take of it.")] = False,
    speaker: Annotated[
        str | None, typer.Option(metavar="NAME", help="Give it to someone else.")
    ] = None,
    move_to: Annotated[int | None, typer.Option(metavar="N", help="Make it line N.")] = None,
    delete: Annotated[bool, typer.Option("--delete", help="Remove it.")] = False,
    instruct: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Have a model change single lines.")
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Go back one revision.")] = False,
    rerender: Annotated[
        bool, typer.Option("--rerender", help="Speak what changed, and mix again.")
    ] = False,
) -> Report:
    """Change an episode's script: in $EDITOR, by flags, or by instruction."""
    made = show.edit(
        episode,
        line=line,
        text=text,
        delivery=delivery,
        retake=retake,
        speaker=speaker,
        move_to=move_to,
        delete=delete,
        instruct=instruct,
        undo=undo,
        rerender=rerender,
        **options,
    )
    rows = _change_rows(made.changes)
    rows += [
        f"The script as it was: {made.revision}" if made.revision else "The script is unchanged."
    ]
    if rerender:
        rows.append(report_made(made).text)
    elif made.audio_is_behind:
        rows.append(f"`twohander render {made.episode}` brings the audio up to date.")
    return Report(made, "\n".join(rows))


@command("kit", "voices", "speech_url", "audio", "budget_usd", "seed")
def compare(
    show: "Show",
    options: Options,
    a: Annotated[str, typer.Argument(metavar="A", help="An episode or a script file.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another.")],
) -> Report:
    """Score two versions by axis, list the lines that differ, and make a blind listening page."""
    result = show.compare(a, b, **options)
    one, other = result.sides
    table = [("audio", one.audio_score, other.audio_score), ("text", one.score, other.score)]
    table += [(f"  {axis.name}", axis.a, axis.b) for axis in result.axes]
    rows = [f"A: {one.name}", f"B: {other.name}", f"{'':24}{'A':>6}{'B':>7}"]
    rows += [
        f"{name:23}" + "".join(f"{'-':>7}" if x is None else f"{x:7.2f}" for x in scores)
        for name, *scores in table
    ]
    rows += [*_change_rows(result.changes), result.verdict, f"Blind test: {result.page}"]
    return Report(result, "\n".join(rows))


def _change_rows(changes: Sequence["Difference"]) -> list[str]:
    from twohander.cli.display import printable

    rows = []
    for change in changes[:_MOST_CHANGES_SHOWN]:
        rows += [f"- {change.old_number}. {change.old}"] * bool(change.old_number)
        rows += [f"+ {change.new_number}. {change.new}"] * bool(change.new_number)
    more = len(changes) - _MOST_CHANGES_SHOWN
    return [*map(printable, rows), *[f"And {more} more."] * (more > 0)]
