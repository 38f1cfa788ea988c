"""Measure the drawing pad's latency, from pointerup to the frame that shows the prediction."""

import argparse
import math
import statistics
import tempfile
from pathlib import Path

from helpers.widgets import DigitPad
from mnist_book.command.widget_script import render_widget_script
from tools.book.chromium import launch_chromium

from playwright.sync_api import Page, sync_playwright

# A timeout set from an animation frame runs once that frame has been painted.
LATENCY_PROBE_SCRIPT = """addEventListener("pointerup", (event) => {
    window.latency = new Promise((resolve) => requestAnimationFrame(
        () => setTimeout(() => resolve(performance.now() - event.timeStamp))));
}, true)"""


def measure_stroke_latency(page: Page) -> float:
    """Draw a 0 that fills the pad, which is the slowest input, and return the latency in milliseconds."""
    bounds = page.locator(".drawing-canvas").bounding_box()
    assert bounds is not None
    for point_index in range(17):
        angle = point_index * math.tau / 16
        x, y = 0.5 + 0.4 * math.sin(angle), 0.5 - 0.45 * math.cos(angle)
        page.mouse.move(bounds["x"] + x * bounds["width"], bounds["y"] + y * bounds["height"])
        if point_index == 0:
            page.mouse.down()
    page.mouse.up()
    latency_ms = page.evaluate("window.latency")
    page.click(".clear")
    return latency_ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strokes", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        page_path = Path(directory) / "pad.html"
        body = f'<div data-widget="DigitPad"></div><script>{render_widget_script(DigitPad())}</script>'
        markup = f'<!doctype html><meta charset="utf-8">{body}'
        page_path.write_text(markup, encoding="utf-8")
        browser = launch_chromium(playwright)
        page = browser.new_page(viewport={"width": 1280, "height": 1200})
        page.goto(page_path.as_uri())
        page.evaluate(LATENCY_PROBE_SCRIPT)
        latencies = [measure_stroke_latency(page) for _ in range(options.strokes)]
    print(f"pointerup to painted prediction, {len(latencies)} strokes")
    median = statistics.median(latencies)
    print(f"first {latencies[0]:.0f} ms, median {median:.0f} ms, slowest {max(latencies):.0f} ms")


if __name__ == "__main__":
    main()
