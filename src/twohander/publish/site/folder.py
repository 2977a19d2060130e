"""The `site/` folder. An episode is published when its `entry.json` is there."""

import hashlib
import shutil
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import ValidationError

from twohander.core.clock import clock
from twohander.core.errors import BadInput
from twohander.core.files import MEGABYTE, read_bytes, write_bytes, write_text
from twohander.publish.site.entry import Channel, Contents, Entry
from twohander.publish.site.feed import feed_xml

_PAGES = files("twohander.publish.site") / "pages"
_ENTRY, _CONTENTS = "entry.json", "contents.json"


class Site:
    def __init__(self, root: Path, channel: Channel) -> None:
        self.root = root
        self._channel = channel

    def folder(self, episode_id: str) -> Path:
        return self.root / "episodes" / episode_id

    def entries(self) -> list[Entry]:
        """Newest first."""
        entries = []
        for path in self.root.glob(f"episodes/*/{_ENTRY}"):
            try:
                entry = Entry.model_validate_json(path.read_bytes())
            except ValidationError as error:
                raise BadInput(
                    f"{path} is damaged. Delete its folder and publish again."
                ) from error
            entries.append(entry.model_copy(update={"id": path.parent.name}))
        return sorted(entries, key=lambda entry: (entry.published, entry.id), reverse=True)

    def add(self, entry: Entry, contents: Contents) -> None:
        """The audio, captions and chapters are in the entry's folder already."""
        folder = self.folder(entry.id)
        write_text(folder / _CONTENTS, contents.model_dump_json())
        self._write_page(entry, contents)
        write_text(folder / _ENTRY, entry.model_dump_json(indent=1))

    def withdraw(self, episode_id: str) -> None:
        if self.folder(episode_id).exists():
            (self.folder(episode_id) / _ENTRY).unlink(missing_ok=True)
            shutil.rmtree(self.folder(episode_id))

    def rebuild(self, own_cover: Path | None) -> list[Entry]:
        """The index and the feed; the rest only if the show's look has changed."""
        entries = self.entries()
        # First, so that a bad cover cannot leave a withdrawn episode in the feed.
        index = self._templates.get_template("index.html")
        write_text(self.root / "index.html", index.render(root="", entries=entries))
        write_text(self.root / "feed.xml", feed_xml(self._channel, entries))
        look = hashlib.sha256(self._channel.model_dump_json().encode())
        for page in sorted(_PAGES.iterdir(), key=str):
            look.update(page.read_bytes())
        look.update(read_bytes(own_cover, 100 * MEGABYTE) if own_cover else b"")
        stamp = self.root / ".look"
        shared = (stamp, self.root / "cover.jpg", self.root / "site.css", self.root / "site.js")
        if not all(map(Path.exists, shared)) or stamp.read_text("ascii") != look.hexdigest():
            self._restyle(entries, own_cover)
            write_text(stamp, look.hexdigest())
        return entries

    def _restyle(self, entries: list[Entry], own_cover: Path | None) -> None:
        from twohander.publish.site import cover

        art = cover.own_cover(own_cover) if own_cover else cover.drawn_cover(self._channel.title)
        write_bytes(self.root / "cover.jpg", art)
        for name in ("site.css", "site.js"):
            write_text(self.root / name, (_PAGES / name).read_text("utf-8"))
        for entry in entries:
            saved = (self.folder(entry.id) / _CONTENTS).read_bytes()
            self._write_page(entry, Contents.model_validate_json(saved))

    def _write_page(self, entry: Entry, contents: Contents) -> None:
        page = self._templates.get_template("episode.html")
        html = page.render(root="../../", entry=entry, contents=contents)
        write_text(self.folder(entry.id) / "index.html", html)

    @cached_property
    def _templates(self) -> Environment:
        templates = Environment(
            loader=PackageLoader("twohander.publish.site", "pages"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.globals["channel"] = self._channel
        templates.filters["clock"] = clock
        return templates
