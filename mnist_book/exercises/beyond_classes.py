"""Expected answers for the exercises of Beyond classes."""

from mnist_book.exercises.answer_types import Number, make_fraction_range, make_number_range
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "guess": Number(
                10.0,
                {
                    0: "That is right most often, but its one error costs 40 × 40.",
                    20: "That is halfway between the extremes, but 0 comes three times.",
                    300: "That is the least loss. Which prediction gives it?",
                },
            )
        },
        2: {
            "mean_answer": make_number_range(
                17,
                28,
                {
                    90: "That is the true angle, but no training target exceeds 45°.",
                    (-3, 3): "That is for upright digits. Predict on the rotated ones.",
                },
            )
        },
        3: {
            "flagged": make_fraction_range(
                0.68,
                0.82,
                {
                    (
                        0.045,
                        0.055,
                    ): "Take the threshold from the ordinary digits, and compare the rotated ones with it.",
                    (0.18, 0.32): "Those are below the threshold. Count the errors above it.",
                },
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
