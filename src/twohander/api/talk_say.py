"""Joins a talk that is still being written."""

from contextlib import suppress

from filelock import Timeout

from twohander.api.run import Run
from twohander.core.conversation import LOG_NAME, Entry, has_ended
from twohander.core.errors import BadInput
from twohander.core.events import Notice
from twohander.core.scripts import parse_speech
from twohander.core.settings.file import validated
from twohander.store.conversation_log import ConversationFile
from twohander.store.episodes import Episode, find_episode


async def say(run: Run, text: str, speaker: str) -> str:
    """Posts the line, and returns the episode's id."""
    entry = validated(Entry, {"speaker": speaker, "text": text}, "The line")
    if not entry.speaker or not parse_speech(entry.speaker, entry.text).text:
        raise BadInput("A line needs a speaker's name and some words to speak.")
    wanted = run.options.get("episode")
    episode = find_episode(run.folder, wanted) if wanted else _latest_open(run)
    if not _is_open(episode) or not ConversationFile(episode.folder / LOG_NAME).append(entry):
        raise BadInput(
            f"{episode.id} is not a talk in progress. To add a line, edit its script and render it."
        )
    with suppress(Timeout), run.folder.lock(f"episode-{episode.id}").acquire(timeout=0):
        run.emit(Notice(f"The talk is not running. `twohander resume {episode.id}` will answer."))
    return episode.id


def _latest_open(run: Run) -> Episode:
    talks = filter(_is_open, run.episodes())
    if latest := max(talks, key=lambda episode: episode.record.updated, default=None):
        return latest
    raise BadInput(f"No talk is in progress in {run.folder.root}. Start one with `twohander talk`.")


def _is_open(episode: Episode) -> bool:
    return (
        episode.record.kind == "talk"
        and not episode.script.exists()
        and not has_ended(ConversationFile(episode.folder / LOG_NAME).read())
    )
