"""Audio for a script file, or again for an episode."""

import re
from pathlib import Path

from twohander.api.options import Made
from twohander.api.production import Production, new_record, producing
from twohander.api.run import Run
from twohander.api.verify_takes import with_remembered_takes
from twohander.core.errors import BadInput, did_you_mean
from twohander.core.events import Notice
from twohander.core.files import digest, read_text
from twohander.core.script import Action, Script
from twohander.core.scripts import is_fountain, parse_script, read_script, write_fountain
from twohander.core.spoken import speakable
from twohander.store.episodes import (
    SCRIPT,
    Episode,
    create_episode,
    episode_folders,
    find_episode,
    named_episode,
    script_file,
    slug,
)


async def render(run: Run, target: str) -> Made:
    if run.options.get("verify") and not run.wants_audio:
        raise BadInput("--verify listens to the audio, so it cannot go with --no-audio.")
    if run.options.get("verify") and run.options.pop("play", None):
        # Only the takes that are kept are played.
        made = await render(run, target)
        run.options |= {"play": True, "verify": False}
        await perform(run, Episode(made.dir))
        return made
    if path := script_file(target):
        return await _render_file(run, path)
    episode = await _checked_episode(run, target)
    if episode.record.kind == "talk" and episode.record.job:
        from twohander.api.talk import produce

        # It may still owe its notes and its hosts' memory.
        made = await produce(run, episode)
        if not run.options.get("verify"):
            return made
    return await perform(run, episode)


async def look_over(run: Run, target: str) -> tuple[Script, Episode | None]:
    """The script that `render` would speak, and its episode if it has one. Nothing is written."""
    if path := script_file(target):
        script = read_script(path)
        return script, await _checked_home(run, path, script)
    episode = await _checked_episode(run, target)
    return read_script(episode.script), episode


async def _checked_home(run: Run, path: Path, script: Script) -> Episode | None:
    episode_id, origin = run.options.get("episode"), digest(str(path.resolve()))
    episode = (
        named_episode(run.folder, episode_id) if episode_id else _made_from(run, origin, script)
    )
    await _check(run, script, episode)
    return episode


async def _checked_episode(run: Run, target: str) -> Episode:
    episode = find_episode(run.folder, target)
    await _check(run, read_script(episode.written_script()), episode)
    return episode


async def perform(run: Run, episode: Episode) -> Made:
    async with producing(run, episode) as production:
        return await _perform(production)


async def _perform(production: Production) -> Made:
    await production.perform()
    if production.run.options.get("verify") and production.run.wants_audio:
        from twohander.api.verify import verify

        await verify(production)
    return production.made()


async def _render_file(run: Run, path: Path) -> Made:
    text = read_text(path)
    script = parse_script(text, str(path))
    fountain = text if is_fountain(text, str(path)) else write_fountain(script)
    origin = digest(str(path.resolve()))
    episode_id = run.options.get("episode")
    episode = await _checked_home(run, path, script)
    if episode is None:
        record = new_record(
            run, "script", script.title, frozen={"origin": origin}, script_digest=digest(fountain)
        )
        episode = create_episode(run.folder, record, episode_id, {SCRIPT: fountain})
    async with producing(run, episode) as production:
        if episode.record.frozen.get("origin") != origin:
            # These words came from elsewhere, so they too are kept as a revision.
            episode.record.script_digest = ""
        production.save_script(with_remembered_takes(episode, fountain))
        return await _perform(production)


def _made_from(run: Run, origin: str, script: Script) -> Episode | None:
    """The episode that this file made before, unless the user has since edited its copy."""
    same_title = re.compile(rf"\d+-{slug(script.title, 'script')}")
    for folder in reversed(episode_folders(run.folder)):
        if same_title.fullmatch(folder.name):
            episode = Episode(folder)
            if episode.record.frozen.get("origin") == origin and (
                not episode.script.exists()
                or digest(read_text(episode.script)) == episode.record.script_digest
            ):
                return episode
    return None


async def _check(run: Run, script: Script, episode: Episode | None) -> None:
    """Everything that can be found wrong before anything is written or paid for."""
    check_voice_flags(run, script.speakers)
    settings = run.settings
    if not any(
        speakable(line.text, settings.language, settings.pronounce) for line in script.lines
    ):
        raise BadInput("The script has no words to speak.")
    if actions := [element for element in script.elements if isinstance(element, Action)]:
        count = f"{len(actions)} passages are" if len(actions) > 1 else "One passage is"
        run.emit(
            Notice(f"{count} taken as stage directions and not spoken, from row {actions[0].row}.")
        )
    if episode:
        run.adopt(episode.record.options | {"audio": True})
    if run.wants_audio:
        await run.cast(episode.record.cast if episode else None).add(script.speakers)
        await run.sounds()


def check_voice_flags(run: Run, speakers: tuple[str, ...]) -> None:
    known = {speaker.casefold() for speaker in speakers}
    for name in run.options.get("voices") or ():
        if name.casefold() not in known:
            raise BadInput(
                f"--voice names '{name}', who does not speak.{did_you_mean(name, speakers)}"
                f" The speakers are: {', '.join(speakers)}."
            )
