import gzip
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from source_files import pdf

from twohander.backends import web
from twohander.backends.web import without_login
from twohander.core.errors import BadInput, ServiceFailure
from twohander.writing.sources import read_sources

PROSE = "The hives lost a great many of their bees in one winter, and the keeper blamed the mites."


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        if body is None:
            self.server.closing.wait()
        with suppress(OSError):
            self.wfile.write(body or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.requests, server.closing = {}, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0",
     "224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "fec0::1", "::ffff:10.0.0.1",
     "64:ff9b::a00:1", "2002:a00:1::"],
)  # fmt: skip
def test_addresses_that_are_not_public(address):
    assert not web.is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_addresses_that_are_public(address):
    assert web.is_public(address)


async def test_a_link_to_this_machine_needs_its_host_allowed(site):
    site.pages["/"] = (200, {}, b"Hello")
    with pytest.raises(BadInput, match="private address"):
        await web.fetch(site.url)
    assert not site.requests
    download = await web.fetch(site.url, allowed_hosts=["127.0.0.1"])
    assert (download.content, download.private) == (b"Hello", True)


async def test_a_name_is_looked_up_once_and_each_redirect_is_checked(site, monkeypatch):
    async def resolve(host):
        return ["127.0.0.1"]

    monkeypatch.setattr(web, "_resolve", resolve)
    wiki, other = (f"{name}.test:{site.server_port}" for name in ("wiki", "other"))
    site.pages["/"] = (302, {"Location": f"http://{other}/b"}, b"")
    site.pages["/b"] = (200, {}, b"Hello")
    with pytest.raises(BadInput, match=r"other\.test, a private address"):
        await web.fetch(f"http://{wiki}/", typed=True)
    assert [request["Host"] for request in site.requests] == [wiki]
    await web.fetch(f"http://ann:sesame@{wiki}/", typed=True, allowed_hosts=["Other.test"])
    assert ["Authorization" in request for request in site.requests[1:]] == [True, False]


@pytest.mark.parametrize(
    ("page", "error", "fault"),
    [
        ((404, {}, b""), BadInput, "HTTP 404"),
        ((503, {}, b""), ServiceFailure, "HTTP 503"),
        ((302, {"Location": "/"}, b""), BadInput, "redirects over"),
        ((302, {"Location": "file:///nothing.txt"}, b""), BadInput, "not an http"),
        ((200, {}, b"x" * 2000), BadInput, "over the limit"),
        ((200, {"Content-Length": "2000"}, None), BadInput, "over the limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 99999)), BadInput, "the limit"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x")[:12]), ServiceFailure, "short"),
        ((200, {"Content-Length": "20"}, b"x"), ServiceFailure, "Cannot fetch"),
    ],
)
async def test_a_failure_names_the_address(site, page, error, fault):
    site.pages["/"] = page
    with pytest.raises(error, match=fault) as caught:
        await web.fetch(site.url, typed=True, max_bytes=1000)
    assert site.url in str(caught.value)


async def test_a_cookie_comes_back_after_a_redirect(site):
    site.pages = {"/": (302, {"Location": "/b", "Set-Cookie": "a=1"}, b""), "/b": (200, {}, b"Hi")}
    await web.fetch(site.url, typed=True)
    assert site.requests[1]["Cookie"] == "a=1"


async def test_a_page_is_public_unless_its_address_holds_a_secret(site, monkeypatch):
    monkeypatch.setattr(web, "is_public", lambda address: True)
    monkeypatch.setattr(web, "_proxy", lambda url, addresses: None)
    site.pages = dict.fromkeys(["/?id=3", "/?id=4&access_token=x"], (200, {}, b"Bees."))
    material = await read_sources([site.url + page for page in site.pages])
    assert [(source.name, source.local) for source in material.sources] == [
        (f"{site.url}/?id=3", False),
        (f"{site.url}/?id=4", True),
    ]


async def test_a_server_that_stalls_is_left(site):
    site.pages["/"] = (200, {}, None)
    with pytest.raises(ServiceFailure, match="took over"):
        await web.fetch(site.url, typed=True, max_seconds=0.3)


@pytest.mark.parametrize(
    "url", ["ftp://files.test/a", "file:///nothing.txt", "http://", "http://["]
)
async def test_only_web_addresses_are_fetched(url):
    with pytest.raises(BadInput, match="is not a"):
        await read_sources([url])


async def test_html_pdf_and_text_behind_urls(site):
    html = f"<html><title>Bees</title><body><article><p>{PROSE * 3}</p></article></body></html>"
    zipped = {"Content-Type": "text/html", "Content-Encoding": "gzip"}
    site.pages = {
        "/a": (301, {"Location": "/moved"}, b""),
        "/moved": (200, zipped, gzip.compress(html.encode())),
        "/b": (200, {"Content-Type": "application/octet-stream"}, pdf([[PROSE]])),
        "/c": (200, {"Content-Type": "text/plain; charset=koi8-r"}, "Пчёлы.".encode("koi8-r")),
    }
    login = site.url.replace("//", "//ann:sesame@")
    material = await read_sources([f"{login}/{page}" for page in "abc"])
    assert [passage.text for passage in material.passages] == [PROSE * 3, PROSE, "Пчёлы."]
    assert material.sources[0].title == "Bees"
    assert all(source.local for source in material.sources)
    assert "sesame" not in material.model_dump_json()


@pytest.mark.parametrize(
    ("kind", "fault"), [("text/html", "yields only"), ("audio/mpeg", "is audio/mpeg")]
)
async def test_a_page_with_nothing_to_read_is_named(site, kind, fault):
    site.pages["/a"] = (200, {"Content-Type": kind}, b"<html><body><p>Loading, please wait</p>")
    with pytest.raises(BadInput, match=f"{site.url}/a {fault}"):
        await read_sources([f"{site.url}/a"])


@pytest.mark.parametrize("secret", ["&pwd=x", "&code=x", "&accessKeyId=x", "#access_token=x"])
def test_a_secret_is_cut_from_an_address_and_the_rest_stays(secret):
    address = "https://example.org/a?author=me&keyword=bees"
    assert without_login(address + secret) == address
