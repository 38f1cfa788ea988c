"""Run Your images on a photo directory: ``python -m benchmarks.photo_transfer DIRECTORY [--memory]``.

It prints the accuracy, time and peak memory of each of five folds. With ``--memory`` it trains for one epoch
a stage, on the photos and on ten random crops of each.
"""

import argparse
import re
import tempfile
import time
from pathlib import Path

from mnist_book.photos.clean_copy import FOLD_COUNT
from tools import BOOK_DIRECTORY
from tools.book.execution import execute_notebook

import nbformat
import numpy as np
from PIL import Image

CROP_COUNT = 10
PEAK_MEMORY_SOURCE = (
    "from benchmarks.memory import get_peak_memory_gb; print('peak GB:', get_peak_memory_gb())"
)


def run_chapter(directory: Path, fold: int = 0, epochs: int | None = None) -> tuple[int, int]:
    """Print one run's figures, and return its counts of correct and of all validation images."""
    notebook = nbformat.read(BOOK_DIRECTORY / "your-images.ipynb", as_version=4)
    notebook.cells = [cell for cell in notebook.cells if "solution" not in cell.metadata.get("tags", [])]
    for cell in notebook.cells:
        cell.source = cell.source.replace("FOLDER = None", f"FOLDER = {str(directory.absolute())!r}")
        cell.source = cell.source.replace("IMAGE_SIZE, seed=SEED)", f"IMAGE_SIZE, seed=SEED, fold={fold})")
        if epochs:
            cell.source = re.sub(r"epochs=\d+", f"epochs={epochs}", cell.source)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK_MEMORY_SOURCE))

    start_time = time.perf_counter()
    with tempfile.TemporaryDirectory() as working_directory:
        execute_notebook(notebook, Path(working_directory))
    seconds = time.perf_counter() - start_time

    text = "".join(output.get("text", "") for cell in notebook.cells for output in cell.get("outputs", []))
    ((correct_count, total),) = re.findall(r"all classes: (\d+) of (\d+)", text)
    (gigabytes,) = re.findall(r"peak GB: ([\d.]+)", text)
    print(f"{correct_count} of {total} correct, {seconds:.0f} s, {float(gigabytes):.2f} GB", flush=True)
    return int(correct_count), int(total)


def save_random_crops(directory: Path, output_directory: Path) -> None:
    rng = np.random.default_rng(0)
    for path in sorted(directory.glob("*/*")):
        (output_directory / path.parent.name).mkdir(exist_ok=True)
        with Image.open(path) as image:
            for index in range(CROP_COUNT):
                left, top, right, bottom = rng.uniform(0, 0.3, 4) * (2 * image.size)
                crop = image.resize(image.size, box=(left, top, image.width - right, image.height - bottom))
                crop.save(output_directory / path.parent.name / f"{index}-{path.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--memory", action="store_true")
    arguments = parser.parse_args()
    if arguments.memory:
        run_chapter(arguments.directory, epochs=1)
        with tempfile.TemporaryDirectory() as crop_directory:
            save_random_crops(arguments.directory, Path(crop_directory))
            run_chapter(Path(crop_directory), epochs=1)
    else:
        correct_count, total = np.sum(
            [run_chapter(arguments.directory, fold) for fold in range(FOLD_COUNT)], 0
        )
        print(f"cross-validation: {correct_count} of {total}, {correct_count / total:.1%}")


if __name__ == "__main__":
    main()
