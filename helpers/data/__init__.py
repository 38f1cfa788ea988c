"""Reading data sets and dividing them into batches. Nothing here imports TensorFlow."""

from helpers.data.csv_reader import read_csv
from helpers.data.image_directories import read_image_folders
from helpers.data.mnist import load_mnist
from helpers.data.splits import Dataset, Split, batches, scale

__all__ = ["Dataset", "Split", "batches", "load_mnist", "read_csv", "read_image_folders", "scale"]
