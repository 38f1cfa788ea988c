"""Expected answers for the exercises of Looking inside."""

from mnist_book.exercises.answer_types import make_count_range, make_fraction_range, make_number_range
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "last_loss": make_number_range(
                2, 2.4, {(0, 0.6): "That is the loss of a run that learned. Use a learning rate of 0.00001."}
            ),
            "dead_units": make_count_range(
                0, 15, {(17, 32): "That is the run at the high learning rate. Read the logs of the new one."}
            ),
        },
        2: {
            "neighbours_agree": make_fraction_range(
                0.05, 0.16, {(0.92, 0.98): "That is the map of the hidden layer. Use the noise."}
            )
        },
        3: {
            "misread": make_count_range(
                12,
                65,
                {(1024 - 65, 1024 - 12): "Those are the images that were classified correctly."},
                total=1024,
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
