from importlib.metadata import version
from pathlib import Path
from string import Template

from mnist_book.site.downloads import PDF_FILENAME, add_pdf_link
from tools import ROOT
from tools.book.chromium import launch_chromium
from tools.book.pdf.assembly import Chapter, read_chapter, render_contents
from tools.book.pdf.exercises import append_hints_and_solutions
from tools.book.pdf.page_numbers import FILL_PAGE_NUMBERS_JS, find_page_numbers
from tools.book.pdf.screenshots import capture_widget_screenshots

import yaml
from playwright.sync_api import Page, sync_playwright

SITE_DIRECTORY = ROOT / "_build" / "html"
TEMPLATE = Template(Path(__file__).with_name("book.html").read_text(encoding="utf-8"))


def read_chapters(page: Page) -> list[Chapter]:
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    files = [(part["caption"], entry["file"]) for part in toc["parts"] for entry in part["chapters"]]
    paths = [(part, SITE_DIRECTORY / f"{file}.html") for part, file in [("", toc["root"]), *files]]
    return append_hints_and_solutions(
        [read_chapter(path, part, capture_widget_screenshots(page, path)) for part, path in paths]
    )


def render_pdf(page: Page, chapters: list[Chapter]) -> bytes:
    title = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))["title"]
    body = render_contents(chapters) + "".join(str(chapter.body) for chapter in chapters)
    html_path = SITE_DIRECTORY.with_name("whole-book.html")
    text = TEMPLATE.substitute(title=title, version=version("mnist-book"), body=body)
    html_path.write_text(text, encoding="utf-8")
    page.goto(html_path.as_uri())
    page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready).then(() => null)")
    # The draft gives the page numbers. Without images and tags it has the same layout, and prints faster.
    draft_style = page.add_style_tag(content="img { visibility: hidden }")
    page_numbers = find_page_numbers(page.pdf(prefer_css_page_size=True))
    draft_style.evaluate("(style) => style.remove()")
    page.evaluate(FILL_PAGE_NUMBERS_JS, page_numbers)
    return page.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)


with sync_playwright() as playwright:
    browser_page = launch_chromium(playwright).new_page(
        viewport={"width": 1280, "height": 1800},  # taller than any widget
        device_scale_factor=2,
        reduced_motion="reduce",
    )
    browser_page.set_default_timeout(300_000)
    browser_page.set_default_navigation_timeout(0)  # no timeout: a busy machine loads a local file slowly
    pdf_bytes = render_pdf(browser_page, read_chapters(browser_page))

temporary_path = SITE_DIRECTORY.with_name(PDF_FILENAME)  # for an atomic write
temporary_path.write_bytes(pdf_bytes)
temporary_path.replace(SITE_DIRECTORY / PDF_FILENAME)
add_pdf_link(SITE_DIRECTORY)
print(f"Open {SITE_DIRECTORY / PDF_FILENAME}")
