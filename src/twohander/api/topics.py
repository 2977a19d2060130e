"""What the show could talk about next."""

import asyncio
from datetime import timedelta

from twohander.api.run import Run
from twohander.backends.embedding import MiniLM
from twohander.core.errors import BadInput, NothingNew
from twohander.core.events import Notice
from twohander.core.spoken import split_sentences
from twohander.store.episodes import now
from twohander.writing.news.articles import read_articles
from twohander.writing.news.items import read_feeds
from twohander.writing.news.stories import Covered, Story, top_stories
from twohander.writing.sources import Material

_STORIES_TRIED = 5


async def topics(run: Run) -> list[Story]:
    news = run.settings.news
    items = await read_feeds(news, run.folder.root, run.emit)
    interests = news.interests or [
        sentence
        for host in run.settings.hosts
        for sentence in split_sentences(host.persona or run.settings.title)
    ]
    max_age = timedelta(days=min(news.max_age_days, 36_500))
    return await asyncio.to_thread(
        top_stories, items, interests, _covered(run), MiniLM(run.emit), now(), max_age
    )


async def next_story(run: Run) -> tuple[Story, Material]:
    """The best story that there is something to read about."""
    for story in (await topics(run))[:_STORIES_TRIED]:
        try:
            return story, await read_articles(story, run.settings.news.allowed_hosts, run.emit)
        except BadInput as error:
            run.emit(Notice(str(error)))
    raise NothingNew("The feeds hold no new story to talk about, so no episode was made.")


def _covered(run: Run) -> Covered:
    records = [episode.record for episode in run.episodes()]
    talks = [record for record in records if record.kind == "talk"]
    return Covered(
        [record.frozen.get("topic", record.title) for record in talks],
        [link for record in talks for link in record.frozen.get("links", ())],
    )
