"""The Sphinx extension for the features that must work from ``file://``: widgets, search, answers, downloads.

A ``file://`` page may not call ``fetch``, but it may load a classic script, so all data is in scripts.
"""

from pathlib import Path

from mnist_book.site import answers, downloads, glossary, model_summary, search, typography, widgets

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

PACKAGE_DIRECTORY = Path(__file__).parent


def add_asset_directories(_app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(PACKAGE_DIRECTORY / "static")]
    config.templates_path = [*config.templates_path, str(PACKAGE_DIRECTORY / "templates")]


def postprocess_page(
    app: Sphinx, page_name: str, _template: str, context: dict, doctree: nodes.document | None
) -> None:
    if doctree is None:  # the search page
        return
    body = BeautifulSoup(context["body"], "html.parser")
    widgets.add_widget_scripts(app, body)
    answers.add_answer_forms(app, Path(page_name).name, body)
    model_summary.convert_to_tables(body)
    typography.wrap_expected_ranges(body)
    typography.attach_punctuation_to_formulas(body)
    typography.remove_summary_aria_labels(body)
    search.assign_passage_ids(body)
    context["body"] = str(body)
    downloads.write_source_script(app, page_name, context)


def update_download_menus(app: Sphinx, build_error: Exception | None) -> None:
    if not build_error and app.builder.format == "html":
        downloads.add_pdf_link(Path(app.outdir))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", add_asset_directories)
    app.connect("html-page-context", postprocess_page)
    app.connect("build-finished", search.write_passages_script)
    app.connect("build-finished", glossary.link_entries_to_passages)
    app.connect("build-finished", update_download_menus)
    app.add_js_file("site.js", loading_method="defer")
    return {"parallel_read_safe": True, "parallel_write_safe": False}
