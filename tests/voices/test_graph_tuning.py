from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_graphs import as_published, blank, convolve, noise, snr, upsample, vocoder

from twohander.backends.voices import network, tuning
from twohander.backends.voices.graph import floats
from twohander.backends.voices.network import Network
from twohander.backends.voices.norms import fuse_norms
from twohander.backends.voices.planar import make_planar
from twohander.backends.voices.winograd import use_winograd
from twohander.core.errors import BadInput

lengths = st.integers(1, 150)


def signal_graph(opset=15):
    return blank([floats("x", [1, 64, "steps"])], opset)


def check(graph, rewrite, length):
    """That the rewrite keeps the result. Returns the operators that it leaves."""
    x = noise(1, 64, length)
    right = as_published(graph.export(), x=x)
    rewrite(graph)
    made = as_published(graph.export(), x=x)
    assert made.shape == right.shape
    assert snr(right, made) > 75
    return {node.op_type for node in graph.nodes}


def saved(graph, folder):
    (folder / "voice.onnx").write_bytes(graph.export())
    return folder / "voice.onnx"


def run(network, x):
    return network.run({"x": x}, np.random.default_rng(0))


@settings(max_examples=40)
@given(st.sampled_from([3, 5, 7, 9, 11, 15]), st.integers(1, 12), lengths, st.booleans())
def test_winograd_equals_direct_convolution(taps, dilation, length, causal):
    graph = signal_graph()
    pads = {"pads": [(taps - 1) * dilation, 0]} if causal else {}
    convolve(graph, "x", 64, 80, taps, dilation, to="output", **pads)
    assert "Conv" not in check(graph, use_winograd, length)


@settings(max_examples=30)
@given(st.sampled_from([1, 5, 32]), st.sampled_from([3, 7]), st.integers(1, 3), lengths)
def test_planar_convolution_equals_the_one_dimensional(outputs, taps, dilation, length):
    graph = signal_graph()
    convolve(graph, "x", 64, outputs, taps, dilation, to="output")
    assert "Squeeze" in check(graph, make_planar, length)


@settings(max_examples=20)
@given(st.sampled_from([2, 4, 6, 8, 10]), lengths)
def test_upsampling_becomes_a_plain_convolution(stride, length):
    graph = signal_graph()
    upsample(graph, "x", 64, 16, stride, to="output")
    assert "ConvTranspose" not in check(graph, make_planar, length)


@pytest.mark.parametrize("rewrite", [use_winograd, make_planar])
def test_unusual_convolutions_are_left_alone(rewrite):
    graph = signal_graph()
    x = convolve(graph, "x", 64, 64, 3, strides=[2])
    x = convolve(graph, x, 32, 64, 3, group=2)
    upsample(graph, x, 64, 16, 4, output_padding=[1], to="output")
    assert check(graph, rewrite, 50) == {"Conv", "ConvTranspose"}


@pytest.mark.parametrize(("axis", "fused"), [(2, True), (1, False)])
def test_a_normalisation_over_time_becomes_one_operator(axis, fused):
    graph = signal_graph(opset=18)
    add, scale, shift = graph.add, noise(1, 64, 1), noise(1, 64, 1) + 1
    centred = add("Sub", "x", add("ReduceMean", "x", [axis]))
    variance = add("ReduceMean", add("Mul", centred, centred), [axis])
    normal = add("Div", centred, add("Sqrt", add("Add", variance, np.array(1e-5, np.float32))))
    add("Add", add("Mul", scale, normal), shift, to="output")
    assert ("InstanceNormalization" in check(graph, fuse_norms, 50)) == fused


def test_what_is_summed_over_time_is_computed_exactly_as_published(tmp_path):
    graph, x = signal_graph(), noise(1, 64, 90)
    graph.add("CumSum", convolve(graph, "x", 64, 64, 5), np.array(2), to="output")
    path = saved(graph, tmp_path)
    assert np.array_equal(run(Network(path), x), as_published(path, x=x).ravel())


@pytest.mark.parametrize("length", [1, 50, 51, 333])
@pytest.mark.parametrize(("centred", "stages"), [(False, 2), (True, 1)])
def test_a_vocoder_runs_in_pieces_only_where_that_leaves_no_seam(tmp_path, length, centred, stages):
    graph, x = signal_graph(), noise(1, 64, length)
    vocoder(graph, "x", centred=centred)
    path = saved(graph, tmp_path)
    assert len(tuning.tune(path)) == stages
    assert np.abs(run(Network(path), x) - as_published(path, x=x).ravel()).max() < 1e-4


def test_a_graph_too_old_to_rewrite_still_runs(tmp_path):
    graph, x = signal_graph(opset=11), noise(1, 64, 40)
    vocoder(graph, "x")
    path = saved(graph, tmp_path)
    assert snr(as_published(path, x=x), run(Network(path), x)) > 90


def test_a_voice_is_tuned_once_and_again_when_its_file_changes(tmp_path, monkeypatch):
    tuned, tune = [], tuning.tune
    monkeypatch.setattr(tuning, "tune", lambda source: tuned.append(source) or tune(source))
    for outputs in (2, 3):
        graph = signal_graph()
        convolve(graph, "x", 64, outputs, 3, to="output")
        with ThreadPoolExecutor(3) as pool:
            networks = list(pool.map(Network, [saved(graph, tmp_path)] * 3))
        assert {len(run(each, noise(1, 64, 1))) for each in networks} == {outputs}
    assert len(tuned) == 2


@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>"])
def test_a_broken_file_is_named_and_leaves_nothing_in_the_cache(tmp_path, tuned_graphs, content):
    (tmp_path / "voice.onnx").write_bytes(content)
    with pytest.raises(BadInput, match=r"voice\.onnx is not a whole ONNX model"):
        Network(tmp_path / "voice.onnx")
    assert not [each for each in tuned_graphs.iterdir() if each.is_dir()]


def test_a_gpu_gets_the_graph_untuned_and_says_the_same(tmp_path, monkeypatch):
    vocoder(graph := signal_graph(), "x")
    path, x = saved(graph, tmp_path), noise(1, 64, 40)
    tuned = run(Network(path), x)
    monkeypatch.setattr(network, "_GPU", "CPUExecutionProvider")
    monkeypatch.setattr(network, "_on_cpu", None)
    assert snr(tuned, run(Network(path), x)) > 75


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_that_does_not_start_leaves_the_tuned_graph(tmp_path, monkeypatch):
    vocoder(graph := signal_graph(), "x")
    path, x = saved(graph, tmp_path), noise(1, 64, 40)
    tuned = run(Network(path), x)
    offered = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: offered)
    assert np.array_equal(run(Network(path), x), tuned)
