"""A voice's neural network, tuned once for this machine and then loaded from the user's cache."""

import hashlib
import math
import platform
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from twohander.backends.cache import built_once, cache_folder
from twohander.core.speech import Samples

TUNING_VERSION = 6
"""Raise it with any change to the rewrites, so that saved graphs are made again."""
_STEPS_AT_ONCE = 400
"""About half a second of sound, whose tensors stay in the processor's cache."""
_GPU = "CUDAExecutionProvider"
_NOISE_VALUES = 65_521
"""A prime, so that channels never line up where the graph repeats it."""


class Network:
    """Runs on the caller's thread, and on many at once. A CPU gives the same bytes each time."""

    def __init__(self, source: Path) -> None:
        self._head, *self._tail = _on_gpu(source) or _on_cpu(source)
        self.inputs: list[str] = [each.name for each in self._head.get_inputs()]

    def run(self, inputs: Mapping[str, NDArray[Any]], chance: np.random.Generator) -> Samples:
        feed = {
            name: chance.standard_normal(_NOISE_VALUES, np.float32)
            if name.startswith("noise_")
            else inputs[name]
            for name in self.inputs
        }
        result = self._head.run(None, feed)[0]
        for tail in self._tail:
            result = _in_pieces(tail, result)
        return np.ravel(result)


def _in_pieces(tail: onnxruntime.InferenceSession, signal: Samples) -> Samples:
    name, steps = tail.get_inputs()[0].name, signal.shape[2]
    reach = int(tail.get_modelmeta().custom_metadata_map["reach"])
    count = math.ceil(steps / _STEPS_AT_ONCE)
    pieces = []
    for start, end in pairwise(steps * cut // count for cut in range(count + 1)):
        first, last = max(0, start - reach), min(steps, end + reach)
        sound = tail.run(None, {name: signal[:, :, first:last]})[0].reshape(last - first, -1)
        pieces.append(sound[start - first : end - first])
    return np.concatenate(pieces)


def _on_gpu(source: Path) -> list[onnxruntime.InferenceSession]:
    """Nothing, unless the runtime has one that starts. The rewrites only suit a CPU."""
    if _GPU not in onnxruntime.get_available_providers():
        return []
    from twohander.backends.voices.tuning import seeded

    options = _options()
    # Each sentence has a new length, and would set off a new search for the best algorithm.
    providers = [(_GPU, {"cudnn_conv_algo_search": "HEURISTIC"})]
    session = onnxruntime.InferenceSession(seeded(source), options, providers=providers)
    return [session] if _GPU in session.get_providers() else []


def _on_cpu(source: Path) -> list[onnxruntime.InferenceSession]:
    folder = cache_folder("voices") / f"{source.stem}-{_identity(source)}"
    built_once(folder, lambda draft: _save_tuned(source, draft))
    options = _options()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return [_open(path, options) for path in sorted(folder.glob("*.onnx"))]


def _save_tuned(source: Path, folder: Path) -> None:
    from twohander.backends.voices.tuning import tune

    folder.mkdir()
    for number, stage in enumerate(tune(source)):
        options = _options()
        options.optimized_model_filepath = str(folder / f"{number}.onnx")
        # Weights in a file of their own are mapped into memory instead of parsed and copied.
        options.add_session_config_entry(
            "session.optimized_model_external_initializers_file_name", f"{number}.weights"
        )
        options.add_session_config_entry("session.disable_prepacking", "1")
        _open(stage, options)


def _identity(source: Path) -> str:
    """An optimised graph suits only the processor and the onnxruntime that it was made with."""
    status = source.stat()
    facts = (
        (source.resolve(), status.st_size, status.st_mtime_ns),
        (TUNING_VERSION, onnxruntime.__version__),
        (platform.machine(), np.show_config(mode="dicts")["SIMD Extensions"].get("found")),
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _options() -> onnxruntime.SessionOptions:
    _share_one_arena()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Patterns are kept for each input length, and would pile up over an episode.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    options.add_session_config_entry("session.use_env_allocators", "1")
    # Weights stay out of the arena, which never gives memory back.
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    return options


@cache
def _share_one_arena() -> None:
    """Working memory then follows the number of workers, and not the number of voices."""
    memory = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


def _open(model: Path | bytes, options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
