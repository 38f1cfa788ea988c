"""Suppressing what native libraries write to standard error."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

STDERR_DESCRIPTOR = 2  # native code writes to it directly, bypassing sys.stderr

# All threads share the descriptor: the first block to enter redirects it, and the last to exit restores it.
_lock = threading.Lock()
_active_block_count = 0
_saved_descriptor = STDERR_DESCRIPTOR


@contextmanager
def quietly() -> Iterator[None]:
    """Discard what is written to standard error inside the block. Exceptions still propagate.

    No setting silences the log lines that TensorFlow writes there while it is imported.
    """
    global _active_block_count, _saved_descriptor
    with _lock:
        if _active_block_count == 0:
            _saved_descriptor = os.dup(STDERR_DESCRIPTOR)
            with Path(os.devnull).open("wb") as null_device:
                os.dup2(null_device.fileno(), STDERR_DESCRIPTOR)
        _active_block_count += 1
    try:
        yield
    finally:
        with _lock:
            _active_block_count -= 1
            if _active_block_count == 0:
                os.dup2(_saved_descriptor, STDERR_DESCRIPTOR)
                os.close(_saved_descriptor)
