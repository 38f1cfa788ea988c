"""The collector's directory of samples. ``browser/test_live_widgets.py`` draws on it in JupyterLab."""

import json
import ntpath
import random
from itertools import count
from pathlib import Path
from unittest.mock import Mock

from helpers.checks import expect
from helpers.data import read_image_folders
from helpers.data.class_directory_names import decode_class_name, encode_class_name
from helpers.widgets import SampleCollector
from mnist_book.command.class_names import parse_classes, read_class_sample
from tools import BOOK_DIRECTORY

import numpy as np
import pytest
from PIL import Image

SAMPLES = np.random.default_rng(0).integers(0, 256, (4, 28, 28), np.uint8)


def send_request(collector, **request):
    """Send a request as the browser does, and return the error message in the response."""
    responses = []
    collector.send = responses.append
    collector._handle_request(collector, {"id": 7, **request}, [])
    assert [response["id"] for response in responses] == [7]
    return responses[0]["errorMessage"]


def save_sample(collector, label, image):
    return send_request(collector, action="save", label=label, pixels=image.ravel().tolist())


def test_collector_reads_and_extends_directory_without_class_order(tmp_path):
    for name in "3", "5", "7", "7/.ipynb_checkpoints":  # the only sample of 5 was deleted
        (tmp_path / name).mkdir()
    for file, image in zip(["3/000.png", "7/000.png", "7/002.png"], SAMPLES, strict=False):
        Image.fromarray(image).save(tmp_path / file)
    for ignored_file in (
        "5/.DS_Store",
        "7/._000.png",
        "7/Thumbs.db",
        "7/.ipynb_checkpoints/000-checkpoint.png",
    ):
        (tmp_path / ignored_file).touch()
    collector = SampleCollector(tmp_path, "0123456789")
    assert save_sample(collector, 7, SAMPLES[3]) == ""
    images, labels = collector.read()
    assert labels.tolist() == [sample["label"] for sample in collector.samples] == [3, 7, 7, 7]
    assert np.array_equal(images, SAMPLES[[0, 1, 3, 2]])


def test_removing_last_sample_keeps_class_labels(tmp_path):
    collector = SampleCollector(tmp_path, "AB")
    for label in 0, 1:
        save_sample(collector, label, SAMPLES[label])
    for _ in range(2):
        assert send_request(collector, action="remove", file="A/000.png") == ""
    assert collector.read().labels.tolist() == [1]
    _, labels, class_names = read_image_folders(tmp_path, 28)
    assert (labels.tolist(), class_names) == ([1], ["A", "B"])
    send_request(collector, action="remove", file="B/000.png")
    assert collector.read().images.shape == (0, 28, 28)


def collect_samples(directory, class_names, labels):
    collector = SampleCollector(directory, class_names)
    for label in labels:
        assert save_sample(collector, label, SAMPLES[label]) == ""
    return collector


@pytest.mark.parametrize(
    "class_names",
    [
        ["ring", "bar"],
        "321",
        ["나", "가", "다"],
        ["smiley face", "+-=", "<b>"],
        "+-=",
        "*/?",
        ".%\\",
        ["..", "../up", "nul"],
        ["%2F", "/", "__MACOSX"],
    ],
)
def test_directory_readers_use_collector_class_order(tmp_path, class_names):
    expected = collect_samples(tmp_path, class_names, [1, 0, 1]).read()
    images, labels, names = read_image_folders(tmp_path, 28)
    assert names == parse_classes(str(tmp_path)) == list(class_names)
    assert labels.tolist() == [0, 1, 1]
    reopened = SampleCollector(tmp_path, class_names).read()
    for actual in (images, labels), reopened:
        assert all(map(np.array_equal, actual, expected, strict=True))
    assert read_class_sample(tmp_path, 28).labels.tolist() == [0, 1, 1]


def test_encoded_class_name_is_portable_and_decodes_to_itself():
    tokens = [*'<>:"/\\|?*%.+-= aé', "%2F", "%25", "NUL", "com1", "@eaDir"]
    rng = random.Random(0)
    for _ in range(1000):
        class_name = "".join(rng.choices(tokens, k=rng.randint(1, 4))).strip() or "a"
        name = encode_class_name(class_name)
        assert decode_class_name(name) == class_name
        assert ntpath.basename(name) == name and not ntpath.isreserved(name) and not name.startswith(".")


@pytest.mark.parametrize("class_name", ["tick_1-a", "smiley face", "100%", "a%20b"])
def test_collector_extends_existing_directory_named_as_its_class(tmp_path, class_name):
    (tmp_path / class_name).mkdir()
    Image.fromarray(SAMPLES[0]).save(tmp_path / class_name / "000.png")
    collector = collect_samples(tmp_path, [class_name], [0])
    assert [sample["file"] for sample in collector.samples] == [f"{class_name}/00{n}.png" for n in (0, 1)]
    assert read_image_folders(tmp_path, 28)[2] == [class_name]


def test_collector_without_samples_writes_nothing(tmp_path):
    SampleCollector(tmp_path, "BA").read()
    SampleCollector(tmp_path / "new", "BA").read()
    assert list(tmp_path.iterdir()) == []


def test_opening_unrecorded_samples_records_order_of_all_classes(tmp_path):
    collect_samples(tmp_path, "ABC", [0, 1, 2])
    (tmp_path / "class-order.txt").unlink()
    SampleCollector(tmp_path, "CB")
    assert read_image_folders(tmp_path, 28)[2] == ["C", "B", "A"]


@pytest.mark.parametrize(
    ("class_names", "expected"), [("CBAD", "CBAD"), ("CBADE", "CBADE"), ("C", "CBA"), ("CXA", "CXA")]
)
def test_reopening_keeps_labels_of_classes_with_samples(tmp_path, class_names, expected):
    collect_samples(tmp_path, "CBAD", [0, 2])
    SampleCollector(tmp_path, class_names)
    _, labels, names = read_image_folders(tmp_path, 28)
    assert (labels.tolist(), names) == ([0, 2], list(expected))


@pytest.mark.parametrize("class_names", ["AB", "A", "XBA", "XY"])
def test_reopening_rejects_order_that_changes_labels(tmp_path, class_names):
    collect_samples(tmp_path, "BA", [0, 1])
    with pytest.raises(ValueError, match=r"would change the label .* pass class_names=\['B', 'A'\]"):
        SampleCollector(tmp_path, class_names)
    assert SampleCollector(tmp_path, "BA").read().labels.tolist() == [0, 1]


def test_conflicting_open_collector_saves_sample_and_reports_conflict(tmp_path):
    stale_collector = SampleCollector(tmp_path, "AB")
    collect_samples(tmp_path, "BA", [0])
    assert "would change the label of 'B'" in save_sample(stale_collector, 0, SAMPLES[0])
    _, labels, names = read_image_folders(tmp_path, 28)
    assert (labels.tolist(), names) == ([0, 1], ["B", "A"])


def test_remove_request_ignores_non_sample_file(tmp_path):
    (tmp_path / "notes.txt").touch()
    send_request(SampleCollector(tmp_path, "AB"), action="remove", file="notes.txt")
    assert (tmp_path / "notes.txt").exists()


def test_corrupt_sample_is_reported_and_removable(tmp_path):
    (tmp_path / "A").mkdir()
    (tmp_path / "A" / "000.png").touch()
    collector = SampleCollector(tmp_path, "AB")
    assert collector.samples == [{"file": "A/000.png", "label": 0, "pixels": None}]
    with pytest.raises(ValueError, match=r"000\.png: the file is empty"):
        collector.read()
    send_request(collector, action="remove", file="A/000.png")
    assert collector.samples == []


def test_failed_save_returns_error_message(tmp_path):
    (tmp_path / "A").touch()  # a file, at the path of the class directory
    assert save_sample(SampleCollector(tmp_path, "AB"), 0, SAMPLES[0]).startswith(
        "Could not save a sample in"
    )


@pytest.mark.parametrize(
    ("class_names", "expected_message"),
    [
        ("", "must not be empty"),
        ("aA", "differ in more than case"),
        ("AA", "must be distinct"),
        ([1, 2], "sequence of strings"),
        ("smiley face", "pass longer names as a list"),
        *(([name], "one line with no whitespace") for name in ("", "a ", "a\nb", "a\tb", "a\u2028b")),
    ],
)
def test_collector_rejects_invalid_class_names(tmp_path, class_names, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        SampleCollector(tmp_path, class_names)


def run_tuning_cells(collector):
    """Run the cells of Make it yours that tune, score and save, with a mock model that is always correct."""
    cells = json.loads((BOOK_DIRECTORY / "make-it-yours.ipynb").read_text("utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    namespace = {"collector": collector, "np": np, "Path": Path, "count": count, "expect": expect}
    namespace |= dict.fromkeys(["shipped", "x_val", "y_val"])
    namespace |= {
        "x_new": np.zeros((200, 28, 28)),
        "y_new": np.arange(200) % 10,
        "mix_with_mnist": Mock(return_value=()),
        "fine_tune": lambda: Mock(save=Path.touch),
        "compute_accuracy": Mock(return_value=1),
    }
    for marker in "collector.read()", "own_model = ", "correct before", "mnist-book share":
        (source,) = (source for source in sources if marker in source)
        exec(source, namespace)


def test_chapter_prints_share_command_only_for_model_it_saved(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    collector = SampleCollector("samples", "0123456789")
    run_tuning_cells(collector)
    assert "mnist-book" not in capsys.readouterr().out
    for label in 2 * [*range(10)]:
        save_sample(collector, label, SAMPLES[0])
    for expected_name in "my-digits-1.keras", "my-digits-2.keras":
        assert not Path(expected_name).exists()
        run_tuning_cells(collector)
        lines = capsys.readouterr().out.splitlines()
        assert f"mnist-book share {expected_name}" in lines and Path(expected_name).exists()
        assert "correct after, of 10: 10" in lines  # no expected range applies to the reader's samples
