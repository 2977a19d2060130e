"""Finishes what was interrupted."""

from importlib import import_module

from twohander.api.options import Calls, Made
from twohander.api.run import Run
from twohander.core.errors import BadInput
from twohander.core.events import Notice
from twohander.store.debriefs.shelf import DebriefShelf, Draft
from twohander.store.episodes import Episode, find_episode

# Each kind of episode goes on through `async (run, episode) -> Made`.
_CARRY_ON = {
    "script": ("twohander.api.render", "perform"),
    "talk": ("twohander.api.talk", "produce"),
    "sketch": ("twohander.api.sketch", "produce"),
    "climb": ("twohander.api.improve.climbing", "carry_on"),
}


async def resume(run: Run, wanted: str | None) -> Made:
    if draft := _debrief_to_resume(run, wanted):
        from twohander.api.debrief.daily import resume_debrief

        return await resume_debrief(run, draft)
    episode = find_episode(run.folder, wanted) if wanted else _latest(run)
    record = episode.record
    if record.job is None and record.audio and not episode.audio:
        from twohander.api.render import render

        return await render(run, str(episode.folder))
    if record.job is None:
        run.emit(Notice(f"{episode.id} is already finished."))
        audio = episode.audio
        return Made(episode.id, episode.folder, episode.script, audio, record.seconds, 0.0, Calls())
    run.adopt(record.options)
    climbing = record.frozen.get("climb", {}).get("job") == record.job
    if run.options.get("verify") and episode.script.exists():
        from twohander.api.render import render

        return await render(run, str(episode.folder))
    module, function = _CARRY_ON["climb" if climbing else record.kind]
    made: Made = await getattr(import_module(module), function)(run, episode)
    return made


def _debrief_to_resume(run: Run, wanted: str | None) -> Draft | None:
    """Unless it is named, a debrief yields to episodes and takes no model or voice from flags."""
    drafts = {draft.edition.name: draft for draft in DebriefShelf(run.folder).drafts()}
    if wanted or not drafts:
        return drafts.get(wanted or "")
    name = list(drafts)[-1]
    has_rival = any(episode.record.job for episode in run.episodes())
    if has_rival or run.options.keys() & {"model", "base_url", "voices", "speech_url"}:
        run.emit(Notice(f"The debrief {name} is unfinished: `twohander resume {name}`."))
        return None
    return drafts[name]


def _latest(run: Run) -> Episode:
    episodes = list(run.episodes())
    if not episodes:
        raise BadInput(f"There is nothing to resume: {run.folder.root} has no episodes.")
    return max(episodes, key=lambda each: (each.record.job is not None, each.record.updated))
