"""The figures of Hidden layers."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREY, ORANGE, SKY, WIDTH, pale

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

PIXEL_COLUMN = 14  # the column of the image whose pixels are drawn as input units


def draw_network(image: np.ndarray, activations: np.ndarray, probabilities: np.ndarray) -> None:
    """Draw a network with one hidden layer, with each unit shaded by its value for a 28×28 uint8 image."""
    pixel_positions = [(33, y) for y in np.linspace(12, 76, len(image))]
    hidden_positions = [(58, y) for y in np.linspace(14, 74, len(activations))]
    output_positions = [(81, y) for y in np.linspace(20, 68, len(probabilities))]

    diagram = Diagram(79)
    diagram.picture(13, 44, 24, image)
    diagram.frame(1 + 24 * (PIXEL_COLUMN + 0.5) / 28, 44, 24 / 28, 24, GOLD, line=1.5)
    diagram.arrow((13.4, 31.5), (30, 20), GOLD, bend=-0.35)
    diagram.wires(pixel_positions, hidden_positions)
    diagram.wires(hidden_positions, output_positions)
    diagram.units(pixel_positions, image[:, PIXEL_COLUMN] / 255, radius=1)
    diagram.units(hidden_positions, activations / (activations.max() or 1), radius=1.7)
    diagram.units(output_positions, probabilities, radius=2)
    for digit, (_, y) in enumerate(output_positions):
        diagram.text(86, y, str(digit), weight="bold")
        diagram.text(99, y, f"{probabilities[digit]:.0%}", ha="right", color=BLUE)
    diagram.text(33, 5, f"pixels\n({len(image)} of {image.size})")
    diagram.text(58, 5, f"{len(activations)} hidden\nunits")
    diagram.text(86, 5, f"{len(probabilities)} outputs,\nafter softmax")


def draw_relu_sums(inputs: np.ndarray, target: np.ndarray, few: np.ndarray, many: np.ndarray) -> None:
    """Plot a ReLU, and how the rows of ``few`` and of ``many`` weighted ReLUs add up to near ``target``."""
    _, (top_axes, bottom_axes) = plt.subplots(2, 2, sharex=True, figsize=(WIDTH, 5))
    threshold_indices = (few != 0).argmax(axis=1) - 1  # the index of each unit's last zero
    top_axes[0].plot(inputs, np.maximum(0, inputs - 2), color=BLUE)
    top_axes[0].set(title="one unit: relu(x − 2)", ylim=(-3, 3), ylabel="output")
    top_axes[1].plot(inputs, few.T, color=BLUE)
    top_axes[1].plot(inputs[threshold_indices], np.zeros(len(few)), "o", color=GOLD)
    top_axes[1].set(title=f"{len(few)} units, each times a weight", ylim=(-3, 3))
    for axis, unit_outputs in zip(bottom_axes, (few, many), strict=True):
        axis.plot(inputs, target, color=GREY, linewidth=6, alpha=0.3)
        axis.plot(inputs, unit_outputs.sum(axis=0), color=BLUE)
        axis.set(title=f"the sum of {len(unit_outputs)} units", xlabel="input x", yticks=[-1, 0, 1])
    bottom_axes[0].plot(inputs[threshold_indices], few.sum(axis=0)[threshold_indices], "o", color=GOLD)
    bottom_axes[0].set(ylabel="output")


def draw_decision_boundaries(
    dots: np.ndarray, crosses: np.ndarray, compute_logit: Callable[[np.ndarray, int], np.ndarray]
) -> None:
    """Shade where ``compute_logit(points, unit_count)`` is positive, for one, two and three hidden units."""
    coordinates = np.linspace(-2, 2, 201)
    grid_points = np.stack(np.meshgrid(coordinates, coordinates), axis=-1)
    _, axes = plt.subplots(1, 3, figsize=(WIDTH, 2.7))
    for unit_count, axis in enumerate(axes, start=1):
        logits = compute_logit(grid_points, unit_count)
        axis.contourf(coordinates, coordinates, logits, [0, np.inf], colors=[pale(BLUE)])
        axis.contour(coordinates, coordinates, logits, [0], colors=[BLUE])
        axis.plot(*dots.T, "o", color=BLUE, markersize=4)
        axis.plot(*crosses.T, "x", color=GREY, markersize=5, mew=1.5)
        axis.set(xticks=[], yticks=[], aspect="equal")
        axis.set_title("1 hidden unit" if unit_count == 1 else f"{unit_count} hidden units")
        axis.spines[:].set(visible=True, color=GREY)


def draw_optimizer_paths(
    paths: Mapping[str, np.ndarray], compute_loss: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> None:
    """Draw each steps×2 path of weights on a contour plot of ``compute_loss(w1, w2)``."""
    w1, w2 = np.meshgrid(np.linspace(-10, 3, 200), np.linspace(-1.3, 1.3, 200))
    levels = np.arange(1.5, 18, 2.5) ** 2
    _, axes = plt.subplots(len(paths), sharex=True, figsize=(WIDTH, 0.4 + 1.7 * len(paths)), squeeze=False)
    for axis, (name, path), colour in zip(axes.flat, paths.items(), cycle([GREY, SKY, BLUE]), strict=False):
        axis.contour(w1, w2, compute_loss(w1, w2), levels, colors=GREY, linewidths=0.6, alpha=0.5)
        axis.plot(0, 0, "*", color=GOLD, markersize=24)
        axis.plot(*path.T, "o-", color=colour, markersize=3.5, linewidth=1.3)
        axis.plot(*path[-1], "o", color="black")
        axis.set(xlim=(-10, 3), ylim=(-1.3, 1.3), ylabel="$w_2$", aspect="equal")
        axis.set_title(f"{name}: the loss ends at {compute_loss(*path[-1]):.3g}")
    axes[-1, 0].set(xlabel="$w_1$")


def draw_accuracy_curves(curves: Mapping[str, Mapping[int, float]], baseline: float) -> None:
    """Plot each run's validation accuracy by step, with softmax regression's as the ``baseline``."""
    styles = cycle([(GREY, "-"), (GREY, "--"), (SKY, "-"), (BLUE, "-")])
    _, axis = plt.subplots(figsize=(WIDTH, 3.8))
    for (name, accuracies), (colour, line_style) in zip(curves.items(), styles, strict=False):
        axis.plot(list(accuracies), list(accuracies.values()), f".{line_style}", color=colour, label=name)
    axis.axhline(baseline, color="black", linestyle=":", linewidth=1, label="softmax regression")
    min_final_accuracy = min(accuracies[max(accuracies)] for accuracies in curves.values())
    axis.set(xlabel="step", ylabel="validation accuracy", ylim=(min(0.7, min_final_accuracy - 0.05), 1))
    axis.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axis.locator_params(axis="x", nbins=5)
    axis.legend(loc="lower right")


def draw_error_rates(panels: Mapping[tuple[str, str], Mapping[int, Sequence[float]]]) -> None:
    """Plot (training, validation) error rates by size, in a panel for each (title, x label)."""
    _, axes = plt.subplots(1, len(panels), sharey=True, figsize=(WIDTH, 3.3))
    for axis, ((title, label), error_rates) in zip(axes, panels.items(), strict=True):
        sizes = list(error_rates)
        training, validation = np.transpose(list(error_rates.values()))
        axis.plot(sizes, training, "o-", color=BLUE, label="training")
        axis.plot(sizes, validation, "s-", color=ORANGE, label="validation")
        axis.fill_between(sizes, training, validation, fc=pale(GREY))
        axis.set(xscale="log", xlabel=label, title=title)
        # A size gets a tick unless its label would overlap the previous size's.
        log_spacings = np.diff(np.log(sizes), prepend=-np.inf)
        axis.set_xticks(
            [
                size
                for size, spacing in zip(sizes, log_spacings, strict=True)
                if spacing > 0.3 * len(str(size))
            ]
        )
        axis.xaxis.set_major_formatter("{x:,.0f}")
        axis.minorticks_off()
    axes[0].set(ylabel="error rate")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes[-1].legend()


def draw_loss_comparison(histories: Mapping[str, Mapping[str, Sequence[float]]]) -> None:
    """Plot the training and validation loss of each ``history.history``, in panels with one y axis."""
    _, axes = plt.subplots(1, len(histories), sharey=True, figsize=(WIDTH, 3.3))
    for axis, (title, history) in zip(axes, histories.items(), strict=True):
        epochs = range(1, len(history["loss"]) + 1)
        axis.plot(epochs, history["loss"], "o-", color=BLUE, label="training")
        axis.plot(epochs, history["val_loss"], "s-", color=ORANGE, label="validation")
        axis.set(title=title, xlabel="epoch")
        axis.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axis.grid(axis="y", alpha=0.4)
    axes[0].set(ylabel="loss", ylim=(0, None))
    axes[0].legend()
