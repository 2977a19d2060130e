"""Turns a voice's published graph into stages that compute the same sound, faster."""

import copy
import math
from pathlib import Path

from google.protobuf.message import DecodeError
from onnx import NodeProto, TensorProto

from twohander.backends.voices.graph import Graph, attributes, floats
from twohander.backends.voices.norms import fuse_norms
from twohander.backends.voices.planar import make_planar
from twohander.backends.voices.winograd import use_winograd
from twohander.core.errors import BadInput

_POINTWISE = ("Add", "Div", "LeakyRelu", "Tanh", "Unsqueeze")
_STANDARD = {"dtype": TensorProto.FLOAT, "mean": 0, "scale": 1}


def tune(source: Path) -> list[bytes]:
    """The whole graph, or all up to the end of the vocoder and then that end.

    The second stage can run on pieces of its input. Its metadata gives its `reach`: how many
    steps away an input still matters.
    """
    graph = _read(source)
    if not graph.rewritable:
        return [source.read_bytes()]
    _take_noise_as_input(graph)
    upsamplers = [node for node in graph.nodes if node.op_type == "ConvTranspose"]
    # From the second upsampler on, tensors are large and the context that they need is short.
    if len(upsamplers) > 1 and (reach := _reach(graph, seam := upsamplers[1].input[0])):
        channels = len(graph.constant(upsamplers[1].input[1]))
        tail = copy.copy(graph)
        tail.inputs, graph.output = [floats(seam, [1, channels, "steps"])], floats(seam)
        return [_sped_up(graph).export(), _sped_up(tail).export(reach=str(reach))]
    return [_sped_up(graph).export()]


def seeded(source: Path) -> bytes:
    """The graph as it was published, but for taking its noise as input."""
    graph = _read(source)
    if not graph.rewritable:
        return source.read_bytes()
    _take_noise_as_input(graph)
    return graph.export()


def _read(source: Path) -> Graph:
    try:
        return Graph.load(source)
    except (DecodeError, IndexError) as error:
        raise BadInput(f"{source} is not a whole ONNX model. Download it again.") from error


def _sped_up(graph: Graph) -> Graph:
    graph.prune()
    # Durations and pitch are summed over time, where the least rounding grows into a shift.
    sums = [node.output[0] for node in graph.nodes if node.op_type == "CumSum"]
    exact = {name for total in sums for name in graph.between([], total)[1]}
    fuse_norms(graph, exact)
    use_winograd(graph, exact)
    make_planar(graph, exact)
    return graph


def _take_noise_as_input(graph: Graph) -> None:
    """A session's own generator makes a take depend on every take before it."""

    def replace(node: NodeProto) -> bool:
        if node.op_type != "RandomNormalLike" or _STANDARD | attributes(node) != _STANDARD:
            return False
        noise = f"noise_{len(graph.inputs)}"
        graph.inputs.append(floats(noise, [noise]))
        # Only the graph knows how much it will need, so it repeats what it is given.
        size = graph.add("Unsqueeze", graph.add("Size", node.input[0]), [0])
        repeats = graph.add("Add", graph.add("Div", size, graph.add("Shape", noise)), [1])
        enough = graph.add("Slice", graph.add("Tile", noise, repeats), [0], size)
        graph.add("Reshape", enough, graph.add("Shape", node.input[0]), to=node.output[0])
        return True

    graph.rewrite(replace)


def _reach(graph: Graph, seam: str) -> int | None:
    """None unless the output follows from `seam` alone, each sample from the steps near it."""
    nodes, read = graph.between([seam], graph.output.name)
    if any(each.name in read for each in graph.inputs):
        return None
    known = {seam: (0.0, 1)}  # Reach in the seam's steps, and samples per step.
    for node in nodes:
        signals = [known[name] for name in node.input if name in known]
        if not signals:
            return None
        reach, rate = max(signals)
        if node.op_type in ("Conv", "ConvTranspose") and (found := graph.plain_convolution(node)):
            options = attributes(node)
            span = (found[0].shape[2] - 1) * options.get("dilations", [1])[0]
            (stride,), pads = options.get("strides", [1]), options.get("pads", (0, 0))
            if sum(pads) != span + 1 - stride or (node.op_type == "Conv" and stride > 1):
                return None
            rate *= stride
            reach += (span - min(pads)) / rate
        elif node.op_type not in _POINTWISE:
            return None
        known[node.output[0]] = reach, rate
    return math.ceil(known[graph.output.name][0])
