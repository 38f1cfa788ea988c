"""The OCR pipeline: from an image to its numbers, and the probability that all of them are correct."""

import math
from pathlib import Path
from typing import NamedTuple

from helpers.errors import prefix_errors_with_path
from helpers.pictures import decode_image, orient_upright, to_grey
from mnist_book.reading.detection import Glyph, compute_all_false_probability, detect_glyphs
from mnist_book.reading.layout import recognize_rows
from mnist_book.reading.recognition import Number

import numpy as np
from PIL import Image

MAX_PAGE_PIXELS = 4_000_000  # a larger image is downsampled first
MAX_GLYPH_COUNT = 1000  # more would take minutes
NO_NUMBER_MESSAGE = "no number found"
ACCEPTANCE_THRESHOLD = 0.5  # the probability above which a glyph is passed to the line recognizer
TEXT_PRESENCE_THRESHOLD = 0.8  # for at least one true glyph, since every photo has digit-like shapes
MAX_LETTERS_PER_DIGIT = 3  # with more, low-confidence digits are assumed to be letters too
MAX_STROKE_HEIGHT_FRACTION = 0.9  # of a landscape image; a taller single stroke is a shadow or a fold


class Reading(NamedTuple):
    """A page's rows from the top, each a list of numbers, and the probability that all are correct."""

    rows: list[list[Number]]
    confidence: float

    @property
    def text(self) -> str:
        """The numbers with spaces between them, and "; " between the rows."""
        return "; ".join(" ".join(number.text for number in row) for row in self.rows)


def read_picture(picture: Image.Image) -> Reading:
    """Read the numbers in a Pillow image.

    Raises:
        ValueError: if ``picture`` contains no number, or over 1,000 glyphs.
    """
    image = to_grey(orient_upright(picture))
    downsampling_factor = math.ceil(math.sqrt(image.width * image.height / MAX_PAGE_PIXELS))
    page = Image.fromarray(np.asarray(image.reduce(downsampling_factor), np.float32) / 255)
    glyphs = detect_glyphs(page)
    accepted_glyphs = [glyph for glyph in glyphs if glyph.probability > ACCEPTANCE_THRESHOLD]
    if len(accepted_glyphs) > MAX_GLYPH_COUNT:
        raise ValueError(
            f"too many glyphs: expected at most {MAX_GLYPH_COUNT:,}, detected {len(accepted_glyphs):,}; "
            "crop the image to the numbers to be read"
        )
    if 1 - compute_all_false_probability(accepted_glyphs) < TEXT_PRESENCE_THRESHOLD:
        raise ValueError(NO_NUMBER_MESSAGE)
    rows, confidence = recognize_rows(page, accepted_glyphs)
    numbers = [number for row in rows for number in row]
    if not _has_number(numbers, accepted_glyphs, page):
        raise ValueError(NO_NUMBER_MESSAGE)

    confidence *= math.prod(number.confidence for number in numbers)
    # The reading is complete only if every detection outside the numbers is a false positive.
    confidence *= compute_all_false_probability(_find_unread_glyphs(numbers, glyphs))

    def rescale_corners(number: Number) -> Number:
        return number._replace(corners=np.clip(number.corners * downsampling_factor, 0, image.size))

    return Reading([[rescale_corners(number) for number in row] for row in rows], confidence)


def _has_number(numbers: list[Number], glyphs: list[Glyph], page: Image.Image) -> bool:
    text = "".join(number.text for number in numbers)
    digit_count = sum(map(str.isdigit, text))
    max_stroke_height = MAX_STROKE_HEIGHT_FRACTION * page.height
    is_shadow = text == "1" and page.width > page.height and glyphs[0].height > max_stroke_height
    is_mostly_letters = text.count("?") > MAX_LETTERS_PER_DIGIT * digit_count
    is_prose = is_mostly_letters and all(number.confidence < ACCEPTANCE_THRESHOLD for number in numbers)
    return digit_count > 0 and not is_shadow and not is_prose


def _find_unread_glyphs(numbers: list[Number], glyphs: list[Glyph]) -> list[Glyph]:
    left, top, right, bottom = np.transpose([number.box for number in numbers])

    def is_in_any_box(glyph: Glyph) -> bool:
        return ((left <= glyph.x) & (glyph.x <= right) & (top <= glyph.y) & (glyph.y <= bottom)).any()

    return [glyph for glyph in glyphs if not is_in_any_box(glyph)]


def read_file(path: str | Path) -> Reading:
    """Read the numbers in an image file.

    Raises:
        ValueError: names ``path`` and the cause, if the file cannot be decoded or contains no number.
    """
    image = decode_image(path)
    with prefix_errors_with_path(path):
        return read_picture(image)
