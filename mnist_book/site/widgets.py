"""One script per widget, with its code, styles and data. A notebook's output holds only a placeholder."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from helpers.data import load_mnist
from helpers.scoring import predict
from helpers.widgets import ConvolutionExplorer, DigitPad, NetworkBuilder, Trainer
from helpers.widgets.live import BookWidget
from helpers.widgets.trainer import serialize_digits
from mnist_book.command.widget_script import render_widget_script

import numpy as np
import traitlets
from bs4 import BeautifulSoup
from scipy.special import softmax
from sphinx.application import Sphinx


class DigitBrowser(BookWidget):
    """The static site's equivalent of the sliders in The data."""

    bundle_name = "digit-browser"


class MistakeBrowser(BookWidget):
    """The static site's equivalent of the slider in Mistakes."""

    bundle_name = "mistake-browser"
    mistakes = traitlets.List(traitlets.Dict()).tag(on_page=True)

    def __init__(self) -> None:
        from helpers.models import load_pretrained

        images, labels = load_mnist().test
        probabilities = softmax(predict(load_pretrained(), images).astype(float), axis=1)
        mistakes = [
            {
                "index": int(index),
                "label": int(labels[index]),
                "prediction": int(probabilities[index].argmax()),
                "pixels": images[index].ravel().tolist(),
                "probabilities": probabilities[index].tolist(),
            }
            for index in np.flatnonzero(probabilities.argmax(axis=1) != labels)
        ]
        super().__init__(mistakes=mistakes)


WIDGET_CLASSES: dict[str, Callable[..., BookWidget]] = {
    widget_class.__name__: widget_class
    for widget_class in (ConvolutionExplorer, DigitBrowser, DigitPad, MistakeBrowser, NetworkBuilder, Trainer)
}
WIDGETS_WITH_DIGIT_DATA = DigitBrowser, Trainer


@cache
def write_digits_script(output_directory: Path) -> None:
    script = f"(globalThis.widgetData ??= {{}}).digits = {json.dumps(serialize_digits())};\n"
    (output_directory / "digits.js").write_text(script, encoding="utf-8")


@cache
def write_widget_script(output_directory: Path, site_name: str) -> None:
    """A numeric suffix of ``site_name``, as in Trainer64, is the argument of the widget's constructor."""
    class_name, *arguments = filter(None, re.split(r"(\d+)", site_name))
    widget = WIDGET_CLASSES[class_name](*map(int, arguments))
    output_directory.mkdir(parents=True, exist_ok=True)
    (output_directory / f"{site_name}.js").write_text(render_widget_script(widget), encoding="utf-8")
    if isinstance(widget, WIDGETS_WITH_DIGIT_DATA):
        write_digits_script(output_directory)


def add_widget_scripts(app: Sphinx, body: BeautifulSoup) -> None:
    for site_name in sorted({str(element["data-widget"]) for element in body.select("[data-widget]")}):
        write_widget_script(Path(app.outdir, "_static", "widgets"), site_name)
        app.add_js_file(f"widgets/{site_name}.js", loading_method="defer")
