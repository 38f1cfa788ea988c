"""Expected answers for the exercises of Convolution and pooling."""

from mnist_book.exercises.answer_types import Array, Number, Shape, String
from mnist_book.exercises.exercises import Exercises

import numpy as np

SHIFT_RIGHT_KERNEL = np.array([[0, 0, 0], [1, 0, 0], [0, 0, 0]])

exercises = Exercises(
    {
        1: {
            "last_shape": Shape(
                (6, 6, 24),
                {
                    (5, 5, 24): "The last convolution has same padding.",
                    (12, 12, 24): "The last convolution has a stride of 2.",
                    (7, 7, 24): "The first convolution has no padding, so it trims the image.",
                },
            ),
            "parameters": Number(
                3896,
                {
                    3856: "The biases are forgotten: there is one for each filter.",
                    656: "Each filter of the last layer spans all 16 channels.",
                    3480: "That is the last layer alone.",
                },
            ),
        },
        2: {
            "kernel": Array(
                SHIFT_RIGHT_KERNEL,
                [
                    (
                        np.fliplr(SHIFT_RIGHT_KERNEL),
                        "That shifts it to the left. Each output must copy its left-hand neighbour.",
                    ),
                    (SHIFT_RIGHT_KERNEL.T, "The axes are swapped: that shifts it down."),
                    (np.flipud(SHIFT_RIGHT_KERNEL.T), "That shifts it up."),
                ],
            )
        },
        3: {
            "pooled_follows_two": String(
                "yes",
                {"no": "Two pixels are exactly one block of 2×2, so the same values share each window."},
            ),
            "pooled_follows_one": String(
                "no", {"yes": "After a shift of one pixel, other values share each window."}
            ),
        },
        4: {
            "side": Number(
                5,
                {
                    3: "That is the receptive field of one kernel.",
                    6: "Each kernel adds one pixel in every direction: 1, then 3, and so on.",
                    9: "The second kernel's windows overlap in the input.",
                },
            ),
            "weights": Number(25, {18: "That is what the two small kernels have."}),
        },
    }
)
check, solution = exercises.check, exercises.solution
