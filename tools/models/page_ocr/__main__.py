"""Train the detector or the line recognizer, and overwrite its shipped files."""

import argparse
import contextlib
import io
from pathlib import Path

from mnist_book.reading.inference import MODEL_DIRECTORY
from tools.models.page_ocr.architectures import WEIGHTS_DIRECTORY, build_detector, build_line_recognizer
from tools.models.page_ocr.example_cache import load_cached_examples
from tools.models.page_ocr.training import compute_detection_loss, compute_recognition_loss, train_model

import keras
import numpy as np
import tensorflow as tf

SEED = 0
# Each model's builder, loss function, example count and step count.
TRAINING_CONFIGS = {
    "detector": (build_detector, compute_detection_loss, 120_000, 25_000),
    "line-recognizer": (build_line_recognizer, compute_recognition_loss, 240_000, 50_000),
}


def export_model(model_name: str, weights: list[np.ndarray]) -> None:
    """Round ``weights`` to float16, and write them as .npz for Keras and as .tflite for LiteRT."""
    float16_weights = [weight.astype(np.float16) for weight in weights]
    np.savez_compressed(WEIGHTS_DIRECTORY / f"{model_name}.npz", *float16_weights)
    keras.config.set_dtype_policy("float32")
    build_model, *_ = TRAINING_CONFIGS[model_name]
    model = build_model()
    model.set_weights(float16_weights)
    with contextlib.redirect_stdout(io.StringIO()):
        converter = tf.lite.TFLiteConverter.from_keras_model(model)
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.target_spec.supported_types = [tf.float16]
        (MODEL_DIRECTORY / f"{model_name}.tflite").write_bytes(converter.convert())


def main() -> None:
    parser = argparse.ArgumentParser("python -m tools.models.page_ocr", description=__doc__)
    parser.add_argument("model_name", choices=TRAINING_CONFIGS)
    parser.add_argument(
        "cache_directory",
        type=Path,
        help="caches the synthetic examples; clear it if their generator changes",
    )
    parser.add_argument("--bfloat16", action="store_true", help="twice as fast on a CPU that supports it")
    arguments = parser.parse_args()
    build_model, compute_loss, example_count, step_count = TRAINING_CONFIGS[arguments.model_name]
    examples = load_cached_examples(arguments.model_name, example_count, arguments.cache_directory)
    keras.utils.set_random_seed(SEED)
    if arguments.bfloat16:
        keras.config.set_dtype_policy("mixed_bfloat16")
    model = build_model()
    train_model(model, compute_loss, examples, step_count)
    export_model(arguments.model_name, model.get_weights())


if __name__ == "__main__":
    main()
