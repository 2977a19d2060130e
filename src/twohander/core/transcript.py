"""`transcript.json`: when each line is heard."""

from pydantic import BaseModel, Field

_LONGEST_SECONDS = 10**6


class Heard(BaseModel):
    speaker: str
    text: str
    start: float = Field(ge=0, le=_LONGEST_SECONDS)
    end: float = Field(ge=0, le=_LONGEST_SECONDS)


class Transcript(BaseModel):
    lines: list[Heard] = []
