"""Makes a talk episode."""

from contextlib import nullcontext
from pathlib import Path

from twohander.api.able_writer import able_writer
from twohander.api.options import Made
from twohander.api.production import Production, new_record, producing
from twohander.api.render import check_voice_flags
from twohander.api.run import PreparedModel, Run
from twohander.api.talk_plan import TalkOrder, TalkPlan, memory_file, plan_talk
from twohander.core.conversation import LOG_NAME, Entries
from twohander.core.errors import BadInput
from twohander.core.files import MEGABYTE, read_text, write_text
from twohander.core.scripts import read_script
from twohander.core.tasks import waiting_for
from twohander.formats.talk import Brief, Seat, Talk
from twohander.formats.talk.remembering import recollect
from twohander.store.conversation_log import ConversationFile
from twohander.store.episodes import Episode, create_episode, named_episode
from twohander.writing.memory import remembered
from twohander.writing.prompts import Prompts
from twohander.writing.sources import Material, Passage, notes_markdown, open_retriever


async def talk(run: Run, order: TalkOrder) -> Made:
    episode_id = run.options.get("episode")
    if episode_id and (episode := named_episode(run.folder, episode_id)):
        # The same command again finishes what it began, and never writes over it.
        if episode.record.kind != "talk" or (
            order.topic and episode.record.frozen["topic"] != " ".join(order.topic.split())
        ):
            raise BadInput(
                f"The episode {episode_id} is about something else. Choose another name."
            )
        run.adopt(episode.record.options)
        return await produce(run, episode)
    # Two workers must not pick one story: it counts as covered once its episode exists.
    async with waiting_for(run.folder.lock("next-story")) if order.next_story else nullcontext():
        episode, plan = await _begin(run, order)
    return await produce(run, episode, plan)


async def _begin(run: Run, order: TalkOrder) -> tuple[Episode, TalkPlan]:
    plan = await plan_talk(run, order)
    await _prepare(run, plan)
    frozen = plan.model_dump(
        mode="json", include={"topic", "occasion", "language", "seed", "links"}
    )
    record = new_record(run, "talk", plan.topic, frozen=frozen | {"mode": plan.settings.mode})
    write_text(_plan_file(run, record.uid), plan.model_dump_json(), private=True)
    return create_episode(run.folder, record, run.options.get("episode"), {LOG_NAME: ""}), plan


async def produce(run: Run, episode: Episode, plan: TalkPlan | None = None) -> Made:
    """Carries on from whatever the episode's folder holds."""
    plan_file = _plan_file(run, episode.record.uid)
    async with producing(run, episode) as production:
        if plan is None and (plan_file.exists() or not episode.script.exists()):
            plan = TalkPlan.model_validate_json(read_text(plan_file, 200 * MEGABYTE))
        if plan is None:
            await production.perform()
            return production.made()
        log = ConversationFile(episode.folder / LOG_NAME, run.emit)
        brief = await _brief(production, plan)
        if episode.script.exists():
            await production.perform()
        else:
            talking = Talk(brief, plan.settings, plan.timed, log, production.stopwatch, run.emit)
            await production.perform_as_written(talking.lines(), talking.script, themed=True)
        if plan.material:
            _write_notes(episode, plan.material)
        if plan.occasion != "panel" and plan.settings.memory_characters:
            await _remember(production, brief, log.read(), plan.settings.memory_characters)
        plan_file.unlink()
        return production.made()


def _plan_file(run: Run, uid: str) -> Path:
    """It holds work notes and sources, so it stays out of the folders that people share."""
    return run.folder.workings / "talks" / f"{uid}.json"


async def _prepare(run: Run, plan: TalkPlan) -> list[PreparedModel]:
    """Everything that can be found wrong before anything is written or paid for."""
    hosts = tuple(speaker.host for speaker in plan.speakers)
    names = tuple(host.name for host in hosts)
    check_voice_flags(run, names)
    # A voice in show.toml as it is now wins over the one that the speaker started with.
    run.settings = run.settings.model_copy(
        update={"guests": (*hosts, *run.settings.guests), "language": plan.language}
    )
    models = [await able_writer(run, plan.language, host) for host in hosts]
    if run.wants_audio:
        await run.cast().add(names)
        await run.sounds()
    return models


async def _brief(production: Production, plan: TalkPlan) -> Brief:
    run = production.run
    models = await _prepare(run, plan)
    if run.wants_audio:
        await production.cast.add(speaker.host.name for speaker in plan.speakers)
    seats = [
        Seat(
            speaker.host,
            production.chat(model),
            await open_retriever(speaker.notes, plan.topic, language=plan.language, emit=run.emit),
            speaker.memory,
            speaker.guest,
        )
        for speaker, model in zip(plan.speakers, models, strict=True)
    ]
    return Brief(
        show=plan.show,
        topic=plan.topic,
        occasion=plan.occasion,
        language=plan.language,
        seed=plan.seed,
        mode=plan.settings.mode,
        seats=tuple(seats),
        sources=await open_retriever(
            plan.material, plan.topic, language=plan.language, emit=run.emit
        ),
        prompts=Prompts("twohander.formats.talk", run.folder.prompts),
    )


def _write_notes(episode: Episode, material: Material) -> None:
    """`sources.json` holds the cited passages, and an empty one for each source without any."""
    script = read_script(episode.script)
    write_text(episode.folder / "notes.md", notes_markdown(script, material))
    cited = {key for line in script.lines for key in line.citations}
    kept = [passage for passage in material.passages if passage.id in cited]
    unused = [each for each in material.sources if all(p.source != each for p in kept)]
    kept += [Passage(id="", source=source, place="", text="") for source in unused]
    listing = Material(passages=tuple(kept)).model_dump_json(indent=2)
    write_text(episode.folder / "sources.json", listing + "\n")


async def _remember(production: Production, brief: Brief, entries: Entries, limit: int) -> None:
    run, episode = production.run, production.episode
    for seat in brief.seats:
        notes = await recollect(seat, brief, entries)
        path = memory_file(run, seat.host)
        with run.folder.lock("memory"):
            before = read_text(path) if path.exists() else f"# What {seat.host.name} remembers\n"
            write_text(path, remembered(before, episode.id, brief.topic, notes, limit))
