"""Each glossary entry links to the definition of its term, in JupyterLab and on the site."""

import re

from mnist_book.site.glossary import ENTRY_SELECTOR, matches_term, to_jupyter_anchor
from tests.book.test_notebooks import get_cells
from tests.browser.conftest import SITE_DIRECTORY, skip_unless_ci
from tools import BOOK_DIRECTORY

from bs4 import BeautifulSoup

GLOSSARY_SOURCE = (BOOK_DIRECTORY / "glossary.md").read_text(encoding="utf-8")
ENTRY_LINKS = re.findall(r"^\[\*\*(.+?)\*\*\]\(([\w-]+)\.ipynb#(\S+)\)\. ", GLOSSARY_SOURCE, re.MULTILINE)


def get_sections_by_anchor(chapter):
    markdown = "\n".join(cell.source for cell in get_cells(chapter, "markdown"))
    _, *parts = re.split(r"^#+ (.*)$", markdown, flags=re.MULTILINE)
    return {to_jupyter_anchor(heading): text for heading, text in zip(parts[::2], parts[1::2], strict=True)}


def test_every_entry_links_to_section_anchor():
    assert len(ENTRY_LINKS) == GLOSSARY_SOURCE.count("\n[**") > 100


def test_linked_section_contains_term_in_bold():
    for term, chapter, anchor in ENTRY_LINKS:
        bold_texts = re.findall(r"\*\*(.+?)\*\*", get_sections_by_anchor(chapter)[anchor])
        assert any(matches_term(bold_text, term) for bold_text in bold_texts), term


def test_built_entry_links_to_defining_paragraph():
    def parse_page(filename):
        return BeautifulSoup((SITE_DIRECTORY / "book" / filename).read_text(encoding="utf-8"), "html.parser")

    if not SITE_DIRECTORY.exists():
        skip_unless_ci("The site is not built. Run `make book` first.")
    filenames = {f"{chapter}.html" for _, chapter, _ in ENTRY_LINKS}
    chapters = {filename: parse_page(filename) for filename in filenames}
    entries = parse_page("glossary.html").select(ENTRY_SELECTOR)
    assert len(entries) == len(ENTRY_LINKS)
    for entry in entries:
        filename, anchor = entry["href"].split("#")
        passage = chapters[filename].find("p", id=anchor)
        assert passage, entry
        assert any(matches_term(bold.text, entry.text) for bold in passage.select("strong")), entry
