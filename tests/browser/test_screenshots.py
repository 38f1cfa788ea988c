"""The PDF's screenshots: the wait for training, its timeout, and the slices of a tall widget."""

import base64
import io

from tools.book.pdf import screenshots

import pytest
from PIL import Image

SLOW_TRAINER_HTML = """<div data-widget><div class="card">
<button class="train">Train</button><button class="example">Example</button><p>0</p></div></div>
<script>
  const [train, steps] = document.querySelectorAll(".train, p");
  train.onclick = () => setInterval(() => {
    if (steps.textContent < %d) steps.textContent++;
    if (steps.textContent == 30) train.textContent = "Go on";
  }, 200);
</script>"""


@pytest.fixture
def capture_screenshots(open_tab, tmp_path):
    def capture_page(markup):
        (tmp_path / "page.html").write_text(markup, encoding="utf-8")
        page, _errors = open_tab()
        return screenshots.capture_widget_screenshots(page, tmp_path / "page.html")

    return capture_page


def test_capture_waits_past_timeout_while_training_progresses(capture_screenshots, monkeypatch):
    monkeypatch.setattr(screenshots, "TIMEOUT_MILLISECONDS", 3000)  # half of what the 30 steps take
    assert len(capture_screenshots(SLOW_TRAINER_HTML % 30)) == 1


def test_capture_times_out_on_stalled_trainer(capture_screenshots, monkeypatch):
    monkeypatch.setattr(screenshots, "TIMEOUT_MILLISECONDS", 300)
    with pytest.raises(AssertionError, match="not to have text"):
        capture_screenshots(SLOW_TRAINER_HTML % 2)


@pytest.mark.parametrize(("row_height", "expected_heights"), [(100, [320]), (300, [303, 310, 307])])
def test_only_tall_widget_is_sliced_between_rows(capture_screenshots, row_height, expected_heights):
    rows = 3 * f'<div style="height: {row_height}px"></div>'
    markup = f'<div data-widget><div class="card" style="display: grid; gap: 10px">{rows}</div></div>'
    (urls,) = capture_screenshots(markup)
    images = [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]
    assert [image.height for image in images] == expected_heights
