"""Scores and findings for scripts and episodes."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from twohander.api.critique_layers import reference, text_critic
from twohander.api.desk import Desk
from twohander.api.holding import Busy, holding
from twohander.api.run import Run
from twohander.backends.embedding import MiniLM
from twohander.core.conversation import LOG_NAME
from twohander.core.events import Notice
from twohander.core.files import read_text, write_text
from twohander.core.script import Script
from twohander.core.scripts import read_script
from twohander.core.verdict import Finding, Form, Verdict
from twohander.critic.calibration import fingerprint
from twohander.critic.corpus import form_of
from twohander.critic.grounds import unsupported_claims
from twohander.critic.judge import disagreements
from twohander.critic.report import Times, critique_page
from twohander.critic.text_critic import text_verdict
from twohander.store.conversation_log import ConversationFile
from twohander.store.episodes import Episode, find_episode, script_file, slug
from twohander.store.findings import keep_findings
from twohander.writing.sources import Material, read_sources


@dataclass(frozen=True)
class Subject:
    name: str
    path: Path
    script: Script
    form: Form
    episode: Episode | None


@dataclass(frozen=True)
class Critique:
    name: str
    path: Path
    form: Form
    text: Verdict
    """Of the text layers that vote."""
    layers: tuple[Verdict, ...]
    audio: tuple[Verdict, ...]
    disagreements: tuple[str, ...]
    findings: tuple[Finding, ...]
    """Of all layers, the source check and the audio."""
    report: Path | None = None

    @property
    def held(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)


async def critique(
    run: Run, targets: Sequence[str], form: Form | None = None, sources: Sequence[str] = ()
) -> list[Critique]:
    subjects = [find_subject(run, target, form) for target in targets]
    material = await read_sources(sources, run.emit)
    job, embedder, results = uuid.uuid4().hex, MiniLM(run.emit), []
    for subject in subjects:
        episode = subject.episode
        async with Desk(run, job, episode.record.uid if episode else "critique") as desk:
            critic = await text_critic(
                run, desk.chat, subject.form, flag_names_judge=True, embedder=embedder
            )
            layers = await critic.opinions(subject.script)
            audio, times = await _hear(run, desk, episode)
        text = text_verdict(layers)
        findings = [*text.findings, *_source_findings(subject, material)]
        findings += [finding for verdict in audio for finding in verdict.findings]
        result = Critique(
            subject.name,
            subject.path,
            subject.form,
            text,
            layers,
            audio,
            tuple(disagreements(layers[1], layers[2])) if len(layers) > 2 else (),
            tuple(sorted(findings, key=lambda finding: finding.row)),
        )
        page = critique_page(result, subject.script, reference(run, subject.form), times)
        if episode:
            _keep_scores(run, episode, (text, *layers, *audio))
            keep_findings(episode, subject.script, result.findings)
            write_text(report := episode.folder / "critique.html", page)
        else:
            name = f"{slug(subject.path.stem, 'script')}-{fingerprint(subject.path.resolve())[:6]}"
            report = write_report(run, name, page)
        results.append(replace(result, report=report))
    return results


def write_report(run: Run, name: str, page: str) -> Path:
    """Private, since it quotes files that may be."""
    run.folder.create()
    write_text(path := run.folder.workings / "reports" / f"{name}.html", page, private=True)
    return path


async def _hear(
    run: Run, desk: Desk, episode: Episode | None
) -> tuple[tuple[Verdict, ...], Times | None]:
    """The audio critic's verdicts, and when each line is heard."""
    if not (episode and episode.record.audio):
        return (), None
    from twohander.api.listen import audio_verdicts, recording_of

    recording = recording_of(run, episode)
    times = (
        {spot.line.row: (spot.start, spot.end) for spot in recording.spots} if recording else None
    )
    return await audio_verdicts(run, desk, episode) if run.wants_audio else (), times


def find_subject(run: Run, target: str, form: Form | None) -> Subject:
    if path := script_file(target):
        script = read_script(path)
        return Subject(target, path, script, form or form_of(script, target), None)
    return _of_episode(find_episode(run.folder, target), form)


def _of_episode(episode: Episode, form: Form | None) -> Subject:
    script = read_script(episode.written_script())
    usual = "talk" if episode.record.kind == "talk" else form_of(script, str(episode.script))
    return Subject(episode.id, episode.script, script, form or usual, episode)


def _source_findings(subject: Subject, material: Material) -> list[Finding]:
    """An episode keeps its cited passages, and a log of lines that were checked as written."""
    known = []
    if subject.episode and (notes := subject.episode.folder / "notes.md").exists():
        known = [row.replace("\\", "") for row in read_text(notes).split("\n") if row[:1] == ">"]
        log = ConversationFile(subject.episode.folder / LOG_NAME)
        known += [subject.script.title, *(entry.text for entry in log.read())]
    return unsupported_claims(subject.script, material, known) if material or known else []


def _keep_scores(run: Run, episode: Episode, verdicts: Sequence[Verdict]) -> None:
    try:
        with holding(run, episode):
            record = episode.record
            for verdict in verdicts:
                record.scores.pop(verdict.layer, None)
                if verdict.score is not None:
                    record.scores[verdict.layer] = verdict.score
            episode.save()
    except Busy:
        run.emit(Notice(f"{episode.id} is being worked on, so its scores were not saved."))
