"""A progress bar that is live in Jupyter and leaves nothing in the stored output."""

import math
from collections.abc import Collection, Iterable

from helpers.display import build_mime_bundle

from IPython import get_ipython
from IPython.display import DisplayHandle
from tqdm import notebook, tqdm

EMPTY_OUTPUT = {"text/plain": ""}
# nbval reads a cell's messages only when it ends, and a queue that overflows loses the cell's output.
MAX_REDRAW_COUNT = 250


def progress[T](items: Collection[T], label: str = "training") -> Iterable[T]:
    """Iterate over ``items``, showing the completed count and the estimated remaining time."""
    if not hasattr(get_ipython(), "kernel"):
        return tqdm(items, label, leave=False, disable=None)
    return _TransientProgressBar(items, label)


class _TransientProgressBar(notebook.tqdm):
    """Clears its output on closing. Saved with the notebook, it would later read "model not found"."""

    def __init__(self, items: Collection, label: str) -> None:
        items_per_redraw = math.ceil(len(items) / MAX_REDRAW_COUNT)
        super().__init__(items, label, miniters=items_per_redraw, maxinterval=math.inf, display=False)
        self.display_handle = DisplayHandle()
        self.display_handle.display(build_mime_bundle(self.container), raw=True)
        self.displayed = True

    def close(self) -> None:
        if not self.disable:  # close() sets ``disable``, so this runs once
            super().close()
            self.display_handle.update(EMPTY_OUTPUT, raw=True)
