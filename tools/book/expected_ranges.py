"""Parse the results that ``helpers.checks.expect`` printed, with their expected ranges."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from helpers.checks import OUT_OF_RANGE_MESSAGE, is_in_range

from nbformat import NotebookNode

RESULT_PATTERN = re.compile(r"^(.*?) *≈ +(\S+) \(expected (\S+) to (\S+)\)$", re.MULTILINE)


class Result(NamedTuple):
    name: str
    value: str
    low: str
    high: str


def get_printed_text(cells: Iterable[NotebookNode]) -> str:
    return "".join(output.get("text", "") for cell in cells for output in cell.get("outputs", []))


def parse_results(cells: Iterable[NotebookNode]) -> list[Result]:
    return [Result(*groups) for groups in RESULT_PATTERN.findall(get_printed_text(cells))]


def find_out_of_range_lines(cells: Iterable[NotebookNode]) -> list[str]:
    """Return each output line whose result is out of range, with or without ``OUT_OF_RANGE_MESSAGE``."""
    lines = get_printed_text(cells).splitlines()
    return [
        line
        for line, next_line in zip(lines, [*lines[1:], ""], strict=False)
        if OUT_OF_RANGE_MESSAGE in next_line
        or ((match := RESULT_PATTERN.match(line)) and not is_in_range(*match.groups()[1:]))
    ]
