"""The rules of docs/contributing.md on what may import what."""

import re

from tools import BOOK_DIRECTORY, ROOT

import nbformat

HELPERS_SOURCES = [path.read_text(encoding="utf-8") for path in (ROOT / "helpers").rglob("*.py")]


def find_mnist_book_imports(sources):
    return set(re.findall(r"^\s*(?:from|import) (mnist_book(?:\.\w+)?)", "\n".join(sources), re.MULTILINE))


def test_helpers_does_not_import_mnist_book():
    assert find_mnist_book_imports(HELPERS_SOURCES) == set()


def test_chapters_import_only_exercises_figures_photos_and_reading_from_mnist_book():
    cells = [
        cell for path in BOOK_DIRECTORY.glob("*.ipynb") for cell in nbformat.read(path, as_version=4).cells
    ]
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    assert find_mnist_book_imports(code) == {
        "mnist_book.exercises",
        "mnist_book.figures",
        "mnist_book.photos",
        "mnist_book.reading",
    }
