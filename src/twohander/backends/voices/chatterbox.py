"""Chatterbox-Turbo, which speaks in the voice of a reference clip.

Its pinned libraries clash with ours, so it runs as a worker in an environment of its own.
"""

import asyncio
import hashlib
import json
import tempfile
import wave
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from twohander.audio.samples import decode_blocks, to_pcm16
from twohander.backends.contract import Connection
from twohander.backends.voices.tags import SQUARE_SOUNDS, seed_of, tagged
from twohander.backends.voices.traits import Actor, Traits
from twohander.core.errors import BadInput, MissingSetup, ServiceFailure
from twohander.core.files import typed_path
from twohander.core.languages import is_english
from twohander.core.speech import SpeechRequest, Take

_WORKER = Path(__file__).with_name("chatterbox_worker.py")
_SOUNDS = {sound: f"[{sound}]" for sound in SQUARE_SOUNDS}
_CLIP_RATE = 24_000
_SHORTEST_CLIP_SECONDS = 5
_LONGEST_CLIP_SECONDS = 30
_IS_INSTALLED = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('chatterbox'))"
_HOW_TO_INSTALL = (
    "Make one with `uv venv -p 3.11 chatterbox && uv pip install -p chatterbox chatterbox-tts`,"
    ' and set options.python = "chatterbox/bin/python" under [speech.chatterbox] in show.toml.'
)


class Chatterbox(Actor):
    """A voice is the path of a clip."""

    max_characters = 300
    traits = Traits(makes_sounds=True, sets_rate=False)

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._clips: dict[str, bytes] = {}
        self._digests: dict[str, str] = {}
        self._worker: Process | None = None

    @property
    def concurrency(self) -> int:
        return 1

    async def prepare(self, voice: str) -> None:
        if not self._clips:
            await self._check_environment()
        self._clips[voice] = await asyncio.to_thread(_read_clip, self._path(voice))
        self._digests[voice] = hashlib.sha256(self._clips[voice]).hexdigest()

    def fingerprint(self, request: SpeechRequest) -> str:
        return f"turbo {self._digests[request.utterances[0].voice]}"

    async def run(self, request: SpeechRequest) -> Take:
        (utterance,) = request.utterances
        if not is_english(utterance.language):
            raise BadInput("Chatterbox-Turbo speaks only English. Choose another engine.")
        order = {
            "text": tagged(utterance, _SOUNDS),
            "clip": str(self._clip_file(utterance.voice)),
            "seed": seed_of(request.utterances),
        }
        worker = self._worker = self._worker or await self._start()
        assert worker.stdin and worker.stdout
        try:
            worker.stdin.write(json.dumps(order).encode() + b"\n")
            header = json.loads(await worker.stdout.readline())
            samples = await worker.stdout.readexactly(header["bytes"])
        except (ValueError, EOFError):
            await self._stop()
            *_, last_words = ["", *self._log.read_text("utf-8", "replace").strip().splitlines()]
            raise ServiceFailure(f"Chatterbox stopped: {last_words[:300]}", passing=True) from None
        except asyncio.CancelledError:
            # Its answer would be taken for the next request's.
            await self._stop()
            raise
        return Take(np.frombuffer(samples, "<f4"), header["rate"])

    async def close(self) -> None:
        await self._stop()
        if self._clips:
            self._scratch.cleanup()

    @cached_property
    def _scratch(self) -> "tempfile.TemporaryDirectory[str]":
        return tempfile.TemporaryDirectory(prefix="twohander-chatterbox-")

    @property
    def _log(self) -> Path:
        return Path(self._scratch.name, "log")

    @property
    def _python(self) -> Path:
        return self._path(str(self.connection.options["python"]))

    def _path(self, written: str) -> Path:
        return self.connection.folder / typed_path(written)

    def _clip_file(self, voice: str) -> Path:
        path = Path(self._scratch.name, f"{self._digests[voice]}.wav")
        if not path.exists():
            with wave.open(str(path), "wb") as file:
                file.setparams((1, 2, _CLIP_RATE, 0, "NONE", ""))
                file.writeframes(self._clips[voice])
        return path

    async def _check_environment(self) -> None:
        for option in self.connection.options.keys() - {"python", "device"}:
            raise BadInput(f"Chatterbox has no option '{option}'. It has python and device.")
        if "python" not in self.connection.options:
            raise MissingSetup(f"Chatterbox needs an environment of its own. {_HOW_TO_INSTALL}")
        with suppress(OSError):
            check = await asyncio.create_subprocess_exec(
                self._python, "-I", "-c", _IS_INSTALLED, stdin=DEVNULL, stderr=DEVNULL
            )
            if await check.wait() == 0:
                return
        raise MissingSetup(f"{self._python} is not a Python with Chatterbox. {_HOW_TO_INSTALL}")

    async def _start(self) -> Process:
        device = str(self.connection.options.get("device", ""))
        with self._log.open("wb") as log:
            # Isolated, or this very file would be imported in place of the library.
            return await asyncio.create_subprocess_exec(
                self._python, "-I", _WORKER, device, stdin=PIPE, stdout=PIPE, stderr=log
            )

    async def _stop(self) -> None:
        if worker := self._worker:
            self._worker = None
            with suppress(ProcessLookupError):
                worker.kill()
            await worker.communicate()


def _read_clip(path: Path) -> bytes:
    if not path.is_file():
        raise BadInput(f"There is no clip at {path}. A Chatterbox voice is a recording's path.")
    samples = np.concatenate(list(islice(decode_blocks(path, _CLIP_RATE), _LONGEST_CLIP_SECONDS)))
    if len(samples) <= _SHORTEST_CLIP_SECONDS * _CLIP_RATE:
        raise BadInput(
            f"{path} lasts {len(samples) / _CLIP_RATE:.1f} s. Chatterbox needs more than"
            f" {_SHORTEST_CLIP_SECONDS} s of the voice."
        )
    return to_pcm16(samples)
