"""The calls that a sketch or a climb is likely to make. Sizes stand in for unwritten words."""

import math
from statistics import fmean
from typing import Any

from twohander.api.arguments import texts
from twohander.api.estimate import Estimator
from twohander.api.improve.order import ClimbOrder
from twohander.api.render import look_over
from twohander.api.sketch import SketchOrder, begun, commissioned
from twohander.core.cues import OPENING
from twohander.core.errors import BadInput
from twohander.core.script import Line
from twohander.formats.sketch.brief import scene_count
from twohander.formats.sketch.length import seconds_of
from twohander.formats.sketch.strategies import all_strategies
from twohander.store.episodes import find_episode

# All in characters.
_A_SECOND = 15
_LINE = 55
_INSTRUCTIONS = 1800
_PLAN_A_SCENE = 500
_JSON_A_LINE = 90
_RUBRIC, _MARKS = 4000, 2500
_SHARE_PERFORMED = 0.5


def take_climb_order(given: dict[str, Any]) -> ClimbOrder:
    """Removes its own arguments from `given`."""
    own = {name: given.pop(name) for name in ClimbOrder.model_fields if name in given}
    return ClimbOrder.model_validate(own | {"strategies": texts(own.get("strategies", ()))})


def take_sketch_order(idea: str, given: dict[str, Any]) -> SketchOrder:
    minutes, concept_only = given.pop("minutes", None), given.pop("concept_only", False)
    return SketchOrder(idea, minutes, concept_only, take_climb_order(given).if_asked())


async def describe_sketch(order: SketchOrder, estimator: Estimator) -> None:
    run = estimator.run
    if episode := begun(run, order):
        run.adopt(episode.record.options)
        minutes, names = episode.record.frozen["minutes"], episode.record.frozen["names"]
    else:
        commission = await commissioned(run, order)
        minutes, names = commission.minutes, commission.names
    speakers = (*names, "One", "Two")[:2]
    if episode and episode.script.exists():
        await estimator.script((await look_over(run, episode.id))[0], episode.record)
    else:
        await _drafts(estimator, minutes * 60, 1, concept_only=order.concept_only)
        if not order.concept_only:
            await estimator.speech(_stand_ins(speakers, minutes * 60))
            await estimator.sounds([OPENING] * run.settings.audio.theme)
    if order.climb and not order.concept_only:
        await _climb(estimator, order.climb, speakers, minutes * 60)


async def describe_improve(wanted: str, order: ClimbOrder, estimator: Estimator) -> None:
    run = estimator.run
    episode = find_episode(run.folder, wanted)
    wants_audio = run.wants_audio
    script, _ = await look_over(run, str(episode.folder))
    if wants_audio:
        await estimator.script(script, episode.record)
    await _climb(estimator, order, script.speakers, seconds_of(script.elements))


async def _climb(
    estimator: Estimator, order: ClimbOrder, speakers: tuple[str, ...], seconds: float
) -> None:
    run, known = estimator.run, all_strategies()
    course = order.course(run)
    if course.rounds is None:
        raise BadInput("A climb with no --rounds has no set cost. Add --rounds for an estimate.")
    candidates = course.rounds * course.candidates
    drafts = candidates * fmean(known[name].effort for name in course.strategies or known)
    await _drafts(estimator, seconds, math.ceil(drafts))
    for choice in (run.settings.critic.judge, run.settings.critic.second_opinion):
        judge = (await run.model(choice)).backend if choice.model else None
        for _ in range(candidates + 1) if judge else ():
            estimator.chat("judge", judge, _RUBRIC + round(seconds * _A_SECOND), _MARKS)
    await estimator.speech(_stand_ins(speakers, seconds * drafts * _SHARE_PERFORMED, "again"))


async def _drafts(
    estimator: Estimator, seconds: float, count: int, *, concept_only: bool = False
) -> None:
    model, scenes = await estimator.writer(), scene_count(seconds)
    plan, words = _PLAN_A_SCENE * (scenes + 1), round(seconds * _A_SECOND / scenes)
    for _ in range(count):
        estimator.chat("writer", model, _INSTRUCTIONS, plan)
        for scene in range(0 if concept_only else scenes):
            reply = words + words // _LINE * _JSON_A_LINE + _PLAN_A_SCENE
            estimator.chat("writer", model, _INSTRUCTIONS + plan + scene * words, reply)


def _stand_ins(speakers: tuple[str, ...], seconds: float, mark: str = "") -> list[Line]:
    return [
        Line.of(speakers[at % len(speakers)], f"{mark} {at} {'word ' * _LINE}"[:_LINE])
        for at in range(round(seconds * _A_SECOND / _LINE))
    ]
