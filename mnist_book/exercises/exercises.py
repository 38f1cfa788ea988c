"""One chapter's exercises, with the ``check`` and ``solution`` that its notebook calls."""

from collections.abc import Callable, Mapping

from mnist_book.exercises.answer_types import AnswerType, UnansweredError

import numpy as np
from IPython import get_ipython

CORRECT_MESSAGE = "Right."
UNANSWERED_MESSAGE = "Not tried yet. Put your answer in place of the dots."


def grade_answer(answer_type: AnswerType, answer: object) -> str:
    is_blank = isinstance(answer, str) and answer.strip() in {"", "..."}
    if is_blank or answer is ... or answer is None:
        return UNANSWERED_MESSAGE
    try:
        return answer_type.get_error_message(answer) or CORRECT_MESSAGE
    except UnansweredError:
        return UNANSWERED_MESSAGE


def is_interactive_session() -> bool:
    """Interactive Jupyter front ends set ``allow_stdin``. nbval and the tools that store outputs do not."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel is not None and bool(kernel.get_parent()["content"].get("allow_stdin"))


class Exercises:
    """``answer_types`` maps each exercise's number to its answer types, by answer name."""

    def __init__(self, answer_types: Mapping[int, Mapping[str, AnswerType]]) -> None:
        self.answer_types = answer_types

    def check(self, number: object = None, /, *positional_answers: object, **answers: object) -> None:
        """Print the feedback for each answer of exercise ``number``: unanswered, correct, or its error.

        ``positional_answers`` fill the remaining answer names, in the order of the exercise's cell.
        """
        if not isinstance(number, int | np.integer):
            print(f"Give the exercise's number first, as in {self._format_usage(min(self.answer_types))}.")
            return
        number = int(number)
        if number not in self.answer_types:
            valid_numbers = ", ".join(map(str, self.answer_types))
            print(f"Exercise {number} has no check. In this chapter, these have one: {valid_numbers}.")
            return
        answer_types = self.answer_types[number]
        if unknown_names := answers.keys() - answer_types.keys():
            print(f"Exercise {number} asks for {' and '.join(answer_types)}, not {min(unknown_names)}.")
        elif len(positional_answers) + len(answers) > len(answer_types):
            print(f"Those are too many answers. Write {self._format_usage(number)}.")
        else:
            remaining_names = [name for name in answer_types if name not in answers]
            answers.update(zip(remaining_names, positional_answers, strict=False))
            for name, answer_type in answer_types.items():
                print(f"Exercise {number}, {name}: {grade_answer(answer_type, answers.get(name))}")

    def _format_usage(self, number: int) -> str:
        arguments = ", ".join(f"{name}=..." for name in self.answer_types[number])
        return f"check({number}, {arguments})"

    def solution(self, number: int, *, show: bool = False) -> Callable[[Callable], None]:
        """Run the decorated function, and check the answers that it returns.

        In an interactive session it runs only with ``show=True``.
        """

        def run_solution(compute_answers: Callable[[], dict | None]) -> None:
            if is_interactive_session() and not show:
                print(f"To run this solution, unfold it and write @solution({number}, show=True).")
                return
            print(f"Solution {number}")  # JupyterLab shows the first line of a collapsed output
            answers = compute_answers()
            if number in self.answer_types:
                self.check(number, **answers or {})

        return run_solution
