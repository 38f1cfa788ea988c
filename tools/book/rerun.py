"""Execute a notebook, execute its cells again in reverse order, and report each whose output differs.

``python -m tools.book.rerun hidden-layers``. The tests do this for the quick chapters.
"""

import copy
import re
import sys
from pathlib import Path

from tools import BOOK_DIRECTORY
from tools.book.execution import execute_notebook

import nbformat
from nbformat import NotebookNode

DURATION_PATTERN = re.compile(r"≈ [\d.,]+ m?s\b|\d+s - \d+[mu]?s/step")  # the second form is Keras's


def extract_outputs(cell: NotebookNode) -> list[str]:
    """Return the cell's text, error messages and images, without durations."""
    parts = [
        output.get("text") or output.get("evalue") or output.get("data", {}).get("image/png", "")
        for output in cell.outputs
        if output.get("name") != "stderr"
    ]
    return [DURATION_PATTERN.sub("", part) for part in parts if part]


def find_rerun_differences(notebook: NotebookNode) -> list[str]:
    first_pass = [cell for cell in notebook.cells if cell.cell_type == "code"]
    second_pass = copy.deepcopy(first_pass)
    notebook.cells = [*first_pass, *reversed(second_pass)]
    execute_notebook(notebook, allow_errors=True)
    return [
        f"{before.source}\n"
        f"first run:  {extract_outputs(before)!s:.300}\n"
        f"second run: {extract_outputs(after)!s:.300}"
        for before, after in zip(first_pass, second_pass, strict=True)
        if extract_outputs(before) != extract_outputs(after)
        or any(output.output_type == "error" for output in after.outputs)
    ]


def main(notebook_names: list[str]) -> int:
    reports = [
        f"--- {name}\n{difference}"
        for name in notebook_names
        for difference in find_rerun_differences(
            nbformat.read(BOOK_DIRECTORY / f"{Path(name).stem}.ipynb", as_version=4)
        )
    ]
    print(*reports or ["Every cell's output was the same on the second run."], sep="\n")
    return int(bool(reports))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
