"""Expected answers for the exercises of Backpropagation by hand."""

from mnist_book.exercises.answer_types import Function, Number, Shape, make_random_arrays
from mnist_book.exercises.exercises import Exercises

import numpy as np
from scipy.special import expit

OUTPUT_GRADIENT, PRE_ACTIVATIONS = make_random_arrays((4, 6), (4, 6))


def upsample_blocks(values: np.ndarray) -> np.ndarray:
    return np.kron(values, np.ones((2, 2)))


exercises = Exercises(
    {
        1: {
            "dW": Shape((300, 100), {(64, 100): "That is the shape of dz. The batch is summed away."}),
            "dx": Shape(
                (64, 300),
                {
                    (64, 100): "That is the shape of the output. dx goes back to the input.",
                    (300,): "That is for one vector. dx has a row for each, so give the batch too.",
                },
            ),
        },
        2: {
            "passes": Number(
                2 * 101_770,
                {
                    101_770: "Finite differences move each parameter both up and down.",
                    2 * 101_632: "The biases need gradients too.",
                },
                tolerance=1,
            )
        },
        3: {
            "backward": Function(
                lambda dh, h: dh * h * (1 - h),
                [(OUTPUT_GRADIENT, expit(PRE_ACTIVATIONS))],
                [
                    (
                        lambda dh, h: h * (1 - h),
                        "That is the sigmoid's local derivative. The chain rule multiplies it by dh.",
                    ),
                    (
                        lambda dh, h: dh * expit(h) * (1 - expit(h)),
                        "h has been through the sigmoid already. Do not apply it again.",
                    ),
                    (lambda dh, h: dh * (h > 0), "That is the rule for a ReLU."),
                ],
            ),
            "largest_share": Number(
                0.25, {0.5: "That is the h at which the derivative is largest."}, 0.005, is_fraction=True
            ),
        },
        4: {
            "backward": Function(
                lambda d_output: upsample_blocks(d_output) / 4,
                [make_random_arrays((3, 3))],
                [
                    (upsample_blocks, "Each pixel makes up only a quarter of its block's mean."),
                    (
                        lambda d_output: np.tile(d_output, (2, 2)) / 4,
                        "That repeats the whole array. Repeat each value, to fill its own block.",
                    ),
                ],
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
