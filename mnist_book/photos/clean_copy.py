"""A copy of a photo directory that ``image_dataset_from_directory`` reads correctly."""

import atexit
import shutil
import tempfile
import warnings
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from helpers.data.directory_layout import list_entries, list_files_recursively, validate_class_layout
from helpers.pictures import decode_image
from mnist_book.photos.classify import convert_to_rgb
from mnist_book.photos.duplicates import (
    MAX_THUMBNAIL_DIFFERENCE,
    Fingerprint,
    compute_fingerprint,
    group_duplicates,
)
from mnist_book.photos.report import Report, escape_unprintable

import numpy as np
from PIL import ImageOps

MIN_CLASS_SIZE = 3  # two training images and one validation image
FOLD_COUNT = 5
MAX_IMAGE_SIZE = 1024
THREAD_COUNT = 4  # each thread may hold a whole decoded photo


class CleanCopy(NamedTuple):
    """Two temporary directories, each with a subdirectory of PNG files for every class."""

    train_directory: Path
    val_directory: Path
    train_counts: dict[str, int]  # by class name, in Keras's order
    original_names: dict[Path, str]  # by the path of the copy


class _Photo(NamedTuple):
    name: Path  # relative to the source directory
    staged_path: Path
    fingerprint: Fingerprint

    @property
    def class_name(self) -> str:
        return escape_unprintable(self.name.parts[0])


def make_clean_copy(
    directory: str | Path,
    image_size: int,
    *,
    seed: int = 0,
    fold: int = 0,
    nested: bool = False,
    max_difference: int = MAX_THUMBNAIL_DIFFERENCE,
) -> CleanCopy:
    """Copy each usable photo once, as an upright RGB square, into a stratified split. Print a report.

    The originals are only read. The copy is deleted when Python exits.

    Args:
        directory: holds one subdirectory of photos for each class.
        image_size: the height and width of each copy, which is a crop of the photo's centre.
        seed: shuffles each class before it is divided into five folds.
        fold: the index of the fold that becomes the validation split.
        nested: accepts a ``directory`` whose classes appear to lie one level further down.
        max_difference: two photos are duplicates only if no pixel of their 16×16 thumbnails differs by more,
            out of 255. Lower it if your classes differ by small details in an otherwise identical scene.

    Raises:
        ValueError: if fewer than two classes have three usable photos each.
    """
    if image_size not in range(1, MAX_IMAGE_SIZE + 1):
        raise ValueError(f"image_size must be an integer from 1 to {MAX_IMAGE_SIZE}, got {image_size!r}")
    if fold not in range(FOLD_COUNT):
        raise ValueError(f"fold must be an integer from 0 to {FOLD_COUNT - 1}, got {fold!r}")
    source_directory = Path(directory).expanduser()
    report = Report()
    class_names, file_names = _list_source_files(source_directory, nested, report)

    output_directory = Path(tempfile.mkdtemp(prefix="mnist-book-photos-"))
    atexit.register(shutil.rmtree, output_directory, ignore_errors=True)
    photos = _stage_photos(source_directory, file_names, output_directory, image_size, report)
    photos = _drop_duplicates(source_directory, photos, max_difference, report)
    photos_by_class = _drop_small_classes(class_names, photos, report)
    clean_copy = _split_photos(photos_by_class, output_directory, seed, fold, report)

    print(report)
    if len(photos_by_class) < 2:
        raise ValueError(
            f"{source_directory}: expected at least 2 subdirectories with {MIN_CLASS_SIZE} usable photos "
            f"each, got {len(photos_by_class)}; the report above gives the causes"
        )
    return clean_copy


def _list_source_files(directory: Path, nested: bool, report: Report) -> tuple[list[str], list[Path]]:
    """Return the names of the class directories, and the relative path of each file in them."""
    paths_by_directory = {}
    for entry in list_entries(directory):
        if entry.is_dir():
            paths_by_directory[entry] = list_files_recursively(entry)
        else:
            report.exclude(Path(entry.name), "is not in a class's subdirectory")
    if not nested:
        validate_class_layout(directory, paths_by_directory)
    file_names = [path.relative_to(directory) for paths in paths_by_directory.values() for path in paths]
    return [path.name for path in paths_by_directory], file_names


def _stage_photos(
    source_directory: Path, names: list[Path], output_directory: Path, image_size: int, report: Report
) -> list[_Photo]:
    # The copies are named by index, since TensorFlow cannot open every name that a file system allows.
    staged_paths = [output_directory / f"{index:06}.png" for index in range(len(names))]
    stage_photo = partial(_stage_photo, source_directory, image_size)
    # The threads set warning filters, which are global. This restores them.
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(THREAD_COUNT) as executor:
        results = list(executor.map(stage_photo, names, staged_paths))

    photos = []
    for name, result in zip(names, results, strict=True):
        if isinstance(result, _Photo):
            photos.append(result)
        else:
            report.exclude(name, result)
    return photos


def _stage_photo(source_directory: Path, image_size: int, name: Path, staged_path: Path) -> _Photo | str:
    """Write the copy of one file, or return the cause for which it cannot be used."""
    path = source_directory / name
    try:
        image = convert_to_rgb(decode_image(path, min_size=image_size))
    except ValueError as error:
        return str(error).removeprefix(f"{path}: ")
    ImageOps.fit(image, (image_size, image_size)).save(staged_path, compress_level=1, icc_profile=None)
    return _Photo(name, staged_path, compute_fingerprint(image))


def _drop_duplicates(
    source_directory: Path, photos: list[_Photo], max_difference: int, report: Report
) -> list[_Photo]:
    """Keep the largest file of each photo, and no file of a photo that is in several classes."""
    distinct_photos = []
    for indices in group_duplicates([photo.fingerprint for photo in photos], max_difference):
        copies = [photos[index] for index in indices]
        largest_copy = max(copies, key=lambda photo: (source_directory / photo.name).stat().st_size)
        if len({photo.class_name for photo in copies}) == 1:
            distinct_photos.append(largest_copy)
            for photo in copies:
                if photo is not largest_copy:
                    report.exclude(photo.name, f"duplicate of {largest_copy.name.as_posix()}")
            continue
        for photo in copies:
            other = next(other for other in copies if other.class_name != photo.class_name)
            report.exclude(photo.name, f"also in another class, as {other.name.as_posix()}")
    return distinct_photos


def _drop_small_classes(
    class_names: list[str], photos: list[_Photo], report: Report
) -> dict[str, list[_Photo]]:
    photos_by_class = defaultdict(list)
    for photo in photos:
        photos_by_class[photo.class_name].append(photo)
    for class_name in map(escape_unprintable, class_names):
        photo_count = len(photos_by_class[class_name])
        if photo_count < MIN_CLASS_SIZE:
            cause = f"a class needs at least {MIN_CLASS_SIZE} usable photos, got {photo_count}"
            report.exclude(Path(class_name), cause)
            del photos_by_class[class_name]
    return dict(sorted(photos_by_class.items()))


def _split_photos(
    photos_by_class: dict[str, list[_Photo]], output_directory: Path, seed: int, fold: int, report: Report
) -> CleanCopy:
    clean_copy = CleanCopy(output_directory / "train", output_directory / "validation", {}, {})
    rng = np.random.default_rng(seed)
    for class_name, photos in photos_by_class.items():
        # A class of under five photos repeats its folds, so that it is always in the validation split.
        is_held_out = rng.permutation(len(photos)) % FOLD_COUNT == fold % len(photos)
        val_count = int(is_held_out.sum())
        for photo, is_val_photo in zip(photos, is_held_out, strict=True):
            split_directory = clean_copy.val_directory if is_val_photo else clean_copy.train_directory
            (split_directory / class_name).mkdir(parents=True, exist_ok=True)
            copy_path = photo.staged_path.move_into(split_directory / class_name)
            clean_copy.original_names[copy_path] = escape_unprintable(photo.name.as_posix())
        clean_copy.train_counts[class_name] = len(photos) - val_count
        report.add_class(class_name, len(photos) - val_count, val_count)
    return clean_copy
