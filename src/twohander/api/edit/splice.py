"""Changes one line in a script's text, and leaves every other character where it is.

Each way of writing the change is read back, and the first that means what was asked is taken.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from twohander.api.edit.changes import Change
from twohander.core.differences import in_one_row
from twohander.core.errors import BadInput
from twohander.core.script import Element, Line, Script
from twohander.core.scripts import is_fountain, parse_script, write_fountain
from twohander.core.scripts.fountain import read_body
from twohander.core.scripts.labels import name_key
from twohander.core.scripts.rows import read_rows
from twohander.store.episodes import SCRIPT

_ROW = re.compile(r".*?(?:\r\n|[\n\r\u2028\u2029\x0b\x0c\x85])|.+", re.DOTALL)
_COMMENT = re.compile(
    r"(?<![\w/])/\*.*?\*/|<!--.*?-->|\[\[(?! *(?:take[ :#]*-?\d|cite ?:)).*?\]\]",
    re.DOTALL | re.IGNORECASE,
)


def spliced(text: str, change: Change) -> str:
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    page = _Page(text.removeprefix(mark))
    change.check(page.script)
    if change.delete:
        return mark + page.without(change.line)
    page = _Page(page.with_line(change.line, change.applied(page.script)))
    return mark + (page.moved(change.line, change.move_to) if change.move_to else page.text)


class _Page:
    def __init__(self, text: str) -> None:
        self.text = text
        self.script = parse_script(text, SCRIPT)
        self._newline = found[0] if (found := re.search(r"\r\n|\n|\r", text)) else "\n"
        self._lacks_last_newline = not text.endswith(("\n", "\r"))
        self._rows: list[str] = _ROW.findall(text + self._newline * self._lacks_last_newline)

    def with_line(self, number: int, line: Line) -> str:
        if line == self.script.lines[number - 1]:
            return self.text
        start, stop = self._span(number)
        elements = list(self.script.elements)
        elements[self._place(number)] = line
        blocks = self._blocks(self._rows[start:stop], line)
        tries = ([*self._rows[:start], *block, *self._rows[stop:]] for block in blocks)
        return self._first_meaning(elements, tries, number)

    def without(self, number: int) -> str:
        if len(self.script.lines) == 1:
            raise BadInput("That is the only line, and a script needs one.")
        elements = list(self.script.elements)
        del elements[self._place(number)]
        start, stop = self._span_with_blank(number)
        return self._first_meaning(elements, iter([self._rows[:start] + self._rows[stop:]]), number)

    def moved(self, number: int, to: int) -> str:
        if to == number:
            return self.text
        elements = list(self.script.elements)
        elements.insert(self._place(to), elements.pop(self._place(number)))
        block = self._rows[slice(*self._span(number))]
        start, stop = self._span_with_blank(number)
        at = self._span(to)[to > number]

        def placed(blank: list[str]) -> list[str]:
            rows = self._rows
            if to < number:
                return [*rows[:at], *block, *blank, *rows[at:start], *rows[stop:]]
            return [*rows[:start], *rows[stop:at], *blank, *block, *rows[at:]]

        return self._first_meaning(elements, map(placed, ([self._newline], [])), number)

    def _blocks(self, old: list[str], line: Line) -> Iterator[list[str]]:
        """The smallest change first: the name's row alone, then the words alone, then both."""
        written = write_fountain(Script("T", (line,))).partition("\n\n")[2]
        name, *words = (row + self._newline for row in written.splitlines())

        def comments(rows: list[str]) -> list[str]:
            return [comment + self._newline for comment in _COMMENT.findall("".join(rows))]

        if not is_fountain(self.text, SCRIPT):
            yield [in_one_row(line) + self._newline, *comments(old)]
        yield [name, *comments(old[:1]), *old[1:]]
        yield [old[0], *words, *comments(old[1:])]
        yield [name, *words, *comments(old)]
        yield [self._newline, name, *words, *comments(old), self._newline]

    def _place(self, number: int) -> int:
        elements = self.script.elements
        return [at for at, each in enumerate(elements) if isinstance(each, Line)][number - 1]

    def _span(self, number: int) -> tuple[int, int]:
        """The fewest rows, from the line's first, that read as the whole line."""
        lines = self.script.lines
        line = lines[number - 1]
        limit = lines[number].row if number < len(lines) else len(self._rows) + 1
        rows = [row for row in read_rows(self.text, SCRIPT) if line.row <= row.number < limit]
        cast = {name_key(speaker) for speaker in self.script.speakers}

        def is_whole(last: int) -> bool:
            try:
                first = read_body(rows[: last + 1], set(cast), SCRIPT)[0]
            except (BadInput, IndexError):
                return False
            return isinstance(first, Line) and replace(first, speaker=line.speaker) == line

        if (last := bisect_left(range(len(rows)), True, key=is_whole)) == len(rows):
            raise _cannot(number)
        return line.row - 1, self._past_comment(rows[last].number)

    def _past_comment(self, stop: int) -> int:
        """A comment that opens in a line's last row goes with the line, to its own end."""
        end = sum(map(len, self._rows[:stop]))
        for comment in _COMMENT.finditer(self.text):
            if comment.start() < end < comment.end():
                return stop + len(_ROW.findall(self.text[end : comment.end()]))
        return stop

    def _span_with_blank(self, number: int) -> tuple[int, int]:
        start, stop = self._span(number)
        if stop < len(self._rows):
            return start, stop + (not self._rows[stop].strip())
        return start - (start > 0 and not self._rows[start - 1].strip()), stop

    def _first_meaning(self, wanted: list[Element], tries: Iterator[list[str]], number: int) -> str:
        for rows in tries:
            text = "".join(rows)
            text = text.removesuffix(self._newline) if self._lacks_last_newline else text
            try:
                script = parse_script(text, SCRIPT)
            except BadInput:
                continue
            if list(map(_folded, script.elements)) == list(map(_folded, wanted)):
                return text
        raise _cannot(number)


def _folded(element: Element) -> Element:
    """A speaker is spelt as in their first line, which may be another one now."""
    if isinstance(element, Line):
        return replace(element, speaker=name_key(element.speaker))
    return element


def _cannot(number: int) -> BadInput:
    return BadInput(
        f"Line {number} cannot be changed that way without changing how the rest of {SCRIPT}"
        " reads. Nothing was changed; make this edit in an editor."
    )
