"""``mnist-book``: build the site from the stored outputs, and open it."""

import subprocess
import sys
import tempfile
import webbrowser
from pathlib import Path

from mnist_book import SOURCE_DIRECTORY
from mnist_book.command.atomic_files import write_atomically
from mnist_book.command.terminal import print_line

SITE_DIRECTORY = Path("mnist-book-html")
MARKER_FILE_NAME = ".mnist-book"  # written first, so that an incomplete site is still recognised


def is_safe_to_overwrite(directory: Path) -> bool:
    """Return whether ``directory`` is missing, is empty, or holds this site and no other ``index.html``."""
    if not directory.exists() or all(entry.name == ".DS_Store" for entry in directory.iterdir()):
        return True
    index_page = directory / "index.html"
    is_book_index = not index_page.exists() or b"url=book/welcome.html" in index_page.read_bytes()
    has_book_files = all((directory / name).is_file() for name in ("book/welcome.html", "_static/book.css"))
    return is_book_index and (has_book_files or (directory / MARKER_FILE_NAME).exists())


def copy_site(build_directory: Path, output_directory: Path) -> None:
    output_directory.mkdir(exist_ok=True)
    (output_directory / MARKER_FILE_NAME).touch()
    for source in sorted(path for path in build_directory.rglob("*") if path.is_file()):
        destination = output_directory / source.relative_to(build_directory)
        destination.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(destination, source.read_bytes())


def build_site() -> int:
    if not is_safe_to_overwrite(SITE_DIRECTORY):
        raise FileExistsError(
            f"{SITE_DIRECTORY} holds files that are not the book's; move it, or run this in another directory"
        )
    print_line("Building the book ...")
    with tempfile.TemporaryDirectory() as temporary_directory:
        jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
        arguments = ["build", str(SOURCE_DIRECTORY), "--path-output", temporary_directory, "--quiet"]
        result = subprocess.run(
            [*jupyter_book, *arguments], stdout=subprocess.DEVNULL, cwd=temporary_directory
        )
        if result.returncode:
            return result.returncode
        copy_site(Path(temporary_directory, "_build", "html"), SITE_DIRECTORY)
    index_page = (SITE_DIRECTORY / "index.html").resolve()
    print_line(f"Open {index_page}")
    webbrowser.open(index_page.as_uri())
    return 0
