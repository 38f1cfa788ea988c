"""Expected answers for the exercises of Where next."""

from mnist_book.exercises.answer_types import Shape, String
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "shares": Shape(
                (49, 49),
                {
                    (16, 16): "That is for patches of 7×7. There are more of 4×4.",
                    (7, 7): "There are seven patches along each axis.",
                    (49, 16): "That is the shape of the patches. Each token has a weight for each token.",
                },
            )
        },
        2: {"mean_changes": String("no", {"yes": "The outputs change order, but their mean is the same."})},
        3: {
            "shape": Shape(
                (128, 32, 28, 28),
                {
                    (128, 28, 28, 32): "That is TensorFlow's order. PyTorch puts the channels second.",
                    (32, 28, 28): "That is for one image. Give the length of the batch too.",
                },
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
