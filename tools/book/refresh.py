"""Rerun notebooks and store clean outputs: ``python -m tools.book.refresh [notebook ...]``."""

import base64
import io
import sys
import time
from pathlib import Path

from helpers.display import WIDGET_MIME_TYPE
from helpers.progress import EMPTY_OUTPUT
from tools import BOOK_DIRECTORY
from tools.book import results_table
from tools.book.execution import execute_notebook
from tools.book.expected_ranges import find_out_of_range_lines

import nbformat
from nbformat import NotebookNode
from PIL import Image

NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def compress_figure(output: NotebookNode) -> None:
    """Store the PNG with a palette of 256 colours, in under half of the bytes."""
    image = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))).convert("RGB")
    compressed = io.BytesIO()
    image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1).save(compressed, "PNG", optimize=True)
    output.data["image/png"] = base64.b64encode(compressed.getvalue()).decode()
    del output.metadata["image/png"]["height"]  # a fixed height would distort it in a narrow column


def clean_notebook(notebook: NotebookNode) -> None:
    """Remove machine-specific metadata, empty outputs, and widget views, which need a live kernel."""
    notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_MIME_TYPE, None)
                if "image/png" in output.get("data", {}):
                    compress_figure(output)
            cell.outputs = [output for output in cell.outputs if output.get("data") not in ({}, EMPTY_OUTPUT)]


def refresh_notebook(path: Path) -> bool:
    """Execute the notebook and store its outputs, unless a result is out of range. Return whether it did."""
    start_time = time.monotonic()
    notebook = nbformat.read(path, as_version=4)
    execute_notebook(notebook, path.parent)
    if out_of_range_lines := find_out_of_range_lines(notebook.cells):
        print(f"{path.name}: not stored, as these results are out of range:", *out_of_range_lines, sep="\n  ")
        return False
    clean_notebook(notebook)
    nbformat.write(notebook, path)
    print(f"{path.name}: {time.monotonic() - start_time:.0f} s", flush=True)
    return True


def main(notebook_names: list[str]) -> int:
    paths = [BOOK_DIRECTORY / f"{Path(name).stem}.ipynb" for name in notebook_names] or sorted(
        BOOK_DIRECTORY.glob("*.ipynb")
    )
    is_stored = [refresh_notebook(path) for path in paths]
    results_table.write_tables()
    return int(not all(is_stored))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
