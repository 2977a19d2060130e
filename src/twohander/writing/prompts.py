"""Prompt templates: Jinja files in a format's package, which a show can override."""

from importlib.resources import files
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from twohander.core.errors import BadInput
from twohander.core.files import read_text


class Prompts:
    """`Prompts("twohander.formats.talk", show / "prompts").render("host", name="Ann")` fills the
    show's `prompts/talk/host.jinja`, or else the package's own `prompts/host.jinja`."""

    def __init__(self, package: str, overrides: Path | None = None) -> None:
        self._built_in = files(package) / "prompts"
        self._overrides = overrides / package.rpartition(".")[2] if overrides else None
        # Sandboxed, because a show's folder may have come from someone else.
        self._templates = SandboxedEnvironment(
            loader=jinja2.FunctionLoader(self._source),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )

    def render(self, template: str, /, **values: object) -> str:
        """Values stay text: nothing in them is read as a template."""
        name = f"{template}.jinja"
        try:
            return self._templates.get_template(name).render(values).strip()
        except (
            jinja2.TemplateError,
            TypeError,
            ValueError,
            LookupError,
            ArithmeticError,
            RecursionError,
        ) as error:
            if override := self._override(name):
                raise BadInput(
                    f"Cannot use the prompt {override}: {error}. It is given: {', '.join(values)}."
                ) from error
            raise

    def _override(self, name: str) -> Path | None:
        path = self._overrides / name if self._overrides else None
        return path if path and path.is_file() else None

    def _source(self, name: str) -> str | None:
        if override := self._override(name):
            return read_text(override)
        built_in = self._built_in / name
        return built_in.read_text(encoding="utf-8") if built_in.is_file() else None
