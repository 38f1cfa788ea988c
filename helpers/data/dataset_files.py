"""Finding the four files of an MNIST-style data set, under their common name variants."""

import re
from collections import defaultdict
from pathlib import Path

# A file's role is its split and its content.
MNIST_FILE_NAME_BY_ROLE = {
    ("train", "images"): "train-images-idx3-ubyte",
    ("train", "labels"): "train-labels-idx1-ubyte",
    ("test", "images"): "t10k-images-idx3-ubyte",
    ("test", "labels"): "t10k-labels-idx1-ubyte",
}
# Matches emnist-digits-train-images-idx3-ubyte.gz and kmnist-test-imgs.npz. MNIST's data set name is empty.
DATASET_FILE_PATTERN = re.compile(
    r"(?P<dataset>.*?)[-._]?"
    r"(?P<split>train|t10k|test)[-._]"
    r"(?P<content>images|imgs|labels)"
    r"([-._]idx[13][-._]ubyte(\.gz)?|\.npz)",
    re.IGNORECASE,
)

# A role often has two copies, one gzipped and one not.
PathsByRole = dict[tuple[str, str], list[Path]]


def parse_dataset_name(path: Path) -> str:
    """Return the data set name in a file name, such as "kmnist", or an empty string."""
    match = DATASET_FILE_PATTERN.fullmatch(path.name)
    return match["dataset"].lower() if match else ""


def find_dataset_files(directory: Path, dataset_name: str = "") -> list[list[Path]]:
    """Return the copies of each of the four files, in the order of ``MNIST_FILE_NAME_BY_ROLE``."""
    datasets = _find_datasets(directory)
    dataset_name = dataset_name or _get_default_dataset_name(directory, datasets)
    paths_by_role = datasets.get(dataset_name, {})
    for role, file_name in MNIST_FILE_NAME_BY_ROLE.items():
        if role not in paths_by_role:
            if dataset_name:
                file_name = f"{dataset_name}-{file_name.replace('t10k', 'test')}"
            raise ValueError(f"{directory}: has no file named {file_name} (plain, .gz or npz)")
    return [paths_by_role[role] for role in MNIST_FILE_NAME_BY_ROLE]


def _find_datasets(directory: Path) -> dict[str, PathsByRole]:
    datasets: dict[str, PathsByRole] = defaultdict(dict)
    top_level_paths = sorted(directory.glob("*"))
    nested_paths = sorted(directory.glob("*/*"))  # extracting an archive often adds a directory
    for path in top_level_paths + nested_paths:
        match = DATASET_FILE_PATTERN.fullmatch(path.name)
        if not match or not path.is_file() or path.name.startswith("."):
            continue
        split = "train" if match["split"].lower() == "train" else "test"
        content = "labels" if match["content"].lower() == "labels" else "images"
        copies = datasets[parse_dataset_name(path)].setdefault((split, content), [])
        has_shallower_copy = copies and len(copies[0].parts) < len(path.parts)
        if not has_shallower_copy:
            copies.append(path)
    return datasets


def _get_default_dataset_name(directory: Path, datasets: dict[str, PathsByRole]) -> str:
    """Return MNIST's empty name if MNIST is present, or else the name of the only data set."""
    if not datasets or "" in datasets:
        return ""
    names = sorted(datasets)
    if len(names) > 1:
        paths_by_role = datasets[names[0]]
        example = next(paths_by_role[role][0] for role in MNIST_FILE_NAME_BY_ROLE if role in paths_by_role)
        raise ValueError(
            f"{directory}: contains the data sets {', '.join(names)}; pass a file of one, such as {example}"
        )
    return names[0]
