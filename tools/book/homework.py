"""Generate the students' notebooks from the source ones, with nbgrader: ``python -m tools.book.homework``.

They are committed, so that a student needs no nbgrader.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from mnist_book.command.homework import HOMEWORK_DIRECTORY, export_homework

ASSIGNMENTS = sorted(directory.name for directory in (HOMEWORK_DIRECTORY / "source").iterdir())


def run_nbgrader(course_directory: Path, *arguments: str) -> None:
    # nbgrader looks for alembic on PATH.
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    command = [sys.executable, "-m", "nbgrader", *arguments]
    subprocess.run(command, cwd=course_directory, env=os.environ | {"PATH": search_path}, check=True)


def generate_release(course_directory: Path) -> Path:
    """Create a course in ``course_directory``, and return the directory of the students' notebooks."""
    export_homework(course_directory, teacher=True)
    run_nbgrader(course_directory, "generate_assignment", "*")
    return course_directory / "release"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        shutil.copytree(
            generate_release(Path(temporary_directory)), HOMEWORK_DIRECTORY / "release", dirs_exist_ok=True
        )
