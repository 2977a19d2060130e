"""What calibration found, as it is kept: figures only."""

import hashlib
from functools import cache
from importlib.resources import files
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, computed_field

from twohander.core.verdict import Form
from twohander.critic.breakdown import Figures
from twohander.critic.lint import RULES
from twohander.critic.measures import MEASURES
from twohander.critic.separation import VOTING_GAP, auc
from twohander.critic.yardstick import Yardstick

SHIPPED = "shipped.json"
_MEASURING = 2
"""Goes up with any change to how a measure is worked out."""
_MOST_UNSCORED = 0.25


class Comparison(BaseModel):
    """One kind of fake against the real pieces."""

    kind: str
    fakes: list[float]
    auc: float

    @classmethod
    def of(cls, kind: str, real: list[float], fakes: list[float]) -> "Comparison":
        return cls(kind=kind, fakes=fakes, auc=round(auc(real, fakes), 3))

    @property
    def mean(self) -> float:
        return fmean(self.fakes)


class Trial(BaseModel):
    """One layer's attempt to tell real work from fakes."""

    layer: str
    model: str = ""
    fingerprint: str
    """Of the model and rubric, or of the measures."""
    asked: int
    unscored: int
    real: list[float]
    damaged: list[Comparison]
    apart: list[Comparison]
    """Imitations and other contrasts. They are reported, and have no say in the vote."""
    gap: tuple[float, float, float] | None
    """The mean, then the ends of its 95% interval."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def auc(self) -> float | None:
        fakes = [score for kind in self.damaged for score in kind.fakes]
        return round(auc(self.real, fakes), 3) if fakes else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        scored = self.unscored <= _MOST_UNSCORED * self.asked
        return scored and self.gap is not None and self.gap[0] >= VOTING_GAP and self.gap[1] > 0

    @property
    def outcome(self) -> str:
        said = ["Passed, so it votes." if self.passed else "Failed, so it does not vote."]
        if self.gap:
            gap, low, high = self.gap
            said.append(
                f"Real pieces beat damaged copies by {gap:.2f} points (95% interval {low:.2f} to"
                f" {high:.2f}; {VOTING_GAP:g} needed), with an AUC of {self.auc:.3f}."
            )
        if self.unscored:
            said.append(f"It could not score {self.unscored} of {self.asked} scripts.")
        return " ".join(said)


class Calibration(BaseModel):
    form: Form
    corpus: str
    """Its folder, as `show.toml` would give it. Empty in the figures that ship."""
    corpus_digest: str
    pieces: int
    held_out: Literal["authors", "pieces"]
    yardstick: Yardstick
    marks: dict[str, list[float]]
    """Of the real pieces, on each measure."""
    figures: list[Figures]
    trials: list[Trial]

    def trial(self, layer: str) -> Trial | None:
        return next((trial for trial in self.trials if trial.layer == layer), None)


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def measures_fingerprint() -> str:
    scales = [
        (name, about.least_spread, about.slack, about.steepness) for name, about in MEASURES.items()
    ]
    return fingerprint(_MEASURING, scales, [(rule.id, rule.least_limit) for rule in RULES])


@cache
def shipped() -> Calibration:
    return Calibration.model_validate_json((files("twohander.critic") / SHIPPED).read_bytes())
