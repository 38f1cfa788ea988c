"""Each check accepts its solution, and rejects blank and incorrect answers. nbval reruns the solutions."""

import re

from mnist_book.exercises import load_exercises
from mnist_book.exercises.answer_types import Array, Bytes, Function, Number, Shape, String
from mnist_book.exercises.exercises import CORRECT_MESSAGE, UNANSWERED_MESSAGE, grade_answer
from tests.book.answer_cases import ANSWER_CASES
from tests.book.test_notebooks import CHAPTERS, NOTEBOOKS, get_output_text
from tools.book.expected_ranges import parse_results

import numpy as np
import pytest

ANSWER_TYPES = {
    f"{chapter} {number} {answer_name}": answer_type
    for chapter in CHAPTERS
    for number, answer_types in load_exercises(chapter).answer_types.items()
    for answer_name, answer_type in answer_types.items()
}
parametrize_answer_types = pytest.mark.parametrize("answer_type", ANSWER_TYPES.values(), ids=ANSWER_TYPES)
# The site's tests type these into its forms.
TEXT_ANSWER_CASES = [
    (key, str(answer), expected_feedback)
    for key, cases in ANSWER_CASES.items()
    for expected_feedback, answers in cases.items()
    for answer in answers
    if isinstance(answer, str | int | float | tuple)
]


def get_tagged_cells(chapter, tag):
    return [cell for cell in NOTEBOOKS[chapter].cells if tag in cell.metadata.get("tags", [])]


def parse_feedback(cells):
    return re.findall(r"^Exercise (\d), (\w+): (.*)", "".join(map(get_output_text, cells)), re.MULTILINE)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_stored_feedback_is_unanswered_for_answer_cells_and_correct_for_solutions(chapter):
    keys = [
        (str(number), answer_name)
        for number, answer_types in load_exercises(chapter).answer_types.items()
        for answer_name in answer_types
    ]
    assert parse_feedback(get_tagged_cells(chapter, "answer")) == [(*key, UNANSWERED_MESSAGE) for key in keys]
    assert parse_feedback(get_tagged_cells(chapter, "solution")) == [(*key, CORRECT_MESSAGE) for key in keys]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_solution_cell_follows_hint_and_is_collapsed(chapter):
    cells = NOTEBOOKS[chapter].cells
    for number, solution in enumerate(get_tagged_cells(chapter, "solution"), start=1):
        assert "<summary>Hint</summary>" in cells[cells.index(solution) - 1].source
        assert solution.source.startswith(f"@solution({number})\n")
        assert solution.metadata.jupyter == {"outputs_hidden": True, "source_hidden": True}


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_answer_cell_lists_names_in_order_of_forms_and_positional_answers(chapter):
    actual = [re.findall(r"(\w+)=", cell.source) for cell in get_tagged_cells(chapter, "answer")]
    assert actual == [list(names) for names in load_exercises(chapter).answer_types.values()]


@pytest.mark.parametrize("key", ANSWER_TYPES)
def test_grade_answer_gives_expected_feedback_for_every_case(key):
    answer_type, cases = ANSWER_TYPES[key], ANSWER_CASES[key]
    assert CORRECT_MESSAGE in cases and len(cases) > 1
    actual_messages = set()
    for expected_feedback, answers in cases.items():
        for answer in answers:
            actual_messages.add(message := grade_answer(answer_type, answer))
            assert expected_feedback in message, answer
    mistakes = answer_type.known_mistakes
    known_messages = mistakes.values() if isinstance(mistakes, dict) else [text for _, text in mistakes]
    assert set(known_messages) <= actual_messages


@parametrize_answer_types
def test_grade_answer_rejects_incorrect_answer_without_raising(answer_type):
    expected = answer_type.expected
    perturbed_answer = {
        Number: lambda: expected - 1.01 * answer_type.tolerance - 1e-3,
        Shape: lambda: (expected[0] + 1, *expected[1:]),
        Bytes: lambda: expected[:-1] + "1",
        String: lambda: expected + "0",
        Array: lambda: expected + 0.01,
        Function: lambda: lambda *arguments: 1.01 * expected(*arguments),
    }[type(answer_type)]()
    invalid_answers = "?", [], [[1, 2], [3]], {"a": 1}, np.nan, 10**400, lambda: 1, lambda *_: None
    for answer in perturbed_answer, *invalid_answers:
        assert grade_answer(answer_type, answer) not in {CORRECT_MESSAGE, UNANSWERED_MESSAGE}


def test_check_reports_unknown_answer_name(capsys):
    load_exercises("the-data").check(2, cuont=69)
    assert capsys.readouterr().out == "Exercise 2 asks for count, not cuont.\n"


@pytest.mark.parametrize(
    ("chapter", "args", "kwargs", "expected_line"),
    [
        ("softmax-regression", (1, 50), {}, "Exercise 1, worst_rate: Right."),
        ("mistakes", (3, 6), {"always_misread": 17}, "Exercise 3, with_doubtful_label: Right."),
        ("where-next", (1, 49, 49), {}, "Those are too many answers. Write check(1, shares=...)."),
        ("the-data", (), {"count": 69}, "Give the exercise's number first, as in check(1, header=...)."),
        ("better-and-faster", (1,), {}, "Exercise 1 has no check. In this chapter, these have one: 2, 3."),
    ],
)
def test_check_prints_feedback_or_usage_for_nonstandard_arguments(
    capsys, chapter, args, kwargs, expected_line
):
    load_exercises(chapter).check(*args, **kwargs)
    assert capsys.readouterr().out.splitlines()[-1] == expected_line


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_band_admits_every_possible_result(name):
    for result in parse_results(NOTEBOOKS[name].cells):
        total = re.search(r"\bof (\d+(?:,\d{3})*)", result.name)
        maximum = "100%" if result.high.endswith("%") else total and total[1]
        assert not (result.low in {"0", "0%"} and result.high == maximum), result
