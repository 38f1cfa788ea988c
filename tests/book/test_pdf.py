"""The PDF contains every page's code, figures and formulas, untruncated."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from mnist_book.site.downloads import PDF_FILENAME, add_pdf_link
from mnist_book.site.typography import EXPECTED_RANGE_PATTERN
from tests.book.test_notebooks import NOTEBOOKS, PARTS
from tests.browser.conftest import SITE_DIRECTORY, skip_unless_ci
from tools.book.pdf.assembly import parse_html
from tools.book.pdf.folded_cells import find_required_cells

import pytest
from bs4 import BeautifulSoup, SoupStrainer
from pypdf import PdfReader

PAGE_NAMES = ["welcome", *(name for names in PARTS.values() for name in names)]
ANSWER_LINKS_PATTERN = re.compile(r"Hint:\s*page\s*(\d+)\s*Solution:\s*page\s*(\d+)")
WIDGET_WIDTH = 688  # in CSS pixels; a screenshot has twice as many
MIN_WIDGET_FONT_SIZE = 11  # in CSS pixels


@pytest.fixture(scope="module")
def pdf():
    if not (SITE_DIRECTORY / PDF_FILENAME).exists():
        skip_unless_ci("The PDF is not built. Run `make pdf` first.")
    return PdfReader(SITE_DIRECTORY / PDF_FILENAME)


class PrintedImage(NamedTuple):
    pixel_width: int
    point_width: float
    page_index: int


@pytest.fixture(scope="module")
def pdf_contents(pdf):
    """Each page's text, and every image. One pass collects both, since parsing the pages is slow."""
    texts, images = [], []

    def record_image(operator, operands, transform_matrix, _text_matrix):
        if operator == b"Do":
            xobject = pdf.pages[len(texts)]["/Resources"]["/XObject"][operands[0]]
            if xobject["/Subtype"] == "/Image":
                images.append(PrintedImage(xobject["/Width"], abs(transform_matrix[0]), len(texts)))

    for page in pdf.pages:
        texts.append(page.extract_text(visitor_operand_before=record_image))
    return texts, images


@pytest.fixture(scope="module")
def page_texts(pdf_contents):
    return pdf_contents[0]


@pytest.fixture(scope="module")
def images(pdf_contents):
    return pdf_contents[1]


@pytest.fixture(scope="module")
def ascii_pages(page_texts):
    """Each page's visible ASCII characters, by page number."""
    return dict(enumerate(map(keep_visible_ascii, page_texts), start=1))


@pytest.fixture(scope="module")
def articles(pdf):
    pages = [(SITE_DIRECTORY / "book" / f"{name}.html").read_text(encoding="utf-8") for name in PAGE_NAMES]
    return [BeautifulSoup(page, "html.parser", parse_only=SoupStrainer("article")).article for page in pages]


def find_start_indices(pdf):
    entries = [entry for entry in pdf.outline if not isinstance(entry, list)]
    return {entry.title: pdf.get_destination_page_number(entry) for entry in entries}


def keep_visible_ascii(text):
    return re.sub(r"[^!-~]", "", text)


def test_contents_and_bookmarks_match_page_numbers(pdf, page_texts, articles):
    titles = [article.h1.get_text().removesuffix("#") for article in articles]
    assert list(find_start_indices(pdf)) == ["Contents", *titles, "Hints", "Solutions"]
    for title, page_index in list(find_start_indices(pdf).items())[1:]:
        assert keep_visible_ascii(f"{title}{page_index + 1}") in keep_visible_ascii(page_texts[1])
        expected_prefix = keep_visible_ascii(f"{page_index + 1}{title}")  # the page number is extracted first
        assert keep_visible_ascii(page_texts[page_index]).startswith(expected_prefix)


def test_code_and_output_lines_are_not_truncated(page_texts, articles):
    full_text = "".join(
        keep_visible_ascii(text).removeprefix(str(number)) for number, text in enumerate(page_texts, start=1)
    )
    for article in articles:
        blocks = article.select("pre:not(.tag_hide-input details pre, .tag_answer pre, .tag_check pre)")
        text = "\n".join(block.text for block in [*blocks, *article.select(".model-summary tr")])
        lines = EXPECTED_RANGE_PATTERN.sub("", text).splitlines()
        assert [line for line in lines if keep_visible_ascii(line) not in full_text] == []


def test_pages_are_not_scaled_down(pdf):
    """Chromium shrinks every page if any element, such as a formula or a table, overflows the page width."""
    character_counts_by_size = Counter()

    def count_font_size(text, transform_matrix, text_matrix, _font, font_size):
        character_counts_by_size[round(font_size * abs(transform_matrix[0] * text_matrix[0]), 1)] += len(text)

    pdf.pages[find_start_indices(pdf)["Glossary"]].extract_text(visitor_text=count_font_size)
    assert character_counts_by_size.most_common(1)[0][0] == 10.5


def test_pdf_contains_every_figure(images, articles):
    figure_count = sum(len(article.select("img")) for article in articles)
    stored_outputs = [
        output
        for notebook in NOTEBOOKS.values()
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    ]
    assert figure_count >= sum("image/png" in output.get("data", {}) for output in stored_outputs)
    assert sum(image.pixel_width != 2 * WIDGET_WIDTH for image in images) == figure_count
    assert min(image.pixel_width for image in images) > 100  # an image that failed to load is a small icon


def test_every_widget_is_printed_with_text_of_at_least_7_points(images, articles, ascii_pages):
    screenshots = [image for image in images if image.pixel_width == 2 * WIDGET_WIDTH]
    note_page_numbers = [number for number, text in ascii_pages.items() if "thisislive." in text]
    assert len(note_page_numbers) == sum(len(article.select("[data-widget]")) for article in articles)
    assert set(note_page_numbers) <= {image.page_index + 1 for image in screenshots}
    assert min(image.point_width for image in screenshots) / WIDGET_WIDTH * MIN_WIDGET_FONT_SIZE >= 7


def test_exercises_hints_and_solutions_refer_to_each_other_by_page_number(
    pdf, page_texts, ascii_pages, articles
):
    start_numbers = [index + 1 for index in find_start_indices(pdf).values()][1:]
    *chapter_ranges, hint_range = (range(*bounds) for bounds in pairwise(start_numbers))
    for article, chapter_range in zip(articles, chapter_ranges, strict=True):
        references = [
            (page_number, int(hint_page), int(solution_page))
            for page_number in chapter_range
            for hint_page, solution_page in ANSWER_LINKS_PATTERN.findall(page_texts[page_number - 1])
        ]
        solution_cells = article.select(".tag_solution")
        for number, (cell, reference) in enumerate(zip(solution_cells, references, strict=True), start=1):
            question_page, hint_page, solution_page = reference
            hint = cell.find_previous_sibling("details").p
            hint_prefix = keep_visible_ascii(hint.get_text().split("\\(")[0])  # up to any formula
            assert f"Exercise{number}.{hint_prefix}" in ascii_pages[hint_page]
            assert hint_page in hint_range
            solution_start = f"Exercise{number}.Question:page{question_page}@solution({number})"
            assert solution_start in ascii_pages[solution_page]
            assert solution_page >= hint_range.stop


def test_glossary_entries_give_page_of_definition(pdf, page_texts, ascii_pages, articles):
    start_indices = find_start_indices(pdf)
    glossary_text = " ".join(page_texts[start_indices["Glossary"] : start_indices["Reading pictures"]])
    page_numbers = map(int, re.findall(r"page\s*(\d+)", glossary_text))
    terms = [link.get_text() for link in articles[PAGE_NAMES.index("glossary")].select("p > a:has(strong)")]
    assert len(terms) > 100
    for term, page_number in zip(terms, page_numbers, strict=True):
        passage_text = ascii_pages[page_number] + ascii_pages[page_number + 1]  # a paragraph may span both
        assert keep_visible_ascii(term).lower().removesuffix("s") in passage_text.lower()


def test_formulas_are_typeset_and_solutions_are_in_last_chapter(pdf, page_texts):
    start_indices = find_start_indices(pdf)
    solutions_index = start_indices["Solutions"]
    assert re.findall(r"\\[(\[]|\\frac", "".join(page_texts)) == []
    softmax_pages = page_texts[start_indices["2. Softmax regression"] : start_indices["3. Hidden layers"]]
    assert "∑" in "".join(softmax_pages)
    solution_count = sum(
        cell.source.startswith("@solution") for notebook in NOTEBOOKS.values() for cell in notebook.cells
    )
    assert "".join(page_texts[:solutions_index]).count("@solution(") == 0
    assert "".join(page_texts[solutions_index:]).count("@solution(") == solution_count


def test_captions_are_numbered_and_unbroken_on_pages_with_images(images, ascii_pages, articles):
    full_text = "\n".join({ascii_pages[image.page_index + 1] for image in images})
    captions = [
        caption.get_text().strip().removesuffix("#")
        for article in articles
        for caption in article.select("figcaption")
    ]
    assert captions[0].startswith("Figure 1.1 ")
    assert [caption for caption in captions if keep_visible_ascii(caption) not in full_text] == []


def test_site_links_to_pdf(pdf):
    assert f'href="../{PDF_FILENAME}"' in (SITE_DIRECTORY / "book/welcome.html").read_text(encoding="utf-8")


def test_add_pdf_link_is_idempotent_and_removes_link_without_pdf(pdf, tmp_path):
    page = tmp_path / "book/glossary.html"
    page.parent.mkdir()
    page.write_bytes((SITE_DIRECTORY / "book/glossary.html").read_bytes())
    for pdf_exists in False, True, True, False:
        (tmp_path / PDF_FILENAME).touch() if pdf_exists else (tmp_path / PDF_FILENAME).unlink(missing_ok=True)
        add_pdf_link(tmp_path)
        links = parse_html(page.read_text(encoding="utf-8")).select(
            f".dropdown-menu > li > a[href$='{PDF_FILENAME}']"
        )
        assert len(links) == pdf_exists


@pytest.mark.parametrize(
    "code",
    [
        "def show_error(",
        "train_file = Path(DATA)",
        "def read_series(",
        "def join_digits(",
        "def simulate_photo(",
    ],
)
def test_pdf_contains_folded_code_referenced_by_prose(ascii_pages, code):
    assert keep_visible_ascii(code) in "".join(ascii_pages.values())


def build_cell_html(code, folded=True, has_output=True):
    source = f'<div class="cell_input"><pre>{code}</pre></div>'
    output = '<div class="cell_output"></div>' * has_output
    return f'<div class="cell {"tag_hide-input" * folded}">{source}{output}</div>'


@pytest.mark.parametrize(
    ("chapter_html", "expected_sources"),
    [
        ([build_cell_html("a = 1"), build_cell_html("print(2)", folded=False)], []),
        ([build_cell_html("a = 1", has_output=False)], ["a = 1"]),
        (
            [
                build_cell_html("a = 1"),
                build_cell_html("b = a"),
                build_cell_html("def f(): return b", folded=False),
            ],
            ["a = 1", "b = a"],
        ),
        ([build_cell_html("a = 1"), build_cell_html("def f(a): return a", folded=False)], []),
        ([build_cell_html("a = 1"), "<p>Call <code>a(2)</code>.</p>"], ["a = 1"]),
        (
            [build_cell_html("a = 1"), "<p>The folded cell below writes it.</p>", build_cell_html("b = 2")],
            ["b = 2"],
        ),
    ],
    ids=["output only", "setup cell", "transitive", "shadowed name", "name in prose", "reference in prose"],
)
def test_find_required_cells_returns_only_dependencies(chapter_html, expected_sources):
    required_cells = find_required_cells(parse_html("".join(chapter_html)))
    assert [cell.get_text() for cell in required_cells] == expected_sources
