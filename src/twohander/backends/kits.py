"""The embedded kits, and the choice between them."""

from dataclasses import dataclass

from twohander.backends.hub import HubFile, HubRefusal
from twohander.core.errors import ServiceFailure
from twohander.core.events import Emit, Notice
from twohander.core.settings.show import KitName

_BEST_NEEDS_GIGABYTES = 7


@dataclass(frozen=True)
class Kit:
    writer: str
    voice_engines: tuple[str, ...]
    """The first that knows the show's language speaks."""


KITS: dict[KitName, Kit] = {
    "best": Kit("local:qwen3-4b", ("kokoro", "piper")),
    "light": Kit("local:smollm2-360m", ("piper",)),
}


def choose_kit(emit: Emit) -> KitName:
    """`best` unless it cannot be had. An outage raises: the choice is for good."""
    import psutil

    gigabytes = psutil.virtual_memory().total / 2**30
    if gigabytes < _BEST_NEEDS_GIGABYTES:
        reason = f"This machine has {gigabytes:.0f} GB of memory, and the best kit needs 8."
    else:
        try:
            check_best_kit()
        except HubRefusal as refusal:
            reason = f"The best kit is not available: {refusal}"
        except ServiceFailure as outage:
            raise ServiceFailure(
                f"{outage} If you already have the light kit, --kit light works offline."
            ) from outage
        else:
            emit(Notice("This show uses the best kit. Its models download once, up to 3 GB."))
            return "best"
    emit(
        Notice(
            f"{reason} This show uses the light kit instead: plainer voices, and a small writer"
            " that wanders and invents. To do better, name a model with --model (a GGUF file,"
            ' Ollama or a hosted one), or set kit = "best" in show.toml once it can be had.'
        )
    )
    return "light"


def check_best_kit() -> None:
    from twohander.backends.chat.embedded_models import hub_files
    from twohander.backends.voices.kokoro import MODEL

    writer = hub_files(KITS["best"].writer.removeprefix("local:"))
    voices = (MODEL, HubFile(MODEL.repository, "voices/am_michael.bin"))
    for file in (*writer, *voices):
        file.check()
