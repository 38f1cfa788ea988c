"""The IDX format, in which MNIST was published."""

import math
import struct
from pathlib import Path
from typing import IO

from helpers.data.files import open_data_file, validate_byte_count

import numpy as np

UINT8_MAGIC_PREFIX = b"\0\0\x08"  # the fourth byte of the magic number is the number of axes
CHUNK_BYTES = 2**20


def read_idx(path: Path) -> np.ndarray:
    """Return the uint8 array in a plain or gzipped IDX file."""
    with open_data_file(path) as file:
        shape = _read_shape(file)
        values = _read_values(file, math.prod(shape))
        return np.frombuffer(values, np.uint8).reshape(shape)


def _read_shape(file: IO[bytes]) -> tuple[int, ...]:
    magic = file.read(4)
    if len(magic) < 4 or not magic.startswith(UINT8_MAGIC_PREFIX):
        raise ValueError(f"invalid IDX magic number: expected 00 00 08 xx, got {magic.hex(' ')}")
    axis_count = magic[3]
    shape_bytes = file.read(4 * axis_count)
    if len(shape_bytes) < 4 * axis_count:
        raise ValueError(
            f"truncated IDX header: expected {4 + 4 * axis_count} bytes, got {4 + len(shape_bytes)}"
        )
    return struct.unpack(f">{axis_count}I", shape_bytes)  # big-endian uint32


def _read_values(file: IO[bytes], expected_byte_count: int) -> bytearray:
    validate_byte_count(expected_byte_count, "the size in the IDX header")
    # Reading in chunks bounds the memory, whether the header or the stream is too large.
    values = bytearray()
    while chunk := file.read(CHUNK_BYTES):
        values += chunk
        if len(values) > expected_byte_count:
            raise ValueError(f"excess IDX data: expected {expected_byte_count:,} bytes, got more")
    if len(values) < expected_byte_count:
        raise ValueError(f"truncated IDX data: expected {expected_byte_count:,} bytes, got {len(values):,}")
    return values
