"""``make figures`` exports every numbered figure at twice its display size, named by its number."""

import base64

from tests.book.test_notebooks import CHAPTERS, count_figures, get_cells, get_tags
from tests.browser.conftest import SITE_DIRECTORY, skip_unless_ci
from tools.book.export_figures import export_figures

from PIL import Image


def test_export_figures_names_each_file_by_figure_number(tmp_path):
    if not SITE_DIRECTORY.exists():
        skip_unless_ci("The site is not built. Run `make book` first.")
    (tmp_path / "figure-99.1.png").touch()
    assert export_figures(tmp_path) == len(list(tmp_path.iterdir())) > 100

    for chapter_number, name in enumerate(CHAPTERS, start=1):
        numbered_cells = [
            cell for cell in get_cells(name) if count_figures(cell) and "solution" not in get_tags(cell)
        ]
        for figure_number, cell in enumerate(numbered_cells, start=1):
            (output,) = (output for output in cell.outputs if "image/png" in output.get("data", {}))
            path = tmp_path / f"figure-{chapter_number}.{figure_number}.png"
            assert path.read_bytes() == base64.b64decode(output.data["image/png"])
            with Image.open(path) as image:
                assert image.width // 2 == output.metadata["image/png"]["width"]
