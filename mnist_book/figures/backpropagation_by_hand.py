"""The figures of Backpropagation by hand."""

from collections.abc import Mapping, Sequence

from helpers.diagrams import Diagram, Point
from helpers.plots import BLUE, GOLD, GREY, PURPLE, SIGNED, SKY, WIDTH, pale

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle

# A value of a computation graph: its formula, the value, and the gradient of the loss with respect to it.
Node = tuple[str, float, float]
# The local derivative along each edge, by the names of the edge's source and target.
LocalDerivatives = Mapping[tuple[str, str], float]

CELL_WIDTH, CELL_HEIGHT = 11, 8  # of one entry of a matrix


def _format_number(value: float) -> str:
    return f"{float(value):g}".replace("-", "−")


def _draw_graph(
    diagram: Diagram, nodes: Mapping[str, Node], derivatives: LocalDerivatives, positions: Mapping[str, Point]
) -> None:
    for name, (formula, value, gradient) in nodes.items():
        x, y = positions[name]
        diagram.box(x, y - 2.7, 26, 5.4, f"{formula} = {_format_number(value)}")
        diagram.box(x, y + 2.7, 26, 5.4, f"gradient {_format_number(gradient)}", PURPLE)
    for (source, target), derivative in derivatives.items():
        (x0, y0), (x1, y1) = positions[source], positions[target]
        source_x, target_x = x0 + (x1 - x0) / 4, x1 - (x1 - x0) / 3
        outward_sign = -1 if x0 + x1 < 100 else 1  # the backward arrow is the one further from the centre
        diagram.arrow((source_x - 2 * outward_sign, y0 + 6), (target_x - 2 * outward_sign, y1 - 6), BLUE)
        diagram.arrow((target_x + 2 * outward_sign, y1 - 6), (source_x + 2 * outward_sign, y0 + 6), PURPLE)
        label = f"× {_format_number(derivative)}"
        diagram.text((source_x + target_x) / 2 + 8 * outward_sign, (y0 + y1) / 2, label, color=PURPLE)


def draw_unit_graph(nodes: Mapping[str, Node], derivatives: LocalDerivatives) -> None:
    """Draw the computation graph of one unit, whose nodes are named w, x, m, b, z and L."""
    positions = {"w": (15, 7), "x": (65, 7), "m": (40, 29), "b": (84, 29), "z": (59, 51), "L": (59, 73)}
    diagram = Diagram(80)
    _draw_graph(diagram, nodes, derivatives, positions)
    diagram.text(3, 66, "↓ values go forwards", color=BLUE, ha="left")
    diagram.text(3, 72, "↑ gradients go back", color=PURPLE, ha="left")


def draw_two_paths(nodes: Mapping[str, Node], derivatives: LocalDerivatives) -> None:
    """Draw a computation graph in which x reaches L through both u and v, with the sum for x's gradient."""
    diagram = Diagram(58)
    _draw_graph(diagram, nodes, derivatives, {"x": (50, 7), "u": (24, 29), "v": (76, 29), "L": (50, 51)})
    terms = (f"{_format_number(nodes[name][2])} × {_format_number(derivatives['x', name])}" for name in "uv")
    diagram.text(64.5, 9.7, "= " + " + ".join(terms), color=PURPLE, ha="left")


def _draw_matrix(diagram: Diagram, centre: Point, title: str, matrix: np.ndarray, mask: np.ndarray) -> None:
    centre_x, centre_y = centre
    colour = PURPLE if title.startswith("d") else BLUE
    for (row, column), value in np.ndenumerate(matrix):
        left, top = centre_x + (column - 1) * CELL_WIDTH, centre_y + (row - 1) * CELL_HEIGHT
        fill_colour = pale(GOLD) if mask[row, column] else "white"
        diagram.axis.add_patch(Rectangle((left, top), CELL_WIDTH, CELL_HEIGHT, fc=fill_colour, ec=colour))
        font_weight = "bold" if mask[row, column] else "normal"
        diagram.text(left + CELL_WIDTH / 2, top + CELL_HEIGHT / 2, _format_number(value), weight=font_weight)
    rows, columns = np.nonzero(mask)
    x, y = centre_x + (columns.mean() - 0.5) * CELL_WIDTH, centre_y + (rows.mean() - 0.5) * CELL_HEIGHT
    diagram.frame(x, y, len(set(columns)) * CELL_WIDTH, len(set(rows)) * CELL_HEIGHT, GOLD, line=3)
    diagram.text(centre_x, centre_y - CELL_HEIGHT - 3, title, color=colour)


def draw_backward_products(x: np.ndarray, W: np.ndarray, dz: np.ndarray) -> None:
    """Draw ``x.T @ dz`` and ``dz @ W.T`` for 2×2 arrays, marking the terms of each result's entry [0, 1]."""
    rows, columns = np.indices((2, 2))
    masks = rows == 0, columns == 1, (rows == 0) & (columns == 1)
    products = [{"x.T": x.T, "dz": dz, "dW": x.T @ dz}, {"dz": dz, "W.T": W.T, "dx": dz @ W.T}]
    diagram = Diagram(52)
    for y, matrices in zip((15, 41), products, strict=True):
        for centre_x, (title, matrix), mask in zip((16, 50, 84), matrices.items(), masks, strict=True):
            _draw_matrix(diagram, (centre_x, y), title, matrix, mask)
        diagram.text(33, y, "@")
        diagram.text(67, y, "=")


def draw_passes(gradients: Mapping[str, np.ndarray]) -> None:
    """Draw the forward and backward passes of a network with one hidden layer, with each array's shape."""
    labels = {name: f"{name}: " + "×".join(map(str, array.shape)) for name, array in gradients.items()}
    diagram = Diagram(76)
    for row, name in enumerate("xahz"):
        diagram.box(18, 5 + 22 * row, 24, 7, labels[name])
        diagram.box(82, 5 + 22 * row, 24, 7, f"d{labels[name]}", PURPLE)

    rules = ("@ W1\n+ b1", "@ W1.T"), ("ReLU", "× (h > 0)"), ("@ W2\n+ b2", "@ W2.T")
    for row, (forward_rule, backward_rule) in enumerate(rules):
        y = 16 + 22 * row
        diagram.arrow((18, y - 7), (18, y + 7), BLUE)
        diagram.text(16, y, forward_rule, color=BLUE, ha="right")
        diagram.arrow((82, y + 7), (82, y - 7), PURPLE)
        diagram.text(84, y, backward_rule, color=PURPLE, ha="left")

    for layer, y in ("1", 16), ("2", 60):
        diagram.box(50, y, 26, 10, f"d{labels['W' + layer]}\nd{labels['b' + layer]}", PURPLE)
        diagram.arrow((29, y - 7.5), (36.5, y - 2), BLUE)
        diagram.arrow((71, y + 7.5), (63.5, y + 2), PURPLE)
    diagram.arrow((31, 71), (69, 71), PURPLE)
    diagram.text(50, 73.7, "(p − y) / N", color=PURPLE)


def draw_activation_functions(inputs: np.ndarray, sigmoid: np.ndarray, relu: np.ndarray) -> None:
    """Plot the sigmoid's and the ReLU's outputs at ``inputs``, beside their numerical derivatives."""
    _, (output_axis, derivative_axis) = plt.subplots(1, 2, figsize=(WIDTH, 3.1))
    midpoints = (inputs[1:] + inputs[:-1]) / 2
    for name, outputs, colour, line_style in ("ReLU", relu, SKY, "--"), ("sigmoid", sigmoid, BLUE, "-"):
        output_axis.plot(inputs, outputs, line_style, color=colour, label=name)
        derivative_axis.plot(midpoints, np.diff(outputs) / np.diff(inputs), line_style, color=colour)
    output_axis.set(title="output h", xlabel="input a", ylim=(-0.075, 1.575), yticks=[0, 0.5, 1, 1.5])
    derivative_axis.set(title="derivative of h", xlabel="input a", yticks=np.linspace(0, 1, 5))
    derivative_axis.grid(axis="y", alpha=0.4)
    output_axis.legend(loc="upper left")


def draw_adversarial_example(images: np.ndarray, probabilities: Sequence[np.ndarray] | np.ndarray) -> None:
    """Draw an original and a changed image (2×28×28, from 0 to 1), their predictions and their difference."""
    _, axes = plt.subplots(1, 3, figsize=(WIDTH, 2.7))
    for axis, image, image_probabilities in zip(axes[::2], images, probabilities, strict=True):
        axis.imshow(image, vmin=0, vmax=1)
        axis.set_title(f"predicted {image_probabilities.argmax()}, at {image_probabilities.max():.0%}")
    perturbation = images[1] - images[0]
    limit = max(0.25, np.abs(perturbation).max())
    axes[1].imshow(perturbation, SIGNED, vmin=-limit, vmax=limit)
    axes[1].set_title("the change")
    for axis in axes:
        axis.set(xticks=[], yticks=[])
        axis.spines[:].set(visible=True, color=GREY)
