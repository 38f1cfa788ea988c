"""Listing the files of class directories, and rejecting a tree whose subdirectories are not classes."""

import re
from pathlib import Path

from helpers.errors import prefix_errors_with_path

# Files that operating systems and photo programs create, and annotations. Any other file must be an image.
HIDDEN_NAME_PATTERN = re.compile(r"\..*|__MACOSX|@eaDir", re.IGNORECASE)
IGNORED_FILE_PATTERN = re.compile(
    r"Thumbs\.db|desktop\.ini|Icon\r|README|LICEN[CS]E|.*Zone\.Identifier", re.IGNORECASE
)
IGNORED_SUFFIXES = {".txt", ".md", ".csv", ".json", ".xml", ".xmp", ".aae"}

# Matches train, Testing, val_set and seg-train.
SPLIT_NAME_PATTERN = re.compile(
    r"(.*[-_ ])?(train|test|val|valid|validation|dev)(ing)?([-_ ].*|set|data)?", re.IGNORECASE
)
NESTED_HINT = "or pass nested=True if its subdirectories are the classes"

ImagePathsByDirectory = dict[Path, list[Path]]  # for each class directory, the images in it or below it


def list_files_recursively(directory: Path) -> list[Path]:
    files = []
    for entry in list_entries(directory):
        files += list_files_recursively(entry) if entry.is_dir() else [entry]
    return files


def list_entries(directory: Path) -> list[Path]:
    with prefix_errors_with_path(directory):
        entries = sorted(directory.iterdir(), key=lambda entry: entry.name)  # the same order on every system
    return [entry for entry in entries if not _is_ignored(entry)]


def _is_ignored(entry: Path) -> bool:
    if HIDDEN_NAME_PATTERN.fullmatch(entry.name):
        return True
    if entry.is_dir():
        return False
    return bool(IGNORED_FILE_PATTERN.fullmatch(entry.name)) or entry.suffix.lower() in IGNORED_SUFFIXES


def validate_class_layout(root: Path, paths_by_directory: ImagePathsByDirectory) -> None:
    """Reject a ``root`` whose subdirectories are splits, or hold the class directories further down."""
    _validate_no_duplicate_tree(root, paths_by_directory)
    _validate_class_depth(root, paths_by_directory)
    _validate_not_splits(root, paths_by_directory)


def _list_image_subdirectories(directory: Path, image_paths: list[Path]) -> list[Path]:
    """Return the directories below ``directory`` that contain any of ``image_paths``."""
    return sorted({path.parent for path in image_paths} - {directory})


def _validate_no_duplicate_tree(root: Path, paths_by_directory: ImagePathsByDirectory) -> None:
    """Some archives extract to cat/ and dog/, with animals/cat/ and animals/dog/ beside them."""
    names = {directory.name for directory in paths_by_directory}
    for directory, image_paths in paths_by_directory.items():
        subdirectories = _list_image_subdirectories(directory, image_paths)
        duplicates = [path for path in subdirectories if path.name in names]
        if len(duplicates) > 1:
            raise ValueError(
                f"{root}: contains a second copy of the classes; "
                f"use {duplicates[0].parent}, or move that out of {root.name}, {NESTED_HINT}"
            )


def _validate_class_depth(root: Path, paths_by_directory: ImagePathsByDirectory) -> None:
    """In train/cat/ and train/dog/, the classes are not "train"."""
    nested_directories = []
    flat_directories = []
    for directory, image_paths in paths_by_directory.items():
        if len(_list_image_subdirectories(directory, image_paths)) > 1:
            nested_directories.append(directory)
        if any(path.parent == directory for path in image_paths):
            flat_directories.append(directory)
    nested_splits = [path for path in nested_directories if SPLIT_NAME_PATTERN.fullmatch(path.name)]
    if nested_splits:
        training_splits = [directory for directory in nested_splits if "train" in directory.name.lower()]
        candidate = (training_splits or nested_splits)[0]
    elif nested_directories and not flat_directories:
        candidate = nested_directories[0]
    else:
        return
    suggested_root = _list_image_subdirectories(candidate, paths_by_directory[candidate])[0].parent
    raise ValueError(
        f"{root}: the class directories appear to be nested; pass {suggested_root}, {NESTED_HINT}"
    )


def _validate_not_splits(root: Path, paths_by_directory: ImagePathsByDirectory) -> None:
    names = [directory.name for directory in paths_by_directory]
    if len(names) > 1 and all(SPLIT_NAME_PATTERN.fullmatch(name) for name in names):
        raise ValueError(
            f"{root}: its subdirectories are named like splits; sort the images by class, {NESTED_HINT}"
        )
