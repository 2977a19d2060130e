"""Opens a copy of the script in the user's editor."""

import os
import shlex
import shutil
import subprocess

from twohander.api.edit.revisions import Edited, replace_script, script_bytes
from twohander.api.run import Run
from twohander.core.errors import BadInput, MissingSetup
from twohander.core.events import Notice
from twohander.core.files import decode, digest, read_text
from twohander.core.scripts import read_script
from twohander.store.episodes import SCRIPT, Episode


def edit_in_editor(run: Run, episode: Episode) -> Edited:
    """A copy that cannot be saved stays in the folder, and is opened the next time."""
    # Not from the show's `.env`: a show may have come from someone else.
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor:
        raise MissingSetup(
            "Set EDITOR to your editor's command, or say what to change with --line or --instruct."
        )
    seen, copy = digest(decode(script_bytes(episode), SCRIPT)), episode.folder / "editing.fountain"
    if copy.exists() and copy.stat().st_mtime_ns < episode.script.stat().st_mtime_ns:
        aside = copy.replace(copy.with_stem(f"unsaved-{digest(read_text(copy))[:6]}"))
        run.emit(Notice(f"The script has changed since an edit was left unsaved, now {aside}."))
    if not copy.exists():
        shutil.copyfile(episode.script, copy)
    try:
        command = f'{editor} "{copy}"' if os.name == "nt" else [*shlex.split(editor), str(copy)]
        if status := subprocess.call(command):
            raise BadInput(f"The editor ended with status {status}, so nothing was changed.")
        read_script(copy)
        edited = replace_script(run, episode, copy.read_bytes(), seen=seen)
    except (BadInput, OSError, ValueError) as error:
        if digest(decode(copy.read_bytes(), SCRIPT)) == seen:
            copy.unlink()
            raise BadInput(f"Cannot edit with '{editor}': {error}") from error
        raise BadInput(f"{error} Your text is in {copy}, which `edit` opens next time.") from error
    copy.unlink()
    return edited
