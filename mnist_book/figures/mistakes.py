"""The figures of Mistakes."""

from collections.abc import Collection, Mapping, Sequence

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREEN, GREY, SKY, WIDTH, pale

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle


def draw_mistake_map(images: np.ndarray, labels: np.ndarray, predictions: np.ndarray) -> None:
    """Draw a dot for each of 10,000 images, and enlarge the rightmost mistake in each quarter."""
    mistake_indices = np.flatnonzero(predictions != labels)
    rows, columns = np.divmod(np.arange(len(labels)), 100)
    x, y = 2 + 0.6 * columns, 8 + 0.6 * rows

    diagram = Diagram(70)
    diagram.text(32, 3.5, f"{len(labels):,} test images, {len(mistake_indices)} mistakes")
    diagram.axis.scatter(x, y, 3, GREEN, alpha=0.35, linewidth=0)
    diagram.axis.scatter(x[mistake_indices], y[mistake_indices], 45, GOLD, ec="black", zorder=3)
    quarters = 4 * mistake_indices // len(labels)
    for quarter in np.unique(quarters):
        candidates = mistake_indices[quarters == quarter]
        index = candidates[x[candidates].argmax()]
        image_y = 15 + 15.2 * quarter
        diagram.arrow((x[index], y[index]), (67, image_y))
        diagram.picture(74, image_y, 14, images[index])
        diagram.text(82.5, image_y, f"label {labels[index]}\npredicted {predictions[index]}", ha="left")


def draw_confusion_matrix(confusion: np.ndarray) -> None:
    """Draw the counts, with the diagonal in green and the mistakes in gold."""
    max_mistake_count = (confusion - np.diag(np.diag(confusion))).max()
    _, axis = plt.subplots(figsize=(6.4, 5.2))
    for (row, column), count in np.ndenumerate(confusion):
        cell = Rectangle((column - 0.5, row - 0.5), 1, 1, linewidth=0)
        if row == column:
            cell.set(color=pale(GREEN))
        else:
            cell.set(color=GOLD, alpha=np.sqrt(count / max_mistake_count))
        axis.add_patch(cell)
        axis.text(column, row, str(count or ""), ha="center", va="center", size=12)
    axis.set(xticks=range(10), xlim=(-0.5, 9.5), xlabel="prediction")
    axis.set(yticks=range(10), ylim=(9.5, -0.5), ylabel="label")


def draw_mistake(image: np.ndarray, label: int, index: int, probabilities: np.ndarray) -> Figure:
    """Draw an image beside its ten probabilities, with the bar of ``label`` in green."""
    figure, (image_axis, bar_axis) = plt.subplots(1, 2, figsize=(WIDTH, 2.6), width_ratios=[1, 2])
    image_axis.imshow(image)
    image_axis.set(title=f"#{index}, label {label}", xticks=[], yticks=[])
    bar_axis.bar(range(10), probabilities, color=np.where(np.arange(10) == label, GREEN, BLUE))
    bar_axis.set(xticks=range(10), ylim=(0, 1), xlabel="digit", ylabel="probability")
    return figure


def draw_intervals(scores: np.ndarray, intervals: np.ndarray, true_accuracy: float) -> None:
    """Draw each score with its (low, high) interval, in gold if that misses ``true_accuracy``."""
    figure, axis = plt.subplots(figsize=(WIDTH, 3.4))
    for number, (score, (low, high)) in enumerate(zip(scores, intervals, strict=True), start=1):
        colour, line_width = (GREEN, 1) if low <= true_accuracy <= high else (GOLD, 3)
        axis.vlines(number, 100 * low, 100 * high, color=colour, linewidth=line_width)
        axis.plot(number, 100 * score, "o", color=colour, markersize=2 + line_width)
    axis.axhline(100 * true_accuracy, c="black", ls="--", lw=1.5, label="true accuracy")
    axis.set(xlabel="simulated test set", ylabel="accuracy (%)", xlim=(0, len(scores) + 1))
    figure.legend(loc="outside upper right")


def draw_seed_variation(misread: Mapping[str, Sequence[Collection[int]]]) -> None:
    """Draw a row for each recipe, with a dot at each run's number of misread indices."""
    _, axis = plt.subplots(figsize=(WIDTH, 2.5))
    for row, runs in enumerate(misread.values()):
        counts = [len(indices) for indices in runs]
        axis.plot(counts, row + np.linspace(-0.25, 0.25, len(runs)), "o", color=BLUE)
        axis.axhspan(row - 0.4, row + 0.4, color=pale(GREY), linewidth=0)
    axis.set_yticks(range(len(misread)), list(misread))
    axis.set(xlabel="mistakes in 10,000 test images", xlim=(0, None), ylim=(len(misread) - 0.4, -0.6))


def draw_outcome_grids(correct_counts: Mapping[str, int]) -> None:
    """Draw 100 squares for each entry, as many of them green as its count."""
    _, axes = plt.subplots(1, len(correct_counts), figsize=(WIDTH, 3))
    rows, columns = np.divmod(np.arange(100), 10)
    for axis, (name, count) in zip(axes, correct_counts.items(), strict=True):
        colours = np.where(np.arange(100) < count, GREEN, GOLD)
        axis.scatter(columns, -rows, 140, colours, marker="s", linewidth=0)
        axis.set(title=f"{name}:\n{count} correct, {100 - count} wrong", aspect=1)
        axis.set(xlim=(-0.8, 9.8), ylim=(-9.6, 0.6))
        axis.set_axis_off()


def draw_reliability_diagrams(before: Mapping[str, np.ndarray], after: Mapping[str, np.ndarray]) -> None:
    """Draw a panel for each network, from rows of (confidence, accuracy, interval low, interval high)."""
    figure, axes = plt.subplots(1, len(before), sharex=True, sharey=True, figsize=(WIDTH, 4.1))
    for axis, name in zip(axes, before, strict=True):
        axis.plot([30, 100], [30, 100], "--", color=GREY, linewidth=1.5)
        for bins, colour, label in (before, SKY, "as trained"), (after, BLUE, "with the temperature"):
            confidence, accuracy, low, high = 100 * bins[name].T
            axis.vlines(confidence, low, high, color=colour, linewidth=1.2)
            axis.plot(confidence, accuracy, "o-", color=colour, linewidth=1, label=label)
        axis.set(title=name, xlabel="confidence (%)")
    axes[0].set(ylabel="accuracy (%)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
