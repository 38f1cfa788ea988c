"""The widgets in a real JupyterLab: keyboard shortcuts, page reloads, and a busy or restarted kernel."""

import sys

from helpers.data import read_image_folders
from tests.browser.lab import (
    TIMEOUT_SECONDS,
    open_notebook,
    run_lab_server,
    select_menu_item,
    wait_until,
    wait_until_idle,
)
from tools import BOOK_DIRECTORY

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

LONG_TIMEOUT = {"timeout": 1000 * TIMEOUT_SECONDS}
IMPORTS_SOURCE = "from helpers.widgets import *\nfrom mnist_book.reading.upload import PhotoUpload"
# The end points of two strokes that start at the top left.
HORIZONTAL_END = {"x": 160, "y": 40}
VERTICAL_END = {"x": 40, "y": 160}
CONTROLS_SOURCE = """import ipywidgets, matplotlib.pyplot as plt
browse(lambda number: plt.figure(figsize=(1, 0.2)), number=ipywidgets.IntSlider())
show(ipywidgets.IntSlider(), "slide")"""
BLOCKING_SOURCE = """import pathlib, signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)  # otherwise a restart would first process the queued messages
print("busy", "now")
while not pathlib.Path("resume").exists():
    time.sleep(0.1)
pathlib.Path("resume").unlink()"""


@pytest.fixture(scope="module")
def notebook_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("notebooks")


@pytest.fixture(scope="module")
def server_url(notebook_directory):
    with run_lab_server([sys.executable, "-m", "jupyterlab", "--ip=127.0.0.1"], notebook_directory) as url:
        yield url


@pytest.fixture
def run_cells(browser, notebook_directory, server_url, request):
    """Yield a function that creates a notebook from cell sources, opens it and runs all cells."""
    pages = []

    def open_and_run(*sources):
        file_name = f"{request.node.name}.ipynb"
        cells = [new_code_cell(source) for source in (IMPORTS_SOURCE, *sources)]
        metadata = nbformat.read(BOOK_DIRECTORY / "welcome.ipynb", as_version=4).metadata
        nbformat.write(new_notebook(cells=cells, metadata=metadata), notebook_directory / file_name)
        pages.append(page := open_notebook(browser, server_url, file_name))
        select_menu_item(page, "Run", "Run All Cells")
        return page

    yield open_and_run
    for page in pages:
        page.close()


def draw_stroke(page, end_position):
    canvas = page.locator(".drawing-canvas")
    canvas.hover(position={"x": 40, "y": 40})
    page.mouse.down()
    canvas.hover(position=end_position)
    page.mouse.up()


def draw_and_save(page, end_position):
    draw_stroke(page, end_position)
    page.click(".card .save")


def run_last_cell(page):
    page.locator(".jp-CodeCell .cm-content").last.click()
    page.keyboard.press("ControlOrMeta+Enter")


def save_notebook(page, notebook_directory):
    page.keyboard.press("ControlOrMeta+s")
    notebook_path = notebook_directory / page.url.split("/")[-1].split("?")[0]
    wait_until(lambda: "stand-in" in notebook_path.read_text("utf-8"), "the saved notebook")


def restart_kernel(page):
    select_menu_item(page, "Kernel", "Restart Kernel…")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    page.locator(".jupyter-widgets-disconnected").first.wait_for()
    wait_until_idle(page)


def test_collector_saves_during_busy_kernel_and_removes_after_reload(run_cells, notebook_directory):
    page = run_cells("SampleCollector('samples', ['flat dash', '|'])", BLOCKING_SOURCE)
    sample_count, error_message = page.locator(".sample-count"), page.locator(".card .error")
    expect(page.get_by_text("busy now")).to_be_visible(**LONG_TIMEOUT)
    page.click(".card .save")
    expect(error_message).to_have_text("Draw something first.")  # the canvas is initially blank
    for end_position in HORIZONTAL_END, VERTICAL_END, HORIZONTAL_END:
        draw_and_save(page, end_position)
    expect(sample_count).to_have_text("0 saved, and 3 waiting for Python")
    (notebook_directory / "resume").touch()
    expect(sample_count).to_have_text("3 saved", **LONG_TIMEOUT)
    images, labels, class_names = read_image_folders(notebook_directory / "samples", 28)
    assert [class_names[label] for label in labels] == ["flat dash", "flat dash", "|"]
    widths, heights = ((images > 0).any(axis=axis).sum(axis=1) for axis in (1, 2))
    assert (widths > heights).tolist() == [True, True, False]

    draw_stroke(page, VERTICAL_END)
    save_notebook(page, notebook_directory)
    page.reload()
    page.click(".card .save")
    expect(error_message).to_have_text("Draw something first.")
    expect(page.locator(".class-select")).to_have_value("|")  # the class with the fewest samples

    page.get_by_label("%7C/000.png").click()
    page.click(".card .remove")
    expect(page.locator(".sample")).to_have_count(2)
    wait_until(lambda: not (notebook_directory / "samples" / "%7C").exists(), "the removal")
    _, labels, class_names = read_image_folders(notebook_directory / "samples", 28)
    assert labels.tolist() == [0, 0]
    assert class_names == ["flat dash", "|"]  # a class without samples keeps its label


def test_widgets_show_error_after_kernel_restart(run_cells, notebook_directory):
    book_widget_sources = "PhotoUpload()", "SampleCollector('unsaved', 'AB')", "Trainer()"
    page = run_cells(CONTROLS_SOURCE, *book_widget_sources, BLOCKING_SOURCE)
    expect(page.get_by_text("busy now")).to_be_visible(**LONG_TIMEOUT)
    expect(page.locator(".widget-slider")).to_have_count(2)
    visible_notices = page.get_by_text("these controls do nothing").filter(visible=True)
    expect(visible_notices).to_have_count(0)
    collector = page.locator(".card", has=page.locator(".gallery"))

    def save_dot():
        collector.locator(".drawing-canvas").click()
        collector.locator(".save").click()

    save_dot()
    restart_kernel(page)
    expect(visible_notices).to_have_count(2)
    expect(collector.locator(".error")).to_contain_text("may not have been saved")
    save_dot()
    expect(collector.locator(".sample-count")).to_have_text("0 saved")
    with page.expect_file_chooser() as file_chooser_event:
        page.locator(".card button", has_text="Upload").click()
    file_chooser_event.value.set_files({"name": "photo.png", "mimeType": "image/png", "buffer": b"any"})
    page.click(".train")
    expect(page.locator(".card").get_by_text("Python has restarted")).to_have_count(3)


def test_pad_digit_resets_after_example_or_reload(run_cells, notebook_directory):
    page = run_cells("pad = DigitPad()\npad", "print('ink:', pad.digit.any())")

    def wait_for_ink_state(expected):
        def has_expected_output():
            run_last_cell(page)
            page.wait_for_timeout(500)
            return page.get_by_text(f"ink: {expected}").count()

        wait_until(has_expected_output, f"the output ink: {expected}")

    draw_stroke(page, VERTICAL_END)
    wait_for_ink_state(True)
    page.click(".card .example")
    wait_for_ink_state(False)
    draw_stroke(page, VERTICAL_END)
    wait_for_ink_state(True)
    save_notebook(page, notebook_directory)
    page.reload()
    page.locator(".drawing-canvas").wait_for()
    wait_for_ink_state(False)


def test_focused_widget_propagates_only_page_shortcuts(run_cells, notebook_directory):
    page = run_cells("NetworkBuilder()", "print('the', 'end')")
    expect(page.get_by_text("the end")).to_be_visible(**LONG_TIMEOUT)
    cells, rows = page.locator(".jp-CodeCell"), page.locator(".layer-list li")
    page.get_by_text("+ dropout").click()
    for key in "d", "d", "b", "ArrowDown":  # JupyterLab's keys to delete, insert and select a cell
        page.keyboard.press(key)
    page.locator("[name=units]").first.focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("12")
    expect(page.locator(".shape").nth(6)).to_have_text("(None, 12)")
    expect(cells).to_have_count(3)

    page.get_by_label("Remove layer 1").click()
    save_notebook(page, notebook_directory)
    page.keyboard.press("Shift+Enter")
    expect(cells.nth(1).locator(".jp-InputPrompt")).to_have_text("[4]:", **LONG_TIMEOUT)
    expect(cells.nth(2)).to_contain_class("jp-mod-active")
    expect(rows).to_have_count(9, **LONG_TIMEOUT)  # restored: one layer added and one removed
    expect(page.locator(".card pre")).to_contain_text("Dense(12")


def test_live_widget_hides_placeholder_without_jupyterlab_class_names(run_cells):
    placeholder_source = "from helpers.widgets.live import render_placeholder\n"
    placeholder_source += "display({'text/html': render_placeholder('wake this', '')}, raw=True)"
    ipywidget_source = "import ipywidgets\nshow(ipywidgets.Button(description='plain'), 'press')"
    page = run_cells(ipywidget_source, "ConvolutionExplorer()", placeholder_source)
    expect(page.locator(".stand-in")).to_have_count(3, **LONG_TIMEOUT)
    page.locator(".card .sum").wait_for()
    page.locator(".jp-OutputArea").evaluate_all("(areas) => areas.forEach((area) => area.className = '')")
    expect(page.locator(".stand-in:visible")).to_have_text(
        ["To wake this, run this cell in JupyterLab, with Shift+Enter."]
    )
