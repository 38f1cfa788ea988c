"""The MIME bundle that displays a live widget in a notebook's output."""

from ipywidgets import Widget

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def build_mime_bundle(widget: Widget) -> dict:
    """Return the widget view alone. A ``text/plain`` entry would go stale in the stored output."""
    return {WIDGET_MIME_TYPE: {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}}
