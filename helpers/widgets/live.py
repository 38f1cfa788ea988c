"""Showing widgets: in JupyterLab, in a reopened notebook, and on the static page."""

import html
from pathlib import Path

from helpers.display import build_mime_bundle

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

BUNDLE_DIRECTORY = (
    Path(__file__).parent / "bundled"
)  # ``make widgets`` builds these from the repository's web/
# Hides a widget's placeholder while the widget itself is in the same output.
JUPYTERLAB_HIDE_PLACEHOLDER_STYLE = (
    "<style>.jp-OutputArea:has(.book-widget) .stand-in { display: none }</style>"
)
# The same for front ends with other class names, such as Colab and VS Code. It selects the output
# that holds a widget and no placeholder, and hides the placeholder in the next output.
GENERIC_HIDE_PLACEHOLDER_STYLE = (
    "<style>:has(.book-widget):not(:has(.stand-in)) + * .stand-in { display: none }</style>"
)
# ipywidgets adds the class in this selector when the kernel restarts, and leaves the controls enabled.
DISCONNECTED_NOTICE = """<style>
  .disconnected-notice.jupyter-widgets-disconnected { display: flex !important }
</style>
<b role="alert">Python has restarted, so these controls do nothing.
Run the notebook again, down to this cell.</b>"""


def read_bundle(name: str) -> str:
    return (BUNDLE_DIRECTORY / name).read_text(encoding="utf-8")


def render_placeholder(purpose: str, site_name: str) -> str:
    """Return the HTML of a widget's placeholder sentence. On the site, a script replaces it."""
    attributes = 'class="live-widget stand-in"'
    if site_name:
        attributes += f' data-widget="{html.escape(site_name)}"'
    sentence = html.escape(f"To {purpose}, run this cell in JupyterLab, with Shift+Enter.")
    return f"<div {attributes}><p><em>{sentence}</em></p></div>"


def show(widget: ipywidgets.DOMWidget, purpose: str, site_name: str = "") -> None:
    """Show the widget. Without a kernel, a placeholder says "To ``purpose``, run this cell".

    They are two outputs, because JupyterLab says only "model not found" for one that holds a stale widget.
    ``site_name`` is for the book's own widgets: it names the script that runs one on the site.
    """
    widget.add_class("book-widget")
    children = [widget, ipywidgets.HTML(GENERIC_HIDE_PLACEHOLDER_STYLE, layout={"display": "none"})]
    if not isinstance(widget, BookWidget):  # which needs no kernel, or reports a lost one itself
        notice = ipywidgets.HTML(DISCONNECTED_NOTICE, layout={"display": "none"})
        children.insert(0, notice.add_class("disconnected-notice"))
    display(build_mime_bundle(ipywidgets.VBox(children)), raw=True)
    display(
        {"text/html": render_placeholder(purpose, site_name) + JUPYTERLAB_HIDE_PLACEHOLDER_STYLE}, raw=True
    )


class BookWidget(anywidget.AnyWidget):
    """A widget written in JavaScript. On a page with no kernel, it gets the traits tagged ``on_page``."""

    bundle_name = ""  # the name of its directory in web/, and of its two bundles
    purpose = "use the controls here"  # completes the sentence "To ..., run this cell"
    site_name = ""  # the name of the site's script for this widget, if there is one
    stylesheet = traitlets.Unicode().tag(sync=True, on_page=True)

    def __init__(self, **state: object) -> None:
        self._esm = read_bundle(f"{self.bundle_name}.js")  # where anywidget looks for the JavaScript
        stylesheet = read_bundle(f"{self.bundle_name}.css")
        super().__init__(stylesheet=stylesheet, **state)

    def _ipython_display_(self, **_options: object) -> None:
        """Jupyter calls this when the widget is a cell's last value."""
        show(self, self.purpose, self.site_name)
