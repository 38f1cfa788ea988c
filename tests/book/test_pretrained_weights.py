"""The weights that Your images downloads: their values, and each failure, against a mock hub on loopback."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from mnist_book.photos import load_imagenet_weights
from mnist_book.photos.weights import REVISION, HubUnreachableError, download_weights
from tools import BOOK_DIRECTORY, ROOT

import keras
import nbformat
import numpy as np
import pytest
import skimage.data
from safetensors.numpy import load_file, save_file

CONTENT = b"the weights"
DOWNLOAD_SCRIPT = """
import time
time.sleep = lambda seconds: None  # the client's backoff
from mnist_book.photos.weights import download_weights
print(download_weights().read_bytes())
"""
# From timm's own model in PyTorch, for the 224×224 centre of skimage.data.chelsea().
TIMM_LOGITS = {282: 8.973, 285: 8.338, 281: 8.024, 287: 4.513, 283: 3.163, 0: -0.071, 500: 0.073, 999: 0.277}


class MockHubHandler(BaseHTTPRequestHandler):
    """Answers with the server's ``statuses`` in turn, then with the file. Status 0 drops the connection."""

    def do_HEAD(self):
        if "/resolve/" not in self.path:  # the client also asks for data of its own
            self.send_error(404)
            return
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        if status == 0:
            return
        self.send_response(401 if "Authorization" in self.headers else status)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", '"0123abcd"')
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONTENT)

    def log_message(self, *_arguments):
        pass


@pytest.fixture
def mock_hub(monkeypatch, tmp_path):
    for name in "CI", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "HF_HUB_ETAG_TIMEOUT":
        monkeypatch.delenv(name, raising=False)
    with HTTPServer(("127.0.0.1", 0), MockHubHandler) as server:
        server.statuses = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def backbone():
    return keras.applications.EfficientNetV2B0(include_top=False, pooling="avg", weights=None)


def run_python(*arguments, cwd=ROOT):
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")


def run_nbval(path):
    return run_python(
        "-m", "pytest", "--nbval", "--nbval-current-env", "-ra", "-p", "conftest", path, cwd=path.parent
    )


def write_download_notebook(directory):
    source = "from mnist_book.photos import load_imagenet_weights\nload_imagenet_weights(None)"
    path = directory / "weights.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), path)
    return path


def test_download_survives_transient_errors_and_an_expired_token(mock_hub, monkeypatch):
    mock_hub.statuses = [429, 503, 0]
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    result = run_python("-c", DOWNLOAD_SCRIPT)
    assert (result.stdout.strip(), result.stderr) == (str(CONTENT), "")
    assert mock_hub.statuses == []

    mock_hub.statuses = [503]
    assert run_python("-c", DOWNLOAD_SCRIPT).stdout.strip() == str(CONTENT)
    assert mock_hub.statuses == [503]  # the cached file needs no request


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (429, "ConnectionError: Hugging Face answered HTTP 429; try again later"),
        (503, "ConnectionError: Hugging Face answered HTTP 503; try again later"),
        (0, "HubUnreachableError: cannot reach Hugging Face"),
    ],
)
def test_persistent_download_error_names_its_cause(mock_hub, status, message):
    mock_hub.statuses = [status] * 100
    last_line = run_python("-c", DOWNLOAD_SCRIPT).stderr.splitlines()[-1]
    assert message in last_line and "WEIGHTS_FILE" in last_line
    assert ("connect to the internet" in last_line) == (status == 0)


def test_unwritable_cache_is_named_and_fails_nbval(mock_hub, tmp_path):
    (tmp_path / "cache").write_text("a file, where the directory should be")
    output = run_nbval(write_download_notebook(tmp_path)).stdout
    assert "cannot write to the cache" in output and "set HF_HOME" in output
    assert "1 failed" in output


def test_nbval_skips_the_chapter_offline_but_fails_in_ci(mock_hub, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    result = run_nbval((BOOK_DIRECTORY / "your-images.ipynb").copy_into(tmp_path))
    assert result.returncode == 0
    assert "connect to the internet, or set WEIGHTS_FILE" in result.stdout
    assert "passed" not in result.stdout.splitlines()[-1]

    monkeypatch.setenv("CI", "true")
    assert "1 failed" in run_nbval(write_download_notebook(tmp_path)).stdout


def test_invalid_weights_file_is_named(backbone, tmp_path):
    (tmp_path / "page.safetensors").write_text("404: Not Found")
    save_file({"conv1.weight": np.zeros(3)}, tmp_path / "resnet.safetensors")
    causes = {
        "lost": "is missing",
        "page": "not a safetensors file",
        "resnet": "expected the weights of timm/",
    }
    for stem, cause in causes.items():
        with pytest.raises(ValueError, match=f"{stem}.safetensors: .*{cause}"):
            load_imagenet_weights(backbone, tmp_path / f"{stem}.safetensors")


def test_backbone_gives_the_logits_of_timm(backbone):
    try:
        path = download_weights()
    except HubUnreachableError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    load_imagenet_weights(backbone, path)
    cat = skimage.data.chelsea()[38:262, 113:337]
    features = np.array(backbone(np.stack([cat, cat])))[0]  # oneDNN can be slow for a batch of one
    arrays = load_file(path)
    logits = arrays["classifier.weight"] @ features + arrays["classifier.bias"]
    assert {index: logits[index] for index in TIMM_LOGITS} == pytest.approx(TIMM_LOGITS, abs=0.01)
