"""``mnist-book lab``: JupyterLab, on loopback, on the user's copy of the notebooks."""

import os
import sysconfig
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from mnist_book import SOURCE_DIRECTORY
from mnist_book.command.copies import MANIFEST_FILE_NAME, update_copies
from mnist_book.command.terminal import print_line

NOTEBOOK_DIRECTORY = Path("mnist-book-notebooks")
DEFAULT_NOTEBOOK = "welcome.ipynb"


def launch_lab(arguments: list[str]) -> int:
    """Run JupyterLab. ``arguments`` are its options and, optionally, the notebook to open."""
    from jupyter_core.application import NoStart
    from jupyterlab.labapp import LabApp

    name, options = split_arguments(arguments, LabApp.flags)
    directory = find_notebook_directory()
    update_copies(SOURCE_DIRECTORY / "book", directory)
    notebook = find_notebook(name, directory)
    root_directory = directory.resolve() if notebook.is_relative_to(directory.resolve()) else notebook.parent
    print_line(f"Opening the notebooks in {root_directory}.")

    # JupyterLab's terminals inherit the working directory and PATH, on which they must find tensorboard.
    os.chdir(root_directory)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # The default URL is both the one that JupyterLab prints and the one that it opens.
    default_url = f"/lab/tree/{quote(notebook.relative_to(root_directory).as_posix())}"
    book_options = [
        "--ip=127.0.0.1",
        f"--notebook-dir={root_directory}",
        f"--LabApp.default_url={default_url}",
    ]
    server = LabApp.initialize_server(
        [*book_options, *options],
        terminado_settings=get_terminal_settings(),  # a default, which the user's configuration overrides
    )
    with suppress(NoStart):  # raised after an option such as --generate-config
        server.start()
    return 0


def get_terminal_settings() -> dict[str, list[str]]:
    """Name the shell, or with stdout redirected Jupyter would start login shells, which reset PATH."""
    if os.name == "nt":
        return {}
    return {"shell_command": [os.environ.get("SHELL") or "sh"]}


def find_notebook_directory() -> Path:
    """Return the copy that contains or is in the working directory, or else the path for a new one."""
    working_directory = Path.cwd()
    for directory in working_directory, NOTEBOOK_DIRECTORY, *working_directory.parents:
        if (directory / MANIFEST_FILE_NAME).is_file():  # so a renamed copy is found too
            return directory
    return NOTEBOOK_DIRECTORY


def split_arguments(arguments: list[str], flag_names: Collection[str]) -> tuple[str, list[str]]:
    """Return the notebook, the first argument that is no option or option's value, and the other arguments.

    ``flag_names`` are the options that take no value, such as ``no-browser``.
    """
    is_value = False
    for index, argument in enumerate(arguments):
        is_option = argument.startswith("-")
        if not is_option and not is_value:
            return argument, arguments[:index] + arguments[index + 1 :]
        is_value = is_option and "=" not in argument and argument.lstrip("-") not in flag_names
    return DEFAULT_NOTEBOOK, arguments


def find_notebook(name: str, directory: Path) -> Path:
    """Look for ``name`` in ``directory``, then in the working directory. The ``.ipynb`` is optional."""
    for path in directory / name, directory / f"{name}.ipynb", Path(name), Path(f"{name}.ipynb"):
        if path.is_file():
            return path.parent.resolve() / path.name
    raise FileNotFoundError(f"notebook {name} not found in {directory} or in the working directory")
