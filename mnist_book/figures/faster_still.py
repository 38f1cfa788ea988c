"""The figures of Faster still."""

from collections.abc import Collection, Mapping, Sequence

from helpers.plots import BLUE, GOLD, GREY, PURPLE, SKY, WIDTH, pale

import matplotlib.pyplot as plt
import numpy as np


def draw_profile(milliseconds: Mapping[str, Mapping[str, float]]) -> None:
    """Draw a stacked bar for each training setup, from its milliseconds by operation category."""
    colours = {
        "products": BLUE,
        "pooling and ReLU": pale(BLUE),
        "fused operations": GREY,
        "small operations": GOLD,
    }
    figure, axis = plt.subplots(figsize=(WIDTH, 3))
    totals = np.zeros(len(milliseconds))
    for category, colour in colours.items():
        times = [milliseconds_by_category[category] for milliseconds_by_category in milliseconds.values()]
        bars = axis.barh(list(milliseconds), times, 0.6, totals, color=colour, label=category)
        totals += times
    axis.bar_label(bars, [f"{total:.0f} ms" for total in totals], padding=4)
    axis.set(xlabel="milliseconds to train on 1,000 images", xlim=(0, 1.15 * max(totals)))
    axis.invert_yaxis()
    figure.legend(loc="outside upper center", ncols=2)


def draw_singular_values(singular_values: Sequence[np.ndarray]) -> None:
    """Plot a gradient's singular values after 0, 1, 2 and 3 Newton–Schulz iterations."""
    styles = [
        ("the gradient", PURPLE, "-"),
        ("1 iteration", SKY, ":"),
        ("2 iterations", SKY, "--"),
        ("3 iterations", BLUE, "-"),
    ]
    _, axis = plt.subplots(figsize=(WIDTH, 3.5))
    for values, (label, colour, line_style) in zip(singular_values, styles, strict=True):
        axis.plot(range(1, len(values) + 1), values, line_style, color=colour, label=label)
    axis.set(xlabel="index, from the largest to the smallest", ylabel="singular value")
    axis.set_ylim(0, max(1.4, 1.05 * np.max(singular_values)))
    axis.legend(reverse=True)


def draw_benchmark(runs: Mapping[str, Sequence[Mapping[str, float]]], recipe_names: Collection[str]) -> None:
    """Plot each run's test accuracy against its training time: recipes in blue, baselines in grey."""
    _, axis = plt.subplots(figsize=(WIDTH, 3.8))
    for name, recipe_runs in runs.items():
        colour = BLUE if name in recipe_names else GREY
        seconds = np.array([run["seconds"] for run in recipe_runs])
        percentages = np.array([100 * run["accuracy"] for run in recipe_runs])
        axis.plot(seconds, percentages, "o", color=colour, alpha=0.7)
        centre = seconds.mean(), percentages.mean()
        axis.annotate(name, centre, (12, -4), textcoords="offset points", color=colour)
    axis.set(xscale="log", xlim=(2, 2000), xticks=[3, 10, 30, 100, 300, 1000])
    axis.xaxis.set_major_formatter("{x:,.0f}")
    axis.set(xlabel="training time (seconds, log scale)", ylabel="test accuracy (%)")
