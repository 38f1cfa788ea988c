"""The header's Download menu."""

import json
import re
from pathlib import Path

from sphinx.application import Sphinx

PDF_FILENAME = "reading-digits-with-tensorflow.pdf"
PDF_MENU_ITEM = (
    f'<li><a class="btn btn-sm btn-whole-book dropdown-item" href="../{PDF_FILENAME}" target="_blank"'
    ' title="Download the whole book as one PDF"><span class="btn__icon-container">'
    '<i class="fas fa-book"></i></span> <span class="btn__text-container">whole book</span></a></li>'
)
PDF_MENU_ITEM_PATTERN = re.compile(r"<li><a [^>]*btn-whole-book.*?</li>", re.DOTALL)
# The theme's last menu item, which prints the current page.
PRINT_MENU_ITEM_PATTERN = re.compile(r"btn-download-pdf-button.*?</li>", re.DOTALL)


def write_source_script(app: Sphinx, page_name: str, context: dict) -> None:
    """Write the script that ``site.js`` loads to save the source: ``file://`` would show it as raw text."""
    source_path = Path(app.env.doc2path(page_name))
    script_path = Path(app.outdir, "_sources", f"{context['sourcename']}.js")
    script_path.parent.mkdir(parents=True, exist_ok=True)
    arguments = json.dumps([source_path.name, source_path.read_text(encoding="utf-8")])
    script_path.write_text(f"saveFile(...{arguments});\n", encoding="utf-8")


def add_pdf_link(site_directory: Path) -> None:
    """Add the PDF's link to each chapter's menu if ``site_directory`` contains the PDF, or else remove it.

    The PDF is printed from the built pages, so they get the link afterwards.
    """
    menu_item = PDF_MENU_ITEM if (site_directory / PDF_FILENAME).exists() else ""
    for page_path in site_directory.glob("book/*.html"):
        text = PDF_MENU_ITEM_PATTERN.sub("", page_path.read_text(encoding="utf-8"))
        page_path.write_text(PRINT_MENU_ITEM_PATTERN.sub(rf"\g<0>{menu_item}", text), encoding="utf-8")
