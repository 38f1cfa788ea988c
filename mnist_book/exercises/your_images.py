"""Expected answers for the exercises of Your images."""

from mnist_book.exercises.answer_types import Number, make_count_range, make_fraction_range
from mnist_book.exercises.exercises import Exercises

GIGABYTES_PER_UNIT = {"gb": 1, "gigabyte": 1, "gigabytes": 1, "gib": 2**30 / 1e9, "mb": 1e-3, "bytes": 1e-9}

exercises = Exercises(
    {
        1: {
            "parameters": Number(
                67_165_059,
                {
                    67_163_936: "That leaves out the biases.",
                    268_491_651: "Two poolings divide the height and width by 4.",
                },
            ),
            "gigabytes": Number(
                1.04,
                {(0.25, 0.3): "Each parameter needs four numbers, and each number four bytes."},
                tolerance=0.06,
                units=GIGABYTES_PER_UNIT,
            ),
        },
        2: {
            "overlapping": make_fraction_range(0.93, 1),
            "elsewhere": make_fraction_range(
                0.45,
                0.7,
                {(0.93, 1): "Those tiles must come from a part of the photographs that it has not seen."},
            ),
        },
        3: {
            "threes_of_20": make_count_range(
                17,
                20,
                {
                    (0, 8): (
                        "The model expects light ink on black, from 0 to 1. Divide the pixels by 255, once."
                    )
                },
                total=20,
            )
        },
    }
)
check, solution = exercises.check, exercises.solution
