"""Starts a climb on an episode, or takes up the one that was interrupted."""

from dataclasses import dataclass
from pathlib import Path

from twohander.api.able_writer import able_writer
from twohander.api.critique_layers import text_critic
from twohander.api.edit.setting import CONCEPT
from twohander.api.improve.history import PLOT, candidate_file, histories, read_history
from twohander.api.improve.order import UNFINISHED, ClimbOrder, unfinished_climb
from twohander.api.improve.tally import TalliedChat
from twohander.api.improve.workshop import Workshop, performance_usd
from twohander.api.options import Made
from twohander.api.production import Production, producing
from twohander.api.run import Run
from twohander.api.sketch_brief import Commission, concept_text, concept_was_edited
from twohander.core.errors import BadInput
from twohander.core.events import Notice
from twohander.core.files import read_text
from twohander.core.scripts import read_script
from twohander.core.verdict import Scorer, Verdict
from twohander.critic.climb.choosing import payoffs
from twohander.critic.climb.history import Attempt, History
from twohander.critic.climb.loop import Climb, Course
from twohander.critic.climb.round import figures
from twohander.critic.climb.strategy import Draft, Need, Scored, Strategy, counts
from twohander.formats.sketch.concept import read_concept
from twohander.formats.sketch.length import seconds_of
from twohander.formats.sketch.staff import editor_for, writer_for
from twohander.formats.sketch.strategies import all_strategies
from twohander.formats.sketch.strategies.crew import Crew
from twohander.store.episodes import Episode, find_episode


@dataclass(frozen=True, kw_only=True)
class Improved(Made):
    before: float | None = None
    after: float | None = None
    """None if no strategy could run."""
    attempts: tuple[Attempt, ...] = ()
    plot: Path | None = None


async def improve(run: Run, wanted: str, order: ClimbOrder) -> Improved:
    order.check(run)
    episode = find_episode(run.folder, wanted)
    read_script(episode.written_script())
    if concept_was_edited(episode):
        raise BadInput(
            f"{CONCEPT} was edited after the script was written. Write from it first, with"
            f" `twohander sketch --episode {episode.id}`, or move it away."
        )
    return await carry_on(run, episode, order)


async def carry_on(run: Run, episode: Episode, order: ClimbOrder | None = None) -> Improved:
    if order is None:
        # Bad input sheds a command's flags, and a climb must not go on without its budget.
        run.adopt(episode.record.frozen[UNFINISHED]["limits"])
    async with producing(run, episode) as production:
        if order and episode.record.frozen.get(UNFINISHED, {}).get("order") != order.model_dump(
            mode="json"
        ):
            episode.record.frozen.pop(UNFINISHED, None)
        attempts = await climb(production, order or ClimbOrder())
        episode.record.frozen.pop("then", None)
        made = vars(production.made())
    if not attempts and order and order.strategies:
        raise BadInput(f"None of {', '.join(order.strategies)} can run on {episode.id} as asked.")
    if not attempts:
        return Improved(**made)
    return Improved(
        **made,
        before=attempts[0].score,
        after=History(attempts=attempts).best.score,
        attempts=tuple(attempts),
        plot=episode.folder / PLOT,
    )


async def climb(production: Production, order: ClimbOrder) -> list[Attempt]:
    """The attempts of this climb, from its start."""
    run, episode = production.run, production.episode
    history = read_history(episode) or History()
    if not unfinished_climb(episode):
        await _set_out(run, episode, order, history)
    place = episode.record.frozen[UNFINISHED]
    course = Course.model_validate(place["course"])
    commission = Commission.model_validate(place["commission"])
    model = await able_writer(run, commission.language)
    brief = commission.brief(run, chat := TalliedChat(production.chat(model)))

    async def listen() -> Verdict:
        from twohander.api.listen import listener_verdict

        return await listener_verdict(run, production, episode)

    listeners = run.settings.sketch.listeners
    crew = Crew(writer_for(brief), editor_for(brief), listeners, place["seconds"], listen)
    workshop = Workshop(production, history, course, crew, chat, model.backend.concurrency)
    await _catch_up(workshop)
    critic = await text_critic(
        run, production.chat, "talk" if episode.record.kind == "talk" else "sketch"
    )
    best = await _as_it_stands(production, critic)
    if strategies := _usable(production, course, best):
        if not history.since(course.first):
            start = Attempt(number=course.first, round=0, strategy="start", outcome="start")
            workshop.record([(start.model_copy(update=figures(best)), best.draft)])
        workshop.performance_usd = await performance_usd(production, best.draft.script)
        await Climb(course, history, best, strategies, crew, critic, workshop, run.emit).run()
    del episode.record.frozen[UNFINISHED]
    return history.since(course.first)


async def _set_out(run: Run, episode: Episode, order: ClimbOrder, history: History) -> None:
    record, course = episode.record, order.course(run)
    course.first = len(history.attempts)
    course.known = dict(payoffs(each for _, past in histories(run) for each in past.attempts))
    own = {key: record.frozen[key] for key in ("idea", "minutes", "names") if key in record.frozen}
    record.frozen[UNFINISHED] = {
        "job": record.job,
        "limits": {name: run.options.get(name) for name in ("budget_usd", "audio")},
        "order": order.model_dump(mode="json"),
        "course": course.model_dump(mode="json"),
        "commission": (await Commission.now(run, **own)).model_dump(mode="json"),
        "seconds": seconds_of(read_script(episode.script).elements),
    }
    episode.save()


async def _catch_up(workshop: Workshop) -> None:
    """After a kill, the best candidate may not be in place yet. After an edit, it must not be."""
    episode, course, history = workshop.production.episode, workshop.course, workshop.history
    if not history.since(course.first):
        return
    text = read_text(episode.script)
    peaks = [
        read_text(candidate_file(episode, each.number))
        for each in history.since(course.first)
        if each.outcome in ("start", "kept")
    ]
    if text in peaks[-2:-1]:
        best = candidate_file(episode, history.best.number)
        plan = read_text(path) if (path := best.with_suffix(".toml")).exists() else ""
        await workshop.install(Draft(read_script(best), plan))
    elif text != peaks[-1]:
        workshop.production.run.emit(Notice("The script was edited, so the climb goes on from it."))
        course.rounds = course.rounds and course.rounds - history.attempts[-1].round
        course.first = len(history.attempts)


async def _as_it_stands(production: Production, critic: Scorer) -> Scored:
    run, episode = production.run, production.episode
    script, plan = read_script(episode.script), concept_text(episode)
    if plan and not read_concept(plan, CONCEPT).describes(script):
        plan = ""
    audio = None
    if run.wants_audio:
        from twohander.api.listen import audio_score, recording_of

        if not recording_of(run, episode):
            await Production(run, episode, production.gate, None).perform()
        audio = await audio_score(run, episode)
    return Scored(Draft(script, plan), await critic(script), audio if counts(audio) else None)


def _usable(production: Production, course: Course, best: Scored) -> list[Strategy[Crew]]:
    run, known = production.run, all_strategies()
    lacks: dict[Need, str] = {}
    if production.episode.record.kind == "talk":
        lacks["text"] = "a talk's words are its hosts' own, and are not rewritten."
    elif not counts(best.text):
        lacks["text"] = f"no calibrated scorer can score this text. {best.text.remark}"
    elif not best.draft.plan:
        lacks["concept"] = f"the episode has no {CONCEPT} with this script's people and scenes."
    if not best.audio:
        lacks["audio"] = "there is no audio score" + (
            " for it." if run.wants_audio else " under --no-audio."
        )
    usable = [known[name] for name in course.strategies or known]
    for need, reason in lacks.items():
        if skipped := dict.fromkeys(each.name for each in usable if need in each.needs):
            run.emit(Notice(f"Skipping {', '.join(skipped)}: {reason.strip()}"))
            usable = [each for each in usable if need not in each.needs]
    return usable
