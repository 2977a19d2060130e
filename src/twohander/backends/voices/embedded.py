"""What Piper and Kokoro share: a worker for each core, and phrases joined into a take."""

import asyncio
import hashlib
import threading
from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np

from twohander.audio.level import trim
from twohander.backends.contract import Connection, VoiceEngine
from twohander.backends.cores import worker_count
from twohander.core.errors import BadInput
from twohander.core.events import Notice
from twohander.core.files import typed_path
from twohander.core.speech import Samples, SpeechRequest, Take, Utterance

if TYPE_CHECKING:
    from twohander.backends.voices.phonemes import Phrase, Reader

Result = TypeVar("Result")

_SOUND_VERSION = 1
"""Raise it with any change that can be heard, so that saved takes are made again."""
_SENTENCE_PAUSE_SECONDS = (0.26, 0.42)
_CLAUSE_PAUSE_SECONDS = (0.1, 0.16)
_LONGEST_NAME = 8


class LoadedVoice(Protocol):
    reader: "Reader"
    sample_rate: int

    def say(self, phrase: "Phrase", speed: float, chance: np.random.Generator) -> Samples: ...


class EmbeddedEngine(VoiceEngine):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._voices: dict[str, LoadedVoice] = {}
        self._loading = threading.Lock()

    @abstractmethod
    def find(self, voice: str) -> object:
        """Checks the name, and downloads what is missing. It loads no model."""

    @abstractmethod
    def load(self, voice: str) -> LoadedVoice: ...

    @abstractmethod
    def own_files(self, voice: str) -> list[Path]:
        """The files of a voice that is the user's own. A published voice has none."""

    @property
    def concurrency(self) -> int:
        # Twice the workers, so that none idles while a take is being saved.
        return self.connection.concurrency or 2 * worker_count()

    def fingerprint(self, request: SpeechRequest) -> str:
        files = [path for path in self.own_files(request.utterances[0].voice) if path.is_file()]
        digests = (_digest(path, path.stat().st_mtime_ns) for path in files)
        return " ".join((self.connection.provider, _release(), *digests))

    async def prepare(self, voice: str) -> None:
        await asyncio.to_thread(self.find, voice)

    async def run(self, request: SpeechRequest) -> Take:
        (utterance,) = request.utterances
        voice, phrases = await _work(self._read, utterance)
        parts = await asyncio.gather(
            *(_work(_speak, voice, utterance, phrases, index) for index in range(len(phrases)))
        )
        return Take(np.concatenate(parts), voice.sample_rate)

    async def close(self) -> None:
        self._voices.clear()

    def local_path(self, name: str) -> Path:
        return self.connection.folder / typed_path(name)

    def _read(self, utterance: Utterance) -> tuple[LoadedVoice, list["Phrase"]]:
        name, text = utterance.voice, utterance.text
        if name not in self._voices:
            with self._loading:
                if name not in self._voices:
                    self._voices[name] = self.load(name)
        voice = self._voices[name]
        phrases = voice.reader.phrases(text)
        advice = "Give the speaker a voice of that language, or add a pronunciation."
        foreign = " ".join(voice.reader.foreign_words(text))
        # A name in another script may pass. A whole line would be "Chinese letter" many times.
        if not phrases or len(foreign) > max(_LONGEST_NAME, 0.8 * len(text)):
            raise BadInput(f"The voice {name} cannot pronounce '{text[:60]}'. {advice}")
        if foreign:
            self.connection.emit(
                Notice(f"The voice {name} may spell out or skip '{foreign[:60]}'. {advice}")
            )
        return voice, phrases


def _speak(
    voice: LoadedVoice, utterance: Utterance, phrases: list["Phrase"], index: int
) -> Samples:
    """One phrase, and the pause that follows it."""
    seed = repr((utterance.seed, utterance.take, utterance.text, index)).encode()
    chance = np.random.default_rng(list(hashlib.sha256(seed).digest()))
    speed = utterance.rate * utterance.delivery.pace
    sound = trim(voice.say(phrases[index], speed, chance), voice.sample_rate)
    if index == len(phrases) - 1:
        return sound
    usual = _SENTENCE_PAUSE_SECONDS if phrases[index].ends_sentence else _CLAUSE_PAUSE_SECONDS
    return np.pad(sound, (0, round(chance.uniform(*usual) / speed * voice.sample_rate)))


def _work(job: Callable[..., Result], *arguments: object) -> asyncio.Future[Result]:
    return asyncio.wrap_future(_workers().submit(job, *arguments))


@cache
def _workers() -> ThreadPoolExecutor:
    """Each speaks a phrase of its own, which beats all cores sharing one phrase."""
    return ThreadPoolExecutor(worker_count(), "voice")


@cache
def _release() -> str:
    return f"{_SOUND_VERSION} piper-tts {version('piper-tts')}"


@cache
def _digest(path: Path, modified: int) -> str:
    """`modified` is there to outdate the remembered answer."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
