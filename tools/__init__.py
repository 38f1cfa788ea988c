"""Tools for authors. Run one with ``python -m``, as in ``python -m tools.book.refresh``."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BOOK_DIRECTORY = ROOT / "book"
