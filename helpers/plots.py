"""The book's figure style, and the figures that several chapters draw.

Importing this module sets the style for all of Matplotlib. A colour means the same in every figure:

- ``BLUE``: the current model, what it computes, and the training images;
- ``SKY``: another model or setting, for comparison;
- ``GREY``: a baseline, a reference, or what is there only for context;
- ``ORANGE``: the validation images;
- ``GREEN``: the correct label, and the test images;
- ``PURPLE``: gradients;
- ``GOLD``: a highlight, such as a kernel's window or a mistake.

An image of an array goes from black for 0 to white. If some are negative, it is in the ``SIGNED`` colours:
blue for negative, white for 0 and red for positive.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

if TYPE_CHECKING:
    from helpers.training import History

# For class names in scripts that Matplotlib's own font lacks, such as Korean.
FALLBACK_FONTS = {"Arial Unicode MS", "Malgun Gothic", "Microsoft YaHei", "Noto Sans CJK JP"}

plt.style.use("helpers.book")
plt.rc("font", family=["DejaVu Sans", *sorted(FALLBACK_FONTS.intersection(get_font_names()))])

BLUE, ORANGE, GREEN, PURPLE, GREY = plt.rcParams["axes.prop_cycle"].by_key()["color"]
SKY = "#56b4e9"
GOLD = "#e6b400"
SIGNED = "RdBu_r"

WIDTH = plt.rcParams["figure.figsize"][0]  # in inches
MAX_IMAGE_INCHES = 1.8
TITLE_LINE_INCHES = 0.27
MAX_LOSS_BIN_COUNT = 50  # a loss curve is smoothed by averaging it in bins of consecutive steps


def pale(colour: str) -> str:
    """Return a tint of the colour, on which black text can be read."""
    return to_hex(tuple(0.82 + 0.18 * np.array(to_rgb(colour))))


def colour_scale(images: Sequence[np.ndarray] | np.ndarray, signed: bool = False) -> dict:
    """Return the arguments with which ``imshow`` draws all of these images on one scale."""
    maxima = [np.abs(image).max(initial=0, where=np.isfinite(image)) for image in images]
    limit = float(max(maxima)) or 1.0
    if signed:
        return {"cmap": SIGNED, "vmin": -limit, "vmax": limit}
    return {"cmap": "gray", "vmin": 0, "vmax": limit}


def image_grid(
    images: Sequence[np.ndarray] | np.ndarray,
    titles: Sequence[object] | np.ndarray | None = None,
    *,
    columns: int = 10,
    signed: bool = False,
) -> Figure:
    """Draw 2-D arrays in rows, all on one colour scale.

    Zero is black, or with ``signed`` white, between blue for negative and red for positive.
    """
    columns = min(columns, len(images))
    row_count = math.ceil(len(images) / columns)
    image_inches = min(WIDTH / columns, MAX_IMAGE_INCHES)
    title_line_count = 0 if titles is None else 1 + max(str(title).count("\n") for title in titles)
    row_height = image_inches + TITLE_LINE_INCHES * title_line_count
    figure, axes = plt.subplots(
        row_count, columns, figsize=(columns * image_inches, row_count * row_height), squeeze=False
    )

    colour_options = colour_scale(images, signed)
    for index, axis in enumerate(axes.flat):
        if index >= len(images):
            axis.set_axis_off()
            continue
        axis.imshow(images[index], **colour_options)
        axis.set(xticks=[], yticks=[])
        axis.spines[:].set(visible=True, color=GREY, linewidth=0.5)  # or white would merge with the page
        if titles is not None:
            axis.set_title(str(titles[index]), fontsize=12, pad=3, parse_math=False)
    return figure


def training_curves(history: History) -> Figure:
    """Draw the batch loss, with its mean over bins of steps, beside the validation accuracy."""
    figure, (loss_axis, accuracy_axis) = plt.subplots(1, 2)
    _draw_losses(loss_axis, np.array(history.losses))
    accuracy_axis.plot(
        list(history.validation), list(history.validation.values()), "o-", color=ORANGE, markersize=4
    )
    accuracy_axis.set(xlabel="step", ylabel="validation accuracy")
    accuracy_axis.yaxis.set_major_formatter(PercentFormatter(1))
    for axis in loss_axis, accuracy_axis:
        axis.locator_params(axis="x", nbins=3)
        axis.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    return figure


def _draw_losses(axis: Axes, losses: np.ndarray) -> None:
    steps = np.arange(1, len(losses) + 1)
    bin_count = min(MAX_LOSS_BIN_COUNT, len(steps))
    bin_centres = [bin_steps.mean() for bin_steps in np.array_split(steps, bin_count)]
    bin_means = [bin_losses.mean() for bin_losses in np.array_split(losses, bin_count)]
    axis.plot(steps, losses, color=BLUE, alpha=0.25, linewidth=0.6, label="each batch")
    axis.plot(bin_centres, bin_means, color=BLUE, label="local mean")
    axis.set(xlabel="step", ylabel="training loss (log scale)", yscale="log")
    if np.isfinite(losses).all() and min(bin_means) > 0:  # false for a run that diverged
        axis.set_ylim(min(bin_means) / 10, losses.max() * 2)
    batch_handle, _ = axis.legend().get_lines()
    batch_handle.set(linewidth=3)  # so that its pale colour shows in the legend
