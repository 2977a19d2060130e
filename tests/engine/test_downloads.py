import pytest
from huggingface_hub import constants
from standins.server import Reply, StandIn

from twohander import ServiceFailure
from twohander.backends.hub import HubFile, HubRefusal
from twohander.core.events import ignore

WEIGHTS = bytes(range(256)) * 400
FILE = HubFile("makers/model", "weights.bin")


class Hub(StandIn):
    dropping = False

    def answer(self, request):
        if not request.path.endswith(FILE.name):
            return Reply(status=404)
        headers = {"x-repo-commit": "a" * 40, "etag": '"' + "b" * 40 + '"'}
        return Reply(WEIGHTS, headers=headers, cut_short=self.dropping and request.method == "GET")


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with Hub() as server:
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "models"))
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        yield server


def test_an_interrupted_download_leaves_no_model_and_the_next_is_whole(hub):
    hub.dropping = True
    with pytest.raises(ServiceFailure, match="run the command again"):
        FILE.fetch(ignore)
    assert FILE.cached() is None
    hub.dropping = False
    assert FILE.fetch(ignore).read_bytes() == WEIGHTS


def test_a_downloaded_file_costs_no_request(hub):
    path, asked = FILE.fetch(ignore), len(hub.requests)
    assert FILE.fetch(ignore) == path and len(hub.requests) == asked


def test_a_file_that_the_hub_lacks_is_named(hub):
    with pytest.raises(HubRefusal, match=r"makers/model/other\.bin"):
        HubFile(FILE.repository, "other.bin").fetch(ignore)
