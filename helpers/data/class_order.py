"""The file that records which label each class directory has."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from helpers.errors import prefix_errors_with_path

CLASS_ORDER_FILE_NAME = "class-order.txt"  # one class name a line, label 0 first


def normalize_name(name: str) -> str:
    """Compose accents and Hangul, which macOS may store decomposed in a directory's name."""
    return unicodedata.normalize("NFC", name)


def validate_class_names(class_names: Sequence[str]) -> list[str]:
    """Return ``class_names`` as a list of distinct strings."""
    if isinstance(class_names, set | frozenset) or not all(isinstance(name, str) for name in class_names):
        raise ValueError(f"class_names must be a sequence of strings, got {class_names!r}")
    names = [normalize_name(str(name)) for name in class_names]
    if len(set(names)) < len(names):
        raise ValueError(f"class names must be distinct, got {names}")
    return names


def read_class_order(root: Path) -> list[str]:
    """Return the class names that are recorded in ``root``, or an empty list if there is no record."""
    path = root / CLASS_ORDER_FILE_NAME
    if not path.exists():
        return []
    with prefix_errors_with_path(path):
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        return validate_class_names([line.strip() for line in lines if line.strip()])


def record_class_order(root: Path, class_names: Sequence[str], directory_names: Sequence[str]) -> None:
    """Record ``class_names`` as the first classes, followed by the rest of ``directory_names``.

    Raises:
        ValueError: if that would change the recorded label of a directory.
    """
    recorded_names = read_class_order(root)
    directory_names = [normalize_name(name) for name in directory_names]
    fixed_labels = {name: label for label, name in enumerate(recorded_names) if name in directory_names}
    fixed_class_count = max(fixed_labels.values(), default=-1) + 1
    later_names = recorded_names[len(class_names) : fixed_class_count]
    new_names = list(dict.fromkeys([*validate_class_names(class_names), *later_names, *directory_names]))

    path = root / CLASS_ORDER_FILE_NAME
    for name, label in fixed_labels.items():
        if new_names.index(name) != label:
            raise ValueError(
                f"{path}: class_names={list(class_names)} would change the label of {name!r} from {label} to "
                f"{new_names.index(name)}; pass class_names={recorded_names}, with any new class at the end. "
                "To renumber the classes, delete this file and retrain your models"
            )
    if new_names != recorded_names:
        temporary_path = root / f".{CLASS_ORDER_FILE_NAME}"  # a full disk must not truncate the record
        temporary_path.write_text("\n".join(new_names) + "\n", encoding="utf-8")
        temporary_path.replace(path)
