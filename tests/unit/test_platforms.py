"""Behaviour specific to Windows, macOS and older processors, simulated on any platform."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path
from types import SimpleNamespace

from helpers.paths import folder_for_tensorflow, move_temporary_files
from helpers.scoring import predict
from tools import ROOT

import matplotlib
import numpy as np
import pytest
from fontTools.ttLib import TTFont

NON_ASCII_NAME = "홍길동 José's"


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True)


@pytest.fixture(scope="module")
def tensorflow_log():
    """A finished subprocess: its stdout has every record before filtering, and its stderr those that pass."""
    # In a subprocess, since TensorFlow configures its logger only once, on first use.
    return run_python("""
import logging
logging.getLogger("tensorflow").addFilter(lambda record: print(record.getMessage()) or True)
import helpers, keras, numpy, tensorflow as tf

template = "From %s: The name %s is deprecated. Please use %s instead."  # as in TensorFlow's source
tf.get_logger().warning(template, "sprint.py", "tf.nn.fused_batch_norm", "tf.compat.v1.nn.fused_batch_norm")
tf.get_logger().warning(template, "user.py", "tf.log", "tf.math.log")

def double(x): return 2 * x
traced = tf.function(double)
for size in range(1, 8):
    keras.Sequential([keras.layers.Dense(1)]).predict(numpy.ones((1, size)), verbose=0)
    traced(size)
""")


def test_log_filter_drops_only_compat_v1_deprecation_warning(tensorflow_log):
    assert "sprint.py" in tensorflow_log.stdout
    assert "sprint.py" not in tensorflow_log.stderr
    assert "user.py" in tensorflow_log.stderr


def test_log_filter_drops_retracing_warning_for_keras_but_not_user_function(tensorflow_log):
    assert "Trainer." in tensorflow_log.stdout
    assert "Trainer." not in tensorflow_log.stderr
    assert "<function double" in tensorflow_log.stderr


def test_log_filter_drops_missing_font_weight_warning(tmp_path):
    font = TTFont(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf"))
    for record in font["name"].names:
        record.string = record.toUnicode().replace("DejaVu Serif", "Arial Unicode MS")
    font.save(tmp_path / "mac.ttf")
    result = run_python(f"""
from matplotlib.font_manager import fontManager
fontManager.addfont({str(tmp_path / "mac.ttf")!r})
from helpers.plots import plt
plt.switch_backend("agg")
plt.title("bold", weight="bold")
plt.gcf().canvas.draw()
print(plt.rcParams["font.family"])
""")
    assert "Arial Unicode MS" in result.stdout
    assert result.stderr == ""


def test_log_filter_drops_font_cache_warning(tmp_path):
    expire_timers = "import threading; threading.Timer.start = lambda timer: timer.function()"
    assert run_python(f"{expire_timers}; import helpers.plots", MPLCONFIGDIR=str(tmp_path)).stderr == ""
    assert list(tmp_path.glob("fontlist*"))


@pytest.fixture
def home_directory(tmp_path, monkeypatch):
    """A simulated non-ASCII Windows home: the working directory, and the temporary directory's parent."""
    home_directory = tmp_path / NON_ASCII_NAME
    for directory in home_directory / "Temp", tmp_path / "Windows/Temp":
        directory.mkdir(parents=True)
    monkeypatch.chdir(home_directory)
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setattr(os, "environ", os.environ | {"TMPDIR": str(home_directory / "Temp")})
    os.environ["SYSTEMROOT"] = str(tmp_path / "Windows")
    return home_directory


def test_helpers_import_replaces_non_ascii_temporary_directory_on_windows(home_directory, tmp_path):
    code = f"""
import os, platform, tempfile
platform.system = lambda: "Windows"
os.environ.update(SYSTEMROOT={str(tmp_path / "Windows")!a}, TMPDIR={str(home_directory / "Temp")!a})
import helpers
print(tempfile.gettempdir())
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert Path(output.strip()) == tmp_path / "Windows/Temp"


def test_folder_for_tensorflow_maps_non_ascii_paths_to_distinct_directories(home_directory):
    move_temporary_files()
    log_directory = folder_for_tensorflow("logs")
    assert log_directory.is_dir()
    assert str(log_directory.absolute()).isascii()
    assert folder_for_tensorflow(home_directory / "logs") == log_directory != folder_for_tensorflow("other")


def test_paths_are_unchanged_if_ascii_or_not_on_windows(home_directory, tmp_path, monkeypatch):
    assert folder_for_tensorflow(tmp_path / "logs") == tmp_path / "logs"
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    move_temporary_files()
    assert Path(tempfile.gettempdir()) == home_directory / "Temp"
    assert folder_for_tensorflow("logs") == Path("logs")


def test_editable_install_in_non_ascii_directory_imports_in_c_locale(tmp_path):
    checkout = tmp_path / NON_ASCII_NAME
    checkout.mkdir()
    for name in "pyproject.toml", "README.md", "_config.yml", "_toc.yml":
        shutil.copy(ROOT / name, checkout / name)
    (checkout / "only_in_the_checkout.py").touch()
    build_command = [sys.executable, "-c", "from hatchling.build import build_editable; build_editable('..')"]
    subprocess.run(build_command, cwd=checkout, check=True)
    (wheel,) = tmp_path.glob("*.whl")

    venv.create(tmp_path / "env")
    (site_packages,) = (tmp_path / "env").glob("[lL]ib/**/site-packages")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site_packages)
    python = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    import_command = [python, "-c", "import only_in_the_checkout"]
    subprocess.run(import_command, env=os.environ | {"LC_ALL": "C"}, check=True)


class RecordingModel(SimpleNamespace):
    """A model that outputs each image's first pixel, and records the size of each batch."""

    def __call__(self, images):
        self.batch_sizes.append(len(images))
        return images[:, 0, 0]


@pytest.mark.parametrize(
    ("image_count", "batch_sizes"), [(1, [2]), (2, [2]), (251, [250, 2]), (253, [250, 3])]
)
def test_predict_pads_single_image_batch(image_count, batch_sizes):
    images = np.arange(image_count, dtype=np.uint8).repeat(28 * 28).reshape(image_count, 28, 28)
    model = RecordingModel(batch_sizes=[])
    assert predict(model, images, white=255)[:, 0].tolist() == list(range(image_count))
    assert model.batch_sizes == batch_sizes


def test_predict_does_not_pad_for_fixed_batch_size_of_one():
    model = RecordingModel(batch_sizes=[], input_shape=(1, 28, 28, 1))
    predict(model, np.zeros((1, 28, 28), np.uint8), white=1)
    assert model.batch_sizes == [1]
