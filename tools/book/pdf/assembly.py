"""Concatenate the site's pages into one document."""

import html
import re
from pathlib import Path
from typing import NamedTuple

from tools.book.pdf.folded_cells import FOLDED_CELL_SELECTOR, find_required_cells
from tools.book.pdf.page_numbers import render_page_link

from bs4 import BeautifulSoup, Tag

SCREEN_ONLY_SELECTOR = (
    ".headerlink, .toctree-wrapper, .answer-form, .tag_answer, .expected-range, style, details.hide > summary"
)
FOLDED_CELL_NOTE = "On the web page and in the notebook, this cell is folded."
WIDGET_NOTE = "On the web page and in the notebook, this is live."
MAX_UNBROKEN_LINE_COUNT = 20  # a longer block would leave much of a page empty if it moved to the next


class Chapter(NamedTuple):
    name: str
    part: str
    title: str
    body: Tag


def parse_html(markup: str) -> BeautifulSoup:
    return BeautifulSoup(markup, "html.parser")


def read_chapter(path: Path, part: str, screenshots: list[list[str]]) -> Chapter:
    """``screenshots`` holds, for each widget on the page at ``path``, the URLs of its image's slices."""
    (body,) = parse_html(path.read_text(encoding="utf-8")).select("article > section")
    for element in body.select(SCREEN_ONLY_SELECTOR):
        # An answer cell with a function stub is kept, as it specifies the exercise.
        if "tag_answer" not in element.get_attribute_list("class") or "def " not in element.get_text():
            element.decompose()
    _unfold_or_remove_cells(body)
    for widget, urls in zip(body.select("[data-widget]"), screenshots, strict=True):
        images = "".join(f'<img src="{url}">' for url in urls)
        widget.replace_with(parse_html(f'<div class="widget-screenshot">{images}<p>{WIDGET_NOTE}</p></div>'))
    _mark_long_blocks(body)
    _rewrite_links(path.stem, body)
    if path.stem == "glossary":
        _add_glossary_page_links(body)
    return Chapter(path.stem, part, body.select("h1")[0].get_text(), body)


def _mark_long_blocks(body: Tag) -> None:
    for block in body.select("pre"):
        if block.get_text().count("\n") > MAX_UNBROKEN_LINE_COUNT:
            block["class"] = "breakable"


def _add_glossary_page_links(body: Tag) -> None:
    """End each entry with the page number of the passage that defines its term, as in an index."""
    for link in body.select("p > a:has(strong)"):
        page_link = render_page_link(str(link["href"]).removeprefix("#"), "page&nbsp;")
        link.find_parents("p")[0].append(parse_html(f' <span class="glossary-page">{page_link}</span>'))


def _unfold_or_remove_cells(body: Tag) -> None:
    required_ids = {id(cell) for cell in find_required_cells(body)}
    for cell in body.select(FOLDED_CELL_SELECTOR):
        if id(cell) in required_ids:
            _unfold_cell(cell)
        else:
            cell.select("details")[0].decompose()


def _unfold_cell(cell: Tag) -> None:
    """Move the cell's code below its output, as on the site, with a label that the prose can refer to."""
    code = cell.select(".cell_input")[0].extract()
    cell.select("details")[0].decompose()
    unfolded = parse_html(f'<div class="unfolded"><p>{FOLDED_CELL_NOTE}</p></div>').select("div")[0]
    unfolded.append(code)
    _find_insertion_point(cell).insert_after(unfolded)


def _find_insertion_point(cell: Tag) -> Tag:
    """Return the element that the code follows: the cell, or its paragraph on "the figure above"."""
    next_sibling = cell.find_next_sibling()
    if (
        cell.figure
        and next_sibling
        and next_sibling.name == "p"
        and "figure above" in next_sibling.get_text()
    ):
        return next_sibling
    return cell


def _rewrite_links(chapter_name: str, body: Tag) -> None:
    for element in body.select("[id]"):
        element["id"] = f"{chapter_name}--{element['id']}"
    body["id"] = chapter_name
    for image in body.select("img[src^='../']"):
        # The concatenated page is a sibling of the site's directory.
        image["src"] = str(image["src"]).replace("..", "html", 1)
    for link in body.select("a[href]"):
        if match := re.fullmatch(r"(?:([\w-]+)\.html)?(?:#(.*))?", str(link["href"])):
            link["href"] = "#" + "--".join(filter(None, [match[1] or chapter_name, match[2]]))


def render_contents(chapters: list[Chapter]) -> str:
    lines, part = [], ""
    for chapter in chapters:
        if chapter.part != part:
            lines.append(f'<p class="part">{html.escape(part := chapter.part)}</p>')
        lines.append(render_page_link(chapter.name, f"<span>{html.escape(chapter.title)}</span>"))
    return f'<section class="contents"><h1>Contents</h1>{"".join(lines)}</section>'
