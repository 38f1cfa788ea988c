"""A text line is a list of glyphs. Its baseline is at y = 1, and a digit's height is about 1."""

from typing import NamedTuple

from tools.models.synthetic.pen_paths import PenPath

import numpy as np


class Glyph(NamedTuple):
    """A character or a decoration: its pen path and its label."""

    symbol: str  # the label: "?" for a character outside the alphabet, and "" for a rule or a box
    points: PenPath
    pen_radius: float
    separator: str = ""  # the label that precedes it, if it starts a number
    opacity: float = 1.0
    is_in_line: bool = True  # false if it belongs to a neighbouring text line

    @property
    def is_target(self) -> bool:
        """Whether the line recognizer must emit this glyph's symbol."""
        return self.is_in_line and bool(self.symbol)

    def translate(self, dx: float, dy: float = 0) -> Glyph:
        return self._replace(points=self.points + np.array([dx, dy], np.float32))


def compute_bounding_box(glyphs: list[Glyph]) -> np.ndarray:
    """Return the left, top, right and bottom of the target glyphs."""
    points = np.concatenate([glyph.points for glyph in glyphs if glyph.is_target])
    return np.concatenate([points.min(axis=0), points.max(axis=0)])
