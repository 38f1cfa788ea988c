"""A widget as one script, for a page with no kernel: the site's, or the output of ``share``."""

import base64
import json

from helpers.widgets.live import BookWidget, read_bundle


def render_widget_script(widget: BookWidget) -> str:
    """Return a classic script, the only kind that a ``file://`` page can load, with the code and state."""
    name = widget.site_name or type(widget).__name__
    module_url = encode_data_url(read_bundle(f"{widget.bundle_name}.js"))
    state = widget.trait_values(on_page=True)
    arguments = json.dumps([name, module_url, state])
    arguments = arguments.replace("<", r"\u003c")  # so that no text can close a script element
    loader = read_bundle("static-page.js")  # it defines startWidgets
    return f"{loader}\nstartWidgets(...{arguments});\n"


def encode_data_url(code: str) -> str:
    """Return ``code`` as a data URL, which a ``file://`` page may import, unlike a file."""
    encoded = base64.b64encode(code.encode()).decode()
    return f"data:text/javascript;base64,{encoded}"
