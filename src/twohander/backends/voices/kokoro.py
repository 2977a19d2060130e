"""Kokoro: one larger model, with many natural voices in a few languages."""

from pathlib import Path
from typing import TYPE_CHECKING

from twohander.backends.contract import Connection
from twohander.backends.hub import HubFile
from twohander.backends.voices.embedded import EmbeddedEngine, LoadedVoice
from twohander.core.errors import BadInput, did_you_mean
from twohander.core.languages import language_of

if TYPE_CHECKING:
    from twohander.backends.voices.network import Network

_REPOSITORY = "onnx-community/Kokoro-82M-v1.0-ONNX"
MODEL = HubFile(_REPOSITORY, "onnx/model.onnx")
TOKENIZER = HubFile(_REPOSITORY, "tokenizer.json")
_STYLE_BYTES = 256 * 4
_STYLES = 510

# In casting order. Japanese and Chinese are left to Piper: espeak-ng doesn't read them as
# Kokoro was taught to.
_CASTING = {
    "en": "am_michael af_heart bm_george af_bella am_puck bf_emma am_fenrir af_nicole bm_fable"
    " af_kore af_aoede af_sarah bf_isabella af_alloy af_nova af_sky bm_lewis bm_daniel bf_alice"
    " bf_lily am_echo am_eric am_liam am_onyx af_jessica af_river am_adam am_santa",
    "es": "em_alex ef_dora em_santa",
    "fr": "ff_siwis",
    "hi": "hm_omega hf_alpha hm_psi hf_beta",
    "it": "im_nicola if_sara",
    "pt": "pm_alex pf_dora pm_santa",
}
_VOICES = " ".join(_CASTING.values()).split()
ACCENTS = {"a": "en-us", "b": "en", "e": "es", "f": "fr", "h": "hi", "i": "it", "p": "pt-br"}
"""From the first letter of a voice's name to espeak-ng's name for its language."""


class Kokoro(EmbeddedEngine):
    """A voice is one of Kokoro's names, or a `.bin` file of styles."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._network: Network | None = None

    def suggest(self, language: str) -> tuple[str, ...]:
        return tuple(_CASTING.get(language_of(language), "").split())

    def host_voices(self, language: str) -> tuple[tuple[str, float], ...]:
        # Two men: one quick and American, one dry and British.
        return (("am_puck", 1.0), ("bm_george", 1.05)) if language_of(language) == "en" else ()

    def own_files(self, voice: str) -> list[Path]:
        return [self.local_path(voice)] if voice.lower().endswith(".bin") else []

    def find(self, voice: str) -> tuple[Path, Path, Path]:
        """The voice's styles, the model and its tokenizer."""
        emit = self.connection.emit
        if own := self.own_files(voice):
            styles = own[0]
        elif voice in _VOICES:
            styles = HubFile(_REPOSITORY, f"voices/{voice}.bin").fetch(emit)
        else:
            raise BadInput(
                f"Kokoro has no voice '{voice}'.{did_you_mean(voice, _VOICES)}"
                f" It has {', '.join(sorted(_VOICES))}."
            )
        if not styles.is_file():
            raise BadInput(f"There is no Kokoro voice at {styles}. Check the path.")
        rows, rest = divmod(styles.stat().st_size, _STYLE_BYTES)
        if rest or rows < _STYLES:
            raise BadInput(f"{styles} is not a Kokoro voice: it should hold 510 by 256 floats.")
        return styles, MODEL.fetch(emit), TOKENIZER.fetch(emit)

    def load(self, voice: str) -> LoadedVoice:
        from twohander.backends.voices.kokoro_voice import KokoroVoice
        from twohander.backends.voices.network import Network

        styles, model, tokenizer = self.find(voice)
        self._network = self._network or Network(model)
        name = Path(voice).name
        accent = ACCENTS.get(name[0] if name[1:3] in ("f_", "m_") else "", "en-us")
        return KokoroVoice(self._network, styles, tokenizer, accent)

    async def close(self) -> None:
        await super().close()
        self._network = None
