"""The hosts in `show.toml`, and what each remembers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import tomlkit
from pydantic import BaseModel

from twohander.api.browse.conflicts import conflict
from twohander.api.run import Run
from twohander.api.talk_plan import memory_file
from twohander.core.errors import BadInput
from twohander.core.files import digest, read_text, write_text
from twohander.core.settings.backends import VoiceChoice
from twohander.core.settings.file import validated
from twohander.core.settings.show import ShowSettings
from twohander.render.cast import Cast


class Profile(BaseModel):
    """What can be changed of a host. Its model, address and key are for `show.toml` alone."""

    name: str
    persona: str
    talkativeness: float
    voice: str | None = None
    rate: float | None = None


@dataclass(frozen=True)
class ShownHost:
    profile: Profile
    memory: str
    memory_digest: str


@dataclass(frozen=True)
class ShownHosts:
    hosts: Sequence[ShownHost]
    digest: str
    """Of the hosts' settings: what a save gives as `seen`."""


async def shown_hosts(run: Run) -> ShownHosts:
    hosts, shown = run.folder.settings().hosts, []
    for host in hosts:
        memory = _text(memory_file(run, host))
        shown.append(ShownHost(Profile(**host.model_dump()), memory, digest(memory)))
    return ShownHosts(shown, digest(repr(hosts)))


async def save_host(run: Run, number: int, profile: Profile, seen: str) -> ShownHosts:
    """Changes only this host's own keys, and keeps the file's comments and layout."""
    if profile.voice:
        await Cast(
            run.engine,
            run.usual_engine,
            run.settings.language,
            {profile.name: VoiceChoice(voice=profile.voice)},
        ).add([profile.name])
    run.folder.create()
    with run.folder.lock("settings"):
        hosts = run.folder.settings().hosts
        if seen != digest(repr(hosts)) or not 0 <= number < len(hosts):
            refused = tomlkit.dumps({"hosts": [profile.model_dump(exclude_none=True)]})
            raise conflict(run, "show.toml", refused)
        others = {host.name.casefold() for host in hosts if host is not hosts[number]}
        if profile.name.strip().casefold() in others:
            raise BadInput(f"Another host is already called {profile.name}.")
        document = tomlkit.parse(read_text(run.folder.settings_file))
        written = document.get("hosts") or [host.name for host in hosts]
        if any(isinstance(entry, str) for entry in written):
            document.pop("hosts", None)
            document["hosts"] = [{"name": e} if isinstance(e, str) else dict(e) for e in written]
        table = document.get("hosts", [])[number]
        # With a persona of its own, a regular no longer comes with its temperament.
        for key, value in (
            profile.model_dump() | {"temperament": hosts[number].temperament}
        ).items():
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
        renamed = validated(ShowSettings, document.unwrap(), "The host").hosts[number]
        write_text(run.folder.settings_file, tomlkit.dumps(document))
    with run.folder.lock("memory"):
        old, new = memory_file(run, hosts[number]), memory_file(run, renamed)
        if old.exists() and not new.exists():
            old.rename(new)
    return await shown_hosts(run)


async def save_memory(run: Run, name: str, text: str, seen: str) -> ShownHosts:
    host = next((host for host in run.settings.hosts if host.name == name), None)
    if host is None:
        raise conflict(run, "memory.md", text)
    path = memory_file(run, host)
    with run.folder.lock("memory"):
        if seen != digest(_text(path)):
            raise conflict(run, path.name, text)
        write_text(path, text)
    return await shown_hosts(run)


def _text(path: Path) -> str:
    return read_text(path) if path.exists() else ""
