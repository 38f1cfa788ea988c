"""The figures of Make it yours."""

from collections.abc import Mapping, Sequence

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREY, SKY, WIDTH

import matplotlib.pyplot as plt
import numpy as np

TRACED_DIGIT = 6  # the index of the image whose activations draw_transfer shows


def draw_transfer(
    images: np.ndarray,
    activations: Sequence[np.ndarray],
    probabilities: np.ndarray,
    parameter_counts: Sequence[int],
) -> None:
    """Draw the predictions for ``images`` of 0 to 9, and one image's path through backbone and head."""
    diagram = Diagram(78)
    _draw_predictions(diagram, images, probabilities.argmax(axis=1))

    diagram.box(46, 48, 64, 46, colour=GREY)
    diagram.box(89, 48, 21, 46, colour=BLUE)
    *feature_maps, features = (batch[TRACED_DIGIT] for batch in activations)
    _draw_feature_maps(diagram, images[TRACED_DIGIT], feature_maps)
    _draw_head(diagram, features, probabilities[TRACED_DIGIT])

    diagram.text(46, 28.5, "backbone", weight="bold")
    diagram.text(89, 28.5, "head", weight="bold")
    diagram.text(46, 32.5, "frozen")
    diagram.text(89, 32.5, "retrained")
    for x, label in (42, "four convolutions"), (70.5, "features"), (89, "logits"):
        diagram.text(x, 67.5, label)
    diagram.text(46, 74.5, f"{sum(parameter_counts[:-1]):,} parameters")
    diagram.text(89, 74.5, f"{parameter_counts[-1]:,}")


def _draw_predictions(diagram: Diagram, images: np.ndarray, predictions: np.ndarray) -> None:
    diagram.text(50, 3, "new writers, and the shipped model's predictions")
    for digit, x in enumerate(np.linspace(6, 94, 10)):
        diagram.picture(x, 11, 8.4, images[digit])
        diagram.text(x, 18.5, str(predictions[digit]))
        if predictions[digit] != digit:
            diagram.frame(x, 13.7, 8.6, 14, GOLD, line=2.5)


def _draw_feature_maps(diagram: Diagram, image: np.ndarray, feature_maps: Sequence[np.ndarray]) -> None:
    diagram.picture(6, 50, 10, image)
    diagram.arrow((11.2, 50), (16.2, 50))
    for layer_maps, x, width in zip(feature_maps, (22.5, 38.5, 53, 65.5), (10, 8, 7, 5), strict=True):
        channels = np.argsort(-layer_maps.std(axis=(0, 1)))[:4]
        diagram.stack(x, 50, width, layer_maps[..., channels], step=0.9)
        diagram.arrow((x + width / 2 + 1.4, 50), (x + width / 2 + 5.6, 50))


def _draw_head(diagram: Diagram, features: np.ndarray, probabilities: np.ndarray) -> None:
    input_positions = [(75.5, y) for y in np.linspace(41, 59, 7)]
    output_positions = [(92.0, y) for y in np.linspace(37.5, 62.5, 10)]
    for digit, (x, y) in enumerate(output_positions):
        diagram.text(x + 3.5, y, str(digit), fontsize=12)
    diagram.wires(input_positions, output_positions)
    diagram.units(input_positions, features[:7] / features[:7].max(), radius=1.2)
    diagram.units(output_positions, probabilities, radius=1.1)


def draw_sample_curves(
    sizes: Sequence[int], accuracies: Mapping[str, Sequence[Sequence[float]]], shipped_accuracy: float
) -> None:
    """Plot each method's trials × sizes ``accuracies``, with a line through the means."""
    colours = {"fine-tuning": BLUE, "feature extraction": SKY}
    _, axis = plt.subplots(figsize=(WIDTH, 3.8))
    for name, trials in accuracies.items():
        percentages = 100 * np.array(trials)
        colour = colours.get(name, GREY)
        axis.plot(sizes, percentages.mean(axis=0), color=colour, label=name)
        axis.plot(sizes, percentages.T, "o", markersize=5, color=colour)
    axis.axhline(100 * shipped_accuracy, color="black", ls="--", lw=1, label="shipped, unchanged")
    axis.set(xscale="log", xlabel="samples of each digit (log scale)", ylabel="validation accuracy (%)")
    axis.set_xticks(sizes, [str(size) for size in sizes])
    axis.minorticks_off()
    axis.legend(loc="lower right")


def draw_forgetting(names: Sequence[str], on_new: Sequence[float], on_mnist: Sequence[float]) -> None:
    """Draw each model's accuracy on the other writers and on MNIST as bars."""
    _, axes = plt.subplots(1, 2, sharey=True, figsize=(WIDTH, 3.1))
    for axis, accuracies, title in zip(axes, (on_new, on_mnist), ("other writers", "MNIST"), strict=True):
        bars = axis.barh(names, 100 * np.array(accuracies), color=[GREY, BLUE, SKY, BLUE])
        axis.bar_label(bars, fmt="%.1f", padding=3)
        axis.set(title=title, xlim=(0, 125), xticks=[0, 50, 100], xlabel="validation accuracy (%)")
    axes[0].invert_yaxis()
