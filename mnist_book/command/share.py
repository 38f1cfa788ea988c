"""``mnist-book share``: one HTML file that holds the pad and the reader's model."""

import html
from pathlib import Path
from string import Template

from helpers.errors import prefix_errors_with_path
from helpers.widgets import DigitPad
from mnist_book.command.atomic_files import create_unique_file
from mnist_book.command.user_model import load_model
from mnist_book.command.widget_script import render_widget_script


def export_model_page(
    path: Path, classes: str | None, ink: str | None = None, white: int | None = None
) -> int:
    """Write the page into the working directory, under the first name that is free, and print that name."""
    model, class_names, pixel_format = load_model(path, classes, ink, white)
    with prefix_errors_with_path(path):
        pad = DigitPad(model, class_names, dark_ink=pixel_format.dark_ink, white=pixel_format.white)
    template = Template(Path(__file__).with_name("share.html").read_text(encoding="utf-8"))
    page = template.substitute(title=html.escape(path.stem), script=render_widget_script(pad))
    with create_unique_file(Path(), path.stem, ".html") as file:
        file.write(page.encode(errors="replace"))
    print(file.name)
    return 0
