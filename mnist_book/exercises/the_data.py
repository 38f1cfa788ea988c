"""Expected answers for the exercises of The data."""

from mnist_book.exercises.answer_types import Bytes, Function, Number, make_fraction_range, make_random_arrays
from mnist_book.exercises.exercises import Exercises

import numpy as np
from scipy.ndimage import center_of_mass


def compute_centre_of_mass(image: np.ndarray) -> np.ndarray:
    return np.array(center_of_mass(image))


exercises = Exercises(
    {
        1: {
            "header": Bytes(
                "00 00 08 01 00 00 27 10",
                {
                    "00 00 08 03 00 00 27 10": "The fourth byte counts the axes, and labels have only one.",
                    "00 00 08 01 10 27 00 00": "The most significant byte of a length comes first.",
                    "00 00 08 01 27 10 00 00": "A length takes four bytes, and its zeros come first.",
                    "00 00 08 01 00 00 ea 60": "That is 60,000, the length of the training file.",
                    "00 00 08 01 00 00 39 16": "Those bytes are in decimal. Write them in hexadecimal.",
                },
            )
        },
        2: {
            "count": Number(
                69,
                {
                    67: "That is for all 60,000 images. Use the training split.",
                    784 - 69: "Those are the pixels that are above 0 in at least one image.",
                },
                total=784,
            )
        },
        3: {
            "centre": Function(
                compute_centre_of_mass,
                [(np.abs(make_random_arrays((28, 28))[0]) * np.arange(28),), (np.eye(5, 8, 2),)],
                [
                    (
                        lambda image: compute_centre_of_mass(image)[::-1],
                        "The axes are swapped. Summing along axis 1 leaves one total for each row.",
                    ),
                    (
                        lambda image: compute_centre_of_mass(image) * image.sum(),
                        "Divide by the total ink, to make each weighted sum a mean.",
                    ),
                    (lambda image: compute_centre_of_mass(image) + 1, "Rows and columns are counted from 0."),
                ],
            )
        },
        4: {
            "accuracy": make_fraction_range(
                0.915,
                0.925,
                {
                    (0.25, 0.4): "The uint8 differences have wrapped around. Scale the images first.",
                    (0.8, 0.815): "That is the accuracy of the ten means. Compare with all 5,000 images.",
                    0.9376: "That is for all the validation images. Use the first 1,000.",
                    0.973: "That is with all the training images. Use the first 5,000.",
                },
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
