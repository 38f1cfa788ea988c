"""Error messages that start with the path of the file."""

import csv
import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def prefix_errors_with_path(path: str | Path) -> Iterator[None]:
    """Convert a read error inside the block to a ValueError whose message starts with ``path``."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise ValueError(f"{path}: is truncated or corrupt ({error})") from error
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror or error}") from error
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from error
