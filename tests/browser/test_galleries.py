"""The static site's digit browser and mistake browser."""

from helpers.data import load_mnist
from helpers.models import load_pretrained
from helpers.scoring import predict
from mnist_book.site.widgets import DigitBrowser, MistakeBrowser
from tests.browser.conftest import write_page

import numpy as np
from playwright.sync_api import expect

READ_PIXELS_SCRIPT = """(canvas) => Array.from(canvas.getContext("2d").getImageData(0, 0, 28, 28).data)
    .filter((_, index) => index % 4 === 0)"""


def test_digit_browser_sliders_select_label_and_page(open_widget):
    page = open_widget(DigitBrowser())
    expect(page.locator(".hint")).to_contain_text("10,000")
    page.locator("[name=digit]").press("ArrowRight")
    page.locator("[name=page]").press("ArrowRight")
    images, labels = load_mnist().train
    expected_indices = np.flatnonzero(labels == 8)[30:60]
    expect(page.locator("small")).to_have_text([str(index) for index in expected_indices])
    assert (
        page.locator("canvas").first.evaluate(READ_PIXELS_SCRIPT)
        == images[expected_indices[0]].ravel().tolist()
    )


def test_digit_browser_retries_failed_data_load(browser, tmp_path):
    page_path = write_page(DigitBrowser(), tmp_path)
    moved_script_path = (tmp_path / "digits.js").rename(tmp_path / "moved.js")
    with browser.new_page() as page:
        page.goto(page_path.as_uri())
        expect(page.locator(".hint")).to_have_text("The digits could not be loaded.")
        moved_script_path.rename(tmp_path / "digits.js")
        page.get_by_role("button", name="Try again").click()
        expect(page.locator(".hint")).to_contain_text("10,000")
        expect(page.locator(".empty, .retry:visible")).to_have_count(0)


def test_mistake_browser_lists_every_misclassified_test_image(open_widget):
    page = open_widget(MistakeBrowser())
    images, labels = load_mnist().test
    predictions = predict(load_pretrained(), images).argmax(axis=1)
    error_indices = np.flatnonzero(predictions != labels)
    expect(page.locator("small")).to_have_text(
        [f"{labels[index]}→{predictions[index]}" for index in error_indices]
    )
    page.locator(".tiles button").last.click()
    expect(page.locator(".prediction")).to_contain_text(f"#{error_indices[-1]} ")
    expect(page.locator(".predicted .class-name")).to_have_text(str(predictions[error_indices[-1]]))
    assert (
        page.locator(".input-image").evaluate(READ_PIXELS_SCRIPT)
        == images[error_indices[-1]].ravel().tolist()
    )
