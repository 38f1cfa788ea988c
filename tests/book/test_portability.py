"""``pytest --nbval`` and the tests load on a system that lacks Unix's modules."""

import ast
import subprocess
import sys

from tools import ROOT

UNIX_ONLY_MODULES = {
    "fcntl",
    "grp",
    "posix",
    "pty",
    "pwd",
    "readline",
    "resource",
    "syslog",
    "termios",
    "tty",
}
SOURCE_DIRECTORIES = "benchmarks", "helpers", "mnist_book", "tests", "tools"


def find_top_level_imports(path):
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_top_level_imports_exclude_unix_only_modules():
    files = [path for directory in SOURCE_DIRECTORIES for path in (ROOT / directory).rglob("*.py")]
    assert len(files) > 50
    assert [path for path in files if UNIX_ONLY_MODULES.intersection(find_top_level_imports(path))] == []


def test_nbval_without_paths_collects_all_notebooks_and_imports_no_tests():
    code = (
        "import pytest, sys; pytest.main(['--nbval', '--collect-only', '-qq']);"
        "sys.exit(any(name.startswith(('test_', 'tests.')) for name in sys.modules))"
    )
    collection_output = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert all(f"{path.name}: " in collection_output for path in (ROOT / "book").glob("*.ipynb"))
