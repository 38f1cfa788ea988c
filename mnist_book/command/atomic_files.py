"""Atomic writes to the user's directories, where a truncated file would be mistaken for their own."""

import io
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from mnist_book.command.terminal import CONTROL_CHARACTER

MAX_STEM_LENGTH = 50  # at up to 4 bytes a character, this leaves room for a suffix in a name of 255 bytes


class FileBuffer(io.BytesIO):
    """The content of a new file. ``name`` is its path, once the file has been created."""

    name = ""


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file with ``content``, or on any failure leave it unchanged."""
    with _write_temporary_file(path, content) as temporary_path:
        temporary_path.replace(path)


@contextmanager
def create_unique_file(directory: Path, stem: str, suffix: str) -> Iterator[FileBuffer]:
    """Yield a buffer, and atomically create a file with its content if the block succeeds.

    No file is overwritten: if the name is in use, ``stem`` gets a number, from ``-2`` up.
    Each control character in ``stem`` becomes ``_``, so that the name is safe to print.
    """
    buffer = FileBuffer()
    yield buffer
    stem = CONTROL_CHARACTER.sub("_", stem)
    path = directory / f"{stem}{suffix}"
    with _write_temporary_file(path, buffer.getvalue()) as temporary_path:
        for number in count(2):
            with suppress(FileExistsError):
                _link_exclusively(temporary_path, path)
                break
            path = directory / f"{stem}-{number}{suffix}"
    buffer.name = str(path)


@contextmanager
def _write_temporary_file(path: Path, content: bytes) -> Iterator[Path]:
    """Yield a hidden file beside ``path``, under a name that no concurrent process uses."""
    # The tempfile module would make it unreadable to other users, such as a web server.
    temporary_path = path.with_name(f".{path.stem[:MAX_STEM_LENGTH]}.{secrets.token_hex(8)}.partial")
    try:
        temporary_path.write_bytes(content)
        yield temporary_path
    finally:
        temporary_path.unlink(missing_ok=True)


def _link_exclusively(source: Path, destination: Path) -> None:
    """Make ``source`` appear as ``destination``, or raise FileExistsError. A POSIX rename would overwrite."""
    try:
        destination.hardlink_to(source)
    except FileExistsError:
        raise
    except OSError:  # FAT, exFAT and some network file systems have no hard links
        destination.touch(exist_ok=False)  # reserves the name
        source.replace(destination)
