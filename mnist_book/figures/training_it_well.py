"""The figures of Training it well."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle

from helpers.plots import BLUE, GOLD, GREEN, GREY, SKY, WIDTH

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

LINE_STYLES = [(GREY, "s-"), (SKY, "^--"), (BLUE, "o-")]


def draw_activation_sizes(rms_by_initializer: Mapping[str, Sequence[float]]) -> None:
    """Plot the root mean square of the input and of each layer's output, one line for each initialiser."""
    layer_names = ["input", "conv1", "pool1", "conv2", "pool2", "dense", "logits"]
    _, axis = plt.subplots(figsize=(WIDTH, 3.8))
    for (name, rms), (colour, style) in zip(rms_by_initializer.items(), cycle(LINE_STYLES)):
        axis.plot(layer_names, rms, style, color=colour)
        axis.text(6.2, rms[-1], name, va="center")
    axis.set(yscale="log", xlim=(-0.3, 7.1), xlabel="layer", ylabel="typical size (log scale)")
    axis.yaxis.set_major_formatter("{x:,g}")


def draw_training_curves(history: Mapping[str, Sequence[float]], steps_per_epoch: int) -> None:
    """Plot the training loss, on a log scale with ln 10 marked, and the training accuracy by step."""
    _, (loss_axis, accuracy_axis) = plt.subplots(1, 2)
    steps = steps_per_epoch * np.arange(1, len(history["loss"]) + 1)
    loss_axis.plot(steps, history["loss"], ".-", color=BLUE)
    loss_axis.axhline(math.log(10), color=GREY, linestyle="--")
    loss_axis.annotate("guessing", (steps[0], math.log(10)), (0, 5), textcoords="offset points")
    loss_axis.set(yscale="log", ylabel="training loss (log scale)")
    loss_axis.yaxis.set_major_formatter("{x:,g}")
    accuracy_axis.plot(steps, history["accuracy"], ".-", color=BLUE)
    accuracy_axis.set(ylabel="training accuracy", ylim=(None, 1))
    accuracy_axis.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for axis in loss_axis, accuracy_axis:
        axis.set(xlabel="step", xlim=(0, None))
        axis.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5]))
        axis.xaxis.set_major_formatter("{x:,.0f}")


def draw_block_accuracies(block_accuracies: np.ndarray, test_accuracy: float) -> None:
    """Plot the accuracy on each block of 256 test images, and the accuracy on the whole test set."""
    figure, axis = plt.subplots()
    first_percentage, *other_percentages = 100 * block_accuracies
    axis.plot(1, first_percentage, "D", markersize=9, color=GOLD, label="the first 256")
    axis.plot(2 + np.arange(len(other_percentages)), other_percentages, "o", color=GREEN, label="others")
    axis.axhline(100 * test_accuracy, color=GREY, linestyle="--", label="all 10,000")
    axis.set(xlabel="block of 256 test images", ylabel="accuracy (%)")
    figure.legend(loc="outside upper center", ncols=3)


def draw_partial_sums(inputs: np.ndarray, weights: np.ndarray) -> None:
    """Plot the partial sums of ``inputs @ weights``, for weights with σ = 1, and their predicted size."""
    term_counts = np.arange(1, len(inputs) + 1)
    predicted_rms = np.sqrt(np.mean(inputs**2) * term_counts)
    figure, axis = plt.subplots()
    axis.plot(term_counts, np.cumsum(inputs[:, None] * weights, axis=0), color=BLUE, linewidth=0.6, alpha=0.4)
    axis.plot(term_counts, predicted_rms, "--", color="black", label="typical distance from zero")
    axis.plot(term_counts, -predicted_rms, "--", color="black")
    axis.set(xlabel="products added so far", ylabel="partial sum", xlim=(0, len(inputs)))
    figure.legend(loc="outside upper center")


def draw_batch_size_curves(accuracies_by_batch_size: Mapping[int, Sequence[float]]) -> None:
    """Plot the validation accuracy by epoch, one line for each batch size."""
    figure, axis = plt.subplots()
    for (batch_size, accuracies), (colour, style) in zip(
        accuracies_by_batch_size.items(), cycle(LINE_STYLES)
    ):
        epochs = range(1, len(accuracies) + 1)
        axis.plot(epochs, 100 * np.array(accuracies), style, color=colour, label=f"{batch_size:,}")
    axis.set(xlabel="epoch", ylabel="validation accuracy (%)")
    axis.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(title="batch size", loc="outside right center", reverse=True)
