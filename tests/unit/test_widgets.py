"""The widgets' Python side, tested without a browser."""

import re
import shutil

from helpers.display import WIDGET_MIME_TYPE
from helpers.widgets import ConvolutionExplorer, browse, live
from mnist_book.reading.upload import PhotoUpload
from tools.book import bundle

import ipywidgets
import matplotlib.pyplot as plt
import pytest


@pytest.fixture
def web_directory(tmp_path, monkeypatch):
    """An editable copy of web/, with which the bundles are compared."""
    directory = shutil.copytree(bundle.WEB_DIRECTORY, tmp_path.resolve() / "web")
    monkeypatch.setattr(bundle, "WEB_DIRECTORY", directory)
    return directory


def append_newline(path):
    path.write_bytes(path.read_bytes() + b"\n")


def test_bundles_are_up_to_date():
    assert bundle.find_stale_files() == [], "run `make widgets`"


@pytest.mark.parametrize("widget", bundle.WIDGETS)
def test_find_stale_files_lists_only_edited_widget(web_directory, widget):
    for script in (web_directory / widget).glob("*.js"):
        append_newline(script)
    assert bundle.find_stale_files() == [f"{widget}.js"]
    append_newline(web_directory / widget / f"{widget}.css")
    assert bundle.find_stale_files() == [f"{widget}.js", f"{widget}.css"]


@pytest.mark.parametrize(
    ("source", "expected_stale_files"),
    [
        ("shared/drawing-canvas.js", ["collector.js", "pad.js", "trainer.js"]),
        ("trainer/line-chart.js", ["trainer.js"]),  # which trainer.js imports only through another script
        ("shared/card.css", [f"{widget}.css" for widget in bundle.WIDGETS]),
        ("shared/static-page.js", ["static-page.js"]),
        ("explorer/four.json", ["four.json"]),
    ],
)
def test_find_stale_files_lists_dependents_of_edited_source(web_directory, source, expected_stale_files):
    append_newline(web_directory / source)
    assert bundle.find_stale_files() == expected_stale_files


@pytest.mark.parametrize("widget", bundle.WIDGETS)
def test_list_script_dependencies_includes_every_bundled_script(widget):
    bundled_paths = re.findall(r"^// (\S+\.js)$", live.read_bundle(f"{widget}.js"), re.MULTILINE)
    assert bundled_paths
    assert {bundle.WEB_DIRECTORY / path for path in bundled_paths} <= set(
        bundle.list_script_dependencies(widget)
    )


def test_widget_output_has_placeholder_and_no_code(monkeypatch):
    outputs = []
    monkeypatch.setattr(live, "display", lambda data, raw: outputs.append(data))
    ConvolutionExplorer()._ipython_display_()
    assert [list(output) for output in outputs] == [[WIDGET_MIME_TYPE], ["text/html"]]
    assert 'data-widget="ConvolutionExplorer"' in outputs[1]["text/html"]
    assert len(outputs[1]["text/html"]) < 400


def test_photo_upload_discards_chunks_of_aborted_upload():
    upload = PhotoUpload()
    for name, start, chunk in ("first", 0, b"abc"), ("second", 0, b"de"), ("second", 2, b"fg"):
        assert upload.value is None
        upload._handle_chunk(upload, {"name": name, "size": 4, "start": start}, [memoryview(chunk)])
    assert upload.value == {"name": "second", "content": b"defg"}


@pytest.fixture
def build_browser(monkeypatch):
    """A function that returns the slider, image and text widgets that ``browse`` shows."""
    containers = []
    monkeypatch.setattr("helpers.widgets.browser.show", lambda container, *_: containers.append(container))
    plt.switch_backend("agg")

    def get_children(draw):
        browse(draw, number=ipywidgets.IntSlider(1))
        return containers[-1].children

    return get_children


def test_browse_hides_stale_image_when_draw_raises(build_browser):
    slider, image_widget, text_widget = build_browser(lambda number: plt.figure(figsize=(1 / number, 1)))
    slider.value = 0
    assert image_widget.layout.display == "none" and "ZeroDivisionError" in text_widget.value
    slider.value = 2
    assert (image_widget.layout.display, text_widget.value) == (None, "")


def test_browse_escapes_html_in_text(build_browser):
    *_, text_widget = build_browser(lambda number: (plt.figure(figsize=(1, 1)), f"<b>{number}"))
    assert "&lt;b&gt;1" in text_widget.value
