"""Transcribes a corpus's recordings, and studies every piece that has no current record."""

from dataclasses import dataclass, replace
from pathlib import Path

from twohander.api.critique_layers import critic_prompts
from twohander.api.desk import Desk
from twohander.api.listen_transcribe import transcribe
from twohander.api.options import Calls
from twohander.api.run import Run
from twohander.core.errors import BadInput
from twohander.core.events import Notice, Progress
from twohander.core.files import write_text
from twohander.core.scripts import write_fountain
from twohander.core.tasks import on_thread
from twohander.critic.calibration import fingerprint
from twohander.critic.corpus import (
    AUDIO,
    FOLDER,
    current_study,
    read_corpus,
    recordings,
    script_files,
    study_file,
    title_page,
)
from twohander.critic.ears.clips import mp3_bytes
from twohander.critic.study.student import Student


@dataclass(frozen=True)
class StudiedPiece:
    name: str
    record: Path
    conflicts: tuple[str, ...]
    new: bool


@dataclass(frozen=True)
class Studied:
    pieces: tuple[StudiedPiece, ...]
    cost_usd: float
    calls: Calls


def corpus_job(run: Run, command: str) -> str:
    """The same command on the same pieces is one job, so its budget runs on after a stop."""
    folder = run.folder.root / FOLDER
    return fingerprint(
        command, sorted({p.stem for p in script_files(folder)} | {*recordings(folder)})
    )


async def study(run: Run, speakers: int | None = None, job: str | None = None) -> Studied:
    folder = run.folder.root / FOLDER
    taped = recordings(folder)
    if not taped and not script_files(folder):
        raise BadInput("The corpus is empty. Add to it with `twohander corpus add`.")
    async with Desk(run, job or corpus_job(run, "study"), "corpus") as desk:

        async def student() -> Student:
            model = await run.writer(run.settings.critic.reader)
            return Student(desk.chat(model, "reader"), critic_prompts(run))

        async def audio(stem: str, reader: Student) -> bytes:
            path = folder / AUDIO / taped[stem].file if stem in taped else None
            heard = path and path.exists() and reader.chat.abilities.listens
            return await on_thread(mp3_bytes, path) if path and heard else b""

        for stem, each in taped.items():
            if not (target := folder / f"{stem}.fountain").exists():
                reader, path = await student(), folder / AUDIO / each.file
                if mp3 := await audio(stem, reader):
                    script = await reader.transcribe(mp3, each.title)
                else:
                    script = (await transcribe(run, path, speakers)).script(each.title)
                page = title_page(each.author, each.form)
                write_text(target, write_fountain(replace(script, credits=page)))
        pieces, done, weak = read_corpus(folder), [], set()
        named = run.options.get("model") or run.settings.critic.reader.model
        for piece in pieces:
            record, known = study_file(folder, piece), current_study(folder, piece)
            found = known
            if found is None or named not in (None, found.model):
                reader = await student()
                mp3 = await audio(Path(piece.name).stem, reader)
                found = await reader.study(piece.name, piece.script, mp3)
                write_text(record, found.model_dump_json(indent=1) + "\n")
            done.append(StudiedPiece(piece.name, record, tuple(found.conflicts), found != known))
            weak |= {found.model} if found.small_model else set()
            run.emit(Progress("Studying", len(done), len(pieces)))
    for model in weak:
        run.emit(
            Notice(
                f"{model} is too small to study a piece well, so its answers will not guide the"
                " writer. Run this again with a larger --model."
            )
        )
    return Studied(tuple(done), round(desk.spent_usd, 8), Calls(desk.chat_calls))
