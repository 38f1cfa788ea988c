"""The figures of Softmax regression."""

from collections.abc import Mapping, Sequence

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREY, PURPLE, WIDTH, colour_scale

import matplotlib.pyplot as plt
import numpy as np


def draw_network(image: np.ndarray, probabilities: np.ndarray) -> None:
    """Draw 14 pixels of a uint8 ``image``, connected to ten units, beside the units' ``probabilities``."""
    pixel_positions = [(37.0, 13 + 3.6 * index) for index in range(14)]
    unit_positions = [(67.0, 11.2 + 5.6 * digit) for digit in range(10)]
    diagram = Diagram(height=67)
    for title_x, title in (13, "image"), (37, "784 pixels"), (67, "10 units"), (88, "probability"):
        diagram.text(title_x, 3, title, weight="bold")

    diagram.picture(13, 36.4, 22.4, image)
    diagram.frame(12.2, 39.2, 11.2, 0.8, GOLD, line=1.5)
    diagram.arrow((18, 39.2), (34.5, 39.2), GOLD)
    diagram.wires(pixel_positions, unit_positions)
    for position, intensity in zip(pixel_positions, image[17, 6:20] / 255, strict=True):
        connection = np.transpose([position, unit_positions[probabilities.argmax()]])
        diagram.axis.plot(*connection, color=BLUE, linewidth=1, zorder=1)
        diagram.axis.plot(*position, "s", markersize=15, mfc=str(intensity), mec=GREY)
    for ellipsis_y in 8.3, 64.5:
        diagram.text(37, ellipsis_y, "⋮")

    diagram.units(unit_positions, radius=2.4)
    for digit, ((x, y), probability) in enumerate(zip(unit_positions, probabilities, strict=True)):
        diagram.text(x, y + 0.2, str(digit))
        diagram.axis.barh(y, 17 * probability, 3, left=73, color=BLUE)
        diagram.text(98, y, f"{probability:.0%}", ha="right")


def draw_matrix_product(x: np.ndarray, W: np.ndarray, b: np.ndarray) -> None:
    """Draw ``x @ W + b`` for shapes (2, 3), (3, 4) and (4,), and highlight the terms of the first logit."""
    operands = [  # name, values, left edge, highlighted row and column counts, shape for MNIST
        ("x", x, 2, (1, 3), "(N, 784)"),
        ("W", W, 24.5, (3, 1), "(784, 10)"),
        ("b", b, 51.5, (1, 1), "(10,)"),
        ("z", x @ W + b, 78, (1, 1), "(N, 10)"),
    ]
    diagram = Diagram(height=41)
    for name, values, left, (row_count, column_count), mnist_shape in operands:
        matrix = np.atleast_2d(values)
        for (row, column), value in np.ndenumerate(matrix):
            colour = GOLD if row < row_count and column < column_count else GREY
            position = left + 5.2 * (column + 0.5), 15 + 5.2 * (row - (len(matrix) - 1) / 2)
            diagram.box(*position, 5, 5, colour=colour)
            diagram.text(*position, f"{value:g}", size=12)
        centre_x = left + 2.6 * matrix.shape[1]
        diagram.text(centre_x, 3, name, weight="bold")
        diagram.text(centre_x, 26.5, str(values.shape))
        diagram.text(centre_x, 38, mnist_shape, color=BLUE)
    for operator_x, operator in (21, "@"), (48.4, "+"), (75.2, "="):
        diagram.text(operator_x, 15, operator, size=15)
    diagram.text(50, 33.5, "for a batch of N images:", color=BLUE)


def draw_softmax(logits: np.ndarray, probabilities: np.ndarray) -> None:
    """Draw bar charts of one image's ``logits``, their exponentials and their ``probabilities``."""
    exponentials = np.exp(logits)
    stages = {
        "logits\n(any numbers)": logits,
        f"exponentials\n(total {exponentials.sum():.3g})": exponentials,
        "probabilities\n(total 1)": probabilities,
    }
    _, axes = plt.subplots(1, 3, sharey=True, gridspec_kw={"wspace": 0.15})
    for axis, (title, values) in zip(axes, stages.items(), strict=True):
        bars = axis.bar(range(len(values)), values, color=BLUE)
        axis.bar_label(bars, fmt="%.2f", padding=2)
        axis.axhline(0, color=GREY, linewidth=0.8)
        axis.margins(y=0.15)
        axis.set(title=title)
        axis.set_axis_off()
    for axis in axes[:2]:
        axis.text(1.09, 0.45, "→", size=20, ha="center", transform=axis.transAxes, in_layout=False)


def draw_cross_entropy() -> None:
    """Plot −ln p against the probability p of the correct class."""
    probabilities = np.linspace(0.004, 1, 300)
    _, axis = plt.subplots(figsize=(WIDTH, 2.9))
    axis.plot(probabilities, -np.log(probabilities), color=BLUE)
    annotations = {0.01: "confident and wrong", 0.1: "guessing", 0.95: "confident and correct"}
    for probability, annotation in annotations.items():
        loss = -np.log(probability)
        axis.plot(probability, loss, "o", color=GOLD, mec="black", markersize=8)
        alignment, offset = ("left", 0.02) if probability < 0.5 else ("right", 0.06)
        axis.text(probability + offset, loss + 0.45, annotation, ha=alignment)
    axis.set(xlabel="probability p given to the correct digit", ylabel="loss, −ln p")


def draw_derivatives() -> None:
    """Plot the loss w², with its tangent and the direction of descent at w = 3 and w = −2."""
    _, axis = plt.subplots(figsize=(WIDTH, 3.2))
    w_values = np.linspace(-4.2, 4.2, 100)
    axis.plot(w_values, w_values**2, color=GREY)
    offsets = np.array([-0.9, 0.9])
    arrow_style = {"arrowstyle": "-|>", "color": BLUE, "linewidth": 2}
    for w, action, alignment in (3, "lower w", "left"), (-2, "raise w", "right"):
        derivative, loss = 2 * w, w**2
        axis.plot(w + offsets, loss + derivative * offsets, color=PURPLE, linewidth=3)
        axis.plot(w, loss, "o", color=BLUE, markersize=10)
        axis.text(w + 0.3 * np.sign(w), loss - 1.5, f"derivative {derivative}", color=PURPLE, ha=alignment)
        new_w = w - 0.3 * derivative
        axis.annotate("", (new_w, loss), (w, loss), arrowprops=arrow_style)
        axis.text((w + new_w) / 2 - 0.3 * np.sign(w), loss + 1.1, action, color=BLUE, ha="center")
    axis.set(xlabel="parameter w", ylabel="loss", xlim=(-5.6, 5.6))


def draw_descent(titles_by_rate: Mapping[float, str]) -> None:
    """Plot six steps of gradient descent on the loss w² from w = 3, for each learning rate."""
    _, axes = plt.subplots(1, len(titles_by_rate), sharey=True, squeeze=False, figsize=(WIDTH, 3))
    w_values = np.linspace(-5.2, 5.2)
    for axis, (learning_rate, title) in zip(axes.flat, titles_by_rate.items(), strict=True):
        trajectory = [3.0]
        for _ in range(6):
            derivative = 2 * trajectory[-1]
            trajectory.append(trajectory[-1] - learning_rate * derivative)
        axis.plot(w_values, w_values**2, color=GREY, linewidth=1)
        axis.plot(trajectory, np.square(trajectory), "o-", color=BLUE, ms=4, linewidth=1.2)
        axis.plot(3, 9, "o", color=GOLD, mec="black", markersize=8)
        axis.set(title=f"rate {learning_rate}:\n{title}", xlabel="w", xticks=[-3, 0, 3])
    axes[0, 0].set_ylabel("loss")


def draw_evidence(
    image: np.ndarray, templates: np.ndarray, logits: np.ndarray, digits: Sequence[int]
) -> None:
    """Draw a uint8 ``image`` multiplied by the template of each of ``digits``, beside that digit's logit."""
    colour_options = colour_scale(templates[list(digits)], signed=True)
    _, axes = plt.subplots(len(digits), 4, squeeze=False, figsize=(WIDTH, 2.05 * len(digits)))
    for digit, (image_axis, weight_axis, product_axis, text_axis) in zip(digits, axes, strict=True):
        image_axis.imshow(image)
        image_axis.set(title="image")
        weight_axis.imshow(templates[digit], **colour_options)
        weight_axis.set(title=f"× weights of {digit}")
        product_axis.imshow(image / 255 * templates[digit], **colour_options)
        product_axis.set(title="= evidence")
        annotation = f"add it up,\nadd the bias:\nlogit {logits[digit]:.1f}"
        text_axis.text(0.1, 0.5, annotation, va="center", linespacing=1.5)
        text_axis.set_axis_off()
    for axis in axes.flat:
        axis.set(xticks=[], yticks=[])
        axis.spines[:].set(visible=True, color=GREY, linewidth=0.5)
