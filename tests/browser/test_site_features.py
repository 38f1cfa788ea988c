"""The site's downloads, printing, keyboard focus, drawers, theme and answer forms, opened from file://."""

import io
import random
import re
from functools import partial

from mnist_book.exercises import load_exercises
from mnist_book.exercises.answer_types import Number, Shape, TextAnswer
from mnist_book.exercises.exercises import UNANSWERED_MESSAGE, grade_answer
from mnist_book.site.model_summary import convert_to_tables
from tests.book.test_exercises import TEXT_ANSWER_CASES
from tests.book.test_notebooks import CHAPTERS
from tests.browser.conftest import DESKTOP_VIEWPORT, PHONE_VIEWPORT
from tests.browser.test_site import EXPAND_DETAILS_JS
from tools import BOOK_DIRECTORY

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

SUBMIT_ANSWERS_JS = """(form, answers) => answers.map((answer) => {
    form.elements[0].value = answer;
    form.requestSubmit();
    return form.querySelector("p").textContent;
})"""


@pytest.mark.parametrize("filename", ["the-data.ipynb", "glossary.md"])
def test_download_button_saves_source_file(site_directory, open_page, filename):
    page = open_page(site_directory / "book" / f"{filename.split('.')[0]}.html")
    page.get_by_label("Download this page").click()
    with page.expect_download() as download:
        page.click(".btn-download-source-button")
    assert download.value.suggested_filename == filename
    assert download.value.path().read_text("utf-8") == (BOOK_DIRECTORY / filename).read_text("utf-8")


# Encode the index of each pair in the background colours of its two elements.
COLOUR_PAIRS_JS = """(pairSelectors) => {
    const pairs = pairSelectors.flatMap(([parent, first, second]) => [...document.querySelectorAll(parent)]
        .map((element) => [first, second].map((selector) => element.querySelector(selector))));
    pairs.forEach(([first, second], index) => {
        first.style.setProperty("background", `rgb(255 0 ${index + 1})`, "important");
        second.style.setProperty("background", `rgb(0 255 ${index + 1})`, "important");
    });
    return pairs.length;
}"""
# A block that is fading in is printed in a separate stream, and an opaque image has no background printed.
SHOW_BACKGROUNDS_CSS = "article * { animation: none !important } article img { padding: 1px }"
# A parent, and two of its descendants that a page break must not separate.
PAIR_SELECTORS = [
    ["article .cell:has(.cell_input)", ".cell_input", ".cell_input pre"],
    ["article figure:has(figcaption)", "img", "figcaption"],
]


@pytest.mark.parametrize("page_name", ["the-data", "a-cnn-shape-by-shape"])
def test_print_keeps_code_with_its_container_and_caption_with_its_figure(
    site_directory, open_page, page_name
):
    page = open_page(site_directory / "book" / f"{page_name}.html")
    page.evaluate(EXPAND_DETAILS_JS)
    page.add_style_tag(content=SHOW_BACKGROUNDS_CSS)
    pair_count = page.evaluate(COLOUR_PAIRS_JS, PAIR_SELECTORS)
    pdf_pages = PdfReader(io.BytesIO(page.pdf(format="A4", print_background=True))).pages
    content_streams = [pdf_page.get_contents().get_data() for pdf_page in pdf_pages]
    first_colours, second_colours = (
        [set(re.findall(rb"\b%b (\S+) rg" % red_green, stream)) for stream in content_streams]
        for red_green in (b"1 0", b"0 1")
    )
    assert len(set().union(*first_colours)) == pair_count > 0
    assert first_colours == second_colours


def test_keras_summary_is_table_with_one_line_for_each_layer_on_phone(site_directory, open_page):
    page = open_page(site_directory / "book/hidden-layers.html", PHONE_VIEWPORT)
    table = page.locator(".model-summary")
    expect(table.locator("th")).to_have_text(["Layer (type)", "Output Shape", "Param #"])
    expect(table.locator("tr", has_text="hidden1").locator("td")).to_have_text(
        ["hidden1 (Dense)", "(None, 256)", "200,960"]
    )
    assert (
        len(set(table.locator("tbody tr").evaluate_all("(rows) => rows.map((row) => row.offsetHeight)"))) == 1
    )
    expect(page.locator(".cell_output", has=table)).to_contain_text("Total params: 235,146")


def test_summary_conversion_joins_wrapped_cells_and_escapes_text():
    text = "a &lt;b&gt;\n┏━┳━┓\n┃x┃y┃\n┡━╇━┩\n│&lt;i&gt;│1│\n│(B)│ │\n└─┴─┘\ntotal\n"
    markup = f'<div class="cell_output"><div class="highlight"><pre>{text}</pre></div></div>'
    body = BeautifulSoup(markup, "html.parser")
    convert_to_tables(body)
    texts = [element.get_text() for element in body.select("pre, th, td")]
    assert texts == ["a <b>", "x", "y", "<i> (B)", "1", "total"]


@pytest.mark.parametrize(
    ("viewport", "button_selectors"),
    [
        (PHONE_VIEWPORT, [".primary-toggle", ".secondary-toggle", ".search-button", ".dropdown-toggle"]),
        (DESKTOP_VIEWPORT, [".search-button-field", ".dropdown-toggle", ".layer [role=button]"]),
    ],
    ids=["phone", "desktop"],
)
def test_escape_closes_popup_and_returns_focus_without_scrolling(
    site_directory, open_page, viewport, button_selectors
):
    page = open_page(site_directory / "book/welcome.html", viewport)
    page.locator(".layers").scroll_into_view_if_needed()
    popups = page.locator("dialog[open], .dropdown-menu.show")
    for selector in button_selectors:
        button = page.locator(f"{selector}:visible").first
        for open_popup in button.click, partial(button.press, "Enter"):
            open_popup()
            expect(popups).to_have_count(1)
            scroll_offset = page.evaluate("scrollY")
            page.keyboard.press("Escape")
            expect(popups).to_have_count(0)
            expect(button).to_be_focused()
            assert page.evaluate("scrollY") == scroll_offset


def test_toggle_button_keeps_focus_and_shows_no_tooltip_after_click(site_directory, open_page):
    page = open_page(site_directory / "book/credits.html", locale="en-GB")  # a separate tab: it saves a theme
    for selector in ".primary-toggle", ".theme-switch-button":
        page.click(selector)
        expect(page.locator(selector)).to_be_focused()
    expect(page.locator(".tooltip:visible")).to_have_count(1)
    page.mouse.move(600, 600)
    expect(page.locator(".tooltip:visible")).to_have_count(0)


def test_search_dialog_opens_while_sidebar_is_collapsed(site_directory, open_page):
    page = open_page(site_directory / "book/the-data.html")
    buttons = page.locator(".search-button__button:visible")
    expect(buttons).to_have_count(1)
    page.click("button.primary-toggle")
    expect(page.locator("#pst-primary-sidebar")).to_be_hidden()
    expect(buttons).to_have_count(1)
    buttons.click()
    expect(page.locator("#pst-search-dialog input")).to_be_focused()


def test_dark_color_scheme_selects_dark_theme_and_prints_light_without_controls(site_directory, open_page):
    page = open_page(site_directory / "book/the-data.html", color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.evaluate(
        "addEventListener('beforeprint', () => window.printTheme = document.documentElement.dataset.theme)"
    )
    pdf_pages = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    text = " ".join(pdf_page.extract_text() for pdf_page in pdf_pages)
    assert page.evaluate("printTheme") == "light"
    assert "Take-aways" in text
    assert not any(label in text for label in ("Show the", "Hint", "What the solution"))
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_focused_controls_have_visible_outline(site_directory, open_page):
    page = open_page(site_directory / "book/the-data.html")
    header_selectors = ".dropdown-toggle", ".btn-fullscreen-button", ".theme-switch-button", ".primary-toggle"
    page.keyboard.press("Tab")  # after a key press, focus() matches :focus-visible
    for selector in ".tag_solution summary", *header_selectors:
        target = page.locator(f"main {selector}").first
        unfocused_screenshot = target.screenshot()
        target.focus()
        expect(target).to_have_css("outline-style", "solid")
        assert target.screenshot() != unfocused_screenshot, selector


def test_contents_drawer_closes_after_link_click_on_phone(site_directory, open_page):
    page = open_page(site_directory / "book/the-data.html", PHONE_VIEWPORT)
    page.click(".secondary-toggle")
    page.locator("dialog[open] a", has_text="Three splits").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("h2", has_text="Three splits")).to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(page.locator("#three-splits :focus")).to_have_count(1)


@pytest.mark.parametrize(
    "viewport", [{"width": 1280, "height": 600}, PHONE_VIEWPORT], ids=["desktop", "phone"]
)
def test_sidebar_scrolls_to_current_page_link(site_directory, open_page, viewport):
    page = open_page(site_directory / "book/credits.html", viewport)
    if viewport is PHONE_VIEWPORT:
        page.click("button.primary-toggle")
    expect(page.locator(".bd-sidebar-primary a.current")).to_be_in_viewport()


def make_candidate_answers(answer_type):
    if isinstance(answer_type, Number):
        offset = 3 * answer_type.tolerance + 0.001
        return [
            answer_type.expected,
            *answer_type.known_mistakes,
            answer_type.expected + offset,
            answer_type.expected - offset,
            100 * answer_type.expected,
            "many",
        ]
    if isinstance(answer_type, Shape):
        non_integer_shape = tuple(length + 0.5 for length in answer_type.expected)
        return [
            answer_type.expected,
            *answer_type.known_mistakes,
            answer_type.expected[::-1],
            answer_type.expected[1:],
            (*answer_type.expected[:-1], 1),
            non_integer_shape,
        ]
    return [answer_type.expected.upper(), *answer_type.known_mistakes, "many"]


def make_random_texts():
    """Return seeded random concatenations of the tokens that occur in answers."""
    tokens = [*"0112469,,.. /%-×(", "000", "250", "e3", "0x", "ff", "GB", "k", "\u00a0", "None", "٣"]
    rng = random.Random(0)
    return ["".join(rng.choices(tokens, k=rng.randint(1, 6))) for _ in range(200)]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_answer_form_feedback_matches_python_grader(site_directory, open_page, chapter):
    page = open_page(site_directory / "book" / f"{chapter}.html")
    texts = ["", " ", "...", *(text for _, text, _ in TEXT_ANSWER_CASES), *make_random_texts()]
    for number, answer_types in load_exercises(chapter).answer_types.items():
        for answer_name, answer_type in answer_types.items():
            if isinstance(answer_type, TextAnswer):
                # Python values, as a notebook cell passes them, and then strings.
                answers = [*make_candidate_answers(answer_type), True, 6.5, 664, *texts]
                form = page.locator(f"[data-exercise='{number}']:has([name='{answer_name}'])")
                actual_feedback = form.evaluate(SUBMIT_ANSWERS_JS, list(map(str, answers)))
                expected_feedback = [
                    grade_answer(answer_type, answer).replace(UNANSWERED_MESSAGE, "Not tried yet.")
                    for answer in answers
                ]
                actual_pairs = list(zip(answers, actual_feedback, strict=True))
                assert actual_pairs == list(zip(answers, expected_feedback, strict=True))


# Punctuation that starts left of its formula's right edge has wrapped onto the next line.
COUNT_ORPHANED_PUNCTUATION_JS = """() => [...document.querySelectorAll("article .formula-nowrap")]
    .filter((wrapper) => {
        const punctuation = document.createRange();
        punctuation.selectNode(wrapper.lastChild);
        const formulaRect = wrapper.firstChild.getBoundingClientRect();
        return formulaRect.width > 0 && punctuation.getBoundingClientRect().left < formulaRect.right - 1;
    }).length"""
COUNT_FOLLOWED_BY_PUNCTUATION_JS = """(formulas) => formulas
    .filter((formula) => /^[.,]/.test(formula.nextSibling?.textContent)).length"""


def test_punctuation_after_formula_does_not_wrap(site_directory, open_page):
    page = open_page(site_directory / "book/backpropagation-by-hand.html")
    page.evaluate("MathJax.startup.promise")
    unwrapped_formulas = page.locator("article :not(.formula-nowrap) > span.math")
    assert unwrapped_formulas.evaluate_all(COUNT_FOLLOWED_BY_PUNCTUATION_JS) == 0
    assert page.locator("article .formula-nowrap").count() > 20
    for width in range(330, 430, 7):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(COUNT_ORPHANED_PUNCTUATION_JS) == 0


def test_result_shows_expected_range_only_when_check_is_expanded(site_directory, open_page):
    page = open_page(site_directory / "book/softmax-regression.html")
    result = page.locator(".tag_result", has_text="test accuracy ≈")
    assert re.search(r"test accuracy ≈ [\d.]+%$", result.locator(".cell_output").inner_text().strip())
    result.locator("summary").click()
    expect(result.locator(".expected-range").last).to_be_visible()


def test_chapter_heading_and_figures_are_numbered(site_directory, open_page):
    page = open_page(site_directory / "book/a-cnn-shape-by-shape.html")
    expect(page.locator("article h1")).to_contain_text("6. A CNN")
    caption_numbers = [text.strip() for text in page.locator("article .caption-number").all_inner_texts()]
    figure_count = page.locator("article figure:has(img)").count()
    assert caption_numbers == [f"Figure 6.{number}" for number in range(1, figure_count + 1)]
    assert caption_numbers
