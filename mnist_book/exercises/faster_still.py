"""Expected answers for the exercises of Faster still."""

from mnist_book.exercises.answer_types import Function, Number
from mnist_book.exercises.exercises import Exercises

import numpy as np

exercises = Exercises(
    {
        1: {
            "multiplications": Number(
                82_944,
                {
                    576: "Those are the weights. Each is used at every position of the output.",
                    5_184: "That is for one filter, and there are 16.",
                    304_704: "That is for a stride of 1. With a stride of 2, the output is 12×12.",
                },
            )
        },
        2: {"rounds": Number(6, {5: "After five iterations it is still under 0.5."})},
        3: {
            "chances": Function(
                lambda uncertainties: np.interp(uncertainties, [0.12, 0.3], [0.1, 1]),
                [(np.array([0.05, 0.12, 0.2, 0.25, 0.3, 0.7]),)],
                [
                    (
                        lambda uncertainties: (uncertainties - 0.1) / 0.2,
                        "That is the right line. Now clip it to between 0.1 and 1.",
                    ),
                    (
                        lambda uncertainties: np.clip((uncertainties - 0.1) / 0.2, 0, 1),
                        "Even a learned image keeps a probability of 0.1.",
                    ),
                ],
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
