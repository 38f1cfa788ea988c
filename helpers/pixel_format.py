"""Which pixels a model takes: the value of white, 1 or 255, and whether the ink is dark or light.

1. What the caller declares wins.
2. Next is the record that ``helpers`` wrote into the model, when it built or trained it.
3. Without one, the first layers imply a value of white, which is checked against labelled images.
4. What none of these settles is refused.
"""

import math
import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from helpers import model_inspection as inspection
from helpers.data import Split, load_mnist
from helpers.model_inspection import Model

import numpy as np
from PIL import Image

# A Keras model holds the record at the end of its name, since any Keras saves and loads that.
RECORD_PATTERN = re.compile(r"_white(1|255)_(light|dark|any)_([0-9a-f]{8})$")
INK_NAMES = {False: "light", True: "dark", None: "any"}

# The usual scalings of pixels from 0 to 255, as the scale and offset of a Rescaling layer.
SCALINGS = {
    "from 0 to 1": (1 / 255, 0.0),
    "from 0 to 255": (1.0, 0.0),
    "from -1 to 1": (1 / 127.5, -1.0),
    "from -0.5 to 0.5": (1 / 255, -0.5),
    "standardized": (1 / 78.57, -0.4242),  # by MNIST's mean and standard deviation
}
SAMPLE_COUNT = 250
MAX_SAMPLE_PIXELS = 4_000_000  # so that a large network on photos is checked in seconds
# The lowest loss at another scaling, relative to the assumed one's. If that is right, it is usually over 1.
LOSS_RATIO_THRESHOLD = 0.9
MIN_LOSS_DIFFERENCE = 0.03  # since a sample without errors has a lower loss at any higher contrast
Z_SCORE_THRESHOLD = 3  # a difference of fewer standard errors may be sampling noise
MAX_DIM_PIXEL = 16  # images with no brighter pixel are on another scale, as scikit-learn's digits are
MIN_REFERENCE_ACCURACY = 0.5  # under this at every scaling, reference images are not of the model's classes

WRAPPER_MESSAGE = (
    "for another scaling, wrap the model with your scale and offset, as in "
    "keras.Sequential([keras.Input(model.input_shape[1:]), keras.layers.Rescaling(1 / 127.5, -1), model])"
)
UNKNOWN_WHITE_MESSAGE = (
    "cannot tell which pixels the model takes, as it starts with no Rescaling and no labels apply; "
    "pass {}; " + WRAPPER_MESSAGE
)


class PixelFormat(NamedTuple):
    white: int
    dark_ink: bool | None  # None if unknown


class OptionSyntax(NamedTuple):
    """How the caller declares a pixel format, for error messages."""

    white: str
    ink: str


PYTHON_SYNTAX = OptionSyntax("white=1 or white=255", "dark_ink=False or dark_ink=True")
ARRAY_SYNTAX = PYTHON_SYNTAX._replace(ink="255 - images")  # for functions that never invert their images


def write_record(model: Model, pixel_format: PixelFormat) -> None:
    """Record the format in the model, with a checksum that voids the record if the weights change."""
    white, dark_ink = pixel_format
    record = f"_white{white}_{INK_NAMES[dark_ink]}_{_compute_checksum(model)}"
    if inspection.is_keras_layer(model):
        model.name = RECORD_PATTERN.sub("", model.name) + record
    else:
        model.pixel_format_record = record


def read_record(model: Model) -> PixelFormat | None:
    """Return the recorded format of the model, or of one that it wraps, if the weights are unchanged."""
    input_scale = 1.0
    for layer in inspection.iterate_input_layers(model):
        is_keras = inspection.is_keras_layer(layer)
        match = RECORD_PATTERN.search(layer.name if is_keras else getattr(layer, "pixel_format_record", ""))
        if match and match[3] == _compute_checksum(model):
            dark_ink = None if match[2] == "any" else match[2] == "dark"
            for white in 1, 255:
                if math.isclose(white * input_scale, int(match[1]), rel_tol=1e-3):
                    return PixelFormat(white, dark_ink)
        if inspection.get_keras_class_name(layer) == "Rescaling":
            if np.any(layer.offset) or np.ndim(layer.scale) > 0:
                return None
            input_scale *= float(layer.scale)
    return None


def _compute_checksum(model: Model) -> str:
    """Cover only the first and last weights, which is fast enough for every training step."""
    weights = inspection.get_weight_variables(model)
    checksum = 0
    for weight in weights[:1] + weights[-1:]:
        checksum = zlib.crc32(weight.numpy().tobytes(), checksum)
    return f"{checksum:08x}"


def detect_dark_ink(images: np.ndarray) -> bool | None:
    """Return whether the background is lighter than the ink, or None if the median and a corner disagree."""
    pixels = images[_sample_indices(images)].astype(float)
    mean = pixels.mean()
    is_median_light = np.median(pixels) > mean
    is_corner_light = pixels.reshape(len(pixels), -1)[:, 0].mean() > mean
    return bool(is_median_light) if is_median_light == is_corner_light else None


def validate_white(white: float | None) -> None:
    if white is not None and (isinstance(white, bool) or white not in {1, 255}):
        raise ValueError(f"white must be 1 or 255, got {white!r}; {WRAPPER_MESSAGE}")


def resolve_white(model: Model, images: np.ndarray, labels: np.ndarray | None, white: float | None) -> int:
    """Return the value of white that the model takes, given validated images and any labels for them."""
    validate_white(white)
    if white is not None:
        return int(white)
    if 0 < images.max() <= MAX_DIM_PIXEL:
        raise ValueError(
            f"images must be from 0 to 255, but their maximum is {images.max():g}; "
            "pass images / images.max() * 255, or white=1 or white=255 if they really are so dim"
        )
    if record := read_record(model):
        return record.white

    white, is_settled = inspection.get_implied_white(model)
    if labels is None:
        digits = _load_digit_sample(images.shape[1:])
        if digits and detect_dark_ink(images):
            digits = Split(255 - digits.images, digits.labels)
        is_settled |= _check_scores(_compute_scores(model, digits, white), MIN_REFERENCE_ACCURACY)
    else:
        indices = _sample_indices(images)
        sample = None if inspection.is_untrained(model) else Split(images[indices], labels[indices])
        is_settled |= _check_scores(_compute_scores(model, sample, white), min_accuracy=0)
        is_settled |= not inspection.starts_with_custom_code(model)  # an untrained model passes
    if not is_settled:
        raise ValueError(UNKNOWN_WHITE_MESSAGE.format(ARRAY_SYNTAX.white))
    return white


def resolve_pixel_format(
    model: Model,
    class_names: Sequence[str],
    white: float | None,
    dark_ink: bool | None,
    *,
    reference: Split | None = None,
    syntax: OptionSyntax = PYTHON_SYNTAX,
) -> PixelFormat:
    """Return the format in which a model takes handwriting. ``reference`` is labelled, in light ink."""
    validate_white(white)
    if record := read_record(model):
        white = white or record.white
        dark_ink = record.dark_ink if dark_ink is None else dark_ink
    if white is not None and dark_ink is not None:
        return PixelFormat(int(white), bool(dark_ink))

    scalings = list(SCALINGS) if white is None else [f"from 0 to {white:g}"]
    inversions = [False, True] if dark_ink is None else [bool(dark_ink)]
    white, is_white_settled = inspection.get_implied_white(model) if white is None else (int(white), True)
    image_size = inspection.get_image_size(model)
    digits = _load_digit_sample((image_size, image_size)) if list(class_names) == list("0123456789") else None
    for sample in reference, digits:
        scores = _compute_scores(model, sample, white, scalings, inversions)
        if _check_scores(scores, MIN_REFERENCE_ACCURACY, syntax):
            return PixelFormat(white, bool(dark_ink))

    problems = [] if is_white_settled else [UNKNOWN_WHITE_MESSAGE.format(syntax.white)]
    if dark_ink is None:
        problems.append(f"cannot tell whether the model takes light or dark ink; pass {syntax.ink}")
    if problems:
        raise ValueError(". Also, ".join(problems))
    return PixelFormat(white, bool(dark_ink))


class Score(NamedTuple):
    """A model's result on a sample in one scaling and ink."""

    input_name: str
    loss: float
    is_correct: np.ndarray
    class_count: int

    def __str__(self) -> str:
        return f"loss {self.loss:.2f} and accuracy {self.is_correct.mean():.0%} on {self.input_name}"

    def exceeds_chance(self) -> bool:
        chance_accuracy = 1 / self.class_count
        standard_error = math.sqrt(chance_accuracy * (1 - chance_accuracy) / len(self.is_correct))
        return bool(self.is_correct.mean() > chance_accuracy + Z_SCORE_THRESHOLD * standard_error)

    def is_clearly_better(self, other: Score) -> bool:
        gained_count = np.sum(self.is_correct & ~other.is_correct)
        lost_count = np.sum(other.is_correct & ~self.is_correct)
        standard_error = math.sqrt(gained_count + lost_count)  # as in McNemar's test
        is_more_accurate = gained_count - lost_count > Z_SCORE_THRESHOLD * standard_error
        loss_to_beat = min(other.loss, math.log(self.class_count))  # which uniform probabilities give
        has_lower_loss = self.loss < min(
            LOSS_RATIO_THRESHOLD * loss_to_beat, loss_to_beat - MIN_LOSS_DIFFERENCE
        )
        return self.exceeds_chance() and bool(is_more_accurate or has_lower_loss)


def _compute_scores(
    model: Model,
    sample: Split | None,
    white: int,
    scalings: Iterable[str] = SCALINGS,
    inversions: Iterable[bool] = (False, True),
) -> list[Score]:
    """Score each scaling and ink, the assumed pair first. Return no scores if the labels do not fit."""
    if sample is None:
        return []
    scalings = sorted(scalings, key=lambda scaling: scaling != f"from 0 to {white}")
    scores = []
    for is_inverted, scaling in product(inversions, scalings):
        scale, offset = SCALINGS[scaling]
        images = 255.0 - sample.images if is_inverted else sample.images
        outputs = inspection.run_model(model, images * scale + offset, white=255)
        if outputs.ndim != 2 or outputs.shape[1] <= max(1, sample.labels.max()):
            return []
        logits = inspection.recover_logits(outputs)
        with np.errstate(invalid="ignore"):  # a diverged model gives NaN, which fails every comparison
            losses = np.logaddexp.reduce(logits, axis=1) - logits[np.arange(len(logits)), sample.labels]
        input_name = f"inverted pixels {scaling}" if is_inverted else f"pixels {scaling}"
        is_correct = logits.argmax(axis=1) == sample.labels
        scores.append(Score(input_name, losses.mean(), is_correct, class_count=logits.shape[1]))
    return scores


def _check_scores(scores: list[Score], min_accuracy: float, syntax: OptionSyntax = ARRAY_SYNTAX) -> bool:
    """Return whether the labels apply to the model. If so, raise ValueError unless the first score holds."""
    if not any(score.exceeds_chance() and score.is_correct.mean() > min_accuracy for score in scores):
        return False
    assumed, *alternatives = scores
    better_scores = [score for score in alternatives if score.is_clearly_better(assumed)]
    if better_scores:  # the lowest loss may be at a wrong scaling too, so the message does not choose
        best = min(better_scores, key=lambda score: score.loss)
        raise ValueError(
            f"the model has {assumed}, but {best}; to declare what it was trained on, pass {syntax.white}; "
            f"for its ink, pass {syntax.ink}; {WRAPPER_MESSAGE}"
        )
    return True


def _sample_indices(images: np.ndarray) -> np.ndarray:
    sample_count = min(SAMPLE_COUNT, math.ceil(MAX_SAMPLE_PIXELS / images[0].size))
    return np.random.default_rng(0).permutation(len(images))[:sample_count]


@cache
def _load_digit_sample(image_shape: tuple[int, ...]) -> Split | None:
    """Return some of MNIST's digits in this shape, or None unless it is square and grey."""
    image_size = math.isqrt(math.prod(image_shape))
    if image_shape not in {(image_size, image_size), (image_size**2,)}:
        return None
    images, labels = load_mnist().validation
    resized = [Image.fromarray(image).resize((image_size, image_size)) for image in images[:SAMPLE_COUNT]]
    return Split(np.array(resized).reshape(-1, *image_shape), labels[:SAMPLE_COUNT])
