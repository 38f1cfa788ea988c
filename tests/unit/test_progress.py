from types import SimpleNamespace

from helpers import progress
from helpers.display import WIDGET_MIME_TYPE

import pytest


@pytest.mark.parametrize("item_count", [0, 3, 20_000])
def test_progress_yields_all_items_with_bounded_redraw_count(monkeypatch, item_count):
    monkeypatch.setattr(progress, "get_ipython", lambda: SimpleNamespace(kernel=None))
    outputs = []
    monkeypatch.setattr("IPython.core.display_functions.display", lambda data, **_: outputs.append(data))
    bar = progress.progress(range(item_count))
    bar.mininterval = 0  # as if every step were slow
    redraws = []
    monkeypatch.setattr(bar, "display", lambda *_, **__: redraws.append(bar.n))
    assert list(bar) == list(range(item_count))
    assert min(item_count, 200) <= len(redraws) <= progress.MAX_REDRAW_COUNT + 5
    assert [list(output) for output in outputs] == [[WIDGET_MIME_TYPE], list(progress.EMPTY_OUTPUT)]
