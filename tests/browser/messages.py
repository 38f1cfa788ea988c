"""Real error messages and logs, captured from Python and the libraries, for use as search queries."""

import io
import re
import subprocess
import sys
import traceback
import warnings
from contextlib import chdir, contextmanager, redirect_stdout

from tests.book.test_notebooks import NOTEBOOKS

import numpy as np

STARTUP_LOG = (
    "WARNING: All log messages before absl::InitializeLog() is called are written to STDERR\n"
    "oneDNN custom operations are on. You may see slightly different numerical results due to floating-point "
    "round-off errors from different computation orders.\n"
)
# Runs before the statements that capture_tracebacks is given.
SETUP_SOURCE = """
import gzip, io, json, shutil
from pathlib import Path
import keras, numpy as np, tensorflow as tf
from keras import layers
from keras.saving import deserialize_keras_object, load_model
from keras.utils import image_dataset_from_directory, to_categorical
from PIL import Image

x, y = np.zeros((12, 784), np.float32), np.arange(12) % 6

def build_model(loss="sparse_categorical_crossentropy"):
    model = keras.Sequential([keras.Input((784,)), layers.Dense(10, "softmax")])
    model.compile("sgd", loss)
    return model

def read_photo(path, content):
    Path(path).parent.mkdir(parents=True)
    Path(path).write_bytes(content)
    list(image_dataset_from_directory(Path(path).parts[0]))

def encode_image(image_format):
    Image.effect_noise((64, 64), 99).save(buffer := io.BytesIO(), image_format)
    return buffer.getvalue()

def load_keras_2_config(layer_count):
    dense = {"module": "keras.layers", "class_name": "Dense", "config": {"units": 10}}
    config = {"layers": [dense] * layer_count}
    deserialize_keras_object({
        "module": "keras.src.engine.functional", "class_name": "Functional", "config": config,
        "registered_name": "Functional", "build_config": {"input_shape": [None, 784]},
    })

model = build_model()
model.save("legacy.h5")
model.save_weights("model.weights.h5")
"""


def capture_troubleshooting_errors():
    """Run Troubleshooting's failing cells. Return each error's heading, message and full traceback."""
    errors, heading = [], ""

    @contextmanager
    def capture_error(_pattern=None):
        try:
            yield
        except Exception as error:
            errors.append((heading, f"{type(error).__name__}: {error}", traceback.format_exc()))

    @contextmanager
    def capture_warning(pattern):
        with warnings.catch_warnings(record=True, action="always") as records:
            yield
        record = next(record for record in records if re.search(pattern, str(record.message)))
        full_text = warnings.formatwarning(record.message, record.category, record.filename, record.lineno)
        errors.append((heading, str(record.message), full_text))

    namespace = {}
    for cell in NOTEBOOKS["troubleshooting"].cells:
        if cell.cell_type == "markdown":
            heading = strip_markdown([heading, *re.findall(r"(?m)^### (.*)", cell.source)][-1])
        elif not heading or "with " in cell.source:  # the setup cells, and the failing cells
            exec(cell.source, namespace)
            namespace |= {"show_error": capture_error, "show_warning": capture_warning}
    return errors


def strip_markdown(heading):
    return re.sub(r"[`\\]", "", heading)


def capture_tracebacks(statements, working_directory):
    """Run each of ``statements`` after ``SETUP_SOURCE``, and return a dict of their tracebacks."""
    namespace, tracebacks = {}, {}
    with chdir(working_directory):
        exec(SETUP_SOURCE, namespace)
        for statement in statements:
            try:
                exec(statement, namespace)
            except Exception:
                tracebacks[statement] = traceback.format_exc()
            else:
                raise AssertionError(f"expected an exception from {statement!r}")
    return tracebacks


def capture_import_error(module_name):
    isolated_command = [sys.executable, "-I", "-S", "-c", f"import {module_name}"]  # without site-packages
    return subprocess.run(isolated_command, capture_output=True, text=True).stderr


def capture_fit_log():
    import keras

    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
    model.compile("sgd", "mse", metrics=["accuracy"])
    with redirect_stdout(io.StringIO()) as log:
        model.fit(np.zeros((640, 1)), np.zeros(640), verbose=2)
    return log.getvalue()
