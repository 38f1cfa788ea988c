"""The ``--classes`` option, and checking a class directory's order against the model's predictions."""

import csv
import io
import os
import shlex
from contextlib import suppress
from pathlib import Path

from helpers.data import Split
from helpers.data.class_directory_names import decode_class_name
from helpers.data.image_directories import list_class_directories
from helpers.errors import prefix_errors_with_path
from helpers.pictures import open_grey
from helpers.pixel_format import SAMPLE_COUNT, detect_dark_ink

import numpy as np
from PIL import Image
from scipy.optimize import linear_sum_assignment

MIN_IMAGES_PER_CLASS = 8  # to sample, however many classes there are
MIN_REORDERED_FRACTION = 0.75  # of the images of the misplaced classes, which another order must get right


def is_class_directory(classes: str) -> bool:
    return os.path.isdir(classes)  # noqa: PTH112, as Path raises an error for a long list


def parse_classes(classes: str) -> list[str]:
    """Return the names in a comma-separated list, in a file of one a line, or of a directory's classes."""
    if is_class_directory(classes):
        names = [decode_class_name(directory.name) for directory in list_class_directories(Path(classes))]
    elif "," in classes and not os.path.isfile(classes):  # noqa: PTH113
        names = [name.strip() for name in next(csv.reader(classes.splitlines()[:1], skipinitialspace=True))]
    else:
        with prefix_errors_with_path(Path(classes)):
            lines = Path(classes).read_text(encoding="utf-8-sig").splitlines()
        names = [line.strip() for line in lines if line.strip()]
    for name in names:
        if not name or "\t" in name or "\n" in name:
            raise ValueError(f"--classes: a name must not be empty or hold a tab or line break, got {name!r}")
    return names


def read_class_sample(root: Path, image_size: int) -> Split | None:
    """Return some images of each class in light ink, or None if there are none."""
    directories = list_class_directories(root)
    count_per_class = max(MIN_IMAGES_PER_CLASS, SAMPLE_COUNT // len(directories))
    images, labels = [], []
    for label, directory in enumerate(directories):
        for path in sorted(directory.rglob("[!.]*.*"))[:count_per_class]:
            with suppress(ValueError):  # a file that is no image shows nothing about the model
                images.append(open_grey(path).resize((image_size, image_size), Image.Resampling.LANCZOS))
                labels.append(label)
    if not images:
        return None
    pixels = np.array(images)
    return Split(255 - pixels if detect_dark_ink(pixels) else pixels, np.array(labels))


def validate_class_order(class_names: list[str], labels: np.ndarray, predictions: np.ndarray) -> None:
    """Raise ValueError if another order of the classes clearly matches the predictions."""
    confusion = np.zeros((len(class_names), len(class_names)))
    np.add.at(confusion, (labels, predictions), 1)
    tie_breaker = 0.5 / len(class_names) * np.eye(len(class_names))  # so a class moves only for a gain
    classes, outputs = linear_sum_assignment(confusion + tie_breaker, maximize=True)
    is_misplaced = classes != outputs
    reordered_count = confusion[classes, outputs][is_misplaced].sum()
    if is_misplaced.any() and reordered_count >= MIN_REORDERED_FRACTION * confusion[is_misplaced].sum():
        names = _join_names([class_names[label] for label in np.argsort(outputs)])
        raise ValueError(
            f"--classes gives the order {_join_names(class_names)}, but the model's predictions on that "
            f"directory's images contradict it; if it was trained in this order, pass --classes {names}"
        )


def _join_names(names: list[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(names)
    return shlex.quote(text.getvalue())
