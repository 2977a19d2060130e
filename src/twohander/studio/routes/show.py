"""The show as a whole: its episodes, uploads, debriefs and site."""

import hashlib
import re
from pathlib import PurePosixPath
from typing import Any

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from twohander.core.errors import BadInput
from twohander.core.files import write_bytes
from twohander.store.debriefs.shelf import DebriefShelf
from twohander.studio.context import Studio
from twohander.writing.sources.readers import BY_SUFFIX

router = APIRouter()


@router.get("/api/show")
def overview(studio: Studio) -> dict[str, Any]:
    settings = studio.queue.show.settings()
    return {
        "title": settings.title,
        "site_url": settings.site_url,
        "site": studio.show.folder / "site",
        "minutes": {"talk": settings.talk.minutes, "sketch": settings.sketch.minutes},
        "notes": settings.debrief.notes,
        "has_debriefs": DebriefShelf(studio.queue.show).viewer.exists(),
        "spent_usd": studio.show.spent_today(),
        "daily_usd": min(settings.budget.daily_usd, 1e9),
    }


@router.post("/api/uploads")
async def upload(studio: Studio, name: str, request: Request) -> dict[str, str]:
    """Keeps a source in the show, and gives its path there."""
    given = PurePosixPath(name.replace("\\", "/"))
    if given.suffix.lower() not in BY_SUFFIX:
        raise BadInput(f"{given.name} is not text, Markdown, PDF, DOCX or HTML.")
    content = await request.body()
    stem = re.sub(r"[^\w-]+", "-", given.stem)[:60].strip("-") or "source"
    path = f"uploads/{hashlib.sha256(content).hexdigest()[:12]}/{stem}{given.suffix.lower()}"
    await run_in_threadpool(write_bytes, studio.show.folder / path, content)
    return {"source": path}


@router.get("/debriefs/{name}")
def debriefs(studio: Studio, name: str) -> FileResponse:
    """The viewer and its audio. The viewer brings a policy of its own, for its inline script."""
    path = DebriefShelf(studio.queue.show).folder / PurePosixPath(name.replace("\\", "/")).name
    return studio.serve(path, {"content-security-policy": "frame-ancestors 'none'"})
