"""Make a bare ``pytest --nbval`` check the notebooks, from any directory, and their stored results too."""

import os
from functools import cache
from pathlib import Path

from tools.book.expected_ranges import find_out_of_range_lines

import pytest
from nbval.plugin import IPyNbCell

TESTS_DIRECTORY = Path(__file__).parent / "tests"


def pytest_configure(config: pytest.Config) -> None:
    config.option.nbval_sanitize_with = str(TESTS_DIRECTORY / "sanitize.cfg")
    # Kernels that each use every core would contend for them.
    if worker_count := int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 0)):
        for name in "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS":
            os.environ.setdefault(name, str(max(1, (os.process_cpu_count() or 1) // worker_count)))


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """With ``--nbval`` and no path, leave the other tests and their imports to a plain ``pytest``."""
    notebooks_only = config.option.nbval and config.args_source is pytest.Config.ArgsSource.TESTPATHS
    return True if notebooks_only and collection_path.is_relative_to(TESTS_DIRECTORY) else None


@cache
def get_offline_reason() -> str | None:
    """Return the error message if the pretrained weights are not cached and no server can be reached."""
    from mnist_book.photos.weights import HubUnreachableError, download_weights

    try:
        download_weights()
    except HubUnreachableError as error:
        return str(error)
    except OSError:
        pass  # the notebook will fail with the cause
    return None


@pytest.hookimpl(tryfirst=True)  # before a kernel is started
def pytest_runtest_setup(item: pytest.Item) -> None:
    """Offline, skip a notebook that downloads weights. In CI a skip would hide that it was not checked."""
    if not isinstance(item, IPyNbCell) or os.environ.get("CI"):
        return
    needs_weights = any("load_imagenet_weights(" in cell.source for cell in item.parent.nb.cells)
    if needs_weights and (reason := get_offline_reason()):
        pytest.skip(reason)


@pytest.hookimpl(trylast=True)  # after the cell has run, since later cells need it
def pytest_runtest_call(item: pytest.Item) -> None:
    """nbval masks the figure after ≈ on both sides, so a false one in the stored output would pass."""
    if isinstance(item, IPyNbCell) and (out_of_range_lines := find_out_of_range_lines([item.cell])):
        item.raise_cell_error("A stored result is outside its band", "\n".join(out_of_range_lines))
