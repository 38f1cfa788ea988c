"""The figures of Beyond classes."""

from collections.abc import Mapping

from helpers import plots
from helpers.diagrams import Diagram

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.neighbors import NearestNeighbors

LATENT_LIMIT = 3.3  # batch normalisation keeps nearly every code within this distance of 0 on each axis
LATENT_AXIS_LABELS = {"xlabel": "first dimension", "ylabel": "second dimension"}
MIN_LABEL_DISTANCE = 0.65  # between two numerals in the latent space, so that their circles do not overlap


def draw_three_heads(
    image: np.ndarray,
    features: np.ndarray,
    probabilities: np.ndarray,
    angle: float,
    reconstruction: np.ndarray,
) -> None:
    """Draw one image's forward pass through a backbone, and the output of each of three heads."""
    diagram = Diagram(76)
    diagram.picture(14, 12, 22, image)
    diagram.arrow((26, 12), (32, 12))
    diagram.box(50, 12, 35, 11, "backbone:\ntwo dense layers")
    diagram.arrow((50, 17.5), (50, 23))
    diagram.axis.imshow([features], extent=(28, 72, 27, 23))
    diagram.text(74, 25, f"{features.size} features", ha="left")
    heads = [
        (17, 40, f"head: {probabilities.size} units", "a class"),
        (50, 50, "head: 1 unit", "a number"),
        (83, 60, f"head: {reconstruction.size} units", "an image"),
    ]
    for x, arrow_x, head_name, output_name in heads:
        diagram.arrow((arrow_x, 27.5), (x, 35))
        diagram.box(x, 38.5, 28, 6, head_name, plots.GOLD)
        diagram.arrow((x, 41.5), (x, 47))
        diagram.text(x, 73, output_name, weight="bold")

    bar_axis = diagram.axis.inset_axes((2, 48, 30, 17), transform=diagram.axis.transData)
    bar_axis.bar(range(probabilities.size), probabilities, color=plots.BLUE)
    bar_axis.set(xticks=range(probabilities.size), yticks=[])
    bar_axis.spines["left"].set_visible(False)

    tip_x = 50 - 20 * np.sin(np.radians(angle))
    tip_y = 68 - 20 * np.cos(np.radians(angle))
    diagram.axis.plot([50, 50], [68, 48], "--", color=plots.GREY, linewidth=1)
    diagram.axis.plot([50, tip_x], [68, tip_y], color=plots.BLUE, linewidth=3)
    diagram.text(48, 58, f"{angle:.0f}°".replace("-", "−"), ha="right", color=plots.BLUE, size=18)
    diagram.picture(83, 58.5, 22, reconstruction.reshape(image.shape))


def draw_predicted_angles(targets: np.ndarray, predictions: np.ndarray, baseline: float) -> None:
    """Plot predicted against true angles, with the diagonal and the constant baseline."""
    _, axis = plt.subplots(figsize=(plots.WIDTH, 4))
    limits = [targets.min(), targets.max()]
    axis.plot(targets, predictions, "o", color=plots.BLUE, ms=3, alpha=0.5, mew=0, label="network")
    axis.plot(limits, limits, color=plots.GREEN, label="no error")
    axis.plot(limits, [baseline] * 2, "--", color=plots.GREY, label="baseline")
    axis.set(xlabel="true angle (degrees)", ylabel="predicted angle (degrees)")
    axis.legend(loc="upper left", markerscale=2)


def draw_image_rows(rows: Mapping[str, np.ndarray]) -> None:
    """Draw the first seven images of each named array, with pixels from 0 to 255."""
    diagram = Diagram(12 * len(rows))
    for row, (name, images) in enumerate(rows.items()):
        diagram.text(15.5, 6 + 12 * row, name, ha="right")
        for column, image in enumerate(images[:7]):
            left, top = 17 + 11.8 * column, 0.4 + 12 * row
            diagram.axis.imshow(image, extent=(left, left + 11.2, top + 11.2, top), vmin=0, vmax=255)


def draw_binary_predictions(probabilities: np.ndarray, labels: np.ndarray, threshold: float) -> None:
    """Plot each tumour's predicted probability in the row of its label, with the mistakes in gold."""
    _, axis = plt.subplots(figsize=(plots.WIDTH, 3))
    jittered_labels = labels + np.random.default_rng(0).uniform(-0.3, 0.3, len(labels))
    is_correct = (probabilities > threshold) == labels
    axis.plot(probabilities[is_correct], jittered_labels[is_correct], "o", color=plots.BLUE, alpha=0.5, mew=0)
    axis.plot(probabilities[~is_correct], jittered_labels[~is_correct], "D", color=plots.GOLD, mec="black")
    axis.axvline(threshold, linestyle="--", color=plots.GREY, linewidth=1)
    axis.text(threshold - 0.02, 1.5, "false negatives", ha="right", va="center", color=plots.GREY)
    axis.text(threshold + 0.02, -0.5, "false positives", ha="left", va="center", color=plots.GREY)
    axis.set_yticks([0, 1], ["benign", "malignant"])
    axis.set(xlabel="predicted probability of malignant", ylabel="label")
    axis.set(xlim=(-0.03, 1.03), ylim=(-0.7, 1.7))


def draw_autoencoder(image: np.ndarray, code: np.ndarray, reconstruction: np.ndarray) -> None:
    """Draw an image, its code and its reconstruction, with the encoder and decoder between them."""
    diagram = Diagram(35)
    diagram.picture(12, 14, 19, image)
    diagram.picture(88, 14, 19, reconstruction)
    for name, wide_x, narrow_x in ("encoder", 23, 46), ("decoder", 77, 54):
        corners = [wide_x, narrow_x, narrow_x, wide_x], [1, 9, 19, 27]
        diagram.axis.fill(*corners, fc=plots.pale(plots.BLUE), ec=plots.BLUE)
        diagram.text((wide_x + narrow_x) / 2, 14, f"{name} →")
    diagram.axis.imshow(code[:, None], extent=(48, 52, 23, 5), **plots.colour_scale([code], signed=True))
    diagram.frame(50, 14, 4, 18, plots.GOLD)
    diagram.text(12, 30.5, f"input\n{image.size} pixels")
    diagram.text(50, 30.5, f"code\n{code.size} numbers")
    diagram.text(88, 30.5, f"reconstruction\n{reconstruction.size} pixels")


def draw_latent_space(codes: np.ndarray, labels: np.ndarray) -> None:
    """Plot two-dimensional codes, coloured by label."""
    _, axis = plt.subplots(figsize=(6, 5.8))
    _draw_codes(axis, codes, labels, marker_size=12)


def draw_decoded_grid(images: np.ndarray, coordinates: np.ndarray) -> None:
    """Tile the images decoded at each pair of ``coordinates``, given row by row from the top left."""
    tiles = images.reshape(len(coordinates), len(coordinates), *images.shape[1:])
    half_step = (coordinates[1] - coordinates[0]) / 2
    low, high = coordinates[0] - half_step, coordinates[-1] + half_step
    _, axis = plt.subplots(figsize=(6, 5.8))
    axis.imshow(np.block([list(row) for row in tiles]), extent=(low, high, low, high))
    axis.set(**LATENT_AXIS_LABELS)


def draw_decoded_point(codes: np.ndarray, labels: np.ndarray, point: np.ndarray, image: np.ndarray) -> Figure:
    """Mark ``point`` among the codes with a star, beside the ``image`` decoded from it."""
    figure, (code_axis, image_axis) = plt.subplots(1, 2, figsize=(plots.WIDTH, 4), width_ratios=[5, 3])
    _draw_codes(code_axis, codes, labels, marker_size=4)
    code_axis.plot(*point, "*", color=plots.GOLD, mec="black", ms=22, zorder=4)
    image_axis.imshow(image, vmin=0, vmax=255)
    image_axis.set_axis_off()
    return figure


def _draw_codes(axis: Axes, codes: np.ndarray, labels: np.ndarray, marker_size: float) -> None:
    colormap = plt.get_cmap("tab10")
    axis.scatter(codes[:, 0], codes[:, 1], marker_size, colormap(labels), linewidths=0, alpha=0.7)
    for digit, (x, y) in _find_label_positions(np.nan_to_num(codes), labels).items():
        bbox_style = {"boxstyle": "circle,pad=0.15", "fc": "white", "ec": colormap(digit), "lw": 2}
        axis.text(x, y, str(digit), ha="center", va="center", weight="bold", bbox=bbox_style, clip_on=True)
    limits = -LATENT_LIMIT, LATENT_LIMIT
    axis.set(xlim=limits, ylim=limits, aspect=1, **LATENT_AXIS_LABELS)


def _find_label_positions(codes: np.ndarray, labels: np.ndarray) -> dict[int, np.ndarray]:
    """Choose for each digit a code whose neighbours have its label, away from those already chosen."""
    _, neighbour_indices = NearestNeighbors(n_neighbors=60).fit(codes).kneighbors()
    purity = np.mean(labels[neighbour_indices] == labels[:, None], axis=1)
    positions: dict[int, np.ndarray] = {}
    for digit in np.unique(labels):
        candidates = codes[labels == digit]
        distances = np.linalg.norm(candidates - np.median(candidates, axis=0), axis=1)
        scores = purity[labels == digit] - 0.1 * distances
        for position in positions.values():
            scores -= np.linalg.norm(candidates - position, axis=1) < MIN_LABEL_DISTANCE
        positions[int(digit)] = candidates[scores.argmax()]
    return positions
