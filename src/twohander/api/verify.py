"""`render --verify`: listens to the episode, takes misspoken lines again, and keeps the better."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from twohander.api.listen import recording_of, show_ear
from twohander.api.production import Production
from twohander.api.verify_takes import remember_takes, with_takes
from twohander.core.errors import BadInput
from twohander.core.events import Notice
from twohander.core.files import digest, read_text, write_text
from twohander.core.tasks import on_thread
from twohander.core.verdict import Finding
from twohander.critic.ears.ear import Ear
from twohander.critic.ears.instruments import examine

RETAKES = 2
_OF_THE_TAKE = {"audio-words", "audio-cut", "audio-voice", "audio-click", "audio-dead-air"}


@dataclass(frozen=True)
class _Attempt:
    take: int
    faults: tuple[Finding, ...]
    distance: int

    @property
    def badness(self) -> tuple[int, int]:
        return len(self.faults), self.distance


async def verify(production: Production) -> None:
    """The episode has just been performed. The chosen takes go into `script.fountain`."""
    run, ear = production.run, show_ear(production.run)
    original = read_text(production.episode.script)
    first = await _listen(production, ear, None)
    best, written = dict(first), original
    for retake in range(1, RETAKES + 1):
        if not (rows := [row for row, attempt in best.items() if attempt.faults]):
            break
        takes = _changed(first, best) | {row: first[row].take + retake for row in rows}
        written = await _perform(production, written, with_takes(original, takes))
        for row, attempt in (await _listen(production, ear, rows)).items():
            best[row] = min(best[row], attempt, key=lambda each: each.badness)
    await _perform(production, written, with_takes(original, _changed(first, best)))
    remember_takes(production.episode, original, _changed(first, best))
    for row, attempt in best.items():
        if first[row].faults:
            left = f"Still: {attempt.faults[0].message}" if attempt.faults else "It is mended."
            found = first[row].faults[0].message
            run.emit(Notice(f"Row {row}, {found} Take {attempt.take} is kept. {left}"))
    doubtful = sum(bool(attempt.faults) for attempt in best.values())
    retaken = sum(bool(attempt.faults) for attempt in first.values())
    run.emit(
        Notice(f"Listened to {len(first)} lines: {retaken} taken again, {doubtful} still in doubt.")
    )


def _changed(first: Mapping[int, _Attempt], best: Mapping[int, _Attempt]) -> dict[int, int]:
    return {row: attempt.take for row, attempt in best.items() if attempt is not first[row]}


async def _listen(
    production: Production, ear: Ear, rows: Collection[int] | None
) -> dict[int, _Attempt]:
    if not (recording := recording_of(production.run, production.episode)):
        raise _edited(production)
    examined = await on_thread(examine, recording, ear, production.run.emit, rows)
    faults = [each for each in examined.verdict.findings if each.rule in _OF_THE_TAKE]
    return {
        spot.line.row: _Attempt(
            spot.line.take,
            tuple(fault for fault in faults if fault.row == spot.line.row),
            sum(slip.distance for slip in examined.hearing.get(spot, ())),
        )
        for spot in recording.spots
        if rows is None or spot.line.row in rows
    }


async def _perform(production: Production, written: str, wanted: str) -> str:
    """`written` is what the file should still hold."""
    episode = production.episode
    if wanted != written:
        if read_text(episode.script) != written:
            raise _edited(production)
        # A script that the user has edited must go on counting as theirs.
        if episode.record.script_digest == digest(written):
            episode.record.script_digest = digest(wanted)
        write_text(episode.script, wanted)
        await production.perform()
    return wanted


def _edited(production: Production) -> BadInput:
    return BadInput(
        f"{production.episode.script} was edited while it was being verified. Your edit is kept;"
        " run the command again."
    )
