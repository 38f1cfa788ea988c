"""The figures of Better and faster."""

from collections.abc import Mapping, Sequence

from helpers.plots import BLUE, GOLD, GREY, SKY, WIDTH

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

type BeforeAndAfter = tuple[ArrayLike, ArrayLike]


def draw_five_changes(
    *,
    weight_counts: BeforeAndAfter,
    activations: BeforeAndAfter,
    learning_rates: BeforeAndAfter,
    targets: BeforeAndAfter,
    images: BeforeAndAfter,
) -> None:
    """Draw one row for each change, with the same axis limits before and after it."""
    rows = [
        ("1. a smaller\nnetwork", _draw_weight_count, weight_counts),
        ("2. batch\nnormalisation", _draw_unit_ranges, activations),
        ("3. a learning-\nrate schedule", _draw_learning_rates, learning_rates),
        ("4. label\nsmoothing", _draw_target, targets),
        ("5. augmentation", _draw_images, images),
    ]
    figure, axes = plt.subplots(len(rows), 2, sharex="row", sharey="row", figsize=(WIDTH, 5.2))
    for (before_axis, after_axis), (name, draw_panel, (before, after)) in zip(axes, rows, strict=True):
        draw_panel(before_axis, np.asarray(before), GREY)
        draw_panel(after_axis, np.asarray(after), BLUE)
        before_axis.set_ylabel(name, rotation=0, ha="right", va="center", labelpad=12)
    for axis in axes.flat:
        axis.set(xticks=[], yticks=[], frame_on=False)
    axes[0, 0].set_title("before", weight="bold")
    axes[0, 1].set_title("after", weight="bold")
    figure.set_layout_engine("constrained", hspace=0.12, wspace=0.08)


def _draw_weight_count(axis: Axes, weight_count: np.ndarray, colour: str) -> None:
    axis.barh(0, weight_count, height=0.6, color=colour)
    axis.text(0, 0.45, f"{weight_count / 1e6:.1f} million weights")
    axis.set_ylim(-0.6, 1)


def _draw_unit_ranges(axis: Axes, activations: np.ndarray, colour: str) -> None:
    mean, stddev = activations.mean(axis=0), activations.std(axis=0)
    axis.barh(range(len(mean)), 2 * stddev, height=0.6, left=mean - stddev, color=colour)
    axis.axvline(0, color="black", linewidth=1)
    axis.set_ylim(-0.7, len(mean) - 0.3)


def _draw_learning_rates(axis: Axes, learning_rates: np.ndarray, colour: str) -> None:
    axis.fill_between(range(len(learning_rates)), learning_rates, color=colour)


def _draw_target(axis: Axes, target: np.ndarray, colour: str) -> None:
    axis.bar(range(len(target)), target, color=colour, edgecolor=colour)
    axis.text(float(target.argmax()) + 0.7, 0.7, f"{target.max():g}")
    axis.text(len(target) - 0.6, 0.1, f"{target.min():g} each", ha="right")
    axis.set_ylim(-0.05, 1.05)


def _draw_images(axis: Axes, images: np.ndarray, _colour: str) -> None:
    axis.imshow(np.hstack(list(images[..., 0])))


def draw_layer_costs(weight_counts: Sequence[int], multiplication_counts: Sequence[int]) -> None:
    """Draw each layer's percentage of the classic CNN's weights and of its multiplications."""
    _, axes = plt.subplots(1, 2, sharey=True, figsize=(WIDTH, 2.4))
    panels = {"weights": weight_counts, "multiplications": multiplication_counts}
    for axis, (title, counts) in zip(axes, panels.items(), strict=True):
        percentages = 100 * np.array(counts) / sum(counts)
        colours = np.where(percentages > 50, GOLD, GREY)
        bars = axis.barh(["conv1", "conv2", "dense", "logits"], percentages, color=colours)
        axis.bar_label(bars, fmt="{:.1f}%", padding=3)
        axis.set(title=title, xlim=(0, 125), xticks=[])
        axis.spines["bottom"].set_visible(False)
    axes[0].invert_yaxis()


def draw_normalization_stages(outputs: np.ndarray) -> None:
    """Draw a batch of outputs, of shape (images, units): unchanged, centred, and then standardised."""
    centred = outputs - outputs.mean(axis=0)
    stages = {
        "the layer's\noutputs": outputs,
        "subtract\nthe mean": centred,
        "divide by the\nstandard deviation": centred / outputs.std(axis=0),
    }
    _, axes = plt.subplots(1, 3, sharex=True, sharey=True, figsize=(WIDTH, 3.7))
    jitter = np.linspace(-0.25, 0.1, len(outputs))  # vertical offsets, so that the dots do not overlap
    for axis, (title, values) in zip(axes, stages.items(), strict=True):
        axis.axvline(0, color=GREY, linewidth=0.8)
        for unit, column in enumerate(values.T):
            axis.scatter(column, unit + jitter, 9, BLUE, alpha=0.6, linewidth=0)
            axis.errorbar(column.mean(), unit + 0.25, xerr=column.std(), fmt="k|")
        axis.set(title=title, xlabel="value", yticks=[])
    axes[0].set(ylabel="unit", ylim=(outputs.shape[1] - 0.4, -0.6))


def draw_mistake_counts(mistake_counts: Mapping[str, int], image_count: int) -> None:
    """Draw each run's number of validation mistakes, with a line at an accuracy of 99%."""
    _, axis = plt.subplots(figsize=(WIDTH, 2.8))
    colours = [GREY, *[SKY] * (len(mistake_counts) - 2), BLUE]
    bars = axis.barh(list(mistake_counts), list(mistake_counts.values()), color=colours)
    axis.bar_label(bars, padding=3, bbox={"facecolor": "white", "edgecolor": "none", "pad": 1})
    axis.axvline(image_count / 100, color="black", linestyle="--", linewidth=1)
    axis.text(image_count / 100, -0.65, "99%", ha="center")
    axis.set(xlabel=f"mistakes in {image_count:,} validation images", ylim=(len(mistake_counts) - 0.4, -0.6))
    axis.margins(x=0.1)
