"""OCR of a whole page with the shipped detector and line recognizer. Nothing here imports TensorFlow."""

from mnist_book.reading.drawing import draw_reading
from mnist_book.reading.page import Reading, read_file, read_picture
from mnist_book.reading.recognition import Number

__all__ = ["Number", "Reading", "draw_reading", "read_file", "read_picture"]
