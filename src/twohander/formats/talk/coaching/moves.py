"""The moves that a small model is coached through.

A move is a sentence's first words, which the model finishes. Its cast of mind lies in them:
"What if" cannot be finished as an objection, nor "Who pays" as a daydream.
"""

import re
from dataclasses import dataclass

from twohander.core.settings.talk import Temperament


@dataclass(frozen=True)
class Move:
    name: str
    first_words: str = ""
    """Ways to start, between bars. `{other}` is whoever spoke last."""
    ask: str = ""
    """A question about the last sentence, or for a point about the `{subject}`. Without one, the
    model just continues the transcript."""
    weight: float = 1
    after: str = ""
    """The moves that it can follow, between bars; any, if empty."""

    @property
    def starts(self) -> tuple[str, ...]:
        return tuple(self.first_words.split("|"))

    def can_follow(self, move: str) -> bool:
        return not self.after or move in self.after.split("|")


@dataclass(frozen=True)
class Repertoire:
    point: Move
    """A new thought on the topic itself, which keeps the talk from drifting."""
    replies: tuple[Move, ...]
    goes_on: tuple[Move, ...]
    """Ways to add a sentence, in the order that makes an argument."""
    quip: Move
    """A verdict on the last line, which the model finishes with one word."""
    answer: Move
    stance: Move
    fact: Move
    looks_for: str
    """Words that draw this host to a fact in the sources."""
    mood: str
    """Of a reaction in a word or two."""
    out_of_character: re.Pattern[str]
    more_sentences: tuple[int, ...]
    """Drawn from, to follow a new point."""


INTRODUCE = Move(
    "open",
    "Today we're talking about|Today we're asking the question:",
    "Tell the listeners today's topic.",
)
STORY = Move("story", "In my own work,|Here's one of mine:|From my notes:")
CALLBACK = Move("callback", "As I said in an earlier episode,")
SIGN_OFF = Move("close", "Thanks for|That's all for")
GOODBYE = Move("farewell", "See you next|Until next")
COMEBACK = Move("comeback", "Maybe so, but|Say what you like, but|Perhaps, but|Fair, but")
_REASON, _ANSWER = "Give {other} the reason.", "Answer {other}'s question."
# How a line starts, and how a reply to it has to.
_CALLED_FOR = {
    r"Why (?!not)|Why\?|How do you know": Move("answer", "Because|Well, because", _REASON),
    r"Who\b": Move("answer", "Probably the|Ideally, the|I'd say the", _ANSWER),
    r"How would": Move("answer", "You'd start by|By|You'd just", _ANSWER),
    r"What happens": Move("answer", "Then we|In that case, you|Then you just", _ANSWER),
    r"No(?:pe| way)?[.!]|Not \w+\.|I d(?:oubt it|isagree)\.|Come on|Maybe not": Move(
        "answer", "Yes, because|Oh yes, because|I mean it, because", _REASON
    ),
}
ANYTHING = Move("reply")


def called_for(sentence: str) -> Move | None:
    """The reply that this sentence demands of any host, if it demands one."""
    fitting = (
        move
        for start, move in _CALLED_FOR.items()
        if re.match(rf"(?:And |So |But )?(?:{start})", sentence, re.IGNORECASE)
    )
    return next(fitting, None)


_GUSHING = r"great|fun|love|exciting|amazing|fantastic|opportunit\w+"
_APPROVING = r"good|cool|nice|interesting|appealing|promising|reasonable|practical|efficient"

_EXPLORER = Repertoire(
    point=Move(
        "point",
        "Imagine|What if|The best part is|What fascinates me is|We could even|One day,"
        "|The amazing thing is|It could give us|Just think how|Picture a|What excites me is"
        "|The big opportunity is|The clever bit is|Suppose we",
        "What are the surprising benefits of {subject}?",
    ),
    replies=(
        Move(
            "solve",
            "But we could|Then let's|So what if we|But suppose we|Ooh, we could|Then we just"
            "|We can fix that by|You could get around that by|Not if we",
            "Suggest one clever way to solve the problem that {other} just raised.",
            weight=4,
        ),
        Move(
            "defend",
            "Sure, but think of the|Maybe, but you also get|But it's worth it, because"
            "|True, but the upside is",
            "Name one benefit that outweighs {other}'s worry.",
            weight=2,
            after="object|point|go on|fact|answer|comeback",
        ),
        Move(
            "tease",
            "{other}, you worry too much about|Oh, {other}, stop fretting about",
            after="object|point|comeback",
        ),
    ),
    goes_on=(
        Move(
            "go on",
            "For example,|Say you|Let's say|Imagine you|For instance,",
            "Give one concrete everyday example of that last idea.",
        ),
        Move(
            "go on",
            "That way,|That means|So suddenly|And so you|Which means",
            "Say what good that would do.",
        ),
        Move(
            "go on",
            "And then we could|You could even|Or better yet,|And what if|And maybe we could",
            "Take that last idea one step further.",
        ),
        Move("go on", "It's like|It's a bit like|Think of it as", "Give a vivid analogy for it."),
    ),
    quip=Move(
        "tease",
        "You're too|You're so|Always so|You're being",
        "{other} is a gloomy pessimist who only sees problems. Tell {other} off for it.",
        after="object|simplify|point|go on|comeback",
    ),
    answer=Move(
        "answer",
        "Well,|I think|Ideally,|My guess is|We could",
        "Answer {other}'s question.",
    ),
    stance=Move(
        "close", "I still think we should|I still want to", "What does {name} hope for most?"
    ),
    fact=Move("fact", "Get this:|Listen to this:|Apparently,|And look,|Think about it:|See,"),
    looks_for="benefit better gain help improve useful possible",
    mood="intrigued",
    out_of_character=re.compile(
        r"\b(?:waste|impractical|inefficient|too expensive|pointless)\b"
        r"|^(?:optimistic|enthusiastic|positive|excited|right|good|kind|nice|smart|funny)$"
    ),
    more_sentences=(1, 2, 3, 4, 4),
)

_SCEPTIC = Repertoire(
    point=Move(
        "point",
        "The catch is|Someone has to|My worry is|The hard part is|It gets expensive when"
        "|It goes wrong when|The real cost is|The boring problem is|Nobody wants to pay for"
        "|The risk is|What bothers me is|It breaks down when|You still have to",
        "What are the practical drawbacks of {subject}?",
    ),
    replies=(
        Move(
            "object",
            "The trouble is|But then|That only works if|Except that|That won't help if"
            "|I doubt|The snag is|Good luck getting",
            "Name one practical problem with what {other} just said.",
            weight=4,
        ),
        Move(
            "ask",
            "Who pays for|How would you|What happens when|And who's going to"
            "|How do you know|Why not just",
            weight=3,
        ),
        Move(
            "simplify",
            "I'd rather just|It's cheaper to just|I'd settle for",
            "Name a simpler, cheaper thing to do than {other}'s idea.",
            after="solve|point|answer|go on",
        ),
        Move(
            "tease",
            "That sounds like a lot of|Slow down, {other}, we haven't even",
            after="point|go on",
        ),
    ),
    goes_on=(
        Move(
            "go on",
            "Then you're stuck with|That means more|And then nobody|So you end up",
            "Say what harm that last problem does.",
        ),
    ),
    quip=Move(
        "quip",
        "Sounds pretty|Seems rather|Far too|Too|Sounds awfully|That's too",
        "Say what is wrong with that idea.",
        after="solve|defend|point|answer|go on|open",
    ),
    answer=Move(
        "answer",
        "In practice,|I doubt|Honestly,|My worry is",
        "Answer {other}'s question with one practical doubt.",
    ),
    stance=Move(
        "close",
        "I'm still worried about|I'll believe it when|I still don't trust",
        "What is {name}'s biggest doubt?",
    ),
    fact=Move("fact", "For the record,|Here's the thing:|Mind you,|Bear in mind,|Remember,"),
    looks_for="cost problem risk wrong fail worse limit",
    mood="unconvinced",
    out_of_character=re.compile(rf"\b(?:{_GUSHING})\b|!|^(?:{_APPROVING})$"),
    more_sentences=(0, 0, 1),
)

_QUESTIONER = Repertoire(
    point=Move(
        "point",
        "For most people,|I wonder whether|People forget that|Day to day,|What matters is",
        "What would ordinary people notice about {subject}?",
    ),
    replies=(
        Move("ask", "Why would|What does that|How do you|Do you mean|What about", weight=2),
        Move("restate", "So you're saying|In other words,"),
        Move("instance", "For example,|Say you", "Give an everyday example of what {other} said."),
    ),
    goes_on=(Move("go on", "I mean,|So maybe|And that", "Say why that matters."),),
    quip=Move("quip", "That's quite|Sounds pretty", "Say how that strikes you."),
    answer=Move("answer", "I suppose|For me,", "Answer {other}'s question simply."),
    stance=Move("close", "What I take away is|I'm still wondering"),
    fact=Move("fact", "It says here that|Interestingly,|I noticed that"),
    looks_for="people person user everyday",
    mood="curious",
    out_of_character=re.compile(r"\b(?:amazing|fantastic)\b"),
    more_sentences=(0, 1, 1),
)

REPERTOIRES: dict[Temperament, Repertoire] = {
    "explorer": _EXPLORER,
    "sceptic": _SCEPTIC,
    "questioner": _QUESTIONER,
}
