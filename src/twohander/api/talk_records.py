"""The show's own records, as material for `talk --meta`."""

from collections.abc import Iterator, Sequence

from twohander.api.run import Run
from twohander.core.settings.talk import Host
from twohander.store.episodes import Episode

_LATEST_EPISODES = 20


async def production_records(run: Run, hosts: Sequence[Host]) -> str:
    """Markdown, in sentences that each make sense alone. Debriefs are private, and left out."""
    episodes = list(run.episodes())
    spent = sum(episode.record.cost_usd for episode in episodes)
    rows = ["# The show"]
    for host in hosts:
        model = _public((await run.writer(host)).backend.name)
        rows.append(f"In this episode, {host.name}'s words are written by the model {model}.")
    rows.append(
        f"Before this one, the show has made {_counted(len(episodes), 'episode')},"
        f" at a total cost of ${spent:.2f}."
    )
    for episode in episodes[-_LATEST_EPISODES:]:
        rows += [f"# {episode.id}", *_account(episode)]
    return "\n\n".join(rows)


def _account(episode: Episode) -> Iterator[str]:
    record = episode.record
    name = f'the {record.kind} episode "{record.title.rstrip(".?!")}"'
    if record.job:
        yield f"Work on {name} was interrupted and never finished."
    else:
        cost = f"${record.cost_usd:.2f}"
        yield f"The show made {name}, which runs {record.seconds:.0f} seconds and cost {cost}."
    for usage in record.usage:
        yield (
            f"As {usage.role} for {name}, {_public(usage.backend)} answered"
            f" {_counted(usage.calls, 'call')}, with {_counted(usage.failures, 'failure')}."
        )
    for speaker, part in record.cast.items():
        yield f"In {name}, {speaker} spoke with the voice {_public(part.voice)}."
    for measure, score in record.scores.items():
        yield f"The critic gave {name} a score of {score:.1f} for {measure}."


def _public(backend: str) -> str:
    """A model or voice given as a path must not put the user's folders on air."""
    provider, _, name = backend.partition(":")
    return f"{name.replace(chr(92), '/').rpartition('/')[2]} ({provider})" if name else provider


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
