import pytest

from twohander.backends.voices import network


@pytest.fixture(autouse=True)
def tuned_graphs(request, monkeypatch, tmp_path):
    """Only real voices are tuned into the user's cache."""
    if not request.node.get_closest_marker("models"):
        monkeypatch.setattr(network, "cache_folder", lambda kind: tmp_path / "cache" / kind)
    return tmp_path / "cache" / "voices"
