"""How the command handles its arguments, its working directory and a full disk."""

import errno
import io
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock
from urllib.parse import unquote

from mnist_book.command import main
from mnist_book.command.atomic_files import create_unique_file
from mnist_book.command.build import copy_site, is_safe_to_overwrite
from mnist_book.command.homework import HOMEWORK_DIRECTORY, STUDENT_DIRECTORY
from mnist_book.command.lab import NOTEBOOK_DIRECTORY
from mnist_book.command.patterns import expand_patterns

import numpy as np
import pytest
from jupyterlab.labapp import LabApp
from PIL import Image, ImageDraw


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.environ["PATH"])  # so that lab's change to it is undone

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mnist-book", *arguments])
        return main()

    return run


def read_directory_tree(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_read_expands_patterns_and_reports_unmatched_pattern(run_command, capsys):
    image = Image.new("RGB", (300, 400), "ivory")
    ImageDraw.Draw(image).line([(90, 100), (210, 100), (130, 300)], fill="navy", width=9)
    for name in "b.jpg", "a.jpg", "c.png":
        image.save(name)
    assert run_command("read", "*.jpg") == 0
    assert [command_line.split("\t")[0] for command_line in capsys.readouterr().out.splitlines()] == [
        "a.jpg",
        "b.jpg",
    ]
    assert run_command("read", "*.gif", "?.png") == 1
    captured = capsys.readouterr()
    assert captured.out.startswith("c.png\t")
    assert captured.err == "*.gif: no file matches this pattern\n"


MODEL_COMMANDS = [["read", "row.png", "--model", "user.keras"], ["share", "user.keras"]]


@pytest.mark.parametrize("option", ["--classes a,b", "--ink dark", "--white 255"])
def test_read_rejects_model_option_without_model(run_command, capsys, option):
    assert run_command("read", "row.png", *option.split()) == 1
    assert f"{option} describes your own model, so it needs --model" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", MODEL_COMMANDS)
@pytest.mark.parametrize("white", ["0", "2", "256", "0.5", "dark"])
def test_white_option_rejects_values_other_than_1_and_255(run_command, capsys, arguments, white):
    with pytest.raises(SystemExit, match="2"):
        run_command(*arguments, "--white", white)
    assert "argument --white: invalid" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", MODEL_COMMANDS)
@pytest.mark.parametrize("white", [1, 255])
def test_model_options_reach_model_loader(run_command, monkeypatch, arguments, white):
    load_model = Mock(side_effect=ValueError)
    for module in "share", "user_model":
        monkeypatch.setattr(f"mnist_book.command.{module}.load_model", load_model)
    assert run_command(*arguments, "--classes", "a,b", "--ink", "dark", "--white", str(white)) == 1
    load_model.assert_called_once_with(Path("user.keras"), "a,b", "dark", white)


def test_expand_patterns_treats_brackets_as_literal(run_command):
    Path("scans [2]").mkdir()
    for name in "a[1].jpg", "a1.jpg", "scans [2]/b.jpg":
        Path(name).touch()
    paths, _ = expand_patterns(["a[1].jpg", "scans [2]/*.jpg", "lost[1].jpg"])
    assert list(map(Path, paths)) == [Path("a[1].jpg"), Path("scans [2]/b.jpg"), Path("lost[1].jpg")]


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
def test_expand_patterns_prefers_existing_file_with_wildcard_in_name(run_command):
    for name in "a*.jpg", "ab.jpg":
        Path(name).touch()
    assert expand_patterns(["a*.jpg"]) == (["a*.jpg"], True)


@pytest.fixture
def run_lab(run_command, monkeypatch):
    """A function that runs ``lab`` up to JupyterLab's argument parsing, and returns the unstarted server."""

    def run(*arguments, working_directory):
        server = LabApp.serverapp_class()

        def parse_arguments(argv, **_defaults):
            server.parse_command_line(argv)
            return Mock()

        monkeypatch.setattr(LabApp, "initialize_server", parse_arguments)
        monkeypatch.chdir(working_directory)
        assert run_command("lab", *arguments) == 0
        return server

    return run


def get_opened_path(server):
    return Path(server.root_dir, unquote(server.config.LabApp.default_url.removeprefix("/lab/tree/")))


@pytest.mark.parametrize("name", [NOTEBOOK_DIRECTORY.name, "renamed"])
@pytest.mark.parametrize("subdirectory", ["", "logs/project"])
def test_lab_reuses_copy_that_contains_working_directory(run_lab, tmp_path, name, subdirectory):
    run_lab(working_directory=tmp_path)
    os.chdir(tmp_path)
    copy_directory = (tmp_path / NOTEBOOK_DIRECTORY).rename(tmp_path / name)
    (copy_directory / "welcome.ipynb").write_text("my edit")
    (copy_directory / subdirectory).mkdir(parents=True, exist_ok=True)
    server = run_lab(working_directory=copy_directory / subdirectory)
    assert Path(server.root_dir) == copy_directory
    assert get_opened_path(server).read_text() == "my edit"
    assert list(copy_directory.rglob(NOTEBOOK_DIRECTORY.name)) == []


def test_lab_opens_edited_notebook_in_copy_without_manifest(run_lab, tmp_path):
    NOTEBOOK_DIRECTORY.mkdir()
    (NOTEBOOK_DIRECTORY / "welcome.ipynb").write_text("my edit")
    for working_directory in tmp_path, tmp_path / NOTEBOOK_DIRECTORY:
        assert get_opened_path(run_lab(working_directory=working_directory)).read_text() == "my edit"


@pytest.mark.parametrize(
    ("command_line", "expected_notebook"),
    [
        ("--port 9000", "welcome.ipynb"),
        ("the-data.ipynb --port 9000", "the-data.ipynb"),
        ("the-data --port=9000", "the-data.ipynb"),
        ("--port=9000 the-data", "the-data.ipynb"),
        ("--port 9000 the-data", "the-data.ipynb"),
        ("--no-browser the-data --port 9000", "the-data.ipynb"),
        ("-y the-data --port 9000", "the-data.ipynb"),
        ("--browser the-data --port 9000", "welcome.ipynb"),
        ("--port 9000 glossary.md --no-browser", "glossary.md"),
        ("mnist-book-notebooks/the-data.ipynb --port 9000", "the-data.ipynb"),
    ],
)
def test_lab_separates_notebook_from_options(run_lab, tmp_path, command_line, expected_notebook):
    server = run_lab(*command_line.split(), working_directory=tmp_path)
    assert (server.port, server.ip, server.extra_args) == (9000, "127.0.0.1", [])
    assert get_opened_path(server) == tmp_path / NOTEBOOK_DIRECTORY / expected_notebook
    assert Path(server.root_dir) == tmp_path / NOTEBOOK_DIRECTORY


def test_lab_serves_parent_directory_of_external_notebook(run_lab, run_command, tmp_path):
    run_command("homework")
    server = run_lab(str(STUDENT_DIRECTORY / "project/project.ipynb"), working_directory=tmp_path)
    assert Path(server.root_dir) == get_opened_path(server).parent == tmp_path / STUDENT_DIRECTORY / "project"


def test_lab_percent_encodes_notebook_name_in_url(run_lab, tmp_path):
    Path("é #1 {a}.ipynb").touch()
    server = run_lab("é #1 {a}", working_directory=tmp_path)
    assert server.config.LabApp.default_url == "/lab/tree/%C3%A9%20%231%20%7Ba%7D.ipynb"


def test_lab_reports_missing_notebook(run_command, capsys):
    assert run_command("lab", "the-dta", "--port", "9000") == 1
    assert "notebook the-dta not found" in capsys.readouterr().err


@pytest.fixture
def fill_disk(monkeypatch):
    """A function that makes binary writes fail after ten bytes. It returns a function that undoes that."""
    original_open = Path.open

    class FullDiskFile(io.FileIO):
        def write(self, content):
            super().write(content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")

    def open_on_full_disk(path, mode="r", *arguments, **options):
        return (
            FullDiskFile(path, mode)
            if mode in {"wb", "xb"}
            else original_open(path, mode, *arguments, **options)
        )

    def fill():
        monkeypatch.setattr(Path, "open", open_on_full_disk)
        return lambda: monkeypatch.setattr(Path, "open", original_open)

    return fill


def test_homework_leaves_no_partial_file_on_full_disk(run_command, fill_disk, capsys):
    free_space = fill_disk()
    assert run_command("homework") == 1
    assert "No space left" in capsys.readouterr().err
    assert read_directory_tree(STUDENT_DIRECTORY) == {}
    free_space()
    assert run_command("homework") == 0
    assert "Kept" not in capsys.readouterr().out


@pytest.mark.parametrize("byte_count", [0, 4096])
def test_homework_replaces_truncated_notebook(run_command, byte_count):
    run_command("homework")
    os.truncate(STUDENT_DIRECTORY / "project/project.ipynb", byte_count)
    run_command("homework")
    expected_content = (HOMEWORK_DIRECTORY / "release/project/project.ipynb").read_bytes()
    assert (STUDENT_DIRECTORY / "project/project.ipynb").read_bytes() == expected_content


def test_create_unique_file_leaves_no_partial_file_on_full_disk(tmp_path, fill_disk):
    (tmp_path / "mine.html").write_bytes(b"earlier")
    fill_disk()
    with pytest.raises(OSError, match="No space"), create_unique_file(tmp_path, "mine", ".html") as file:
        file.write(b"a page of some length")
    assert read_directory_tree(tmp_path) == {Path("mine.html"): b"earlier"}


def test_copy_site_can_be_repeated_after_full_disk(tmp_path, fill_disk):
    (tmp_path / "built/book").mkdir(parents=True)
    (tmp_path / "built/index.html").write_text("0; url=book/welcome.html")
    (tmp_path / "built/book/welcome.html").write_text("the first page")
    free_space = fill_disk()
    with pytest.raises(OSError, match="No space"):
        copy_site(tmp_path / "built", tmp_path / "site")
    assert is_safe_to_overwrite(tmp_path / "site")
    free_space()
    copy_site(tmp_path / "built", tmp_path / "site")
    assert read_directory_tree(tmp_path / "built").items() <= read_directory_tree(tmp_path / "site").items()


def test_homework_accepts_directory_name_that_stdout_cannot_encode(run_command, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert run_command("homework", "숙제") == 0
    assert len(read_directory_tree(Path("숙제"))) == 4


def test_homework_succeeds_while_another_command_writes_same_files(run_command, monkeypatch):
    original_replace = Path.replace

    def replace_after_other_command(source, destination):
        monkeypatch.setattr(Path, "replace", original_replace)
        assert run_command("homework") == 0
        return source.replace(destination)

    monkeypatch.setattr(Path, "replace", replace_after_other_command)
    assert run_command("homework") == 0
    assert read_directory_tree(STUDENT_DIRECTORY) == read_directory_tree(HOMEWORK_DIRECTORY / "release")


CONTROL_NAME = "a\x1b[2J\a\r\n\t\x7f\x9b\u202e한"
ESCAPED_NAME = r"a\x1b[2J\x07\r\n\t\x7f\x9b\u202e한"


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
@pytest.mark.parametrize(
    "command_line",
    [
        "read {}.png",
        "read {}*.png",
        "read row.png --model {}.keras",
        "read row.png --classes {}",
        "share {}.keras",
        "share user.keras --classes {}",
        "homework {}",
        "homework directory {}",
        "lab {}",
    ],
)
def test_every_subcommand_escapes_control_characters_in_arguments(run_command, capsys, command_line):
    with suppress(SystemExit):  # argparse's usage error
        run_command(*(argument.format(CONTROL_NAME) for argument in command_line.split()))
    output = "".join(capsys.readouterr())
    assert ESCAPED_NAME in output
    assert output.replace("\n", "").isprintable()


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
def test_lab_and_build_escape_control_characters_in_working_directory(
    run_lab, run_command, tmp_path, monkeypatch, capsys
):
    (tmp_path / CONTROL_NAME).mkdir()
    run_lab(working_directory=tmp_path / CONTROL_NAME)
    monkeypatch.setattr("subprocess.run", Mock(return_value=Mock(returncode=0)))
    monkeypatch.setattr("webbrowser.open", Mock())
    assert run_command() == 0
    assert capsys.readouterr().out.count(ESCAPED_NAME) == 2


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_read_escapes_control_characters_in_class_names(run_command, monkeypatch, capsys, options):
    prediction = np.zeros((1, 28, 28), np.uint8), np.array([0]), np.array([1.0])
    user_model = SimpleNamespace(class_names=[CONTROL_NAME])
    monkeypatch.setattr("mnist_book.command.user_model.load_model", Mock(return_value=user_model))
    monkeypatch.setattr("mnist_book.command.user_model.classify_glyphs", Mock(return_value=prediction))
    assert run_command("read", "row.png", "--model", "user.keras", *options) == 0
    (line,) = capsys.readouterr().out.splitlines()
    if options:
        assert line.isprintable()
        assert json.loads(line)["text"] == CONTROL_NAME
    else:
        assert line == f"row.png\t{ESCAPED_NAME}\t1.00"
