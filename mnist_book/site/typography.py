"""Adjustments to a page's markup, for its style sheet and for screen readers."""

import html
import re

from bs4 import BeautifulSoup, NavigableString

EXPECTED_RANGE_PATTERN = re.compile(r" \(expected \S+ to \S+\)$", re.MULTILINE)
CLOSING_PUNCTUATION_PATTERN = re.compile(r"^[.,;:?!)’]+")


def wrap_expected_ranges(body: BeautifulSoup) -> None:
    """Wrap each result's expected range in a span, which is hidden while the cell's code is collapsed."""
    for output in body.select(".tag_result .cell_output pre"):
        text = html.escape(output.get_text())
        markup = EXPECTED_RANGE_PATTERN.sub(r'<span class="expected-range">\g<0></span>', text)
        output.replace_with(BeautifulSoup(f"<pre>{markup}</pre>", "html.parser"))


def attach_punctuation_to_formulas(body: BeautifulSoup) -> None:
    """A formula is an inline block, so a browser may break the line before the punctuation after it."""
    for formula in body.select("span.math"):
        sibling = formula.next_sibling
        if not isinstance(sibling, NavigableString):
            continue
        if punctuation := CLOSING_PUNCTUATION_PATTERN.match(sibling):
            wrapper = formula.wrap(body.new_tag("span", attrs={"class": "formula-nowrap"}))
            wrapper.append(punctuation[0])
            sibling.replace_with(sibling[punctuation.end() :])


def remove_summary_aria_labels(body: BeautifulSoup) -> None:
    """MyST-NB gives every ``<summary>`` the same ``aria-label``, which hides its text from screen readers."""
    for summary in body.select("details.hide > summary[aria-label]"):
        del summary["aria-label"]
