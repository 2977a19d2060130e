"""All there is to show of one episode: its lines, with their times, sources and findings."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from twohander.api.catalogue import State, state_of
from twohander.api.edit import editable
from twohander.api.edit.revisions import revisions
from twohander.api.improve.history import read_history
from twohander.api.records import cited_material, heard_lines
from twohander.api.run import Run
from twohander.core.files import digest, read_text
from twohander.core.rewording import delivery_of
from twohander.core.script import Chapter, Cue, Line, Script
from twohander.core.scripts import parse_script
from twohander.critic.climb.plot import climb_svg
from twohander.store.episodes import Episode, find_episode
from twohander.store.findings import KeptFinding, kept_findings
from twohander.writing.sources import Passage


@dataclass(frozen=True)
class Citation:
    origin: str
    text: str


@dataclass(frozen=True)
class ShownLine:
    number: int
    speaker: str
    text: str
    editable: str
    delivery: str
    take: int
    seconds: tuple[float, float] | None
    """Where the audio says it; None if it does not."""
    above: list[str]
    """The chapters and cues that lead up to it."""
    citations: list[Citation]
    findings: list[KeptFinding]


@dataclass(frozen=True)
class ShownEpisode:
    id: str
    title: str
    kind: str
    state: State
    published: bool
    held_for: str
    seconds: float
    cost_usd: float
    scores: dict[str, float]
    voices: dict[str, str]
    audio_version: str | None
    """Changes whenever the audio does."""
    revisions: list[str]
    climb_svg: str | None
    digest: str = ""
    """Of the script: what an edit gives as `seen`."""
    lines: list[ShownLine] = field(default_factory=list)
    findings: list[KeptFinding] = field(default_factory=list)


async def shown_episode(run: Run, wanted: str) -> ShownEpisode:
    episode = find_episode(run.folder, wanted)
    record, history = episode.record, read_history(episode)
    text = read_text(episode.script) if episode.script.exists() else ""
    findings = defaultdict(list)
    for finding in kept_findings(episode):
        findings[finding.words].append(finding)
    audio = episode.audio
    return ShownEpisode(
        id=episode.id,
        title=record.title,
        kind=record.kind,
        state=state_of(episode),
        published=bool(record.published),
        held_for=record.held_for,
        seconds=record.seconds,
        cost_usd=record.cost_usd,
        scores=record.scores,
        voices={speaker: entry.voice for speaker, entry in record.cast.items()},
        audio_version=str(audio.stat().st_mtime_ns) if audio else None,
        revisions=[path.stem for path in revisions(episode)],
        climb_svg=climb_svg(history) if history else None,
        digest=digest(text),
        findings=findings.pop("", []),
        lines=_lines(episode, parse_script(text, str(episode.script)), findings) if text else [],
    )


def _lines(
    episode: Episode, script: Script, findings: dict[str, list[KeptFinding]]
) -> list[ShownLine]:
    times: dict[tuple[str, str], deque[tuple[float, float]]] = defaultdict(deque)
    for said in heard_lines(episode):
        times[said.speaker, said.text].append((said.start, said.end))
    material = cited_material(episode)
    passages: dict[str, Passage] = {passage.id: passage for passage in material.passages}
    shown: list[ShownLine] = []
    above: list[str] = []
    for element in script.elements:
        if isinstance(element, Chapter):
            above.append(element.title)
        elif isinstance(element, Cue):
            above.append(f"{element.kind.upper()}: {element.description}")
        elif isinstance(line := element, Line):
            heard = times[line.speaker, line.text]
            cited = (passages[key] for key in line.citations if key in passages)
            shown.append(
                ShownLine(
                    number=len(shown) + 1,
                    speaker=line.speaker,
                    text=line.text,
                    editable=editable(line),
                    delivery=delivery_of(line),
                    take=line.take,
                    seconds=heard.popleft() if heard else None,
                    above=above,
                    citations=[Citation(passage.origin, passage.text) for passage in cited],
                    findings=findings.pop(line.text, []),
                )
            )
            above = []
    return shown
