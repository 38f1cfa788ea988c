"""Time a whole process that reads one photo, and measure its peak memory."""

import argparse
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.peers import build_command

import numpy as np
import psutil
from PIL import ExifTags, Image, ImageDraw
from pillow_heif import register_heif_opener

WIDTH_AND_SUFFIX_CASES = [(4000, ".jpg"), (4000, ".heic"), (4000, ".png"), (12000, ".jpg"), (12000, ".png")]
EXPECTED_TEXT = "2468"
ROUND_COUNT = 5


def write_test_photo(path: Path, width: int) -> None:
    """Save a noisy 4:3 colour image of a number on lined paper, rotated with an EXIF orientation tag."""
    page = Image.new("RGB", (3000, 4000), (215, 210, 200))
    draw = ImageDraw.Draw(page)
    for y in range(100, 4000, 200):
        draw.line([0, y, 3000, y + 90], (160, 175, 200), 6)
    draw.text((700, 1600), EXPECTED_TEXT, (30, 40, 120), font_size=700)
    noise = np.random.default_rng(0).integers(0, 12, (4000, 3000, 1), np.uint8)
    photo = Image.fromarray(np.asarray(page) + noise).rotate(90, expand=True).resize((width, width * 3 // 4))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    photo.save(path, exif=exif.tobytes(), quality=60, compress_level=1, enc_params={"preset": "ultrafast"})


def measure_command(command: list[str]) -> tuple[float, float, bool]:
    """Return the duration in seconds, the peak memory in GB, and whether ``EXPECTED_TEXT`` was read."""
    start_time, peak_memory = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                process_tree = [process, *process.children()]
                peak_memory = max(peak_memory, sum(member.memory_info().rss for member in process_tree))
            time.sleep(0.02)
        return (
            time.perf_counter() - start_time,
            peak_memory / 1e9,
            f"\t{EXPECTED_TEXT}" in process.stdout.read(),
        )


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.photo_speed", description=__doc__)
    parser.add_argument("--peers-python", help="a Python that has RapidOCR; adds it and Tesseract, on a JPEG")
    peers_python = parser.parse_args().peers_python
    register_heif_opener()
    with tempfile.TemporaryDirectory() as directory:
        for width, suffix in WIDTH_AND_SUFFIX_CASES:
            write_test_photo(path := Path(directory, f"photo{suffix}"), width)
            has_peers = peers_python and (width, suffix) == WIDTH_AND_SUFFIX_CASES[0]
            readers = ["book", "rapidocr", "tesseract"] if has_peers else ["book"]
            commands = [[*build_command(reader, peers_python), str(path)] for reader in readers]
            # The commands are interleaved, so that drift affects them equally.
            rounds = [[measure_command(command) for command in commands] for _ in range(ROUND_COUNT)]
            for reader, runs in zip(readers, zip(*rounds, strict=True), strict=True):
                durations, peak_memories, correct_flags = zip(*runs, strict=True)
                case = f"{width**2 * 0.75 / 1e6:3.0f} megapixels {suffix:5} {reader:9}"
                usage = f"{statistics.median(durations):5.2f} s  {max(peak_memories):.2f} GB"
                print(f"{case} {usage}  correct: {all(correct_flags)}")


if __name__ == "__main__":
    main()
