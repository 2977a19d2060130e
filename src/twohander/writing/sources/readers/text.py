"""Plain text and Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from twohander.core.files import decode
from twohander.writing.sources.material import Document

if TYPE_CHECKING:
    from markdown_it.token import Token

_BULLET = re.compile(r"\s*(?:[-*•▪◦●]|\d{1,2}[.)])\s+")
_LEAD_IN = re.compile(r".{1,60}:")
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:).*?\n---[ \t]*\n", re.DOTALL)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.I)


def read_plain(content: bytes, name: str) -> Document:
    return Document([("", text) for text in unwrap(decode(content, name).splitlines())])


def read_markdown(content: bytes, name: str) -> Document:
    return parse_markdown(decode(content, name))


def unwrap(lines: list[str]) -> Iterator[str]:
    """Paragraphs. A line runs on unless a gap or a bullet follows, or it stops well short."""
    lines = [line.strip() for line in lines]
    widths = sorted(len(line) for line in lines if line)
    full = max(widths[len(widths) * 3 // 4] * 0.7, 30) if widths else 0
    held: list[str] = []
    for line, following in pairwise([*lines, ""]):
        if line:
            held.append(line[bullet.end() :] if (bullet := _BULLET.match(line)) else line)
        before_heading = line.endswith(".") and len(following) < full and following[-1:].isalnum()
        runs_on = following[:1].islower() or (len(line) >= full and not before_heading)
        if held and not (following and runs_on and not _BULLET.match(following)):
            yield " ".join(held)
            held = []


def parse_markdown(text: str) -> Document:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    paragraphs: list[tuple[str, str]] = []
    heading, title, lead_in, bare_heading = "", "", "", False
    rows: list[list[str]] = []
    for before, token in pairwise([None, *parser.parse(_FRONT_MATTER.sub("", text))]):
        assert token
        opener = before.type if before else ""
        found: list[str] = []
        if opener == "heading_open":
            # A heading with nothing under it may be the whole point, as in an outline.
            if bare_heading and heading != title:
                paragraphs.append((heading, heading))
            heading, bare_heading, lead_in = _words(token), True, ""
            if before and before.tag == "h1" and not (title or paragraphs):
                title = heading
        elif token.type == "tr_open":
            rows.append([])
        elif opener in ("th_open", "td_open"):
            rows[-1].append(_words(token))
        elif token.type == "table_close":
            found, rows = table_rows(rows), []
        elif token.type == "inline":
            found = [_words(token)]
            # Alone, an item is often a fragment.
            if token.level > 1 and lead_in:
                found = [f"{lead_in} {found[0]}"]
            elif token.level == 1:
                lead_in = found[0] if _LEAD_IN.fullmatch(found[0]) else ""
        elif token.type in ("fence", "code_block"):
            found = list(unwrap(token.content.splitlines()))
        elif token.type == "html_block":
            found = [_without_tags(token.content)]
        paragraphs += [(heading, paragraph) for paragraph in found]
        bare_heading = bare_heading and not found
    if bare_heading:
        paragraphs.append((heading, heading))
    return Document(paragraphs, title)


def table_rows(rows: list[list[str]]) -> list[str]:
    """Each cell keeps its column's name, so that a row makes sense in any passage."""
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or max(map(len, rows[0])) > 60:
        return ["; ".join(filter(None, row)) for row in rows]
    return [
        "; ".join(
            f"{column}: {cell}" if column else cell
            for column, cell in zip(rows[0], row, strict=True)
            if cell
        )
        for row in rows[1:]
    ]


def _words(inline: "Token") -> str:
    return "".join(
        " " if child.type.endswith("break") or child.content.startswith("<br") else child.content
        for child in inline.children or ()
        if child.type not in ("image", "html_inline") or child.content.startswith("<br")
    )


def _without_tags(markup: str) -> str:
    import html

    return html.unescape(re.sub(r"<[^<>]*>", " ", _HIDDEN.sub("", markup)))
