"""The drawings of Your images, and the synthetic leaves that are its example data."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from helpers.diagrams import Diagram
from helpers.plots import BLUE, GOLD, GREY, ORANGE, SKY, WIDTH
from mnist_book.figures.fonts import can_draw_text

import matplotlib.pyplot as plt
import numpy as np
import skimage.data
from matplotlib.ticker import MaxNLocator
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageOps

TREES = "beech", "maple", "oak"
MAX_SHOWN_CLASS_COUNT = 6
ROTATED_CLOCKWISE = 6  # an EXIF orientation


@cache
def _load_backgrounds() -> tuple[np.ndarray, ...]:
    return skimage.data.brick(), skimage.data.grass(), skimage.data.gravel()


def _sample_outline(tree: str, rng: np.random.Generator) -> np.ndarray:
    """Return a leaf's outline as complex numbers, so that one multiplication scales and rotates it."""
    angle = np.linspace(-np.pi, np.pi, 200)
    x, y = np.cos(angle), np.sin(angle)
    if tree == "maple":
        notches = rng.uniform(0.25, 0.5) * np.abs(np.sin(2.5 * angle)) ** 0.8
        return (1 - notches) * (x + 1j * y)
    width = rng.uniform(0.5, 0.75) * (1 - 0.2 * x) * np.abs(y) ** 0.3
    if tree == "oak":
        width *= 1 - rng.uniform(0.15, 0.4) * np.cos(rng.uniform(5.5, 7.5) * x) ** 2
    return x + 1j * y * width


def draw_leaf(tree: str, rng: np.random.Generator) -> Image.Image:
    """Return a synthetic 448×448 image of a leaf of ``tree``, on a random background and under twigs."""
    top, left = rng.integers(288, size=2)
    background = _load_backgrounds()[rng.integers(3)][top : top + 224, left : left + 224]
    tint = tuple(rng.integers(170, 256, size=3))
    image = ImageOps.colorize(Image.fromarray(background), "black", tint).resize((448, 448))

    centre = complex(*rng.uniform(130, 318, size=2))
    scale_and_rotation = rng.uniform(60, 130) * np.exp(2j * np.pi * rng.random())
    outline = centre + scale_and_rotation * _sample_outline(tree, rng)
    stalk = centre + scale_and_rotation * np.array([-1.25, 0.8])
    colour = rng.integers([60, 70, 0], [240, 200, 60])
    outline_colour = tuple(colour // 2)
    canvas = ImageDraw.Draw(image)
    canvas.polygon([(z.real, z.imag) for z in outline], tuple(colour), outline_colour, width=3)
    canvas.line([(z.real, z.imag) for z in stalk], outline_colour, width=5)
    for thickness in rng.integers(4, 12, size=4).tolist():
        canvas.line(rng.integers(448, size=4).tolist(), (90, 60, 30), thickness)
    return image.filter(ImageFilter.GaussianBlur(rng.uniform(0, 3)))


def save_leaves(directory: Path, image_counts: Sequence[int], seed: int | Sequence[int]) -> list[Path]:
    """Write a subdirectory of synthetic leaves for each of ``TREES``, and return the files' paths."""
    rng = np.random.default_rng(seed)
    paths = []
    for tree, image_count in zip(TREES, image_counts, strict=True):
        (directory / tree).mkdir(parents=True)
        for index in range(image_count):
            paths.append(directory / tree / f"{index:02}.jpg")
            draw_leaf(tree, rng).save(paths[-1])
    return paths


def add_problem_files(directory: Path) -> None:
    """Add what a real directory holds: duplicates, a sideways photo, a video and an empty file."""
    with Image.open(directory / "beech/00.jpg") as image:
        image.resize((200, 200)).save(directory / "beech/00 (small).jpg", quality=60)
    (directory / "maple/01.jpg").copy(directory / "oak/misfiled.jpg")
    with Image.open(directory / "maple/00.jpg") as image:
        sideways_image = image.transpose(Image.Transpose.ROTATE_90)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = ROTATED_CLOCKWISE
    sideways_image.save(directory / "maple/00.jpg", exif=exif)
    (directory / "oak/IMG_0007.MOV").write_bytes(b"\0\0\0\x14ftypqt  \0\0\0\0qt  ")
    (directory / "oak/IMG_0008.jpg").touch()


def _draw_network(
    diagram: Diagram,
    x: float,
    title: str,
    photos: Sequence[Image.Image],
    boxes: Mapping[str, str],
    output_label: str,
) -> None:
    """Draw three ``photos`` above a column of three ``boxes``, each a label and its colour."""
    diagram.text(x, 3, title, weight="bold")
    for offset, photo in zip((-13.5, 0, 13.5), photos, strict=True):
        diagram.picture(x + offset, 13, 13, np.asarray(ImageOps.fit(photo, (160, 160))))
    top = 20
    for height, (label, colour) in zip((15, 9, 9), boxes.items(), strict=True):
        diagram.arrow((x, top), (x, top + 5))
        diagram.box(x, top + 5 + height / 2, 34, height, label, colour)
        top += 5 + height
    diagram.arrow((x, top), (x, top + 5))
    diagram.text(x, top + 7, output_label)


def draw_transfer_learning(photos: Sequence[np.ndarray], leaves: Sequence[Image.Image]) -> None:
    """Draw a pretrained network on three ``photos``, beside its copy with a new head on three ``leaves``."""
    diagram = Diagram(height=78)
    pretrained = {"backbone": GREY, "backbone's\nlast blocks": GREY, "head": GREY}
    transferred = {"backbone,\nfrozen": GREY, "last blocks,\nfine-tuned": SKY, "new head": BLUE}
    photo_images = [Image.fromarray(photo) for photo in photos]
    _draw_network(diagram, 22, "over a million photos", photo_images, pretrained, "1,000 classes")
    _draw_network(diagram, 78, "your few dozen", leaves, transferred, "beech, maple or oak")
    for y in 32.5, 49.5:
        diagram.arrow((40, y), (60, y), "black")
        diagram.text(50, y - 3, "copy")


def draw_class_samples(directory: Path, class_names: Sequence[str]) -> None:
    """Draw a row of up to five images from each class's subdirectory of ``directory``."""
    shown_names = class_names[:MAX_SHOWN_CLASS_COUNT]
    _, axes = plt.subplots(len(shown_names), 5, figsize=(WIDTH, 1.65 * len(shown_names)))
    for label, (name, row) in enumerate(zip(shown_names, axes, strict=True)):
        title = f"{name:.14}" if can_draw_text(name) else f"class {label}"
        row[0].set_title(title, loc="left", parse_math=False)
        for axis, path in zip(row, sorted((directory / name).iterdir()), strict=False):
            axis.imshow(plt.imread(path), interpolation="antialiased")
    for axis in axes.flat:
        axis.set_axis_off()


def draw_images(images: Sequence[np.ndarray], titles: Sequence[str], is_framed: Sequence[bool] = ()) -> None:
    """Draw up to five RGB ``images`` of 0 to 255 in a row, with a gold frame where ``is_framed``."""
    line_count = max(title.count("\n") + 1 for title in titles)
    _, axes = plt.subplots(1, 5, figsize=(WIDTH, 1.45 + 0.25 * line_count))
    for axis in axes:
        axis.set_axis_off()
    for axis, image, title in zip(axes, images, titles, strict=False):
        axis.imshow(np.asarray(image).astype(np.uint8), interpolation="antialiased")
        axis.set_title(title, fontsize=12)
    for axis, has_frame in zip(axes, is_framed, strict=False):
        if has_frame:
            frame = plt.Rectangle((0, 0), 1, 1, transform=axis.transAxes, fill=False, color=GOLD, lw=5)
            axis.add_artist(frame).set_clip_on(False)


def draw_stage_losses(head_logs: Mapping[str, list[float]], tuning_logs: Mapping[str, list[float]]) -> None:
    """Plot the losses of feature extraction and of fine-tuning side by side, and mark each best epoch."""
    stages = {"feature extraction": head_logs, "fine-tuning": tuning_logs}
    widths = [len(logs["loss"]) + 1 for logs in stages.values()]
    figure, axes = plt.subplots(1, 2, figsize=(WIDTH, 3.4), sharey=True, width_ratios=widths)
    for axis, (title, logs) in zip(axes, stages.items(), strict=True):
        epochs = np.arange(1, len(logs["loss"]) + 1)
        axis.plot(epochs, logs["loss"], "o-", color=BLUE, label="training")
        axis.plot(epochs, logs["val_loss"], "o-", color=ORANGE, label="validation")
        best_index = np.argmin(logs["val_loss"])
        best_point = epochs[best_index], logs["val_loss"][best_index]
        axis.plot(*best_point, "o", ms=15, mfc="none", mec=GOLD, mew=2.5, label="best epoch")
        axis.set(title=title, xlabel="epoch", xlim=(0.5, len(epochs) + 0.5))
        axis.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes[0].set(ylabel="loss", ylim=(0, None))
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)


def draw_similarities(val_similarities: np.ndarray, other_similarities: np.ndarray, threshold: float) -> None:
    """Plot the similarities of the validation images and of unrelated photos, and the ``threshold``."""
    _, axis = plt.subplots(figsize=(WIDTH, 2.4))
    for row, (values, colour) in enumerate([(other_similarities, GREY), (val_similarities, ORANGE)]):
        offsets = np.random.default_rng(0).uniform(-0.25, 0.25, len(values))
        axis.plot(values, row + offsets, "o", color=colour, alpha=0.8)
    axis.axvline(threshold, color="black", ls="--", lw=1.5)
    axis.text(threshold, 1.65, "threshold", ha="center")
    axis.set_yticks([0, 1], ["unrelated", "validation"])
    axis.set(xlabel="similarity to the nearest class mean", ylim=(-0.6, 1.6), xlim=(None, 1))
