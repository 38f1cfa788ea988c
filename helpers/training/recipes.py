"""The recipes that Better and faster uses, and that Faster still explains."""

import math
import sys
from functools import partial
from typing import NamedTuple

from helpers.data import Split, load_mnist
from helpers.data.arrays import add_channel_axis, validate_split
from helpers.models import strided_cnn
from helpers.pixel_format import PixelFormat, detect_dark_ink, write_record
from helpers.progress import progress
from helpers.training.ensemble import merge_ensemble
from helpers.training.ensemble_member import EnsembleMember
from helpers.training.underfitting import (
    CHECK_STEP_FRACTION,
    LEARNING_RATE_MULTIPLIER,
    MAX_ADAPTIVE_EPOCHS,
    STEP_MULTIPLIER,
    is_underfitting,
)

import keras
import numpy as np

WARMUP_FRACTION = 0.1  # of the steps
STEPS_PER_EXECUTION = 10  # in one graph call; between calls, Python updates the bar and handles an interrupt
MNIST_IMAGE_COUNT = 60_000  # the number of images that the recipes' steps were chosen for
MIN_STEPS = 200  # even a very small data set needs about this many
# The largest side, by the number of channels. The first kernel grows with the side, and on a CPU its gradient
# is over 20 times slower from a side of 72. At the next kernel size, a step takes over 3 s on two cores.
MAX_IMAGE_SIZES = {1: 143, 3: 71}


class Recipe(NamedTuple):
    """What varies between recipes: ``width``, ``deep``, ``steps``, ``batch_size`` and ``distortion``.

    With several ``members``, that many networks are each trained, and are merged into one wide network.
    """

    width: int
    deep: bool
    steps: int
    batch_size: int
    distortion: float
    members: int = 1


RECIPES = {
    "quick": Recipe(width=16, deep=False, steps=280, batch_size=256, distortion=0.0),
    "good": Recipe(width=16, deep=True, steps=650, batch_size=256, distortion=0.14),
    "best": Recipe(width=32, deep=True, steps=1200, batch_size=256, distortion=0.15, members=3),
}


def compute_learning_rate_scales(step_count: int) -> np.ndarray:
    """Return each step's fraction of the peak learning rate: smoothly up from 0 to 1, and then down again."""
    completed_fraction = (np.arange(step_count, dtype="float32") + 0.5) / step_count
    warmup = completed_fraction / WARMUP_FRACTION
    decay = (1 - completed_fraction) / (1 - WARMUP_FRACTION)
    return np.sin(np.pi / 2 * np.minimum(warmup, decay)) ** 2


class TrainingRun:
    """The training of a recipe's members. They alternate, so an interrupt leaves them at the same step."""

    def __init__(self, members: list[EnsembleMember], step_count: int) -> None:
        self.members = members
        self.learning_rate_scales = compute_learning_rate_scales(step_count)
        self.step = 0

    @property
    def step_count(self) -> int:
        return len(self.learning_rate_scales)

    def train(self, check_step: int | None) -> None:
        """Run all the steps, and extend the training if the network underfits at step ``check_step``."""
        first_member = self.members[0]  # the members learn alike, so one represents all
        should_extend = False
        for step in progress(range(self.step_count)):
            should_extend = step == check_step and is_underfitting(first_member.model, first_member.split)
            if should_extend:
                break  # which closes this bar, whose total is about to change
            self._run_step(step)
        if should_extend:
            self._extend_training()

    def _extend_training(self) -> None:
        self.learning_rate_scales = LEARNING_RATE_MULTIPLIER * compute_learning_rate_scales(
            round(STEP_MULTIPLIER * self.step_count)
        )
        for member in self.members:
            member.replace_distortion_with_shifts()
        for step in progress(range(self.step + 1, self.step_count), "training for longer"):
            self._run_step(step)

    def _run_step(self, step: int) -> None:
        self.step = step
        if step % STEPS_PER_EXECUTION == 0:
            for member in self.members:
                member.run_steps(self.learning_rate_scales[step : step + STEPS_PER_EXECUTION])


def follow_recipe(recipe: Recipe, split: Split, seed: int, *, adapt: bool = False) -> keras.Model:
    """Train a new ``strided_cnn`` on the split. Sets the global random seed.

    Logit adjustment compensates for a class with few images.
    With ``adapt``, a run that underfits replaces its distortion with shifts of a pixel, and takes more and
    larger steps. A run of over ten epochs, as on a small set, always keeps its distortion.
    An interrupt ends the training early, reports that, and returns the model as it then is.
    """
    images, labels = validate_split(split)
    _validate_recipe(recipe, Split(images, labels))
    split = Split(add_channel_axis(images), labels)
    _, image_size, _, channel_count = split.images.shape
    class_count = int(labels.max()) + 1
    build_network = partial(
        strided_cnn, deep=recipe.deep, side=image_size, classes=class_count, channels=channel_count
    )

    keras.utils.set_random_seed(seed)
    rng = np.random.default_rng(seed)
    models = [build_network(recipe.width) for _ in range(recipe.members)]
    members = [EnsembleMember(model, split, recipe.batch_size, recipe.distortion, rng) for model in models]
    run = TrainingRun(members, recipe.steps)
    try:
        run.train(check_step=_compute_check_step(recipe, len(labels)) if adapt else None)
    except KeyboardInterrupt:
        sys.stderr.write(
            f"Interrupted at step {run.step:,} of {run.step_count:,}; the model is partly trained.\n"
        )

    model = models[0]
    if len(models) > 1:
        model = merge_ensemble(models, build_network(recipe.width * len(models)))
    write_record(model, PixelFormat(white=1, dark_ink=detect_dark_ink(images)))
    return model


def _compute_check_step(recipe: Recipe, image_count: int) -> int | None:
    """Return a step between two graph calls, or None if there is no distortion that might be dropped."""
    epoch_count = recipe.steps * recipe.batch_size / image_count
    if recipe.distortion == 0 or epoch_count > MAX_ADAPTIVE_EPOCHS:
        return None
    execution_count = math.ceil(CHECK_STEP_FRACTION * recipe.steps / STEPS_PER_EXECUTION)
    return execution_count * STEPS_PER_EXECUTION


def _validate_recipe(recipe: Recipe, split: Split) -> None:
    shape = split.images.shape
    if len(shape) < 3 or shape[1] != shape[2]:
        raise ValueError(f"split.images must be square, N×side×side or N×side×side×3, got shape {shape}")
    max_image_size = MAX_IMAGE_SIZES[add_channel_axis(split.images).shape[3]]
    if shape[1] > max_image_size:
        raise ValueError(
            f"split.images must have a side of at most {max_image_size} pixels, got shape {shape}; read them "
            "at a smaller size, or for photos use a pretrained network, as in the chapter Your images"
        )
    if len(np.unique(split.labels)) < 2:
        raise ValueError(f"split.labels must hold at least two classes, got {np.unique(split.labels)}")
    if recipe.members > 1 and recipe.width % 2 == 1:
        raise ValueError(f"with members={recipe.members}, recipe.width must be even, got {recipe.width}")


def train_recipe(name: str, seed: int = 0, split: Split | None = None) -> keras.Model:
    """Train ``"quick"``, ``"good"`` or ``"best"`` from scratch, on ``split`` or on MNIST's 60,000 digits.

    The model takes float32 N×side×side×1, or ×3 for colour, in [0, 1]. It gives a logit for each label from
    0 to the highest. The side may be up to 143 pixels, or 71 in colour.
    The number of steps follows the square root of the number of images, and is at least 200.
    The recipe adapts to the data, as ``follow_recipe`` does with ``adapt``.
    """
    if name not in RECIPES:
        raise ValueError(f"name must be one of {', '.join(RECIPES)}, got {name!r}")
    if split is None:
        split = _load_full_training_set()
    _, labels = validate_split(split)
    recipe = RECIPES[name]
    step_count = round(recipe.steps * (len(labels) / MNIST_IMAGE_COUNT) ** 0.5)
    return follow_recipe(recipe._replace(steps=max(step_count, MIN_STEPS)), split, seed, adapt=True)


def _load_full_training_set() -> Split:
    train, validation, _ = load_mnist()
    images = np.concatenate([validation.images, train.images])
    labels = np.concatenate([validation.labels, train.labels])
    return Split(images, labels)
