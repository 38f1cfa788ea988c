"""Expected answers for the exercises of Your handwriting."""

from mnist_book.exercises.answer_types import Number, String, make_count_range
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "digit": Number(
                1, dict.fromkeys((0, 2, 3, 4, 5, 6, 7, 8, 9), "That one is nearly square already.")
            )
        },
        2: {
            "one_level_suits": String(
                "no", {"yes": "Look at the 0 at the lowest threshold, and at the 4 at the highest."}
            )
        },
        3: {
            "answers_changed": make_count_range(0, 2, {199: "Those are the predictions that stay the same."})
        },
    }
)
check, solution = exercises.check, exercises.solution
