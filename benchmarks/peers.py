"""General OCR engines, adapted to the output format of ``mnist-book read``: ``peers.py READER FILE...``.

RapidOCR needs a Python with ``rapidocr`` and ``onnxruntime``, and Tesseract its program on the PATH.
This file imports nothing of the book's, so that such a Python can run it.
"""

import subprocess
import sys
import unicodedata
from collections.abc import Callable

CANONICAL_SYMBOLS = str.maketrans("—–−×xX÷", "---***/")  # as ``mnist-book read`` prints them


def make_tesseract_reader() -> Callable[[str], str]:
    def read_text(path: str) -> str:
        command = [
            "tesseract",
            path,
            "-",
            "--psm",
            "6",
            "-c",
            "tessedit_char_whitelist=0123456789.,-+*/=():%",
        ]
        return ";".join(subprocess.run(command, capture_output=True, text=True).stdout.splitlines())

    return read_text


def make_rapidocr_reader(use_detector: bool = True) -> Callable[[str], str]:
    """Without ``use_detector``, the image must be one tightly cropped text line."""
    from rapidocr import RapidOCR

    engine = RapidOCR(params={"Global.log_level": "critical"})

    def read_text(path: str) -> str:
        output = engine(path, use_det=use_detector, use_cls=False)
        if not (use_detector and output.txts):
            return "".join(output.txts or ())
        fragments, row_count, bottom = [], 0, -1.0
        for box, text in sorted(
            zip(output.boxes, output.txts, strict=True), key=lambda pair: pair[0][:, 1].mean()
        ):
            row_count += box[:, 1].mean() > bottom
            bottom = box[:, 1].max()
            fragments.append((row_count, box[0, 0], text))
        return ";".join(
            " ".join(text for fragment_row, _, text in sorted(fragments) if fragment_row == row)
            for row in range(1, row_count + 1)
        )

    return read_text


PEER_FACTORIES: dict[str, Callable[[], Callable[[str], str]]] = {
    "rapidocr": make_rapidocr_reader,
    "rapidocr-row": lambda: make_rapidocr_reader(use_detector=False),
    "tesseract": make_tesseract_reader,
}


def build_command(reader: str, peers_python: str) -> list[str]:
    """Return the command line for ``reader``, to which image paths can be appended."""
    if reader == "book":
        return [sys.executable, "-c", "from mnist_book.command import main; main()", "read"]
    return [peers_python, __file__, reader]


if __name__ == "__main__":
    read_file = PEER_FACTORIES[sys.argv[1]]()
    for image_path in sys.argv[2:]:
        text = unicodedata.normalize("NFKC", read_file(image_path))  # RapidOCR has full-width parentheses
        print(image_path, text.translate(CANONICAL_SYMBOLS), "nan", sep="\t")
