"""What becomes of an episode that a schedule made: it is published, it waits, or it is held."""

from twohander.api.critique import critique
from twohander.api.holding import holding
from twohander.api.publish import publish
from twohander.api.run import Run
from twohander.store.episodes import find_episode

_REASONS_GIVEN = 3


async def release(run: Run, wanted: str, auto_publish: bool) -> str:
    """A sentence for the user. Only the part before its colon may leave the machine."""
    episode = find_episode(run.folder, wanted)
    if not episode.record.published or episode.record.site_is_behind:
        (verdict,) = await critique(run, [str(episode.folder)], None, ())
        faults = [finding for finding in verdict.findings if finding.severity == "error"]
        reason = " ".join(f"{fault.message} ({fault.rule})" for fault in faults[:_REASONS_GIVEN])
        if faults or not auto_publish:
            with holding(run, episode):
                episode.record.awaits_approval, episode.record.held_for = True, reason
                episode.save()
            if faults:
                return f"{episode.id} is held by the critic: {reason}"
            return f"{episode.id} waits for approval: `twohander publish {episode.id}`"
        await publish(run, [str(episode.folder)])
    return f"{episode.id} is published"
