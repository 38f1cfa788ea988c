"""On a GPU, ``fit`` compiles with XLA. Each kind of model on the main path trains with it, or opts out."""

import re

from helpers.data import load_mnist
from helpers.models import load_pretrained
from tests.book.test_notebooks import MAIN_PATH, get_cells

import keras
import numpy as np
import pytest
from keras import layers

IMAGES, LABELS = (array[:8] for array in load_mnist().validation)
ROWS = IMAGES[:, 14].astype(np.float32)
CROSS_ENTROPY = keras.losses.SparseCategoricalCrossentropy(from_logits=True)


def build_sequential(*body):
    return keras.Sequential([keras.Input((28, 28, 1)), layers.Rescaling(1 / 255), *body])


def build_dense():
    hidden = layers.Dense(8, activation="relu", kernel_regularizer=keras.regularizers.L2())
    return build_sequential(layers.Flatten(), hidden, layers.Dropout(0.4), layers.Dense(10))


def build_cnn(*augmentation):
    block = layers.Conv2D(4, 5), layers.MaxPooling2D(), layers.BatchNormalization(), layers.ReLU()
    return build_sequential(*augmentation, *block, layers.Flatten(), layers.Dense(10))


def build_residual():
    inputs = keras.Input((28, 28, 1))
    pixels = layers.Rescaling(1 / 255)(inputs)
    block = layers.Add()([pixels, layers.Conv2D(1, 3, padding="same")(pixels)])
    return keras.Model(inputs, layers.Dense(10)(layers.Flatten()(block)))


def build_frozen_backbone():
    backbone = keras.Sequential(load_pretrained().layers[:-1])
    backbone.trainable = False
    return build_sequential(backbone, layers.Dense(10))


def build_photo_classifier():
    head = layers.GlobalAveragePooling2D(), layers.Dense(10), layers.Softmax()
    return build_sequential(layers.RandomFlip(), layers.Resizing(14, 14), layers.Conv2D(4, 3), *head)


def build_autoencoder():
    encoder = layers.Flatten(), layers.Identity(), layers.Dense(2)
    return build_sequential(*encoder, layers.Dense(784, activation="sigmoid"), layers.Reshape((28, 28)))


def build_binary_classifier():
    normalization = layers.Normalization()
    normalization.adapt(ROWS + np.arange(8)[:, None])
    return keras.Sequential([keras.Input((28,)), normalization, layers.Dense(1, activation="sigmoid")])


def build_transformer():
    namespace = {"layers": layers, "keras": keras}
    (source,) = (cell.source for cell in get_cells("where-next") if "class PositionEmbedding" in cell.source)
    exec(source, namespace)
    return namespace["build_transformer"]()


def build_optimizer():
    schedule = keras.optimizers.schedules.CosineDecay(0.001, 10, warmup_target=0.01, warmup_steps=1)
    return keras.optimizers.AdamW(schedule)


def compute_smoothed_loss(labels, logits):
    targets = keras.ops.one_hot(keras.ops.cast(labels, "int32"), 10)
    return keras.losses.categorical_crossentropy(targets, logits, from_logits=True, label_smoothing=0.1)


# For each kind: its builder, and the arguments of compile and of fit that differ from the usual ones.
KINDS = {
    "dense": (build_dense, {"optimizer": "sgd"}, {"class_weight": dict.fromkeys(range(10), 2.0)}),
    "cnn": (build_cnn, {"loss": compute_smoothed_loss}, {}),
    "residual": (build_residual, {}, {}),
    "frozen backbone": (build_frozen_backbone, {"optimizer": "adam"}, {}),
    "photo": (build_photo_classifier, {"loss": "sparse_categorical_crossentropy"}, {}),
    "autoencoder": (build_autoencoder, {"loss": "mse"}, {"y": IMAGES / 255}),
    "binary": (build_binary_classifier, {"loss": "binary_crossentropy"}, {"x": ROWS, "y": LABELS % 2}),
    "transformer": (build_transformer, {}, {}),
}
AUGMENTATION = {
    "RandomRotation": (0.1,),
    "RandomZoom": (0.1,),
    "RandomTranslation": (0.1, 0.1),
}


@pytest.mark.parametrize("kind", KINDS)
def test_model_trains_under_xla(kind):
    build_model, compile_arguments, fit_arguments = KINDS[kind]
    keras.utils.set_random_seed(0)
    model = build_model()
    before = [weight.numpy() for weight in model.trainable_weights]
    defaults = {"optimizer": build_optimizer(), "loss": CROSS_ENTROPY}
    model.compile(**defaults | compile_arguments, jit_compile=True)
    history = model.fit(**{"x": IMAGES, "y": LABELS} | fit_arguments, verbose=0)
    assert model.jit_compile
    assert np.isfinite(history.history["loss"]).all()
    assert not np.array_equal(before[0], model.trainable_weights[0].numpy())


@pytest.mark.parametrize("name", AUGMENTATION)
def test_keras_turns_xla_off_for_an_augmentation_layer(name):
    model = build_cnn(keras.Sequential([getattr(layers, name)(*AUGMENTATION[name])]))
    with pytest.warns(UserWarning, match="doesn't support `jit_compile=True`"):
        model.compile("adam", CROSS_ENTROPY, jit_compile=True)
    assert not model.jit_compile


def test_model_kinds_cover_every_layer_of_main_path():
    code = "\n".join(cell.source for name in MAIN_PATH for cell in get_cells(name))
    used = set(re.findall(r"\blayers\.([A-Z]\w+)\(", code))
    models = [build_model() for build_model, *_ in KINDS.values()]
    covered = {type(layer).__name__ for model in models for layer in model.layers}
    assert "Conv2D" in used
    assert used - covered - set(AUGMENTATION) == set()
