"""One command's view of a show: its settings under the flags, and the backends they name."""

import asyncio
import math
from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, cast

from twohander.api.options import Options
from twohander.backends.contract import ChatModel, Connection, SoundMaker, VoiceEngine
from twohander.backends.kits import KITS, Kit, choose_kit
from twohander.backends.registry import Kind, connect, providers
from twohander.core.chat import Abilities, ChatRequest, Message
from twohander.core.errors import BadInput, did_you_mean
from twohander.core.events import Emit
from twohander.core.settings.backends import EngineSettings, ModelChoice, VoiceChoice
from twohander.core.settings.file import at_address, flagged, overridden
from twohander.core.settings.show import ShowSettings
from twohander.core.speech import SpeechRequest, Utterance
from twohander.gate.gate import Gate
from twohander.gate.purse import Purse, known_price
from twohander.render.cast import Cast
from twohander.render.sounds import SoundLibrary
from twohander.store.database import postgres_url
from twohander.store.episodes import CastEntry, Episode, episode_folders, readable_episodes
from twohander.store.journal import Caps, Journal
from twohander.store.show_folder import ShowFolder


@dataclass(frozen=True)
class PreparedModel:
    backend: ChatModel
    abilities: Abilities


class Run:
    """Use it in `async with`, which closes whatever it opened."""

    def __init__(self, folder: ShowFolder, emit: Emit, options: Options) -> None:
        self.folder = folder
        self.emit = emit
        self.options: Options = {}
        self.settings = folder.settings()
        self.closing = AsyncExitStack()
        self._models: dict[ModelChoice, PreparedModel] = {}
        self._engines: dict[str, VoiceEngine] = {}
        self._given_speech_url = bool(options.get("speech_url"))
        self.adopt(options)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.closing.aclose()

    def adopt(self, options: Mapping[str, Any]) -> None:
        """Takes on flags, such as an episode's earlier ones. Those it already has win."""
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"Unknown options: {', '.join(sorted(unknown))}")
        earlier = {key: value for key, value in options.items() if value is not None}
        if self.options.get("model", earlier.get("model")) != earlier.get("model"):
            earlier.pop("base_url", None)
        newer = self.options.get("voices") or {}
        recast = set(map(str.casefold, newer))
        voices = {n: v for n, v in earlier.get("voices", {}).items() if n.casefold() not in recast}
        voices |= newer
        merged = earlier | self.options | ({"voices": voices} if voices else {})
        self.options = cast(Options, merged)
        if not (self.options.get("budget_usd") or 0) >= 0:
            raise BadInput("--budget-usd cannot be negative.")
        self.settings = _under_flags(self.settings, self.options)

    @property
    def wants_audio(self) -> bool:
        return self.options.get("audio") is not False

    @property
    def caps(self) -> Caps:
        budget = self.options.get("budget_usd")
        job_usd = math.inf if budget is None else budget
        return Caps(job_usd, self.settings.budget.daily_usd, self.settings.rate_limits)

    @cached_property
    def environment(self) -> dict[str, str]:
        return self.folder.environment()

    @cached_property
    def journal(self) -> Journal:
        self.folder.create()
        shared = self.settings.database_url
        own = self.folder.workings / "journal.sqlite"
        journal = Journal(postgres_url(shared, self.environment) if shared else own)
        self.closing.callback(journal.close)
        return journal

    def episodes(self) -> Iterator[Episode]:
        """Oldest first, without any that is damaged."""
        return readable_episodes(episode_folders(self.folder), self.emit)

    def gate(self, job: str, booked_to: str) -> Gate:
        return Gate(Purse(self.journal, self.caps, job, booked_to), self.emit)

    async def kit(self) -> Kit:
        """The first kit that a show uses goes into its `show.toml`."""
        name = self.settings.kit or await asyncio.to_thread(choose_kit, self.emit)
        self.settings = self.settings.model_copy(update={"kit": name})
        # The best kit, asked for by flag, may yet be refused; then it must not stick.
        if self.folder.settings().kit is None and self.options.get("kit") != "best":
            self.folder.remember("kit", name)
        return KITS[name]

    async def writer(self, own: ModelChoice | None = None) -> PreparedModel:
        """The flags' model, else a host's `own`, else the show's writer, else the kit's."""
        choice = (own or ModelChoice()).over(self.settings.writer)
        if self.options.get("model"):
            choice = self.settings.writer
        return await self.model(at_address(choice, self.options.get("base_url")))

    async def model(self, choice: ModelChoice) -> PreparedModel:
        """Exactly this choice, or the kit's embedded model if it names none."""
        if not choice.model and choice.base_url:
            raise BadInput(
                "An address needs a model to ask for. Add --model openai:NAME, with the name"
                " that the server knows."
            )
        name = choice.model or (await self.kit()).writer
        choice = overridden(ModelChoice().over(choice), model=name)
        if choice not in self._models:
            provider, _, model = (f"local:{name}" if _is_gguf(name) else name).partition(":")
            if not model:
                raise BadInput(
                    f"'{name}' is not a model. Write PROVIDER:NAME, with one of these providers:"
                    f" {', '.join(providers(ChatModel))}."
                )
            access = choice.model_dump(exclude={"model"})
            backend = self.connect(ChatModel, provider, model=model, **access)  # type: ignore[type-abstract]
            abilities = await backend.prepare()
            sample = ChatRequest((Message("user", "Hello"),))
            known_price(backend.name, backend.ceiling(sample), self.caps)
            self._models[choice] = PreparedModel(backend, abilities)
        return self._models[choice]

    def engine(self, provider: str) -> VoiceEngine:
        if provider not in self._engines:
            settings = self.settings.speech.get(provider, EngineSettings())
            if provider == "openai":
                settings = at_address(settings, self.options.get("speech_url"))
            self._engines[provider] = self.connect(VoiceEngine, provider, **settings.model_dump())  # type: ignore[type-abstract]
        return self._engines[provider]

    def _priced(self, engine: VoiceEngine) -> VoiceEngine:
        sample = SpeechRequest((Utterance("", "Hello"),))
        known_price(engine.name, engine.ceiling(sample), self.caps)
        return engine

    def connect(self, kind: type[Kind], provider: str, **access: Any) -> Kind:
        backend = connect(
            kind,
            Connection(
                provider,
                prices=self.settings.prices,
                environment=self.environment,
                folder=self.folder.root,
                emit=self.emit,
                **access,
            ),
        )
        self.closing.push_async_callback(backend.close)
        return backend

    async def sounds(self, *, hosted: bool = True) -> SoundLibrary:
        """A sound maker is used only if `show.toml` has a table for it."""
        makers: dict[str, SoundMaker] = {}
        for provider, settings in self.settings.sound.items() if hosted else ():
            maker = self.connect(SoundMaker, provider, **settings.model_dump())  # type: ignore[type-abstract]
            await maker.prepare()
            makers[maker.makes] = maker
        return SoundLibrary(self.folder.root / "sounds", makers, self.settings.title)

    async def usual_engine(self) -> VoiceEngine:
        """Speaks for everyone who has no voice of their own."""
        if self.settings.voice_engine and not self.options.get("kit"):
            return self._priced(self.engine(self.settings.voice_engine))
        for provider in (await self.kit()).voice_engines:
            if (engine := self.engine(provider)).suggest(self.settings.language):
                break
        return engine

    def cast(self, earlier: Mapping[str, CastEntry] | None = None) -> Cast:
        settings = self.settings
        chosen: dict[str, VoiceChoice] = {}
        for name, choice in (
            *((host.name, host) for host in (*settings.guests, *settings.hosts)),
            *settings.voices.items(),
            *(
                (name, VoiceChoice(voice=v))
                for name, v in (self.options.get("voices") or {}).items()
            ),
        ):
            below = chosen.get(name.casefold(), VoiceChoice())
            chosen[name.casefold()] = overridden(below, voice=choice.voice, rate=choice.rate)
        hosts = [host.name for host in settings.hosts]
        named = {(choice.voice or "").partition(":")[0] for choice in chosen.values()}
        if self._given_speech_url and "openai" not in named | {settings.voice_engine}:
            raise BadInput(
                "--speech-url is the address of an OpenAI-compatible speech server, and no voice"
                " uses one. Add --voice NAME=openai:VOICE. Another engine's address is base_url"
                " under [speech.ENGINE] in show.toml."
            )
        return Cast(
            lambda provider: self._priced(self.engine(provider)),
            self.usual_engine,
            settings.language,
            chosen,
            hosts,
            earlier,
        )


def _is_gguf(name: str) -> bool:
    return name.lower().endswith(".gguf") and name.partition(":")[0] not in providers(ChatModel)


def _under_flags(settings: ShowSettings, options: Options) -> ShowSettings:
    for table, named, kinds in (
        ("speech", settings.speech, (VoiceEngine,)),
        ("sound", settings.sound, (SoundMaker,)),
        ("rate_limits", settings.rate_limits, (ChatModel, VoiceEngine, SoundMaker)),
    ):
        known = [name for kind in kinds if named for name in providers(kind)]
        for provider in named.keys() - set(known):
            raise BadInput(
                f"show.toml has {table}.{provider}, and there is no such engine or provider."
                + did_you_mean(provider, known)
            )
    return overridden(
        settings,
        kit=options.get("kit"),
        seed=options.get("seed"),
        writer=flagged(settings.writer, options.get("model"), options.get("base_url")),
        audio=overridden(settings.audio, format=options.get("format")),
    )
