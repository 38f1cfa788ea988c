"""Recognizing one text line: its symbols, their positions, and the numbers that they form."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from mnist_book.reading.detection import Glyph
from mnist_book.reading.geometry import CELL_BORDER, SPACE, UNDETECTED_SYMBOLS
from mnist_book.reading.line_prediction import LinePrediction
from mnist_book.reading.line_segmentation import compute_glyph_distances, deskew_centers

import numpy as np
from PIL import Image

DIGIT_HEIGHTS_PIXELS = 20, 17, 23  # test-time augmentation: the predictions at these scales are averaged
CALIBRATION_EXPONENT = 0.75  # synthetic lines are harder than real ones, so raw probabilities are too low
MISSED_GLYPH_THRESHOLD = 0.9  # a glyph with a higher probability and no recognized symbol becomes a "?"

# In digit heights.
MAX_MATCH_DISTANCE = 0.3  # from a symbol to the box of its glyph
MAX_SYMBOL_HALF_WIDTH = 0.5
MAX_CENTERLINE_OFFSET = 0.8  # of a comma or a superscript
BOX_MARGIN = 0.15  # at each end of a number's box

# A trailing dot or dash does not change an amount. After an expression, a dash might be a misread "=".
AMOUNT_SUFFIX_PATTERN = re.compile(r"^( ?[\d.,]*\d)[.,-]+$")
ONE_SYMBOL_PER_CELL_PATTERN = re.compile(r"([ |][^ |])+")


class Number(NamedTuple):
    """A number's text, and the probability that it is correct. A date or an expression is one number.

    ``corners`` are the x and y of its four corners in pixels, clockwise from the top left.
    ``seen`` is the line recognizer's input at each symbol, as uint8 K×28×28.
    """

    text: str
    confidence: float
    corners: np.ndarray
    seen: np.ndarray

    @property
    def box(self) -> list[int]:
        """The bounding box: left, top, right and bottom."""
        return [round(edge) for edge in [*self.corners.min(axis=0), *self.corners.max(axis=0)]]


class Symbol(NamedTuple):
    position: float  # along the text line, in page pixels
    text: str


class RecognizedLine:
    """The symbols that the line recognizer emits, with ``SPACE`` or ``CELL_BORDER`` before each number."""

    def __init__(self, page: Image.Image, glyphs: list[Glyph], skew: float) -> None:
        self.glyphs = glyphs
        self.skew = skew
        self.predictions = [LinePrediction(page, glyphs, skew, height) for height in DIGIT_HEIGHTS_PIXELS]
        decoded_symbols = self._decode_symbols()
        self.symbols = sorted(decoded_symbols + self._find_missed_symbols(decoded_symbols))
        self.text = "".join(symbol.text for symbol in self.symbols)

    def _decode_symbols(self) -> list[Symbol]:
        """Return the greedy decoding that has the highest total probability over all scales."""
        positions_by_text = dict(prediction.decode_greedy() for prediction in reversed(self.predictions))
        text = next(iter(positions_by_text))
        if len(positions_by_text) > 1:
            beams = [prediction.decode_beam_search() for prediction in self.predictions]
            text = max(positions_by_text, key=lambda text: sum(beam.get(text, 0) for beam in beams))
        return list(map(Symbol, positions_by_text[text].tolist(), text, strict=True))

    def _find_missed_symbols(self, symbols: list[Symbol]) -> list[Symbol]:
        """Return a "?" for each high-probability glyph that matches none of ``symbols``."""
        positions = np.array(
            [symbol.position for symbol in symbols if symbol.text not in SPACE + CELL_BORDER]
        )
        min_distances = compute_glyph_distances(self.glyphs, positions, self.skew).min(axis=0, initial=np.inf)
        is_confident = np.array([glyph.probability > MISSED_GLYPH_THRESHOLD for glyph in self.glyphs])
        is_missed = (min_distances > MAX_MATCH_DISTANCE) & is_confident
        u, _ = deskew_centers(self.glyphs, self.skew)
        return [Symbol(position, "?") for position in u[is_missed].tolist()]

    def has_recognized(self, glyphs: list[Glyph]) -> bool:
        """Return whether most of ``glyphs`` are aligned with this line and coincide with its symbols."""
        positions = np.array([symbol.position for symbol in self.symbols])
        line_u, line_v = deskew_centers(self.glyphs, self.skew)
        match_count = 0
        for glyph, u, v in zip(glyphs, *deskew_centers(glyphs, self.skew), strict=True):
            nearest_index = np.abs(line_u - u).argmin()
            height = self.glyphs[nearest_index].height
            has_same_polarity = glyph.is_dark == self.glyphs[0].is_dark
            is_aligned = abs(v - line_v[nearest_index]) < MAX_CENTERLINE_OFFSET * height and has_same_polarity
            match_count += is_aligned and (np.abs(positions - u) < MAX_SYMBOL_HALF_WIDTH * height).any()
        return match_count > len(glyphs) / 2

    def split_numbers(self, is_table: bool) -> list[Number]:
        """Split at spaces and cell borders. Outside a table, cells of one symbol each form one number."""
        border_text = SPACE if is_table or not ONE_SYMBOL_PER_CELL_PATTERN.fullmatch(self.text) else ""
        groups: list[list[Symbol]] = [[]]
        for symbol in self.symbols:
            output_text = symbol.text.replace(CELL_BORDER, border_text)
            if output_text == SPACE:
                groups.append([])
            elif output_text:
                groups[-1].append(symbol)
        groups = [group for group in groups if group]

        # A number's interval starts just after the previous number, so its confidence includes its separator.
        boundaries = [self._find_boundary(left[-1], right[0]) for left, right in pairwise(groups)]
        intervals = pairwise([-math.inf, *boundaries, math.inf])
        return [
            self._build_number(group, *interval, border_text)
            for group, interval in zip(groups, intervals, strict=False)
        ]

    def _compute_span(self, symbol: Symbol) -> tuple[float, float]:
        """Return the start and end of the glyph of ``symbol``, or a narrow interval if it has no glyph."""
        distances = compute_glyph_distances(self.glyphs, np.array(symbol.position), self.skew)
        glyph = self.glyphs[distances.argmin()]
        margin = BOX_MARGIN * glyph.height
        if symbol.text in UNDETECTED_SYMBOLS or distances.min() > MAX_MATCH_DISTANCE:
            return symbol.position - 2 * margin, symbol.position + 2 * margin
        center = deskew_centers([glyph], self.skew)[0].item()
        return center - glyph.width / 2 - margin, center + glyph.width / 2 + margin

    def _find_boundary(self, left: Symbol, right: Symbol) -> float:
        separator = next(
            symbol for symbol in self.symbols if left.position < symbol.position <= right.position
        )
        return (left.position + separator.position) / 2

    def _build_number(self, symbols: list[Symbol], start: float, end: float, border_text: str) -> Number:
        def normalize_text(decoded_text: str) -> str:
            output_text = decoded_text.replace(CELL_BORDER, border_text)
            if start == -math.inf:  # the first number needs no separator
                output_text = output_text.lstrip()
            return AMOUNT_SUFFIX_PATTERN.sub(r"\1", output_text)

        text = "".join(symbol.text for symbol in symbols)
        normalized_text = normalize_text(SPACE + text)
        mean_probability = 0.0
        if "?" not in text:
            matching_probabilities = [
                probability
                for prediction in self.predictions
                for hypothesis, probability in prediction.decode_beam_search(start, end).items()
                if normalize_text(hypothesis) == normalized_text
            ]
            mean_probability = sum(matching_probabilities) / len(self.predictions)
        confidence = min(mean_probability, 1) ** CALIBRATION_EXPONENT

        positions = np.array([symbol.position for symbol in symbols])
        midpoints = (positions[:-1] + positions[1:]) / 2
        edges = [self._compute_span(symbols[0])[0], *midpoints, self._compute_span(symbols[-1])[1]]
        prediction = self.predictions[0]
        tiles = np.array([prediction.crop_tile(left, right) for left, right in pairwise(edges)])
        return Number(text, confidence, prediction.get_corners(edges[0], edges[-1]), tiles)
