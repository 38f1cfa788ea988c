"""Diagrams of boxes, arrows, units and images, drawn from the numbers in a notebook."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from helpers.plots import BLUE, GREY, SIGNED, WIDTH, colour_scale, pale

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch, Rectangle
from numpy.typing import ArrayLike

Point = tuple[float, float]
CANVAS_WIDTH = 100


class Diagram:
    """A blank canvas, 100 wide and ``height`` high, with (0, 0) at top left. A character is about 1.5 wide.

    Each element is positioned by its centre, and covers earlier ones. ``.axis`` is the Matplotlib ``Axes``.
    """

    def __init__(self, height: float) -> None:
        self.figure = plt.figure(figsize=(WIDTH, WIDTH * height / CANVAS_WIDTH), layout="none")
        self.axis = self.figure.add_axes((0, 0, 1, 1), xlim=(0, CANVAS_WIDTH), ylim=(height, 0))
        self.axis.set_axis_off()

    def text(self, x: float, y: float, words: str, **style: Any) -> None:  # noqa: ANN401
        """Draw the text ``words``. ``style`` is as for Matplotlib's ``text``."""
        default_style: dict[str, Any] = {"ha": "center", "va": "center"}
        self.axis.text(x, y, words, **(default_style | style))

    def box(
        self, x: float, y: float, width: float, height: float, words: str = "", colour: str = BLUE
    ) -> None:
        """Draw a tinted box labelled with ``words``."""
        corner = (x - width / 2, y - height / 2)
        box_style = "round,pad=0,rounding_size=1"
        self.axis.add_patch(FancyBboxPatch(corner, width, height, box_style, fc=pale(colour), ec=colour))
        self.text(x, y, words)

    def frame(self, x: float, y: float, width: float, height: float, colour: str, line: float = 2) -> None:
        """Outline a rectangle, with a line width of ``line`` points."""
        corner = (x - width / 2, y - height / 2)
        self.axis.add_patch(Rectangle(corner, width, height, fill=False, ec=colour, linewidth=line))

    def arrow(self, start: Point, end: Point, colour: str = GREY, bend: float = 0) -> None:
        """Draw an arrow. A ``bend`` of 0.3 or -0.3 curves it to one side or the other."""
        arrow = FancyArrowPatch(start, end, arrowstyle="-|>", connectionstyle=f"arc3,rad={bend}")
        arrow.set(color=colour, linewidth=1.5, mutation_scale=13)
        self.axis.add_patch(arrow)

    def picture(self, x: float, y: float, width: float, image: ArrayLike, signed: bool = False) -> None:
        """Draw a 2-D array with square pixels, on a colour scale of its own."""
        pixels = np.asarray(image)
        height = width * pixels.shape[0] / pixels.shape[1]
        extent = (x - width / 2, x + width / 2, y + height / 2, y - height / 2)
        self.axis.imshow(pixels, extent=extent, zorder=1, **colour_scale([pixels], signed))
        self.frame(x, y, width, height, GREY if signed else "white", line=0.6)

    def stack(
        self, x: float, y: float, width: float, maps: ArrayLike, step: float = 1, signed: bool = False
    ) -> None:
        """Draw a height×width×channels array as stacked images, ``step`` apart, channel 0 in front."""
        channels = np.moveaxis(np.asarray(maps), -1, 0)
        for index in reversed(range(len(channels))):
            offset = step * (index - (len(channels) - 1) / 2)
            self.picture(x + offset, y - offset, width, channels[index], signed)

    def units(self, points: Sequence[Point], levels: ArrayLike = 0, radius: float = 1.6) -> None:
        """Draw a circle at each point, filled in blue with its level, from 0 to 1, as the opacity."""
        for point, level in zip(points, np.broadcast_to(levels, len(points)), strict=True):
            self.axis.add_patch(Circle(point, radius, fc="white", ec=BLUE))
            self.axis.add_patch(Circle(point, radius, fc=BLUE, alpha=float(np.nan_to_num(level).clip(0, 1))))

    def wires(self, starts: Sequence[Point], ends: Sequence[Point], weights: ArrayLike | None = None) -> None:
        """Connect every start to every end, in grey or in the colours of a starts×ends matrix of weights."""
        lines = LineCollection(list(product(starts, ends)), zorder=1)
        if weights is None:
            lines.set(color=GREY, linewidth=0.5, alpha=0.4)
        else:
            values = np.ravel(weights)
            limit = colour_scale([values])["vmax"]
            lines.set(array=values, cmap=SIGNED, clim=(-limit, limit), linewidth=1.2)
        self.axis.add_collection(lines, autolim=False)
