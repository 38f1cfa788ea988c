"""The passages that ``search.js`` indexes. Each has its own anchor."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from mnist_book.site.quotes import TROUBLESHOOTING_PAGE_NAME, extract_quotes

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

PASSAGE_SELECTOR = "p, tr, pre"
EXCLUDED_SELECTOR = "tr p, summary p, thead tr, .live-widget p, .answer-form p"
SOLUTION_SELECTOR = ".tag_solution + details, .tag_solution"  # with their explanations
HEADING_TAGS = ["h1", "h2", "h3"]


def assign_passage_ids(body: BeautifulSoup) -> None:
    excluded_ids = {id(element) for element in body.select(EXCLUDED_SELECTOR)}
    passages = [element for element in body.select(PASSAGE_SELECTOR) if id(element) not in excluded_ids]
    for number, passage in enumerate(passages, start=1):
        # sphinx-copybutton overwrites the id of each <pre>, so its parent takes this one.
        (passage.parent if passage.name == "pre" and passage.parent else passage)["id"] = f"passage-{number}"


def extract_plain_text(element: Tag) -> str:
    text = element.get_text(" " if element.name == "tr" else "").removesuffix("#")
    text = re.sub(r"\\\((.*?)\\\)", lambda match: _strip_tex_markup(match[1]), text)
    return " ".join(text.split())


def _strip_tex_markup(tex: str) -> str:
    """Convert ``tex`` to plain text, so that it is legible in an excerpt and its numbers are searchable."""
    tex = tex.replace("{,}", ",").replace(r"\times", "×").replace(r"\sqrt", "√").replace(r"\,", "")
    return re.sub(r"\\(text|mathrm)|[\\{}]", "", tex)


def extract_label(element: Tag) -> str | None:
    """Return "chapter 6" for a numbered title, "figure 6.3" for a caption, and None otherwise."""
    if element.name == "h1" and (number := element.select_one(".section-number")):
        return f"chapter {number.get_text().strip('. ')}"
    if number := element.select_one(".caption-number"):
        return number.get_text().strip().lower()
    return None


def extract_passages(page_name: str, article: Tag) -> Iterator[dict]:
    chapter_title = heading = ""
    entry: dict[str, object]
    for element in article.select(f"{', '.join(HEADING_TAGS)}, [id^=passage-]"):
        if element.name in HEADING_TAGS:
            heading, section = extract_plain_text(element), element.find_parent("section")
            chapter_title = chapter_title or heading
            anchor = section["id"] if section else ""
            entry = {"anchor": anchor, "title": heading, "text": "", "isProse": True}
        else:
            defined_terms = " ".join(term.get_text() for term in element.select("strong"))
            entry = {
                "anchor": (element.find_parent("figure") or element)["id"],  # a caption is below its image
                "title": defined_terms,
                "text": extract_plain_text(element),
                "isProse": element.name == "p",
                "isCode": element.name not in {"p", "tr"},
            }
        if label := extract_label(element):
            entry["label"] = label
        if quotes := extract_quotes(page_name, element):
            entry["quotes"] = quotes
        yield {"page": page_name, "chapter": chapter_title, "heading": heading, **entry}


def write_passages_script(app: Sphinx, build_error: Exception | None) -> None:
    """Read the passages from the output files, since an incremental build rewrites only some pages."""
    if build_error or app.builder.format != "html":
        return
    passages: list[dict] = []
    # Troubleshooting is first, so that it wins a tie between two passages that quote the same message.
    for page_name in sorted(app.env.found_docs, key=lambda name: (name != TROUBLESHOOTING_PAGE_NAME, name)):
        page = BeautifulSoup(Path(app.outdir, f"{page_name}.html").read_text(encoding="utf-8"), "html.parser")
        for solution in page.select(SOLUTION_SELECTOR):  # an excerpt would reveal the answer
            solution.decompose()
        for article in page.select("article"):
            passages += extract_passages(page_name, article)
    script = f"globalThis.passages = {json.dumps(passages, ensure_ascii=False)};\n"
    Path(app.outdir, "passages.js").write_text(script, encoding="utf-8")
