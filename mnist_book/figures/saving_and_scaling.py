"""The figures of Saving and scaling."""

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREY, PURPLE, SIGNED, WIDTH

import matplotlib.pyplot as plt
import numpy as np


def draw_quantization(kernel: np.ndarray, quantized: np.ndarray) -> None:
    """Draw a float32 kernel beside its int8 form, with the values written in."""
    _, axes = plt.subplots(1, 2, figsize=(WIDTH, 3.7))
    panels = ("float32: $w$", kernel, ".2f"), ("int8: $q$", quantized, "d")
    for axis, (title, values, format_spec) in zip(axes, panels, strict=True):
        limit = 1.7 * np.abs(values).max()  # keeps the colours pale enough for black text
        axis.imshow(values, cmap=SIGNED, vmin=-limit, vmax=limit)
        for (row, column), value in np.ndenumerate(values):
            axis.text(column, row, format(value, format_spec), ha="center", va="center")
        axis.set_title(title)
        axis.set_axis_off()


def draw_data_parallelism(batch: np.ndarray, g1: np.ndarray, g2: np.ndarray, g: np.ndarray) -> None:
    """Draw the halves of ``batch`` on two devices, their gradients ``g1`` and ``g2``, and the mean ``g``."""
    diagram = Diagram(76)
    diagram.text(50, 3, "one batch, in two halves")
    for device_number, x, shard, gradient in zip((1, 2), (26, 74), np.split(batch, 2), (g1, g2), strict=True):
        inward_sign = np.sign(50 - x)
        diagram.picture(x, 11.5, 40, np.hstack(list(shard)))
        diagram.arrow((x, 17), (x, 22))
        diagram.box(x, 26, 28, 8, f"device {device_number}")
        diagram.arrow((x, 30), (x, 35), PURPLE)
        diagram.picture(x, 44, 18, gradient, signed=True)
        diagram.text(x + 12 * inward_sign, 44, f"$g_{device_number}$", size=15)
        diagram.arrow((x + 6 * inward_sign, 53.5), (x + 14.5 * inward_sign, 60), PURPLE)
        outer_x = x - 20 * inward_sign
        diagram.axis.plot([50 - 10 * inward_sign, outer_x, outer_x], [67, 67, 26], color=PURPLE, lw=1.5)
        diagram.arrow((outer_x - 0.4 * inward_sign, 26), (x - 14 * inward_sign, 26), PURPLE)
        diagram.text(x - 3 * inward_sign, 70, "update the weights")
    diagram.picture(50, 65, 18, g, signed=True)
    diagram.text(50, 53, "mean, $g$")
    limit = np.abs([g1, g2]).max()
    for image in diagram.axis.images:
        if image.get_cmap().name == SIGNED:  # the three gradients use one colour scale
            image.set_clim(-limit, limit)


def draw_speed_up(batch_sizes: np.ndarray, speed_ups: np.ndarray, marked: tuple[int, float]) -> None:
    """Plot the speed-up by batch size, and label the point ``marked``, (batch size, speed-up)."""
    _, axis = plt.subplots()
    axis.semilogx(batch_sizes, speed_ups, color=BLUE)
    axis.axhline(1, color=GREY, linestyle="--", linewidth=1)
    axis.text(batch_sizes[0], 1.06, "as fast as one GPU", color=GREY)
    axis.plot(*marked, "o", color=GOLD, markersize=9)
    axis.annotate(f"a batch of {marked[0]}", marked, xytext=(8, -14), textcoords="offset points")
    axis.xaxis.set_major_formatter("{x:,.0f}")
    axis.set(xlabel="batch size (log scale)", ylabel="estimated speed-up", ylim=(0, 2))
