"""Run a notebook with other seeds, and print each result's values beside its expected range.

``python -m tools.book.seeds softmax-regression 1 2 3 4 5``. The ranges are measured this way.
"""

import argparse
import re
import sys
from collections import defaultdict
from pathlib import Path

from tools import BOOK_DIRECTORY
from tools.book.execution import execute_notebook
from tools.book.expected_ranges import find_out_of_range_lines, parse_results

import nbformat

SEED_LINE_PATTERN = re.compile(r"^SEED = 0$", re.MULTILINE)


def read_with_seed(path: Path, seed: int) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    seed_cells = [
        cell for cell in notebook.cells if cell.cell_type == "code" and SEED_LINE_PATTERN.search(cell.source)
    ]
    if not seed_cells:
        sys.exit(f"{path.name} has no line 'SEED = 0'")
    for cell in seed_cells:
        cell.source = SEED_LINE_PATTERN.sub(f"SEED = {seed}", cell.source)
    return notebook


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook")
    parser.add_argument("seeds", nargs="+", type=int)
    arguments = parser.parse_args()
    values_by_result: dict[tuple[int, str], list[str]] = defaultdict(list)
    failures = []
    for seed in arguments.seeds:
        notebook = read_with_seed(BOOK_DIRECTORY / f"{Path(arguments.notebook).stem}.ipynb", seed)
        execute_notebook(notebook, allow_errors=True)
        for index, (name, value, low, high) in enumerate(parse_results(notebook.cells)):
            values_by_result[index, f"{name} ({low} to {high})"].append(value)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        errors = [f"{output.ename}: {output.evalue}" for output in outputs if output.output_type == "error"]
        failures += [
            f"seed {seed} fails: {line}" for line in [*errors, *find_out_of_range_lines(notebook.cells)]
        ]
    for (_, label), values in values_by_result.items():
        print(f"{label:70}", *values)
    print(*failures, sep="\n")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
