"""The drawings of Your handwriting."""

from collections.abc import Mapping, Sequence

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREY, SKY, WIDTH, pale

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

STAGE_TITLES = "1. the photo", "2. find the ink", "3. erase the lines", "4. crop", "5. fit it to 28×28"
EMPTY_FIGURE_INCHES = 0.2


def draw_pipeline(stages: Sequence[np.ndarray], probabilities: np.ndarray) -> None:
    """Draw the five ``stages`` of one photo's preprocessing, and then its ten probabilities."""
    diagram = Diagram(68)
    positions = [(x, y) for y in (18, 54) for x in (15, 50, 85)]
    for (x, y), title, image in zip(positions[:-1], STAGE_TITLES, stages, strict=True):
        height, width = image.shape
        diagram.picture(x, y, min(27, 23.6 * width / height), image)
        diagram.text(x, y - 15, title)
    for start_x, y in (29.5, 18), (64.5, 18), (29, 54), (64, 54):
        diagram.arrow((start_x, y), (start_x + 6, y))
    diagram.axis.plot([85, 85, 15], [30.8, 32.7, 32.7], color=GREY, lw=1.5)
    diagram.arrow((15, 32.2), (15, 37.4))

    diagram.text(85, 39, f"6. predict: {probabilities.argmax()}")
    columns = np.linspace(73, 97, 10)
    diagram.axis.bar(columns, -19 * probabilities, 2, bottom=62, color=BLUE)
    diagram.axis.plot([71.5, 98.5], [62, 62], color=GREY, lw=1)
    for digit, column in enumerate(columns):
        diagram.text(column, 64.6, str(digit), fontsize=12)


def draw_ink_profile(photo: np.ndarray, background: np.ndarray, ink: np.ndarray, row: int) -> None:
    """Draw the three images, and plot the photo and its background along ``row``."""
    images = {"photo": photo, "background": background, "ink": ink}
    _, axes = plt.subplot_mosaic([["photo", "background", "ink"], ["graph"] * 3], figsize=(WIDTH, 4.9))
    for name, image in images.items():
        axes[name].imshow(image, vmin=0, vmax=1)
        axes[name].set_title(name)
        axes[name].set_axis_off()
    axes["photo"].axhline(row, color=GOLD)

    graph = axes["graph"]
    graph.plot(photo[row], color=BLUE, label="photo")
    graph.plot(background[row], color=GREY, linestyle="--", label="background")
    graph.fill_between(range(photo.shape[1]), photo[row], background[row], color=pale(BLUE), label="ink")
    graph.set(xlabel="column, along the gold line", ylabel="brightness", ylim=(0, 1.25), yticks=[0, 0.5, 1])
    graph.legend(loc="upper right", ncols=3, borderaxespad=0)


def draw_stage_accuracies(stage_names: Sequence[str], accuracies: Mapping[str, Sequence[float]]) -> None:
    """Draw a pair of bars for each stage, from the ``accuracies`` of two models."""
    _, axis = plt.subplots(figsize=(WIDTH, 4.9))
    rows = np.arange(len(stage_names))
    for (name, values), offset, colour in zip(accuracies.items(), (-0.2, 0.2), (BLUE, SKY), strict=True):
        bars = axis.barh(rows + offset, 100 * np.array(values), height=0.4, color=colour, label=name)
        axis.bar_label(bars, fmt="%.1f", padding=3, fontsize=12)
    axis.set_yticks(rows, stage_names)
    axis.set(xlabel="accuracy on the photos (%)", xlim=(0, 112), ylim=(len(rows) - 0.4, -0.6))
    axis.legend(loc="upper right")


def draw_page(page: Image.Image | None) -> Figure:
    """Draw ``page``, or an empty strip if it is None."""
    figure = plt.figure(figsize=(WIDTH, EMPTY_FIGURE_INCHES))
    if page is not None:
        figure.set_figheight(EMPTY_FIGURE_INCHES + WIDTH * min(page.height / page.width, 1))
        figure.gca().imshow(page, interpolation="antialiased")
        figure.gca().set_axis_off()
    return figure
