"""The figures of Whole numbers."""

from collections.abc import Mapping, Sequence

from helpers.plots import BLUE, GOLD, GREY, WIDTH

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from scipy import ndimage

type Node = tuple[int, int]  # (frame index, state index) in the CTC lattice


def draw_rows(rows: Sequence[np.ndarray] | np.ndarray, titles: Sequence[str], columns: int) -> list[Axes]:
    """Draw rows of digits in a grid, each under its title, and return their axes."""
    grid_row_count = len(rows) // columns
    figure, _ = plt.subplots(
        grid_row_count, columns, figsize=(WIDTH, grid_row_count * (0.35 + 1.5 / max(columns, 1.5)))
    )
    for axis, row, title in zip(figure.axes, rows, titles, strict=True):
        axis.imshow(row)
        axis.set_title(title, pad=3)
        axis.set_axis_off()
    return figure.axes


def draw_components(rows: Mapping[str, np.ndarray]) -> None:
    """Draw each row under its name, with a bounding box round each connected component of ink."""
    for axis, row in zip(draw_rows(list(rows.values()), list(rows), columns=1), rows.values(), strict=True):
        components, _ = ndimage.label(row > 50, np.ones((3, 3)))
        for y_range, x_range in ndimage.find_objects(components):
            corner = x_range.start - 0.5, y_range.start - 0.5
            width, height = x_range.stop - x_range.start, y_range.stop - y_range.start
            axis.add_patch(Rectangle(corner, width, height, fill=False, ec=GOLD, lw=2))


def draw_frames(
    row: np.ndarray, probabilities: np.ndarray, class_names: Sequence[str], first_centre: int, stride: int = 4
) -> None:
    """Draw a row above its frames×classes probabilities. ``first_centre`` and ``stride`` count pixels."""
    _, (row_axis, frame_axis) = plt.subplots(2, sharex=True, figsize=(WIDTH, 4.8), height_ratios=[28, 56])
    row_axis.imshow(row, aspect="auto")
    row_axis.set_axis_off()
    left, right = first_centre - stride / 2, first_centre + stride * (len(probabilities) - 0.5)
    extent = left, right, len(class_names) - 0.5, -0.5
    heatmap = frame_axis.imshow(probabilities.T, vmin=0, vmax=1, aspect="auto", extent=extent)
    frame_axis.set_facecolor("black")
    frame_axis.set_yticks(range(len(class_names)), class_names)
    frame_axis.set(xlim=(0, row.shape[1]), xlabel="centre of the frame, in pixels", ylabel="class")
    plt.colorbar(heatmap, ax=frame_axis, label="probability")


def draw_lattice(
    paths: Sequence[Sequence[Node]], probabilities: Mapping[Node, float], forward_sums: Mapping[Node, float]
) -> None:
    """Draw the three-frame ``paths`` for the text 47, through their probabilities and their forward sums."""
    _, axes = plt.subplots(1, 2, sharey=True, figsize=(WIDTH, 4.4))
    for axis, values in zip(axes, (probabilities, forward_sums), strict=True):
        for path in paths:
            axis.plot(*np.transpose(path), color=BLUE)
        for (frame, state), value in values.items():
            edge_colour = GOLD if values is forward_sums and frame == 2 else BLUE
            axis.plot(frame, state, "o", ms=43, mfc="white", mec=edge_colour, mew=2)
            axis.text(frame, state, f"{value:.3g}", ha="center", va="center", size=12)
        axis.set(xlabel="frame", xlim=(-0.4, 2.4), ylim=(4.6, -0.6))
        axis.set_xticks(range(3), ["1", "2", "3"])
    axes[0].set_yticks(range(5), ["blank", "4", "blank", "7", "blank"])
    axes[0].set(title="the network's probabilities", ylabel="state")
    axes[1].set_title("forward sums")


def draw_accuracies(segmentation: Mapping[str, float], ctc: Mapping[str, float]) -> None:
    """Draw the two methods' accuracies as a pair of bars for each spacing of the digits."""
    _, axis = plt.subplots()
    for offset, label, accuracies, colour in (
        (-0.18, "segmentation", segmentation, GREY),
        (0.18, "CTC", ctc, BLUE),
    ):
        percentages = [100 * accuracy for accuracy in accuracies.values()]
        bars = axis.bar(np.arange(len(accuracies)) + offset, percentages, 0.36, label=label, color=colour)
        axis.bar_label(bars, fmt="%.0f%%", padding=2)
    axis.set_xticks(range(len(ctc)), list(ctc))
    axis.set(ylabel="row accuracy (%)", ylim=(0, 112))
    axis.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def draw_projection_profiles(level_page: np.ndarray, rotated_page: np.ndarray) -> None:
    """Draw each page beside the sum of its pixels at each height."""
    _, axes = plt.subplots(1, 4, figsize=(WIDTH, 2.7), width_ratios=[3, 1, 3, 1])
    for page, (page_axis, profile_axis) in zip((level_page, rotated_page), axes.reshape(2, 2), strict=True):
        page_axis.imshow(page, aspect="auto")
        page_axis.set_axis_off()
        profile_axis.fill_betweenx(range(len(page)), page.sum(axis=1), color=BLUE)
        profile_axis.set(ylim=(len(page), 0), xlim=0, xticks=[], yticks=[], xlabel="ink")
