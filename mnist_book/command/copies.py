"""Updating the user's copy of the notebooks without overwriting an edit."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from mnist_book.command.atomic_files import create_unique_file, write_atomically
from mnist_book.command.terminal import print_line

MANIFEST_FILE_NAME = ".originals"  # in the user's directory: the hashes of every version copied there
BACKUP_DIRECTORY_NAME = "earlier-runs"


def hash_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def hash_cell_sources(content: bytes) -> str:
    """Hash a notebook's cell types and sources, which running and saving it do not change."""
    with suppress(ValueError, LookupError, TypeError):  # a Markdown page, or a corrupt notebook
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(content)["cells"]]
        # Shift+Enter in the last cell adds an empty one.
        content = json.dumps([(cell_type, source) for cell_type, source in cells if source]).encode()
    return hash_bytes(content)


def update_copies(book_directory: Path, output_directory: Path) -> None:
    """Copy the pages that ``output_directory`` lacks, and replace outdated ones that were never edited."""
    output_directory.mkdir(exist_ok=True)
    manifest = output_directory / MANIFEST_FILE_NAME
    manifest.touch()
    known_hashes = set(manifest.read_bytes().decode("ascii", "replace").split())
    page_paths = sorted(path for path in book_directory.iterdir() if path.suffix in {".ipynb", ".md"})
    for page_path in page_paths:
        new_content = page_path.read_bytes()
        new_hashes = {hash_bytes(new_content), hash_cell_sources(new_content)} - known_hashes
        # The newline comes first, since a full disk may have truncated the last line.
        with manifest.open("a") as file:
            file.writelines(f"\n{digest}" for digest in new_hashes)
        _update_copy(output_directory / page_path.name, new_content, known_hashes)


def _update_copy(copy_path: Path, new_content: bytes, known_hashes: set[str]) -> None:
    if copy_path.exists():
        old_content = copy_path.read_bytes()
        if old_content != new_content and hash_bytes(old_content) in known_hashes:
            print_line(f"Updated {copy_path}.")
        elif hash_cell_sources(old_content) == hash_cell_sources(new_content):
            return
        elif hash_cell_sources(old_content) in known_hashes:
            backup_path = _write_backup(copy_path, old_content)
            print_line(f"Updated {copy_path}. The outputs of your run are in {backup_path}.")
        else:
            print_line(f"Kept your {copy_path}. Move it away to get the book's version.")
            return
    write_atomically(copy_path, new_content)


def _write_backup(copy_path: Path, content: bytes) -> Path:
    """Write ``content`` instead of moving the file, which a concurrent command may have replaced."""
    backup_directory = copy_path.with_name(BACKUP_DIRECTORY_NAME)
    backup_directory.mkdir(exist_ok=True)
    with create_unique_file(backup_directory, copy_path.stem, copy_path.suffix) as file:
        file.write(content)
    return Path(file.name)
