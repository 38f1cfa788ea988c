"""Expected answers for the exercises of Better and faster."""

from mnist_book.exercises.answer_types import Function, make_number_range, make_random_arrays
from mnist_book.exercises.exercises import Exercises

import numpy as np
from scipy.special import softmax

exercises = Exercises(
    {
        2: {
            "growth_without": make_number_range(
                99, 101, {(0.9, 1.1): "With nothing to rescale them, larger weights give larger logits."}
            ),
            "growth_with": make_number_range(
                0.9, 1.1, {(99, 101): "Call the model with training=True, or it uses its moving averages."}
            ),
        },
        3: {
            "ensemble": Function(
                lambda logits: softmax(logits, axis=2).mean(axis=0),
                [(list(make_random_arrays((4, 10), (4, 10), (4, 10))),)],
                [
                    (
                        lambda logits: softmax(np.mean(logits, axis=0), axis=1),
                        "That averages the logits. Take the softmax first.",
                    ),
                    (
                        lambda logits: softmax(logits, axis=2).sum(axis=0),
                        "That is the sum, and not the mean.",
                    ),
                    (lambda logits: np.mean(logits, axis=0), "Those are still logits."),
                ],
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
