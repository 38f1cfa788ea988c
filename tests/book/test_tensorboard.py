"""Run "Looking inside" in a temporary directory, and query a real TensorBoard for each dashboard's data."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from helpers.data import load_mnist
from tests.browser.lab import wait_until
from tools import BOOK_DIRECTORY

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

NOTEBOOK_PATH = BOOK_DIRECTORY / "looking-inside.ipynb"
LOG_DIRECTORY = Path("logs/looking-inside")
RUNS = ["keras/train", "keras/validation", "by-hand/moderate-rate", "by-hand/high-rate", "graph"]
STALE_EVENT_FILENAME = "events.out.tfevents.1.earlier"
USER_FILES = ["notes.txt", "keras/train/notes.txt", f"by-hand/mine/{STALE_EVENT_FILENAME}"]
POINT_COUNT = 1024


@pytest.fixture(scope="module")
def log_directory(tmp_path_factory):
    """The notebook's logs, written over those of an earlier run and among the user's own files."""
    directory = tmp_path_factory.mktemp("looking inside")
    for name in [*USER_FILES, *(f"{run}/{STALE_EVENT_FILENAME}" for run in RUNS)]:
        (directory / LOG_DIRECTORY / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / LOG_DIRECTORY / name).touch()
    notebook = nbformat.read(NOTEBOOK_PATH, as_version=4)
    # The logs do not need the checks and solutions.
    notebook.cells = [cell for cell in notebook.cells if "hide-cell" not in cell.metadata.get("tags", [])]
    NotebookClient(notebook, timeout=None, resources={"metadata": {"path": directory}}).execute()
    return directory / LOG_DIRECTORY


@pytest.fixture(scope="module")
def fetch_route(log_directory):
    """Start TensorBoard with the chapter's own command, on a free port."""
    command = re.search(r"tensorboard (--logdir \S+ --host 127\.0\.0\.1)", NOTEBOOK_PATH.read_text("utf-8"))
    directory = log_directory.parents[1]
    output_path = directory / "tensorboard.txt"
    with output_path.open("wb") as file:
        arguments = [sys.executable, "-u", "-m", "tensorboard.main", *command[1].split(), "--port", "0"]
        server = subprocess.Popen(arguments, cwd=directory, stdout=file, stderr=file)

    def find_url():
        text = output_path.read_text("utf-8")
        assert server.poll() is None, text
        return re.search(r"http://127\.0\.0\.1:\d+/", text)

    def get_response(route, **query):
        url = f"{base_url}data/{route}?{urlencode(query)}"
        try:
            with build_opener(ProxyHandler({})).open(url) as response:
                return response.read()
        except HTTPError:
            return None

    try:
        base_url = wait_until(find_url, "TensorBoard's URL")[0]
        yield lambda route, **query: wait_until(lambda: get_response(route, **query), f"{route} {query}")
    finally:
        server.terminate()
        server.wait()


def test_rerun_replaces_only_its_own_event_files(log_directory):
    for run in RUNS:
        (event_file,) = (log_directory / run).glob("events.*")
        assert event_file.name != STALE_EVENT_FILENAME
    assert all((log_directory / name).exists() for name in USER_FILES)


@pytest.mark.parametrize(
    ("run", "tag", "steps"),
    [
        ("keras/train", "epoch_loss", range(10)),
        ("keras/validation", "epoch_loss", range(10)),
        ("by-hand/moderate-rate", "batch_loss", range(0, 301, 20)),
    ],
)
def test_scalars_show_decreasing_loss(fetch_route, run, tag, steps):
    scalars = json.loads(fetch_route("plugin/scalars/scalars", run=Path(run), tag=tag))
    _, logged_steps, losses = np.array(scalars).T
    assert logged_steps.tolist() == list(steps)
    assert 0 < losses[-1] < losses[0]


@pytest.mark.parametrize(
    ("run", "tag", "record_count", "value_count"),
    [
        ("keras/train", "cnn/hidden/kernel/histogram", 10, 7 * 7 * 8 * 32),
        ("by-hand/high-rate", "hidden_outputs", 16, 500 * 32),
    ],
)
def test_histograms_count_every_value(fetch_route, run, tag, record_count, value_count):
    histograms = json.loads(fetch_route("plugin/histograms/histograms", run=Path(run), tag=tag))
    assert [sum(count for _, _, count in buckets) for _, _, buckets in histograms] == [
        value_count
    ] * record_count


def test_graphs_contain_only_the_network(fetch_route):
    graph = fetch_route("plugin/graphs/graph", run="graph").decode()
    assert {"Conv2D", "MaxPool", "MatMul"} <= set(re.findall(r'op: "(\w+)"', graph))
    assert list(json.loads(fetch_route("plugin/graphs/info"))) == ["graph"]


@pytest.mark.parametrize(("name", "dimension_count"), [("hidden", 32), ("pixels", 784)])
def test_projector_serves_each_point_with_label_and_image(fetch_route, name, dimension_count):
    images, labels = (part[:POINT_COUNT] for part in load_mnist().validation)
    points = np.frombuffer(fetch_route("plugin/projector/tensor", run=".", name=name), np.float32)
    assert points.size == POINT_COUNT * dimension_count
    assert np.isfinite(points).all() and points.std() > 0

    metadata = fetch_route("plugin/projector/metadata", run=".", name=name).decode().splitlines()
    assert [int(row["label"]) for row in csv.DictReader(metadata, delimiter="\t")] == labels.tolist()

    sprite = Image.open(io.BytesIO(fetch_route("plugin/projector/sprite_image", run=".", name=name)))
    for index, image in enumerate(images):
        top, left = (28 * position for position in divmod(index, sprite.width // 28))
        assert np.array_equal(sprite.crop((left, top, left + 28, top + 28)), 255 - image)
