"""The writer, if it knows the show's language."""

from twohander.api.run import PreparedModel, Run
from twohander.core.errors import MissingSetup
from twohander.core.languages import is_english
from twohander.core.settings.backends import ModelChoice


async def able_writer(run: Run, language: str, own: ModelChoice | None = None) -> PreparedModel:
    model = await run.writer(own)
    if "smollm2" in model.backend.name.lower() and not is_english(language):
        raise MissingSetup(
            f"{model.backend.name} writes only English, and the show's language is"
            f" '{language}'. Name a model that knows it with --model, or use --kit best."
        )
    return model
