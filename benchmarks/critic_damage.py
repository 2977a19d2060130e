"""Kinds of damage that calibration does not use. Each is a `twohander.critic.damage.Damage`."""

from collections import Counter
from dataclasses import replace
from itertools import cycle, pairwise

from twohander.core.script import Phrase
from twohander.core.spoken.splitting import split_sentences
from twohander.critic.damage import recast, reworded

_STOCK = ("Yes.", "No.", "I see.", "Do you think so?", "Quite so.", "What do you mean?", "Go on.")


def _said(line, text):
    return replace(line, parts=(Phrase(text),))


def _sorted_by_length(lines, other, random):
    return recast(lines, sorted(lines, key=lambda line: len(line.text)))


def _replies_late(lines, other, random):
    """The second speaker always answers the line before last."""
    replies = [line for line in lines if line.speaker != lines[0].speaker]
    late = iter(replies[-1:] + replies[:-1])
    return [line if line.speaker == lines[0].speaker else next(late) for line in lines]


def _stock_replies(lines, other, random):
    first = lines[0].speaker
    return [line if line.speaker == first else _said(line, random.choice(_STOCK)) for line in lines]


def _two_monologues(lines, other, random):
    return recast(lines, sorted(lines, key=lambda line: line.speaker))


def _said_twice(lines, other, random):
    return recast(lines, [line for line in lines for _ in range(2)][: len(lines)])


def _long_words_traded(lines, other, random):
    split = [line.text.split() for line in lines]
    pool = [word for words in split for word in words if word.isalpha() and len(word) > 4]
    random.shuffle(pool)
    return [
        _said(line, " ".join(pool.pop() if w.isalpha() and len(w) > 4 else w for w in words))
        for line, words in zip(lines, split, strict=True)
    ]


def _halves_traded(lines, other, random):
    """Each line keeps its first half, and ends as another did."""
    split = [line.text.split() for line in lines]
    ends = random.sample([words[len(words) // 2 :] for words in split], len(lines))
    return [
        reworded(line, words[: len(words) // 2] + end)
        for line, words, end in zip(lines, split, ends, strict=True)
    ]


def _first_sentences(lines, other, random):
    return [_said(line, split_sentences(line.text)[0]) for line in lines]


def _half_shuffled(lines, other, random):
    middle = len(lines) // 2
    return recast(lines, lines[:middle] + random.sample(lines[middle:], len(lines) - middle))


def _catchphrase(lines, other, random):
    tag = "And that is all there is to it."
    return [_said(line, f"{line.text} {tag}") if random.random() < 0.4 else line for line in lines]


UNSEEN = {
    "sorted by length": _sorted_by_length,
    "replies one turn late": _replies_late,
    "stock replies": _stock_replies,
    "two monologues": _two_monologues,
    "each line said twice": _said_twice,
    "long words traded": _long_words_traded,
    "line endings traded": _halves_traded,
    "cut to first sentences": _first_sentences,
    "second half shuffled": _half_shuffled,
    "a catchphrase tacked on": _catchphrase,
}
"""Written after the measures were chosen."""


def _lines_cut(lines, other, random):
    kept = [lines[at] for at in sorted(random.sample(range(len(lines)), len(lines) * 3 // 5))]
    return recast(lines[: len(kept)], kept)


def _foreign_middle(lines, other, random):
    third = min(len(lines) // 3, len(other))
    return recast(lines, lines[:third] + other[:third] + lines[2 * third :])


def _parts_exchanged(lines, other, random):
    (first, _), (second, _) = Counter(line.speaker for line in lines).most_common(2)
    partner, middle = {first: second, second: first}, len(lines) // 2
    return lines[:middle] + [
        replace(line, speaker=partner.get(line.speaker, line.speaker)) for line in lines[middle:]
    ]


BLIND_SPOTS = {
    "two lines in five cut": _lines_cut,
    "middle third from another play": _foreign_middle,
    "parts exchanged halfway": _parts_exchanged,
}


def _echoing(share):
    def trick(lines, other, random):
        lines = recast(lines, random.sample(lines, len(lines)))
        return lines[:1] + [
            _said(line, f"{before.text.split()[-1].strip('.,!?').capitalize()}? {line.text}")
            if random.random() < share
            else line
            for before, line in pairwise(lines)
        ]

    return trick


def _quizzing(lines, other, random):
    lines = recast(lines, random.sample(lines, len(lines)))
    frames = cycle(("{} Do you agree?", "Yes. {}", "{}", "{} Is it so?", "No. {}", "{}"))
    return [_said(line, next(frames).format(line.text)) for line in lines]


TRICKS = {
    "every line echoes the last": _echoing(1),
    "one line in four echoes the last": _echoing(0.25),
    "questions and answers tacked on": _quizzing,
}
"""Cheap ways to make lines seem to answer each other."""
