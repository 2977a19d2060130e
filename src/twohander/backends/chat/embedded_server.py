"""llama.cpp in this process: one load for each model file, whoever asks."""

import atexit
import os
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from twohander.backends.cores import cores
from twohander.core.errors import MissingSetup

Chunk = dict[str, Any]

# Prompts that are out of the model's one slot wait here, so that each host keeps its cache.
_PARKED_PROMPTS_MIB = 1024
# Reading a prompt gains from every core, but writing waits for memory.
_MOST_WRITING_THREADS = 8

_servers: "WeakValueDictionary[tuple[Path, int], LlamaServer]" = WeakValueDictionary()


def shared_server(path: Path, context_tokens: int) -> "LlamaServer":
    """The model stays in memory for as long as anyone holds the result."""
    return _servers.setdefault((path, context_tokens), LlamaServer(path, context_tokens))


class LlamaServer:
    """Answers one request at a time, on a thread of its own. It loads on the first."""

    def __init__(self, path: Path, context_tokens: int) -> None:
        self._path = path
        self._context_tokens = context_tokens
        self._worker = ThreadPoolExecutor(1, "llama")
        self._loaded: Any = None

    def stream(self, body: dict[str, Any], stop: threading.Event) -> Future[list[Chunk]]:
        """The chunks of an OpenAI-style chat stream. Setting `stop` ends it at the next token."""
        chunks: list[Chunk] = []

        def keep(chunk: Chunk) -> bool:
            chunks.append(chunk)
            return stop.is_set() or not threading.main_thread().is_alive()

        def complete() -> list[Chunk]:
            self._complete(body, keep)
            return chunks

        return self._worker.submit(complete)

    def _complete(self, body: dict[str, Any], keep: Callable[[Chunk], bool]) -> None:
        self._loaded = self._loaded or self._load()
        streaming = {"stream": True, "stream_options": {"include_usage": True}}
        self._loaded.handle_chat_completions(body | streaming, keep)

    def _load(self) -> Any:
        # By default OpenMP threads spin for milliseconds, on cores that the voices need.
        os.environ.setdefault("GOMP_SPINCOUNT", "3000")
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path = str(self._path)
        params.n_ctx = self._context_tokens
        params.cache_ram_mib = _PARKED_PROMPTS_MIB
        params.cpuparams_batch.n_threads = cores()
        params.cpuparams.n_threads = min(cores(), _MOST_WRITING_THREADS)
        params.enable_reasoning = 0
        params.warmup = False
        params.verbosity = -1
        # The library always listens on a loopback port. Nobody is told this key.
        params.api_keys = [secrets.token_urlsafe(32)]
        params.n_threads_http = 1
        params.ui = params.endpoint_slots = False
        try:
            return xllamacpp.Server(params)
        except RuntimeError as error:
            raise MissingSetup(
                f"Cannot load {self._path}. Check that it is a whole GGUF chat model and that it"
                " fits in memory, or use `--kit light`."
            ) from error

    def unload(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        self._loaded = None


@atexit.register
def _unload_all() -> None:
    """llama.cpp's threads have to end while the interpreter is still whole."""
    for server in list(_servers.values()):
        server.unload()
