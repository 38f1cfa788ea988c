"""The training loop that Softmax regression writes out by hand."""

import math
import sys
from dataclasses import dataclass, field

from helpers.data import Split, batches
from helpers.data.arrays import validate_output_shape, validate_split
from helpers.model_inspection import run_model, validate_batch_shape
from helpers.pixel_format import resolve_white
from helpers.progress import progress
from helpers.scoring import accuracy
from helpers.training.step import make_step

import keras
import tensorflow as tf


@dataclass
class History:
    """The batch loss at every step, and the validation accuracy by the step at which it was measured."""

    losses: list[float] = field(default_factory=list)
    validation: dict[int, float] = field(default_factory=dict)


def train(
    model: tf.Module,
    optimizer: keras.optimizers.Optimizer,
    split: Split,
    *,
    steps: int,
    batch_size: int,
    validation: Split | None = None,
    every: int = 500,
    seed: int = 0,
    white: float | None = None,
) -> History:
    """Train the model in place. Evaluate it on ``validation`` after each ``every`` steps, and at the end.

    If the loss becomes NaN or infinite, it reports that at once. ``white`` is as for ``accuracy``.
    The model keeps a record of that scaling and of the images' ink, so that later calls need neither.

    Raises:
        ValueError: before any step, if the model, the images and the labels are incompatible.
    """
    _validate_compatible(model, split)
    if validation is not None:
        _validate_compatible(model, validation)
    white = resolve_white(model, *validate_split(split), white)

    train_step = make_step(model, optimizer, white=white)
    batch_iterator = batches(split, batch_size, seed)
    history = History()
    has_diverged = False
    for step_number in progress(range(1, steps + 1)):
        images, labels = next(batch_iterator)
        loss = float(train_step(images, labels))
        history.losses.append(loss)
        if not math.isfinite(loss) and not has_diverged:
            has_diverged = True
            sys.stderr.write(
                f"The loss became {loss} at step {step_number:,}, so training has diverged. "
                "Train a new model with a lower learning rate.\n"
            )
        is_validation_step = step_number % every == 0 or step_number == steps
        if validation is not None and is_validation_step:
            history.validation[step_number] = accuracy(model, validation, white=white)
    return history


def _validate_compatible(model: tf.Module, split: Split) -> None:
    images, labels = validate_split(split)
    validate_batch_shape(model, images.shape)
    validate_output_shape(run_model(model, images[:1], white=1).shape, labels)


class ProgressBar(keras.callbacks.Callback):
    """The book's progress bar for ``model.fit(..., verbose=0, callbacks=[ProgressBar()])``."""

    def on_train_begin(self, logs: dict | None = None) -> None:
        ticks_per_epoch = self.params["steps"] or 1  # a data set of unknown length gets only one
        self.ticks = iter(progress(range(self.params["epochs"] * ticks_per_epoch)))
        next(self.ticks)  # the bar counts a tick when the next one is requested

    def on_train_batch_end(self, batch: int, logs: dict | None = None) -> None:
        if self.params["steps"]:
            next(self.ticks, None)

    def on_epoch_end(self, epoch: int, logs: dict | None = None) -> None:
        if not self.params["steps"]:
            next(self.ticks, None)

    def on_train_end(self, logs: dict | None = None) -> None:
        del self.ticks  # which closes the bar of a run that stopped early
