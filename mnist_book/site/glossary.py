"""Links from each glossary entry to the paragraph that defines its term.

The glossary's source links to sections, since JupyterLab has no anchors for paragraphs.
"""

from pathlib import Path

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

ENTRY_SELECTOR = "article a:has(strong)"


def to_jupyter_anchor(heading: str) -> str:
    """Return JupyterLab's URL fragment for ``heading``."""
    return heading.replace(" ", "-")


def matches_term(bold_text: str, term: str) -> bool:
    """Return whether ``bold_text`` equals ``term``, ignoring case, a plural "s" and a trailing full stop."""
    normalized_text = bold_text.lower().removesuffix(".")
    return normalized_text.removesuffix("s") == term.lower().removesuffix("s")


def _parse_html_file(path: Path) -> BeautifulSoup:
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def _find_defining_passage(term: str, chapter: BeautifulSoup) -> Tag | None:
    for passage in chapter.select("article [id^=passage-]"):
        if any(matches_term(bold.get_text(), term) for bold in passage.select("strong")):
            return passage
    return None


def link_entries_to_passages(app: Sphinx, build_error: Exception | None) -> None:
    """Runs after the build, because a passage gets its ID only when its own page is written."""
    if build_error or app.builder.format != "html":
        return
    glossary_path = Path(app.outdir, "book", "glossary.html")
    glossary = _parse_html_file(glossary_path)
    chapters: dict[str, BeautifulSoup] = {}
    for link in glossary.select(ENTRY_SELECTOR):
        filename, _, _ = str(link["href"]).partition("#")
        if filename not in chapters:
            chapters[filename] = _parse_html_file(glossary_path.with_name(filename))
        if passage := _find_defining_passage(link.get_text(), chapters[filename]):
            link["href"] = f"{filename}#{passage['id']}"
    glossary_path.write_text(str(glossary), encoding="utf-8")
