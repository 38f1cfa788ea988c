"""The figures of The data."""

from collections.abc import Sequence

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREEN, GREY, ORANGE, WIDTH, image_grid, pale

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Rectangle


def draw_array_axes(images: np.ndarray) -> None:
    """Draw the first images as a stack, and label the three axes of ``images``."""
    image_count, row_count, column_count = images.shape
    diagram = Diagram(height=47)
    diagram.stack(51, 19, 22, np.moveaxis(images[:6], 0, -1), step=2.6)
    diagram.arrow((30.5, 14.5), (30.5, 36.5))
    diagram.text(28, 25.5, f"axis 1\n{row_count} rows", ha="right")
    diagram.arrow((33.5, 39.5), (55.5, 39.5))
    diagram.text(44.5, 43.5, f"axis 2: {column_count} columns")
    diagram.arrow((58.5, 37.5), (71.5, 24.5))
    diagram.text(68, 33, f"axis 0\n{image_count:,} images", ha="left")


def draw_patch(image: np.ndarray, rows: range, columns: range) -> None:
    """Draw ``image`` beside an enlargement of ``rows`` and ``columns``, with their pixel values."""
    patch = image[np.ix_(rows, columns)]
    _, (image_axis, patch_axis) = plt.subplots(1, 2, figsize=(WIDTH, 4.3), width_ratios=[4, 7])
    image_axis.imshow(image)
    corner = columns.start - 0.5, rows.start - 0.5
    image_axis.add_patch(Rectangle(corner, len(columns), len(rows), fill=False, ec=GOLD, lw=2))
    image_axis.set(title="image", xlabel="column", ylabel="row", xticks=[0, 14, 27], yticks=[0, 14, 27])

    patch_axis.imshow(patch, vmin=0, vmax=255)
    patch_axis.set(title="patch")
    patch_axis.set_xticks(range(len(columns)), map(str, columns))
    patch_axis.set_yticks(range(len(rows)), map(str, rows))
    patch_axis.spines[:].set(visible=True, color=GOLD, linewidth=3)
    for (row, column), value in np.ndenumerate(patch):
        colour = "black" if value > 120 else "white"
        patch_axis.text(column, row, str(value), ha="center", va="center", size=12, color=colour)


def draw_bounding_boxes(images: np.ndarray, centres: np.ndarray) -> None:
    """Draw each image with the bounding box of its non-zero pixels and its (row, column) in ``centres``."""
    figure = image_grid(images, columns=len(images))
    for axis, image, (row, column) in zip(figure.axes, images, centres, strict=True):
        foreground = np.argwhere(image)
        top, left = foreground.min(axis=0) - 0.5
        bottom, right = foreground.max(axis=0) + 0.5
        axis.add_patch(Rectangle((left, top), right - left, bottom - top, fill=False, ec=GOLD, lw=1.5))
        axis.plot(column, row, "P", color=BLUE, mec="white", markersize=13)


def draw_splits(train_count: int, validation_count: int, test_count: int) -> None:
    """Draw the three splits as one bar, with widths in proportion to their image counts."""
    splits = [  # name, purpose, image count, colour, y of the title
        ("training", "learn from these", train_count, BLUE, 16.5),
        ("validation", "choose with these", validation_count, ORANGE, 30),
        ("test", "score on these, last of all", test_count, GREEN, 2.5),
    ]
    diagram = Diagram(height=38)
    left = 2.0
    for name, purpose, image_count, colour, title_y in splits:
        width = 96 * image_count / (train_count + validation_count + test_count)
        centre_x = left + width / 2
        diagram.box(centre_x, 18.5, width - 0.5, 11, colour=colour)
        if name == "training":
            title_x, alignment = centre_x, "center"
        else:  # the box is narrower than its title
            title_x, alignment = left + width, "right"
            start_y, end_y = (28, 24) if title_y > 18.5 else (8.5, 13)
            diagram.arrow((centre_x, start_y), (centre_x, end_y), colour)
        diagram.text(
            title_x, title_y, f"{name}: {image_count:,} images", color=colour, weight="bold", ha=alignment
        )
        diagram.text(title_x, title_y + 4, purpose, ha=alignment)
        left += width


def draw_flattening(vector: np.ndarray) -> None:
    """Draw a flattened 28×28 image as a matrix and as ``vector``, with rows 12 to 14 framed in both."""
    image = vector.reshape(28, 28)
    diagram = Diagram(height=67)
    diagram.picture(50, 15, 28, image)
    diagram.text(33, 15, "a 28 × 28 matrix", ha="right")
    for row, centre_x in (12, 19), (13, 50), (14, 81):
        diagram.frame(50, row + 1.5, 28, 1, GOLD, line=1)
        diagram.picture(centre_x, 42, 31, [image[row], image[row]])
        diagram.frame(centre_x, 42, 31, 2.4, GOLD)
        diagram.text(centre_x, 38, f"row {row}")
    diagram.arrow((50, 29.5), (50, 35.5))

    diagram.picture(50, 56, 93, np.tile(vector, (50, 1)))
    start, end = 3.5 + 93 * np.array([12, 15]) / 28
    diagram.frame((start + end) / 2, 56, end - start, 6.4, GOLD)
    diagram.axis.fill([3.5, 96.5, end, start], [43.5, 43.5, 52.6, 52.6], pale(GOLD))
    diagram.text(50, 63, f"a vector of {len(vector)} numbers")


def draw_batches(images: np.ndarray, permutations: Sequence[np.ndarray]) -> None:
    """Draw 12 ``images`` in batches of four, for two epochs with one of ``permutations`` each."""
    diagram = Diagram(height=53)
    diagram.text(2, 3, "the training images", ha="left", weight="bold")
    for index, image in enumerate(images):
        diagram.picture(5.8 + 8.04 * index, 9.5, 7.5, image)
    for epoch, (top, permutation) in enumerate(zip([24, 44], permutations, strict=True)):
        diagram.text(2, top - 5, f"epoch {epoch + 1}", ha="left", weight="bold")
        for batch_index, batch in enumerate(np.split(images[permutation], 3)):
            centre_x = 17.5 + 32.5 * batch_index
            diagram.box(centre_x, top + 3, 31, 10)
            diagram.text(centre_x + 15, top - 5, f"step {3 * epoch + batch_index + 1}", ha="right")
            for index, image in enumerate(batch):
                diagram.picture(centre_x + 7.3 * (index - 1.5), top + 3, 7, image)


def draw_idx_layout(content: bytes) -> None:
    """Draw the header fields and the first five images of an uncompressed IDX file of 28×28 images."""
    fields = [content[start : start + 4] for start in range(0, 16, 4)]
    descriptions = [f"uint8,\n{content[3]} axes"]
    for field, name in zip(fields[1:], ["images", "rows", "columns"], strict=True):
        descriptions.append(f"{int.from_bytes(field):,}\n{name}")

    diagram = Diagram(height=50)
    diagram.text(2, 3, "first the header: 16 bytes", ha="left", weight="bold")
    for index, (field, description) in enumerate(zip(fields, descriptions, strict=True)):
        diagram.box(14 + 24 * index, 9.5, 23, 7, field.hex(" "), GREY)
        diagram.text(14 + 24 * index, 17.5, description)

    diagram.text(2, 27, "then the pixels, row by row", ha="left", weight="bold")
    images = np.frombuffer(content, np.uint8, offset=16).reshape(-1, 28, 28)
    for index, image in enumerate(images[:5]):
        diagram.picture(10 + 17.5 * index, 37.5, 14, image)
        diagram.text(10 + 17.5 * index, 47.5, f"{image.size} bytes", size=12)
    diagram.text(93, 37.5, "…", size=20)
