"""``mnist-book homework``: the students' notebooks, or the teacher's nbgrader course."""

from pathlib import Path

from mnist_book import SOURCE_DIRECTORY
from mnist_book.command.atomic_files import write_atomically
from mnist_book.command.terminal import print_line

HOMEWORK_DIRECTORY = SOURCE_DIRECTORY / "homework"
STUDENT_DIRECTORY = Path("mnist-book-homework")
COURSE_DIRECTORY = Path("mnist-book-course")


def export_homework(output_directory: Path | None, teacher: bool) -> int:
    """Write the files that ``output_directory`` lacks, and keep those that it has."""
    if output_directory is None:
        output_directory = COURSE_DIRECTORY if teacher else STUDENT_DIRECTORY
    source_directory = HOMEWORK_DIRECTORY if teacher else HOMEWORK_DIRECTORY / "release"
    patterns = ["nbgrader_config.py", "source/*/*.ipynb"] if teacher else ["*/*.ipynb"]
    sources = [source for pattern in patterns for source in sorted(source_directory.glob(pattern))]
    is_written = [
        _export_file(output_directory / source.relative_to(source_directory), source.read_bytes())
        for source in sources
    ]
    if not all(is_written):
        print_line("For a fresh copy of this version's files, name a new directory after `homework`.")
    return 0


def _export_file(path: Path, content: bytes) -> bool:
    """Write ``content`` unless ``path`` holds the user's file, and return whether it was written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink() or (path.exists() and not _is_truncated_notebook(path, content)):
        print_line(f"Kept your {path}.")
        return False
    write_atomically(path, content)
    print_line(f"Wrote {path}.")
    return True


def _is_truncated_notebook(path: Path, content: bytes) -> bool:
    """Return whether the file is a proper prefix of ``content``: invalid JSON, with no edit to lose."""
    if path.suffix != ".ipynb" or not path.is_file():
        return False
    existing_content = path.read_bytes()
    return existing_content != content and content.startswith(existing_content)
