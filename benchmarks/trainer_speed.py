"""Measure the trainer on the built site: the time to a target accuracy, and the longest frame."""

import time

from tools import ROOT
from tools.book.chromium import launch_chromium

from playwright.sync_api import sync_playwright

TARGET_ACCURACIES = {"softmax-regression": 90, "hidden-layers": 94}
FRAME_TIMER_SCRIPT = """() => {
    let previousTime = performance.now();
    window.maxFrameMs = 0;
    (function measureFrame() {
        window.maxFrameMs = Math.max(window.maxFrameMs, performance.now() - previousTime);
        previousTime = performance.now();
        requestAnimationFrame(measureFrame);
    })();
}"""
HAS_REACHED_TARGET_SCRIPT = """(targetAccuracy) => {
    const card = document.querySelector("[data-widget] > div").shadowRoot;
    return parseFloat(card.querySelector(".current-accuracy").textContent) > targetAccuracy;
}"""


def main() -> None:
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for chapter, target_accuracy in TARGET_ACCURACIES.items():
            page = browser.new_page()
            page.goto((ROOT / "_build" / "html" / "book" / f"{chapter}.html").as_uri())
            page.evaluate("MathJax.startup.promise")
            page.locator(".train").hover()
            page.evaluate(FRAME_TIMER_SCRIPT)
            start_time = time.perf_counter()
            page.click(".train")
            page.wait_for_function(HAS_REACHED_TARGET_SCRIPT, arg=target_accuracy, polling=50)
            seconds_to_target = time.perf_counter() - start_time
            page.get_by_text("Go on", exact=True).wait_for()
            print(f"{chapter}: over {target_accuracy}% in {seconds_to_target:.1f} s", end="; ")
            final_accuracy = page.inner_text(".current-accuracy")
            print(f"{final_accuracy} at the end, in {time.perf_counter() - start_time:.1f} s", end="; ")
            print(f"longest frame {page.evaluate('window.maxFrameMs'):.0f} ms")
            page.close()


if __name__ == "__main__":
    main()
