"""Kokoro spells each normalisation out in seven passes over its signal. One operator does it."""

from collections.abc import Container

from onnx import NodeProto

from twohander.backends.voices.graph import Graph, attributes


def fuse_norms(graph: Graph, keep: Container[str] = ()) -> None:
    makers = {node.output[0]: node for node in graph.nodes}

    def operands(name: str, operator: str) -> list[str]:
        if name not in makers or makers[name].op_type != operator:
            raise LookupError(name)
        return list(makers[name].input)

    def averaged_over_time(name: str) -> str:
        signal, axes = operands(name, "ReduceMean")
        if graph.constant(axes).tolist() != [2] or not attributes(makers[name]).get("keepdims", 1):
            raise LookupError(name)
        return signal

    def replace(node: NodeProto) -> bool:
        """scale * (x - mean) / sqrt(variance + epsilon) + shift"""
        try:
            scaled, shift = operands(node.output[0], "Add")
            scale, normal = operands(scaled, "Mul")
            centred, deviation = operands(normal, "Div")
            signal, mean = operands(centred, "Sub")
            variance, epsilon = operands(operands(deviation, "Sqrt")[0], "Add")
            squared = operands(averaged_over_time(variance), "Mul")
            if averaged_over_time(mean) != signal or squared != [centred, centred]:
                return False
            if normal in keep:
                # With one reader fewer, onnxruntime would fuse it, and round it otherwise.
                return False
            least = graph.constant(epsilon).item()
        except (LookupError, ValueError):
            return False
        by_channel = (graph.add("Reshape", each, [-1]) for each in (scale, shift))
        graph.add("InstanceNormalization", signal, *by_channel, epsilon=least, to=node.output[0])
        return True

    graph.rewrite(replace, keep)
