"""nbval rejects a notebook with an injected fault."""

import configparser
import os
import re
import subprocess
import sys

from helpers.checks import OUT_OF_RANGE_MESSAGE
from tools import BOOK_DIRECTORY, ROOT
from tools.book.execution import execute_notebook
from tools.book.expected_ranges import get_printed_text
from tools.book.refresh import refresh_notebook

import nbformat
import pytest


def read_code_cells_through(text):
    notebook = nbformat.read(BOOK_DIRECTORY / "softmax-regression.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    last_index = next(index for index, cell in enumerate(cells) if text in cell.source)
    return cells[: last_index + 1]


def set_learning_rate(cells, learning_rate):
    (training_cell,) = (cell for cell in cells if "LEARNING_RATE = 0.5" in cell.source)
    training_cell.source = training_cell.source.replace(
        "LEARNING_RATE = 0.5", f"LEARNING_RATE = {learning_rate}"
    )


def assert_only_the_last_cell_fails(cells, directory, *expected_messages):
    path = directory / "faulty.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-p", "conftest", path]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    result = subprocess.run(command, cwd=directory, env=environment, capture_output=True, encoding="utf-8")
    assert result.returncode == 1
    assert f"1 failed, {len(cells) - 1} passed" in result.stdout
    assert f"Cell {len(cells) - 1}: " in result.stdout
    assert all(expected_message in result.stdout for expected_message in expected_messages)


def test_nbval_and_refresh_reject_wrong_learning_rate(tmp_path, capsys):
    cells = read_code_cells_through("test accuracy")
    set_learning_rate(cells, 0.05)
    assert_only_the_last_cell_fails(cells, tmp_path, "Cell outputs differ", OUT_OF_RANGE_MESSAGE)

    original_bytes = (tmp_path / "faulty.ipynb").read_bytes()
    assert not refresh_notebook(tmp_path / "faulty.ipynb")
    assert (tmp_path / "faulty.ipynb").read_bytes() == original_bytes
    assert re.search(r"(?s)not stored.*\n +test accuracy ≈ (88|89|90)\.", capsys.readouterr().out)


def test_keras_comparison_at_learning_rate_50_matches_first_step_and_explains_divergence():
    cells = read_code_cells_through("agree after one step")
    set_learning_rate(cells, 50)
    execute_notebook(notebook := nbformat.v4.new_notebook(cells=cells))
    output = get_printed_text(notebook.cells[-1:])
    assert "as expected, the weights agree after one step" in output
    assert "they differ: rounding errors have grown" in output


def test_nbval_rejects_missing_rescaling_despite_masked_keras_log(tmp_path):
    imports, *_, program, accuracy_check = read_code_cells_through("accuracy of the whole program")
    program.source = program.source.replace("layers.Rescaling(1 / 255),", "")
    cells = [imports, program, accuracy_check]
    assert_only_the_last_cell_fails(cells, tmp_path, "Cell outputs differ", OUT_OF_RANGE_MESSAGE)


def test_nbval_rejects_modified_stored_shape(tmp_path):
    cells = read_code_cells_through('print("logits"')
    (output,) = cells[-1].outputs
    output.text = output.text.replace("logits (100, 10)", "logits (100, 11)")
    assert_only_the_last_cell_fails(cells, tmp_path, "Cell outputs differ")


@pytest.mark.parametrize(
    ("upper_bound", "expected_message"),
    [("92.6%", "A stored result is outside its band"), ("100%", "Cell outputs differ")],
)
def test_nbval_rejects_modified_stored_score_even_with_matching_range(
    tmp_path, upper_bound, expected_message
):
    cells = read_code_cells_through("test accuracy")
    (output,) = cells[-1].outputs
    output.text = re.sub(r"≈ [\d.]+%", "≈ 99.87%", output.text).replace("92.6%", upper_bound)
    assert_only_the_last_cell_fails(cells, tmp_path, expected_message)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("test accuracy ≈ 91.80%", "test accuracy MEASURED%"),
        ("loss at step 10 ≈   20,335.5", "loss at step 10 MEASURED"),
        ("mistakes ≈ 82 of 10,000", "mistakes MEASURED of 10,000"),
        ("error ≈ 3e-07, shape (None, 10)", "error MEASURED, shape (None, 10)"),
        ("loss ≈ nan", "loss ≈ nan"),
        ("860/860 - 31s - 36ms/step - loss: 0.1181 - val_loss: 9.1e-04", "860/860 - MEASURED"),
        ("550/550 - 1s - 950us/step - loss: nan", "550/550 - MEASURED - loss: nan"),
        ("oak: 6 of 7 correct, 95% interval 49% to 97%", "oak: MEASURED of 7 correct"),
        ("mistakes: 1\n  1. oak/25.jpg → beech\nnext", "mistakes: MEASURED\nnext"),
        ("unlike them; otherwise oak, with probability 50%", "unlike them; otherwise MEASURED"),
        ("3,274,634 parameters, 98.1% in one layer", "3,274,634 parameters, 98.1% in one layer"),
    ],
)
def test_sanitize_rules_mask_only_measured_values(text, expected):
    rules = configparser.ConfigParser(interpolation=None)
    rules.read(ROOT / "tests" / "sanitize.cfg", encoding="ascii")
    for name in rules.sections():
        text = re.sub(rules[name]["regex"], rules[name]["replace"], text)
    assert text == expected
