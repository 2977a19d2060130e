"""A chat model grades a script against the rubric, and has to quote its evidence."""

import json
import re
from dataclasses import dataclass, replace
from statistics import fmean, pstdev
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from twohander.core.chat import Chat, ChatRequest, Message, estimate_tokens
from twohander.core.script import Cue, Line, Phrase, Script
from twohander.core.verdict import Finding, Form, Mark, Verdict
from twohander.critic.dialogue import words_of
from twohander.critic.rubric import AXES
from twohander.writing.prompts import Prompts
from twohander.writing.sources import quote_is_in

JUDGE, SECOND_OPINION = "judge", "second opinion"
_TOKENS_PER_AXIS = 60
_WEAK = 3
_LEAST_NOISE = 0.3
_GRADE_SCHEMA = {
    "type": "object",
    "properties": {
        "quote": {"type": "string", "maxLength": 90},
        "score": {"type": "integer", "minimum": 0, "maximum": 10},
    },
    "required": ["quote", "score"],
    "additionalProperties": False,
}


class _Grade(BaseModel):
    quote: str
    score: float = Field(ge=0, le=10)


@dataclass(frozen=True)
class Judge:
    """A `Scorer`. Its verdicts do not vote until calibration says that they may."""

    chat: Chat
    prompts: Prompts
    form: Form
    layer: str = JUDGE

    @property
    def rubric(self) -> str:
        return self.prompts.render("judge", form=self.form, axes=AXES[self.form])

    async def __call__(self, script: Script) -> Verdict:
        if not script.lines:
            return self._unscored("There is nothing to grade.")
        names = [axis.name for axis in AXES[self.form]]
        request = ChatRequest(
            (
                Message("system", self.rubric),
                Message("user", f"<script>\n{page(script)}\n</script>"),
            ),
            max_tokens=_TOKENS_PER_AXIS * len(names),
            temperature=0,
            schema=_GRADE_SCHEMA
            | {"properties": dict.fromkeys(names, _GRADE_SCHEMA), "required": names},
        )
        if self.chat.abilities.coachable:
            request = replace(request, schema=None, grammar=_quoting_grammar(names, script))
        needed = sum(estimate_tokens(m.text) + 10 for m in request.messages) + request.max_tokens
        if needed > self.chat.abilities.context_tokens:
            return self._unscored(f"The script is too long for the context of {self.chat.name}.")
        # Read leniently, axis by axis: one bad grade should not cost the other ten.
        for attempt in (request, replace(request, temperature=0.4, seed=1)):
            if grades := _json_object((await self.chat.ask(attempt, self.layer)).text):
                return self._verdict(script, {name: grades.get(name) for name in names})
        return self._unscored(f"{self.chat.name} gave no grades that could be read.")

    def _verdict(self, script: Script, grades: dict[str, Any]) -> Verdict:
        marks, findings = [], []
        for key, given in grades.items():
            mark, line = _checked(key.replace("_", " "), given, script)
            marks.append(mark)
            if line and mark.score is not None and mark.score <= _WEAK:
                message = f"The {self.layer} gives {mark.name} {mark.score:g}: {mark.note}"
                findings.append(Finding(f"weak-{key.replace('_', '-')}", line.row, message))
        scores = [mark.score for mark in marks if mark.score is not None]
        if len(scores) * 2 < len(marks):
            remark = f"Only {len(scores)} of {len(marks)} grades had evidence from the script."
            return Verdict(self.layer, None, votes=False, marks=tuple(marks), remark=remark)
        noise = max(_LEAST_NOISE, pstdev(scores) / len(scores) ** 0.5)
        return Verdict(
            self.layer,
            round(fmean(scores), 2),
            round(noise, 2),
            votes=False,
            marks=tuple(marks),
            findings=tuple(findings),
        )

    def _unscored(self, remark: str) -> Verdict:
        return Verdict(self.layer, None, votes=False, remark=remark)


def page(script: Script) -> str:
    """Only what a listener would get: no title, author, chapter or note."""
    rows = []
    for element in script.elements:
        if isinstance(element, Line):
            rows.append(f"{element.speaker}: {' '.join(map(_phrase, element.phrases))}")
        elif isinstance(element, Cue):
            rows.append(f"[{element.kind}: {element.description}]")
    return "\n".join(rows).replace("<", "‹")


def disagreements(first: Verdict, second: Verdict, points: float = 3) -> list[str]:
    """The axes on which two judges are far apart."""
    others = {mark.name: mark.score for mark in second.marks}
    return [
        f"{mark.name}: {first.layer} {mark.score:g}, {second.layer} {other:g}"
        for mark in first.marks
        if mark.score is not None
        and (other := others.get(mark.name)) is not None
        and abs(mark.score - other) >= points
    ]


def family(model: str) -> str:
    """Models of one family share their blind spots, whoever serves them."""
    name = model.partition(":")[2].rpartition("/")[2].casefold()
    stem = re.split(r"[^a-z]", name.removeprefix("meta-"))[0]
    return {"o": "gpt", "chatgpt": "gpt", "gemma": "gemini", "mixtral": "mistral"}.get(stem, stem)


def _quoting_grammar(names: list[str], script: Script) -> str:
    """A small model cannot copy, so it picks among the lines' openings. Its scores are its own."""

    def literal(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    openings = dict.fromkeys(" ".join(line.text.split()[:5]) for line in script.lines)
    grades = ' "," '.join(f"{literal(f'{literal(name)}:')} grade" for name in names)
    return "\n".join(
        [
            f'root ::= "{{" {grades} "}}"',
            r'grade ::= "{\"quote\":" quote ",\"score\":" ([0-9] | "10") "}"',
            f"quote ::= {' | '.join(literal(literal(opening)) for opening in openings)}",
        ]
    )


def _phrase(phrase: Phrase) -> str:
    return f"({phrase.delivery}) {phrase.text}" if phrase.delivery else phrase.text


def _json_object(text: str) -> dict[str, Any]:
    try:
        return dict(json.JSONDecoder().raw_decode(text, text.index("{"))[0])
    except (ValueError, RecursionError):
        return {}


def _checked(name: str, given: Any, script: Script) -> tuple[Mark, Line | None]:
    try:
        grade = _Grade.model_validate(given)
    except ValidationError:
        return Mark(name, None, "No grade that could be read."), None
    quoted = words_of(grade.quote)
    for line in script.lines:
        # A word or two could be found anywhere, unless they are the whole line.
        if (len(quoted) >= 3 or quoted == words_of(line.text)) and quote_is_in(
            f"{line.speaker} {line.text}", grade.quote
        ):
            return Mark(name, grade.score, f'"{grade.quote}"'), line
    return Mark(name, None, f'"{grade.quote}" is not a line of the script.'), None
