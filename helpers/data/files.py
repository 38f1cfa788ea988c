"""What the data readers share: opening a file, the size limit, and EMNIST's transposition."""

import gzip
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from helpers.errors import prefix_errors_with_path

import numpy as np

MAX_BYTES = 2 * 10**9
GZIP_SIGNATURE = b"\x1f\x8b"

# EMNIST's own files are transposed. A file that only mentions EMNIST may be a corrected copy.
EMNIST_FILE_PATTERN = re.compile(
    r"emnist(-|[_. ]?(balanced|byclass|bymerge|digits|letters|mnist))", re.IGNORECASE
)
EMNIST_MENTION_PATTERN = re.compile(r"(?<![a-z])emnist", re.IGNORECASE)

# The first bytes, in lower case, of files that are often mistaken for data, and the error message for each.
NON_DATA_SIGNATURES = {
    (b"<!doctype", b"<html", b"<head", b"<?xml"): "is a web page, not data; download the file again",
    (b"404: not found", b"404 not found", b"404 page not found", b"not found", b"entry not found"): (
        "is an HTTP 404 response, not data; check the URL, and download the file again"
    ),
    (b"version https://git-lfs",): "is a Git LFS pointer, not data; run `git lfs pull`",
    (b"pk\x03\x04", b"\xd0\xcf\x11\xe0"): "is a zip archive or a workbook; extract it, or save it as CSV",
    (b"\xff\xfe", b"\xfe\xff"): "is UTF-16 text; save it as CSV in UTF-8",
    (b"\xfd7zxz", b"bzh91ay", b"7z\xbc\xaf", b"(\xb5/\xfd"): "is xz, bzip2, 7-Zip or zstd; decompress it",
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): (
        "is a pickle, which could execute code when loaded; get the data as IDX, npz or CSV. "
        "For MNIST itself, call load_mnist() with no path"
    ),
}


def validate_byte_count(byte_count: int, description: str = "the file size") -> None:
    """Raise ``ValueError`` if ``byte_count`` exceeds ``MAX_BYTES``."""
    if byte_count > MAX_BYTES:
        raise ValueError(f"{description} is {byte_count:,} bytes, and the limit is {MAX_BYTES:,}")


def is_uint8_value(values: np.ndarray) -> np.ndarray:
    """Return, element-wise, whether ``values`` are integers from 0 to 255."""
    return (values >= 0) & (values <= 255) & (values == values.round())


def _validate_signature(header: bytes) -> None:
    header = header.lstrip().lower()
    for signatures, message in NON_DATA_SIGNATURES.items():
        if header.startswith(signatures):
            raise ValueError(message)


@contextmanager
def open_data_file(path: Path) -> Iterator[IO[bytes]]:
    """Open a plain or gzipped file, regardless of its suffix. Errors in the block start with ``path``."""
    with prefix_errors_with_path(path), path.open("rb") as file:
        validate_byte_count(path.stat().st_size)
        is_gzipped = file.peek().startswith(GZIP_SIGNATURE)
        stream = gzip.GzipFile(fileobj=file) if is_gzipped else file
        header = stream.peek(100)
        if not header:
            raise ValueError("the file is empty")
        _validate_signature(header)
        yield cast(IO[bytes], stream)


def undo_transposition(images: np.ndarray, file_name: str, transposed: bool | None) -> np.ndarray:
    """Swap rows and columns if ``transposed`` is true, or if it is None and ``file_name`` is EMNIST's."""
    if transposed is None:
        transposed = bool(EMNIST_FILE_PATTERN.match(file_name))
        if not transposed and EMNIST_MENTION_PATTERN.search(file_name):
            raise ValueError(
                "pass transposed=True if the pixels are stored column by column, as in EMNIST's own files, "
                "or transposed=False if the images are upright"
            )
    if transposed:
        images = images.swapaxes(1, 2)
    return np.ascontiguousarray(images)
