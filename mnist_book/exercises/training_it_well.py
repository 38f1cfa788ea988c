"""Expected answers for the exercises of Training it well."""

from mnist_book.exercises.answer_types import Number, make_fraction_range, make_number_range
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "first_loss": Number(
                2.303,
                {
                    0: "Zero logits do not give a loss of zero. What probability does each digit get?",
                    0.1: "That is each digit's probability. The loss is minus its logarithm.",
                    1: "That is with a logarithm to base 10. The loss uses the natural logarithm.",
                },
                tolerance=0.01,
            )
        },
        2: {
            "chance": make_fraction_range(
                0.115,
                0.125,
                {
                    0.9: "That is the probability for one image. All twenty must be correct.",
                    0.878: "That is the probability of at least one mistake.",
                },
            )
        },
        3: {
            "times_smaller": make_number_range(
                8.5,
                11.5,
                {
                    100: "The batch is a hundred times as large, but the error falls more slowly.",
                    (0.08, 0.12): "That is the ratio upside down. Divide the larger error by the smaller.",
                },
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
