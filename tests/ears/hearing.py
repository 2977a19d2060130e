from twohander.api.desk import Desk
from twohander.api.listen import audio_score, audio_verdicts, recording_of
from twohander.core.scripts import read_script
from twohander.store.episodes import Episode


def score(show, made):
    return show.run(lambda run: audio_score(run, Episode(made.dir)))


def at_desk(show, work, **options):
    async def job(run):
        async with Desk(run, "job", "test") as desk:
            return await work(run, desk)

    return show.run(job, options)


def layers(show, made, **options):
    found = at_desk(show, lambda *at: audio_verdicts(*at, Episode(made.dir)), **options)
    return {verdict.layer: verdict for verdict in found}


def recording(show, made):
    async def job(run):
        return recording_of(run, Episode(made.dir))

    return show.run(job)


def text_of(script, number):
    return read_script(script).lines[number].text


def found(verdict):
    return {(finding.rule, finding.row) for finding in verdict.findings}
