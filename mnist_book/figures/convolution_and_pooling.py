"""The figures of Convolution and pooling."""

from collections.abc import Mapping, Sequence

from helpers.diagrams import Diagram, Point
from helpers.plots import GOLD, GREY, colour_scale

import numpy as np
from matplotlib.patches import Polygon


def format_number(value: float) -> str:
    """Format a value with at most one decimal and a typographic minus sign."""
    return f"{round(float(value), 1):zg}".replace("-", "−")


def draw_matrix(
    diagram: Diagram, x: float, y: float, width: float, matrix: np.ndarray, signed: bool = False
) -> None:
    """Draw a small square matrix as an image, with each value written on its pixel."""
    diagram.picture(x, y, width, matrix, signed)
    diagram.frame(x, y, width, width, GREY, line=1)
    offsets = [width * ((index + 0.5) / len(matrix) - 0.5) for index in range(len(matrix))]
    limit = colour_scale([matrix])["vmax"]
    for (row, column), value in np.ndenumerate(matrix):
        is_dark = abs(value) > 0.6 * limit if signed else value < 0.5 * limit
        colour = "white" if is_dark else "black"
        diagram.text(x + offsets[column], y + offsets[row], format_number(value), color=colour)


def frame_window(
    diagram: Diagram, centre: Point, width: float, image_size: int, top: int, left: int, size: int = 1
) -> Point:
    """Frame size×size pixels of the square image drawn at ``centre``, and return the frame's centre."""
    pixel_width = width / image_size
    x = centre[0] - width / 2 + (left + size / 2) * pixel_width
    y = centre[1] - width / 2 + (top + size / 2) * pixel_width
    diagram.frame(x, y, size * pixel_width, size * pixel_width, GOLD, line=2.5)
    return x, y


def draw_window_sum(
    image: np.ndarray, kernel: np.ndarray, feature_map: np.ndarray, top: int, left: int
) -> None:
    """Draw how the window at (top, left) and the kernel give one value of the feature map."""
    kernel_size = len(kernel)
    diagram = Diagram(77)
    diagram.text(22, 3, "image")
    diagram.picture(22, 24, 36, image)
    x, y = frame_window(diagram, (22, 24), 36, len(image), top, left, kernel_size)
    diagram.arrow((x, y + 2), (15, 48), GOLD)
    draw_matrix(diagram, 15, 59, 22, image[top : top + kernel_size, left : left + kernel_size])
    diagram.frame(15, 59, 22, 22, GOLD, line=2.5)
    diagram.text(15, 74, "window")
    diagram.text(30.5, 59, "×", size=18)
    draw_matrix(diagram, 46, 59, 22, kernel, signed=True)
    diagram.text(46, 74, "kernel")
    diagram.arrow((58, 59), (72, 59))
    diagram.text(65, 55, "sum")
    diagram.box(79, 59, 13, 9, format_number(feature_map[top, left]), GOLD)
    diagram.text(79, 74, "one value")

    map_width = 36 * len(feature_map) / len(image)
    diagram.arrow((41, 24), (60, 24))
    diagram.text(50.5, 20, "convolution")
    diagram.text(79, 3, "feature map")
    diagram.picture(79, 24, map_width, feature_map, signed=True)
    x, y = frame_window(diagram, (79, 24), map_width, len(feature_map), top, left)
    diagram.arrow((79, 54.5), (x, y + 0.7), GOLD)


def draw_numeric_convolution(image: np.ndarray, feature_map: np.ndarray, top: int, left: int) -> None:
    """Draw a small image and its feature map as numbers, with one window and its sum framed."""
    diagram = Diagram(54)
    diagram.text(25, 3, "four")
    draw_matrix(diagram, 25, 29.5, 46.2, image)
    frame_window(diagram, (25, 29.5), 46.2, len(image), top, left, len(image) - len(feature_map) + 1)
    diagram.arrow((49, 29.5), (57, 29.5))
    diagram.text(78.5, 5.5, "convolve(four, vertical)")
    draw_matrix(diagram, 78.5, 29.5, 41, feature_map, signed=True)
    frame_window(diagram, (78.5, 29.5), 41, len(feature_map), top, left)


def draw_kernels(kernels: Mapping[str, np.ndarray], feature_maps: Sequence[np.ndarray]) -> None:
    """Draw each named kernel above its feature map."""
    diagram = Diagram(52)
    spacing = 100 / max(len(kernels), 4)
    for index, ((name, kernel), feature_map) in enumerate(zip(kernels.items(), feature_maps, strict=True)):
        x = spacing * (index + 0.5)
        is_mean = np.allclose(kernel, 1 / kernel.size)
        diagram.text(x, 3, f"{name} (× 1/{kernel.size})" if is_mean else name)
        draw_matrix(diagram, x, 15, 0.68 * spacing, kernel * kernel.size if is_mean else kernel, signed=True)
        diagram.picture(x, 38.5, 0.94 * spacing, feature_map, signed=True)


def draw_equivariance(images: Sequence[np.ndarray], feature_maps: Sequence[np.ndarray]) -> None:
    """Draw an image and its shifted copy, each beside its feature map."""
    diagram = Diagram(73)
    diagram.text(25, 3, "image")
    diagram.text(75, 3, "feature map")
    for y, image, feature_map in zip((20, 58), images, feature_maps, strict=True):
        diagram.picture(25, y, 28, image)
        diagram.arrow((40, y), (60, y))
        diagram.text(50, y - 3.5, "convolve")
        diagram.picture(75, y, 28, feature_map, signed=True)
        for x in 25, 75:  # the vertical centre line, as a reference for the shift
            diagram.axis.plot([x, x], [y - 14, y + 14], color=GOLD, linewidth=1, linestyle="--")
    for x in 25, 75:
        diagram.arrow((x, 35), (x, 43))
        diagram.text(x + 2.5, 39, "shift", ha="left")


def _project_grid(
    x: float, y: float, rows: Sequence[float], columns: Sequence[float]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the diagram coordinates of pixel corners, in an oblique projection with origin (x, y)."""
    column_grid, row_grid = np.meshgrid(columns, rows)
    return x + 2.5 * column_grid, y + 3.7 * row_grid - 1.3 * column_grid


def _draw_oblique_matrix(
    diagram: Diagram, x: float, y: float, matrix: np.ndarray, colour_options: dict
) -> None:
    edges = range(len(matrix) + 1)
    diagram.axis.pcolormesh(*_project_grid(x, y, edges, edges), matrix, ec=GREY, lw=0.3, **colour_options)


def _frame_oblique_windows(
    diagram: Diagram, origins: Sequence[float], y: float, top: int, left: int, size: int
) -> None:
    """Frame the same window in several channels, and join the frames' corners."""
    frames = np.array([_project_grid(x, y, [top, top + size], [left, left + size]) for x in origins])
    frames = frames.reshape(len(origins), 2, 4)[:, :, [0, 1, 3, 2, 0]]
    for x_values, y_values in frames:
        diagram.axis.plot(x_values, y_values, color=GOLD, lw=2.5)
    diagram.axis.plot(frames[:, 0], frames[:, 1], color=GOLD, lw=1)


def draw_multichannel_filter(
    inputs: np.ndarray, filter_weights: np.ndarray, bias: float, feature_map: np.ndarray
) -> None:
    """Draw how a 3×3×3 filter gives the largest interior value of its feature map."""
    interior = feature_map[1:-1, 1:-1]
    top, left = map(int, np.unravel_index(interior.argmax(), interior.shape))
    channel_sums = (inputs[top : top + 3, left : left + 3] * filter_weights).sum(axis=(0, 1))
    origins = [3, 24, 45]

    diagram = Diagram(86)
    diagram.text(33, 3, "input: 7×7, 3 channels")
    diagram.text(33, 47.5, "× one filter: 3 kernels of 3×3")
    for channel, x in enumerate(origins):
        _draw_oblique_matrix(diagram, x, 16, inputs[..., channel], colour_scale(inputs))
        _draw_oblique_matrix(
            diagram, x + 5, 56, filter_weights[..., channel], colour_scale(filter_weights, True)
        )
        diagram.arrow((x + 8.75, 67), (x + 8.75, 75))
        diagram.box(x + 8.75, 79, 11, 7, format_number(channel_sums[channel]))
        diagram.text(x + 19.25, 79, "+")
    _frame_oblique_windows(diagram, origins, 16, top, left, size=3)
    _frame_oblique_windows(diagram, [x + 5 for x in origins], 56, 0, 0, size=3)
    diagram.box(74.75, 79, 13, 7, f"bias {format_number(bias)}", GREY)
    diagram.arrow((81.5, 79), (89, 67), bend=0.4)
    diagram.text(94, 76, "ReLU")
    diagram.box(89, 63, 11, 7, format_number(interior[top, left]), GOLD)
    diagram.text(85, 3, "one feature map")
    _draw_oblique_matrix(diagram, 78, 16, feature_map, colour_scale([feature_map]))
    _frame_oblique_windows(diagram, [78], 16, top + 1, left + 1, size=1)
    tip_x, tip_y = _project_grid(78, 16, [top + 2], [left + 1.5])
    diagram.arrow((89, 59.5), (tip_x.item(), tip_y.item()), GOLD)


def draw_two_layers(image: np.ndarray, edge_maps: np.ndarray, output: np.ndarray) -> None:
    """Draw an image, its two channels of left and right edges, and the second layer's output."""
    diagram = Diagram(60)
    diagram.text(14, 14, "input")
    diagram.picture(14, 30, 25, image)
    for channel, (y, label_y, name) in enumerate([(17, 2.5, "left edges"), (43, 57.5, "right edges")]):
        diagram.picture(50, y, 24, edge_maps[..., channel])
        diagram.text(50, label_y, f"layer 1: {name}")
        diagram.arrow((27, (30 + y) / 2), (37.5, y))
        diagram.arrow((62.5, y), (73, (30 + y) / 2))
    diagram.text(86, 14, "layer 2: either")
    diagram.picture(86, 30, 25, output)


def draw_pooling(patch: np.ndarray, pooled_patch: np.ndarray, feature_maps: Sequence[np.ndarray]) -> None:
    """Draw max pooling on a 4×4 patch, above a feature map after 0, 1 and 2 poolings."""
    diagram = Diagram(67)
    draw_matrix(diagram, 30, 15, 26, patch)
    frame_window(diagram, (30, 15), 26, len(patch), 0, 0, size=2)
    diagram.arrow((45, 15), (64, 15))
    diagram.text(54.5, 11, "max_pool")
    draw_matrix(diagram, 72.5, 15, 13, pooled_patch)
    frame_window(diagram, (72.5, 15), 13, len(pooled_patch), 0, 0)
    for x, feature_map in zip([15, 50, 85], feature_maps, strict=True):
        diagram.text(x, 34.5, f"{len(feature_map)}×{len(feature_map)}")
        diagram.picture(x, 51.5, 28, feature_map)
    for arrow_x in 29.5, 64.5:
        diagram.arrow((arrow_x, 51.5), (arrow_x + 6, 51.5))


def draw_receptive_fields(
    image: np.ndarray, feature_maps: Sequence[np.ndarray], field_columns: Sequence[Sequence[int]]
) -> None:
    """Draw three feature maps, each above the receptive field of its central value."""
    diagram = Diagram(75)
    for index, (feature_map, columns) in enumerate(zip(feature_maps, field_columns, strict=True)):
        x, map_size, field_size = 15 + 35 * index, len(feature_map), len(columns)
        diagram.text(x, 3, f"layer {index + 1}: {map_size}×{map_size}")
        diagram.picture(x, 20, 28, feature_map)
        diagram.picture(x, 54, 28, image)
        apex = frame_window(diagram, (x, 20), 28, map_size, map_size // 2, map_size // 2)
        field_x, field_y = frame_window(diagram, (x, 54), 28, len(image), columns[0], columns[0], field_size)
        half_width = 28 / len(image) * field_size / 2
        triangle = [
            apex,
            (field_x - half_width, field_y - half_width),
            (field_x + half_width, field_y - half_width),
        ]
        diagram.axis.add_patch(Polygon(triangle, color=GOLD, alpha=0.35, lw=0))
        diagram.text(x, 71.5, f"field: {field_size}×{field_size}")
    for arrow_x in 29.5, 64.5:
        diagram.arrow((arrow_x, 20), (arrow_x + 6, 20))
