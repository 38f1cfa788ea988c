"""Keras's ``summary()`` as an HTML table. As text, it fits a phone only in a font too small to read."""

import html
import re

from bs4 import BeautifulSoup

TEXT_TABLE_PATTERN = re.compile(r"(^┏.*?┘\n)", re.DOTALL | re.MULTILINE)
ROW_SEPARATOR_PATTERN = re.compile(r"^[┏┡├└].*\n", re.MULTILINE)
COLUMN_SEPARATOR_PATTERN = re.compile("[┃│]")


def parse_text_table(text: str) -> list[list[str]]:
    """Return the cells of each row of a box-drawing table. The lines of a wrapped cell are joined."""
    rows = []
    for row_text in filter(None, ROW_SEPARATOR_PATTERN.split(text)):
        lines = [COLUMN_SEPARATOR_PATTERN.split(line)[1:-1] for line in row_text.splitlines()]
        rows.append([" ".join(" ".join(cell_lines).split()) for cell_lines in zip(*lines, strict=True)])
    return rows


def render_table(rows: list[list[str]]) -> str:
    def render_row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    head = render_row(rows[0], "th")
    body = "".join(render_row(cells, "td") for cells in rows[1:])
    return f'<table class="model-summary"><thead>{head}</thead><tbody>{body}</tbody></table>'


def convert_to_tables(body: BeautifulSoup) -> None:
    for output in body.select(".cell_output .text_html:has(> pre:empty)"):  # precedes each summary
        output.decompose()
    for output in body.select(".cell_output .highlight:has(> pre)"):
        parts = TEXT_TABLE_PATTERN.split(output.get_text())  # text and tables, alternately
        if len(parts) > 1:
            markup = "".join(_render_part(part) for part in parts if part.strip())
            output.replace_with(BeautifulSoup(markup, "html.parser"))


def _render_part(text: str) -> str:
    if TEXT_TABLE_PATTERN.fullmatch(text):
        return render_table(parse_text_table(text))
    return f'<div class="highlight"><pre>{html.escape(text.rstrip())}</pre></div>'
