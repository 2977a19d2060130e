"""The layer that needs no chat model: lint, and measures held against a corpus."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from twohander.core.embedding import Embedder
from twohander.core.script import Action, Chapter, Line, Script
from twohander.core.tasks import on_thread
from twohander.core.verdict import Form, Mark, Stretch, Verdict
from twohander.critic.lint import lint
from twohander.critic.measures import MEASURES, Values
from twohander.critic.yardstick import FEWEST_TURNS, Reading, Yardstick, mean_of

LAYER = "model-free"
_SCENE_HEADING = re.compile(r"(?:INT|EXT|EST|I/E)\b|(?i:scene|act)\b")
_STRETCH_LINES = 8
_TURNS_TO_TRUST = 20
_THIN = f"Under {_TURNS_TO_TRUST} lines is too few to trust a low score: good scenes get them too."
_LEAST_NOISE = 0.05
_CALLBACK_NOISE = 0.25


@dataclass(frozen=True)
class ModelFree:
    """A `Scorer`. The same script always gets the same verdict."""

    yardstick: Yardstick
    embedder: Embedder
    form: Form = "sketch"

    async def __call__(self, script: Script) -> Verdict:
        return await on_thread(lambda: self.verdict(Reading.of(script, self.embedder)))

    def verdict(self, reading: Reading) -> Verdict:
        yardstick, dialogue = self.yardstick, reading.dialogue
        findings = lint(dialogue, yardstick.limits, self.form)
        if not reading.passages:
            remark = f"It takes at least {FEWEST_TURNS} lines to score a script."
            return Verdict(LAYER, None, findings=findings, remark=remark)
        values = reading.values(yardstick.weights, yardstick.limits)
        means = {name: mean_of(each) for name, each in values.items()}
        indices = np.array([turn.index for turn in dialogue.turns])
        remarks = [_THIN] * (len(indices) < _TURNS_TO_TRUST)
        if unshown := [name for name, mean in means.items() if np.isnan(mean)]:
            remarks.append(f"Too short to show, and so counted as weak: {', '.join(unshown)}.")
        return Verdict(
            LAYER,
            round(float(yardstick.score(means, len(indices))), 2),
            self._noise(values, means),
            marks=tuple(self._mark(name, mean, len(indices)) for name, mean in means.items()),
            stretches=tuple(
                Stretch(title, start, stop, self._part(values, means, inside))
                for title, start, stop in scenes(dialogue.script)
                for inside in [(start <= indices) & (indices < stop)]
            ),
            findings=findings,
            remark=" ".join(remarks),
        )

    def _mark(self, name: str, mean: float, turns: int) -> Mark:
        mark = float(self.yardstick.mark(name, mean, turns))
        score = None if np.isnan(mark) else round(10 * mark, 2)
        return Mark(name, score, MEASURES[name].asks)

    def _noise(self, values: dict[str, Values], means: dict[str, float]) -> float:
        """About how far the score moves when any one line is cut."""
        turns = len(values["order"])
        without_each = {
            name: means[name] + np.nan_to_num(means[name] - each) / (len(each) - 1)
            for name, each in values.items()
        }
        # A cut also changes the links on both sides of it, and callback has no value by turn.
        by_turn = 2 * self.yardstick.score(without_each, turns).std()
        wobble = means["callback"] + np.array([-1, 1]) * _CALLBACK_NOISE / turns**0.5
        by_callback = self.yardstick.score({**means, "callback": wobble}, turns).std()
        return round(max(_LEAST_NOISE, float(np.hypot(by_turn, by_callback))), 2)

    def _part(
        self, values: dict[str, Values], means: dict[str, float], inside: NDArray[np.bool_]
    ) -> float | None:
        """A few lines are thin evidence, so their means are drawn towards the whole piece's."""
        if not inside.any():
            return None
        drawn = {
            name: mean_of(np.append(each[inside], [means[name]] * _STRETCH_LINES))
            for name, each in values.items()
        }
        return round(float(self.yardstick.score(drawn, len(inside))), 2)


def scenes(script: Script) -> list[tuple[str, int, int]]:
    """Title, start and stop in `script.lines`: chapters or scenes, or else even runs of lines."""
    titles, count = {0: "Opening"}, 0
    for element in script.elements:
        if isinstance(element, Chapter):
            titles[count] = element.title
        elif isinstance(element, Action) and _SCENE_HEADING.match(element.text):
            titles[count] = element.text
        count += isinstance(element, Line)
    starts = [start for start in titles if start < count]
    if len(starts) > 1:
        return [(titles[start], start, stop) for start, stop in pairwise([*starts, count])]
    parts = min(12, max(1, round(count / _STRETCH_LINES)))
    edges = [count * part // parts for part in range(parts + 1)]
    return [(f"Speeches {start + 1} to {stop}", start, stop) for start, stop in pairwise(edges)]
