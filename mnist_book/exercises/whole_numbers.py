"""Expected answers for the exercises of Whole numbers."""

from mnist_book.exercises.answer_types import Number, make_fraction_range
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "texts": Number(
                9,
                {27: "Those are the paths. Many collapse to the same text.", 8: "The empty text counts too."},
            ),
            "chance_of_44": make_fraction_range(
                0.0295, 0.0305, {0.018: "The path 444 collapses to a single 4. A repeat needs a blank in it."}
            ),
        },
        2: {
            "read_whole": make_fraction_range(
                0.6, 0.88, {1: "All four parts must be correct, so the accuracy falls."}
            )
        },
        3: {
            "wrong_among_kept": make_fraction_range(
                0, 0.07, {(0.18, 0.42): "That is the less confident half."}
            ),
            "wrong_among_rest": make_fraction_range(
                0.18, 0.42, {(0, 0.07): "That is the more confident half."}
            ),
        },
    }
)
check, solution = exercises.check, exercises.solution
