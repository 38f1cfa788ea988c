"""Selecting the label column and the pixel columns of a CSV file."""

import re
from statistics import mode
from typing import NamedTuple

import numpy as np

PIXEL_COUNT = 784
LABEL_COLUMN_NAMES = {"label", "labels", "class", "target", "digit", "y"}
INDEX_COLUMN_STEMS = {"id", "imageid", "index", "unnamed"}

# A small file may hold one image of each class. In a longer one, distinct values are row identifiers.
MAX_DISTINCT_ROW_COUNT = 10
MAX_DISTINCT_NAMED_ROW_COUNT = 100  # if the header names the column as the labels


class Columns(NamedTuple):
    """Column indices in the file."""

    label_index: int | None
    pixel_indices: list[int]  # in pixel order
    is_label_named: bool = False


def select_columns(names: list[str], label_column: str | int | None) -> Columns:
    """Take the label from ``label_column``, or else the header, or else the first of 785 columns."""
    label_index = _find_named_label(names) if label_column is None else _resolve_column(names, label_column)
    indices = [index for index, name in enumerate(names) if not _is_index_column(name, index)]
    indices = [index for index in indices if index != label_index]
    pixel_stem = mode(_get_stem(name) for name in names)
    pixel_like_indices = [index for index in indices if _get_stem(names[index]) == pixel_stem]
    other_names = [names[index] for index in indices if _get_stem(names[index]) != pixel_stem]

    if label_index is not None:
        if len(pixel_like_indices) == PIXEL_COUNT:
            indices = pixel_like_indices  # any other column is an annotation
        if len(indices) != PIXEL_COUNT:
            raise ValueError(f"expected {PIXEL_COUNT} pixel columns beside the label, got {len(indices)}")
        return Columns(label_index, _sort_pixel_columns(indices, names), is_label_named=True)

    if 0 < len(other_names) < len(pixel_like_indices):
        raise ValueError(
            f"column {other_names[0]!r} is named unlike the pixels; if it holds the labels, pass "
            f"label_column={other_names[0]!r}, and otherwise rename it 'id'"
        )
    indices = _sort_pixel_columns(indices, names)
    if len(indices) == PIXEL_COUNT + 1:
        return Columns(indices[0], indices[1:])
    if len(indices) != PIXEL_COUNT:
        raise ValueError(f"expected {PIXEL_COUNT} pixel columns and an optional label, got {len(indices)}")
    return Columns(None, indices)


def _get_stem(name: str) -> str:
    """Keep only the letters of ``name``, so that pixel_0 and Pixel783 have the same stem."""
    return re.sub(r"[\W\d_]", "", name).lower()


def _is_index_column(name: str, index: int) -> bool:
    is_unnamed_leading_column = not name and index <= 1  # as pandas and R write their index
    return is_unnamed_leading_column or _get_stem(name) in INDEX_COLUMN_STEMS


def _find_named_label(names: list[str]) -> int | None:
    indices = [index for index, name in enumerate(names) if name.lower() == "label"]
    indices = indices or [index for index, name in enumerate(names) if name.lower() in LABEL_COLUMN_NAMES]
    if len(indices) > 1:
        raise ValueError(
            f"columns {names[indices[0]]!r} and {names[indices[1]]!r} could each hold the labels; "
            f"pass label_column={indices[0]} or label_column={indices[1]}"
        )
    return indices[0] if indices else None


def _resolve_column(names: list[str], label_column: str | int) -> int:
    if isinstance(label_column, str) and names.count(label_column) == 1:
        return names.index(label_column)
    is_integer = isinstance(label_column, int | np.integer) and not isinstance(label_column, bool)
    if is_integer and label_column in range(-len(names), len(names)):
        return int(label_column) % len(names)
    raise ValueError(
        "label_column must be the name of one column in the header, or an index from "
        f"{-len(names)} to {len(names) - 1}, got {label_column!r}"
    )


def _sort_pixel_columns(indices: list[int], names: list[str]) -> list[int]:
    """Sort by the numbers in the names, since a lexicographic sort puts pixel_10 before pixel_2."""
    numbers_by_index = {}
    for index in indices:
        numbers_by_index[index] = [int(digits) for digits in re.findall(r"[0-9]+", names[index])]
    number_counts = {len(numbers) for numbers in numbers_by_index.values()}
    pixel_names = [names[index] for index in indices]

    has_one_number_per_name = number_counts == {1}
    # A name such as 10x1 may give the row or the column first, so only a lexicographic sort is undone.
    is_sorted_by_name = 0 not in number_counts and pixel_names == sorted(pixel_names)
    if has_one_number_per_name or is_sorted_by_name:
        return sorted(indices, key=lambda index: numbers_by_index[index])
    return indices


def validate_label_values(labels: np.ndarray, columns: Columns) -> None:
    """Reject values that are row identifiers or, in an unnamed column, a background pixel."""
    row_count = len(labels)
    distinct_count = len(np.unique(labels))
    max_row_count = MAX_DISTINCT_NAMED_ROW_COUNT if columns.is_label_named else MAX_DISTINCT_ROW_COUNT
    if distinct_count == row_count > max_row_count:
        raise ValueError(
            f"the label column has {row_count} distinct values in {row_count} rows; if it is an index, "
            f"name it 'id' in a header, and if it holds labels, pass label_column={columns.label_index}"
        )
    if distinct_count == 1 < row_count and not columns.is_label_named:
        raise ValueError(
            f"the first column is {labels[0]} in all {row_count:,} rows; if the labels are last, pass "
            f"label_column=-1, and if there is only one class, pass label_column={columns.label_index}"
        )
