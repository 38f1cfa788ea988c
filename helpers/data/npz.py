"""NumPy's npz format: a zip archive of arrays."""

from collections.abc import Sequence
from pathlib import Path

from helpers.data.arrays import has_numeric_dtype
from helpers.data.files import is_uint8_value, open_data_file, validate_byte_count
from helpers.errors import prefix_errors_with_path

import numpy as np
from numpy.lib.npyio import NpzFile

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")  # the second is that of an empty archive


def read_npz(path: Path, names: Sequence[str] | None = None) -> list[np.ndarray]:
    """Return the arrays in ``names``, or else the only array, as uint8. Nothing is unpickled."""
    with prefix_errors_with_path(path), path.open("rb") as file:
        if file.peek().startswith(ZIP_SIGNATURES):
            return _read_arrays(np.load(file, allow_pickle=False), names)
    with open_data_file(path):  # raises a more specific error for a known signature
        raise ValueError("is not an npz file; for IDX files pass their directory, and for CSV use read_csv")


def _read_arrays(archive: NpzFile, names: Sequence[str] | None) -> list[np.ndarray]:
    assert archive.zip is not None  # until it is closed
    validate_byte_count(sum(member.file_size for member in archive.zip.infolist()), "the decompressed size")
    if names is None:
        names = archive.files
        if len(names) != 1:
            raise ValueError(f"expected 1 array, got {len(names)}")
    return [_read_array(archive, name) for name in names]


def _read_array(archive: NpzFile, name: str) -> np.ndarray:
    if name not in archive:
        raise ValueError(f"has no array named {name}; expected x_train, y_train, x_test and y_test")
    try:
        array = np.asarray(archive[name])
    except MemoryError as error:
        raise ValueError(f"the shape in the header of {name} exceeds the available memory") from error
    if not has_numeric_dtype(array) or not is_uint8_value(array).all():
        raise ValueError(f"{name} must contain integers from 0 to 255, got other {array.dtype} values")
    return array.astype(np.uint8, copy=False)
