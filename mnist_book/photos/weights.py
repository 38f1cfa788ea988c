"""ImageNet weights for Keras's EfficientNetV2B0, from their PyTorch copy on Hugging Face."""

import re
import warnings
from pathlib import Path
from typing import Any

import huggingface_hub as hub
import numpy as np
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from safetensors import SafetensorError
from safetensors.numpy import load_file

REPOSITORY = "timm/tf_efficientnetv2_b0.in1k"
REVISION = "30b1df5883752d711e047538d9b01db797782818"
OFFLINE_HINT = f"set WEIGHTS_FILE to a copy of model.safetensors from https://huggingface.co/{REPOSITORY}"

# Keras's layer names, and timm's. The six stages have three kinds of block.
OUTER_LAYER_NAMES = {"stem_conv": "conv_stem", "stem_bn": "bn1", "top_conv": "conv_head", "top_bn": "bn2"}
PLAIN_BLOCK = {"project_conv": "conv", "project_bn": "bn1"}
FUSED_BLOCK = {"expand_conv": "conv_exp", "expand_bn": "bn1", "project_conv": "conv_pwl", "project_bn": "bn2"}
INVERTED_BLOCK = {
    "expand_conv": "conv_pw",
    "expand_bn": "bn1",
    "dwconv2": "conv_dw",
    "bn": "bn2",
    "se_reduce": "se.conv_reduce",
    "se_expand": "se.conv_expand",
    "project_conv": "conv_pwl",
    "project_bn": "bn3",
}
BLOCK_LAYER_NAMES_BY_STAGE = [PLAIN_BLOCK, *2 * [FUSED_BLOCK], *3 * [INVERTED_BLOCK]]
WEIGHT_NAMES = {
    "kernel": "weight",
    "bias": "bias",
    "gamma": "weight",
    "beta": "bias",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
}


class HubUnreachableError(ConnectionError):
    """The weights are not cached, and no server answered."""


def download_weights() -> Path:
    """Return the path of the weights file, which is downloaded once. The hub's client does the retries."""
    hub.logging.set_verbosity_error()
    try:
        with warnings.catch_warnings(action="ignore"), hub.utils.disable_progress_bars():
            # The file is public, and an expired token would get the request refused.
            return Path(hub.hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION, token=False))
    except (LocalEntryNotFoundError, HfHubHTTPError) as error:
        cause = error.__cause__ if isinstance(error, LocalEntryNotFoundError) else error
        if isinstance(cause, HfHubHTTPError):
            message = (
                f"Hugging Face answered HTTP {cause.response.status_code}; try again later, or {OFFLINE_HINT}"
            )
            raise ConnectionError(message) from None
        message = f"cannot reach Hugging Face ({cause}); connect to the internet, or {OFFLINE_HINT}"
        raise HubUnreachableError(message) from None
    except OSError as error:
        if error.errno is None:
            raise
        message = f"cannot write to the cache {hub.constants.HF_HUB_CACHE}: {error.strerror}"
        raise OSError(f"{message}; set HF_HOME to a writable directory, or {OFFLINE_HINT}") from None


def load_imagenet_weights(backbone: Any, path: str | Path | None = None) -> None:  # noqa: ANN401
    """Set the weights of an ``EfficientNetV2B0(include_top=False, weights=None)``.

    ``path`` is a local copy of the weights file. Without it, the file is downloaded.
    """
    path = Path(path).expanduser() if path else download_weights()
    try:
        arrays = load_file(path)
        for layer in backbone.layers:
            for weight in layer.weights:
                weight.assign(_convert_array(arrays, layer.name, weight.name))
    except (OSError, SafetensorError) as error:
        raise ValueError(f"{path}: is missing, truncated or not a safetensors file ({error})") from None
    except KeyError as error:
        raise ValueError(f"{path}: has no array {error}; expected the weights of {REPOSITORY}") from None


def _convert_array(arrays: dict[str, np.ndarray], layer_name: str, weight_name: str) -> np.ndarray:
    array = arrays[f"{_to_timm_name(layer_name)}.{WEIGHT_NAMES[weight_name]}"]
    if weight_name != "kernel":
        return array
    # PyTorch's axes are outputs, inputs, height, width. A depthwise kernel has its channels as the outputs.
    is_depthwise = layer_name.endswith("dwconv2")
    return array.transpose(2, 3, 0, 1) if is_depthwise else array.transpose(2, 3, 1, 0)


def _to_timm_name(layer_name: str) -> str:
    """Map a name such as ``block4b_se_reduce`` to ``blocks.3.1.se.conv_reduce``."""
    match = re.fullmatch(r"block(\d)([a-z])_(\w+)", layer_name)
    if match is None:
        return OUTER_LAYER_NAMES[layer_name]
    stage_index = int(match[1]) - 1
    block_index = ord(match[2]) - ord("a")
    return f"blocks.{stage_index}.{block_index}.{BLOCK_LAYER_NAMES_BY_STAGE[stage_index][match[3]]}"
