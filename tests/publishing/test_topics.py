import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from doubles import ScriptedChat
from standins.server import Reply, StandIn

from twohander.core.errors import BadInput, NothingNew
from twohander.core.events import Notice
from twohander.writing.news.items import parse_feed

AGENTS = "New coding agent remembers past sessions"
AGENTS_AGAIN = "Coding agent gets memory of its earlier sessions"
FOOTBALL = "Rovers win the cup final on penalties"


class Web(StandIn):
    def __init__(self):
        super().__init__()
        self.pages = {}

    def answer(self, request):
        return self.pages.get(request.path, Reply(status=404))


def rss(*items, age=timedelta(hours=1)):
    date = format_datetime(datetime.now(UTC) - age)
    rows = "".join(
        f"<item><title>{title}</title><link>{link}</link><pubDate>{date}</pubDate>"
        f"<description>{title}, a report says. More is to follow soon.</description></item>"
        for title, link in items
    )
    return f'<rss version="2.0"><channel><title>News</title>{rows}</channel></rss>'.encode()


@pytest.fixture
def web():
    with Web() as server:
        yield server


def test_rss_atom_and_json_give_the_same_item():
    atom = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Café &amp; co</title>'
        '<link href="https://example.org/a"/></entry></feed>'
    )
    item = json.dumps({"title": "Café & co", "url": "https://example.org/a"})
    feeds = [atom.encode(), rss(("Café &amp; co", "https://example.org/a"))]
    feeds += [text.encode(code) for text in (item, f"[{item}]") for code in ("utf-8-sig", "utf-16")]
    for content in feeds:
        assert [(i.title, i.link) for i in parse_feed(content, "feed")] == [
            ("Café & co", "https://example.org/a")
        ]


@pytest.mark.parametrize(
    "content", [b"", b"<html>Hello</html>", b"[1]", b'{"url": "x"}', b"[" * 9999]
)
def test_what_is_not_a_feed_is_named(content):
    with pytest.raises(BadInput, match="the-file"):
        parse_feed(content, "the-file")


@pytest.mark.models
def test_stories_are_grouped_ranked_and_not_repeated(show, configure, web, events):
    article = b"The agent keeps its notes in a walnut cabinet between sessions. " * 10
    web.pages = {
        "/a.xml": Reply(rss((FOOTBALL, f"{web.url}/cup"), (AGENTS, f"{web.url}/agent"))),
        "/old.xml": Reply(rss(("AI agents ship software", f"{web.url}/x"), age=timedelta(90))),
        "/agent": Reply(article, headers={"content-type": "text/plain"}),
    }
    (show.folder / "drop").mkdir()
    (show.folder / "drop" / "1.json").write_text(json.dumps([{"title": AGENTS_AGAIN}]))
    feeds = [f"{web.url}/{name}.xml" for name in ("dead", "a", "old")]
    configure(f'[news]\nfeeds = {json.dumps([*feeds, "drop"])}\nallowed_hosts = ["127.0.0.1"]')
    stories = [{item.title for item in story.items} for story in show.topics()]
    assert stories == [{AGENTS, AGENTS_AGAIN}, {FOOTBALL}]
    assert any(isinstance(event, Notice) and "dead.xml" in event.message for event in events)

    ScriptedChat.answer = lambda request: f"That is {'very ' * len(ScriptedChat.asked)}odd."
    order = {"next_story": True, "turns": 2, "mode": "alternating", "audio": False}
    show.talk(**order)
    assert any(
        "walnut cabinet" in m.text for request in ScriptedChat.asked for m in request.messages
    )
    assert [story.title for story in show.topics()] == [FOOTBALL]
    show.talk(**order)
    with pytest.raises(NothingNew):
        show.talk(**order)
    assert len(show.episodes()) == 2


@pytest.mark.models
def test_a_feeds_link_to_a_private_address_or_a_file_is_not_followed(
    show, configure, web, tmp_path
):
    (secret := tmp_path / "secret.txt").write_text("The combination is on the fridge. " * 20)
    (show.folder / "feed.xml").write_bytes(
        rss((AGENTS, f"{web.url}/admin"), (AGENTS_AGAIN, secret.as_uri()))
    )
    configure('[news]\nfeeds = ["feed.xml"]')
    ScriptedChat.answer = lambda request: f"That is {'very ' * len(ScriptedChat.asked)}odd."
    show.talk(next_story=True, turns=2, mode="alternating", audio=False)
    assert not web.requests
    assert not any("fridge" in m.text for request in ScriptedChat.asked for m in request.messages)


def test_one_odd_item_does_not_cost_the_feed():
    rows = '{"title": "One\u2028two"}\n{"content_text": "A note with no title"}'.encode()
    assert "One two" in [item.title for item in parse_feed(rows, "a.jsonl")]
    items = "".join(f"<item><title>T</title><link>{x}</link></item>" for x in ("//[x]/a", "b.html"))
    feed = f'<rss version="2.0"><channel>{items}</channel></rss>'.encode()
    links = [item.link for item in parse_feed(feed, "https://example.org/news/feed.xml")]
    assert links == ["", "https://example.org/news/b.html"]
