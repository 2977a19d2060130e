"""What a debrief is made from, frozen when it starts so that a later run can finish it."""

import os
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from twohander.api.arguments import PathLike, texts
from twohander.api.run import Run
from twohander.core.errors import BadInput
from twohander.core.files import typed_path
from twohander.store.debriefs.shelf import DebriefShelf, Draft
from twohander.writing.notes import Calendar, Notebook, read_extra, read_notes

Notes = PathLike | Iterable[PathLike]


class Sources(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    folders: tuple[Path, ...]
    extra: Path | None = None


class Order(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    sources: Sources
    options: dict[str, Any]
    job: str
    review_window: str
    notebook: Notebook


def saved_order(draft: Draft) -> Order | None:
    try:
        return Order.model_validate_json(draft.order.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def note_folders(run: Run, given: Notes) -> tuple[Path, ...]:
    """Those given, each of which may be a list joined as in PATH; else those of `show.toml`."""
    lists = texts(given)
    parts = [
        part
        for each in lists
        for part in ([each] if Path(each).is_dir() else each.split(os.pathsep))
    ]
    folders = [typed_path(part) for part in parts if part.strip()]
    if not (folders := folders if lists else [*map(run.folder.path, run.settings.debrief.notes)]):
        raise BadInput(
            'Name your notes with --notes DIR, or with notes = ["~/notes"] under [debrief] in'
            f" {run.folder.settings_file}."
        )
    return tuple(dict.fromkeys(folder.absolute() for folder in folders))


def sources_of(run: Run, notes: Notes, extra_context: PathLike | None) -> Sources:
    extra = typed_path(extra_context).absolute() if extra_context else None
    return Sources(folders=note_folders(run, notes), extra=extra)


def read_sources(run: Run, shelf: DebriefShelf, day: date, sources: Sources) -> Notebook:
    calendar = calendar_for(run, day)
    notebook = read_notes(sources.folders, calendar, skip=shelf.folder)
    extra = read_extra(sources.extra, calendar) if sources.extra else ()
    return replace(notebook, notes=notebook.notes + extra)


def now(run: Run) -> datetime:
    return datetime.now().astimezone(run.settings.debrief.zone)


def debrief_day(run: Run, given: date | str | None) -> date:
    today = now(run).date()
    try:
        day = today if given is None else date.fromisoformat(str(given)[:11].strip())
    except ValueError:
        raise BadInput(f"--date takes YYYY-MM-DD, as in {today}, not '{given}'.") from None
    if not date(1970, 1, 1) <= day <= today:
        raise BadInput(f"--date has to be between 1970 and today, {today}.")
    return day


def calendar_for(run: Run, day: date) -> Calendar:
    settings = run.settings.debrief
    return Calendar(
        day, settings.lookback_days, settings.day_starts_at, settings.zone, settings.date_order
    )
