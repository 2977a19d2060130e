"""Reads RSS and Atom feeds, and the JSON that an outside news agent drops."""

import asyncio
import io
import json
from calendar import timegm
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from pydantic import AliasChoices, BaseModel, Field, ValidationError, field_validator

from twohander.backends import web
from twohander.core.errors import BadInput, TwohanderError
from twohander.core.events import Emit, Notice
from twohander.core.files import MEGABYTE, decode, read_bytes, typed_path
from twohander.core.settings.publish import NewsSettings
from twohander.writing.sources.material import tidy

MAX_FEED_BYTES = 20 * MEGABYTE
MAX_ITEMS_A_FEED = 200
_FEED_SECONDS = 20
_FEEDS_AT_ONCE = 16
_FEED_SUFFIXES = (".json", ".jsonl", ".xml", ".rss", ".atom")


class Item(BaseModel, frozen=True):
    title: str = Field("", validation_alias=AliasChoices("title", "headline"))
    link: str = Field("", validation_alias=AliasChoices("url", "link"))
    summary: str = Field(
        "", validation_alias=AliasChoices("summary", "description", "content_text", "text")
    )
    published: datetime | None = Field(
        None, validation_alias=AliasChoices("published", "date", "date_published")
    )

    @field_validator("title")
    @classmethod
    def _one_short_line(cls, title: str) -> str:
        return tidy(title)[:300]

    @field_validator("published")
    @classmethod
    def _local_if_unsaid(cls, moment: datetime | None) -> datetime | None:
        return moment and moment.astimezone(UTC)


async def read_feeds(settings: NewsSettings, folder: Path, emit: Emit) -> list[Item]:
    """A feed that fails is reported, and the rest go on. If all fail, that is an error."""
    if not settings.feeds:
        raise BadInput(
            'The show has no feeds. Add feeds = ["https://..."] under [news] in show.toml.'
        )
    places = list(_places(settings.feeds, folder))
    room = asyncio.Semaphore(_FEEDS_AT_ONCE)
    failures: list[TwohanderError] = []

    async def read(place: str | Path) -> list[Item]:
        try:
            async with room:
                return await _read(place, settings)
        except TwohanderError as error:
            failures.append(error)
            emit(Notice(f"Skipped a feed: {error}"))
            return []

    found = await asyncio.gather(*map(read, places))
    if places and len(failures) == len(places):
        raise type(failures[0])(f"None of the show's feeds could be read. {failures[0]}")
    return [item for items in found for item in items if item.title]


def _places(feeds: tuple[str, ...], folder: Path) -> Iterator[str | Path]:
    for feed in dict.fromkeys(feeds):
        if "://" in feed:
            yield feed
        elif (path := folder / typed_path(feed)).is_dir():
            yield from sorted(p for p in path.glob("[!.]*") if p.suffix.lower() in _FEED_SUFFIXES)
        else:
            yield path


async def _read(place: str | Path, settings: NewsSettings) -> list[Item]:
    if isinstance(place, Path):
        return parse_feed(read_bytes(place, MAX_FEED_BYTES), str(place))
    download = await web.fetch(
        place,
        typed=True,
        allowed_hosts=settings.allowed_hosts,
        max_bytes=MAX_FEED_BYTES,
        max_seconds=_FEED_SECONDS,
    )
    return await asyncio.to_thread(parse_feed, download.content, download.url)


def parse_feed(content: bytes, name: str) -> list[Item]:
    is_json = content.lstrip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe")[:1] in (b"{", b"[")
    items = _from_json(decode(content, name), name) if is_json else _from_xml(content, name)
    undated = datetime.now(UTC)
    return sorted(items, key=lambda item: item.published or undated, reverse=True)[
        :MAX_ITEMS_A_FEED
    ]


def _from_xml(content: bytes, name: str) -> list[Item]:
    import feedparser

    # A file object, since feedparser would take plain bytes for a path to open.
    feed = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise BadInput(f"{name} is not an RSS or Atom feed, and does not start as JSON does.")
    items = []
    for entry in feed.entries:
        moment = entry.get("published_parsed") or entry.get("updated_parsed")
        link = entry.get("link", "")
        fields = {
            "title": _plain(entry.get("title_detail")),
            "link": _absolute(link, name),
            "summary": _plain((entry.get("content") or [entry.get("summary_detail")])[0]),
            "published": timegm(moment) if moment and moment.tm_year > 1970 else None,
        }
        items.append(Item.model_validate(fields))
    return items


def _absolute(link: str, feed: str) -> str:
    try:
        return urljoin(feed, link) if link and "://" in feed else link
    except ValueError:
        return ""


def _plain(detail: dict[str, str] | None) -> str:
    from lxml import html

    if not detail or "html" not in detail["type"]:
        return detail["value"] if detail else ""
    page = html.document_fromstring(f"<body>{tidy(detail['value'])}</body>")
    for unseen in page.xpath("//script|//style"):
        unseen.drop_tree()
    for block in page.xpath("//p|//br|//li|//div"):
        block.tail = f" {block.tail or ''}"
    return tidy(page.text_content())


def _from_json(text: str, name: str) -> list[Item]:
    try:
        lines = text.split("\n") if name.lower().endswith(".jsonl") else [text]
        values = [json.loads(line) for line in lines if line.strip()]
        items = [
            Item.model_validate({key: value for key, value in dict(fields).items() if value})
            for value in values
            for fields in _records(value)
        ]
    except ValidationError as error:
        fault = error.errors()[0]
        raise BadInput(f"{name} has an item with {_fault(fault)}") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise BadInput(f"{name} is not a JSON list of news items ({error}).") from error
    if items and not any(item.title for item in items):
        raise BadInput(f"{name} has items with no title.")
    return items


def _fault(fault: Any) -> str:
    key = fault["loc"][0]
    wanted = "a date such as 2027-01-02" if "date" in fault["type"] else "text"
    return f"the {key} {str(fault['input'])[:40]!r}, which should be {wanted}."


def _records(value: Any) -> Any:
    return value.get("items", [value]) if isinstance(value, dict) else value
