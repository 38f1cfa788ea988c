"""A network that trains in the browser."""

import base64
import gzip

from helpers.data import Split, load_mnist
from helpers.widgets.live import BookWidget

import numpy as np
import traitlets

TRAINING_IMAGE_COUNT = 10_000  # with the validation images, under 3 MB in base64
VALIDATION_IMAGE_COUNT = 2_000


def serialize_digits() -> dict:
    """Return the first images of MNIST's training and validation splits, as base64-encoded gzip."""
    mnist = load_mnist()
    content = _serialize_split(mnist.train, TRAINING_IMAGE_COUNT) + _serialize_split(
        mnist.validation, VALIDATION_IMAGE_COUNT
    )
    compressed = gzip.compress(content, compresslevel=6, mtime=0)  # mtime=0 makes it reproducible
    return {"trainingCount": TRAINING_IMAGE_COUNT, "gzipBase64": base64.b64encode(compressed).decode()}


def _serialize_split(split: Split, image_count: int) -> bytes:
    """Return one record per image: its label, then its pixels."""
    rows = np.column_stack([split.labels[:image_count], split.images[:image_count].reshape(image_count, -1)])
    return rows.tobytes()


class Trainer(BookWidget):
    """Train softmax regression, or a network with ``hidden`` hidden units, and watch it learn.

    ``hidden`` is 0, 2, 8, 16, 32, 64 or 128. It trains on 10,000 digits, and is validated on 2,000 others.
    """

    hidden = traitlets.Enum([0, 2, 8, 16, 32, 64, 128]).tag(sync=True, on_page=True)
    bundle_name = "trainer"
    purpose = "train a network here"

    def __init__(self, hidden: int = 0) -> None:
        super().__init__(hidden=hidden)
        self.site_name = f"Trainer{hidden or ''}"
        self.on_msg(self._send_digits)

    def _send_digits(self, *_request: object) -> None:
        """Answer the front end's request for the data, which it sends when training first starts."""
        self.send(serialize_digits())
