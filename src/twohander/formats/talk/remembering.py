"""What a host takes from one episode into the next."""

from twohander.core.chat import ChatRequest, Message
from twohander.core.conversation import Entries, speeches
from twohander.core.spoken import split_sentences
from twohander.formats.talk.brief import Brief, Seat
from twohander.writing.turns import whole_sentences

_KEPT_MOVES = {"close": "Position", "point": "Callback", "tease": "Running joke"}


async def recollect(seat: Seat, brief: Brief, entries: Entries) -> list[str]:
    """A few short notes. A small model would misremember, so its own lines are kept instead."""
    name, abilities = seat.host.name, seat.chat.abilities
    spoken = speeches(entries)
    own = {entry.move: entry.text for entry in spoken if entry.speaker == name}
    if not own:
        return []
    if abilities.small:
        own.setdefault("close", own.get("farewell") or next(reversed(own.values())))
        labels: dict[str, str] = {}
        for move, label in _KEPT_MOVES.items():
            if move in own:
                labels.setdefault(max(split_sentences(own[move])[:2], key=len), label)
        return [f"{label}: {sentence}" for sentence, label in labels.items()]
    transcript = "\n".join(f"{entry.speaker}: {entry.text}" for entry in spoken)
    # A byte is at most a third of a token by our estimate, so this fills half the context.
    ending = transcript.encode()[-abilities.context_tokens * 3 // 2 :].decode(errors="ignore")
    asking = brief.prompts.render("remember", name=name, topic=brief.topic, transcript=ending)
    request = ChatRequest((Message("user", asking),), max_tokens=150, temperature=0.3)
    reply = await seat.chat.ask(request, f"talk/{name}/remember")
    return (whole_sentences(reply.text) if reply.cut_off else reply.text).splitlines()
