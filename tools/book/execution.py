"""Execute a notebook as nbval does."""

from pathlib import Path

from tools import BOOK_DIRECTORY

from nbclient import NotebookClient
from nbformat import NotebookNode


def execute_notebook(
    notebook: NotebookNode, working_directory: Path = BOOK_DIRECTORY, allow_errors: bool = False
) -> None:
    # Uncaptured, TensorFlow's C++ start-up log goes to the terminal.
    # "retina" renders each figure at twice its display size, which is large enough for slides.
    NotebookClient(
        notebook,
        timeout=None,
        allow_errors=allow_errors,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--IPKernelApp.capture_fd_output=False", "--InlineBackend.figure_formats=retina"],
        resources={"metadata": {"path": working_directory}},
    ).execute()
