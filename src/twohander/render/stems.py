"""Each speaker's clips, and a full-length track that lines up with the episode."""

import re
from contextlib import ExitStack, suppress
from pathlib import Path

from twohander.audio.encode import Encoder
from twohander.audio.master import Master
from twohander.audio.mix import Clip
from twohander.store.episodes import slug


def remove_stems(folder: Path) -> None:
    """Only the files that `Stems` writes: people keep their own mixes beside them."""
    for clips in {path.parent for path in folder.glob("[1-9]*-*/[0-9][0-9][0-9][0-9]*.wav")}:
        if re.fullmatch(r"\d\d?-[a-z0-9-]+", clips.name):
            for path in clips.glob("*.wav"):
                if path.stem.isdecimal():
                    path.unlink()
            clips.with_suffix(".wav").unlink(missing_ok=True)
            with suppress(OSError):
                clips.rmdir()
    with suppress(OSError):
        folder.rmdir()


class Stems:
    def __init__(self, folder: Path, open_files: ExitStack) -> None:
        self._folder = folder
        self._open_files = open_files
        self._tracks: dict[str, tuple[Path, Master]] = {}
        self._clips = 0

    def add(self, speaker: str, clip: Clip) -> None:
        if speaker not in self._tracks:
            clips = self._folder / f"{len(self._tracks) + 1}-{slug(speaker, 'speaker')}"
            clips.mkdir(parents=True)
            encoder = self._open_files.enter_context(Encoder(clips.with_suffix(".wav"), "wav"))
            self._tracks[speaker] = clips, Master(encoder)
        clips, track = self._tracks[speaker]
        track.mixer.add(clip)
        track.advance(clip.start)
        self._clips += 1
        with Encoder(clips / f"{self._clips:04}.wav", "wav") as encoder:
            alone = Master(encoder)
            alone.mixer.add(Clip(0, clip.samples))
            alone.finish(len(clip.samples))

    def finish(self, length: int) -> None:
        for _, track in self._tracks.values():
            track.finish(length)
