"""The figures of A CNN, shape by shape. Feature maps are height×width×channels arrays, or tensors."""

from collections.abc import Mapping

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREEN, GREY, WIDTH, colour_scale
from mnist_book.figures.convolution_and_pooling import draw_matrix, draw_window_sum

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike


def _draw_vector(diagram: Diagram, x: float, y: float, width: float, vector: ArrayLike) -> None:
    """Draw a vector as a grey-scale strip, in which the largest 5% of the values are white."""
    values = np.asarray(vector)
    extent = (x - width / 2, x + width / 2, y + 1.5, y - 1.5)
    limit = float(np.percentile(values, 95)) or None
    diagram.axis.imshow(values[None], extent=extent, vmax=limit, interpolation="antialiased")


def _draw_logit_bars(axis: Axes, logits: ArrayLike, label: int) -> None:
    axis.bar(range(10), logits, color=[GREEN if digit == label else BLUE for digit in range(10)])
    axis.axhline(0, color=GREY, linewidth=0.8)
    axis.set(xticks=range(10))


def _label_step(diagram: Diagram, top: float, step_name: str, output_y: float, output_text: str) -> None:
    """Draw a step's arrow and name, and describe its output on the right."""
    diagram.arrow((34, top + 0.3), (34, top + 5.7))
    diagram.text(36.5, top + 3, step_name, ha="left", color=BLUE, weight="bold")
    diagram.text(73, output_y, output_text, ha="left")


def draw_network(image: np.ndarray, label: int, outputs: Mapping[str, np.ndarray]) -> None:
    """Draw an image and each layer's output for it, from top to bottom."""
    diagram = Diagram(height=110)
    diagram.picture(34, 7, 12, image)
    diagram.text(73, 7, "1 image\nof 28×28", ha="left")
    # Channels by descending maximum. The top few of conv1 are all blurs, so every fourth is drawn.
    conv1_channels, conv2_channels = (
        np.argsort(-outputs[name].max(axis=(0, 1))) for name in ("conv1", "conv2")
    )
    top = 13.0
    for name, step_name, width, channels in [
        ("conv1", "convolution", 12, conv1_channels[:20:4]),
        ("pool1", "pooling", 8, conv1_channels[:20:4]),
        ("conv2", "convolution", 8, conv2_channels[:7]),
        ("pool2", "pooling", 5.5, conv2_channels[:7]),
    ]:
        map_size, _, channel_count = outputs[name].shape
        y = top + 6 + width / 2
        _label_step(diagram, top, step_name, y, f"{channel_count} feature maps\nof {map_size}×{map_size}")
        centres = 34 + (width + 0.7) * (np.arange(len(channels)) - len(channels) // 2)
        for channel, x in zip(channels, centres, strict=True):
            diagram.picture(x, y, width, outputs[name][..., channel])
        diagram.text(centres[-1] + width / 2 + 2.5, y, "…")
        top += 6 + width
    for name in "flatten", "dense":
        length = len(outputs[name])
        _label_step(diagram, top, name, top + 7.5, f"vector of {length:,}")
        _draw_vector(diagram, 34, top + 7.5, 1.12 * length**0.5, outputs[name])
        top += 9
    _label_step(diagram, top, "dense", top + 12, "10 logits")
    axis = diagram.axis.inset_axes((12, top + 6, 44, 11), transform=diagram.axis.transData)
    _draw_logit_bars(axis, outputs["logits"], label)
    axis.set(yticks=[])
    axis.spines[:].set_visible(False)
    axis.tick_params(length=0)


def draw_convolution(padded_image: np.ndarray, kernel: np.ndarray, feature_map: np.ndarray) -> None:
    """Draw a convolution, with one window in the lower half of the image worked out."""
    draw_window_sum(padded_image, kernel, feature_map, top=20, left=14)


def draw_reshape(vector: ArrayLike, image: ArrayLike) -> None:
    """Draw a vector of pixels beside the 28×28×1 image that it is reshaped to."""
    diagram = Diagram(height=24)
    _draw_vector(diagram, 32, 10, 58, vector)
    diagram.text(32, 15, "784")
    diagram.arrow((64, 10), (74, 10))
    diagram.picture(86, 10, 18, np.asarray(image)[..., 0])
    diagram.text(86, 21.5, "28×28×1")


def draw_first_convolution(weights: ArrayLike, feature_maps: ArrayLike) -> None:
    """Draw the first six filters of a single-channel convolution, each above its feature map."""
    diagram = Diagram(height=31)
    diagram.text(1, 5.5, "filters", ha="left")
    diagram.text(1, 23, "feature\nmaps", ha="left")
    for channel in range(6):
        x = 20 + 14.4 * channel
        diagram.picture(x, 5.5, 9, np.asarray(weights)[:, :, 0, channel], signed=True)
        diagram.arrow((x, 10.5), (x, 16))
        diagram.picture(x, 23, 13.5, np.asarray(feature_maps)[..., channel], signed=True)


def draw_relu(before: ArrayLike, after: ArrayLike) -> None:
    """Draw one feature map before and after the ReLU, with the function's graph between them."""
    diagram = Diagram(height=29)
    diagram.picture(13, 12.5, 23, before, signed=True)
    diagram.text(13, 26.5, "before")
    diagram.arrow((26, 12.5), (33, 12.5))
    axis = diagram.axis.inset_axes((41, 2, 23, 17), transform=diagram.axis.transData)
    inputs = np.array([-1, 0, 1])
    axis.plot(inputs, np.maximum(inputs, 0), color=BLUE, linewidth=3)
    axis.set(xlabel="input", ylabel="output", xticks=inputs, yticks=[0, 1])
    axis.text(-0.9, 0.75, "ReLU", color=BLUE)
    diagram.arrow((67, 12.5), (74, 12.5))
    diagram.picture(87, 12.5, 23, after)
    diagram.text(87, 26.5, "after")


def draw_first_pooling(before: ArrayLike, after: ArrayLike) -> None:
    """Draw one feature map before and after max pooling, with four windows at its maximum enlarged."""
    before, after = np.asarray(before), np.asarray(after)
    row, column = np.clip(np.unravel_index(after.argmax(), after.shape), 0, 12)
    diagram = Diagram(height=31)
    diagram.picture(12, 13, 22.4, before)
    diagram.frame(12 + 1.6 * (column - 6), 13 + 1.6 * (row - 6), 3.2, 3.2, GOLD)
    draw_matrix(diagram, 39, 13, 24, before[2 * row : 2 * row + 4, 2 * column : 2 * column + 4])
    for x, y in (33, 7), (45, 7), (33, 19), (45, 19):
        diagram.frame(x, y, 12, 12, GOLD)
    diagram.arrow((52.5, 13), (63, 13))
    diagram.text(57.5, 9.5, "max")
    draw_matrix(diagram, 70, 13, 12, after[row : row + 2, column : column + 2])
    diagram.frame(70, 13, 12, 12, GOLD)
    diagram.picture(89, 13, 16.8, after)
    diagram.frame(89 + 1.2 * (column - 6), 13 + 1.2 * (row - 6), 2.4, 2.4, GOLD)
    diagram.text(12, 28, "28×28")
    diagram.text(89, 28, "14×14")


def draw_second_convolution(inputs: ArrayLike, filter_weights: ArrayLike, feature_map: ArrayLike) -> None:
    """Draw 32 input channels, one filter that spans them, and its feature map."""
    diagram = Diagram(height=40)
    diagram.stack(17, 16, 19.6, inputs, step=0.35)
    diagram.frame(12.3, 20.7, 7, 7, GOLD)  # the window at row 6, column 7 of the front channel
    diagram.text(17, 36, "32 channels\nof 14×14")
    diagram.text(37, 16, "×", size=20)
    diagram.stack(51, 16, 7, filter_weights, step=0.35, signed=True)
    diagram.text(51, 36, "one filter:\n32 kernels of 5×5")
    diagram.arrow((63, 16), (74, 16))
    diagram.picture(86, 16, 19.6, feature_map)
    diagram.frame(86.7, 15.3, 1.6, 1.6, GOLD)
    diagram.text(86, 36, "one feature map\nof 14×14")


def draw_second_pooling(before: ArrayLike, after: ArrayLike) -> None:
    """Draw the first six feature maps, each above its pooled form."""
    diagram = Diagram(height=31)
    diagram.text(1, 7.5, "14×14", ha="left")
    diagram.text(1, 25, "7×7", ha="left")
    for channel in range(6):
        x = 20 + 14.4 * channel
        diagram.picture(x, 7.5, 13.5, np.asarray(before)[..., channel])
        diagram.arrow((x, 14.7), (x, 20))
        diagram.picture(x, 25, 9, np.asarray(after)[..., channel])


def draw_flatten(feature_maps: ArrayLike, features: ArrayLike) -> None:
    """Draw a stack of feature maps beside the vector that it is flattened to."""
    diagram = Diagram(height=28)
    diagram.stack(13, 12, 9, feature_maps, step=0.2)
    diagram.text(13, 25.5, "7×7×64")
    diagram.arrow((26, 12), (35, 12))
    _draw_vector(diagram, 68, 12, 62, features)
    diagram.text(68, 17, "3,136")


def draw_dense(features: ArrayLike, weights: ArrayLike, activations: ArrayLike) -> None:
    """Draw ten inputs and six units of the dense layer, and the weights between them."""
    feature_slice = slice(1536, 1546)  # ten features at the centre of the image
    inputs, outputs = np.asarray(features)[feature_slice], np.asarray(activations)[:6]
    input_points = [(x, 4.0) for x in np.linspace(4, 64, 10)]
    output_points = [(x, 23.0) for x in np.linspace(14, 54, 6)]
    diagram = Diagram(height=27)
    diagram.wires(input_points, output_points, np.asarray(weights)[feature_slice, :6])
    diagram.units(input_points, inputs / (inputs.max() or 1), 2.3)
    diagram.units(output_points, outputs / (outputs.max() or 1), 2.3)
    diagram.text(68, 4, "…  3,136 features", ha="left")
    diagram.text(58, 23, "…  1,024 units", ha="left")


def draw_dropout(before: ArrayLike, after: ArrayLike) -> None:
    """Draw the first 40 non-zero activations before and after dropout, with a cross on each dropped one."""
    active_indices = np.flatnonzero(before)[:40]
    before, after = np.asarray(before)[active_indices], np.asarray(after)[active_indices]
    _, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(WIDTH, 2.1))
    for axis, values, name in zip(axes, (before, after), ("before", "after"), strict=True):
        axis.bar(range(len(values)), values, color=BLUE)
        axis.set(ylabel=name, xticks=[], yticks=[])
    dropped_indices = np.flatnonzero(after == 0)
    axes[1].plot(
        dropped_indices, after[dropped_indices], "X", color=GOLD, markersize=10, clip_on=False, zorder=3
    )


def draw_logits(logits: ArrayLike, label: int) -> None:
    """Draw one image's logits as bars, with the bar of its label in green."""
    _, axis = plt.subplots(figsize=(WIDTH, 1.9))
    _draw_logit_bars(axis, logits, label)
    axis.set(xlabel="digit", ylabel="logit")


def draw_filter_changes(initial: np.ndarray, trained: np.ndarray) -> None:
    """Draw the eight single-channel filters that training changed most: before, after and the change."""
    change = trained - initial
    channels = np.argsort(-change.std(axis=(0, 1, 2)))[:8]
    diagram = Diagram(height=36)
    for y, name, weights in (6, "before", initial), (18, "after", trained), (30, "change", change):
        diagram.text(1, y, name, ha="left")
        for index, channel in enumerate(channels):
            diagram.picture(18.5 + 10.8 * index, y, 9.8, weights[:, :, 0, channel], signed=True)


def draw_filter_responses(images: np.ndarray, feature_maps: ArrayLike) -> None:
    """Draw images in a row, above their feature maps in the four channels of highest variance."""
    feature_maps = np.asarray(feature_maps)
    channels = np.argsort(-feature_maps.std(axis=(0, 1, 2)))[:4]
    spacing = 86 / max(len(images), 8)
    centres = 13.5 + spacing * (np.arange(len(images)) + 0.5)
    half_width = 0.465 * spacing
    diagram = Diagram(height=58)
    diagram.text(1, 6, "image", ha="left")
    for x, image in zip(centres, images, strict=True):
        diagram.picture(x, 6, 2 * half_width, image)
    for y, channel in zip([19, 30, 41, 52], channels, strict=True):
        diagram.text(1, y, f"filter {channel}", ha="left")
        colour_options = colour_scale(feature_maps[..., channel])  # one scale for the whole row
        for x, feature_map in zip(centres, feature_maps[..., channel], strict=True):
            diagram.axis.imshow(
                feature_map,
                extent=(x - half_width, x + half_width, y + half_width, y - half_width),
                **colour_options,
            )
