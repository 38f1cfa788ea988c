"""A file is complete or absent, whether its writer is killed, fails or races with another."""

import errno
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

from mnist_book.command.atomic_files import create_unique_file, write_atomically

import pytest

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals, modes or symbolic links")


@pytest.fixture(params=["hard links", "no hard links"])
def directory(request, tmp_path, monkeypatch):
    """An empty directory on a file system with hard links, and on one without, such as exFAT."""
    if request.param == "no hard links":
        monkeypatch.setattr(Path, "hardlink_to", Mock(side_effect=OSError(errno.EPERM, "not permitted")))
    return tmp_path


def create_page(directory, content, stem="page"):
    with create_unique_file(directory, stem, ".html") as file:
        file.write(content)
    return Path(file.name)


def test_create_unique_file_gives_concurrent_writers_distinct_files(directory):
    (directory / "page.html").write_bytes(b"existing")
    contents = [bytes([index]) * 100_000 for index in range(16)]
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda content: create_page(directory, content), contents))
    assert [path.read_bytes() for path in paths] == contents
    assert {path.name for path in paths} == {f"page-{number}.html" for number in range(2, 18)}
    assert set(directory.iterdir()) == {*paths, directory / "page.html"}
    assert (directory / "page.html").read_bytes() == b"existing"


@posix_only
def test_create_unique_file_skips_directory_and_dangling_symlink(directory):
    (directory / "page.html").mkdir()
    (directory / "page-2.html").symlink_to("missing")
    assert create_page(directory, b"new").name == "page-3.html"
    assert not (directory / "missing").exists()


def test_create_unique_file_creates_nothing_if_block_raises(tmp_path):
    with pytest.raises(KeyboardInterrupt), create_unique_file(tmp_path, "page", ".html") as file:
        file.write(b"partial")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_create_unique_file_replaces_control_characters_in_stem(tmp_path):
    assert create_page(tmp_path, b"", stem="a\x1b[2J\nb").name == "a_[2J_b.html"


@posix_only
def test_new_files_have_default_mode_and_may_have_longest_name(directory):
    (directory / "reference").touch()
    write_atomically(directory / ("a" * 255), b"")
    create_page(directory, b"", stem="b" * 250)
    modes = [path.stat().st_mode for path in directory.iterdir()]
    assert modes == [(directory / "reference").stat().st_mode] * 3


@posix_only
@pytest.mark.parametrize(
    "statement",
    [
        "with create_unique_file(Path(), 'page', '.html') as file: file.write(bytes(100_000))",
        "write_atomically(Path('page.html'), bytes(100_000))",
    ],
)
def test_process_killed_while_writing_leaves_no_visible_partial_file(tmp_path, statement):
    (tmp_path / "page.html").write_bytes(b"existing")
    script = f"""
import resource, signal
from pathlib import Path
from mnist_book.command.atomic_files import create_unique_file, write_atomically
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)  # so that exceeding the limit kills the process
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
{statement}
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -signal.SIGXFSZ
    assert {path.name: path.read_bytes() for path in tmp_path.glob("[!.]*")} == {"page.html": b"existing"}
