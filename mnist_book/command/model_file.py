"""Loading a reader's ``.keras`` file in safe mode, or naming the reason why it cannot be loaded."""

import json
import os
import re
import zipfile
from pathlib import Path

from helpers.model_inspection import KerasModel
from helpers.quiet import quietly
from mnist_book.command.tensorflow_activations import read_tensorflow_activations

HDF5_SIGNATURE = b"\x89HDF"
RESAVE_MESSAGE = "rebuild the model here, load its weights, and write it with model.save('NAME.keras')"


def load_keras_file(path: Path) -> KerasModel:
    """Return the model, uncompiled. What can be refused without importing Keras is refused first."""
    with path.open("rb") as file:
        if path.suffix != ".keras":  # safe mode does not cover the older formats
            raise ValueError("is not a .keras file; write one with model.save('NAME.keras')")
        if file.read(len(HDF5_SIGNATURE)) == HDF5_SIGNATURE:
            raise ValueError(
                f"is an HDF5 file, as Keras 2 wrote, and not a Keras 3 archive; {RESAVE_MESSAGE}"
            )
        if not zipfile.is_zipfile(file):
            raise ValueError("is damaged or truncated, or is not a Keras model")

    # A few images need no GPU, and stderr is reserved for the files that cannot be read.
    os.environ.update(TF_CPP_MIN_LOG_LEVEL="3", CUDA_VISIBLE_DEVICES="-1")
    with quietly():
        import keras

    try:
        keras_names = read_tensorflow_activations(path)
        custom_objects = {name: keras.activations.get(keras_name) for name, keras_name in keras_names.items()}
        with quietly():
            return keras.saving.load_model(path.absolute(), custom_objects, compile=False, safe_mode=True)
    except Exception as error:  # a damaged archive may fail in any way
        raise ValueError(_describe_error(str(error), _read_keras_version(path), keras.__version__)) from error


def _read_keras_version(path: Path) -> str | None:
    try:
        with zipfile.ZipFile(path) as archive:
            version = json.loads(archive.read("metadata.json"))["keras_version"]
        return re.findall(r"^\d{1,4}\.\d{1,4}\.\d{1,4}", version)[0]
    except Exception:  # likewise
        return None


def _parse_version(version: str) -> list[int]:
    return [int(number) for number in version.split(".")[:2]]


def _describe_error(message: str, saved_version: str | None, installed_version: str) -> str:
    if saved_version and _parse_version(saved_version) < [3]:
        return f"was saved by Keras {saved_version}, and Keras 3 cannot load it; {RESAVE_MESSAGE}"
    if function := re.search(r"Could not locate function '([\w.>]+)'", message):
        cause = f"uses the function {function[1]}, which is not Keras's; name an activation, such as 'relu'"
    elif "safe_mode" in message or "Could not locate" in message:
        cause = "holds custom code, such as a Lambda or a custom layer; use only Keras's layers"
    else:
        cause = ""
    if saved_version and _parse_version(saved_version) > _parse_version(installed_version):
        advice = f"save it with keras=={installed_version}"
        newer = f"was saved by Keras {saved_version}, which is newer than {installed_version}; {advice}"
        return f"{newer}. It may also be that it {cause}" if cause else newer
    return cause or "is damaged, or is not a Keras model"
