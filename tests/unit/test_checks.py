from helpers.checks import OUT_OF_RANGE_MESSAGE, expect, expect_that
from tools.book.expected_ranges import find_out_of_range_lines

import pytest
from nbformat.v4 import new_code_cell, new_output


def find_failed_lines(text):
    return find_out_of_range_lines([new_code_cell(outputs=[new_output("stream", text=text)])])


@pytest.mark.parametrize(
    ("arguments", "expected_line"),
    [
        ((0.9187, 0.908, 0.926), "≈ 91.87% (expected 90.8% to 92.6%)"),
        ((0.92604, 0.908, 0.926), "≈ 92.60% (expected 90.8% to 92.6%)"),
        ((68772.4, 10_000, 100_000, ",.0f"), "≈ 68,772 (expected 10,000 to 100,000)"),
        ((-0.004, -0.03, 0.03, ".3f"), "≈ -0.004 (expected -0.03 to 0.03)"),
        ((4e-8, 1e-9, 1e-6, ".0e"), "≈ 4e-08 (expected 1e-09 to 1e-06)"),
    ],
)
def test_expect_prints_one_line_for_value_in_range(capsys, arguments, expected_line):
    expect("score", *arguments)
    output = capsys.readouterr().out
    assert output == f"score {expected_line}\n"
    assert find_failed_lines(output) == []


@pytest.mark.parametrize("value", [0.9079, 0.9261, float("nan"), float("inf")])
def test_expect_prints_extra_line_for_value_out_of_range(capsys, value):
    expect("score", value, 0.908, 0.926)
    result_line, message = capsys.readouterr().out.splitlines()
    assert message.strip() == OUT_OF_RANGE_MESSAGE
    assert find_failed_lines(f"{result_line}\n{message}\n") == find_failed_lines(result_line) == [result_line]


def test_expect_that_reports_true_and_false_claims(capsys):
    expect_that("two is more", 2 > 1)
    assert capsys.readouterr().out == "as expected, two is more\n"
    expect_that("one is more", 1 > 2)
    assert find_failed_lines(capsys.readouterr().out) == ["expected, but not so here: one is more"]
