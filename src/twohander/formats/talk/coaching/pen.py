"""Draws one turn out of a small model, a sentence at a time, and keeps the sound ones."""

import random
import re
from itertools import count, cycle, islice

from twohander.core.chat import ChatRequest, estimate_tokens
from twohander.core.conversation import Entries, speeches
from twohander.core.spoken import split_sentences
from twohander.formats.talk.brief import Brief, Seat
from twohander.formats.talk.coaching import faults
from twohander.formats.talk.coaching.moves import GOODBYE, INTRODUCE, SIGN_OFF, Move, Repertoire
from twohander.formats.talk.coaching.pages import Page, Pages
from twohander.formats.talk.goodbyes import is_leave_taking, says_goodbye
from twohander.writing.grammars import alternatives, dotted_words

# Grammars bar quotation marks and markup, and stop at a mark. They set no length, and allow
# digits: a model that is denied its next word makes one up, or glues it to the last.
_CLAUSE = """root ::= ","? " " ([a-zA-Z0-9]{dotted}) ([a-zA-Z0-9 '-]{dotted})* [.!?,]"""
_ANY_SENTENCE = r"""root ::= " " [^\n"]+ [.!?]"""
_PHRASE = r"""root ::= " " [^\n]+ "\n"?"""
_CLAUSE_TOKENS = 28
_MOST_CLAUSES = 4


class Pen:
    def __init__(
        self,
        seat: Seat,
        repertoire: Repertoire,
        brief: Brief,
        entries: Entries,
        step: str,
        dice: random.Random,
    ) -> None:
        self.sentences: list[str] = []
        self._seat, self._repertoire, self._brief = seat, repertoire, brief
        self._entries, self._dice = entries, dice
        self._steps = (f"{step}/{number}" for number in count())
        name, spoken = seat.host.name, speeches(entries)
        self._pages = Pages(seat, brief, spoken)
        self._earlier = [each for entry in spoken for each in split_sentences(entry.text)]
        dotted = dotted_words(" ".join([*self._earlier[-20:], brief.topic]))
        self._clause = _CLAUSE.format(dotted=alternatives(dotted))
        others = [entry.speaker for entry in spoken if entry.speaker != name]
        self._other = others[-1] if others else brief.others(name)[0]
        self._wrong_person = re.compile(
            rf"\b{re.escape(name)}\b|\b{re.escape(self._other)}(?:'s| [a-z]+(?:s|ed|ld))\b"
        )

    async def write(self, move: Move, attempts: int = 3) -> bool:
        """Adds one sound sentence, if the model comes up with one."""
        if move.name == "point":
            page = self._pages.points(move, await self._subject())
        elif move.ask:
            page = self._question(move)
        else:
            page = self._pages.transcript(self.sentences)
        for start in islice(cycle(self._freshest(move)), attempts):
            sentence = await self._sentence(page, start)
            if self._is_sound(sentence, start, move):
                self.sentences.append(sentence)
                return True
        return False

    async def react(self) -> bool:
        """Up to three words: the start of whatever the model would say, if it can stand alone."""
        page = self._pages.transcript((), self._repertoire.mood)
        for _ in range(3):
            words = faults.as_reaction(await self._finish(page, "", self._clause, 4, 1.0))
            if words and words not in self._earlier[-20:] and not self._wrong_person.search(words):
                self.sentences.append(words)
                return True
        return False

    async def quip(self) -> bool:
        move = self._repertoire.quip
        for start in self._freshest(move)[:3]:
            said = await self._finish(self._question(move), start, self._clause, 4, 0.7)
            word = faults.as_verdict(said.removeprefix(start))
            stale = any(each.endswith(f" {word}.") for each in self._earlier[-40:])
            if word and not stale and not self._repertoire.out_of_character.search(word):
                self.sentences.append(f"{start} {word}.")
                return True
        return False

    async def introduce(self) -> None:
        topic = self._brief.topic
        start = INTRODUCE.starts[topic.endswith("?")]
        page, room = self._pages.question(INTRODUCE.ask), estimate_tokens(topic) + 12
        for temperature in (0, 0.4, 0.6):
            said = await self._finish(page, start, _ANY_SENTENCE, room, temperature)
            said = split_sentences(said)[0]
            whole = said.endswith((".", "!", "?")) and faults.names(topic, said)
            if whole and not self._brief.unsupported(said, self._seat, ()):
                self.sentences.append(said)
                return

    async def retell(self, fact: str, move: Move) -> None:
        """The fact in spoken words, or read out as it is written if the model bends it."""
        start = self._freshest(move)[0]
        page = self._pages.retelling(fact, own=move.name != "fact")
        told = await self._finish(page, start, _ANY_SENTENCE, estimate_tokens(fact) + 10, 0)
        faithful = faults.keeps_to(fact, told.removeprefix(start))
        if not faithful or self._brief.unsupported(told, self._seat, ()):
            told = fact if fact[-1] in '.!?"”' else f"{fact}."
        self.sentences.append(told)

    async def _sentence(self, page: Page, start: str) -> str:
        """Clause by clause, so that no time goes on the tails that the model would add."""
        enough, sentence = round(12 * self._seat.host.talkativeness), start
        for _ in range(_MOST_CLAUSES):
            sentence = await self._finish(page, sentence, self._clause, _CLAUSE_TOKENS, 0.5)
            sentence = faults.main_clause(sentence, enough)
            if not sentence.endswith(","):
                break
        return faults.punctuated(sentence)

    async def _subject(self) -> str:
        """The topic as a noun phrase. Its step never changes, so the model is asked only once."""
        page, topic = self._pages.subject(), self._brief.topic
        if not topic.endswith("?"):
            return f'"{topic}"'
        request = ChatRequest(page.messages, 16, 0, opening=page.opening, grammar=_PHRASE)
        reply = await self._seat.chat.ask(request, "talk/subject")
        subject = reply.text.partition(":")[2].strip(" .?\n")
        return subject if faults.names(topic, subject) and not reply.cut_off else f'"{topic}"'

    def _question(self, move: Move) -> Page:
        ask = move.ask.format(name=self._seat.host.name, other=self._other)
        return self._pages.question(ask, self.sentences)

    def _freshest(self, move: Move) -> list[str]:
        """The move's first words, those least used so far first."""
        starts = [start.format(other=self._other) for start in move.starts]
        self._dice.shuffle(starts)
        said = [*self._earlier, *self.sentences]
        return sorted(starts, key=lambda start: sum(each.startswith(start) for each in said))

    def _is_sound(self, sentence: str, start: str, move: Move) -> bool:
        own_words, said = sentence.removeprefix(start), [*self._earlier, *self.sentences]
        leaving = move.name in ("close", "farewell")
        # A reply may take up the other's words, however often they have been heard.
        recent = said[-8:] if self.sentences and not leaving else ()
        return (
            not faults.is_broken(sentence)
            and not faults.invents_a_past(sentence)
            and not self._wrong_person.search(own_words)
            and (leaving or not self._repertoire.out_of_character.search(own_words))
            and (leaving or not is_leave_taking(sentence))
            and (move not in (SIGN_OFF, GOODBYE) or says_goodbye(sentence))
            and not faults.repeats(sentence, said)
            and not faults.harps(sentence, recent, self._brief.topic)
            and not self._brief.unsupported(sentence, self._seat, self._entries)
        )

    async def _finish(
        self, page: Page, start: str, grammar: str, max_tokens: int, temperature: float
    ) -> str:
        opening = f"{page.opening} {start}".strip()
        seed = self._dice.getrandbits(30)
        request = ChatRequest(page.messages, max_tokens, temperature, seed, None, opening, grammar)
        reply = await self._seat.chat.ask(request, next(self._steps))
        return " ".join((start + reply.text.removeprefix(opening)).split())
