"""The shapes of an argument. A move is how a sentence starts; the model says the rest."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Move:
    starts: str = ""
    """Choices, parted by `|`. They may name {thing}, {place}, {role}, {other} and {wants}."""
    delivery: str = ""
    then: tuple[str, ...] = ()
    """How each further sentence starts."""
    curt: bool = False
    """A word or three, if the model has them."""
    asks: bool = False
    beat: bool = False
    """A silence comes first."""
    cuts_in: bool = False


Exchange = tuple[Move, ...]
"""The two characters take its moves in turn."""

REPLY = Move()
_WHY = Move("Why|But why|And why", "puzzled", asks=True)
_CURT = Move(curt=True)
_BECAUSE = Move("Because")

MEETING: Exchange = (
    Move("Welcome to {place},|So, you must be the {other},|Ah, my {other}, you're", "brightly"),
    Move("And you're the {other} who|Yes, and I've brought|Hello, I'm here to", "eagerly"),
)
WANTS: Exchange = (
    Move("All I want is to {wants}, so|Look, I need to {wants}, and|I'm here to {wants}, so"),
    Move("But I want to {wants}, because|And I have to {wants}, or", "firmly"),
)
BACK_TO_THE_POINT: Exchange = (
    Move("I still have to {wants}, so|Either way, I'm going to {wants}, and", then=("And",)),
    REPLY,
)
PLANTING: tuple[Exchange, ...] = (
    (
        Move("And don't touch the {thing}, it's|Careful with that {thing}, it's", "sharply"),
        _WHY,
        _BECAUSE,
    ),
    (Move("Why is there a {thing}|Is that my {thing}", "suspicious", asks=True), REPLY),
    (
        Move("Whatever you do, never let the {thing}", "seriously"),
        Move("What happens if", asks=True),
        REPLY,
    ),
)
NOISE: Exchange = (
    Move("Was that your|Was that the|Did you just", "startled", asks=True),
    Move("That's only the|That was just my|Ignore it, it's", "quickly"),
)
RANTS: tuple[Exchange, ...] = (
    (Move("First you", "angrily", then=("Then you", "And now you")), _CURT),
    (Move("Every morning, I", "wearily", then=("Every night, I", "And nobody")), _CURT),
    (
        Move("Here's the plan, we", "quickly", then=("After that, you", "And if anyone asks,")),
        _CURT,
    ),
    (Move("When I was young, I", "wistful", then=("But then", "And now")), _CURT),
    (Move("Think of the", "excited", then=("Think of all the", "We could")), _CURT),
)
FROM_ABOVE: tuple[Exchange, ...] = (
    (Move("Rule one, you must never|The rules say that you", "firmly"), _WHY, _BECAUSE),
    (Move("Have you ever|Do you even know how", asks=True), _CURT, Move("Then you're|Then how")),
    (Move("If you don't|One more word, and I'll", "coldly"), Move("You wouldn't|You can't"), REPLY),
    (
        Move("The last {other} I had|My old {other} used to"),
        Move("What happened to", asks=True),
        REPLY,
    ),
    (Move("You call yourself a {other}, but|A real {other} would", "drily"), REPLY),
    (Move("Where did you put|What have you done with", "suspicious", asks=True), REPLY, _CURT),
    (
        Move("I've been a {role} for", "proudly", then=("And I have never",)),
        Move("Then why|Then how", asks=True),
        REPLY,
    ),
)
FROM_BELOW: tuple[Exchange, ...] = (
    (
        Move("Couldn't we just|Can I at least", "hesitant", asks=True),
        Move("No, because|Only if you"),
        REPLY,
    ),
    (
        Move("I'll give you my|I can pay you in", "eagerly"),
        Move("I don't want your|What would I do with"),
        REPLY,
    ),
    (Move("It's not my fault that|In my defence, the", "defensive"), REPLY),
    (
        Move("But you promised me|But you said that"),
        Move("I never said|That was before", cuts_in=True),
        REPLY,
    ),
    (
        Move("My mother always said that|Where I come from, we"),
        Move("Well, here we|And did", "drily"),
        REPLY,
    ),
    (Move("Please, I only need|Just let me", "desperate"), _WHY, Move("Because", then=("And",))),
)
CONFESSION: Exchange = (
    Move("All right, the truth is, I|I have to confess, I'm not", "quietly", beat=True),
    Move("You mean you|So all this time, you", "stunned"),
    _CURT,
)
PAYING: tuple[Exchange, ...] = (
    (
        Move("Wait, where is the {thing} that|Then why is the {thing}", asks=True),
        Move("I may have|I used the {thing} to", "sheepish"),
    ),
    (
        Move("I've got your {thing}, and I'll", "triumphant"),
        Move("Not the {thing}, it's|Give me that {thing}, or", "alarmed"),
    ),
)
ENDING: Exchange = (
    Move("Fine, you can|You win, I'll", "wearily"),
    Move("And what happens to|And who gets|And can I keep", asks=True),
    Move("The {thing} was never|The {thing} is|I sold the {thing} to", "deadpan", beat=True),
)
