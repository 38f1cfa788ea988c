"""Blobs, the connected components of a mask, and their bounding boxes."""

import numpy as np
from scipy import ndimage


class Blob:
    """A set of pixels, as row and column indices, and its inclusive bounding box."""

    def __init__(self, rows: np.ndarray, columns: np.ndarray) -> None:
        self.rows = rows
        self.columns = columns
        self.area = len(rows)
        self.top = int(rows.min())
        self.bottom = int(rows.max())
        self.left = int(columns.min())
        self.right = int(columns.max())
        self.height = self.bottom - self.top + 1
        self.width = self.right - self.left + 1

    def get_values(self, image: np.ndarray) -> np.ndarray:
        return image[self.rows, self.columns]

    def compute_vertical_overlap(self, other: Blob) -> int:
        """Return the number of rows in both bounding boxes, which is negative if there is a gap."""
        return min(self.bottom, other.bottom) - max(self.top, other.top) + 1

    def compute_horizontal_overlap(self, other: Blob) -> int:
        return min(self.right, other.right) - max(self.left, other.left) + 1

    def compute_gap(self, other: Blob) -> int:
        """Return the distance between the two bounding boxes, which is negative if they overlap."""
        return -min(self.compute_vertical_overlap(other), self.compute_horizontal_overlap(other))

    def contains_box(self, other: Blob) -> bool:
        is_inside_vertically = self.top < other.top and other.bottom < self.bottom
        is_inside_horizontally = self.left < other.left and other.right < self.right
        return is_inside_vertically and is_inside_horizontally


def find_blobs(mask: np.ndarray) -> list[Blob]:
    """Return the 8-connected components of ``mask``."""
    component_labels, _ = ndimage.label(mask, np.ones((3, 3)))
    indices_by_label = ndimage.value_indices(component_labels, ignore_value=0)
    return [Blob(rows, columns) for rows, columns in indices_by_label.values()]


def merge_blobs(blobs: list[Blob]) -> Blob:
    rows = np.concatenate([blob.rows for blob in blobs])
    columns = np.concatenate([blob.columns for blob in blobs])
    return Blob(rows, columns)
