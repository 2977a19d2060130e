"""Builds a show's text critic: which layers it has, and which of them have earned a vote."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from twohander.api.run import PreparedModel, Run
from twohander.backends.embedding import MiniLM
from twohander.core.chat import Chat, ChatRequest, Message
from twohander.core.embedding import Embedder
from twohander.core.errors import BadInput
from twohander.core.events import Notice
from twohander.core.files import read_text
from twohander.core.languages import is_english
from twohander.core.script import Script
from twohander.core.verdict import Form, Verdict
from twohander.critic.calibration import Calibration, fingerprint, measures_fingerprint, shipped
from twohander.critic.corpus import corpus_digest
from twohander.critic.dialogue import Dialogue
from twohander.critic.judge import JUDGE, SECOND_OPINION, Judge, family
from twohander.critic.lint import lint
from twohander.critic.model_free import LAYER, ModelFree
from twohander.critic.text_critic import Layer, TextCritic
from twohander.writing.prompts import Prompts

ChatFor = Callable[[PreparedModel, str], Chat]
"""Puts a model behind a gate, in a role. `Production.chat` is one."""


@dataclass(frozen=True)
class Seated:
    judge: Judge
    fingerprint: str
    """Changes with the model, its address or the rubric."""


async def text_critic(
    run: Run,
    chat: ChatFor,
    form: Form = "sketch",
    *,
    flag_names_judge: bool = False,
    embedder: Embedder | None = None,
) -> TextCritic:
    """`await critic(script)` then gives the score of the layers that vote."""
    own = saved_calibration(run, form)
    layers = [_model_free(run, form, own, embedder or MiniLM(run.emit))]
    for seated in await judges(run, chat, form, flag_names_judge=flag_names_judge):
        standing = _standing(run, own, seated.judge.layer, seated.fingerprint)
        layers.append(Layer(seated.judge, standing[0], f"{seated.judge.chat.name}. {standing[1]}"))
    return TextCritic(tuple(layers))


async def judges(run: Run, chat: ChatFor, form: Form, *, flag_names_judge: bool) -> list[Seated]:
    """Only those that the user named. None runs by default."""
    chosen, models = run.settings.critic, {}
    if flag_names_judge and (run.options.get("model") or run.options.get("base_url")):
        models[JUDGE] = await (
            run.writer() if run.options.get("model") else run.writer(chosen.judge)
        )
    for layer, choice in ((JUDGE, chosen.judge), (SECOND_OPINION, chosen.second_opinion)):
        if layer not in models and (choice.model or choice.base_url):
            models[layer] = await run.model(choice)
    if len(models) > len({family(model.backend.name) for model in models.values()}):
        run.emit(
            Notice("The judge and the second opinion are of one family, so they may err alike.")
        )
    seated = []
    for layer, model in models.items():
        judge = Judge(chat(model, layer), critic_prompts(run), form, layer)
        backend = model.backend.fingerprint(ChatRequest((Message("system", judge.rubric),)))
        seated.append(Seated(judge, fingerprint(model.backend.name, backend, judge.rubric)))
    return seated


def critic_prompts(run: Run) -> Prompts:
    return Prompts("twohander.critic", run.folder.prompts)


def calibration_file(run: Run, form: Form) -> Path:
    return run.folder.root / "calibration" / f"{form}.json"


def saved_calibration(run: Run, form: Form) -> Calibration | None:
    path = calibration_file(run, form)
    try:
        return Calibration.model_validate_json(read_text(path)) if path.exists() else None
    except ValidationError:
        raise BadInput(f"{path} is damaged. Delete it, or run `twohander calibrate`.") from None


def reference(run: Run, form: Form) -> Calibration:
    """The show's own figures if they passed and still hold, or else those that ship."""
    own = saved_calibration(run, form)
    return own if own and _standing(run, own, LAYER, measures_fingerprint())[0] else shipped()


def _model_free(run: Run, form: Form, own: Calibration | None, embedder: Embedder) -> Layer:
    yardstick = reference(run, form).yardstick

    async def lint_only(script: Script) -> Verdict:
        return Verdict(LAYER, None, findings=lint(Dialogue(script), yardstick.limits, form))

    if not is_english(run.settings.language):
        return Layer(lint_only, False, "Its measures know English only.")
    votes, standing = _standing(run, own, LAYER, measures_fingerprint())
    if not votes and form == "sketch":
        votes = True
        instead = f" In place of the show's own: {standing}" if own else ""
        standing = f"Calibrated on the {shipped().pieces} comic scenes whose figures ship.{instead}"
    elif not own:
        standing = "No corpus of talk has calibrated it, so the score is advice and does not vote."
    return Layer(ModelFree(yardstick, embedder, form), votes, standing)


def _standing(run: Run, own: Calibration | None, layer: str, current: str) -> tuple[bool, str]:
    trial = own.trial(layer) if own else None
    if own is None or trial is None:
        return False, "Not calibrated, so it does not vote. Run `twohander calibrate`."
    changed = ""
    if trial.fingerprint != current:
        changed = "the model or rubric" if trial.model else "the way of measuring"
    elif own.corpus_digest != corpus_digest(run.folder.path(own.corpus)):
        changed = "the corpus"
    if changed:
        return False, f"Its calibration is stale: {changed} has changed. Run `twohander calibrate`."
    return trial.passed, trial.outcome
