"""``mnist-book lab``, driven through a browser."""

import os
import re
import shutil
import sysconfig
from pathlib import Path

from mnist_book.command.copies import update_copies
from mnist_book.reading.upload import MAX_UPLOAD_MB
from tests.browser.lab import (
    TIMEOUT_SECONDS,
    open_notebook,
    run_lab_server,
    select_menu_item,
    wait_until,
    wait_until_idle,
)
from tests.synthetic_images import render_digits, simulate_photo
from tools import BOOK_DIRECTORY

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

LONG_TIMEOUT = {"timeout": 1000 * TIMEOUT_SECONDS}
SCRIPTS_DIRECTORY = Path(sysconfig.get_path("scripts"))


@pytest.fixture(scope="module")
def notebook_directory(tmp_path_factory):
    """The directory of a user who had an earlier version, and edited one notebook."""
    old_book_directory = tmp_path_factory.mktemp("earlier")
    for name in "tensorflow-1-to-2", "the-data":
        nbformat.write(
            new_notebook(cells=[new_code_cell("earlier = 1")]), old_book_directory / f"{name}.ipynb"
        )
    directory = tmp_path_factory.mktemp("lab") / "mnist-book-notebooks"
    update_copies(old_book_directory, directory)
    nbformat.write(new_notebook(cells=[new_code_cell("my_own_work = 1")]), directory / "the-data.ipynb")
    return directory


@pytest.fixture(scope="module")
def visit_lab(browser, notebook_directory):
    command = [SCRIPTS_DIRECTORY / "mnist-book", "lab"]
    with run_lab_server(command, notebook_directory.parent) as server_url:

        def open_page(name, cells=None):
            if cells is not None:
                metadata = nbformat.read(BOOK_DIRECTORY / "welcome.ipynb", as_version=4).metadata
                nbformat.write(new_notebook(cells=cells, metadata=metadata), notebook_directory / name)
            return open_notebook(browser, server_url, name)

        yield open_page


@pytest.mark.usefixtures("visit_lab")
def test_upgrade_replaces_unedited_notebook_and_keeps_edited_one(notebook_directory):
    name = "tensorflow-1-to-2.ipynb"
    assert (notebook_directory / name).read_bytes() == (BOOK_DIRECTORY / name).read_bytes()
    assert "my_own_work" in (notebook_directory / "the-data.ipynb").read_text()


@pytest.fixture(scope="module")
def printed_url_page(browser, visit_lab, notebook_directory):
    """A page at the URL that the command printed."""
    log = (notebook_directory.parent / "lab.log").read_text("utf-8")
    urls = re.findall(r"http://127\.0\.0\.1:\d+\S*(?=\?token=)", log)
    assert len(set(urls)) == 1
    with browser.new_page() as page:
        page.set_default_timeout(1000 * TIMEOUT_SECONDS)
        page.goto(f"{urls[0]}?token=test")  # the log masks a configured token
        yield page


def test_printed_url_opens_welcome_notebook(printed_url_page):
    expect(printed_url_page.locator(".jp-Notebook h1")).to_contain_text("Welcome", **LONG_TIMEOUT)


@pytest.mark.skipif(os.name == "nt", reason="types a POSIX command")
def test_terminal_starts_in_notebook_directory_with_scripts_on_path(printed_url_page, notebook_directory):
    """The server's output goes to a file, so Jupyter's default would be a login shell, which resets PATH."""
    page = printed_url_page
    wait_until_idle(page)
    select_menu_item(page, "File", "New", "Terminal")
    page.locator(".jp-Terminal .xterm-screen").click()

    def type_command():  # until the terminal is connected, keys are lost
        page.keyboard.type("\necho $(command -v mnist-book) $(command -v tensorboard) > found.txt\n")
        page.wait_for_timeout(1000)
        return list(notebook_directory.parent.rglob("found.txt"))

    assert wait_until(type_command, "the terminal's file") == [notebook_directory / "found.txt"]
    output = wait_until((notebook_directory / "found.txt").read_text, "the commands' paths")
    assert output.split() == [str(SCRIPTS_DIRECTORY / name) for name in ("mnist-book", "tensorboard")]


def test_upload_reads_large_photo_and_shows_selectable_text(visit_lab, notebook_directory, tmp_path):
    chapter = nbformat.read(BOOK_DIRECTORY / "your-handwriting.ipynb", as_version=4).cells
    source_markers = "import tempfile", "def show_reading"
    *setup_cells, upload_cell = (
        new_code_cell(cell.source) for cell in chapter if any(map(cell.source.__contains__, source_markers))
    )
    simulate_photo(render_digits("207")).save(tmp_path / "사진 $1$.jpg")
    simulate_photo(render_digits("35")).resize((4000, 3000)).convert("RGB").save(tmp_path / "large.bmp")
    assert (tmp_path / "large.bmp").stat().st_size > 30 * 2**20
    with (tmp_path / "film.mov").open("wb") as file:
        file.truncate(MAX_UPLOAD_MB * 10**6 + 1)
    (tmp_path / "empty.png").touch()
    expected_texts = {
        "사진 $1$.jpg": "207",
        "large.bmp": "35",
        "film.mov": "the file is too large to upload",
        "empty.png": "the file is empty",
    }
    with visit_lab("upload.ipynb", [*setup_cells, new_code_cell("page = x_val[0]"), upload_cell]) as page:
        select_menu_item(page, "Run", "Run All Cells")
        for name in [*expected_texts, "사진 $1$.jpg"]:
            button = page.locator(".book-widget button", has_text="Upload")
            button.wait_for()
            with page.expect_file_chooser() as chooser:
                button.click()
            chooser.value.set_files(tmp_path / name)
            expect(page.locator(".book-widget pre")).to_have_text(
                f"{name}\n{expected_texts[name]}", **LONG_TIMEOUT
            )
        page.locator(".book-widget pre").select_text()
        assert page.evaluate("getSelection().toString()").strip() == "사진 $1$.jpg\n207"


def test_trainer_and_builder_run_with_live_kernel(visit_lab):
    sources = "from helpers.widgets import NetworkBuilder, Trainer\nTrainer(hidden=16)", "NetworkBuilder()"
    with visit_lab("live.ipynb", [new_code_cell(source) for source in sources]) as page:
        select_menu_item(page, "Run", "Run All Cells")
        page.get_by_role("button", name="Only 200 images").click()
        expect(page.locator(".runs tbody")).to_contain_text(  # a row appears after the first validation
            "16 units, learning rate 0.5, batch 100, 200 images", **LONG_TIMEOUT
        )
        page.click(".reset")  # test_trainer.py runs the experiments to their end
        page.locator("[name=units]").first.click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type("12")  # in JupyterLab, these keys would make the cell a heading
        expect(page.locator(".shape").nth(6)).to_have_text("(None, 12)")


def test_run_all_hides_solution_unless_show_is_set(visit_lab):
    chapter = nbformat.read(BOOK_DIRECTORY / "the-data.ipynb", as_version=4).cells
    import_cell = next(cell for cell in chapter if cell.cell_type == "code")
    exercise_cells = [cell for cell in chapter if "check(1," in cell.source or "@solution(1)" in cell.source]
    solution_source = "@solution(2, show=True)\ndef solve():\n    return {'count': 69}"
    with visit_lab("answers.ipynb", [import_cell, *exercise_cells, new_code_cell(solution_source)]) as page:
        notebook = page.locator(".jp-Notebook")
        expect(notebook).to_contain_text("Solution 1")
        assert "27 10" not in notebook.inner_text()
        select_menu_item(page, "Run", "Run All Cells")
        expect(notebook).to_contain_text("Exercise 2, count: Right.", **LONG_TIMEOUT)
        assert "To run this solution" in notebook.inner_text()
        assert not re.search("27 10|gzip.decompress", notebook.inner_text())


def test_reopened_notebook_shows_widget_placeholder_and_no_progress_bar(visit_lab, notebook_directory):
    progress_source = "from helpers.progress import progress\nprint(sum(progress(range(4))))"
    widget_source = "from helpers.widgets import ConvolutionExplorer\nConvolutionExplorer()"
    with visit_lab("second.ipynb", [new_code_cell(progress_source), new_code_cell(widget_source)]) as page:
        select_menu_item(page, "Run", "Run All Cells")
        expect(page.locator(".book-widget .sum")).to_be_visible(**LONG_TIMEOUT)
        expect(page.locator(".stand-in")).to_be_hidden()
        wait_until_idle(page)
        page.keyboard.press("ControlOrMeta+s")
        saved_path = notebook_directory / "second.ipynb"
        wait_until(lambda: "stand-in" in saved_path.read_text("utf-8"), "the saved notebook")
    shutil.copy(saved_path, notebook_directory / "reopened.ipynb")  # which gets a new kernel
    with visit_lab("reopened.ipynb") as page:
        expect(page.get_by_text("model not found")).to_have_count(1, **LONG_TIMEOUT)
        expect(page.get_by_text("run this cell in JupyterLab")).to_be_visible()
        select_menu_item(page, "Run", "Run All Cells")
        expect(page.locator(".book-widget .sum")).to_be_visible(**LONG_TIMEOUT)
