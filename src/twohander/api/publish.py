"""Adds episodes to the site and its feed, and withdraws them."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from twohander.api.holding import holding
from twohander.api.publish_episode import check_publishable, publish_episode
from twohander.api.run import Run
from twohander.core.errors import BadInput
from twohander.core.events import Event, Notice, Progress
from twohander.core.settings.file import overridden
from twohander.core.settings.show import ShowSettings
from twohander.core.tasks import waiting_for
from twohander.publish.notice import notice_text
from twohander.publish.site.entry import Channel, Entry
from twohander.publish.site.folder import Site
from twohander.store.episodes import (
    RECORD,
    Episode,
    episode_folders,
    find_episode,
    named_by,
    readable_episodes,
)


@dataclass(frozen=True)
class Published:
    site: Path
    feed: Path
    feed_url: str
    episodes: list[str]
    """All that the feed now holds, newest first."""


async def publish(
    run: Run, wanted: Sequence[str] = (), withdraw: Sequence[str] = (), site_url: str | None = None
) -> Published:
    """With no episode named, it rebuilds the site from those chosen before, and adds no other."""
    settings = overridden(run.settings, site_url=site_url)
    channel = _channel(settings)
    site = Site(run.folder.root / "site", channel)
    cover = run.folder.path(settings.publish.cover) if settings.publish.cover else None
    episodes = [find_episode(run.folder, name) for name in wanted]
    for episode in episodes:
        check_publishable(episode)
        if any(named_by(Path(name).name, [episode.id]) for name in withdraw):
            raise BadInput(f"{episode.id} cannot be both published and withdrawn. Choose one.")
    if site_url and site_url != run.settings.site_url:
        run.folder.remember("site_url", site_url)
    async with waiting_for(run.folder.lock("site")):
        listed = site.entries()
        if not wanted and not withdraw:
            episodes = _missing_from(listed, run)
        try:
            for name in withdraw:
                _withdraw(run, site, listed, name)
            await _add(run, site, listed, episodes)
        finally:
            # Also after a failure, so that the feed never differs from the folders.
            listed = site.rebuild(cover)
    feed_url = f"{channel.url}feed.xml"
    return Published(site.root, site.root / "feed.xml", feed_url, [entry.id for entry in listed])


async def _add(run: Run, site: Site, listed: list[Entry], episodes: list[Episode]) -> None:
    def only_notices(event: Event) -> None:
        if isinstance(event, Notice):
            run.emit(event)

    ids = {entry.guid: entry.id for entry in listed}
    job = uuid.uuid4().hex
    for done, episode in enumerate(episodes, 1):
        with holding(run, episode):
            check_publishable(episode)
            record = episode.record
            if (other := ids.get(record.uid, episode.id)) != episode.id:
                if (run.folder.episodes / other / RECORD).exists():
                    # A copied folder is a new episode; a renamed one keeps its place.
                    record.uid, record.published = str(uuid.uuid4()), None
                else:
                    site.withdraw(other)
            ids[record.uid] = episode.id
            async with (
                Run(run.folder, only_notices, run.options | {"format": "mp3"}) as as_made,
                run.gate(job, record.uid) as gate,
            ):
                as_made.adopt(record.options)
                await publish_episode(as_made, gate, site, episode)
        run.emit(Progress("Publishing", done, len(episodes)))


def _withdraw(run: Run, site: Site, listed: list[Entry], name: str) -> None:
    on_site = {entry.id for entry in listed}
    # Its own folder may be gone by now.
    for orphan in named_by(name, on_site):
        if not (run.folder.episodes / orphan / RECORD).exists():
            site.withdraw(orphan)
            return
    episode = find_episode(run.folder, name)
    if episode.id not in on_site and not episode.record.published:
        raise BadInput(f"{episode.id} is not published.")
    with holding(run, episode):
        episode.record.published = None
        episode.save()
        site.withdraw(episode.id)


def _missing_from(listed: list[Entry], run: Run) -> list[Episode]:
    """Chosen before, and no longer in the site, as when its folder was deleted."""
    ids, guids = {entry.id for entry in listed}, {entry.guid for entry in listed}
    others = readable_episodes(
        (f for f in episode_folders(run.folder) if f.name not in ids), run.emit
    )
    return [each for each in others if each.record.published and each.record.uid not in guids]


def _channel(settings: ShowSettings) -> Channel:
    if not settings.site_url:
        raise BadInput(
            "A feed needs the address that the site will have. Give it once, with"
            " --site-url https://example.org/show/, and show.toml will remember it."
        )
    address = urlsplit(settings.site_url.removesuffix("feed.xml"))
    try:
        host = address.netloc.encode("idna").decode()
    except UnicodeError as error:
        raise BadInput(f"'{address.netloc}' is not a host name.") from error
    return Channel(
        title=settings.title,
        url=f"{address.scheme}://{host}{quote(address.path.rstrip('/'), safe='/%~')}/",
        language=settings.language.lower().replace("_", "-"),
        description=settings.publish.description or f"{settings.title}: a show for two voices.",
        notice=notice_text(settings),
        author=settings.publish.author or settings.title,
        email=settings.publish.email,
        category=settings.publish.category,
        explicit=settings.publish.explicit,
    )
