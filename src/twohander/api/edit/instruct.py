"""Has a model change single lines, as an instruction asks."""

from twohander.api.able_writer import able_writer
from twohander.api.desk import Desk
from twohander.api.edit.changes import Change, editable
from twohander.api.edit.revisions import Edited, change_lines, script_bytes
from twohander.api.run import Run
from twohander.api.sketch_brief import Commission
from twohander.core.errors import BadInput
from twohander.core.files import decode, digest
from twohander.core.rewording import delivery_of
from twohander.core.scripts import parse_script
from twohander.formats.sketch.editor import Note
from twohander.formats.sketch.staff import editor_for
from twohander.store.episodes import SCRIPT, Episode

_LONGEST = 2000


async def instruct(
    run: Run, episode: Episode, instruction: str, line: int | None, desk: Desk
) -> Edited:
    """With `line`, no other line may change. Asking again gives another answer."""
    if not 0 < len(instruction := " ".join(instruction.split())) <= _LONGEST:
        raise BadInput(f"--instruct takes an instruction of up to {_LONGEST:,} characters.")
    text = decode(script_bytes(episode), SCRIPT)
    script = parse_script(text, SCRIPT)
    if line is not None:
        Change(line, retake=True).check(script)
    run.adopt({key: value for key, value in episode.record.options.items() if key != "audio"})
    commission = await Commission.now(run, effects=())
    model = await able_writer(run, commission.language)
    edits = sum(1 for _ in episode.folder.glob("revisions/**/*.fountain"))
    async with desk:
        editor = editor_for(commission.brief(run, desk.chat(model, "editor")))
        patch = await editor.patch(script, [Note(instruction, line or 0)], f"edit/{edits}")
    changes = [
        Change(number, editable(new), delivery_of(new))
        for number, new in patch.items()
        if line in (None, number)
    ]
    return change_lines(run, episode, changes, seen=digest(text))
