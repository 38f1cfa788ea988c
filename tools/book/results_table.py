"""The results tables, which ``make refresh`` writes from stored outputs into the README and Welcome."""

import re
from typing import NamedTuple

from tools import BOOK_DIRECTORY, ROOT
from tools.book.expected_ranges import get_printed_text

import nbformat


class Row(NamedTuple):
    title: str
    notebook: str
    label: str  # the text that precedes the accuracy in the notebook's output


# Each table's rows, keyed by the heading of its first column.
TABLES = {
    "model": [
        Row("Softmax regression", "softmax-regression", "test accuracy"),
        Row("Two hidden layers", "hidden-layers", "test accuracy"),
        Row("The classic CNN", "a-cnn-shape-by-shape", "test accuracy"),
        Row("A smaller CNN, by the `quick` recipe", "better-and-faster", "quick: test accuracy"),
        Row("A deeper one, by the `good` recipe", "better-and-faster", "good: test accuracy"),
    ],
    "weaker recipe": [
        Row("Hidden layers, at too low a learning rate", "hidden-layers", "small network: test accuracy"),
        Row("The classic CNN, from weights that are too large", "training-it-well", "σ = 1: test accuracy"),
        Row("A CNN with 6×6 kernels, trained slowly", "the-long-run", "6×6: test accuracy"),
        Row("The classic CNN, trained for nine times as long", "the-long-run", "test accuracy"),
    ],
}


def read_test_accuracy(row: Row) -> float:
    """Return the test accuracy in percent."""
    output = get_printed_text(nbformat.read(BOOK_DIRECTORY / f"{row.notebook}.ipynb", as_version=4).cells)
    (percent,) = re.findall(rf"^{row.label} (?:≈ )?([\d.]+)%", output, re.MULTILINE)
    return float(percent)


def render_table(heading: str, link_prefix: str) -> str:
    """Return a Markdown table, whose links to notebooks start with ``link_prefix``."""
    lines = [f"| {heading} | test accuracy | mistakes in 10,000 |", "|---|--:|--:|"]
    for row in TABLES[heading]:
        link = f"[{row.title}]({link_prefix}{row.notebook}.ipynb)"
        percent = read_test_accuracy(row)
        lines.append(f"| {link} | {percent:.2f}% | {10_000 - 100 * percent:.0f} |")
    return "\n".join(lines) + "\n"


def replace_tables(text: str, link_prefix: str) -> str:
    for heading in TABLES:
        table_pattern = rf"\| {heading} \| test accuracy .*\n(\|.*\n)*"
        text = re.sub(table_pattern, render_table(heading, link_prefix), text)
    return text


def write_tables() -> None:
    readme_path = ROOT / "README.md"
    readme_path.write_bytes(replace_tables(readme_path.read_text(encoding="utf-8"), "book/").encode())
    welcome = nbformat.read(BOOK_DIRECTORY / "welcome.ipynb", as_version=4)
    for cell in welcome.cells:
        cell.source = replace_tables(cell.source, "")
    nbformat.write(welcome, BOOK_DIRECTORY / "welcome.ipynb")
