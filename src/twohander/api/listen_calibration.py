"""Tests the instruments, and the listening model, on the show's own audio."""

from twohander.api.listen import (
    CALIBRATION,
    AudioCalibration,
    Gated,
    recording_of,
    seat_listener,
    show_ear,
)
from twohander.api.run import Run
from twohander.core.errors import BadInput
from twohander.core.files import write_text
from twohander.core.tasks import on_thread
from twohander.core.verdict import Verdict
from twohander.critic.calibration import fingerprint
from twohander.critic.ears.instruments import AUDIO, examine
from twohander.critic.ears.listener import LISTENER
from twohander.critic.ears.recording import Recording
from twohander.critic.ears.trials import FEWEST_EXCERPTS, choose_excerpts, try_hearer

_EXCERPTS = 6


async def calibrate_audio(run: Run, desk: Gated) -> AudioCalibration:
    """On the latest episodes that have audio."""
    recordings: dict[str, Recording] = {}
    for episode in reversed(list(run.episodes())):
        if len(recordings) < _EXCERPTS and (recording := recording_of(run, episode)):
            recordings[episode.id] = recording
    excerpts = choose_excerpts(list(recordings.values()), _EXCERPTS)
    if len(excerpts) < FEWEST_EXCERPTS:
        raise BadInput(
            "Calibrating on audio needs about three minutes of rendered dialogue in this show."
            " Make an episode or two first."
        )
    seated, ear = await seat_listener(run, desk), show_ear(run)

    async def instruments(recording: Recording) -> Verdict:
        return (await on_thread(examine, recording, ear)).verdict

    named = (AUDIO, ear.whisper.name, fingerprint(ear.whisper.name))
    trials = [await try_hearer(instruments, named, excerpts, run.emit)]
    if seated:
        listener, current = seated
        named = (LISTENER, listener.chat.name, current)
        trials.append(await try_hearer(listener, named, excerpts, run.emit))
    calibration = AudioCalibration(episodes=list(recordings), trials=trials)
    write_text(run.folder.root / CALIBRATION, calibration.model_dump_json(indent=1) + "\n")
    return calibration
