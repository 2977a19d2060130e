"""`edit`: one of the ways to change a script, and then the audio if it is asked for."""

import uuid
from dataclasses import dataclass, replace
from pathlib import Path

from twohander.api.desk import Desk
from twohander.api.edit.changes import Change
from twohander.api.edit.in_editor import edit_in_editor
from twohander.api.edit.revisions import Edited, change_lines, undo
from twohander.api.options import Calls, Made
from twohander.api.render import render
from twohander.api.run import Run
from twohander.core.differences import Difference
from twohander.core.errors import BadInput, TwohanderError
from twohander.store.episodes import Episode, find_episode


@dataclass(frozen=True)
class EditOrder:
    change: Change
    """Its line is 0 if none was named."""
    instruction: str | None = None
    undo: bool = False
    rerender: bool = False


@dataclass(frozen=True, kw_only=True)
class Revised(Made):
    """`audio` is None unless it was rendered again."""

    changes: tuple[Difference, ...] = ()
    revision: Path | None = None
    diff: Path | None = None
    audio_is_behind: bool = False


async def edit(run: Run, wanted: str, order: EditOrder) -> Revised:
    episode = find_episode(run.folder, wanted)
    desk = Desk(run, uuid.uuid4().hex, episode.record.uid)
    edited = await _apply(run, episode, order, desk)
    made = Made(
        episode.id, episode.folder, episode.script, None, episode.record.seconds, 0, Calls()
    )
    if order.rerender:
        if (budget := run.options.get("budget_usd")) is not None:
            run.options["budget_usd"] = max(0.0, budget - desk.spent_usd)
        try:
            made = await render(run, str(episode.folder))
        except TwohanderError as error:
            if edited and edited.revision:
                error.add_note("The edit itself is saved.")
            raise
    calls = replace(made.calls, chat=desk.chat_calls)
    spent = vars(replace(made, calls=calls, cost_usd=round(made.cost_usd + desk.spent_usd, 8)))
    if not edited:
        return Revised(**spent)
    behind = not order.rerender and edited.digest != episode.record.performed_digest
    return Revised(
        **spent,
        changes=edited.changes,
        revision=edited.revision,
        diff=edited.diff,
        audio_is_behind=behind,
    )


async def _apply(run: Run, episode: Episode, order: EditOrder, desk: Desk) -> Edited | None:
    change = order.change
    by_flags = change != Change(change.line)
    if by_flags + order.undo + (order.instruction is not None) > 1 or (order.undo and change.line):
        raise BadInput("Edit one way at a time: --line with its flags, --instruct or --undo.")
    if order.undo:
        return undo(run, episode)
    if order.instruction is not None:
        from twohander.api.edit.instruct import instruct

        return await instruct(run, episode, order.instruction, change.line or None, desk)
    if change.line:
        return change_lines(run, episode, [change])
    if by_flags:
        raise BadInput("Say which line with --line N, counting the spoken lines from 1.")
    return None if order.rerender else edit_in_editor(run, episode)
