"""What every command shares: its flags, the display, JSON output and exit status."""

import dataclasses
import inspect
import json
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from twohander.api.options import Options
from twohander.core.errors import (
    BadInput,
    TwohanderError,
    exit_status,
    explained,
    explaining_os_errors,
)

if TYPE_CHECKING:
    from twohander.api.show import Show


def _flag(kind: Any, *names: str, default: Any = None, **details: Any) -> tuple[Any, Any]:
    return Annotated[kind, typer.Option(*names, show_default=False, **details)], default


_FLAGS = {
    "episode": _flag(str | None, metavar="ID", help="The episode's id."),
    "kit": _flag(Literal["best", "light"] | None, help="The embedded models to use."),
    "model": _flag(str | None, metavar="PROVIDER:NAME", help="The chat model, or a GGUF file."),
    "base_url": _flag(str | None, metavar="URL", help="The chat server's address."),
    "voices": _flag(
        list[str] | None, "--voice", metavar="NAME=ENGINE:VOICE", help="Cast a speaker; repeatable."
    ),
    "speech_url": _flag(str | None, metavar="URL", help="The speech server's address."),
    "audio": _flag(bool | None, "--no-audio", help="Stop at the script."),
    "format": _flag(Literal["mp3", "wav", "opus"] | None, help="The audio format; MP3 by default."),
    "play": _flag(bool | None, "--play", help="Play while it renders."),
    "stems": _flag(bool | None, "--stems", help="Also write each speaker's clips and track."),
    "budget_usd": _flag(float | None, metavar="N", min=0, help="Stop before spending more."),
    "seed": _flag(int | None, metavar="N", min=0, help="The same seed gives the same result."),
    "show": _flag(Path | None, metavar="DIR", help="The show's folder."),
    "as_json": _flag(bool, "--json", default=False, help="Print the result as one JSON object."),
}
SHARED_FLAGS = {name: kind.__metadata__[0].help for name, (kind, _) in _FLAGS.items()}
"""Each one's help."""
WRITING = ("kit", "model", "base_url", "budget_usd", "seed")
SPEAKING = ("kit", "voices", "speech_url", "audio", "format", "play", "stems", "budget_usd", "seed")


@dataclasses.dataclass(frozen=True)
class Report:
    """What a command returns: `data` for `--json`, and `text` for people."""

    data: Any
    text: str
    status: int = 0

    @property
    def json(self) -> str:
        return json.dumps(self.data, default=_plain)


PARSE_ONLY = object()
"""As the context's object, it makes a command return itself unrun."""


@dataclasses.dataclass(frozen=True)
class Parsed:
    body: Callable[..., Report]
    shared: dict[str, Any]
    own: dict[str, Any]
    show: Path | None

    def __call__(self, show: "Show", overrides: Options) -> Report:
        options = dict(self.shared)
        if options.get("audio"):
            # The flag is --no-audio.
            options["audio"] = False
        if pairs := options.pop("voices", None):
            options["voices"] = dict(map(_name_and_voice, pairs))
        return self.body(show, options | dict(overrides), **self.own)


def command(*shared: str) -> Callable[[Callable[..., Report]], Callable[..., Parsed]]:
    """Adapts `body(show, options, ...)`, whose other parameters are its own flags."""

    def adapt(body: Callable[..., Report]) -> Callable[..., Parsed]:
        @wraps(body)
        def run(context: typer.Context, show: Path | None, as_json: bool, **given: Any) -> Parsed:
            typed = {name: given.pop(name) for name in dict.fromkeys(shared)}
            parsed = Parsed(body, typed, given, show)
            if context.obj is PARSE_ONLY:
                return parsed

            from twohander.api.show import Show
            from twohander.cli.display import Display

            try:
                with explaining_os_errors(), Display() as display:
                    report = parsed(Show.open(show, on_event=display.show), {})
            except TwohanderError as error:
                report = _failure(error)
            except KeyboardInterrupt:
                again = "`twohander resume`" if "episode" in shared else "the same command"
                message = f"Stopped. What was finished is kept, and {again} goes on from there."
                report = Report({"error": message}, message, 130)
            failed = isinstance(report.data, dict) and "error" in report.data
            if failed or not as_json:
                print(report.text, file=sys.stderr if failed else sys.stdout)
            if as_json:
                print(report.json)
            raise typer.Exit(report.status)

        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters = list(inspect.signature(body).parameters.values())[2:] + [
            inspect.Parameter(name, keyword, annotation=annotation, default=default)
            for name, (annotation, default) in _FLAGS.items()
            if name in (*shared, "show", "as_json")
        ]
        parameters.append(inspect.Parameter("context", keyword, annotation=typer.Context))
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return adapt


def _failure(error: TwohanderError) -> Report:
    message = explained(error)
    return Report({"error": message}, f"Error: {message}", exit_status(error))


def _name_and_voice(pair: str) -> tuple[str, str]:
    name, _, voice = pair.partition("=")
    if not (name.strip() and voice.strip()):
        raise BadInput(
            f"--voice takes NAME=ENGINE:VOICE, as in Ann=piper:en_US-john-medium, not '{pair}'."
        )
    return name.strip(), voice.strip()


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else str(value)
