"""The reader's model, with its class names and pixel format, as ``read`` and ``share`` take it."""

from pathlib import Path
from typing import NamedTuple

from helpers.errors import prefix_errors_with_path
from helpers.model_inspection import KerasModel, get_class_names, get_image_size, recover_logits, run_model
from helpers.pixel_format import OptionSyntax, PixelFormat, resolve_pixel_format
from helpers.preprocessing import digits_in_file
from helpers.quiet import quietly
from mnist_book.command.class_names import (
    is_class_directory,
    parse_classes,
    read_class_sample,
    validate_class_order,
)
from mnist_book.command.model_file import load_keras_file

import numpy as np
from scipy.special import softmax

COMMAND_SYNTAX = OptionSyntax(white="--white 1 or --white 255", ink="--ink light or --ink dark")


class UserModel(NamedTuple):
    model: KerasModel
    class_names: list[str]
    pixel_format: PixelFormat

    def compute_probabilities(self, glyphs: np.ndarray) -> np.ndarray:
        """Return each class's probability for images in light ink."""
        white, dark_ink = self.pixel_format
        outputs = run_model(self.model, 255 - glyphs if dark_ink else glyphs, white)
        return softmax(recover_logits(outputs), axis=1)


def load_model(path: Path, classes: str | None, ink: str | None, white: int | None = None) -> UserModel:
    """Return the model in the file. ``classes``, ``ink`` and ``white`` are the options of those names.

    Raises:
        ValueError: one line that names the file and the cause.
    """
    class_names = None if classes is None else parse_classes(classes)
    with prefix_errors_with_path(path), quietly():
        model = load_keras_file(path)
        image_size = get_image_size(model)
        class_names = get_class_names(model, class_names)
        sample = (
            read_class_sample(Path(classes), image_size) if classes and is_class_directory(classes) else None
        )
        dark_ink = None if ink is None else ink == "dark"
        pixel_format = resolve_pixel_format(
            model, class_names, white, dark_ink, reference=sample, syntax=COMMAND_SYNTAX
        )
        user_model = UserModel(model, class_names, pixel_format)
        if sample:
            predictions = user_model.compute_probabilities(sample.images).argmax(axis=1)
            validate_class_order(class_names, sample.labels, predictions)
    return user_model


def classify_glyphs(user_model: UserModel, path: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the glyphs in an image of one line, the model's class for each, and its probability."""
    glyphs = digits_in_file(path, get_image_size(user_model.model))
    probabilities = user_model.compute_probabilities(glyphs)
    return glyphs, probabilities.argmax(axis=1), probabilities.max(axis=1)
