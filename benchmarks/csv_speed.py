"""Time ``read_csv`` on 60,000 rows. Run as ``python -m benchmarks.csv_speed``."""

import tempfile
import time
from pathlib import Path

from benchmarks.memory import get_peak_memory_gb
from helpers.data import load_mnist, read_csv

import numpy as np

# Each format's cell template and separator.
CSV_FORMATS = {"Kaggle's": ("{}", ","), "semicolons, quoted": ('"{}"', ";"), "floats (0.0)": ("{}.0", ",")}


def write_csv(path: Path, table: np.ndarray, cell_template: str, separator: str) -> None:
    """Write row by row, so that the peak memory is that of ``read_csv``."""
    formatted_values = np.array([cell_template.format(value) for value in range(256)], dtype=object)
    with path.open("w", encoding="utf-8") as file:
        print("label", *(f"pixel{index}" for index in range(784)), sep=separator, file=file)
        file.writelines(separator.join(formatted_values[row].tolist()) + "\n" for row in table)


def main() -> None:
    """Print the time for each format, and the process's peak memory so far."""
    table = np.vstack(
        [np.column_stack([labels, images.reshape(-1, 784)]) for images, labels in load_mnist()[:2]]
    )
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "train.csv")
        for format_name, (cell_template, separator) in CSV_FORMATS.items():
            write_csv(path, table, cell_template, separator)
            start_time = time.perf_counter()
            images, labels = read_csv(path)
            seconds = time.perf_counter() - start_time
            np.testing.assert_equal(labels, table[:, 0])
            assert np.array_equal(images.reshape(-1, 784), table[:, 1:])
            print(
                f"{format_name:20} {len(images):,} rows  {path.stat().st_size / 1e6:4.0f} MB  "
                f"{seconds:4.1f} s  peak {get_peak_memory_gb():.2f} GB"
            )


if __name__ == "__main__":
    main()
