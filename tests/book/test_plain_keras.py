"""What a reader learns to type on the main path is NumPy, TensorFlow and Keras."""

import ast
import re
import subprocess
import sys

from tests.book.test_notebooks import MAIN_PATH, get_cells, get_tags
from tools.book.expected_ranges import get_printed_text

import pytest

ALLOWED_MODULES = {"checks", "data", "diagrams", "pictures", "plots", "preprocessing", "quiet", "widgets"}
ALLOWED_NAMES = {"helpers.models.load_pretrained", "helpers.training.train_recipe"}


def find_helpers_imports(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "helpers":
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("name", MAIN_PATH)
def test_chapter_does_not_train_or_score_through_helpers(name):
    imported = {
        imported_name for cell in get_cells(name) for imported_name in find_helpers_imports(cell.source)
    }
    assert imported
    assert {
        imported_name
        for imported_name in imported - ALLOWED_NAMES
        if imported_name.split(".")[1] not in ALLOWED_MODULES
    } == set()


@pytest.mark.parametrize(
    ("name", "calls", "min_accuracy"),
    [
        ("softmax-regression", "compile fit evaluate", 0.85),
        ("a-cnn-shape-by-shape", "compile fit evaluate save load_model predict", 0.95),
    ],
)
def test_whole_program_runs_with_keras_datasets_and_without_helpers(name, calls, min_accuracy, tmp_path):
    (program,) = (cell for cell in get_cells(name) if "program" in get_tags(cell))
    assert list(find_helpers_imports(program.source)) == ["helpers.data.load_mnist"]
    assert all(f".{call}(" in program.source for call in calls.split())
    assert get_printed_text([program])

    prose = "\n".join(cell.source for cell in get_cells(name, "markdown"))
    (replacement,) = re.findall(r"^.* = keras\.datasets\.mnist\.load_data\(\)$", prose, re.MULTILINE)
    source = program.source.replace("from helpers.data import load_mnist", "")
    source = re.sub(r"(?m)^.* = load_mnist\(\)$", replacement, source)
    # Part of the bundled copy replaces the download. nbval holds each program's score on all the images.
    setup = """
from helpers.data import load_mnist
import keras
train, validation, test = load_mnist()
pairs = tuple(array[:20_000] for array in train), tuple(array[:3000] for array in test)
keras.datasets.mnist.load_data = lambda pairs=pairs: pairs
del load_mnist, keras, train, validation, test, pairs
"""
    score = "\nprint(model.evaluate(x_test, y_test, verbose=0)[1])"
    command = [sys.executable, "-X", "utf8", "-c", setup + source + score]
    output = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert float(output.split()[-1]) > min_accuracy
