"""Page numbers in cross-references. Chromium has no ``target-counter()``, so they come from a draft PDF."""

import io

from pypdf import PdfReader

PAGE_NUMBER_PLACEHOLDER = "000"  # as wide as a page number, so that the draft has the final layout
FILL_PAGE_NUMBERS_JS = """(pageNumbers) => {
    for (const element of document.querySelectorAll(".page-number")) {
        const anchor = element.closest("a").getAttribute("href").slice(1);
        if (!(anchor in pageNumbers)) throw new Error(`link target #${anchor} is not in the PDF`);
        element.textContent = pageNumbers[anchor];
    }
}"""


def render_page_link(anchor: str, label_html: str) -> str:
    """Return a link to ``anchor``, in which ``label_html`` is followed by the anchor's page number."""
    return f'<a href="#{anchor}">{label_html}<span class="page-number">{PAGE_NUMBER_PLACEHOLDER}</span></a>'


def find_page_numbers(pdf: bytes) -> dict[str, int]:
    """Return the page number, counted from 1, of each anchor that is the target of a link."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.removeprefix("/"): 1 + (reader.get_destination_page_number(destination) or 0)
        for name, destination in reader.named_destinations.items()
    }
