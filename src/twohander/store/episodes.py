"""Episode folders and their `episode.json`."""

import json
import re
import tempfile
import unicodedata
import uuid
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from twohander.core.errors import BadInput, MissingSetup, TwohanderError, did_you_mean
from twohander.core.events import Emit, Notice
from twohander.core.files import read_text, typed_path, write_bytes, write_text
from twohander.core.settings.file import validated
from twohander.core.usage import RoleUsage
from twohander.store.show_folder import ShowFolder

FORMAT_VERSION = 1
RECORD = "episode.json"
SCRIPT = "script.fountain"
TAKES_USED = ".takes"
"""The keys of the takes in its audio, one a row."""


def now() -> datetime:
    return datetime.now().astimezone()


class CastEntry(BaseModel):
    voice: str
    rate: float = 1.0
    pitch: float = 1.0


class EpisodeRecord(BaseModel):
    format_version: int = FORMAT_VERSION
    uid: str = Field(default_factory=lambda: str(uuid.uuid4()))
    """Never changes, even if the folder is renamed."""
    kind: str
    title: str
    created: datetime = Field(default_factory=now)
    updated: datetime = Field(default_factory=now)
    job: str | None = Field(default_factory=lambda: uuid.uuid4().hex)
    """The unfinished command that `resume` would finish; None when the episode is whole."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Flags that stay with the episode."""
    frozen: dict[str, Any] = Field(default_factory=dict)
    """What its format fixed at the start."""
    script_digest: str = ""
    """Of the script as twohander wrote it; a different file means that the user edited it."""
    performed_digest: str = ""
    """Of the script that the audio says."""
    cast: dict[str, CastEntry] = Field(default_factory=dict)
    take_groups: list[list[str]] = Field(default_factory=list)
    verified_takes: dict[str, int] = Field(default_factory=dict)
    """The takes that `--verify` chose, by a digest of the line."""
    audio: str | None = None
    seconds: float = 0.0
    usage: list[RoleUsage] = Field(default_factory=list)
    cost_usd: float = 0.0
    published: datetime | None = None
    """When the user first chose to publish it; None again once it is withdrawn."""
    site_is_behind: bool = False
    """Its audio has changed since it was published."""
    queued_as: str | None = None
    """The id of the job that made it."""
    awaits_approval: bool = False
    """A schedule made it, and it is not published yet."""
    held_for: str = ""
    """What the critic had against publishing it."""
    scores: dict[str, float] = Field(default_factory=dict)


class Episode:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.record = self.read_record()

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def script(self) -> Path:
        return self.folder / SCRIPT

    @property
    def audio(self) -> Path | None:
        path = self.folder / (self.record.audio or "")
        return path if path.is_file() else None

    def written_script(self) -> Path:
        if not self.script.exists():
            raise BadInput(
                f"{self.id} has no {SCRIPT} yet. Finish it with `twohander resume {self.id}`."
            )
        return self.script

    def read_record(self) -> EpisodeRecord:
        path = self.folder / RECORD
        try:
            fields = dict(json.loads(read_text(path)))
        except (ValueError, TypeError) as error:
            raise BadInput(
                f"{path} is damaged ({error}). Restore it, or render a copy of the script."
            ) from error
        if fields.get("format_version", FORMAT_VERSION) != FORMAT_VERSION:
            raise MissingSetup(f"{path} is from a newer twohander. Upgrade twohander.")
        return validated(EpisodeRecord, fields, str(path))

    def save(self) -> None:
        self.record.updated = now()
        _write_record(self.folder, self.record)

    def keep_revision(self) -> Path:
        """Copies the script aside, before something replaces it."""
        revisions = self.folder / "revisions"
        taken = [_number(path.name) for path in revisions.glob("*.fountain")]
        kept = revisions / f"{max(taken, default=0) + 1:03}.fountain"
        write_bytes(kept, self.script.read_bytes())
        return kept


def slug(title: str, fallback: str) -> str:
    """ASCII, so that it is safe in a path and a URL."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z0-9]+", plain.replace("'", ""))
    return "-".join(words[:7])[:48].strip("-") or fallback


def episode_folders(show: ShowFolder) -> list[Path]:
    """Oldest number first."""
    found = (path.parent for path in show.episodes.glob(f"[!.]*/{RECORD}"))
    return sorted(found, key=lambda folder: (_number(folder.name), folder.name))


def readable_episodes(folders: Iterable[Path], emit: Emit) -> Iterator[Episode]:
    """One damaged episode must not stop work on another, so it is named and passed over."""
    for folder in folders:
        try:
            yield Episode(folder)
        except TwohanderError as error:
            emit(Notice(str(error)))


def named_episode(show: ShowFolder, episode_id: str) -> Episode | None:
    if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,78}[A-Za-z0-9])?", episode_id):
        raise BadInput(
            f"'{episode_id}' cannot name an episode. Use up to 80 letters, digits and hyphens."
        )
    folder = show.episodes / episode_id
    return Episode(folder) if (folder / RECORD).is_file() else None


def create_episode(
    show: ShowFolder,
    record: EpisodeRecord,
    episode_id: str | None = None,
    texts: dict[str, str] | None = None,
) -> Episode:
    """The folder appears whole, with `texts` as files in it, or not at all."""
    show.create()
    show.episodes.mkdir(exist_ok=True)
    with (
        show.lock("numbering"),
        tempfile.TemporaryDirectory(prefix=".", dir=show.episodes) as staging,
    ):
        if episode_id is None:
            episode_id = f"{_next_number(show):03}-{slug(record.title, record.kind)}"
        if named_episode(show, episode_id) or (show.episodes / episode_id).exists():
            raise BadInput(f"{show.episodes / episode_id} already exists. Choose another name.")
        draft = Path(staging) / "episode"
        _write_record(draft, record)
        for name, text in (texts or {}).items():
            write_text(draft / name, text)
        if record.queued_as:
            write_text(claim_file(show, record.queued_as), episode_id)
        return Episode(draft.rename(show.episodes / episode_id))


def claim_file(show: ShowFolder, job_id: str) -> Path:
    """Names a job's episode before that exists, so that no kill can lead to a second one."""
    return show.workings / "jobs" / job_id / "episode"


def claimed_episode(show: ShowFolder, job_id: str) -> str | None:
    claim = claim_file(show, job_id)
    episode = named_episode(show, claim.read_text("utf-8")) if claim.exists() else None
    return episode.id if episode and episode.record.queued_as == job_id else None


def find_episode(show: ShowFolder, wanted: str) -> Episode:
    """By id, number or title slug, or by the path of its folder or script."""
    if folder := episode_at(typed_path(wanted)):
        if folder.parent != show.episodes.resolve():
            raise BadInput(f"{wanted} belongs to another show. Add --show {folder.parent.parent}.")
        return Episode(folder)
    folders = episode_folders(show)
    matches = named_by(wanted, [folder.name for folder in folders])
    if len(matches) > 1:
        raise BadInput(f"'{wanted}' could be {', '.join(matches)}. Give the whole name.")
    if not matches:
        hint = did_you_mean(wanted, (folder.name for folder in folders))
        raise BadInput(
            f"There is no file or episode '{wanted}'."
            + (hint or f" `twohander list` shows the episodes of {show.root}.")
        )
    return Episode(show.episodes / matches[0])


def named_by(wanted: str, ids: Collection[str]) -> list[str]:
    """The id itself, or else those with that number or title slug."""
    if wanted in ids:
        return [wanted]
    number = int(wanted) if wanted.isdecimal() and len(wanted) < 10 else -1
    return [
        each
        for each in ids
        if (wanted and wanted == each.partition("-")[2]) or (number and number == _number(each))
    ]


def script_file(target: str) -> Path | None:
    """The file that `target` names, unless that is an episode's own script."""
    path = typed_path(target)
    return path if path.is_file() and not episode_at(path) else None


def episode_at(path: Path) -> Path | None:
    """The episode folder that `path` is, or is the script of."""
    folder = path.parent if path.name == SCRIPT else path
    return folder.resolve() if (folder / RECORD).is_file() else None


def _next_number(show: ShowFolder) -> int:
    """`2027-review` is a year, unless the count has really got there."""
    taken = {_number(path.name) for path in show.episodes.iterdir()}
    number = max(each for each in taken if not 1900 <= each < 2100)
    while number in taken:
        number += 1
    return number


def _number(name: str) -> int:
    # An episode named by its date has no number.
    match = re.match(r"(?!(19|20)\d\d-\d\d)\d{3,6}\b", name)
    return int(match[0]) if match else 0


def _write_record(folder: Path, record: EpisodeRecord) -> None:
    write_text(folder / RECORD, record.model_dump_json(indent=2) + "\n")
