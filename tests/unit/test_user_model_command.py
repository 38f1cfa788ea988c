"""``mnist-book read --model`` and ``share``: the model file, its class names and its pixel format."""

import json
import os
import re
import shlex
import sys
import zipfile
from pathlib import Path

from helpers.data import load_mnist, scale
from helpers.models import load_pretrained
from helpers.training import make_step
from mnist_book.command import main
from mnist_book.command.class_names import parse_classes
from tests.synthetic_images import render_digits, simulate_photo

import keras
import numpy as np
import pytest
from keras import layers
from PIL import Image

READ = ["read", "row.png", "--model", "model.keras"]
SHARE = ["share", "model.keras"]


@pytest.fixture(autouse=True)
def run_command(tmp_path, monkeypatch, capsys):
    """Return a function that runs the command in a directory with a photo of 101, and returns its output."""
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.chdir(tmp_path)
    simulate_photo(render_digits("101")).save("row.png")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["mnist-book", *arguments])
        return main(), *capsys.readouterr()

    return run


def save_ink_counter(*first_layers, activation=None, shape=(40, 40, 1)):
    """Save a model that tells a 1 from a 0 by the amount of ink, and so fails on wrongly scaled pixels."""
    model = keras.Sequential(
        [keras.Input(shape), *first_layers, layers.Flatten(), layers.Dense(2, activation)]
    )
    kernel = np.tile([0.0, 0.05], (np.prod(shape), 1))
    model.set_weights([kernel, np.array([0, -10.0])])
    model.save("model.keras")


def test_digit_model_of_dark_ink_is_refused_until_ink_is_declared(run_command):
    model = load_pretrained()
    model.name = "sequential"  # as a file with no record has
    model.save("model.keras")
    status, output, errors = run_command(*READ)
    assert (status, output.split("\t")[1], errors) == (0, "101", "")

    # The same network for 1 - x, whose first convolution differs by a constant.
    kernel, *other_weights = model.get_weights()
    other_weights[2] = other_weights[2] - kernel.sum(axis=(0, 1, 2))
    model.set_weights([-kernel, *other_weights])
    model.save("model.keras")
    status, output, errors = run_command(*READ)
    assert (status, output) == (1, "")
    assert "on inverted pixels" in errors and "--ink light or --ink dark" in errors
    assert run_command(*READ, "--ink", "dark")[1].split("\t")[1] == "101"


@pytest.mark.parametrize("command", [READ, SHARE], ids=["read", "share"])
def test_unknown_format_is_refused_until_declared(run_command, command):
    save_ink_counter()
    status, output, errors = run_command(*command)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert "--white 1 or --white 255" in errors and "--ink light or --ink dark" in errors
    assert run_command(*command, "--ink", "light", "--white", "1")[::2] == (0, "")


def test_equivalent_models_give_same_output(run_command):
    outputs = set()
    for first_layers, options, flags in [
        ([], {}, ["--white", "1"]),
        ([], {"activation": "softmax"}, ["--white", "1"]),
        ([layers.Rescaling(1 / 255)], {}, []),
        ([], {"shape": (1600,)}, ["--white", "1"]),
    ]:
        save_ink_counter(*first_layers, **options)
        outputs.add(run_command(*READ, "--classes", 'bar, "ring, or 0"', "--ink", "light", *flags)[1])
    (output,) = outputs
    assert output.split("\t")[1] == "bar ring, or 0 bar"


def test_parse_classes_takes_list_file_or_directory():
    Path("names.txt").write_text("A\r\n가 나\r\n\r\n", encoding="utf-8-sig")
    for name in "A", "가 나", ".hidden":
        Path("samples", name).mkdir(parents=True)
    for classes in "A, 가 나", "names.txt", "samples":
        assert parse_classes(classes) == ["A", "가 나"]
    with pytest.raises(ValueError, match="empty"):
        parse_classes("a,,b")


def save_samples_and_model(class_names):
    """Save 0s and 1s in class directories with no order file, and a model trained on them in that order."""
    images, labels = load_mnist().validation
    images, labels = images[labels < 2][:60], labels[labels < 2][:60]
    for index, (image, label) in enumerate(zip(images, labels, strict=True)):
        Path("samples", class_names[label]).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(Path("samples", class_names[label], f"{index}.png"))
    model = keras.Sequential([keras.Input((28, 28, 1)), layers.Flatten(), layers.Dense(2)])
    train_step = make_step(model, keras.optimizers.SGD(0.5))
    for _ in range(20):
        train_step(scale(images), labels)
    model.save("model.keras")
    return model


@pytest.mark.parametrize("command", [READ, SHARE], ids=["read", "share"])
def test_directory_order_that_predictions_contradict_is_refused(run_command, command):
    save_samples_and_model(["ring, or 0", "bar"])
    status, output, errors = run_command(*command, "--classes", "samples")
    assert (status, output) == (1, "")
    suggested_option = shlex.split(errors.split("pass ")[-1])
    assert run_command(*READ, *suggested_option)[1].split("\t")[1] == "bar ring, or 0 bar"


def test_directory_images_check_format_of_model_without_record(run_command):
    model = save_samples_and_model(["circle", "line"])
    model.name = "sequential"
    model.save("model.keras")
    assert run_command(*READ, "--classes", "circle,line")[0] == 1
    assert run_command(*READ, "--classes", "samples")[1].split("\t")[1] == "line circle line"

    kernel, bias = model.get_weights()
    model.set_weights([kernel / 255, bias])
    model.save("model.keras")
    assert "but loss" in run_command(*READ, "--classes", "samples")[2]


def remove_weights(path, keras_version=keras.__version__):
    with zipfile.ZipFile(path) as archive:
        config = archive.read("config.json")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("config.json", config)
        archive.writestr("metadata.json", json.dumps({"keras_version": keras_version}))


INVALID_MODELS = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-200]),
    "is damaged": remove_weights,
    "saved by Keras 2.15.0": lambda path: remove_weights(path, "2.15.0"),
    "Keras 3.100.0, which is newer": lambda path: remove_weights(path, "3.100.0"),
    "HDF5 file, as Keras 2 wrote": lambda path: path.write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(100)),
    "No such file": lambda path: path.unlink(),
    "square grey image": lambda path: save_ink_counter(shape=(28, 28, 3)),
    "custom code": lambda path: save_ink_counter(layers.Lambda(lambda x: x + 1)),
    "2 classes, but 3 class names": lambda path: None,
}


@pytest.mark.parametrize("cause", INVALID_MODELS)
def test_invalid_model_gets_one_error_line(run_command, cause):
    save_ink_counter()
    INVALID_MODELS[cause](Path("model.keras"))
    for command in ["read", "row.png", *READ[1:]], SHARE:
        status, output, errors = run_command(*command, "--classes", "a,b,c")
        assert re.fullmatch(f"mnist-book: model.keras: .*{cause}.*\n", errors)
        assert (status, output, list(Path().glob("*.html"))) == (1, "", [])
