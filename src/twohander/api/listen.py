"""What the audio critic makes of an episode."""

from dataclasses import replace
from typing import Protocol

from pydantic import BaseModel, ValidationError

from twohander.api.records import heard_lines
from twohander.api.run import PreparedModel, Run
from twohander.backends.contract import Connection
from twohander.backends.listening.chirp import Chirp
from twohander.backends.listening.whisper import Whisper
from twohander.core.chat import Chat, ChatRequest, Message
from twohander.core.errors import BadInput
from twohander.core.files import digest, read_text
from twohander.core.scripts import parse_script
from twohander.core.tasks import on_thread
from twohander.core.verdict import Verdict
from twohander.critic.calibration import Trial, fingerprint
from twohander.critic.ears.diarization import CHIRP, DIARIZATION, diarize_by_chat, diarize_by_chirp
from twohander.critic.ears.ear import Ear
from twohander.critic.ears.instruments import AUDIO, examine
from twohander.critic.ears.listener import LISTENER, Listener
from twohander.critic.ears.reading import not_run
from twohander.critic.ears.recording import Recording, place_lines
from twohander.gate.gate import Gate
from twohander.store.episodes import Episode
from twohander.writing.prompts import Prompts

CALIBRATION = "calibration/audio.json"
_NO_LISTENER = "no model is named under [ears.listener] in show.toml."


class Gated(Protocol):
    """A `Desk` or a `Production`."""

    @property
    def gate(self) -> Gate: ...

    def chat(self, model: PreparedModel, role: str) -> Chat: ...


class AudioCalibration(BaseModel):
    episodes: list[str]
    trials: list[Trial]


async def audio_verdicts(run: Run, desk: Gated, episode: Episode) -> tuple[Verdict, ...]:
    """The instruments, the two hosted voice checks and the listener; none if there is no audio."""
    if not episode.record.audio:
        return ()
    if not (recording := recording_of(run, episode)):
        layers = (AUDIO, DIARIZATION, CHIRP, LISTENER)
        return tuple(not_run(layer, _needs_render(episode)) for layer in layers)
    # First, so that a wrong model or a missing key is found before the long part.
    seated = await seat_listener(run, desk)
    by_chirp = await _by_chirp(run, desk, recording)
    return (
        (await on_thread(examine, recording, show_ear(run), run.emit)).verdict,
        await diarize_by_chat(recording, seated[0].chat, seated[0].prompts)
        if seated
        else not_run(DIARIZATION, _NO_LISTENER),
        by_chirp,
        await listener_verdict(run, desk, episode),
    )


async def audio_score(run: Run, episode: Episode) -> Verdict:
    if not (recording := recording_of(run, episode)):
        return not_run(AUDIO, _needs_render(episode))
    return (await on_thread(examine, recording, show_ear(run), run.emit)).verdict


async def listener_verdict(run: Run, desk: Gated, episode: Episode) -> Verdict:
    if not (seated := await seat_listener(run, desk)):
        return not_run(LISTENER, _NO_LISTENER)
    if not (recording := recording_of(run, episode)):
        return not_run(LISTENER, _needs_render(episode))
    listener, current = seated
    votes, standing = _standing(run, current)
    verdict = await listener(recording)
    remark = f"{verdict.remark} ({listener.chat.name}. {standing})"
    return replace(verdict, votes=votes, remark=remark)


def recording_of(run: Run, episode: Episode) -> Recording | None:
    """None unless the episode has audio of its script as it now stands."""
    record, settings = episode.record, run.settings
    if not (audio := episode.audio) or not (heard := heard_lines(episode)):
        return None
    text = read_text(episode.script)
    script = parse_script(text, str(episode.script))
    spots = place_lines(script, heard, settings.language, settings.pronounce)
    if not spots or digest(text) != record.performed_digest:
        return None
    mix = (settings.audio.loudness_lufs, settings.audio.gap_ms / 1000)
    return Recording(audio, spots, settings.language, *mix)


def show_ear(run: Run) -> Ear:
    return Ear(Whisper(run.settings.ears.whisper, run.settings.language, run.emit), run.journal)


async def seat_listener(run: Run, desk: Gated) -> tuple[Listener, str] | None:
    """The listener that the user named, and a fingerprint of its model, address and rubric."""
    choice = run.settings.ears.listener
    if not (choice.model or choice.base_url):
        return None
    model = await run.model(choice)
    if not model.abilities.listens:
        raise BadInput(
            f"{model.backend.name} cannot listen to audio. Name a gemini model under"
            " [ears.listener] in show.toml."
        )
    listener = Listener(
        desk.chat(model, LISTENER), Prompts("twohander.critic.ears", run.folder.prompts)
    )
    backend = model.backend.fingerprint(ChatRequest((Message("system", listener.rubric),)))
    return listener, fingerprint(model.backend.name, backend, listener.rubric)


async def _by_chirp(run: Run, desk: Gated, recording: Recording) -> Verdict:
    if not (settings := run.settings.ears.chirp):
        return not_run(CHIRP, "no project is named under [ears.chirp] in show.toml.")
    access = settings.model_dump(exclude={"project", "location"})
    connection = Connection(
        CHIRP, prices=run.settings.prices, environment=run.environment, **access
    )
    chirp = Chirp(connection, settings.project, settings.location)
    run.closing.push_async_callback(chirp.close)
    return await diarize_by_chirp(recording, chirp, desk.gate, run.journal)


def _standing(run: Run, current: str) -> tuple[bool, str]:
    path, again = run.folder.root / CALIBRATION, "Run `twohander calibrate --audio`."
    try:
        saved = AudioCalibration.model_validate_json(read_text(path)) if path.exists() else None
    except ValidationError:
        raise BadInput(f"{path} is damaged. {again}") from None
    for trial in saved.trials if saved else ():
        if trial.layer == LISTENER:
            if trial.fingerprint != current:
                return False, f"Its calibration is stale: the model or rubric has changed. {again}"
            return trial.passed, trial.outcome
    return False, f"Not calibrated, so it does not vote. {again}"


def _needs_render(episode: Episode) -> str:
    return (
        "the audio or its transcript is missing, or older than the script."
        f" Run `twohander render {episode.id}`."
    )
