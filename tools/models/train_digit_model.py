"""Train the shipped digit model and overwrite its file: ``python -m tools.models.train_digit_model``.

It is trained on digits first, and then with outlier exposure: the target for a non-digit is uniform.
In that phase an auxiliary head, which is not shipped, classifies each outlier from the same features.
Without it the features of all unfamiliar shapes would collapse, and transfer poorly in fine-tuning.
"""

from helpers.data import Split, load_mnist
from helpers.models import PRETRAINED_PATH, compact_cnn
from helpers.progress import progress
from helpers.scoring import accuracy, predict
from helpers.training import FusedAdam, distort
from helpers.training.distortion import vary_stroke_width
from helpers.training.ensemble_member import EnsembleMember
from helpers.training.recipes import TrainingRun, compute_learning_rate_scales
from helpers.training.sampler import Sampler
from helpers.training.sprint import (
    ADAM_LEARNING_RATE,
    LABEL_SMOOTHING,
    MUON_LEARNING_RATE,
    STROKE_VARIATION_FACTOR,
    MuonAndAdam,
    call_with_fused_ops,
)
from tools.models.synthetic import pad
from tools.models.synthetic.sampling import sample_choice

import keras
import numpy as np
import tensorflow as tf
from scipy import optimize, special

SEED = 0
# The numbers of synthetic images.
RARE_DIGIT_COUNT = 2000
COMMON_DIGIT_COUNT = 8000
OUTLIER_COUNT = 25_000
AUXILIARY_CLASSES = [*range(10), *pad.OUTLIER_WEIGHTS]

BATCH_SIZE = 256
DIGIT_DISTORTION = 0.15
DIGIT_STEP_COUNT = 1400
# For the outlier exposure phase.
OUTLIER_STEP_COUNT = 2000
OUTLIER_DISTORTION = 0.12
LEARNING_RATE_MULTIPLIER = 0.3  # applied to the recipes' learning rates
OUTLIER_LOSS_WEIGHT = 0.12  # in the digit head's loss, where a digit has weight 1
AUXILIARY_LOSS_WEIGHT = 0.3


def build_training_set(mnist_split: Split) -> Split:
    """Return ``mnist_split`` plus the synthetic images, labelled with indices into ``AUXILIARY_CLASSES``."""
    rng = np.random.default_rng(SEED)
    rare_digits = np.resize(list(pad.RARE_DIGIT_TEMPLATES), RARE_DIGIT_COUNT).tolist()
    common_digits = np.resize(range(10), COMMON_DIGIT_COUNT).tolist()
    outlier_classes = [sample_choice(rng, pad.OUTLIER_WEIGHTS) for _ in range(OUTLIER_COUNT)]
    images = [pad.generate_rare_digit(rng, digit) for digit in rare_digits]
    images += [pad.generate_common_digit(rng, digit) for digit in common_digits]
    images += [pad.generate_outlier(rng, outlier_class) for outlier_class in outlier_classes]
    labels = [AUXILIARY_CLASSES.index(label) for label in rare_digits + common_digits + outlier_classes]
    return Split(np.concatenate([mnist_split.images, images]), np.concatenate([mnist_split.labels, labels]))


def train_on_digits(split: Split) -> keras.Sequential:
    """Train a new model on the digits of ``split``, with the recipes' training loop."""
    is_digit = split.labels < 10
    digit_split = Split(split.images[is_digit, ..., np.newaxis], split.labels[is_digit].astype(np.int32))
    keras.utils.set_random_seed(SEED)
    model = compact_cnn(32, deep=True)
    member = EnsembleMember(model, digit_split, BATCH_SIZE, DIGIT_DISTORTION, np.random.default_rng(SEED))
    TrainingRun([member], DIGIT_STEP_COUNT).train(check_step=None)
    return model


def compute_loss(digit_logits: tf.Tensor, auxiliary_logits: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
    def compute_cross_entropy(logits: tf.Tensor, smoothing: float) -> tf.Tensor:
        class_count = logits.shape[1]
        targets = tf.one_hot(labels, class_count) * (1 - smoothing) + smoothing / class_count
        return tf.nn.softmax_cross_entropy_with_logits(targets, logits)

    digit_loss = compute_cross_entropy(digit_logits, smoothing=0)
    outlier_loss = OUTLIER_LOSS_WEIGHT * compute_cross_entropy(digit_logits, smoothing=1)
    auxiliary_loss = AUXILIARY_LOSS_WEIGHT * compute_cross_entropy(auxiliary_logits, LABEL_SMOOTHING)
    return tf.reduce_mean(tf.where(labels < 10, digit_loss, outlier_loss) + auxiliary_loss)


def apply_random_blur(images: tf.Tensor) -> tf.Tensor:
    """Slightly blur a third of ``images``, or any blurred digit would be classified as an outlier."""
    strengths = tf.nn.relu(tf.random.uniform([len(images), 1, 1, 1], -2, 1))
    return images + strengths * (tf.nn.avg_pool2d(images, 3, 1, "SAME") - images)


def train_with_outliers(model: keras.Sequential, split: Split) -> None:
    keras.utils.set_random_seed(SEED)
    backbone, digit_head = keras.Sequential(model.layers[:-1]), model.layers[-1]
    auxiliary_head = keras.layers.Dense(len(AUXILIARY_CLASSES), kernel_initializer="zeros")
    auxiliary_head.build((BATCH_SIZE, digit_head.kernel.shape[0]))
    optimizer = MuonAndAdam(
        model, LEARNING_RATE_MULTIPLIER * MUON_LEARNING_RATE, LEARNING_RATE_MULTIPLIER * ADAM_LEARNING_RATE
    )
    auxiliary_optimizer = FusedAdam(ADAM_LEARNING_RATE)
    auxiliary_optimizer.build(auxiliary_head.trainable_weights)

    @tf.function
    def train_step(images: tf.Tensor, labels: tf.Tensor, learning_rate_scale: tf.Tensor) -> tf.Tensor:
        """Return each image's uncertainty, which is its weight in importance sampling."""
        images = apply_random_blur(distort(images / 255, OUTLIER_DISTORTION))
        images = vary_stroke_width(images, STROKE_VARIATION_FACTOR * DIGIT_DISTORTION)
        with tf.GradientTape() as tape:
            features = call_with_fused_ops(backbone, images)
            digit_logits = digit_head(features)
            loss = compute_loss(digit_logits, auxiliary_head(features), labels)
        weight_groups = [optimizer.weights, auxiliary_head.trainable_weights]
        gradients, auxiliary_gradients = tape.gradient(loss, weight_groups)
        optimizer.apply(gradients, learning_rate_scale)
        auxiliary_optimizer.apply(auxiliary_gradients)
        confidence = tf.reduce_max(tf.nn.softmax(digit_logits), axis=1)
        return tf.where(labels < 10, LABEL_SMOOTHING + 4 * (1 - confidence), confidence - 0.1)

    sampler = Sampler(len(split.labels), np.random.default_rng(SEED))
    for learning_rate_scale in progress(compute_learning_rate_scales(OUTLIER_STEP_COUNT)):
        indices = sampler.take(BATCH_SIZE)
        images = split.images[indices, ..., np.newaxis].astype(np.float32)
        labels = split.labels[indices]
        sampler.uncertainties[indices] = train_step(images, labels, tf.constant(learning_rate_scale))


def calibrate_temperature(model: keras.Model, validation: Split) -> float:
    """Divide the last layer's weights by the temperature that minimizes validation loss, and return it."""
    logits = predict(model, validation.images)
    is_true_class = np.eye(10, dtype=bool)[validation.labels]
    optimum = optimize.minimize_scalar(
        lambda temperature: -special.log_softmax(logits / temperature, 1)[is_true_class].mean(),
        bounds=(0.1, 2),
    )
    model.layers[-1].set_weights([weights / optimum.x for weights in model.layers[-1].get_weights()])
    return optimum.x


def main() -> None:
    # The validation split is held out, so that later chapters can still use it for model selection.
    mnist = load_mnist()
    training_set = build_training_set(mnist.train)
    model = train_on_digits(training_set)
    calibrate_temperature(model, mnist.validation)  # since the next phase has no label smoothing
    train_with_outliers(model, training_set)
    temperature = calibrate_temperature(model, mnist.validation)
    model.save(PRETRAINED_PATH)
    print(f"validation accuracy {accuracy(model, mnist.validation):.2%}, temperature {temperature:.2f}")
    print(f"{PRETRAINED_PATH.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
