"""Fits the model-free layer to a corpus, and decides which layers may vote."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from twohander.api.critique_layers import calibration_file, critic_prompts, judges
from twohander.api.desk import Desk
from twohander.api.options import Calls
from twohander.api.run import Run
from twohander.backends.embedding import MiniLM
from twohander.core.errors import BadInput
from twohander.core.events import Notice, Progress
from twohander.core.files import typed_path, write_text
from twohander.core.tasks import on_thread
from twohander.core.verdict import Form
from twohander.critic.breakdown import break_down
from twohander.critic.calibration import Calibration, Trial, fingerprint
from twohander.critic.corpus import FOLDER, Piece, corpus_digest, read_corpus
from twohander.critic.dialogue import Dialogue
from twohander.critic.imitation import imitate
from twohander.critic.report import calibration_page
from twohander.critic.trials import (
    FEWEST_LINES,
    FEWEST_PIECES,
    Case,
    HeldOut,
    excerpt_cases,
    groups,
    try_judge,
    whole_cases,
)
from twohander.store.episodes import episode_folders

_USUAL_IMITATIONS = 4


@dataclass(frozen=True)
class CalibrationOrder:
    corpus: Path | None = None
    """The show's `corpus/` by default."""
    contrast: Path | None = None
    """Scripts that ought to score lower, reported apart."""
    excerpts: int = 8
    """How many pieces each judge is tested on."""
    fakes: int = 4
    """Damaged copies of each excerpt."""
    imitations: int | None = None
    """By default four if there is a judge, and none otherwise."""


@dataclass(frozen=True)
class Sitting:
    title: str
    trials: tuple[Trial, ...]
    report: Path


@dataclass(frozen=True)
class Calibrated:
    sittings: tuple[Sitting, ...]
    """One for each form that the corpus has enough of, or one for audio."""
    cost_usd: float
    calls: Calls


async def calibrate(run: Run, order: CalibrationOrder, job: str | None = None) -> Calibrated:
    """`job` shares a budget with other work."""
    folder = typed_path(order.corpus or run.folder.root / FOLDER).resolve()
    digest, by_form = corpus_digest(folder), _usable(run, folder)
    contrast = _pieces(typed_path(order.contrast)) if order.contrast else []
    # The same command again is the same job: its replies are kept, and its budget runs on.
    job = job or fingerprint(digest, order, run.settings.critic, run.settings.writer)
    sittings = []
    async with Desk(run, job, "calibration") as desk:
        for form, pieces in by_form.items():
            inside = folder.is_relative_to(run.folder.root)
            place = (folder.relative_to(run.folder.root) if inside else folder).as_posix()
            calibration = await _calibrate(run, desk, order, pieces, contrast, (place, digest))
            run.folder.create()
            path = calibration_file(run, form)
            write_text(path, calibration.model_dump_json(indent=1) + "\n")
            title = f"Calibration on {len(pieces)} {form} pieces, {calibration.held_out} held out"
            sittings.append(_sitting(title, calibration.trials, path))
    return Calibrated(tuple(sittings), round(desk.spent_usd, 8), Calls(desk.chat_calls))


async def calibrate_ears(run: Run) -> Calibrated:
    from twohander.api.listen import CALIBRATION
    from twohander.api.listen_calibration import calibrate_audio

    job = fingerprint([folder.name for folder in episode_folders(run.folder)], run.settings.ears)
    async with Desk(run, job, "calibration") as desk:
        done = await calibrate_audio(run, desk)
    title = f"Calibration on the audio of {', '.join(done.episodes)}"
    sitting = _sitting(title, done.trials, run.folder.root / CALIBRATION)
    return Calibrated((sitting,), round(desk.spent_usd, 8), Calls(desk.chat_calls))


def _sitting(title: str, trials: Sequence[Trial], figures: Path) -> Sitting:
    report = figures.with_suffix(".html")
    write_text(report, calibration_page(title, trials))
    return Sitting(title, tuple(trials), report)


async def _calibrate(
    run: Run,
    desk: Desk,
    order: CalibrationOrder,
    pieces: list[Piece],
    contrast: list[Piece],
    corpus: tuple[str, str],
) -> Calibration:
    form = pieces[0].form
    seated = await judges(run, desk.chat, form, flag_names_judge=True)
    wanted = _USUAL_IMITATIONS * bool(seated) if order.imitations is None else order.imitations
    imitated = await _imitations(run, desk, excerpt_cases(pieces, wanted, 0))
    excerpts, trials = excerpt_cases(pieces, order.excerpts, order.fakes), []
    for each in seated:
        named = (each.judge.layer, each.judge.chat.name, each.fingerprint)
        trials.append(await try_judge(each.judge, named, excerpts, imitated, run.emit))
    held_out = await on_thread(HeldOut, pieces, MiniLM(run.emit))
    model_free = await on_thread(held_out.trial, whole_cases(pieces), imitated, contrast, run.emit)
    return Calibration(
        form=form,
        corpus=corpus[0],
        corpus_digest=corpus[1],
        pieces=len(pieces),
        held_out="pieces" if groups(pieces) == [piece.name for piece in pieces] else "authors",
        yardstick=held_out.yardstick,
        marks=held_out.marks,
        figures=[break_down(piece.name, piece.script).whole for piece in pieces],
        trials=[model_free, *trials],
    )


async def _imitations(run: Run, desk: Desk, cases: Sequence[Case]) -> list[Case]:
    imitated = []
    for case in cases:
        writer = desk.chat(await run.writer(), "imitator")
        fake = await imitate(case.real, case.piece.form, writer, critic_prompts(run))
        imitated.append(Case(case.piece, case.real, [(f"imitations by {writer.name}", fake)]))
        run.emit(Progress("Writing imitations", len(imitated), len(cases)))
    return imitated


def _pieces(folder: Path) -> list[Piece]:
    if not (pieces := read_corpus(folder)):
        raise BadInput(
            f"There are no scripts in {folder}. Put .fountain or .txt scripts there, or name"
            " another folder."
        )
    return pieces


def _usable(run: Run, folder: Path) -> dict[Form, list[Piece]]:
    by_form: dict[Form, list[Piece]] = {}
    for piece in _pieces(folder):
        if len(Dialogue(piece.script).turns) < FEWEST_LINES:
            run.emit(Notice(f"{piece.name} is left out: it has under {FEWEST_LINES} lines."))
        else:
            by_form.setdefault(piece.form, []).append(piece)
    enough = {form: pieces for form, pieces in by_form.items() if len(pieces) >= FEWEST_PIECES}
    need = f"at least {FEWEST_PIECES} scripts of one form, each of {FEWEST_LINES} lines or more"
    if not enough:
        raise BadInput(f"Calibration needs {need}. Add more to {folder}.")
    for form in by_form.keys() - enough.keys():
        run.emit(Notice(f"The {form} pieces are left out: calibration needs {need}."))
    return enough
