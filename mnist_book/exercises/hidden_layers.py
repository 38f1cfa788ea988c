"""Expected answers for the exercises of Hidden layers."""

from mnist_book.exercises.answer_types import Function, Number, make_fraction_range, make_random_arrays
from mnist_book.exercises.exercises import Exercises

import numpy as np


def relu(z: np.ndarray) -> np.ndarray:
    return np.maximum(z, 0)


exercises = Exercises(
    {
        1: {
            "accuracy": make_fraction_range(
                0.9,
                0.93,
                {(0.955, 0.985): "That is a score with the ReLUs. What do three matrices multiply out to?"},
            )
        },
        2: {
            "parameters_moved": Number(
                10,
                {
                    0: "A few do move. Which need no other parameter to pass a gradient to them?",
                    104_938: "That is all of them. A weight whose input is zero gets no gradient.",
                    330: "The last weights have only zeros for inputs, so they stay.",
                    170: "The hidden biases get their gradient through weights that are zero.",
                },
            )
        },
        3: {
            "parameters": Number(
                266_610,
                {
                    266_200: "The biases are forgotten: there is one for each unit.",
                    266_600: "The ten logits have biases too.",
                    267_394: "The pixels are inputs, and have no biases.",
                },
            )
        },
        4: {
            "logits": Function(
                lambda x, W1, b1, W2, b2: relu(x @ W1 + b1) @ W2 + b2,
                [make_random_arrays((5, 784), (784, 32), (32,), (32, 10), (10,))],
                [
                    (lambda x, W1, b1, W2, b2: (x @ W1 + b1) @ W2 + b2, "The ReLU is missing."),
                    (
                        lambda x, W1, b1, W2, b2: relu(relu(x @ W1 + b1) @ W2 + b2),
                        "The logits get no ReLU: they must be free to be negative.",
                    ),
                    (lambda x, W1, b1, W2, b2: relu(x @ W1) @ W2 + b2, "The first bias is forgotten."),
                    (lambda x, W1, b1, W2, b2: relu(x @ W1 + b1) @ W2, "The second bias is forgotten."),
                    (lambda x, W1, b1, W2, b2: relu(x @ W1) @ W2, "Both biases are forgotten."),
                    (
                        lambda x, W1, b1, W2, b2: (relu(x @ W1) + b1) @ W2 + b2,
                        "The bias goes in before the ReLU.",
                    ),
                ],
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
