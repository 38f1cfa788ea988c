"""Reading a directory that contains one subdirectory of images for each class."""

import math
from collections.abc import Sequence
from pathlib import Path

from helpers.data.class_directory_names import decode_class_name, encode_class_name
from helpers.data.class_order import (
    CLASS_ORDER_FILE_NAME,
    read_class_order,
    validate_class_names,
)
from helpers.data.directory_layout import (
    ImagePathsByDirectory,
    list_entries,
    list_files_recursively,
    validate_class_layout,
)
from helpers.data.files import validate_byte_count
from helpers.errors import prefix_errors_with_path
from helpers.pictures import open_colour, open_grey

import numpy as np
from PIL import Image

MAX_SUGGESTED_CLASS_COUNT = 100


def read_image_folders(
    path: str | Path,
    size: int,
    *,
    colour: bool = False,
    nested: bool = False,
    class_names: Sequence[str] | None = None,
    bit_depth: int | None = None,
) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Return greyscale uint8 N×size×size images, their N labels, and the class names that the labels index.

    Each directory in ``path`` is a class, and every image in it or below it belongs to that class.
    An image that is not square is resized without cropping.

    Args:
        colour: return N×size×size×3 RGB images.
        nested: accept a ``path`` whose classes appear to lie one level further down.
        class_names: the directory names in label order. It may include classes that have no directory, so
            pass the training set's names when you read a test set. By default the order is that in
            ``class-order.txt``, which ``SampleCollector`` writes, and without that file it is sorted.
        bit_depth: as in ``open_grey``.

    Raises:
        ValueError: an image is unreadable or in no class, a class is empty, or a directory named by digits
            would get a different label. The message names it.
    """
    root = Path(path).expanduser()
    if not isinstance(size, int | np.integer) or size < 1:
        raise ValueError(f"size must be a positive integer, got {size!r}")
    paths_by_directory = {
        directory: list_files_recursively(directory) for directory in _list_subdirectories(root)
    }
    if not nested:
        validate_class_layout(root, paths_by_directory)

    class_directories = _order_class_directories(root, paths_by_directory, class_names)
    paths, labels = [], []
    for label, directory in enumerate(class_directories):
        image_paths = paths_by_directory.get(directory, [])
        paths += image_paths
        labels += [label] * len(image_paths)
    if not paths:
        raise ValueError(f"{root}: its class directories contain no images")
    shape = [len(paths), int(size), int(size)]
    if colour:
        shape.append(3)
    with prefix_errors_with_path(root):
        validate_byte_count(math.prod(shape), f"the image array at size={size}")
    images = np.empty(shape, np.uint8)
    open_image = open_colour if colour else open_grey
    for index, image_path in enumerate(paths):
        image = open_image(image_path, bit_depth=bit_depth)
        images[index] = np.asarray(image.resize((size, size), Image.Resampling.LANCZOS, reducing_gap=3))
    return images, np.array(labels), [decode_class_name(directory.name) for directory in class_directories]


def list_class_directories(root: Path) -> list[Path]:
    """Return the directory of each class, in label order. That of a recorded class may not exist."""
    directories = _list_subdirectories(root)
    if recorded_names := read_class_order(root):
        return _match_directories(root, directories, recorded_names, CLASS_ORDER_FILE_NAME)
    numbers = [int(directory.name) for directory in directories if directory.name.isdecimal()]
    if numbers != sorted(numbers):
        raise ValueError(
            f"{root}: the class order is ambiguous, as the directory names sort differently as text and as "
            f"numbers; list them in label order, one a line, in {root / CLASS_ORDER_FILE_NAME}"
        )
    return directories


def map_class_directories(directories: Sequence[Path]) -> dict[str, Path]:
    """Return ``directories`` by class name."""
    names = validate_class_names([decode_class_name(directory.name) for directory in directories])
    return dict(zip(names, directories, strict=True))


def _list_subdirectories(root: Path) -> list[Path]:
    entries = list_entries(root)
    if not entries:
        raise ValueError(f"{root}: contains no class directories")
    for entry in entries:
        if not entry.is_dir():
            raise ValueError(f"{entry}: is in no class; path must contain one directory for each class")
    return entries


def _order_class_directories(
    root: Path, paths_by_directory: ImagePathsByDirectory, class_names: Sequence[str] | None
) -> list[Path]:
    directories = list(paths_by_directory)
    if class_names is not None:
        return _match_directories(root, directories, validate_class_names(class_names), "class_names")
    if read_class_order(root):
        return list_class_directories(root)
    for directory in directories:
        if not paths_by_directory[directory]:
            raise ValueError(f"{directory}: this class is empty; add images or remove the directory")
    _validate_numeric_names(root, [directory.name for directory in directories])
    return directories


def _match_directories(
    root: Path, directories: list[Path], class_names: list[str], source: str
) -> list[Path]:
    """Return a path for each class name, provided that every directory is among them."""
    directory_by_name = map_class_directories(directories)
    for name, directory in directory_by_name.items():
        if name not in class_names:
            raise ValueError(
                f"{directory}: is not among the classes in {source}, {class_names}; "
                f"add {name!r} there, or move the directory out of {root}"
            )
    return [directory_by_name.get(name, root / encode_class_name(name)) for name in class_names]


def _validate_numeric_names(root: Path, names: list[str]) -> None:
    for label, name in enumerate(names):
        if name.isdecimal() and int(name) != label:
            raise ValueError(
                f"{root}: directory {name!r} would get label {label}; pass the names of all classes in label "
                f"order, such as class_names={_suggest_class_names(names)}"
            )


def _suggest_class_names(names: list[str]) -> list[str]:
    """Return ``names`` with each number at its own index, if they are all small, distinct numbers."""
    name_by_number = {int(name): name for name in names if name.isdecimal()}
    class_count = max(name_by_number) + 1
    if len(name_by_number) < len(names) or class_count > MAX_SUGGESTED_CLASS_COUNT:
        return names
    return [name_by_number.get(number, str(number)) for number in range(class_count)]
