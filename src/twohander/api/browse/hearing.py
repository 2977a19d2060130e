"""One line or one voice as audio at once, and an episode's waveform."""

import asyncio
import tempfile
import uuid
from dataclasses import replace
from pathlib import Path

import numpy as np

from twohander.api.performance import Performance
from twohander.api.run import Run
from twohander.audio.samples import RATE, decode_blocks
from twohander.core.errors import BadInput
from twohander.core.files import write_bytes
from twohander.core.script import Line, Script
from twohander.core.scripts import read_script
from twohander.core.settings.backends import VoiceChoice
from twohander.core.settings.file import overridden
from twohander.render.cast import Cast
from twohander.store.episodes import find_episode
from twohander.store.takes import TakeShelf

PEAKS_A_SECOND = 20
_LONGEST_AUDITION = 300


async def hear_line(run: Run, wanted: str, number: int) -> bytes:
    """As WAV. The take is kept, so the episode's next render does not make it again."""
    episode = find_episode(run.folder, wanted)
    script = read_script(episode.script)
    if not 1 <= number <= len(script.lines):
        raise BadInput(f"There is no line {number}.")
    run.adopt(episode.record.options)
    cast, line = run.cast(episode.record.cast), script.lines[number - 1]
    await cast.add(script.speakers)
    if cast.parts[line.speaker].engine.max_utterances > 1:
        raise BadInput("This voice performs whole exchanges, so you will hear it in the new mix.")
    return await _spoken(run, cast, replace(line, overlaps=False), episode.record.uid)


async def hear_voice(run: Run, speaker: str, words: str, choice: VoiceChoice) -> bytes:
    """As WAV, in the chosen voice, or else the one that the show gives this speaker."""
    if not words.strip() or len(words) > _LONGEST_AUDITION:
        raise BadInput(f"Give the voice up to {_LONGEST_AUDITION} characters to say.")
    voices = run.settings.voices | {speaker: choice}
    run.settings = run.settings.model_copy(update={"voices": voices})
    cast = run.cast()
    await cast.add([*(host.name for host in run.settings.hosts), speaker])
    return await _spoken(run, cast, Line.of(speaker, words), "auditions")


async def _spoken(run: Run, cast: Cast, line: Line, booked_to: str) -> bytes:
    audio = overridden(run.settings.audio, format="wav")
    run.settings = run.settings.model_copy(update={"audio": audio})
    takes = TakeShelf(run.folder.takes)
    async with run.gate(uuid.uuid4().hex, booked_to) as gate:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "line.wav")
            await Performance(run, gate, cast, takes, path).of_script(Script("", (line,)))
            return path.read_bytes()


async def waveform(run: Run, wanted: str) -> bytes:
    """One byte for each twentieth of a second: the peak, with 255 for full scale."""
    episode = find_episode(run.folder, wanted)
    if not (audio := episode.audio):
        raise BadInput(f"{episode.id} has no audio yet.")
    saved = run.folder.workings / "waveforms" / episode.id
    if not saved.exists() or saved.stat().st_mtime_ns <= audio.stat().st_mtime_ns:
        write_bytes(saved, await asyncio.to_thread(_peaks, audio))
    return saved.read_bytes()


def _peaks(audio: Path) -> bytes:
    step = RATE // PEAKS_A_SECOND
    peaks = [
        np.maximum.reduceat(np.abs(block), np.arange(0, len(block), step))
        for block in decode_blocks(audio)
        if len(block)
    ]
    return bytes(np.minimum(255, 255 * np.concatenate(peaks)).astype(np.uint8))
