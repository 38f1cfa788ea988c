"""Score both OCR pipelines on MNIST's test images: ``python -m benchmarks.mnist_as_images``."""

from collections.abc import Callable

from helpers.data import load_mnist
from helpers.models import load_pretrained
from helpers.preprocessing import digits_in_picture
from helpers.progress import progress
from helpers.scoring import predict
from mnist_book.reading import read_picture

import numpy as np
import tensorflow as tf
from PIL import Image


def print_scores(reader_name: str, read_text: Callable[[Image.Image], str]) -> None:
    images, labels = load_mnist().test
    predictions = []
    for image in progress(images, reader_name):
        try:
            predictions.append(read_text(Image.fromarray(image)))
        except ValueError:
            predictions.append("?")
    correct_fraction = np.mean(predictions == labels.astype(str))
    rejected_fraction = np.mean(["?" in prediction for prediction in predictions])
    error_fraction = 1 - correct_fraction - rejected_fraction
    print(
        f"{reader_name}: {correct_fraction:.2%} correct, {rejected_fraction:.2%} rejected or ?, "
        f"{error_fraction:.2%} incorrect"
    )


def main() -> None:
    model = tf.function(load_pretrained(), reduce_retracing=True)
    print_scores(
        "one row", lambda image: "".join(map(str, predict(model, digits_in_picture(image)).argmax(axis=1)))
    )
    print_scores("whole page", lambda image: read_picture(image).text)


if __name__ == "__main__":
    main()
