"""Copy each numbered figure out of the built site, as ``_build/figures/figure-6.3.png``: ``make figures``."""

import shutil
from pathlib import Path

from tools import ROOT

from bs4 import BeautifulSoup

PAGE_DIRECTORY = ROOT / "_build" / "html" / "book"
OUTPUT_DIRECTORY = ROOT / "_build" / "figures"


def export_figures(output_directory: Path) -> int:
    """Write the figures into ``output_directory``, and return their count."""
    output_directory.mkdir(exist_ok=True)
    for stale_path in output_directory.glob(
        "figure-*.png"
    ):  # numbers shift when a figure is added or removed
        stale_path.unlink()
    figure_count = 0
    for page_path in PAGE_DIRECTORY.glob("*.html"):
        for figure in BeautifulSoup(page_path.read_bytes(), "html.parser").select(
            "figure:has(.caption-number)"
        ):
            _, number = figure.select(".caption-number")[0].get_text().split()
            image_path = PAGE_DIRECTORY / str(figure.select("img")[0]["src"])
            shutil.copyfile(image_path, output_directory / f"figure-{number}.png")
            figure_count += 1
    return figure_count


if __name__ == "__main__":
    print(f"Wrote {export_figures(OUTPUT_DIRECTORY)} figures into {OUTPUT_DIRECTORY}")
