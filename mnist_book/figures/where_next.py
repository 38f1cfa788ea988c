"""The figures of Where next."""

import math
from collections.abc import Sequence

from helpers import plots
from helpers.diagrams import Diagram

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

GRID_SIZE = 4  # patches along each axis of an image
PANEL_WIDTH = 36
CELL_WIDTH = PANEL_WIDTH / GRID_SIZE


def draw_transformer(image: np.ndarray) -> None:
    """Outline a transformer that classifies ``image``, with the parts that a CNN lacks in gold."""
    diagram = Diagram(90)
    diagram.text(16, 3, f"{GRID_SIZE**2} patches")
    _draw_patches(diagram, 16, 20, 28, image)
    diagram.arrow((31, 10), (40, 10))
    diagram.box(56, 10, 32, 7, "dense")
    diagram.arrow((56, 13.5), (56, 18.5))
    diagram.box(56, 22, 32, 7, "+ position embedding", plots.GOLD)
    diagram.frame(67.5, 53.5, 63, 49, plots.GREY, line=1)
    diagram.text(34, 56, "one block,\nrepeated", ha="right")
    diagram.arrow((56, 25.5), (56, 35.5))
    diagram.arrow((56, 52), (56, 58.5))
    for y, name, colour in (39, "self-attention", plots.GOLD), (62, "two dense layers", plots.BLUE):
        diagram.box(56, y, 32, 7, name, colour)
        diagram.arrow((56, y + 3.5), (56, y + 8))
        diagram.box(56, y + 10.5, 5, 5, "+", plots.GOLD)
        diagram.axis.plot([56, 77, 77], [y - 7.5, y - 7.5, y + 10.5], color=plots.GOLD)
        diagram.arrow((77.3, y + 10.5), (58.5, y + 10.5), plots.GOLD)
        diagram.text(79, y + 1.5, "skip\nconnection", ha="left")
    diagram.arrow((56, 75), (56, 82))
    diagram.box(56, 85.5, 32, 7, "mean, dense")
    diagram.arrow((72, 85.5), (78, 85.5))
    diagram.text(79, 85.5, "ten logits", ha="left")


def draw_accuracy_curves(residual: Sequence[float], plain: Sequence[float]) -> None:
    """Plot the validation accuracy of the residual and the plain network by epoch."""
    _, axis = plt.subplots(figsize=(plots.WIDTH, 2.9))
    for name, accuracies, colour in ("residual", residual, plots.BLUE), ("plain", plain, plots.GREY):
        axis.plot(range(1, len(accuracies) + 1), accuracies, "o-", color=colour, label=name)
    axis.set(xlabel="epoch", ylabel="validation accuracy")
    axis.xaxis.set_major_locator(MaxNLocator(integer=True))
    axis.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axis.legend(loc="lower right")


def draw_residual_block(block_input: np.ndarray, residual: np.ndarray, block_output: np.ndarray) -> None:
    """Draw a block's input, the residual that it adds and their sum, as bars on one scale."""
    max_magnitude = np.abs([block_input, residual, block_output]).max()
    diagram = Diagram(76)
    rows = (9, "h", block_input), (39, "block(h)", residual), (67, "h + block(h)", block_output)
    for y, name, values in rows:
        diagram.text(20, y, name, ha="right")
        diagram.box(50, y, 56, 15, colour=plots.GREY)
        heights = -7 * values / max_magnitude  # a diagram's y axis points down
        diagram.axis.bar(np.linspace(24, 76, len(values)), heights, 42 / len(values), y, color=plots.BLUE)
    diagram.arrow((50, 16.5), (50, 21))
    diagram.box(50, 24, 36, 6, "dense, ReLU, dense")
    diagram.arrow((50, 27), (50, 31.5))
    diagram.arrow((50, 46.5), (50, 50.5))
    diagram.box(50, 53, 5, 5, "+", plots.GOLD)
    diagram.arrow((50, 55.5), (50, 59.5))
    diagram.axis.plot([78, 82, 82], [9, 9, 53], color=plots.GOLD)
    diagram.arrow((82.3, 53), (52.5, 53), plots.GOLD)
    diagram.text(83.5, 31, "skip\nconnection", ha="left")


def draw_attention(
    image: np.ndarray, query_index: int, scores: np.ndarray, weights: np.ndarray, output: np.ndarray
) -> None:
    """Draw one query patch of ``image``, with its attention scores, weights and output."""
    diagram = Diagram(90)
    diagram.text(22, 3, "1. one patch is the query")
    _draw_patches(diagram, 22, 24, PANEL_WIDTH, image)
    diagram.arrow((42, 24), (58, 24))
    diagram.text(78, 3, "2. attention scores")
    _draw_table(diagram, 78, 24, scores, ".1f")
    diagram.arrow((78, 42.5), (78, 48))
    diagram.text(76, 45, "softmax", ha="right")
    diagram.text(78, 87.5, "3. attention weights")
    _draw_table(diagram, 78, 66.5, weights, ".0%")
    diagram.arrow((58, 66.5), (42, 66.5))
    diagram.text(22, 87.5, "4. weighted sum of values")
    diagram.picture(22, 66.5, PANEL_WIDTH, output.reshape(math.isqrt(output.size), -1))
    row, column = np.array(divmod(query_index % GRID_SIZE**2, GRID_SIZE)) - (GRID_SIZE - 1) / 2
    for x, y in (22, 24), (78, 24), (78, 66.5):
        diagram.frame(x + CELL_WIDTH * column, y + CELL_WIDTH * row, CELL_WIDTH, CELL_WIDTH, plots.GOLD, 3)


def _draw_patches(diagram: Diagram, x: float, y: float, width: float, image: np.ndarray) -> None:
    diagram.picture(x, y, width, image)
    patch_width = width / GRID_SIZE
    offsets = patch_width * (np.arange(GRID_SIZE) - (GRID_SIZE - 1) / 2)
    for x_offset in offsets:
        for y_offset in offsets:
            diagram.frame(x + x_offset, y + y_offset, patch_width, patch_width, plots.GREY, line=1)


def _draw_table(diagram: Diagram, x: float, y: float, values: np.ndarray, format_spec: str) -> None:
    """Write one value at each patch's position, on a blue whose opacity is proportional to it."""
    for (row, column), value in np.ndenumerate(values.reshape(GRID_SIZE, GRID_SIZE)):
        left = x - PANEL_WIDTH / 2 + CELL_WIDTH * column
        top = y - PANEL_WIDTH / 2 + CELL_WIDTH * row
        fill_colour = (plots.BLUE, 0.6 * value / (values.max() or 1))
        diagram.axis.add_patch(Rectangle((left, top), CELL_WIDTH, CELL_WIDTH, fc=fill_colour, ec=plots.GREY))
        diagram.text(left + CELL_WIDTH / 2, top + CELL_WIDTH / 2, format(value, format_spec))
