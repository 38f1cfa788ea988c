"""For every answer of every exercise: correct answers, and the results of the mistakes that it is about.

A mistake's result is computed here, or read from a stored output. One that needs TensorFlow or a long search,
and that no notebook prints, is a constant with a comment that says how it was measured.
"""

import json
import math
import re
import struct
from importlib.resources import files
from itertools import pairwise, product

from helpers.data import load_mnist
from mnist_book.exercises.exercises import CORRECT_MESSAGE as CORRECT
from tests.book.test_notebooks import NOTEBOOKS
from tools.book.expected_ranges import get_printed_text, parse_results

import numpy as np
from scipy.special import expit, softmax

YES = [
    "yes",
    "Yes.",
    "y",
    "Y",
    '"yes"',
    "yes, it is",
    "yes it does",
    "True",
    True,
    np.True_,
    np.array([True]),
]
NO = ["no", "No!", "n", "no, it does not", "No, though yes at first", "False", False, np.False_]
NEITHER = ["maybe", "yes and no", "yes or no", "yes/no", "no idea", "not sure", "yesterday", "none", 1]


def parse_result_number(text):
    return float(text.replace(",", "").rstrip("%")) / (100 if text.endswith("%") else 1)


def get_stored_result(chapter, name):
    """Return the last result that ``expect`` printed as ``name``."""
    *_, result = (result for result in parse_results(NOTEBOOKS[chapter].cells) if result.name == name)
    return result


def get_stored_value(chapter, name):
    return parse_result_number(get_stored_result(chapter, name).value)


def get_stored_range(chapter, name):
    """Return the stored value of a result, and both ends of the band that any correct run lies in."""
    return [parse_result_number(text) for text in get_stored_result(chapter, name)[1:]]


def find_stored_numbers(chapter, pattern):
    match = re.search(pattern, get_printed_text(NOTEBOOKS[chapter].cells))
    return [parse_result_number(text) for text in match.groups()]


def make_yes_no_cases(expected, feedback):
    correct, incorrect = (YES, NO) if expected == "yes" else (NO, YES)
    return {CORRECT: correct, feedback: incorrect, '"yes" or "no"': NEITHER}


def pack_header(axis_count=1, length=10_000, length_format=">I"):
    return bytes([0, 0, 8, axis_count]) + struct.pack(length_format, length)


def count_blank_pixels(*splits):
    return np.sum(np.max([split.images.max(axis=0) for split in splits], axis=0) == 0)


def sum_weighted_indices(image, first_index=0):
    return np.array([np.sum(image * (indices + first_index)) for indices in np.indices(image.shape)])


def exponentiate_and_normalise(logits):
    return np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)


def relu(z):
    return z * (z > 0)


def count_dense_parameters(*sizes, bias=1):
    return sum((inputs + bias) * units for inputs, units in pairwise(sizes))


def count_cnn_parameters(pooled_size, class_count, bias=1):
    convolutions = (25 + bias) * 32 + (25 * 32 + bias) * 64
    return convolutions + count_dense_parameters(pooled_size**2 * 64, 1024, class_count, bias=bias)


def compute_cnn_shape(first_trim, second_trim, second_pool=2):
    size = ((28 - first_trim) // 2 - second_trim) // second_pool
    return size, size, 64


def make_kernel(row, column):
    return np.outer(np.eye(3)[row], np.eye(3)[column])


def repeat_blocks(values):
    return values.repeat(2, axis=0).repeat(2, axis=1)


def compute_break_even_batch(bandwidth):
    """Two GPUs are as fast as one when half of the compute time equals the exchange time."""
    operations = 6 * (25 * 32 * 28**2 + 25 * 32 * 64 * 14**2 + 3136 * 1024 + 1024 * 10)
    return 2 * 4 * count_cnn_parameters(7, 10) / bandwidth * 10e12 / operations


def count_iterations(threshold):
    value, iteration_count = 0.001, 0
    while value <= threshold:
        value, iteration_count = 3.4445 * value - 4.775 * value**3 + 2.0315 * value**5, iteration_count + 1
    return iteration_count


MNIST = load_mnist()
BEST_RUNS = json.loads(files("helpers").joinpath("benchmark-results.json").read_text("utf-8"))["runs"]["best"]
MISREAD_SETS = [set(run["wrong"]) for run in BEST_RUNS]
REMAINING_COUNT, MISTAKE_COUNT = find_stored_numbers("mistakes", r"(\d+) of (\d+) mistakes get through")
TOY_PATHS = ["".join(path) for path in product("47_", repeat=3)]
TOY_TEXTS = {re.sub(r"(.)\1+", r"\1", path).replace("_", "") for path in TOY_PATHS}
DROPOUT_OFF_ACCURACIES = [
    get_stored_value("the-long-run", "dropout off"),
    99.34,
]  # the second is another run's
PROJECT = "a-project-start-to-finish"

# By answer, and then by a substring of the expected feedback.
ANSWER_CASES = {
    "the-data 1 header": {
        CORRECT: [
            pack_header(),
            "0000080100002710",
            "0 0 8 1 0 0 27 10",
            "0x00, 0x00, 0x08, 0x01, 0x00, 0x00, 0x27, 0x10",
        ],
        "labels have only one": [pack_header(axis_count=3)],
        "most significant byte": [pack_header(length_format="<I")],
        "zeros come first": [pack_header(length_format=">Hxx")],
        "training file": [pack_header(length=60_000)],
        "in decimal": [str(list(pack_header()))],
        "byte 2 is off": ["00 00 09 01 00 00 27 10"],
        "should be 8 bytes": [pack_header(length_format=">H"), "00 00 08 01 27 10"],
        "two hexadecimal digits": ["eight bytes", "00 00 08 01 10000"],
    },
    "the-data 2 count": {
        CORRECT: [count_blank_pixels(MNIST.train), "69 pixels", "69 of 784", "69/784"],
        "all 60,000": [count_blank_pixels(MNIST.train, MNIST.validation)],
        "above 0": [784 - count_blank_pixels(MNIST.train)],
    },
    "the-data 3 centre": {
        CORRECT: [lambda image: tuple(sum_weighted_indices(image) / image.sum())],
        "swapped": [lambda image: sum_weighted_indices(image.T) / image.sum()],
        "total ink": [sum_weighted_indices],
        "counted from 0": [lambda image: sum_weighted_indices(image, 1) / image.sum()],
    },
    # Measured by changing one line of the solution.
    "the-data 4 accuracy": {
        CORRECT: [0.92, 92, "92%", "920/1000", "920 of 1,000", 0.919],  # the last by absolute differences
        "wrapped around": [0.282, 0.376],  # uint8 differences, squared or passed to np.linalg.norm
        "ten means": [0.802, *find_stored_numbers("the-data", r"nearest mean: (\S+)")],
        "all the validation images": [0.9376],
        "all the training images": [0.973],
    },
    "softmax-regression 1 worst_rate": {
        CORRECT: [50, "50.0"],
        "not converged": [0.005, "0,005"],
        "lowest loss": [0.5],
    },
    "softmax-regression 2 accuracy": {
        CORRECT: [
            *get_stored_range("softmax-regression", "pixels shuffled"),
            *("92.56%", "92,56 %", "92,560%", "92.56", "0,926", np.float32(0.9256)),
        ],
        "both splits": [0.1, 0.055, 0.119],  # a guess, and the extremes of 40 shuffles of one split
    },
    "softmax-regression 3 probabilities": {
        CORRECT: [lambda x, W, b: [softmax(row @ W + b) for row in x]],
        "bias": [lambda x, W, b: softmax(x @ W, axis=1)],
        "other axis": [lambda x, W, b: exponentiate_and_normalise((x @ W + b).T).T],
        "whole array adds up": [lambda x, W, b: np.exp(x @ W + b) / np.exp(x @ W + b).sum()],
        "the logits": [lambda x, W, b: x @ W + b],
        "Large logits": [lambda x, W, b: exponentiate_and_normalise(x @ W + b)],
        "row's own largest": [lambda x, W, b: exponentiate_and_normalise(x @ W + b - np.max(x @ W + b))],
        "raised ValueError": [lambda x, W, b: x @ W - (x @ W).max(axis=1)],
    },
    "hidden-layers 1 accuracy": {
        CORRECT: [0.9182, 0.905, 0.93, "about 92%"],
        "with the ReLUs": get_stored_range("hidden-layers", "test accuracy"),
    },
    "hidden-layers 2 parameters_moved": {
        CORRECT: [10, "10 of 104,938"],
        "A few do move": [0],
        "all of them": [count_dense_parameters(784, 128, 32, 10)],
        "last weights": [count_dense_parameters(32, 10)],
        "hidden biases": [128 + 32 + 10],
        "too high": ["10,000"],
        "one number": ["1 0", "0xa"],
    },
    "hidden-layers 3 parameters": {
        CORRECT: [count_dense_parameters(784, 300, 100, 10), "266,610", "266 610", "266_610 parameters"],
        "biases are forgotten": [count_dense_parameters(784, 300, 100, 10, bias=0)],
        "ten logits": [count_dense_parameters(784, 300, 100) + 100 * 10],
        "pixels are inputs": [count_dense_parameters(784, 300, 100, 10) + 784],
    },
    "hidden-layers 4 logits": {
        CORRECT: [lambda x, W1, b1, W2, b2: np.float32(relu(x @ W1 + b1) @ W2 + b2)],
        "ReLU is missing": [lambda x, W1, b1, W2, b2: x @ W1 @ W2 + b1 @ W2 + b2],
        "get no ReLU": [lambda x, W1, b1, W2, b2: relu(relu(x @ W1 + b1) @ W2 + b2)],
        "first bias": [lambda x, W1, b1, W2, b2: relu(x @ W1) @ W2 + b2],
        "second bias": [lambda x, W1, b1, W2, b2: relu(x @ W1 + b1) @ W2],
        "Both biases": [lambda x, W1, b1, W2, b2: relu(x @ W1) @ W2],
        "before the ReLU": [lambda x, W1, b1, W2, b2: (relu(x @ W1) + b1) @ W2 + b2],
    },
    "backpropagation-by-hand 1 dW": {
        CORRECT: [(300, 100), "300 by 100"],
        "shape of dz": [(64, 100)],
        "swapped": [(100, 300)],
        "such as the batch": [(64, 300, 100)],
    },
    "backpropagation-by-hand 1 dx": {
        CORRECT: [(64, 300), "64×300"],
        "shape of the output": [(64, 100)],
        "give the batch too": [300, "300", (300,), (None, 300)],
        "there should be 2": [100, (64, 300, 100)],
    },
    "backpropagation-by-hand 2 passes": {
        CORRECT: [2 * count_dense_parameters(784, 128, 10) + extra for extra in (0, 1)],
        "up and down": [count_dense_parameters(784, 128, 10) + extra for extra in (0, 1)],
        "biases": [2 * count_dense_parameters(784, 128, 10, bias=0)],
    },
    "backpropagation-by-hand 3 backward": {
        CORRECT: [lambda dh, h: dh * (h - h**2)],
        "local derivative": [lambda dh, h: h - h**2],
        "apply it again": [lambda dh, h: dh * expit(h) * expit(-h)],
        "for a ReLU": [lambda dh, h: np.where(h > 0, dh, 0)],
    },
    "backpropagation-by-hand 3 largest_share": {
        CORRECT: ["0,250", "1/4", "1 / 4", "1 out of 4", "25%", "25", "25 per cent", ".25"],
        "the h at which": [0.5],
        "too high": ["3/2", 1],
        "too low": ["0.25%", "−0.25"],
        "one number": ["1/0", "1/4/2", "0.2 or 0.25"],
    },
    "backpropagation-by-hand 4 backward": {
        CORRECT: [lambda d_output: 0.25 * repeat_blocks(d_output)],
        "a quarter": [repeat_blocks],
        "repeats the whole array": [lambda d_output: np.block([[d_output / 4] * 2] * 2)],
        "should be (6, 6)": [lambda d_output: d_output / 4],
    },
    "convolution-and-pooling 1 last_shape": {
        CORRECT: [
            *("(6, 6, 24)", "6,6,24", "6×6×24", "6x6x24", "(None, 6, 6, 24)", "(6.0, 6.0, 24)"),
            np.array([6.0, 6, 24]),
        ],
        "same padding": [((12 - 3) // 2 + 1,) * 2 + (24,)],
        "stride of 2": [(12, 12, 24)],
        "no padding": [(28 // 2 // 2,) * 2 + (24,)],
        "round down": [(6.5, 6.5, 24), "13/2, 13/2, 24"],
        "axis 0": ["(-6, 6, 24)"],
        "such as the batch": [(1, 6, 6, 24)],
        "there should be 3": ["664", (6, 6)],
    },
    "convolution-and-pooling 1 parameters": {
        CORRECT: [(25 + 1) * 16 + (9 * 16 + 1) * 24],
        "biases": [25 * 16 + 9 * 16 * 24],
        "all 16 channels": [(25 + 1) * 16 + (9 + 1) * 24],
        "last layer alone": [(9 * 16 + 1) * 24],
    },
    "convolution-and-pooling 2 kernel": {
        CORRECT: [make_kernel(1, 0), make_kernel(1, 0).tolist()],
        "to the left": [make_kernel(1, 2)],
        "down": [make_kernel(0, 1)],
        "it up": [make_kernel(2, 1)],
    },
    "convolution-and-pooling 3 pooled_follows_two": make_yes_no_cases("yes", "one block"),
    "convolution-and-pooling 3 pooled_follows_one": make_yes_no_cases("no", "other values"),
    "convolution-and-pooling 4 side": {
        CORRECT: [5, "5 pixels"],
        "of one kernel": [3],
        "adds one pixel": [3 + 3],
        "overlap": [3 * 3],
    },
    "convolution-and-pooling 4 weights": {CORRECT: [5 * 5], "two small kernels": [2 * 3 * 3]},
    "a-cnn-shape-by-shape 1 pool2": {
        CORRECT: [compute_cnn_shape(4, 4)],
        "pooling is missing": [compute_cnn_shape(4, 4, second_pool=1)],
        "Both convolutions": [compute_cnn_shape(0, 4)],
        "second convolution": [compute_cnn_shape(4, 0)],
        "same padding": [compute_cnn_shape(0, 0)],
    },
    "a-cnn-shape-by-shape 1 flattened": {
        CORRECT: [math.prod(compute_cnn_shape(4, 4)), "1,024 inputs"],
        "64 channels": [math.prod(compute_cnn_shape(4, 4)[:2])],
        "same padding": [math.prod(compute_cnn_shape(0, 0))],
        "pooling is missing": [math.prod(compute_cnn_shape(4, 4, second_pool=1))],
    },
    "a-cnn-shape-by-shape 2 parameters": {
        CORRECT: [count_cnn_parameters(16, 3)],
        "biases": [count_cnn_parameters(16, 3, bias=0)],
        "three classes": [count_cnn_parameters(16, 10)],
        "7×7": [count_cnn_parameters(7, 3)],
    },
    "a-cnn-shape-by-shape 3 width": {
        CORRECT: [(1 * 2 + 4) * 2 + 4],
        "Work backwards": [((1 + 4) * 2 + 4) * 2],
        "of conv2": [(1 + 4) * 2 + 4],
        "adds 4 more": [(1 * 2 + 4) * 2],
    },
    "training-it-well 1 first_loss": {
        CORRECT: [math.log(10), "2,303", "2,3", "2.303", "≈ 2.30"],
        "loss of zero": [0],
        "minus its logarithm": [0.1],
        "base 10": [-math.log10(0.1)],
        "too high": ["2,303.0"],
    },
    "training-it-well 2 chance": {
        CORRECT: [0.9**20, "12%", "1/8"],
        "for one image": [0.9],
        "at least one mistake": [1 - 0.9**20],
    },
    "training-it-well 3 times_smaller": {
        CORRECT: [math.sqrt(1000 / 10), "10×", "9.9 times"],
        "falls more slowly": [1000 / 10],
        "upside down": [math.sqrt(10 / 1000)],
    },
    "better-and-faster 2 growth_without": {
        CORRECT: get_stored_range("better-and-faster", "growth without normalisation"),
        "nothing to rescale": get_stored_range("better-and-faster", "growth with normalisation"),
    },
    # New moving averages are 0 and 1, so without training=True the layer normalises nothing.
    "better-and-faster 2 growth_with": {
        CORRECT: get_stored_range("better-and-faster", "growth with normalisation"),
        "training=True": get_stored_range("better-and-faster", "growth without normalisation"),
    },
    "better-and-faster 3 ensemble": {
        CORRECT: [lambda members: sum(map(exponentiate_and_normalise, members)) / len(members)],
        "averages the logits": [lambda members: exponentiate_and_normalise(sum(members) / len(members))],
        "the sum": [lambda members: sum(map(exponentiate_and_normalise, members))],
        "still logits": [lambda members: sum(members) / len(members)],
    },
    "mistakes 1 get_through": {
        CORRECT: [REMAINING_COUNT, "15 mistakes", "15 of 37", "15/37"],
        "are caught": [MISTAKE_COUNT - REMAINING_COUNT],
        "lowest confidence": [MISTAKE_COUNT],
    },
    "mistakes 2 images": {
        CORRECT: [1.96**2 * 0.997 * 0.003 / 0.0001**2, "1,200,000", "1.2 million", "1,2 million", "1.2e6"],
        "as a fraction": [factor**2 * 0.003 / 0.01**2 for factor in (1.96, 2)],
        "two standard errors": [0.003 / 0.0001**2],
        "too low": [12_000],
    },
    "mistakes 3 always_misread": {
        CORRECT: [len(set.intersection(*MISREAD_SETS))],
        "at least one run": [len(set.union(*MISREAD_SETS))],
    },
    "mistakes 3 with_doubtful_label": {CORRECT: [6, "6 of 17"], "all the doubtful labels": [15]},
    "your-handwriting 1 digit": {CORRECT: [1], "nearly square": [0, 8], "one number": ["True", True]},
    "your-handwriting 2 one_level_suits": make_yes_no_cases("no", "lowest threshold"),
    "your-handwriting 3 answers_changed": {
        CORRECT: [*get_stored_range("your-handwriting", "predictions changed"), "0 of 200"],
        "stay the same": [200 - get_stored_value("your-handwriting", "predictions changed")],
        "whole number": [0.5],
    },
    "make-it-yours 1 score_moves": make_yes_no_cases("yes", "moving averages"),
    "make-it-yours 1 accuracy": {
        CORRECT: get_stored_range("make-it-yours", "after"),
        "still frozen": find_stored_numbers("make-it-yours", r"before: (\S+)"),
    },
    "make-it-yours 2 frozen_far_ahead": make_yes_no_cases("no", "really rotated"),
    # Measured by leaving the rotation out of the solution: for both splits, and for validation alone.
    "make-it-yours 2 fine_tuned": {
        CORRECT: get_stored_range("make-it-yours", "fine-tuning"),
        "upright digits": [0.998],
        "Rotate both splits": [0.428, 1 / 3],
    },
    "your-images 1 parameters": {
        CORRECT: [count_cnn_parameters(32, 3)],
        "biases": [count_cnn_parameters(32, 3, bias=0)],
        "Two poolings": [count_cnn_parameters(64, 3)],
    },
    "your-images 1 gigabytes": {
        CORRECT: [16e-9 * count_cnn_parameters(32, 3), "1,07GB", "1,075", "1 GiB", "1,075.0 MB", "1075 MB"],
        "four numbers": [4e-9 * count_cnn_parameters(32, 3)],
        "too low": ["1.07 MB"],
        "one number": ["1.07 TB"],
    },
    "your-images 2 overlapping": {
        CORRECT: get_stored_range("your-images", "overlapping tiles"),
        "too low": get_stored_range("your-images", "tiles from elsewhere"),
    },
    "your-images 2 elsewhere": {
        CORRECT: get_stored_range("your-images", "tiles from elsewhere"),
        "has not seen": get_stored_range("your-images", "overlapping tiles"),
    },
    "your-images 3 threes_of_20": {
        CORRECT: [20, 17, 20 / 20, np.float32(0.95), "20/20", "19/20", "20 of 20", "18 out of 20", "100%"],
        "from 0 to 1": [2, 0, 7, 1, "2/20"],  # measured: unscaled, scaled twice, and inverted
        "whole number": [17.5, "17.5 of 20", "17.5/20"],
        "too high": [21],
    },
    f"{PROJECT} 1 seen": {CORRECT: [2000, "2,000 of 2,000", "2000/2000", "100%"], "bytes": [0]},
    f"{PROJECT} 2 parameters": {CORRECT: [0], "second convolution": [(9 * 8 + 1) * 8]},
    # With no threshold, or with one on the logits, the recall is at least the chapter's lowest.
    f"{PROJECT} 3 recall": {
        CORRECT: get_stored_range(PROJECT, "recall"),
        "Apply the threshold": [
            get_stored_value(PROJECT, "lowest recall"),
            *get_stored_range(PROJECT, "precision"),
        ],
    },
    f"{PROJECT} 3 precision": {
        CORRECT: [*get_stored_range(PROJECT, "precision"), 100],
        "predicted as 8s": get_stored_range(PROJECT, "recall"),
    },
    "beyond-classes 1 guess": {
        CORRECT: [np.mean([0, 0, 0, 40]), "10°"],
        "right most often": [np.median([0, 0, 0, 40])],
        "halfway": [(0 + 40) / 2],
        "least loss": [np.var([0, 0, 0, 40])],
    },
    "beyond-classes 2 mean_answer": {
        CORRECT: get_stored_range("beyond-classes", "mean prediction, in degrees"),
        "true angle": [90],
        "upright": [0],
        "too high": [45],
    },
    "beyond-classes 3 flagged": {
        CORRECT: get_stored_range("beyond-classes", "sideways digits flagged"),
        "ordinary digits": [0.05],
        "below the threshold": [1 - get_stored_value("beyond-classes", "sideways digits flagged")],
    },
    "where-next 1 shares": {
        CORRECT: [((28 // 4) ** 2,) * 2],
        "7×7": [((28 // 7) ** 2,) * 2],
        "along each axis": [(28 // 4,) * 2],
        "shape of the patches": [((28 // 4) ** 2, 4 * 4)],
        "such as the batch": [(1, 1, 49, 49)],
    },
    "where-next 2 mean_changes": make_yes_no_cases("no", "mean is the same"),
    "where-next 3 shape": {
        CORRECT: [(128, 32, 28, 28), "torch.Size([128, 32, 28, 28])"],
        "TensorFlow's order": [(128, 28, 28, 32)],
        "batch too": [(32, 28, 28), (None, 32, 28, 28)],
    },
    "the-long-run 1 repeats": make_yes_no_cases("no", "new units"),
    # The constants are the extremes of finished runs.
    "the-long-run 1 accuracy": {
        CORRECT: [get_stored_value("the-long-run", "dropout on"), 98.86, 99.1],
        "dropout off": DROPOUT_OFF_ACCURACIES,
        "Half of the units": [0.5],
    },
    "the-long-run 2 holds_at_six": make_yes_no_cases("no", "centred digits"),
    "the-long-run 2 accuracy_at_one": {
        CORRECT: [get_stored_value("the-long-run", "accuracy after a shift of one"), 99],
        "no shift": DROPOUT_OFF_ACCURACIES,
        "axis 2": [np.mean(np.roll(MNIST.validation.labels, 1) == MNIST.validation.labels)],
    },
    "looking-inside 1 last_loss": {
        CORRECT: get_stored_range("looking-inside", "last loss"),
        "run that learned": [0.2],  # about the moderate rate's, in the chapter's figure
    },
    "looking-inside 1 dead_units": {
        CORRECT: [*get_stored_range("looking-inside", "dead units"), np.float32(1), "0 of 32"],
        "high learning rate": get_stored_range("looking-inside", "dead units of 32, high rate"),
    },
    "looking-inside 2 neighbours_agree": {
        CORRECT: [*get_stored_range("looking-inside", "neighbours agree"), "1/10"],
        "hidden layer": get_stored_range("looking-inside", "t-SNE of hidden"),
    },
    "looking-inside 3 misread": {
        CORRECT: [*get_stored_range("looking-inside", "misclassified of 1,024"), "38 of 1,024", "38/1,024"],
        "correctly": [1024 - get_stored_value("looking-inside", "misclassified of 1,024")],
        "too high": ["38,000"],
    },
    "faster-still 1 multiplications": {
        CORRECT: [6 * 6 * 16 * ((28 - 6) // 2 + 1) ** 2],
        "the weights": [6 * 6 * 16],
        "one filter": [6 * 6 * ((28 - 6) // 2 + 1) ** 2],
        "stride of 1": [6 * 6 * 16 * (28 - 6 + 1) ** 2],
    },
    "faster-still 2 rounds": {
        CORRECT: [count_iterations(0.7), "6 iterations"],
        "still under 0.5": [round(math.log(0.7 / 0.001, 3.4445))],
    },
    "faster-still 3 chances": {
        CORRECT: [lambda values: [min(1, max(0.1, 0.1 + 5 * (value - 0.12))) for value in values]],
        "Now clip it": [lambda values: 0.1 + 5 * (values - 0.12)],
        "keeps a probability": [lambda values: np.clip(0.1 + 5 * (values - 0.12), 0, 1)],
    },
    "whole-numbers 1 texts": {
        CORRECT: [len(TOY_TEXTS)],
        "the paths": [len(TOY_PATHS)],
        "empty text": [len(TOY_TEXTS - {""})],
    },
    "whole-numbers 1 chance_of_44": {CORRECT: [0.6 * 0.5 * 0.1, "3%"], "needs a blank": [0.6 * 0.3 * 0.1]},
    "whole-numbers 2 read_whole": {
        CORRECT: get_stored_range("whole-numbers", "rows of twenty"),
        "All four parts": get_stored_range("whole-numbers", "close"),
    },
    "whole-numbers 3 wrong_among_kept": {
        CORRECT: get_stored_range("whole-numbers", "wrong among those kept"),
        "less confident half": [get_stored_value("whole-numbers", "wrong among the rest")],
    },
    "whole-numbers 3 wrong_among_rest": {
        CORRECT: get_stored_range("whole-numbers", "wrong among the rest"),
        "more confident half": get_stored_range("whole-numbers", "wrong among those kept"),
    },
    "saving-and-scaling 1 same_end": make_yes_no_cases("no", "checkpoint hold"),
    "saving-and-scaling 2 fewest_bits": {CORRECT: [4, "4 bits"], "Fewer will do": [8], "three values": [2]},
    "saving-and-scaling 3 batch": {
        CORRECT: [compute_break_even_batch(125e6), "25,000", "25k", 26_000],
        "fast link": [compute_break_even_batch(16e9)],
    },
}
