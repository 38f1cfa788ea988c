"""Expected answers for the exercises of Make it yours."""

from mnist_book.exercises.answer_types import String, make_fraction_range
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "score_moves": String("yes", {"no": "No trainable weight changes, but the moving averages do."}),
            "accuracy": make_fraction_range(
                0.9,
                0.965,
                {(0.99, 1): "That is about the score from before. Is batch normalisation still frozen?"},
            ),
        },
        2: {
            "frozen_far_ahead": String("no", {"yes": "Are the images really rotated?"}),
            "fine_tuned": make_fraction_range(
                0.92,
                0.995,
                {
                    (
                        0.2,
                        0.6,
                    ): "That is little better than guessing. Rotate both splits, and label both 0, 1 and 2.",
                    (0.995, 1): "That is the accuracy on upright digits. Are the images really rotated?",
                },
            ),
        },
    }
)
check, solution = exercises.check, exercises.solution
