"""Expected answers for the exercises of The long run."""

from mnist_book.exercises.answer_types import String, make_fraction_range
from mnist_book.exercises.exercises import Exercises

# Finished runs score 99.26% to 99.34%; 98.86% to 99.10% with dropout on; 98.94% to 99.00% after a shift.
MAX_PERTURBED_ACCURACY = 0.992
UNPERTURBED_ACCURACY_RANGE = MAX_PERTURBED_ACCURACY, 0.995

exercises = Exercises(
    {
        1: {
            "repeats": String("no", {"yes": "Dropout draws new units to drop at every call."}),
            "accuracy": make_fraction_range(
                0.984,
                MAX_PERTURBED_ACCURACY,
                {
                    (0.4, 0.6): "Half of the units are dropped, but the rest make up for them.",
                    UNPERTURBED_ACCURACY_RANGE: (
                        "That is about the accuracy with dropout off. "
                        "With it on, give the lowest of three scores."
                    ),
                },
            ),
        },
        2: {
            "holds_at_six": String(
                "no", {"yes": "Try it. The dense layer has only ever seen centred digits."}
            ),
            "accuracy_at_one": make_fraction_range(
                0.98,
                MAX_PERTURBED_ACCURACY,
                {
                    (0, 0.2): "Roll along axis 2. Axis 0 would separate the images from their labels.",
                    UNPERTURBED_ACCURACY_RANGE: (
                        "That is about the accuracy with no shift. Even one pixel adds mistakes."
                    ),
                },
            ),
        },
    }
)
check, solution = exercises.check, exercises.solution
