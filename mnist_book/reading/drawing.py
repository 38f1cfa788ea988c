"""Annotating a page with the bounding box, text and confidence of each number."""

import math

from helpers.pictures import orient_upright, to_grey
from mnist_book.reading.page import Reading
from mnist_book.reading.recognition import Number

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

OUTPUT_SIZE_PIXELS = 1400  # the page's longer side
MIN_FONT_SIZE_PIXELS = 14  # for legibility
MAX_FONT_SIZE_PIXELS = 36  # limits how much a label occludes
TOP_PADDING_PIXELS = 2 * MAX_FONT_SIZE_PIXELS  # for a label above the top row
HIGH_CONFIDENCE_THRESHOLD = 0.9
BLUE = "#0072b2"
ORANGE = "#b84f00"  # dark enough for white text


def draw_reading(picture: Image.Image, reading: Reading) -> Image.Image:
    """Box each number and label it with its text and confidence: blue from 0.9 up, and otherwise orange."""
    image = to_grey(orient_upright(picture))
    page = ImageOps.contain(image, (OUTPUT_SIZE_PIXELS, OUTPUT_SIZE_PIXELS)).convert("RGB")
    scale = page.width / image.width
    page = ImageOps.expand(page, (0, TOP_PADDING_PIXELS, 0, 0), "white")
    for row in reading.rows:
        for number in row:
            corners = number.corners * scale + np.array([0, TOP_PADDING_PIXELS])
            colour = BLUE if number.confidence >= HIGH_CONFIDENCE_THRESHOLD else ORANGE
            ImageDraw.Draw(page).polygon(corners.ravel().tolist(), outline=colour, width=3)
            top_left, top_right, _, bottom_left = corners
            label = _render_label(number, colour, box_height=math.dist(top_left, bottom_left))
            _paste_label(page, label, top_left, top_right)
    return page


def _render_label(number: Number, colour: str, box_height: float) -> Image.Image:
    text = f" {number.text}  ({number.confidence:.2f}) "
    font_size = round(np.clip(box_height / 3, MIN_FONT_SIZE_PIXELS, MAX_FONT_SIZE_PIXELS))
    font = ImageFont.load_default(font_size)
    label = Image.new("RGBA", (round(font.getlength(text)), round(1.2 * font_size)), colour)
    ImageDraw.Draw(label).text((0, 0), text, "white", font)
    return label


def _paste_label(page: Image.Image, label: Image.Image, edge_start: np.ndarray, edge_end: np.ndarray) -> None:
    """Paste ``label`` above a box's top edge and parallel to it, so it occludes no digit on a skewed page."""
    dx, dy = edge_end - edge_start
    angle = math.atan2(dy, dx)
    tangent = np.array([math.cos(angle), math.sin(angle)])
    normal = np.array([math.sin(angle), -math.cos(angle)])
    center = edge_start + (tangent * label.width + normal * label.height) / 2

    label = label.rotate(-math.degrees(angle), Image.Resampling.BICUBIC, expand=True)
    top_left = center - np.divide(label.size, 2)
    max_top_left = np.subtract(page.size, label.size)
    left, top = np.minimum(top_left, max_top_left).clip(0).astype(int).tolist()
    page.paste(label, (left, top), label)
