"""Serializing a model's layers for the pad's JavaScript, and refusing those that it cannot run."""

import base64

from helpers.model_inspection import KerasModel, flatten_layers, get_image_size, get_keras_class_name

import numpy as np

MAX_PARAMETERS = 5_000_000  # 27 MB in a page

SPATIAL_LAYERS = ("Conv2D", "MaxPooling2D", "AveragePooling2D", "GlobalAveragePooling2D")
ANY_SHAPE_LAYERS = ("Flatten", "Reshape", "Rescaling")
SUPPORTED_LAYERS = (
    *SPATIAL_LAYERS,
    "Dense",
    "BatchNormalization",
    "Activation",
    "ReLU",
    "Softmax",
    *ANY_SHAPE_LAYERS,
)
ACTIVATION_BY_LAYER = {"ReLU": "relu", "Softmax": "softmax"}  # these layers do not name it in their config
TRAINING_ONLY_LAYERS = (
    "Dropout",
    "SpatialDropout2D",
    "GaussianNoise",
    "RandomBrightness",
    "RandomContrast",
    "RandomFlip",
    "RandomRotation",
    "RandomShear",
    "RandomTranslation",
    "RandomZoom",
)

# The options that the JavaScript reads. It takes one number where Keras has one for each axis.
SERIALIZED_OPTIONS = ("kernel_size", "pool_size", "strides", "padding", "epsilon", "scale", "offset")
# For other options, the only values that it supports.
SUPPORTED_VALUES: dict[str, list] = {
    "dilation_rate": [(1, 1)],
    "groups": [1],
    "data_format": ["channels_last"],
    "axis": [-1],
    "max_value": [None],
    "negative_slope": [0],
    "threshold": [0],
    "activation": ["linear", "relu", "sigmoid", "tanh", "softmax", "elu", "leaky_relu", "silu"],
    "lora_rank": [None],
}


def serialize_layers(model: KerasModel, dtype: str) -> list[dict]:
    """Return the model's layers, with their weights in ``dtype``."""
    layers = flatten_layers(model)
    get_image_size(model)  # which refuses any input but one square image
    if model.count_params() > MAX_PARAMETERS:
        raise ValueError(f"the pad takes {MAX_PARAMETERS:,} parameters at most, not {model.count_params():,}")

    serialized_layers = []
    shape = model.input_shape
    for layer in layers:
        if get_keras_class_name(layer) in TRAINING_ONLY_LAYERS:
            continue
        _validate_layer_config(layer)
        _validate_input_shape(layer, shape)
        shape = layer.compute_output_shape(shape)
        serialized_layer = {
            "kind": get_keras_class_name(layer),
            "activation": _get_activation(layer),
            "shape": list(shape[1:]),
            "dtype": dtype,
            "weights": {weight.name: _encode_base64(weight.numpy(), dtype) for weight in layer.weights},
        }
        serialized_layers.append(serialized_layer | _get_options(layer))
    return serialized_layers


def _format_error_prefix(layer: KerasModel) -> str:
    return f"the pad cannot run the {type(layer).__name__} layer {layer.name!r}"


def _validate_layer_config(layer: KerasModel) -> None:
    if get_keras_class_name(layer) not in SUPPORTED_LAYERS:
        raise ValueError(f"{_format_error_prefix(layer)}; it runs {', '.join(SUPPORTED_LAYERS)} and Dropout")
    config = layer.get_config()
    for name, supported_values in SUPPORTED_VALUES.items():
        if name in config and config[name] not in supported_values:
            choices = " or ".join(repr(value) for value in supported_values)
            raise ValueError(f"{_format_error_prefix(layer)} with {name}={config[name]!r}; use {choices}")


def _validate_input_shape(layer: KerasModel, shape: tuple) -> None:
    class_name = get_keras_class_name(layer)
    is_vector = len(shape) == 2
    is_square_feature_map = len(shape) == 4 and shape[1] == shape[2]
    is_supported = (
        class_name in ANY_SHAPE_LAYERS or is_vector or (is_square_feature_map and class_name != "Dense")
    )
    if not is_supported:
        raise ValueError(f"{_format_error_prefix(layer)} on inputs of shape {shape}; put a Flatten before it")


def _get_activation(layer: KerasModel) -> str:
    return layer.get_config().get("activation") or ACTIVATION_BY_LAYER.get(
        get_keras_class_name(layer), "linear"
    )


def _get_options(layer: KerasModel) -> dict:
    config = layer.get_config()
    options = {}
    for name in SERIALIZED_OPTIONS:
        if name not in config:
            continue
        values = np.unique(getattr(layer, name)).tolist()
        if len(values) > 1:
            raise ValueError(
                f"{_format_error_prefix(layer)} with {name}={config[name]}; {name} must be equal on both axes"
            )
        options[name] = values[0]
    return options


def _encode_base64(array: np.ndarray, dtype: str) -> str:
    return base64.b64encode(array.astype(dtype).tobytes()).decode()
