"""Expected answers for the exercises of A CNN, shape by shape."""

from mnist_book.exercises.answer_types import Number, Shape
from mnist_book.exercises.exercises import Exercises

exercises = Exercises(
    {
        1: {
            "pool2": Shape(
                (4, 4, 64),
                {
                    (8, 8, 64): "The second pooling is missing.",
                    (5, 5, 64): "Both convolutions take 4 off the height and width.",
                    (6, 6, 64): "The second convolution takes 4 off the height and width too.",
                    (7, 7, 64): "That is with same padding.",
                },
            ),
            "flattened": Number(
                1024,
                {
                    16: "Count all 64 channels.",
                    3136: "That is with same padding.",
                    4096: "The second pooling is missing.",
                },
            ),
        },
        2: {
            "parameters": Number(
                16_833_411,
                {
                    16_832_288: "The biases are forgotten.",
                    16_840_586: "There are three classes now, not ten.",
                    3_267_459: "The feature maps that reach the dense layer are no longer 7×7.",
                },
            )
        },
        3: {
            "width": Number(
                16,
                {
                    28: "Work backwards, so begin with the second pooling.",
                    14: "That is the receptive field of conv2. There is one more pooling.",
                    12: "The first convolution adds 4 more.",
                },
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
