"""Many tutorials write ``activation=tf.nn.softmax``. Keras saves such a model, but cannot load it again."""

import json
import zipfile
from pathlib import Path

# The name under which each of TensorFlow's functions is saved, and Keras's name for the same one.
SHARED_NAMES = "elu gelu leaky_relu relu relu6 selu sigmoid softplus softsign swish tanh"
KERAS_NAMES = {name: name for name in SHARED_NAMES.split()} | {
    "softmax_v2": "softmax",
    "log_softmax_v2": "log_softmax",
}


def read_tensorflow_activations(path: Path) -> dict[str, str]:
    """Return the entries of ``KERAS_NAMES`` that a .keras file needs."""
    tensorflow_functions: set[str] = set()
    custom_functions: set[str] = set()  # the reader's own `relu` may do anything, so it gets no substitute

    def collect_function(entry: dict) -> dict:
        if entry.get("class_name") == "function":
            is_from_tensorflow = str(entry.get("module")).startswith("tensorflow.")
            (tensorflow_functions if is_from_tensorflow else custom_functions).add(entry["config"])
        return entry

    with zipfile.ZipFile(path) as archive:
        json.loads(archive.read("config.json"), object_hook=collect_function)
    return {
        name: KERAS_NAMES[name] for name in (tensorflow_functions - custom_functions) & KERAS_NAMES.keys()
    }
