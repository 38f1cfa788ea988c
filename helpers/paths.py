"""On Windows, TensorFlow cannot use a directory whose full path has a non-ASCII character, such as é or 한.

It reports that the path "is not a directory". Nearly all of a user's paths contain their user name.
"""

import os
import platform
import tempfile
import zlib
from pathlib import Path


def folder_for_tensorflow(folder: str | Path) -> Path:
    """Return ``folder`` if TensorFlow can write there, and otherwise a directory in the temporary directory.

    The same ``folder`` always gets the same substitute.
    """
    folder = Path(folder)
    if platform.system() != "Windows" or str(folder.absolute()).isascii():
        return folder
    checksum = zlib.crc32(os.fsencode(folder.absolute()))
    substitute_directory = Path(tempfile.gettempdir(), f"mnist-book-{checksum:08x}")
    substitute_directory.mkdir(exist_ok=True)
    return substitute_directory


def move_temporary_files() -> None:
    """Switch to the system's temporary directory if TensorFlow cannot use the user's."""
    if platform.system() == "Windows" and not tempfile.gettempdir().isascii():
        os.environ["TMPDIR"] = str(Path(os.environ["SYSTEMROOT"], "Temp"))
        tempfile.tempdir = None  # so that Python chooses again, and tries TMPDIR first
