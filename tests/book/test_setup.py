"""``make setup``, in a minimal checkout, with the real uv and pip and no network."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from tools import ROOT

import pytest
from uv import find_uv_bin

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("make"), reason="needs make and a shell")
SYSTEM_COMMANDS = "make", "sh", "cat", "grep", "rm", "mv", "touch"


def write_wheel(directory, name, files):
    dist_info = f"{name}-1.dist-info"
    files = files | {
        f"{dist_info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        f"{dist_info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{dist_info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{dist_info}/RECORD"])
    with zipfile.ZipFile(directory / f"{name}-1-py3-none-any.whl", "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, content)


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def checkout(tmp_path):
    checkout = tmp_path / "my book"
    for directory in checkout, tmp_path / "home", tmp_path / "wheels", tmp_path / "bin":
        directory.mkdir()
    for name in "Makefile", ".python-version":
        shutil.copy(ROOT / name, checkout)
    (checkout / "requirements.txt").write_text("example==1\nuv==1\n")
    write_wheel(tmp_path / "wheels", "example", {"example.py": "VALUE = 1"})
    write_wheel(tmp_path / "wheels", "pip", {"pip.py": ""})
    write_wheel(
        tmp_path / "wheels", "uv", {"uv-1.data/scripts/uv": f'#!/bin/sh\nexec "{find_uv_bin()}" "$@"\n'}
    )
    (checkout / "uv.toml").write_text(f'no-index = true\nfind-links = ["{tmp_path / "wheels"}"]\n')

    for name in SYSTEM_COMMANDS:
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    (tmp_path / "bin" / "python3.14").symlink_to(Path(sys.executable).resolve())
    # Like pyenv's shim when the version in .python-version is not installed.
    write_script(tmp_path / "bin" / "python3", f'test ! -e .python-version && exec "{sys.executable}" "$@"')
    return checkout


def run_setup(checkout, *arguments):
    root = checkout.parent
    environment = {
        "PATH": str(root / "bin"),
        "HOME": str(root / "home"),
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(root / "wheels"),
        "UV_PYTHON_INSTALL_MIRROR": (root / "no-mirror").as_uri(),
    }
    command = ["make", "setup", *arguments]
    return subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True)


def assert_setup_succeeds(checkout):
    result = run_setup(checkout)
    assert result.returncode == 0, result.stderr
    code = "import example, pip, sys; print(example.VALUE, sys.version_info[:2])"
    assert subprocess.check_output([checkout / ".venv/bin/python", "-c", code], text=True) == "1 (3, 14)\n"


def test_setup_without_uv_installs_uv_in_checkout_once(checkout):
    assert_setup_succeeds(checkout)
    assert (checkout / ".uv/bin/uv").is_file()
    assert list((checkout.parent / "home").iterdir()) == []
    assert "Installing" not in run_setup(checkout).stdout


def test_setup_uses_uv_from_path(checkout):
    (checkout.parent / "bin" / "uv").symlink_to(find_uv_bin())
    assert_setup_succeeds(checkout)
    assert not (checkout / ".uv").exists()


def test_setup_replaces_venv_of_other_python_version(checkout):
    write_script(checkout / ".venv/bin/python", "echo Python 3.12.1")
    (checkout / ".venv/pyvenv.cfg").touch()
    (checkout / ".venv/.ready").touch()
    assert_setup_succeeds(checkout)
    assert not (checkout / ".venv/.ready").exists()


def test_setup_repairs_interrupted_install_and_keeps_other_packages(checkout):
    assert_setup_succeeds(checkout)
    (site_packages,) = checkout.glob(".venv/lib/*/site-packages")
    (site_packages / "added_by_the_reader.py").touch()
    (site_packages / "example.py").unlink()  # its metadata says that it is installed
    (checkout / ".venv/.installed").unlink()
    assert_setup_succeeds(checkout)
    assert (site_packages / "added_by_the_reader.py").exists()


def test_setup_prints_instructions_when_python_download_fails(checkout):
    (checkout.parent / "bin" / "python3.14").unlink()
    result = run_setup(checkout)
    assert result.returncode != 0
    assert "no-mirror" in result.stderr
    assert "install Python 3.14 from" in result.stderr


def test_setup_prints_instructions_when_pip_is_missing(checkout):
    write_script(checkout.parent / "bin" / "python3", "echo No module named pip >&2; exit 1")
    result = run_setup(checkout)
    assert result.returncode != 0
    assert "python3-pip" in result.stderr
