"""Checks of every built page, opened from file://. Console errors and network requests fail a test."""

import re

from tests.browser.conftest import DESKTOP_VIEWPORT, PHONE_VIEWPORT
from tools import ROOT

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

NARROW_VIEWPORT = {"width": 320, "height": 640}
A4_VIEWPORT = {"width": 718, "height": 1000}  # between margins of 1 cm
MIN_FONT_SIZE = 12  # in CSS pixels
PAGE_NAMES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))

WIDGET_SCRIPT_PATTERN = r'src="([^"]*/widgets/\w+\.js)'
EXPAND_DETAILS_JS = "document.querySelectorAll('article details').forEach((block) => block.open = true)"
# The theme hides some overflow, so look for a clipped article as well as for a page that scrolls.
FIND_PAGE_OVERFLOW_JS = """[document.documentElement, document.querySelector("article")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => element.tagName)"""
# Code may scroll horizontally. A cell's output may not, since a clipped line would still look complete.
FIND_CLIPPED_OUTPUTS_JS = """[...document.querySelectorAll("article .cell_output pre")]
    .filter((block) => block.scrollWidth > block.clientWidth + 1).map((block) => block.textContent)"""
FIND_PRINT_OVERFLOW_JS = """[...document.querySelectorAll("article :is(pre, table, div.math, img)")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1
        || element.getBoundingClientRect().right > innerWidth)
    .map((element) => element.textContent.slice(0, 80))"""
# The subscripts and superscripts of a formula are meant to be smaller.
FIND_SMALL_TEXT_JS = """(minFontSize) => [...document.querySelectorAll("article *:not(.math *, pre *)")]
    .filter((element) => parseFloat(getComputedStyle(element).fontSize) < minFontSize)
    .filter((element) => element.checkVisibility() && element.textContent.trim())
    .map((element) => [getComputedStyle(element).fontSize, element.outerHTML.slice(0, 80)])"""
# Text in a widget that overflows its element is clipped, or overlaps its neighbour.
FIND_WIDGET_OVERFLOW_JS = """(cards) => cards.flatMap((card) => [card, ...card.querySelectorAll("*")])
    .filter((element) => element.clientWidth && !element.matches("pre, select, input, svg, svg *, .options"))
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => element.outerHTML.slice(0, 120))"""
GET_PROSE_TEXT_JS = """() => {
    const articleClone = document.querySelector("article").cloneNode(true);
    articleClone.querySelectorAll("pre, code, script, mjx-container").forEach((element) => element.remove());
    return articleClone.textContent;
}"""
# The theme gives each scrollable block a tab stop, shortly after the layout changes.
HAS_TAB_STOPS_JS = """[...document.querySelectorAll("article :is(pre, .pst-scrollable-table-container)")]
    .every((block) => block.scrollWidth <= block.clientWidth || block.tabIndex === 0)"""
# axe takes seconds on thousands of similar elements. Keep every image, table and widget, and of the
# rest one element for each path of tags and classes, since that path determines its style.
PRUNE_SIMILAR_ELEMENTS_JS = """() => {
    const seenPaths = new Set();
    function pruneSubtree(element, parentPath) {
        const path = `${parentPath} ${element.tagName}.${element.className}`;
        let shouldKeep = !seenPaths.has(path) || element.matches("img, table, a:empty, .live-widget");
        seenPaths.add(path);
        if (element.matches("a, table, summary, mjx-container, .live-widget")) return shouldKeep;
        for (const child of [...element.children]) {
            if (pruneSubtree(child, path)) shouldKeep = true;
            else if (!child.matches("summary, dt, dd")) child.remove();
        }
        return shouldKeep;
    }
    pruneSubtree(document.querySelector("article"), "");
    document.querySelectorAll(".bd-sidebar, .onlyprint").forEach((element) => element.remove());
}"""
# Preloading fetches the style sheets, which file:// blocks.
RUN_AXE_JS = """async (options) => {
    const results = await axe.run("article", { ...options, preload: false, resultTypes: ["violations"] });
    return results.violations
        .filter((violation) => ["serious", "critical"].includes(violation.impact))
        .flatMap((violation) => violation.nodes)
        .map((node) => [node.html.slice(0, 200), node.failureSummary]);
}"""


def assert_accessible(page):
    page.evaluate(PRUNE_SIMILAR_ELEMENTS_JS)
    page.wait_for_function(HAS_TAB_STOPS_JS)
    page.evaluate(Axe().axe_script)
    assert page.evaluate(RUN_AXE_JS, {}) == []
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    assert page.evaluate(RUN_AXE_JS, {"runOnly": ["color-contrast", "link-in-text-block"]}) == []


def assert_maths_rendered(page):
    if page.locator("article .math").count():
        page.wait_for_function("window.MathJax?.startup?.promise")
        page.evaluate("MathJax.startup.promise")
    assert page.locator("article .math:not(:has(mjx-container))").all_inner_texts() == []
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    assert re.findall(r"\$\$|\$\S[^$\n]*\$|\\[a-z]+\{", page.evaluate(GET_PROSE_TEXT_JS)) == []


def assert_menu_and_search_open(page):
    menu_link = page.locator(".bd-sidebar-primary .current > a").last
    expect(menu_link).not_to_be_in_viewport()
    page.click("button.primary-toggle")
    expect(menu_link).to_be_in_viewport()
    page.keyboard.press("Escape")
    page.click(".bd-header-article .search-button")
    expect(page.locator("#pst-search-dialog input")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("dialog[open]")).to_have_count(0)


def assert_fits_printed_page(page):
    page.emulate_media(media="print")
    page.set_viewport_size(A4_VIEWPORT)
    overflowing_texts = page.evaluate(FIND_PRINT_OVERFLOW_JS)
    page.emulate_media(media="null")  # before the assertion, since later tests reuse the tab
    assert overflowing_texts == []


@pytest.mark.parametrize("page_name", PAGE_NAMES)
def test_page_fits_desktop_print_and_phone_and_is_accessible(site_directory, open_page, page_name):
    """One test makes all of these checks, since loading the page takes longer than any of them."""
    page = open_page(site_directory / f"{page_name}.html")
    assert_maths_rendered(page)
    expect(page.locator("[data-widget] > p")).to_have_count(0)  # each widget has replaced its placeholder
    page.evaluate(EXPAND_DETAILS_JS)
    assert page.evaluate(FIND_PAGE_OVERFLOW_JS) == []
    assert_fits_printed_page(page)

    page.set_viewport_size(PHONE_VIEWPORT)
    assert page.evaluate(FIND_PAGE_OVERFLOW_JS) == []
    assert page.evaluate(FIND_CLIPPED_OUTPUTS_JS) == []
    assert page.evaluate(FIND_SMALL_TEXT_JS, MIN_FONT_SIZE) == []
    assert_menu_and_search_open(page)
    assert_accessible(page)


def test_site_has_no_empty_page(site_directory):
    paths = {*site_directory.glob("*.html"), *site_directory.glob("book/*.html")}
    chapter_paths = {site_directory / f"{page_name}.html" for page_name in PAGE_NAMES}
    # index.html redirects, and search.html gets its content from a script.
    assert {path.name for path in paths - chapter_paths} == {"index.html", "search.html"}
    for path in chapter_paths:
        assert path.read_text(encoding="utf-8").count('<p id="passage-') > 1, path


@pytest.mark.parametrize("page_name", PAGE_NAMES)
def test_page_size_with_figures_and_widgets_is_under_3_mb(site_directory, page_name):
    path = site_directory / f"{page_name}.html"
    text = path.read_text(encoding="utf-8")
    asset_urls = {
        *re.findall(r'<img [^>]*src="(?!data:)([^"]+)"', text),
        *re.findall(WIDGET_SCRIPT_PATTERN, text),
    }
    asset_bytes = sum((path.parent / url).stat().st_size for url in asset_urls)
    assert path.stat().st_size + asset_bytes < 3_000_000


@pytest.mark.parametrize(
    ("page_name", "script_count"), [("welcome", 1), ("your-handwriting", 1), ("training-it-well", 0)]
)
def test_page_loads_shared_pad_script_only_if_it_has_pad(site_directory, page_name, script_count):
    text = (site_directory / "book" / f"{page_name}.html").read_text(encoding="utf-8")
    assert re.findall(WIDGET_SCRIPT_PATTERN, text) == script_count * ["../_static/widgets/DigitPad.js"]


@pytest.mark.parametrize("viewport", [DESKTOP_VIEWPORT, PHONE_VIEWPORT], ids=["desktop", "phone"])
def test_menu_and_search_navigate_to_chapter(site_directory, open_page, viewport):
    page = open_page(site_directory / "index.html", viewport)
    page.wait_for_url("**/welcome.html")
    if viewport is PHONE_VIEWPORT:
        page.click("button.primary-toggle")
    page.locator(".bd-sidebar-primary a", has_text="The long run").click()
    page.wait_for_url("**/the-long-run.html")

    page.locator(".search-button__button:visible").last.click()
    page.keyboard.type("stride")
    page.keyboard.press("Enter")
    page.locator("#search-results a[href*='convolution-and-pooling']").first.click()
    expect(page.locator("article h1")).to_contain_text("Convolution and pooling")


@pytest.mark.parametrize(
    "page_name",
    ["welcome", "the-data", "hidden-layers", "convolution-and-pooling", "a-cnn-shape-by-shape", "mistakes"],
)
def test_widget_text_does_not_overflow_at_320_pixels(site_directory, open_page, page_name):
    page = open_page(site_directory / "book" / f"{page_name}.html", NARROW_VIEWPORT)
    page.locator(".card").first.wait_for()
    if page_name == "convolution-and-pooling":
        for setting, value in ("pattern", "blur"), ("k", 5), ("padding", "SAME"):
            page.check(f'[name="{setting}"][value="{value}"]')
    if page_name == "hidden-layers":
        page.click(".step")
        expect(page.locator(".runs")).to_be_visible()
    assert page.locator(".card").evaluate_all(FIND_WIDGET_OVERFLOW_JS) == []
