"""The messages and legacy API names that a passage quotes. A query that contains one ranks it first."""

import re

from bs4 import Tag

TROUBLESHOOTING_PAGE_NAME = "book/troubleshooting"
MESSAGE_SEPARATOR_PATTERN = re.compile(r", or |, |…")  # in a heading
# A message, unlike code, has three consecutive English words, or a logged metric such as "loss: 0.28".
MESSAGE_PATTERN = re.compile(r"\b[A-Za-z]+ [a-z']+ [a-z]+\b|[a-z]: (\d\.\d|nan)")
IDENTIFIER_PATTERN = re.compile(r"\w+[._][\w.]+")  # the dot or underscore excludes English words
ERROR_LINE_PATTERN = re.compile(r"^\w+(?:Error|Warning): (.+)", re.MULTILINE)


def extract_quotes(page_name: str, passage: Tag) -> list[str]:
    if passage.name == "tr" and passage.find_parent(id="the-names"):
        return _extract_legacy_names(passage)
    if page_name == TROUBLESHOOTING_PAGE_NAME and passage.name == "h3":
        parts = MESSAGE_SEPARATOR_PATTERN.split(passage.get_text().removesuffix("#"))
        # A single word would match too many queries.
        return [part for part in map(str.strip, parts) if " " in part or "_" in part]
    if page_name == TROUBLESHOOTING_PAGE_NAME and passage.find_parent(class_="cell_output"):
        return ERROR_LINE_PATTERN.findall(passage.get_text())
    code_spans = [code.get_text() for code in passage.select("code")]
    bold_quotes = re.findall(r"“(.+?)”", " ".join(bold.get_text() for bold in passage.select("strong")))
    return [text for text in code_spans + bold_quotes if MESSAGE_PATTERN.search(text)]


def _extract_legacy_names(row: Tag) -> list[str]:
    """Return each name in the first cell of ``row``: qualified, in its AttributeError, and unqualified."""
    quotes = []
    for code in row.select("td:first-child code"):
        if match := IDENTIFIER_PATTERN.match(code.get_text()):
            attribute_name = match[0].rpartition(".")[2]
            quotes += [match[0], f"has no attribute '{attribute_name}'"]
            is_lowercase_word = attribute_name.isalnum() and attribute_name.islower()
            quotes += [] if is_lowercase_word else [attribute_name]
    return quotes
