"""Expected answers for the exercises of Softmax regression."""

from functools import partial

from mnist_book.exercises.answer_types import Function, Number, make_fraction_range, make_random_arrays
from mnist_book.exercises.exercises import Exercises

import numpy as np
from scipy.special import softmax

INPUTS, WEIGHTS, BIASES = make_random_arrays((4, 784), (784, 10), (10,))
INPUTS /= 28  # for logits of about 1


def compute_unstable_softmax(
    x: np.ndarray, W: np.ndarray, b: np.ndarray, *, subtract_max: bool = False
) -> np.ndarray:
    logits = x @ W + b
    exponentials = np.exp(logits - logits.max() if subtract_max else logits)
    return exponentials / exponentials.sum(axis=1, keepdims=True)


exercises = Exercises(
    {
        1: {
            "worst_rate": Number(
                50.0,
                {
                    0.005: "That run has not converged yet. Another has a loss above ln 10.",
                    0.5: "That one has the lowest loss.",
                },
            )
        },
        2: {
            "accuracy": make_fraction_range(
                0.905,
                0.935,
                {(0, 0.2): "The model does not have to guess. Are both splits shuffled in the same way?"},
            )
        },
        3: {
            "probabilities": Function(
                lambda x, W, b: softmax(x @ W + b, axis=1),
                [(INPUTS, WEIGHTS, BIASES), (1000 * INPUTS, WEIGHTS, BIASES)],
                [
                    (lambda x, W, b: softmax(x @ W, axis=1), "The bias is forgotten."),
                    (
                        lambda x, W, b: softmax(x @ W + b, axis=0),
                        "The columns add up to 1, where the rows should. Sum along the other axis.",
                    ),
                    (
                        lambda x, W, b: softmax(x @ W + b),
                        "The whole array adds up to 1, where each row should. Give the sum an axis.",
                    ),
                    (lambda x, W, b: x @ W + b, "Those are the logits. They still need the softmax."),
                    (
                        compute_unstable_softmax,
                        "Large logits give NaN. Subtract each row's largest logit first.",
                    ),
                    (
                        partial(compute_unstable_softmax, subtract_max=True),
                        "Some rows give NaN. Subtract each row's own largest logit, not the whole array's.",
                    ),
                ],
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
