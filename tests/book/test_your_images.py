"""Your images with ``FOLDER`` set, on a small untrained backbone, and the script that it saves."""

import ast
import json
import os
import re
import subprocess
import sys
import sysconfig
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path
from types import SimpleNamespace

from mnist_book.photos import classify
from tests.book.test_notebooks import get_cells, get_tags

import keras
import matplotlib.pyplot as plt
import numpy as np
import pytest
from keras import layers
from PIL import Image

SCRIPT = Path(classify.__file__).read_text(encoding="utf-8")
COLOURS = {"blue $x$": (20, 20, 230), "green": (20, 230, 20), "빨강": (230, 20, 20)}
PACKAGES_BY_MODULE = {"PIL": "pillow", "keras": "tensorflow", "numpy": "numpy", "pillow_heif": "pillow-heif"}


def build_small_backbone(**_options):
    """Return a backbone whose features are a photo's mean colour."""
    body = layers.Rescaling(1 / 10, offset=-12), layers.GlobalAveragePooling2D()
    last_layer = layers.Dense(3, kernel_initializer="identity", name="top")
    return keras.Sequential([keras.Input((None, None, 3)), *body, last_layer])


def draw_photo(colour, rng):
    blocks = np.clip(rng.normal(colour, 45, (4, 6, 3)), 0, 255).astype(np.uint8)
    return Image.fromarray(blocks).resize((90, 60), Image.Resampling.NEAREST)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    directory = tmp_path_factory.mktemp("your-images")
    rng = np.random.default_rng(0)
    for (name, colour), photo_count in zip(COLOURS.items(), (30, 30, 3), strict=True):
        (directory / "photos" / name).mkdir(parents=True)
        for index in range(photo_count):
            draw_photo(colour, rng).save(directory / "photos" / name / f"{index}.jpg")
    for index in range(30, 35):
        draw_photo(COLOURS["green"], rng).save(directory / f"photos/blue $x$/mislabelled-{index}.jpg")
    (directory / "photos/green/empty.jpg").touch()
    (directory / "my-images-1.json").write_text("an earlier model's")

    namespace = {}
    with pytest.MonkeyPatch.context() as patch, chdir(directory), redirect_stdout(StringIO()) as output:
        patch.setattr(os, "environ", os.environ.copy())
        patch.setattr(keras.applications, "EfficientNetV2B0", build_small_backbone)
        patch.setattr("mnist_book.photos.load_imagenet_weights", lambda *_: None)
        patch.setattr(plt, "show", lambda: (plt.gcf().savefig(os.devnull, format="png"), plt.close()))
        for cell in get_cells("your-images"):
            if not get_tags(cell) & {"answer", "solution"}:
                source = cell.source.replace("FOLDER = None", "FOLDER = 'photos'")
                exec(source.replace("IMAGE_SIZE = 192", "IMAGE_SIZE = 32"), namespace)
    return SimpleNamespace(directory=directory, namespace=namespace, output=output.getvalue())


@pytest.mark.filterwarnings("error:Glyph")
def test_chapter_reports_the_estimate_and_each_mistake_as_text(run):
    (accuracy,) = re.findall(r"^validation accuracy ≈ (\d+\.\d)%$", run.output, re.MULTILINE)
    correct_count, total = map(int, re.search(r"all classes: (\d+) of (\d+) correct", run.output).groups())
    assert (total, accuracy) == (14, f"{100 * correct_count / total:.1f}")
    assert "빨강: 1 of 1 correct, 95% interval 21% to 100%" in run.output

    val_names = [
        run.namespace["photos"].original_names[Path(path)] for path in run.namespace["val_dataset"].file_paths
    ]
    mislabelled_names = {name for name in val_names if "mislabelled" in name}
    assert mislabelled_names
    assert set(re.findall(r"\d+\. (.*) → green", run.output)) == mislabelled_names


def test_chapter_skips_the_example_and_overwrites_no_file(run):
    assert "classic_cnn" not in run.namespace and "expected" not in run.output
    assert (run.directory / "my-images-1.json").read_text() == "an earlier model's"
    assert json.loads((run.directory / "my-images-2.json").read_text()) == list(COLOURS)


def test_small_directory_is_repeated_within_an_epoch(run):
    assert len(run.namespace["repeated_dataset"]) == 3 * len(run.namespace["train_dataset"])


def test_saved_model_gives_probabilities_for_a_photo_of_any_size(run):
    model = keras.models.load_model(run.directory / "my-images-2.keras")
    pixels = np.array(draw_photo(COLOURS["green"], np.random.default_rng(1)))
    probabilities = np.array(model(np.stack([pixels, pixels])))[0]
    assert probabilities.sum() == pytest.approx(1) and probabilities.argmax() == 1


def test_class_weights_give_equal_probabilities_for_an_uninformative_input(run):
    labels = np.repeat(range(3), run.namespace["class_counts"])
    dataset = run.namespace["train_dataset"].from_tensors((np.ones((len(labels), 1)), labels)).repeat(200)
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.Input((1,)), layers.Dense(3)])
    run.namespace["train_model"](model, dataset, dataset.take(1), 0.03, epochs=1, verbose=0)
    assert np.array(keras.ops.softmax(model(np.ones((1, 1)))))[0] == pytest.approx([1 / 3] * 3, abs=0.01)


def test_saved_script_runs_without_the_book(run):
    rng = np.random.default_rng(2)
    draw_photo(COLOURS["빨강"], rng).save(run.directory / "red.HEIC", "HEIF")
    Image.new("RGB", (50, 50), "white").save(run.directory / "white.png")
    # With -S no .pth file is read, so the libraries are importable and the checkout is not.
    environment = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib"), "PYTHONUTF8": "1"}
    options = {"cwd": run.directory, "env": environment, "capture_output": True, "encoding": "utf-8"}
    assert subprocess.run([sys.executable, "-S", "-c", "import helpers"], **options).returncode == 1

    command = [sys.executable, "-S", "my-images-2.py", "photos/green/empty.jpg", "red.HEIC", "white.png"]
    result = subprocess.run(command, **options)
    red_line, white_line = result.stdout.splitlines()
    assert re.fullmatch(r"'red.HEIC': 빨강, with probability \d+%", red_line)
    assert white_line.startswith("'white.png': unlike the training images")
    assert "'photos/green/empty.jpg': cannot identify" in result.stderr
    assert result.returncode == 1


def test_install_line_covers_the_imports_of_the_script():
    modules = set()
    for node in ast.walk(ast.parse(SCRIPT)):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module)
    installed = set(re.findall(r"[a-z-]+", re.search(r"pip install (.*)", SCRIPT)[1]))
    assert {PACKAGES_BY_MODULE[module] for module in modules - sys.stdlib_module_names} == installed


def test_chapter_lists_the_script_that_it_saves():
    assert any(f"```python\n{SCRIPT}```" in cell.source for cell in get_cells("your-images", "markdown"))
