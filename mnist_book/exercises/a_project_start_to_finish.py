"""Expected answers for the exercises of A project, start to finish."""

from mnist_book.exercises.answer_types import Number, make_fraction_range
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "seen": Number(
                2000, {0: "Compare the images' bytes, as uint8 and with no further axis."}, total=2000
            )
        },
        2: {
            "parameters": Number(
                0, {584: "Those are the second convolution's. What has the addition itself to learn?"}
            )
        },
        3: {
            "recall": make_fraction_range(
                0.65,
                0.9,
                {
                    (0.93, 1): (
                        "Apply the threshold to the softmax, and divide by the images that are 8s, "
                        "not by those predicted as 8s."
                    )
                },
            ),
            "precision": make_fraction_range(
                0.975,
                1,
                {
                    (0.65, 0.9): (
                        "Apply the threshold to the softmax, and divide by the images that are "
                        "predicted as 8s."
                    )
                },
            ),
        },
    }
)
check, solution = exercises.check, exercises.solution
