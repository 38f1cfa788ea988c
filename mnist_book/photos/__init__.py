"""What Your images needs beside Keras: a clean copy of a photo directory, and pretrained weights."""

from mnist_book.photos.clean_copy import CleanCopy, make_clean_copy
from mnist_book.photos.weights import load_imagenet_weights

__all__ = ["CleanCopy", "load_imagenet_weights", "make_clean_copy"]
