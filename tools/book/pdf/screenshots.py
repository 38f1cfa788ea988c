"""Capture a screenshot of each widget in use."""

import base64
import io
from itertools import pairwise
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page, expect

TIMEOUT_MILLISECONDS = 120_000  # for a widget whose text does not change
# Every screenshot is printed at the same scale. A taller one is sliced, so that it can span two pages.
MAX_UNSLICED_HEIGHT = 800  # in CSS pixels: about three quarters of a page
ROW_SELECTOR = ".card > :not(:last-child), .layer-list > li, .layers > .layer"
GET_ROW_ENDS_JS = """(card, selector) => {
    const { top, height } = card.getBoundingClientRect();
    const rows = [...card.querySelectorAll(selector)].filter((row) => row.offsetHeight > 0);
    return rows.map((row) => (row.getBoundingClientRect().bottom + 3 - top) / height); // in the gap below it
}"""


def capture_widget_screenshots(page: Page, path: Path) -> list[list[str]]:
    """Return, for each widget on the built page at ``path``, the PNG data URLs of its slices from the top."""
    if "data-widget" not in path.read_text(encoding="utf-8"):
        return []
    page.goto(path.as_uri())
    page.add_style_tag(
        content=".bd-header-article, #pst-back-to-top, .skip-link { display: none !important }"
    )
    page.evaluate("window.MathJax?.startup?.promise")  # typesetting would shift the layout mid-screenshot
    screenshots = []
    for widget in page.locator("[data-widget]").all():
        card = widget.locator(".card")
        card.scroll_into_view_if_needed()
        if card.locator(".train").count():
            for button_class in "train", "example":
                card.locator(f".{button_class}").click()
            _wait_for_training(card)
        expect(card).not_to_contain_text("Loading", timeout=TIMEOUT_MILLISECONDS)
        page.mouse.move(0, 0)
        screenshots.append([_encode_data_url(image) for image in _capture_slices(card)])
    return screenshots


def _capture_slices(card: Locator) -> list[Image.Image]:
    image = Image.open(io.BytesIO(card.screenshot()))
    if card.evaluate("(card) => card.offsetHeight") <= MAX_UNSLICED_HEIGHT:
        return [image]
    fractions = [0, *card.evaluate(GET_ROW_ENDS_JS, ROW_SELECTOR), 1]  # of the card's height
    offsets = sorted({round(fraction * image.height) for fraction in fractions})
    return [image.crop((0, top, image.width, bottom)) for top, bottom in pairwise(offsets)]


def _encode_data_url(image: Image.Image) -> str:
    png_buffer = io.BytesIO()
    image.save(png_buffer, "PNG")
    return "data:image/png;base64," + base64.b64encode(png_buffer.getvalue()).decode()


def _wait_for_training(card: Locator) -> None:
    """Wait as long as training makes progress, which may be many minutes on a busy machine."""
    while True:
        previous_text = card.text_content() or ""
        if card.locator(".train").text_content() == "Go on":
            return
        expect(card).not_to_have_text(previous_text, timeout=TIMEOUT_MILLISECONDS)
        card.page.wait_for_timeout(500)  # more frequent polling would slow the training
