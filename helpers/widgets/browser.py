"""A figure that is redrawn when an ipywidgets control changes."""

import html
import io
from collections.abc import Callable

from helpers.widgets.live import show

import ipywidgets
import matplotlib.pyplot as plt
from matplotlib.figure import Figure

DrawResult = Figure | tuple[Figure, str]
TEXT_STYLE = "white-space: pre-wrap; overflow-wrap: anywhere; font-size: 16px; line-height: 1.4"


def browse(draw: Callable[..., DrawResult], on_site: str = "", /, **controls: ipywidgets.ValueWidget) -> None:
    """Show the controls above the figure that ``draw`` returns for their values, passed as keyword arguments.

    If ``draw`` returns a figure and some text, the text is shown too, and can be copied.
    The static site has no kernel. ``on_site`` names the JavaScript widget that it shows instead.
    """
    image_widget = ipywidgets.Image(format="png", layout={"max_width": "100%", "align_self": "flex-start"})
    text_widget = ipywidgets.HTML()

    def update_widgets() -> None:
        result = draw(**{name: control.value for name, control in controls.items()})
        figure, text = result if isinstance(result, tuple) else (result, "")
        image_widget.value = _encode_png(figure)
        image_widget.layout.display = None
        text_widget.value = _render_text(text)

    def handle_change(_change: object) -> None:
        try:
            update_widgets()
        except Exception as error:
            # JupyterLab would hide the error in its log, and the stale image would look current.
            image_widget.layout.display = "none"
            text_widget.value = _render_text(f"{type(error).__name__}: {error}")

    update_widgets()
    for control in controls.values():
        control.observe(handle_change, "value")
    show(ipywidgets.VBox([*controls.values(), image_widget, text_widget]), "use the controls here", on_site)


def _render_text(text: str) -> str:
    return f'<pre style="{TEXT_STYLE}">{html.escape(text)}</pre>' if text else ""


def _encode_png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    plt.close(figure)
    return buffer.getvalue()
