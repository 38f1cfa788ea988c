"""Profile a training step by operation category: ``python -m benchmarks.step_profile``."""

import json
import math
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from timeit import repeat, timeit

from helpers.data import batches, load_mnist
from helpers.models import compact_cnn, strided_cnn
from helpers.training import RECIPES, make_step
from helpers.training.sprint import make_multi_step

import keras
import numpy as np
import tensorflow as tf
from tensorflow.tsl.profiler.protobuf.xplane_pb2 import XSpace

IMAGES_PER_TIMING = 2560  # a multiple of both setups' batch sizes
TIMING_COUNT = 10
MATRIX_SIZE = 2048  # of the square matrices whose product measures peak arithmetic throughput
OPERATION_PATTERN = re.compile(r"[^: ]+:(\w+)")  # name:type, which no other profiler event matches
CATEGORY_PATTERNS = {
    "products": "Conv2D|MatMul",
    "pooling and ReLU": "Pool|Relu",
    "fused operations": "FusedBatchNorm|ApplyAdam",
    "small operations": "",
}


def prepare_keras_steps() -> tuple[keras.Model, Callable]:
    """Return the model of Better and faster after its fourth change, and a function that trains it."""
    model, batch_iterator = compact_cnn(16), batches(load_mnist().train, 64)
    step = make_step(model, keras.optimizers.AdamW(0.001, 0.05), 0.1)
    return model, lambda: [step(*next(batch_iterator)) for _ in range(IMAGES_PER_TIMING // 64)]


def prepare_quick_steps() -> tuple[keras.Model, Callable]:
    recipe = RECIPES["quick"]
    model = strided_cnn(recipe.width, deep=recipe.deep)
    multi_step = make_multi_step(model, recipe.batch_size, recipe.distortion)
    images, labels = (
        array[:IMAGES_PER_TIMING].reshape(-1, recipe.batch_size, *array.shape[1:])
        for array in load_mnist().train
    )
    learning_rate_scales = np.full(len(images), 0.1, "float32")
    return model, lambda: multi_step(
        images[..., np.newaxis].astype("float32"), labels.astype("int32"), learning_rate_scales
    )


def count_multiplications(model: keras.Model) -> int:
    """Count multiplications per training image: three matrix products a layer, and two in the first."""
    layers = [layer for layer in model.layers if hasattr(layer, "kernel")]
    forward_counts = [math.prod(layer.kernel.shape) * math.prod(layer.output.shape[1:-1]) for layer in layers]
    return 3 * sum(forward_counts) - forward_counts[0]


def profile_operations(run: Callable) -> list[tuple[str, float]]:
    """Return the type and the duration in seconds of each operation that ``run`` executes."""
    with tempfile.TemporaryDirectory() as log_directory:
        options = tf.profiler.experimental.ProfilerOptions(host_tracer_level=3)  # the most verbose level
        with tf.profiler.experimental.Profile(log_directory, options):
            run()
        trace = XSpace.FromString(next(Path(log_directory).rglob("*.xplane.pb")).read_bytes())
    return [
        (match[1], event.duration_ps / 1e12)
        for plane in trace.planes
        for line in plane.lines
        for event in line.events
        if (match := OPERATION_PATTERN.fullmatch(plane.event_metadata[event.metadata_id].name))
    ]


def find_category(operation_type: str) -> str:
    return next(name for name, pattern in CATEGORY_PATTERNS.items() if re.search(pattern, operation_type))


def profile_training_steps() -> dict:
    """Profile each training setup, per 1,000 images. TensorFlow's runtime must not be initialised yet."""
    tf.config.threading.set_inter_op_parallelism_threads(1)  # one operation at a time, so that times add up
    setups = {"change 4": prepare_keras_steps(), "quick": prepare_quick_steps()}
    matrix = tf.random.normal([MATRIX_SIZE, MATRIX_SIZE])
    product_seconds = min(repeat(lambda: matrix @ matrix, number=1, repeat=TIMING_COUNT))
    peak_multiplication_rate = MATRIX_SIZE**3 / product_seconds
    timing_rounds = [[timeit(run, number=1) for _, run in setups.values()] for _ in range(TIMING_COUNT)]
    result = {}
    for (name, (model, run)), times in zip(setups.items(), zip(*timing_rounds, strict=True), strict=True):
        seconds = dict.fromkeys(CATEGORY_PATTERNS, 0.0)
        for operation_type, duration in profile_operations(run):
            seconds[find_category(operation_type)] += duration
        # The profiler slows the run, so it gives only each category's fraction of the unprofiled time.
        millisecond_scale = 1e6 * median(times) / IMAGES_PER_TIMING / sum(seconds.values())
        result[name] = {
            "milliseconds": {
                category: round(time * millisecond_scale, 1) for category, time in seconds.items()
            },
            "multiplications": 1000 * count_multiplications(model),
        }
    return {"multiplications_a_second": round(peak_multiplication_rate, -9), "ways": result}


if __name__ == "__main__":
    print(json.dumps(profile_training_steps(), indent=2))
