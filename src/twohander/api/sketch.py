"""Makes a sketch episode."""

from dataclasses import dataclass, replace

from twohander.api.able_writer import able_writer
from twohander.api.edit.setting import CONCEPT
from twohander.api.holding import holding
from twohander.api.improve.order import UNFINISHED, ClimbOrder, unfinished_climb
from twohander.api.options import Made
from twohander.api.production import Production, new_record, producing
from twohander.api.run import Run
from twohander.api.sketch_brief import Commission, concept_digest, concept_was_edited, suited_voices
from twohander.core.errors import BadInput
from twohander.core.events import Notice
from twohander.core.files import digest, read_text, write_text
from twohander.core.settings.file import overridden
from twohander.formats.sketch.concept import read_concept, write_concept
from twohander.formats.sketch.drafting import FirstDraft, Manuscript
from twohander.formats.sketch.length import seconds_of
from twohander.formats.sketch.staff import writer_for
from twohander.store.episodes import Episode, create_episode, named_episode

_LONGEST_IDEA = 4000


@dataclass(frozen=True)
class SketchOrder:
    idea: str = ""
    minutes: float | None = None
    concept_only: bool = False
    climb: ClimbOrder | None = None


async def sketch(run: Run, order: SketchOrder) -> Made:
    if order.climb:
        order.climb.check(run)
    asked = {"concept_only": order.concept_only, "then": order.climb and order.climb.model_dump()}
    if episode := begun(run, order):
        # The same command again finishes what it began.
        run.adopt(episode.record.options)
        with holding(run, episode):
            frozen = episode.record.frozen
            if order.minutes and not episode.script.exists():
                frozen["minutes"] = overridden(run.settings.sketch, minutes=order.minutes).minutes
            frozen |= asked
            episode.save()
        return await produce(run, episode)
    commission = await commissioned(run, order)
    await able_writer(run, commission.language)
    if run.wants_audio:
        await run.cast().add(commission.names or ("a character",))
    frozen = commission.model_dump(mode="json") | asked
    record = new_record(run, "sketch", commission.idea[:100], frozen=frozen)
    return await produce(run, create_episode(run.folder, record, run.options.get("episode")))


def begun(run: Run, order: SketchOrder) -> Episode | None:
    episode_id, idea = run.options.get("episode"), " ".join(order.idea.split())
    episode = named_episode(run.folder, episode_id) if episode_id else None
    if episode and (
        episode.record.kind != "sketch" or idea not in ("", episode.record.frozen["idea"])
    ):
        raise BadInput(f"The episode {episode_id} is about something else. Choose another name.")
    return episode


async def commissioned(run: Run, order: SketchOrder) -> Commission:
    idea, names = " ".join(order.idea.split()), tuple(run.options.get("voices") or ())
    if not any(map(str.isalnum, idea)):
        raise BadInput(
            'Give an idea, as in `twohander sketch "A lighthouse keeper gets an intern"`.'
        )
    if len(idea) > _LONGEST_IDEA:
        raise BadInput(f"The idea is over the limit of {_LONGEST_IDEA:,} characters. Shorten it.")
    if len(names) > 2 or len(set(map(str.casefold, names))) < len(names):
        raise BadInput(f"A sketch has two characters, and --voice names {', '.join(names)}.")
    minutes = overridden(run.settings.sketch, minutes=order.minutes).minutes
    return await Commission.now(run, idea=idea, minutes=minutes, names=names)


async def produce(run: Run, episode: Episode) -> Made:
    """Carries on from whatever the episode's folder holds."""
    rewrites = concept_was_edited(episode)
    if rewrites and digest(read_text(episode.script)) != episode.record.script_digest:
        raise BadInput(
            f"Both {CONCEPT} and the script have been edited. To write from the concept, move"
            f" {episode.script} away first. To keep it, run `twohander render {episode.id}`."
        )
    async with producing(run, episode) as production:
        frozen, concept_file = episode.record.frozen, episode.folder / CONCEPT
        if rewrites or not unfinished_climb(episode):
            frozen.pop(UNFINISHED, None)
            await _write(production, Commission.model_validate(frozen))
        stops_early = frozen.pop("concept_only", False) and not episode.script.exists()
        if not stops_early and (frozen.get("then") or unfinished_climb(episode)):
            from twohander.api.improve.climbing import climb

            await climb(production, ClimbOrder.model_validate(frozen.get("then") or {}))
            frozen["then"] = None
        made, unfinished = production.made(), (episode.record.job, episode.record.options)
    if not stops_early:
        return made
    with holding(run, episode):
        episode.record.job, episode.record.options = unfinished
        episode.save()
    run.emit(Notice(f"Edit the concept if you like. `twohander resume {episode.id}` writes it."))
    return replace(made, script=concept_file)


async def _write(production: Production, commission: Commission) -> None:
    run, episode = production.run, production.episode
    record, concept_file = episode.record, episode.folder / CONCEPT
    if episode.script.exists() and not concept_was_edited(episode):
        await production.perform()
        return
    model = await able_writer(run, commission.language)
    writer = writer_for(commission.brief(run, production.chat(model)))
    if not concept_file.exists():
        write_text(concept_file, write_concept(await writer.invent("concept")))
    if record.frozen.get("concept_only"):
        return
    text = read_text(concept_file)
    concept = read_concept(text, str(concept_file))
    record.cast = await suited_voices(run, concept)
    if run.wants_audio:
        await production.cast.add(concept.names)
    if episode.script.exists():
        run.emit(Notice(f"The concept has changed. The old script is {episode.keep_revision()}."))
        episode.script.unlink()
    record.frozen["concept_digest"] = concept_digest(text)
    episode.save()
    blank = Manuscript.blank(concept, commission.minutes * 60, themed=run.settings.audio.theme)
    draft = FirstDraft(blank, writer, run.emit)
    elapsed = production.stopwatch.elapsed if run.wants_audio else None
    await production.perform_as_written(draft.elements(elapsed), draft.script)
    if not record.audio:
        record.seconds = round(seconds_of((await draft.script()).elements), 1)
