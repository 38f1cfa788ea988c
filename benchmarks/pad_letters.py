"""The pad's false positive rate on non-digits: ``python -m benchmarks.pad_letters [DIRECTORY]``.

DIRECTORY has a ``labels.csv`` with the columns ``file`` and ``label``. Its single digits are scored too.
"""

import argparse
import contextlib
import csv
from pathlib import Path

from helpers.data import Split, load_mnist
from helpers.models import PRETRAINED_PATH
from helpers.preprocessing import digits_in_file
from helpers.scoring import predict
from tools.models.synthetic import fonts, pen_paths
from tools.models.synthetic.pad import simulate_mouse_drawing

import keras
import numpy as np
from scipy.special import softmax

CONFIDENCE_THRESHOLD = 0.6  # as on the pad
SAMPLES_PER_FONT = 3  # of each character
LETTERS = "ACEFHJKLMNPRUVWXYacdefhjkmnprtuvwxy"  # all but BDGIOQSTZ and bgiloqsz, which resemble digits
# The model was trained on the seen classes, though with other templates, and not on the unseen ones.
SEEN_DOODLE_TEMPLATES = {
    "zigzag": "00 81! 13! 95! 17! 89",
    "heart": "42 20 02 15 49! 85 92 70 42",
    "star": "04 93! 29! 40! 89! 04",
    "spiral": "55 44 35 57 75 52 14 38 88 93 50 10",
}
UNSEEN_DOODLE_TEMPLATES = {
    "arrow": "05 95 | 61 95! 69",
    "face": "50 13 16 59 96 93 50 | 33 34 | 73 74 | 36 57 76",
    "fish": "02 36 67 95 63 34 08! 02",
    "house": "14 19! 99! 94! 50! 14! 94",
    "infinity": "55 23 05 27 55 73 95 77 55",
    "moon": "70 22 15 38 79! 45 70",
    "square": "00 90! 99! 09! 00",
    "tick": "05 39! 90",
}


def render_in_held_out_fonts(rng: np.random.Generator, character: str) -> np.ndarray:
    paths = [
        fonts.get_glyph_points(character, font, True) for font in fonts.load_handwriting_fonts(held_out=True)
    ]
    return np.array([simulate_mouse_drawing(rng, path) for path in SAMPLES_PER_FONT * paths])


def render_doodles(rng: np.random.Generator, template: str) -> np.ndarray:
    return np.array(
        [simulate_mouse_drawing(rng, pen_paths.sample_pen_path(template, rng, 1)) for _ in range(50)]
    )


def generate_outlier_groups() -> dict[str, dict[str, np.ndarray]]:
    rng = np.random.default_rng(1)
    return {
        "letters in held-out fonts": {letter: render_in_held_out_fonts(rng, letter) for letter in LETTERS},
        "doodles of seen classes": {
            name: render_doodles(rng, template) for name, template in SEEN_DOODLE_TEMPLATES.items()
        },
        "doodles of unseen classes": {
            name: render_doodles(rng, template) for name, template in UNSEEN_DOODLE_TEMPLATES.items()
        },
    }


def load_real_digits(directory: Path) -> Split:
    """Return the single digits that the preprocessing segments as one glyph."""
    images, labels = [], []
    for row in csv.DictReader((directory / "labels.csv").read_text(encoding="utf-8").splitlines()):
        with contextlib.suppress(ValueError):  # a rejected image never reaches the model
            if len(row["label"]) == 1 and len(segments := digits_in_file(directory / row["file"])) == 1:
                images.append(segments[0])
                labels.append(int(row["label"]))
    return Split(np.array(images), np.array(labels))


def load_digit_splits(directory: Path | None) -> dict[str, Split]:
    rng = np.random.default_rng(2)
    font_images = np.concatenate([render_in_held_out_fonts(rng, digit) for digit in "0123456789"])
    splits = {
        "MNIST's validation digits": load_mnist().validation,
        "digits in held-out fonts": Split(font_images, np.arange(10).repeat(len(font_images) // 10)),
    }
    return splits | ({"real digits": load_real_digits(directory)} if directory else {})


def print_report(
    model: keras.Model, groups: dict[str, dict[str, np.ndarray]], splits: dict[str, Split]
) -> None:
    def is_confident(logits: np.ndarray) -> np.ndarray:
        return softmax(logits, axis=1).max(axis=1) >= CONFIDENCE_THRESHOLD

    for title, images_by_class in groups.items():
        confident_fractions = {
            class_name: is_confident(predict(model, images, white=1)).mean()
            for class_name, images in images_by_class.items()
        }
        worst_classes = ", ".join(
            f"{class_name} {confident_fractions[class_name]:.0%}"
            for class_name in sorted(confident_fractions, key=lambda name: -confident_fractions[name])[:8]
        )
        print(f"{title}: confident {np.mean(list(confident_fractions.values())):.1%} ({worst_classes})")
    for title, (images, labels) in splits.items():
        logits = predict(model, images, white=1)
        is_correct, is_accepted = logits.argmax(axis=1) == labels, is_confident(logits)
        summary = f"correct {is_correct.mean():.2%}, confident {is_accepted.mean():.2%}"
        summary += f", both {np.mean(is_correct & is_accepted):.2%}"
        print(f"{len(labels):,} {title}: {summary}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", nargs="?", type=Path)
    parser.add_argument("--model", type=Path, default=PRETRAINED_PATH, help="a .keras file to score instead")
    arguments = parser.parse_args()
    print_report(
        keras.saving.load_model(arguments.model),
        generate_outlier_groups(),
        load_digit_splits(arguments.directory),
    )
