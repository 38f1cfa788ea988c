"""Print the accuracy and time of ``quick`` and ``good`` on MNIST and on a data set not used to tune them.

``python -m benchmarks.other_data DIRECTORY``, for any that ``load_mnist`` reads, such as Fashion-MNIST's.
Run it on an idle machine; each training run has its own process.
"""

import argparse
import time
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.recipes import run_in_subprocess
from helpers.data import Split, load_mnist
from helpers.scoring import accuracy
from helpers.training import train_recipe

import numpy as np

RECIPE_NAMES = "quick", "good"


class Result(NamedTuple):
    accuracy: float
    seconds: float


def measure_recipe(recipe_name: str, seed: int, data_directory: Path | None) -> Result:
    """Train on the whole training file in ``data_directory``, or on MNIST's, and evaluate on the test set."""
    train, validation, test = load_mnist(data_directory)
    images = np.concatenate([validation.images, train.images])
    labels = np.concatenate([validation.labels, train.labels])
    start_time = time.perf_counter()
    model = train_recipe(recipe_name, seed, Split(images, labels))
    seconds = time.perf_counter() - start_time
    return Result(accuracy(model, test), seconds)


def render_row(
    recipe_name: str, dataset_name: str, results: list[Result], mnist_results: list[Result]
) -> str:
    accuracies = [result.accuracy for result in results]
    seconds = mean(result.seconds for result in results)
    time_ratio = seconds / mean(result.seconds for result in mnist_results)
    accuracy_summary = f"{mean(accuracies):.2%} ({min(accuracies):.2%} to {max(accuracies):.2%})"
    return f"| {recipe_name} | {dataset_name} | {accuracy_summary} | {seconds:.1f} | {time_ratio:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="the directory of the other data set's four files")
    parser.add_argument("--seeds", type=int, default=3, help="runs per recipe and data set (default 3)")
    arguments = parser.parse_args()
    if arguments.seeds < 1:
        parser.error(f"--seeds must be at least 1, got {arguments.seeds}")
    try:
        load_mnist(arguments.directory)
    except ValueError as error:  # fail before the first training run
        parser.error(str(error))

    print("| recipe | data | test accuracy | seconds | time against MNIST's |")
    print("|---|---|---|---|---|")
    for recipe_name in RECIPE_NAMES:
        mnist_results = []
        other_results = []
        for seed in range(arguments.seeds):  # interleaved, so that drift in machine speed affects both
            mnist_results.append(run_in_subprocess(measure_recipe, recipe_name, seed, None))
            other_results.append(run_in_subprocess(measure_recipe, recipe_name, seed, arguments.directory))
        print(render_row(recipe_name, "MNIST", mnist_results, mnist_results))
        print(render_row(recipe_name, arguments.directory.name, other_results, mnist_results), flush=True)


if __name__ == "__main__":
    main()
