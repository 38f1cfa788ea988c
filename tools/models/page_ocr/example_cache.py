"""A disk cache of training examples, since generating an example takes longer than training on it."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from helpers.progress import progress
from tools.models.page_ocr.training_examples import generate_detector_example, generate_recognizer_example

import numpy as np

EXAMPLE_GENERATORS = {"detector": generate_detector_example, "line-recognizer": generate_recognizer_example}
EXAMPLES_PER_FILE = 2000
QUANTIZATION_SCALE = 32  # pixels are multiplied by this and stored as int8


def _ensure_shard(model_name: str, cache_directory: Path, seed: int) -> Path:
    """Return the path of the file of examples for ``seed``, and generate it if it is missing."""
    path = cache_directory / f"{model_name}-{seed}.npz"
    if not path.exists():
        rng = np.random.default_rng(seed)
        examples = (EXAMPLE_GENERATORS[model_name](rng) for _ in range(EXAMPLES_PER_FILE))
        images, targets = zip(*examples, strict=True)
        quantized_images = np.clip(np.round(QUANTIZATION_SCALE * np.array(images)), -127, 127).astype(np.int8)
        np.savez(path, images=quantized_images, targets=targets)
    return path


def load_cached_examples(
    model_name: str, example_count: int, cache_directory: Path
) -> tuple[np.ndarray, np.ndarray]:
    """Return the images and targets of ``example_count`` examples, generating those that are not cached."""
    cache_directory.mkdir(parents=True, exist_ok=True)
    seeds = range(example_count // EXAMPLES_PER_FILE)
    with ProcessPoolExecutor() as pool:
        futures = [pool.submit(_ensure_shard, model_name, cache_directory, seed) for seed in seeds]
        shards = [np.load(future.result()) for future in progress(futures, "generating examples")]
    images = np.concatenate([shard["images"] for shard in shards])
    targets = np.concatenate([shard["targets"] for shard in shards])
    return images, targets
