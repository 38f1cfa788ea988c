"""Expected answers for the exercises of Mistakes."""

from mnist_book.exercises.answer_types import Number
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "get_through": Number(
                15,
                {
                    22: "Those are the mistakes that are caught.",
                    37: "Pass on the images with the lowest confidence, not the highest.",
                },
                total=37,
            )
        },
        2: {
            "images": Number(
                1_200_000,
                {
                    (110, 125): "0.01 points is 0.0001 as a fraction.",
                    (285_000, 315_000): "The margin is two standard errors, not one.",
                },
                tolerance=60_000,
                is_estimate=True,
            )
        },
        3: {
            "always_misread": Number(
                17, {35: "Those are misread by at least one run. Take the intersection."}
            ),
            "with_doubtful_label": Number(
                6, {15: "Those are all the doubtful labels. Count the ones that are always misread."}
            ),
        },
    }
)
check, solution = exercises.check, exercises.solution
