"""The figures of A project, start to finish."""

from collections.abc import Mapping, Sequence

from helpers import plots
from helpers.diagrams import Diagram

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import PercentFormatter


def draw_plan(images: np.ndarray, labels: np.ndarray, sizes: Mapping[str, int]) -> None:
    """Draw the project's six steps, from the split ``sizes`` and eight example images."""
    labelled_count = sizes["training"] + sizes["validation"] + sizes["test"]
    diagram = Diagram(88)
    diagram.text(35, 5, f"train.csv\n{labelled_count:,} with labels")
    for index, image in enumerate(images[:6]):
        diagram.picture(10 + 10 * index, 14.5, 9, image)
        diagram.text(10 + 10 * index, 22, str(labels[index]))
    diagram.text(86, 5, f"test.csv\n{sizes['unlabelled']:,} without")
    for index, image in enumerate(images[6:8]):
        diagram.picture(81 + 10 * index, 14.5, 9, image)
        diagram.text(81 + 10 * index, 22, "?")

    diagram.box(35, 28.5, 66, 6, "1. Split", plots.GREY)
    splits = ("training", 12, plots.BLUE), ("validation", 35, plots.ORANGE), ("test", 58, plots.GREEN)
    for name, x, colour in splits:
        diagram.arrow((x, 31.5), (x, 36.5))
        diagram.box(x, 41, 20, 9, f"{name}\n{sizes[name]:,}", colour)
    diagram.arrow((12, 45.5), (12, 51), plots.BLUE)
    diagram.arrow((35, 45.5), (35, 51), plots.ORANGE)
    diagram.box(23.5, 56, 43, 10, "2. Get a baseline\n3. Search and cross-validate", plots.GREY)
    diagram.arrow((21, 61), (21, 66.5))
    diagram.box(21, 76, 38, 19, "4. Train the final model\nbest.keras")

    diagram.arrow((58, 45.5), (58, 66.5), plots.GREEN)
    diagram.arrow((40, 70), (47, 70), plots.BLUE)
    diagram.box(62, 70, 30, 7, "5. Score it, once", plots.GREEN)
    diagram.arrow((86, 25), (86, 78.5))
    diagram.arrow((40, 82), (47, 82), plots.BLUE)
    diagram.box(72.5, 82, 51, 7, f"6. Submit {sizes['unlabelled']:,} predictions", plots.GREY)


def draw_grid_search(accuracies: Mapping[tuple[float, float], float]) -> None:
    """Tabulate accuracies keyed by (learning rate, augmentation strength), with the best in gold."""
    learning_rates = sorted({learning_rate for learning_rate, _ in accuracies})
    strengths = sorted({strength for _, strength in accuracies})
    best_key = max(accuracies, key=lambda key: accuracies[key])
    box_width = 70 / len(strengths)
    diagram = Diagram(13 + 11 * len(learning_rates))
    diagram.text(61, 3, "augmentation strength")
    diagram.text(14, 8, "learning rate")
    for row, learning_rate in enumerate(learning_rates):
        diagram.text(14, 16.5 + 11 * row, str(learning_rate))
    for column, strength in enumerate(strengths):
        x = 26 + box_width * (column + 0.5)
        diagram.text(x, 8, str(strength))
        for row, learning_rate in enumerate(learning_rates):
            key = learning_rate, strength
            colour = plots.GOLD if key == best_key else plots.GREY
            diagram.box(x, 16.5 + 11 * row, box_width - 2, 9, f"{accuracies[key]:.1%}", colour)


def draw_folds(fold_sizes: Sequence[int], accuracies: Sequence[float], test_size: int) -> None:
    """Draw each cross-validation run as a row of folds, with the accuracy on its validation fold."""
    fold_count = len(fold_sizes)
    fold_width = 69 / fold_count
    diagram = Diagram(12 + 11 * fold_count)
    for fold, size in enumerate(fold_sizes):
        x = 11 + fold_width * (fold + 0.5)
        diagram.text(x, 5, f"fold {fold + 1}\n{size:,}")
        diagram.text(5.5, 15.5 + 11 * fold, f"run {fold + 1}")
        for run, accuracy in enumerate(accuracies):
            if run == fold:
                text, colour = f"validate\n{accuracy:.1%}", plots.ORANGE
            else:
                text, colour = "train", plots.BLUE
            diagram.box(x, 15.5 + 11 * run, fold_width - 1.5, 9, text, colour)
    diagram.text(91, 5, f"test\n{test_size:,}")
    diagram.box(91, 10 + 5.5 * fold_count, 14, 11 * fold_count - 2, "not\nused", plots.GREEN)


def draw_class_outcomes(
    images: np.ndarray, is_labelled: np.ndarray, is_predicted: np.ndarray, class_name: object
) -> None:
    """Draw one class's false negatives, true positives and false positives, with recall and precision."""
    groups = {
        "false negatives": is_labelled & ~is_predicted,
        "true positives": is_labelled & is_predicted,
        "false positives": ~is_labelled & is_predicted,
    }
    diagram = Diagram(60)
    for x, (name, mask) in zip((18, 50, 82), groups.items(), strict=True):
        diagram.text(x, 20, f"{name}:\n{mask.sum():,}")
        for index, image in enumerate(images[mask][:6]):
            row, column = divmod(index, 3)
            diagram.picture(x + 9 * (column - 1), 30 + 9 * row, 8, image)
    diagram.frame(34, 28.5, 64, 34, plots.GREEN)
    diagram.frame(66, 31.5, 64, 34, plots.BLUE)

    true_positive_count = groups["true positives"].sum()
    recall_text = f"{is_labelled.sum()} images are labelled {class_name}\n"
    recall_text += f"recall = {true_positive_count} / {is_labelled.sum()}"
    precision_text = f"{is_predicted.sum()} images are predicted as {class_name}\n"
    precision_text += f"precision = {true_positive_count} / {is_predicted.sum()}"
    diagram.text(2, 6, recall_text, color=plots.GREEN, ha="left")
    diagram.text(98, 54, precision_text, color=plots.BLUE, ha="right")


def draw_class_metrics(recall: np.ndarray, precision: np.ndarray, class_names: np.ndarray) -> None:
    """Plot each class's recall and precision, joined by a line."""
    figure, axis = plt.subplots()
    positions = np.arange(len(class_names))
    axis.vlines(positions, recall, precision, color=plots.GREY, linewidth=1)
    axis.plot(positions, recall, "o", color=plots.GREEN, label="recall")
    axis.plot(positions, precision, "D", color=plots.BLUE, fillstyle="none", ms=9, label="precision")
    axis.set_xticks(positions, class_names, fontsize=min(12, 280 / len(positions)))
    axis.set(xlabel="class", ylabel="recall or precision", ymargin=0.1)
    axis.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside upper center", ncols=2)


def draw_class_weight_effect(
    probabilities: Mapping[str, np.ndarray], labels: np.ndarray, rare_class: int
) -> None:
    """Count each named model's true positives, false negatives and false positives for ``rare_class``."""
    figure, axis = plt.subplots()
    is_labelled = labels == rare_class
    styles = (-0.2, plots.SKY), (0.2, plots.BLUE)
    for (name, values), (offset, colour) in zip(probabilities.items(), styles, strict=True):
        is_predicted = values.argmax(axis=1) == rare_class
        masks = is_labelled & is_predicted, is_labelled & ~is_predicted, ~is_labelled & is_predicted
        bars = axis.bar(np.arange(3) + offset, np.sum(masks, axis=1), 0.38, color=colour, label=name)
        axis.bar_label(bars, padding=2)
    axis.set_xticks(range(3), ["true positives", "false negatives", "false positives"])
    axis.set(ylabel="validation images", ymargin=0.15)
    figure.legend(loc="outside upper center", ncols=2)
