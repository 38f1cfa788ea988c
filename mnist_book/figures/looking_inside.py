"""The figures of Looking inside."""

from collections.abc import Mapping, Sequence

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREY, ORANGE, SKY, WIDTH, colour_scale, image_grid, pale

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

type Series = tuple[Sequence[int], np.ndarray]  # the steps and the values of one tag


def draw_occlusions(
    images: np.ndarray, predictions: np.ndarray, corners: Mapping[int, tuple[int, int]], size: int
) -> None:
    """Draw each image under its prediction, and outline the square at ``corners[index]``, (top, left)."""
    figure = image_grid(images[..., 0], [f"prediction: {prediction}" for prediction in predictions])
    figure.set_size_inches(WIDTH, 2.6)
    for index, (top, left) in corners.items():
        figure.axes[index].add_patch(
            Rectangle((left - 0.5, top - 0.5), size, size, fill=False, ec=GOLD, lw=2.5)
        )


def draw_saliency_maps(
    images: np.ndarray,
    titles: Sequence[str],
    occlusion_maps: Sequence[np.ndarray],
    gradient_maps: Sequence[np.ndarray],
) -> None:
    """Draw a column for each image, with its two saliency maps below it."""
    _, axes = plt.subplots(3, len(images), figsize=(WIDTH, 5.4), squeeze=False)
    for index, (image_axis, *map_axes) in enumerate(axes.T):
        image = images[index, :, :, 0]
        image_axis.imshow(image)
        image_axis.set_title(titles[index])
        for axis, saliency in zip(map_axes, (occlusion_maps[index], gradient_maps[index]), strict=True):
            axis.imshow(saliency, **colour_scale([saliency], signed=True))
            axis.contour(image, [0.5], colors=GREY, linewidths=1)
    for axis in axes.flat:
        axis.set(xticks=[], yticks=[])
        axis.spines[:].set(visible=True, color=GREY)
    for axis, name in zip(axes[:, 0], ["image", "occlusion", "gradient"], strict=True):
        axis.set_ylabel(name)


def draw_scalars(losses: Mapping[str, Series], accuracies: Mapping[str, Series]) -> None:
    """Plot the loss and the accuracy by epoch, for the runs ``train`` and ``validation``."""
    _, (loss_axis, accuracy_axis) = plt.subplots(1, 2)
    for run, colour in ("train", BLUE), ("validation", ORANGE):
        loss_axis.plot(*losses[run], "o-", color=colour, markersize=4, label=run)
        accuracy_axis.plot(*accuracies[run], "o-", color=colour, markersize=4)
    loss_axis.set(title="epoch_loss", xlabel="epoch", ylabel="loss", ylim=(0, None))
    accuracy_axis.set(title="epoch_accuracy", xlabel="epoch", ylabel="accuracy")
    loss_axis.legend()


def draw_histograms(epochs: Sequence[int], buckets: np.ndarray, tag: str) -> None:
    """Stack a histogram for each epoch; the last axis of ``buckets`` is (lower edge, upper edge, count)."""
    lower_edges, upper_edges, counts = buckets.transpose(2, 0, 1)
    densities = counts / (upper_edges - lower_edges)
    _, axis = plt.subplots(figsize=(WIDTH, 3.6))
    for epoch, centres, density in zip(epochs, (lower_edges + upper_edges) / 2, densities, strict=True):
        axis.fill_between(centres, epoch, epoch - 3 * density / densities.max(), fc=pale(BLUE), ec=BLUE)
    axis.invert_yaxis()
    axis.set(title=tag, yticks=epochs, xlabel="value of a weight", ylabel="epoch")


def draw_dead_units(
    learning_rates: Mapping[str, float], losses: Mapping[str, Series], dead_counts: Mapping[str, Series]
) -> None:
    """Plot each run's batch loss beside its count of dead units, with all runs but the first dashed."""
    figure, (loss_axis, count_axis) = plt.subplots(1, 2, figsize=(WIDTH, 3.3))
    for index, (run, learning_rate) in enumerate(learning_rates.items()):
        line_style, colour = ("--", SKY) if index else ("-", BLUE)
        loss_axis.plot(*losses[run], line_style, color=colour, label=f"learning rate {learning_rate}")
        count_axis.plot(*dead_counts[run], line_style, color=colour)
    loss_axis.set(title="batch_loss", xlabel="step", ylabel="loss", ylim=(0, None))
    count_axis.set(title="dead_units", xlabel="step", ylabel="units of 32", ylim=(0, 33))
    figure.legend(loc="outside lower center", ncols=2)


def draw_graph(operations: Mapping[str, Sequence[str]]) -> None:
    """Draw a box of operations for each layer name, with the first layer at the bottom."""
    height = 7 + 11 * len(operations)
    diagram = Diagram(height)
    diagram.text(58, height - 3, "images")
    for index, (layer_name, operation_names) in enumerate(operations.items()):
        y = height - 13 - 11 * index
        diagram.box(58, y, 56, 6.5, ", ".join(operation_names))
        diagram.text(27, y, layer_name, ha="right", weight="bold")
        diagram.arrow((58, y + 7.9), (58, y + 3.1))


def _scatter_digits(axis: Axes, points: np.ndarray, labels: np.ndarray, mark_medians: bool) -> None:
    for digit in range(10):
        class_points = points[labels == digit]
        colour = 0.85 * np.array(plt.get_cmap("tab10")(digit)[:3])
        axis.scatter(class_points[:, 0], class_points[:, 1], s=34, marker=f"${digit}$", color=colour, lw=0.3)
        if mark_medians:
            x, y = np.median(class_points, axis=0)
            bbox_style = {"boxstyle": "circle,pad=0.15", "fc": colour, "ec": "white"}
            axis.text(
                x,
                y,
                str(digit),
                ha="center",
                va="center",
                color="white",
                weight="bold",
                size=13,
                bbox=bbox_style,
            )
    axis.set(xticks=[], yticks=[])


def draw_pca(projections: Mapping[str, np.ndarray], labels: np.ndarray) -> None:
    """Draw each N×2 projection under its name, with every point as its label."""
    figure, _ = plt.subplots(1, len(projections), figsize=(WIDTH, 3.7))
    for axis, (name, points) in zip(figure.axes, projections.items(), strict=True):
        _scatter_digits(axis, points, labels, mark_medians=True)
        axis.set(title=name, xlabel="principal component 1", ylabel="principal component 2")


def draw_tsne(points: np.ndarray, labels: np.ndarray, title: str, *, mark_medians: bool = True) -> Axes:
    """Draw N×2 ``points`` as their labels, and return the axes."""
    _, axis = plt.subplots(figsize=(6, 5.4))
    _scatter_digits(axis, points, labels, mark_medians)
    axis.set_title(title)
    axis.spines[:].set_visible(False)
    return axis
