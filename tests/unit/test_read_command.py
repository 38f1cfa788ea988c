"""``mnist-book read``, partly in a subprocess, so that native libraries' output is captured too."""

import json
import os
import re
import signal
import subprocess
import sys
from unittest.mock import DEFAULT, Mock

from helpers.models import load_pretrained
from helpers.scoring import predict
from mnist_book import reading
from mnist_book.command.read import read_files
from tests.synthetic_images import render_digits, render_drawing, simulate_photo

import numpy as np
import psutil
import pytest
from PIL import Image

READ_SCRIPT = (
    "import sys; from mnist_book.command.read import read_files; status = read_files(sys.argv[1:], None)"
)


def run_python(directory, code, *paths):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-c", code, *paths]
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, encoding="utf-8")


def test_read_prints_exactly_one_line_per_file(tmp_path):
    simulate_photo(render_digits("207")).save(tmp_path / "내 숫자.png", "HEIF")
    simulate_photo(render_digits("")).save(tmp_path / "빈.jpg")
    simulate_photo(render_digits("3")).save(tmp_path / "three.jpg")
    result = run_python(
        tmp_path, f"{READ_SCRIPT}; sys.exit(status)", "./내 숫자.png", "./빈.jpg", "three.jpg"
    )
    assert re.fullmatch(
        r"\./내 숫자\.png\t207\t(0\.9\d|1\.00)\nthree\.jpg\t3\t(0\.99|1\.00)\n", result.stdout
    )
    assert result.stderr == "./빈.jpg: no number found\n"
    assert result.returncode == 1


def test_read_in_parallel_matches_serial_output(tmp_path, capfd):
    texts = ["3+4", "", "207", "9", "4R7", "58"]
    paths = [str(tmp_path / f"{index}.png") for index in range(len(texts))]
    for index, (text, path) in enumerate(zip(texts, paths, strict=True)):
        simulate_photo(render_digits(text, size=(480, 360) if index else (1600, 1200))).save(
            path
        )  # the first is slowest
    for path in paths:
        read_files([path], tmp_path / "serial")
    serial_output = capfd.readouterr()
    assert read_files(paths, tmp_path / "parallel") == 1
    assert capfd.readouterr() == serial_output
    assert [line.split("\t")[1] for line in serial_output.out.splitlines()] == [
        "3+4",
        "207",
        "9",
        "4?7",
        "58",
    ]
    saved_names = [
        {path.name for path in (tmp_path / directory).iterdir()} for directory in ("parallel", "serial")
    ]
    assert saved_names[0] == saved_names[1]


def test_read_does_not_import_tensorflow(tmp_path):
    simulate_photo(render_digits("")).save(tmp_path / "blank.jpg")
    simulate_photo(render_digits("1")).save(tmp_path / "truncated.tif", compression="tiff_lzw")
    (tmp_path / "truncated.tif").write_bytes((tmp_path / "truncated.tif").read_bytes()[:-50])
    simulate_photo(render_digits("1")).save(tmp_path / "one.png")
    paths = ["blank.jpg", "missing.jpg", "truncated.tif"]
    result = run_python(tmp_path, f"{READ_SCRIPT}; print('tensorflow' in sys.modules)", *paths, "one.png")
    assert re.fullmatch(r"one\.png\t1\t.*\nFalse\n", result.stdout)
    assert [line.split(":")[0] for line in result.stderr.splitlines()] == paths


def test_save_seen_does_not_overwrite_existing_files(tmp_path):
    numbers = {"a.png": "12", "a.jpg": "3", "a-seen.png": "4"}
    for name, number in numbers.items():
        simulate_photo(render_digits(number)).save(tmp_path / name)
    original_content = (tmp_path / "a-seen.png").read_bytes()
    assert read_files([str(tmp_path / name) for name in numbers], tmp_path) == 0
    assert (tmp_path / "a-seen.png").read_bytes() == original_content
    for name, output_name in zip(numbers, ["a-seen-2.png", "a-seen-3.png", "a-seen-seen.png"], strict=True):
        tiles = np.array(np.hsplit(np.asarray(Image.open(tmp_path / output_name)), len(numbers[name])))
        assert "".join(map(str, predict(load_pretrained(), tiles).argmax(axis=1))) == numbers[name]
    pages = sorted(path.name for path in tmp_path.glob("*-page*"))
    assert pages == ["a-page-2.png", "a-page.png", "a-seen-page.png"]


def test_json_output_has_bounding_box_per_number(tmp_path, capsys):
    path = str(tmp_path / "page.png")
    simulate_photo(
        render_digits("12 3", height=70, center=(0.5, 0.3)) + render_digits("4", height=70, center=(0.5, 0.7))
    ).save(path)
    assert read_files([path], None, as_json=True) == 0
    page = json.loads(capsys.readouterr().out)
    assert (page["path"], page["text"]) == (path, "12 3; 4")
    assert [(number["text"], number["row"]) for number in page["numbers"]] == [("12", 0), ("3", 0), ("4", 1)]
    assert page["numbers"][2]["box"] == pytest.approx([219, 217, 261, 287], abs=25)
    assert 0.5 < page["confidence"] <= min(number["confidence"] for number in page["numbers"])


def test_read_reports_unrecognised_glyph_with_status_1(tmp_path, capsys):
    simulate_photo(render_digits("4R7")).save(path := tmp_path / "code.png")
    assert read_files([str(path)], None) == 1
    captured = capsys.readouterr()
    assert captured.out == f"{path}\t4?7\t0.00\n"
    assert captured.err.startswith(f"{path}: each ?")


@pytest.mark.skipif(os.name == "nt", reason="no such names on Windows")
def test_read_escapes_tab_and_newline_in_path(tmp_path, capsys):
    simulate_photo(render_digits("7")).save(tmp_path / "a\tb\n.png")
    read_files([str(tmp_path / "a\tb\n.png"), "c\nd.png"], None)
    captured = capsys.readouterr()
    assert captured.out.split("\t")[:2] == [rf"{tmp_path}/a\tb\n.png", "7"]
    assert (captured.out.count("\n"), captured.err.count("\n")) == (1, 1)


@pytest.mark.skipif(os.name == "nt", reason="no such signals on Windows")
@pytest.mark.parametrize(
    ("termination", "expected_status"), [("SIGINT", 130), ("closed pipe", 141), ("SIGKILL", -9)]
)
def test_read_exits_without_traceback_when_terminated(tmp_path, termination, expected_status):
    simulate_photo(render_digits("7")).save(tmp_path / "seven.png")
    code = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)"  # as in a terminal
    command = [sys.executable, "-c", f"{code}; from mnist_book.command import main; sys.exit(main())", "read"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command + ["seven.png"] * 2000, cwd=tmp_path, process_group=0, **pipes) as process:
        assert process.stdout.readline().startswith(b"seven.png\t7\t")
        if termination == "SIGINT":
            os.killpg(process.pid, signal.SIGINT)  # a terminal sends it to the workers too
        else:
            process.kill() if termination == "SIGKILL" else process.stdout.close()
        stderr_output = process.stderr.read()  # returns only when every worker has exited
        assert process.wait() == expected_status
        assert stderr_output == b"" or termination == "SIGKILL"


@pytest.mark.skipif(os.process_cpu_count() == 1, reason="one core has no worker processes")
def test_read_completes_every_file_after_worker_is_killed(tmp_path):
    simulate_photo(render_digits("7")).save(tmp_path / "seven.png")
    file_count = 16
    command = [sys.executable, "-c", f"{READ_SCRIPT}; sys.exit(status)", *["seven.png"] * file_count]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with psutil.Popen(command, cwd=tmp_path, bufsize=0, **pipes) as process:
        first_line = process.stdout.readline()
        # The resource tracker and the fork server have only one thread.
        next(child for child in process.children(recursive=True) if child.num_threads() > 1).kill()
        assert process.communicate() == (first_line * (file_count - 1), b"")
    assert process.returncode == 0


@pytest.mark.parametrize("error", [KeyError(274), MemoryError(), OSError("a\nb"), ValueError("no path")])
@pytest.mark.parametrize("function_name", ["read_file", "draw_reading"])
def test_read_continues_after_unexpected_exception(tmp_path, monkeypatch, capsys, function_name, error):
    render_drawing(render_digits("7", size=(90, 90), height=50)).save(path := tmp_path / "seven.png")
    function = Mock(wraps=getattr(reading, function_name), side_effect=[error, DEFAULT])
    monkeypatch.setattr(reading, function_name, function)
    assert read_files([str(path)] * 2, tmp_path) == 1
    captured = capsys.readouterr()
    assert re.fullmatch(f"{re.escape(str(path))}\t7\t.*\n", captured.out)
    assert re.fullmatch(f"{re.escape(str(path))}: {type(error).__name__}: .*\n", captured.err)


def test_save_seen_reports_uncreatable_directory(tmp_path, capsys):
    path = tmp_path / "seven.png"
    simulate_photo(render_digits("7")).save(path)
    assert read_files([str(path)], path) == 1
    captured = capsys.readouterr()
    assert captured.out.startswith(f"{path}\t7\t")
    assert captured.err.startswith(f"{path}: cannot write")


@pytest.mark.parametrize("white_level", [255, 4095, 65535])
def test_16_bit_png_is_read_at_any_common_bit_depth(tmp_path, capsys, white_level):
    pixels = np.rint(white_level * (1 - render_digits("207"))).astype(np.uint16)
    Image.fromarray(pixels).save(tmp_path / "scan.png")
    assert read_files([str(tmp_path / "scan.png")], tmp_path / "seen") == 0
    assert capsys.readouterr().out.split("\t")[1] == "207"
