"""Brings an episode's folder and record into line with the audio that was just made."""

from twohander.api.performance import Performed
from twohander.api.run import Run
from twohander.audio.samples import RATE
from twohander.core.events import Notice
from twohander.core.files import write_text
from twohander.publish import transcripts
from twohander.render.stems import remove_stems
from twohander.store.episodes import TAKES_USED, Episode


def file_performance(run: Run, episode: Episode, performed: Performed, script_digest: str) -> None:
    folder, record, heard = episode.folder, episode.record, performed.timeline.heard
    record.audio = f"episode.{run.settings.audio.format}"
    transcript = transcripts.transcript_json(performed.script.title, heard)
    saved = folder / "transcript.json"
    reworded = record.performed_digest != script_digest
    if reworded or not saved.exists() or saved.read_bytes() != transcript.encode():
        _outdate_earlier_audio(run, episode)
    write_text(saved, transcript)
    write_text(folder / "episode.vtt", transcripts.captions_vtt(heard))
    write_text(folder / "chapters.json", transcripts.chapters_json(performed.chapters))
    write_text(folder / TAKES_USED, "\n".join(performed.take_keys))
    record.performed_digest = script_digest
    record.seconds = round(performed.timeline.length / RATE, 3)


def _outdate_earlier_audio(run: Run, episode: Episode) -> None:
    """Other formats, stems, the site's copy and the critic's hold no longer match."""
    for name in {"episode.mp3", "episode.wav", "episode.opus"} - {episode.record.audio}:
        (episode.folder / name).unlink(missing_ok=True)
    if not run.options.get("stems"):
        remove_stems(episode.folder / "stems")
    episode.record.held_for = ""
    if episode.record.published and not episode.record.site_is_behind:
        episode.record.site_is_behind = True
        run.emit(Notice(f"The site has the old audio until you publish {episode.id}."))
