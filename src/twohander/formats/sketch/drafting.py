"""From a concept to a script, a scene at a time and to length."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, replace

from twohander.core.cues import CLOSING, OPENING
from twohander.core.errors import ServiceFailure
from twohander.core.events import Emit, Progress, ignore
from twohander.core.script import Chapter, Cue, Element, Pause, Script
from twohander.formats.sketch.concept import Concept
from twohander.formats.sketch.length import seconds_of
from twohander.formats.sketch.scene import SceneOrder, State, Writer, lines_in

_ROOM = Cue("sfx", "room tone")
_STING = Cue("music", "sting")
# The usual pace counts for this long, so that a short first scene cannot skew the rest.
_PRIOR_SECONDS = 2
_SHORTEST_SCENE_SECONDS = 4


@dataclass(frozen=True)
class Manuscript:
    """The scenes written so far. Each starts with its `Chapter`."""

    concept: Concept
    seconds: float
    """What the whole should run to."""
    front: tuple[Element, ...] = ()
    scenes: tuple[tuple[Element, ...], ...] = ()
    back: tuple[Element, ...] = ()
    state: State | None = None
    """As the writer last reported it; None to go by the concept."""

    @classmethod
    def blank(cls, concept: Concept, seconds: float, *, themed: bool) -> "Manuscript":
        return cls(concept, seconds, (OPENING,) * themed + (_ROOM,), back=(CLOSING,) * themed)

    @classmethod
    def of(cls, script: Script, concept: Concept, seconds: float) -> "Manuscript":
        """For a script that the concept `describes`."""
        elements = script.elements
        starts = [at for at, element in enumerate(elements) if isinstance(element, Chapter)]
        end = len(elements) - (elements[-1] == CLOSING)
        scenes = tuple(elements[a:b] for a, b in zip(starts, [*starts[1:], end], strict=True))
        return cls(concept, seconds, elements[: starts[0]], scenes, elements[end:])

    @property
    def is_whole(self) -> bool:
        return len(self.scenes) == len(self.concept.scenes)

    @property
    def so_far(self) -> tuple[Element, ...]:
        return (*self.front, *(element for scene in self.scenes for element in scene))

    @property
    def script(self) -> Script:
        return Script(self.concept.title, (*self.so_far, *self.back))

    def up_to(self, scene: int) -> "Manuscript":
        return replace(self, scenes=self.scenes[:scene], state=None)

    async def extended(
        self, writer: Writer, step: str, measured: float | None = None
    ) -> "Manuscript":
        """With its next scene. `measured` is how long the voices really took so far."""
        on_paper = seconds_of(self.so_far)
        elapsed = on_paper if measured is None else measured
        # Music and pauses take the same time whoever speaks.
        pace = 1 + (elapsed - on_paper) / (seconds_of(lines_in(self.so_far)) + _PRIOR_SECONDS)
        left = (self.seconds - seconds_of(self.back) - elapsed) / pace
        scenes_left = len(self.concept.scenes) - len(self.scenes)
        share = left / scenes_left
        # Later scenes can make up for this one, but nothing makes up for the last.
        slack = 0.05 * self.seconds / pace if scenes_left == 1 else 0.25 * share
        return await self._with_scene(writer, step, share, slack)

    async def rewritten(
        self, writer: Writer, step: str, scene: int, complaint: str = ""
    ) -> "Manuscript":
        """With one scene written anew, between the others as they are."""
        later = self.scenes[scene + 1 :]
        rest = seconds_of(self.script.elements) - seconds_of(self.scenes[scene])
        after = tuple(element for each in later for element in each)
        new = await self.up_to(scene)._with_scene(
            writer, step, self.seconds - rest, 0.05 * self.seconds, after, complaint
        )
        return replace(new, scenes=(*new.scenes, *later), state=None)

    async def _with_scene(
        self,
        writer: Writer,
        step: str,
        seconds: float,
        slack: float,
        after: tuple[Element, ...] = (),
        complaint: str = "",
    ) -> "Manuscript":
        index, plans = len(self.scenes), self.concept.scenes
        head: tuple[Element, ...] = (Chapter(plans[index].title),)
        if index:
            moved = plans[index].place.casefold() != plans[index - 1].place.casefold()
            head += (_STING if moved or self.seconds > 300 else Pause(0.8),)
        order = SceneOrder(
            self.concept,
            index,
            self.state or State.planned(self.concept, index),
            max(seconds - seconds_of(head), _SHORTEST_SCENE_SECONDS),
            max(slack, 2),
            lines_in(self.so_far),
            lines_in(after),
            complaint,
        )
        scene = await writer.scene(order, f"{step}/scene/{index + 1}")
        if not lines_in(scene.elements):
            raise ServiceFailure(
                f"Scene {index + 1} came out with no usable line. Try another --seed or --model."
            )
        return replace(self, scenes=(*self.scenes, (*head, *scene.elements)), state=scene.state)

    async def finished(self, writer: Writer, step: str) -> "Manuscript":
        draft = self
        while not draft.is_whole:
            draft = await draft.extended(writer, step)
        return draft


class FirstDraft:
    """Hands on each scene as it is written, so that the voices can start and be timed."""

    def __init__(self, manuscript: Manuscript, writer: Writer, emit: Emit = ignore) -> None:
        self._manuscript, self._writer, self._emit = manuscript, writer, emit

    async def elements(
        self, elapsed: Callable[[], Awaitable[float]] | None
    ) -> AsyncIterator[Element]:
        given = 0
        self._emit(Progress("Writing", 0, 1))
        while not self._manuscript.is_whole:
            measured = await elapsed() if elapsed and given else None
            self._manuscript = await self._manuscript.extended(self._writer, "draft", measured)
            scenes, plans = self._manuscript.scenes, self._manuscript.concept.scenes
            self._emit(Progress("Writing", len(scenes), len(plans)))
            for element in self._manuscript.so_far[given:]:
                given += 1
                yield element
        for element in self._manuscript.back:
            yield element

    async def script(self) -> Script:
        return self._manuscript.script
