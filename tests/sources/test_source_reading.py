import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source_files import PICTURE, docx, paragraph, pdf

from twohander.core.errors import BadInput
from twohander.writing.sources import Material, material_from_text, read_sources, reading
from twohander.writing.sources.material import PASSAGE_CHARACTERS
from twohander.writing.sources.readers import docx as docx_reader
from twohander.writing.sources.readers import pdf as pdf_reader

PROSE = "The café’s hives lost 40% of their bees in one winter, and the keeper blamed the mites."
ARTICLE = f"""<html><head><title>Bees</title><script>var secret = 1</script></head><body>
<nav><a href="/">Home</a> <a href="/shop">Shop</a></nav><article><h1>Bees</h1><p>{PROSE}</p>
<h2>Cure</h2><p>Oxalic acid <b>kills</b> the mites in December, when no brood is sealed in the comb
and every mite has to ride on an adult bee.</p><ul><li>Wear gloves.</li><li>Work fast.</li></ul>
<p>Spring is too late, since by then the queen has been laying for weeks.</p>
</article><footer>Cookie settings</footer></body></html>"""
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


@pytest.fixture
def read(tmp_path):
    async def read(name, content, emit=lambda event: None):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        material = await read_sources([path], emit)
        return [(passage.place, passage.text) for passage in material.passages]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["a.txt", "a.MD", "README"])
async def test_text_reads_the_same_however_it_was_saved(read, name, encoding):
    wrapped = PROSE.replace(" and ", "\r\nand ") + "\r\n"
    assert await read(name, wrapped.encode(encoding)) == [("", PROSE)]


async def test_a_short_note_is_a_source(read):
    assert await read("a.txt", "Bees dance.") == [("", "Bees dance.")]


async def test_markdown_keeps_words_and_headings_only(read):
    text = """---\ntags: x\n---\n# Bees\n\n<!-- hidden -->\n\nSee **the** [hive](http://x.test).
\n## Losses\n\n| Year | Lost |\n|---|---|\n| 2020 | 4 |\n\n## Buy a smoker"""
    assert await read("a.md", text) == [
        ("Bees", "See the hive."),
        ("Losses", "Year: 2020; Lost: 4"),
        ("Buy a smoker", "Buy a smoker"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
async def test_html_is_read_without_its_furniture(read, encoding):
    first, (place, text) = await read("a.html", ARTICLE.encode(encoding))
    assert first == ("Bees", PROSE)
    assert place == "Cure"
    assert "acid kills the" in text
    assert "Wear gloves.\nWork fast." in text
    assert "Cookie" not in text


async def test_plain_html_keeps_its_headings(read):
    page = ARTICLE.replace("<article>", "").replace("</article>", "")
    assert await read("a.html", page) == await read("b.html", ARTICLE)


async def test_pdf_keeps_pages_and_drops_running_heads(read):
    bodies = [f"Colony {name} made it through the winter with honey to spare." for name in "ABCD"]
    pages = [["Bee Report", body, f"Page {n} of 4"] for n, body in enumerate(bodies, 1)]
    assert await read("a.pdf", pdf(pages)) == [(f"page {n}", b) for n, b in enumerate(bodies, 1)]


async def test_pdf_mends_words_and_sentences_that_were_broken(read):
    pages = [
        ["The keeper opened every hive and counted the sur-", "vivors, and found that only"],
        [f"nine were left. {PROSE}"],
    ]
    (_, first), second = await read("a.pdf", pdf(pages))
    assert first.endswith("the survivors, and found that only nine were left.")
    assert second == ("page 2", PROSE)


async def test_a_page_printed_from_a_browser_loses_its_stamps(read):
    page = ["1/2/27, 7:21 PM Bees", PROSE, "A heading", PROSE, "file:///home/ann/bees.html 1/1"]
    assert await read("a.pdf", pdf([page])) == [("page 1", f"{PROSE}\nA heading\n{PROSE}")]


async def test_a_partly_scanned_pdf_says_so(read):
    events = []
    assert await read("a.pdf", pdf([[PROSE], PICTURE]), events.append) == [("page 1", PROSE)]
    assert "1 of 2 pages" in events[0].message


async def test_docx_reads_as_word_shows_it(read):
    rows = "".join(
        f"<w:tr><w:tc>{paragraph(a)}</w:tc><w:tc>{paragraph(b)}</w:tc></w:tr>"
        for a, b in [("Year", "Lost"), ("2020", "4")]
    )
    body = (
        paragraph("Verluste", "berschrift1")
        + "<w:p><w:r><w:t>Ni</w:t></w:r><w:ins><w:r><w:t>ne</w:t><w:tab/></w:r></w:ins>"
        "<w:del><w:r><w:delText>ten</w:delText></w:r></w:del>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r><w:r><w:t>died.</w:t></w:r></w:p>"
        f"<w:tbl>{rows}</w:tbl>"
    )
    content = docx(
        body,
        styles='<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>',
        footnotes=f"<w:footnote>{paragraph('By our count.')}</w:footnote>",
    )
    assert await read("a.docx", content) == [
        ("Verluste", "Nine died.\nYear: 2020; Lost: 4"),
        ("footnotes", "By our count."),
    ]


BAD_FILES = {
    "empty.txt": (" \n", "no text"),
    "picture.png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01", "not a text file"),
    "app.html": ("<html><body><p>Please enable JavaScript to use this app.</p>", "yields only"),
    "empty.html": ("", "yields only"),
    "scan.pdf": (pdf([PICTURE] * 2), "scanned"),
    "stamped.pdf": (pdf([["Scanned with a phone"]] * 2), "scanned"),
    "locked.pdf": (pdf([[PROSE]], LOCK), "encrypted"),
    "cut.pdf": (pdf([[PROSE]])[:90], "broken"),
    "cut.docx": (docx(paragraph(PROSE))[:90], "broken"),
    "tangled.docx": (docx("<w:p>"), "broken"),
    "blank.docx": (docx(paragraph("")), "no text"),
    "locked.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1", "encrypted"),
    "old.rtf": (r"{\rtf1 Bees}", "Save it as"),
    ".env": ("KEY=abc", "secrets"),
}


@pytest.mark.parametrize("name", BAD_FILES)
async def test_a_bad_file_is_named_with_its_fault(read, name):
    content, fault = BAD_FILES[name]
    with pytest.raises(BadInput, match=f"{name}.*{fault}"):
        await read(name, content)


async def test_a_missing_path_suggests_its_neighbour(tmp_path):
    (tmp_path / "report.md").write_text("Bees.")
    with pytest.raises(BadInput, match=r"reprot\.md.*Did you mean 'report\.md'"):
        await read_sources([tmp_path / "reprot.md"])


@pytest.mark.parametrize(
    ("module", "limit", "name", "content"),
    [
        (reading, "MAX_FILE_BYTES", "a.txt", PROSE),
        (reading, "MAX_CHARACTERS", "a.docx", docx(paragraph(PROSE))),
        (pdf_reader, "MAX_PAGES", "a.pdf", pdf([[PROSE]] * 3)),
        (docx_reader, "MAX_UNPACKED_BYTES", "a.docx", docx(paragraph(PROSE))),
    ],
    ids=["bytes", "characters", "pages", "unpacked"],
)
async def test_limits(read, monkeypatch, module, limit, name, content):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(BadInput, match=f"{name}.*over the limit"):
        await read(name, content)


async def test_a_folder_gives_its_documents_and_says_what_it_left(tmp_path, monkeypatch):
    hidden = [".env", ".git/a.md", "~$a.docx"]
    skipped = ["passwords.txt", "photo.jpg", "bad.pdf", "node_modules/a.md", "show/show.toml"]
    for name in ["a.md", "deep/b.txt", "show/debriefs/a.md", *hidden, *skipped]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Some words.")
    events = []
    material = await read_sources([tmp_path, tmp_path / "a.md"], events.append)
    assert [source.name for source in material.sources] == ["a.md", "deep/b.txt"]
    said = " ".join(event.message for event in events)
    assert all(name.partition("/")[0] in said for name in skipped)
    monkeypatch.setattr("twohander.writing.sources.folders.MAX_FILES", 1)
    with pytest.raises(BadInput, match="over the limit"):
        await read_sources([tmp_path])


async def test_a_folder_with_nothing_to_read_is_an_error(tmp_path):
    (tmp_path / "scan.pdf").write_bytes(pdf([PICTURE]))
    with pytest.raises(BadInput, match=r"holds no.*scan\.pdf"):
        await read_sources([tmp_path])


async def test_material_is_saved_whole_with_stable_ids_and_no_paths(tmp_path):
    paths = [tmp_path / folder / "a.md" for folder in "xy"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(f"About {path.parent.name}.")
    material = await read_sources(paths)
    saved = material.model_dump_json()
    assert Material.model_validate_json(saved) == material
    assert tmp_path.name not in saved
    assert [source.name for source in material.sources] == ["a.md", "a.md (2)"]
    assert (await read_sources(paths[:1])).passages[0].id == material.passages[0].id


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.sampled_from([" ", ". ", "\n", "\n\n", ", "]), max_size=400))
def test_passages_hold_every_word_once_in_order(gaps):
    text = "".join(f"Word{number}{gap}" for number, gap in enumerate(gaps))
    passages = material_from_text("a", text).passages
    assert " ".join(passage.text for passage in passages).split() == text.split()
    assert all(len(passage.text) <= PASSAGE_CHARACTERS for passage in passages)


def test_a_short_text_source_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.txt").write_text("Bees dance.")
    program = """
import asyncio, sys
from twohander.writing.sources import open_retriever, read_sources
asyncio.run(open_retriever(asyncio.run(read_sources(["a.txt"])), "bees"))
heavy = {"trafilatura", "pypdfium2", "lxml", "httpx2", "onnxruntime", "huggingface_hub"}
assert not heavy & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


async def test_a_show_given_as_a_source_keeps_its_debriefs_and_memory(tmp_path):
    for name in ("show.toml", "paper.md", "debriefs/2027-01-02.md", "memory/ann.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Some words.")
    assert [source.name for source in (await read_sources([tmp_path])).sources] == ["paper.md"]


def test_a_list_item_keeps_its_lead_in():
    material = material_from_text("a.md", "Bees need:\n\n- water\n- shade\n\nSo.\n\n- Other")
    assert material.passages[0].text.split("\n")[1:] == [
        "Bees need: water",
        "Bees need: shade",
        "So.",
        "Other",
    ]
