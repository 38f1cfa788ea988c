"""Expected answers for the exercises of Saving and scaling."""

from mnist_book.exercises.answer_types import Number, String
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "same_end": String(
                "no", {"yes": "The weights are the same at first. What else did the checkpoint hold?"}
            )
        },
        2: {
            "fewest_bits": Number(
                4, {8: "Fewer will do.", 2: "That leaves three values, and most weights become zero."}
            )
        },
        3: {
            "batch": Number(
                25_159,
                {(190, 200): "That is with the fast link. Use a bandwidth of 125e6."},
                tolerance=1000,
                is_estimate=True,
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
