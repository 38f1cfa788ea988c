"""The installed package works without the checkout, from any directory."""

import os
import subprocess
import sys
import urllib.error
import urllib.request
import venv
import zipfile
from pathlib import Path

from mnist_book.command.build import is_safe_to_overwrite
from tests.browser.lab import run_lab_server
from tools import ROOT

import nbformat
import pytest
from PIL import Image, ImageDraw

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses POSIX paths and a shell script as the browser")


def find_site_packages(executable):
    (site_packages,) = executable.parents[1].glob("lib/python*/site-packages")
    return site_packages


@pytest.fixture(scope="module")
def executable(tmp_path_factory):
    """Install the wheel in a new environment that shares only this one's dependencies."""
    directory = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", directory, ROOT], check=True
    )
    venv.create(directory / "env", symlinks=True)
    python = directory / "env" / "bin" / "python"
    (wheel,) = directory.glob("*.whl")
    install_arguments = ["--python", python, "--no-deps", "--no-index", "--no-cache", wheel]
    subprocess.run([sys.executable, "-m", "uv", "pip", "install", *install_arguments], check=True)
    site_packages = find_site_packages(python)
    (site_packages / "dependencies.pth").write_text(str(Path(pytest.__file__).parents[1]))
    print_source_command = [python, "-c", "from mnist_book import SOURCE_DIRECTORY as path; print(path)"]
    source_path = subprocess.check_output(print_source_command, cwd=directory, text=True)
    assert source_path.startswith(str(site_packages))
    return python.with_name("mnist-book")


def run_command(executable, *arguments, cwd, **environment):
    environment = os.environ | environment
    return subprocess.run([executable, *arguments], cwd=cwd, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("option", "expected_prefix"), [("--help", "usage: mnist-book"), ("--version", "mnist-book 0.")]
)
def test_help_and_version_do_not_import_numpy(executable, tmp_path, option, expected_prefix):
    result = run_command(executable, option, cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    assert result.stdout.startswith(expected_prefix)
    assert "argparse" in result.stderr
    assert "numpy" not in result.stderr


def test_wheel_contains_every_tracked_file_unchanged(executable):
    (wheel_path,) = executable.parents[2].glob("*.whl")
    prefixes = dict.fromkeys(["helpers", "mnist_book"], "")
    prefixes |= dict.fromkeys(["book", "homework", "_config.yml", "_toc.yml"], "mnist_book/source/")
    with zipfile.ZipFile(wheel_path) as wheel:
        for top_level_name, prefix in prefixes.items():
            command = ["git", "ls-files", "--", top_level_name, ":!*ruff.toml"]
            names = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
            assert names
            assert [name for name in names if wheel.read(prefix + name) != (ROOT / name).read_bytes()] == []


def remove_code_cells(book_directory, excluded_names):
    for path in book_directory.glob("*.ipynb"):
        if path.stem not in excluded_names:
            notebook = nbformat.read(path, as_version=4)
            notebook.cells = [cell for cell in notebook.cells if cell.cell_type != "code"]
            nbformat.write(notebook, path)


def test_default_command_builds_site_and_opens_browser(executable, tmp_path):
    """To save time, only two chapters keep their code. ``make book`` builds the same files whole."""
    book_directory = find_site_packages(executable) / "mnist_book/source/book"
    remove_code_cells(book_directory, excluded_names=["welcome", "a-cnn-shape-by-shape"])
    browser_script = tmp_path / "browser"
    browser_script.write_text('#!/bin/sh\necho "$1" > opened\n')
    browser_script.chmod(0o755)
    result = run_command(executable, cwd=tmp_path, BROWSER=str(browser_script))
    site_directory = tmp_path / "mnist-book-html"
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "opened").read_text().strip() == (site_directory / "index.html").as_uri()
    page_path = site_directory / "book" / "a-cnn-shape-by-shape.html"
    assert "(None, 3136)" in page_path.read_text(encoding="utf-8")
    assert (site_directory / "_static" / "book.css").is_file()
    assert (site_directory / "_static" / "widgets" / "DigitPad.js").is_file()
    assert is_safe_to_overwrite(site_directory)


def test_homework_command_exports_assignments_and_course(executable, tmp_path):
    assert run_command(executable, "homework", cwd=tmp_path).returncode == 0
    assert run_command(executable, "homework", "--teacher", cwd=tmp_path).returncode == 0
    assert len(list(tmp_path.glob("mnist-book-homework/*/*.ipynb"))) == 4
    assert len(list(tmp_path.glob("mnist-book-course/source/*/*.ipynb"))) == 4
    assert (tmp_path / "mnist-book-course" / "nbgrader_config.py").is_file()


def test_read_command_accepts_heic_photo(executable, tmp_path):
    import pillow_heif

    photo = Image.new("RGB", (300, 400), "ivory")
    ImageDraw.Draw(photo).line([(90, 100), (210, 100), (130, 300)], fill="navy", width=9)
    pillow_heif.from_pillow(photo).save(tmp_path / "my seven.heic")
    result = run_command(executable, "read", "my seven.heic", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.split("\t")[:2] == ["my seven.heic", "7"]


def test_lab_command_serves_every_notebook(executable, tmp_path):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with run_lab_server([executable, "lab"], tmp_path) as base_url:
        listing = opener.open(f"{base_url}/api/contents?token=test").read().decode()
    assert all(path.name in listing for path in (ROOT / "book").glob("*.ipynb"))
