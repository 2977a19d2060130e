"""Whisper in this process: speech to words, in any of its languages."""

import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from twohander.audio.samples import silence
from twohander.backends.cache import built_once, cache_folder
from twohander.backends.cores import worker_count
from twohander.backends.hub import HubFile, HubRefusal
from twohander.backends.listening.windows import LISTENING_RATE, cut_at_pauses
from twohander.core.errors import BadInput
from twohander.core.events import Emit, Notice, ignore
from twohander.core.languages import language_of
from twohander.core.settings.ears import WhisperSize
from twohander.core.speech import Samples

Job = TypeVar("Job")
Done = TypeVar("Done")

_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
_SPELT_OTHERWISE = {"nb": "no", "jv": "jw", "fil": "tl"}
_SILENT_PEAK = 0.001
_MOST_TOKENS_PER_SECOND = 14
# Prose packs to under half its size only when it repeats itself.
_LOOPING_COMPRESSION = 2.4


@dataclass(frozen=True)
class Word:
    text: str
    """With its leading space and its punctuation, so that words join as they stand."""
    start: float
    end: float


@dataclass(frozen=True)
class Heard:
    text: str
    words: tuple[Word, ...] = ()
    """Only if times were asked for."""


class Whisper:
    """Blocks while it works, and may be used from several threads. It loads on first use."""

    def __init__(self, size: WhisperSize, language: str, emit: Emit = ignore) -> None:
        self.name = f"whisper-{size}"
        self.language = language
        self._code = _SPELT_OTHERWISE.get(language_of(language), language_of(language))
        self._emit = emit
        self._workers = worker_count()
        self._loading = threading.Lock()
        self._loaded: Any = None

    @property
    def knows_language(self) -> bool:
        from faster_whisper.tokenizer import _LANGUAGE_CODES

        # Cantonese came with the large models.
        return self._code in set(_LANGUAGE_CODES) - {"yue"}

    def hear(self, samples: Samples, *, timed: bool = False) -> Heard:
        """`samples` are at `LISTENING_RATE`, of any length."""
        if not self.knows_language:
            raise BadInput(f"Whisper does not know the language '{self.language}'.")
        texts: list[str] = []
        words: list[Word] = []
        start = 0.0
        for window in cut_at_pauses([samples]):
            # Whisper makes up words for silence.
            if np.abs(window).max() > _SILENT_PEAK:
                heard = self._hear_window(window, start if timed else None)
                texts.append(heard.text)
                words += heard.words
            start += len(window) / LISTENING_RATE
        return Heard("".join(texts).strip(), tuple(words))

    def side_by_side(self, listen: Callable[[Job], Done], jobs: Iterable[Job]) -> Iterator[Done]:
        """A job on each core. Results keep their order, and only a few jobs are read ahead."""
        running: deque[Future[Done]] = deque()
        with ThreadPoolExecutor(self._workers, "whisper") as threads:
            for job in jobs:
                running.append(threads.submit(listen, job))
                if len(running) > self._workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()

    def _hear_window(self, window: Samples, start: float | None) -> Heard:
        from faster_whisper.tokenizer import Tokenizer

        whisper = self._model()
        encoded = _encode(whisper, window)
        multilingual = whisper.model.is_multilingual
        tokenizer = Tokenizer(whisper.hf_tokenizer, multilingual, "transcribe", self._code)
        tokens = self._decode(encoded, tokenizer, len(window) / LISTENING_RATE)
        text = tokenizer.decode(tokens)
        if start is None or not tokens:
            return Heard(text)
        frames = max(16, len(window) // whisper.feature_extractor.hop_length)
        words: list[Word] = []
        for piece in whisper.find_alignment(tokenizer, [tokens], encoded, frames)[0]:
            if words and not any(map(str.isalnum, piece["word"])):
                words[-1] = Word(words[-1].text + piece["word"], words[-1].start, words[-1].end)
            else:
                times = (round(start + float(piece[edge]), 2) for edge in ("start", "end"))
                words.append(Word(piece["word"], *times))
        return Heard(text, tuple(words))

    def _decode(self, encoded: Any, tokenizer: Any, seconds: float) -> list[int]:
        """Greedy decoding is quick, but can fall into a loop; then a repeat is forbidden."""
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        room = min(224, 16 + int(seconds * _MOST_TOKENS_PER_SECOND))
        for search in ({"beam_size": 1}, {"beam_size": 2, "no_repeat_ngram_size": 6}):
            [result] = self._model().model.generate(
                encoded, [prompt], max_length=2 * room, **search
            )
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            text = tokenizer.decode(tokens).encode()
            if len(tokens) < room and len(text) < _LOOPING_COMPRESSION * len(zlib.compress(text)):
                break
        return tokens

    def _model(self) -> Any:
        with self._loading:
            if self._loaded is None:
                self._loaded = self._load(str(self._converted()))
        return self._loaded

    def _load(self, folder: str) -> Any:
        from ctranslate2 import get_cuda_device_count
        from faster_whisper import WhisperModel

        if get_cuda_device_count():
            # A driver is not enough, and a missing cuBLAS shows only at the first use.
            with suppress(RuntimeError):
                whisper = WhisperModel(folder, "cuda", compute_type="auto")
                _encode(whisper, silence(0))
                return whisper
        return WhisperModel(
            folder, "cpu", compute_type="int8", cpu_threads=1, num_workers=self._workers
        )

    def _converted(self) -> Path:
        """English has a model of its own, which hears it better."""
        names = [f"{self.name}.en"] * (self._code == "en") + [self.name]
        models = cache_folder("listening")
        for name in names:
            if (models / name).exists():
                return models / name
        for name in names[:-1]:
            with suppress(HubRefusal):
                return built_once(models / name, self._convert)
        return built_once(models / self.name, self._convert)

    def _convert(self, folder: Path) -> None:
        from twohander.backends.listening.whisper_convert import convert

        repository = f"openai/{folder.name}"
        files = {name: HubFile(repository, name).fetch(self._emit) for name in _FILES}
        self._emit(Notice(f"Converting {repository} for this machine, once."))
        convert(files, folder)


def _encode(whisper: Any, window: Samples) -> Any:
    padded = np.pad(window, (0, 30 * LISTENING_RATE - len(window)))
    return whisper.encode(whisper.feature_extractor(padded, padding=0))
