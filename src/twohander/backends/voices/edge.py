"""The voices of Microsoft Edge's Read Aloud, through the unofficial edge-tts client."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager

from twohander.backends.audio_service import read_audio
from twohander.backends.contract import VoiceEngine
from twohander.backends.http_errors import Refused, http_failure
from twohander.backends.keys import Address
from twohander.core.errors import BadInput, ServiceFailure, did_you_mean
from twohander.core.languages import language_of
from twohander.core.speech import SpeechRequest, Take

_ADDRESS = Address("https://speech.platform.bing.com")
_NAME = re.compile(r"[a-z]{2,3}-[A-Za-z]{2,4}(-\w+)+Neural")
_TICKS_PER_SECOND = 10_000_000
# Men and women alternate. Each name ends in "Neural".
_CASTING = {
    "ar": "ar-SA-Hamed ar-SA-Zariyah ar-EG-Shakir ar-EG-Salma",
    "de": "de-DE-Conrad de-DE-Katja de-DE-Killian de-DE-Amala",
    "en": "en-US-Guy en-US-Aria en-US-Eric en-US-Jenny en-GB-Ryan en-GB-Sonia en-US-Andrew"
    " en-US-Ava en-US-Brian en-US-Emma en-US-Christopher en-US-Michelle",
    "es": "es-ES-Alvaro es-ES-Elvira es-MX-Jorge es-MX-Dalia",
    "fr": "fr-FR-Henri fr-FR-Denise fr-CA-Antoine fr-CA-Sylvie",
    "hi": "hi-IN-Madhur hi-IN-Swara",
    "it": "it-IT-Diego it-IT-Elsa it-IT-Isabella",
    "ja": "ja-JP-Keita ja-JP-Nanami",
    "ko": "ko-KR-InJoon ko-KR-SunHi",
    "nl": "nl-NL-Maarten nl-NL-Colette nl-BE-Arnaud nl-NL-Fenna",
    "pl": "pl-PL-Marek pl-PL-Zofia",
    "pt": "pt-BR-Antonio pt-BR-Francisca pt-PT-Duarte pt-PT-Raquel",
    "ru": "ru-RU-Dmitry ru-RU-Svetlana",
    "sv": "sv-SE-Mattias sv-SE-Sofie",
    "tr": "tr-TR-Ahmet tr-TR-Emel",
    "uk": "uk-UA-Ostap uk-UA-Polina",
    "zh": "zh-CN-Yunxi zh-CN-Xiaoxiao zh-CN-Yunjian zh-CN-Xiaoyi",
}


class Edge(VoiceEngine):
    # The service is free, and throttles without saying so.
    usual_concurrency = 3

    def suggest(self, language: str) -> tuple[str, ...]:
        names = _CASTING.get(language_of(language), "")
        return tuple(f"{name}Neural" for name in names.split())

    def host_voices(self, language: str) -> tuple[tuple[str, float], ...]:
        hosts = (("en-US-GuyNeural", 0.92), ("en-US-EricNeural", 0.92))
        return hosts if hosts[0][0] in self.suggest(language) else ()

    def fingerprint(self, request: SpeechRequest) -> str:
        return "read aloud"

    async def prepare(self, voice: str) -> None:
        """The service answers a wrong name with silence, so the name is looked up first."""
        if self.connection.base_url:
            raise BadInput("edge speaks only through Microsoft's service, and takes no base_url.")
        known = [name for language in _CASTING for name in self.suggest(language)]
        if voice not in known and _NAME.fullmatch(voice):
            import edge_tts

            with _explaining_failure():
                known = [each["ShortName"] for each in await edge_tts.list_voices()]
        if voice not in known:
            raise BadInput(
                f"edge has no voice '{voice}'.{did_you_mean(voice, known)}"
                " `edge-tts --list-voices` lists them all."
            )

    async def run(self, request: SpeechRequest) -> Take:
        import edge_tts

        (utterance,) = request.utterances
        rate = f"{utterance.rate * utterance.delivery.pace - 1:+.0%}"
        audio, words, last_word_at = bytearray(), "", 0.0
        with _explaining_failure():
            speech = edge_tts.Communicate(
                utterance.text, utterance.voice, rate=rate, boundary="WordBoundary"
            )
            async for chunk in speech.stream():
                if chunk["type"] == "audio":
                    audio += chunk["data"]
                else:
                    words += chunk["text"]
                    last_word_at = (chunk["offset"] + chunk["duration"] / 2) / _TICKS_PER_SECOND
            take = await asyncio.to_thread(read_audio, bytes(audio), "audio/mpeg")
        # The client does not notice a connection that closes early.
        if take.seconds < last_word_at or 0 < _letters(words) < 0.8 * _letters(utterance.text):
            raise ServiceFailure("edge stopped before the end of the words.", passing=True)
        return take


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


@contextmanager
def _explaining_failure() -> Iterator[None]:
    import aiohttp
    import av
    from edge_tts.exceptions import EdgeTTSException, NoAudioReceived, SkewAdjustmentError

    try:
        yield
    except (aiohttp.ClientResponseError, SkewAdjustmentError) as error:
        if isinstance(error, aiohttp.ClientResponseError) and error.status not in (401, 403):
            raise http_failure("edge", _ADDRESS, error.status, error.headers or {}, "") from None
        raise Refused(
            "edge refused access, as it does when Microsoft changes its checks. Upgrade the"
            " edge-tts package, and check this machine's clock."
        ) from None
    except NoAudioReceived:
        raise ServiceFailure("edge sent no audio.", throttled=True) from None
    except (aiohttp.ClientError, EdgeTTSException, OSError, av.FFmpegError) as error:
        raise ServiceFailure(
            f"The call to edge failed ({type(error).__name__}). Check the network.", passing=True
        ) from None
