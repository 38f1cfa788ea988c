"""The command updates the files that it wrote, and never overwrites the user's."""

import json
from pathlib import Path

from mnist_book.command.build import SITE_DIRECTORY, build_site, is_safe_to_overwrite
from mnist_book.command.copies import BACKUP_DIRECTORY_NAME, update_copies

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output


def make_notebook(source, output_text=None):
    outputs = [new_output("stream", text=output_text)] if output_text else []
    return nbformat.writes(new_notebook(cells=[new_code_cell(source, outputs=outputs)]))


@pytest.fixture
def install_version(tmp_path):
    """A function that installs a version of a one-page book, and returns the path of the user's copy."""

    def install(content, name="page.ipynb"):
        (tmp_path / "book").mkdir(exist_ok=True)
        (tmp_path / "book" / name).write_bytes(content.encode())
        update_copies(tmp_path / "book", tmp_path / "user")
        return tmp_path / "user" / name

    return install


@pytest.mark.parametrize(
    ("name", "versions"),
    [
        ("page.md", ["one", "two", "three"]),
        (
            "page.ipynb",
            [make_notebook("1"), make_notebook("2", "old output"), make_notebook("2", "new output")],
        ),
    ],
)
def test_update_copies_replaces_unedited_page(install_version, name, versions):
    for version in versions:
        copy_path = install_version(version, name)
        assert copy_path.read_text() == version
    assert not copy_path.with_name(BACKUP_DIRECTORY_NAME).exists()


@pytest.mark.parametrize(
    "user_content", [make_notebook("RATE = 0.05"), "{truncated", "[]", '{"cells": [1]}', ""]
)
def test_update_copies_keeps_edited_or_corrupt_notebook(install_version, capsys, user_content):
    install_version(make_notebook("RATE = 0.5")).write_text(user_content)
    for version in "RATE = 0.5", "RATE = 0.4", "RATE = 0.3":
        assert install_version(make_notebook(version)).read_text() == user_content
    assert capsys.readouterr().out.count("Kept your") == 3


def test_update_copies_backs_up_executed_notebook_before_replacing_it(install_version, capsys):
    old_content, new_content = make_notebook("1"), make_notebook("2")
    executed_notebook = json.loads(make_notebook("1", "my result"))
    executed_notebook["cells"].append(new_code_cell())
    install_version(old_content).write_text(json.dumps(executed_notebook))
    assert json.loads(install_version(old_content).read_text()) == executed_notebook
    assert capsys.readouterr().out == ""
    copy_path = install_version(new_content)
    assert copy_path.read_text() == new_content
    assert (
        json.loads((copy_path.with_name(BACKUP_DIRECTORY_NAME) / "page.ipynb").read_text())
        == executed_notebook
    )


@pytest.mark.parametrize("interrupted_method", ["read_bytes", "write_bytes"])
def test_concurrent_update_copies_keeps_backup_of_executed_notebook(
    install_version, tmp_path, monkeypatch, interrupted_method
):
    executed_content, new_content = make_notebook("1", "my result"), make_notebook("2")
    install_version(make_notebook("1")).write_text(executed_content)
    original_method = getattr(Path, interrupted_method)

    def call_then_run_other_update(path, *arguments):
        result = original_method(path, *arguments)
        if path.is_relative_to(tmp_path / "user") and "page" in path.name:
            monkeypatch.undo()
            install_version(new_content)
        return result

    monkeypatch.setattr(Path, interrupted_method, call_then_run_other_update)
    copy_path = install_version(new_content)
    assert copy_path.read_text() == new_content
    backup_paths = copy_path.with_name(BACKUP_DIRECTORY_NAME).iterdir()
    assert {path.read_text() for path in backup_paths} == {executed_content}


def test_update_copies_keeps_notebook_in_directory_without_manifest(install_version, tmp_path, capsys):
    (tmp_path / "user").mkdir()
    (tmp_path / "user" / "page.ipynb").write_text(old_content := make_notebook("old"))
    assert install_version(make_notebook("new")).read_text() == old_content
    assert capsys.readouterr().out.startswith("Kept your")


BOOK_SITE_FILES = {"index.html": "0; url=book/welcome.html", "book/welcome.html": "", "_static/book.css": ""}


@pytest.mark.parametrize(
    ("files", "is_safe"),
    [
        ({}, True),
        ({".DS_Store": ""}, True),
        (BOOK_SITE_FILES, True),
        (BOOK_SITE_FILES | {"notes.txt": "user"}, True),
        (BOOK_SITE_FILES | {"index.html": "my front page"}, False),
        ({"index.html": "my front page"}, False),
        ({"search.html": "user"}, False),
    ],
)
def test_build_site_rejects_directory_with_foreign_files(tmp_path, monkeypatch, files, is_safe):
    monkeypatch.chdir(tmp_path)
    SITE_DIRECTORY.mkdir()
    for name, content in files.items():
        (SITE_DIRECTORY / name).parent.mkdir(exist_ok=True)
        (SITE_DIRECTORY / name).write_text(content)
    assert is_safe_to_overwrite(SITE_DIRECTORY) is is_safe
    if not is_safe:
        with pytest.raises(FileExistsError, match="not the book's"):
            build_site()
        assert {name: (SITE_DIRECTORY / name).read_text() for name in files} == files
