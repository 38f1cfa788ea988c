"""``mnist-book read``: print the text in image files, one line per file."""

import io
import json
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from helpers.quiet import quietly
from mnist_book.command.atomic_files import MAX_STEM_LENGTH, create_unique_file
from mnist_book.command.parallel import map_in_processes
from mnist_book.command.terminal import print_error, print_line

import numpy as np
from PIL import Image


class FileResult(NamedTuple):
    text: str
    confidence: float
    numbers: list[dict[str, Any]]
    images: dict[str, Image.Image]  # for --save-seen, keyed by file name suffix
    is_complete: bool = True


def read_files(
    paths: list[str],
    save_seen: Path | None,
    model_path: Path | None = None,
    classes: str | None = None,
    as_json: bool = False,
    ink: str | None = None,
    white: int | None = None,
) -> int:
    """Print ``path<TAB>text<TAB>confidence``, or a line of JSON, for each file. Return the exit status.

    An unreadable file, or an unrecognised glyph, gets one line on stderr and makes the status 1.
    ``save_seen`` is the output directory for images of the network's inputs and of the annotated page.
    """
    _use_filesystem_encoding()
    if model_path is None:
        _validate_no_model_options(classes=classes, ink=ink, white=white)
        read_page = partial(_read_page, with_images=save_seen is not None)
        results = map_in_processes(partial(_try_read, read_page), paths)
    else:
        read = _UserModelReader(model_path, classes, ink, white).read
        results = (_try_read(read, path) for path in paths)
    status = 0
    with closing(results):  # so that no file is started after Ctrl+C
        for path, result in zip(paths, results, strict=True):
            if error := _report_result(path, result, save_seen, as_json):
                print_error(error)
                status = 1
    return status


def _validate_no_model_options(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise ValueError(f"--{name} {value} describes your own model, so it needs --model FILE.keras")


def _try_read(read: Callable[[str], FileResult], path: str) -> FileResult | Exception:
    """Return any error, since raising it would skip the remaining files."""
    try:
        with quietly():  # the TIFF decoder logs many lines for a corrupt file
            return read(path)
    except Exception as error:
        # A new exception, since the original may not survive pickling from a worker process.
        return ValueError(_format_error(path, error))


def _format_error(path: str, error: Exception) -> str:
    """Return a message that starts with ``path``, as a rejection's does already."""
    if str(error).startswith(f"{path}: "):
        return str(error)
    return f"{path}: {type(error).__name__}: {error}"


def _report_result(
    path: str, result: FileResult | Exception, save_seen: Path | None, as_json: bool
) -> str | None:
    """Print the result and save its images. Return the error message, if there is one."""
    if isinstance(result, Exception):
        return str(result)
    text, confidence, numbers, images, is_complete = result
    if as_json:
        record = {"path": path, "text": text, "confidence": round(confidence, 3), "numbers": numbers}
        print_line(json.dumps(record))
    else:
        print_line(path, text, f"{confidence:.2f}")
    if save_seen is not None:
        try:
            _save_images(images, path, save_seen)
        except Exception as error:
            return f"{path}: cannot write the --save-seen images to {save_seen}: {error}"
    if not is_complete:
        return f"{path}: each ? is a glyph that was not recognised as part of a number"
    return None


def _use_filesystem_encoding() -> None:
    """Make stdout encode each path to the bytes that it was given as. Writing to stderr never fails."""
    for stream, errors in (sys.stdout, sys.getfilesystemencodeerrors()), (sys.stderr, "backslashreplace"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=sys.getfilesystemencoding(), errors=errors)


def _read_page(path: str, with_images: bool) -> FileResult:
    # Deferred: with worker processes, the parent does not need these imports.
    from helpers.pictures import decode_image, to_grey
    from mnist_book.reading import draw_reading, read_file

    reading = read_file(path)
    numbers = [
        {"text": number.text, "confidence": round(number.confidence, 3), "row": index, "box": number.box}
        for index, row in enumerate(reading.rows)
        for number in row
    ]
    images = {}
    if with_images:
        network_inputs = np.hstack([tile for row in reading.rows for number in row for tile in number.seen])
        page = draw_reading(to_grey(decode_image(path)), reading)
        images = {"seen": Image.fromarray(network_inputs), "page": page}
    return FileResult(reading.text, reading.confidence, numbers, images, "?" not in reading.text)


class _UserModelReader:
    """Segments one line into glyphs, and classifies each with the user's model."""

    def __init__(self, model_path: Path, classes: str | None, ink: str | None, white: int | None) -> None:
        from mnist_book.command.user_model import load_model  # deferred: it takes seconds

        self.user_model = load_model(model_path, classes, ink, white)

    def read(self, path: str) -> FileResult:
        from mnist_book.command.user_model import classify_glyphs

        glyphs, labels, probabilities = classify_glyphs(self.user_model, path)
        names = [self.user_model.class_names[label] for label in labels]
        numbers = [
            {"text": name, "confidence": round(probability, 3), "row": 0, "box": None}
            for name, probability in zip(names, probabilities.tolist(), strict=True)
        ]
        separator = "" if all(len(name) == 1 for name in self.user_model.class_names) else " "
        network_inputs = Image.fromarray(np.hstack(list(glyphs)))
        return FileResult(
            separator.join(names), float(probabilities.prod()), numbers, {"seen": network_inputs}
        )


def _save_images(images: dict[str, Image.Image], path: str, output_directory: Path) -> None:
    """Save each image in ``output_directory``, under a name that is not in use."""
    output_directory.mkdir(parents=True, exist_ok=True)
    stem = Path(path).stem[:MAX_STEM_LENGTH]
    for name_suffix, image in images.items():
        with create_unique_file(output_directory, f"{stem}-{name_suffix}", ".png") as file:
            image.save(file, "PNG")
