"""A model's input shape, outputs and layers, and running it on images. Nothing here imports TensorFlow."""

import math
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any

from helpers.data.arrays import validate_output_shape

import numpy as np

Model = Any  # anything that can be called on a batch of images
KerasModel = Any
SIGMOID_OUTPUT_MESSAGE = (
    "the model ends in a sigmoid; remove that activation from its last layer, or use a softmax"
)
MNIST_PIXEL_COUNT = 28 * 28
CHANNEL_COUNTS = {1, 3}  # for grey, and for colour
MAX_CHUNK_PIXELS = 250 * 28 * 28  # the feature maps of many more pixels at once would fill gigabytes
MIN_CHUNK_SIZE = 8  # images

DOWNSCALING_THRESHOLD = 0.25  # a layer that multiplies its input by less is made for pixels from 0 to 255
SCALE_PRESERVING_LAYERS = {
    *("InputLayer", "Identity", "Flatten", "Reshape", "ExpandDims", "Dropout", "GaussianNoise", "AugMix"),
    *("Resizing", "CenterCrop", "Cropping2D", "ZeroPadding2D", "MaxPooling2D", "AveragePooling2D"),
}
# These augment on the scale of their value_range, which is (0, 255) by default, and so would swamp 0 to 1.
VALUE_RANGE_LAYERS = {
    *("RandomBrightness", "RandomColorJitter", "RandomErasing", "RandomInvert", "RandomPosterization"),
    *("RandAugment", "AugMix"),
}


def get_keras_class_name(instance: object) -> str:
    """Return the class's name if it is Keras's, or else "": a custom class of that name may do anything."""
    instance_type = type(instance)
    return instance_type.__name__ if instance_type.__module__.startswith("keras.") else ""


def is_keras_layer(instance: object) -> bool:
    """Return whether this is a Keras layer or model, whether built in or custom."""
    return hasattr(instance, "get_weights")


def get_weight_variables(model: Model) -> list[Any]:
    """Return the variables of a Keras model or a ``tf.Module``. Any other callable has none."""
    return list(model.weights if is_keras_layer(model) else getattr(model, "variables", []))


def is_untrained(model: Model) -> bool:
    """Return whether the model is not yet built, or the elements of its last bias are still all equal."""
    vectors = [weight for weight in get_weight_variables(model) if len(weight.shape) == 1]
    return not getattr(model, "built", True) or (bool(vectors) and np.ptp(vectors[-1].numpy()) == 0)


def _iterate_layers(model: Model) -> Iterator[Any]:
    """Yield the model, and then its layers in order, with each nested model before its own layers."""
    yield model
    if is_keras_layer(model):
        for layer in getattr(model, "operations", None) or getattr(model, "layers", []):
            yield from _iterate_layers(layer)


def _preserves_scale(layer: Model) -> bool:
    class_name = get_keras_class_name(layer)
    is_container = is_keras_layer(layer) and hasattr(layer, "layers")
    return is_container or class_name.startswith("Rand") or class_name in SCALE_PRESERVING_LAYERS


def iterate_input_layers(model: Model) -> Iterator[Any]:
    """Yield the model, its nested models and its layers, until one does more than augment or rescale."""
    for layer in _iterate_layers(model):
        yield layer
        if not _preserves_scale(layer) and get_keras_class_name(layer) != "Rescaling":
            return


def get_implied_white(model: Model) -> tuple[int, bool]:
    """Return the value of white that the architecture implies, and whether that holds without labels."""
    if getattr(model, "takes_scaled_pixels", False):
        return 1, True
    white = 1
    for layer in iterate_input_layers(model):
        class_name = get_keras_class_name(layer)
        if class_name in VALUE_RANGE_LAYERS and max(layer.value_range) == 255:
            white = 255
        if class_name == "Rescaling" or (class_name == "Normalization" and layer.built):
            scale = layer.scale if class_name == "Rescaling" else (np.mean(layer.variance) + 1e-7) ** -0.5
            return (255, True) if np.abs(scale).max() < DOWNSCALING_THRESHOLD else (white, False)
    return white, False


def starts_with_custom_code(model: Model) -> bool:
    """Return whether a ``Lambda`` or an operation such as ``x / 255`` may rescale a Keras model's input."""
    *_, layer = iterate_input_layers(model)
    return is_keras_layer(model) and (get_keras_class_name(layer) == "Lambda" or not is_keras_layer(layer))


def _get_image_shape(model: Model) -> tuple | None:
    """Return the shape in which the model takes one image, if it declares one. None stands for any length."""
    expected_shape = getattr(model, "input_shape", None)
    return expected_shape[1:] if isinstance(expected_shape, tuple) else None


def get_image_size(model: KerasModel) -> int:
    """Return the side of a Keras model's grey images, which it takes as side×side×1, side×side or flat."""
    if getattr(model, "input_shape", None) is None:
        raise ValueError("the model has no input_shape; start it with keras.Input")
    shape = _get_image_shape(model) or ()
    if len(shape) == 3 and shape[2] == 3:
        raise ValueError(
            "the model takes colour images, but the pad, share and read work "
            "only with a square grey image; use model.predict, or the script that Your images saves"
        )
    image_size = 0 if None in shape else math.isqrt(math.prod(shape))
    if image_size < 2 or shape not in {
        (image_size, image_size, 1),
        (image_size, image_size),
        (image_size * image_size,),
    }:
        raise ValueError(
            f"the model takes shape {model.input_shape}, not a square grey image such as (None, 28, 28, 1)"
        )
    return image_size


def validate_batch_shape(model: Model, batch_shape: tuple) -> None:
    """Raise ValueError unless ``batch_shape`` is that of a batch of images that the model takes."""
    if not batch_shape or batch_shape[0] == 0:
        raise ValueError(f"images must hold at least one image, got shape {batch_shape}")
    if _is_unbatched(batch_shape, _get_image_shape(model)):
        raise ValueError(f"images.shape={batch_shape} has no batch axis; pass images[None]")
    get_batch_shape(model, batch_shape)


def _is_unbatched(batch_shape: tuple, expected_shape: tuple | None) -> bool:
    if expected_shape is not None and None not in expected_shape:
        is_batch_of_one = batch_shape[0] == 1
        return (
            not is_batch_of_one
            and math.prod(batch_shape) == math.prod(expected_shape)
            and len(batch_shape) <= 3
        )
    # The model declares no fixed shape, so only the batch's own shape can decide.
    if len(batch_shape) not in {2, 3} or batch_shape[1] == MNIST_PIXEL_COUNT:
        return False
    if len(batch_shape) == 3:
        return batch_shape[2] in CHANNEL_COUNTS and batch_shape[1] not in CHANNEL_COUNTS  # as in (28, 28, 1)
    may_be_flat_batch = expected_shape is None
    return not may_be_flat_batch or batch_shape[0] == batch_shape[1]  # as in (28, 28)


def get_batch_shape(model: Model, batch_shape: tuple) -> tuple:
    """Return the shape in which to give the model a batch of this shape, with -1 for its length.

    Axes of length 1 may be added or removed, and images may be flattened or unflattened, but nothing else.
    """
    image_shape = batch_shape[1:]
    expected_shape = _get_image_shape(model)
    if expected_shape is None or None in expected_shape:
        shape_with_channels = image_shape if len(image_shape) == 3 else (*image_shape, 1)
        if (
            expected_shape is not None
            and len(expected_shape) == 3
            and expected_shape[2] not in {None, shape_with_channels[-1]}
        ):
            raise ValueError(_format_shape_error(expected_shape, batch_shape))
        return (-1, *shape_with_channels)

    is_same_size = math.prod(image_shape) == math.prod(expected_shape)
    is_either_flat = len(_squeeze_shape(image_shape)) == 1 or len(_squeeze_shape(expected_shape)) == 1
    if _squeeze_shape(image_shape) == _squeeze_shape(expected_shape) or (is_same_size and is_either_flat):
        return (-1, *expected_shape)
    raise ValueError(_format_shape_error(expected_shape, batch_shape))


def _squeeze_shape(shape: tuple) -> tuple:
    return tuple(length for length in shape if length != 1)


def _format_shape_error(expected_shape: tuple, batch_shape: tuple) -> str:
    message = f"the model takes shape {(None, *expected_shape)}, but the images have shape {batch_shape}"
    expects_colour = len(expected_shape) == 3 and expected_shape[2] == 3
    is_colour = len(batch_shape) == 4 and batch_shape[3] == 3
    if expects_colour and not is_colour:
        return f"{message}; they must be in colour, as from read_image_folders(..., colour=True)"
    if is_colour and not expects_colour:
        return f"{message}; they must be grey, or else the model must have 3 channels"
    return message


def run_model(model: Model, images: np.ndarray, white: float) -> np.ndarray:
    """Return the model's outputs for validated images, whose pixels it gets from 0 to ``white``."""
    images = images.reshape(get_batch_shape(model, images.shape))
    # Without training=False, Keras's augmentation layers distort the images.
    options = {"training": False} if is_keras_layer(model) else {}
    chunk_size = max(MIN_CHUNK_SIZE, MAX_CHUNK_PIXELS // images[0].size)
    has_single_image_chunk = len(images) % chunk_size == 1
    # On many processors, oneDNN convolves two images far faster than one. So a single image is duplicated.
    is_padded = has_single_image_chunk and not _requires_batch_size_one(model)
    if is_padded:
        images = np.concatenate([images, images[-1:]])

    outputs = []
    for start in range(0, len(images), chunk_size):
        chunk = images[start : start + chunk_size].astype(np.float32) / (255 / white)
        outputs.append(model(chunk, **options))
    all_outputs = np.concatenate(outputs)
    return all_outputs[:-1] if is_padded else all_outputs


def _requires_batch_size_one(model: Model) -> bool:
    return _get_image_shape(model) is not None and model.input_shape[0] == 1


def recover_logits[T: Any](outputs: T, ops: ModuleType = np) -> T:
    """Undo a final softmax, if the rows are probabilities. For tensors, ``ops`` is ``keras.ops``."""
    is_non_negative = ops.all(outputs >= 0)
    is_normalised = ops.all(abs(ops.sum(outputs, axis=1) - 1) < 1e-3)
    return ops.where(is_non_negative & is_normalised, ops.log(ops.maximum(outputs, 1e-30)), outputs)


def get_class_names(model: KerasModel, class_names: Sequence[object] | None) -> list[str]:
    """Return a name for each of a Keras model's outputs. By default, they are numbered from 0."""
    shape = model.output_shape
    has_one_output = isinstance(shape, tuple)
    validate_output_shape(shape if has_one_output else (shape,))
    last_layer = list(_iterate_layers(model))[-1]
    if last_layer.get_config().get("activation") == "sigmoid":
        raise ValueError(SIGMOID_OUTPUT_MESSAGE)

    class_count = shape[1]
    if class_names is None:
        class_names = range(class_count)
    if len(class_names) != class_count:
        raise ValueError(
            f"the model has {class_count} classes, but {len(class_names)} class names were given"
        )
    if not all(np.isfinite(array).all() for array in model.get_weights()):
        raise ValueError("the model's weights hold NaN or infinity; train again with a lower learning rate")
    return [str(name) for name in class_names]


def flatten_layers(model: KerasModel) -> list[Any]:
    """Return the layers of a Keras model in which each feeds only the next, or raise ValueError."""
    if get_keras_class_name(model) == "Sequential":
        operations = model.layers
    elif get_keras_class_name(model) == "Functional":
        _validate_unbranched(model)
        operations = [
            operation for operation in model.operations if get_keras_class_name(operation) != "InputLayer"
        ]
    else:
        raise ValueError(
            f"cannot list the layers of a {type(model).__name__}; use Sequential or the functional API"
        )

    layers = []
    for operation in operations:
        is_model = hasattr(operation, "layers")
        layers += flatten_layers(operation) if is_model else [operation]
    return layers


def _validate_unbranched(model: KerasModel) -> None:
    if len(model.inputs) > 1 or len(model.outputs) > 1:
        raise ValueError(f"the model {model.name!r} branches: it has several inputs or outputs")
    for layer_config in model.get_config()["layers"]:
        description = f"the {layer_config['class_name']} layer {layer_config['name']!r}"
        inbound_nodes = layer_config["inbound_nodes"]
        input_count = str(inbound_nodes).count("keras_history")  # Keras writes that key once for each
        if len(inbound_nodes) > 1 or input_count > 1:
            raise ValueError(f"the model branches at {description}; each layer must feed only the next")
        if any(node["kwargs"].get("training") for node in inbound_nodes):
            raise ValueError(f"{description} is always in training mode; remove its training=True")
