"""The detector and the line recognizer, on a handwriting style that is not in their training data."""

from concurrent.futures import ThreadPoolExecutor

from helpers.models import PRETRAINED_PATH
from helpers.pictures import open_grey
from mnist_book.reading import ctc, draw_reading, read_file, read_picture
from mnist_book.reading.contrast import normalize_local_contrast
from mnist_book.reading.detection import detect_glyphs
from mnist_book.reading.geometry import ALPHABET, INPUT_HEIGHT_PIXELS
from mnist_book.reading.inference import MODEL_DIRECTORY, run_model
from mnist_book.reading.line_prediction import LinePrediction
from mnist_book.reading.recognition import RecognizedLine
from tests.synthetic_images import BACKGROUNDS, render_digits, render_drawing, simulate_photo
from tools.models.page_ocr import architectures

import numpy as np
import pytest
import tensorflow as tf
from matplotlib.font_manager import findfont
from PIL import ExifTags, Image, ImageDraw, ImageFont, ImageOps
from scipy import ndimage
from skimage import data

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
OCCLUDING_BACKGROUND = "band shadow"


def render_line(text, center=(0.5, 0.5), **options):
    return render_digits(
        text, **{"size": (640, 480), "height": 60, "pen_width": 4, "center": center} | options
    )


def render_outlines(shape, *boxes, width=2):
    image = Image.new("L", (640, 480))
    for box in boxes:
        getattr(ImageDraw.Draw(image), shape)(box, outline=255, width=width)
    return np.asarray(image) / 255


def render_brackets():
    ink = render_outlines("rectangle", (180, 110, 460, 370), width=4)
    ink[:, 205:435] = 0
    return ink


def render_arc():
    image = Image.new("L", (640, 480))
    ImageDraw.Draw(image).arc((185, 212, 285, 560), 100, 255, 255, 4)
    return np.asarray(image) / 255


def render_column_sum():
    rows = [render_line(text, (0.5, y)) for text, y in [("476", 0.3), ("+36", 0.48), ("512", 0.7)]]
    return sum(rows) + render_outlines("rectangle", (230, 281, 410, 285))


def render_grid(texts, row_gap):
    """Write each digit in a cell 90 wide and 100 high, with ``row_gap`` pixels between the rows of cells."""
    tops = [110 + index * (100 + row_gap) for index in range(len(texts))]
    cells = [(x, top, x + 91, top + 101) for x in range(140, 500, 90) for top in tops]
    rows = [
        render_line(text, (0.5, (top + 50) / 480), pitch=1.5) for text, top in zip(texts, tops, strict=True)
    ]
    return sum(rows) + render_outlines("rectangle", *cells)


CANONICAL_SYMBOLS = str.maketrans("×÷", "*/")
HANDWRITING_CASES = {
    "two rows": (
        "01234; 56789",
        lambda: render_line("01234", (0.5, 0.35)) + render_line("56789", (0.5, 0.65)),
    ),
    "diagonally offset rows": (
        "45; 79",
        lambda: render_line("45", (0.2, 0.25)) + render_line("79", (0.7, 0.75)),
    ),
    "space between numbers": ("12 345", lambda: render_line("12 345")),
    "uniform wide gaps": ("2468", lambda: render_line("2468", pitch=1.9)),
    "uniform very wide gaps": ("2 4", lambda: render_line("24", pitch=6)),
    "decimal point": ("3.14", lambda: render_line("3.14", pitch=0.7)),
    "decimal comma": ("2,75", lambda: render_line("2,75", pitch=0.7)),
    "minus sign": ("-5", lambda: render_line("-5")),
    "touching digits": ("20358", lambda: render_line("20358", pitch=0.5)),
    "small zeros": (
        "500",
        lambda: render_line("5", (0.45, 0.5)) + render_line("00", (0.54, 0.5), height=27, pen_width=3),
    ),
    "mixed contrast": ("4579", lambda: render_line("45  ") + 0.3 * render_line("  79", pen_width=3)),
    "in a frame": (
        "4579",
        lambda: render_line("4579") + render_outlines("rectangle", (10, 10, 630, 470), width=5),
    ),
    "in an ellipse": ("4579", lambda: render_line("4579") + render_outlines("ellipse", (170, 170, 470, 310))),
    "in boxes": (
        "4071",
        lambda: (
            render_line("4071", pitch=1.4)
            + render_outlines("rectangle", *[(x, 190, x + 76, 290) for x in range(156, 440, 84)])
        ),
    ),
    "in brackets": (
        "23; 45",
        lambda: (
            render_line("23", (0.5, 0.36), pitch=2)
            + render_line("45", (0.5, 0.64), pitch=2)
            + render_brackets()
        ),
    ),
    "in a tall parenthesis": (
        "23; 23; 23",
        lambda: sum(render_line("23", (0.5, y)) for y in (0.5, 0.7, 0.9)) + render_arc(),
    ),
    "counterclockwise skew": (
        "3865",
        lambda: ndimage.rotate(render_line("3865"), 20, reshape=False, order=1),
    ),
    "two rows, clockwise skew": (
        "012; 789",
        lambda: ndimage.rotate(
            render_line("012", (0.5, 0.4)) + render_line("789", (0.5, 0.6)), -20, reshape=False, order=1
        ),
    ),
    "beside a pen": (
        "2384",
        lambda: render_line("2384") + render_outlines("rectangle", (500, 140, 516, 340), width=9),
    ),
    "rows of different heights": (
        "27; 4086",
        lambda: (
            render_line("27", (0.5, 0.3), height=150)
            + render_line("4086", (0.5, 0.8), height=30, pen_width=2.5)
        ),
    ),
    "a slashed zero": ("508", lambda: render_line("5Ø8")),
    "a letter": ("4?7", lambda: render_line("4R7")),
    "expression": ("11+200-4", lambda: render_line("11+200-4")),
    "trailing equals sign": ("172-9=", lambda: render_line("172-9=")),
    "multiplication and division": ("(6×7)÷2".translate(CANONICAL_SYMBOLS), lambda: render_line("(6×7)÷2")),
    "widely spaced expression": ("3+4=7", lambda: render_line("3+4=7", pitch=1.4)),
    "single-stroke 1 among regular digits": (
        "512; 3141",
        lambda: render_line("512", (0.5, 0.35)) + render_line("3141", (0.5, 0.65)),
    ),
    "slash next to single-stroke 1": ("1/21/11", lambda: render_line("1/21/11", pitch=0.8)),
    "a date": ("10/04/2017", lambda: render_line("10/04/2017", pitch=0.8)),
    "in parentheses": ("(73)", lambda: render_line("(73)", pitch=0.75)),
    "a time": ("21:43", lambda: render_line("21:43", pitch=0.75)),
    "percentage": ("15%", lambda: render_line("15%")),
    "a column sum": ("476; +36; 512", render_column_sum),
    "a table": ("7 4 5 8; 6 3 2 9", lambda: render_grid(["7458", "6329"], row_gap=0)),
    "two rows of boxes": ("7458; 6329", lambda: render_grid(["7458", "6329"], row_gap=70)),
    "one row of boxes": ("7458", lambda: render_grid(["7458"], row_gap=0)),
    "degrees": ("53?", lambda: render_line("53°", pitch=0.8)),
    "grams": ("250?", lambda: render_line("250g", pitch=0.8)),
    "dollars": ("?43", lambda: render_line("$43")),
    "superscript cents": (
        "67??",
        lambda: render_line("67") + render_line("97", (0.63, 0.465), height=32, pen_width=3),
    ),
    "superscript zeros": (
        "5??",
        lambda: render_line("5", (0.45, 0.5)) + render_line("00", (0.54, 0.45), height=27, pen_width=3),
    ),
    "exponent": ("2?", lambda: render_line("2") + render_line("3", (0.56, 0.44), height=30, pen_width=3)),
    "strikethrough": (
        "?? 10",
        lambda: render_line("76  10") + render_outlines("rectangle", (150, 238, 275, 242)),
    ),
}


@pytest.mark.parametrize("case", HANDWRITING_CASES)
def test_read_picture_returns_expected_text_for_handwriting(case):
    expected_text, render_ink = HANDWRITING_CASES[case]
    reading = read_picture(simulate_photo(render_ink().clip(0, 1)))
    assert reading.text == expected_text
    assert (reading.confidence == 0) if "?" in expected_text else (reading.confidence > 0.5)


@pytest.mark.parametrize(
    "background", [background for background in BACKGROUNDS if background != OCCLUDING_BACKGROUND]
)
def test_read_picture_reads_low_contrast_ink_in_both_polarities(background):
    image = simulate_photo(render_digits("3865", height=80, pen_width=3), 0.3, **BACKGROUNDS[background])
    assert read_picture(image).text == read_picture(ImageOps.invert(image)).text == "3865"


@pytest.mark.parametrize(("height", "pen_width"), [(12, 1.2), (40, 2), (300, 1.5), (300, 40)])
def test_read_picture_has_high_confidence_on_clean_digit_at_any_scale(height, pen_width):
    for digit in "0123456789":
        reading = read_picture(
            render_drawing(
                render_digits(digit, size=(2 * height, 2 * height), height=height, pen_width=pen_width)
            )
        )
        assert (reading.text, reading.confidence > 0.9) == (digit, True)


@pytest.mark.parametrize("suffix", [".jpg", ".heic", ".png", ".webp", ".tif"])
def test_read_file_and_read_picture_apply_exif_orientation_once(tmp_path, suffix):
    exif, path = Image.Exif(), tmp_path / f"rotated{suffix}"
    exif[ExifTags.Base.Orientation] = 6
    render_drawing(render_line("47")).rotate(90, expand=True).save(path, exif=exif.tobytes())
    with path.open("rb") as file:
        assert read_file(path).text == read_picture(Image.open(file)).text == "47"


def test_jpeg_with_corrupt_exif_is_read_and_drawn(tmp_path):
    path = tmp_path / "corrupt-exif.jpg"
    render_drawing(render_line("47", size=(200, 120))).save(path, exif=b"Exif\0\0" + bytes(64))
    reading = read_file(path)
    assert reading.text == "47"
    with Image.open(path) as image:
        assert read_picture(image).text == "47"
    with Image.open(path) as image:
        np.testing.assert_array_equal(draw_reading(image, reading), draw_reading(open_grey(path), reading))


def test_read_picture_accepts_rgba_and_16_bit_images():
    transparent_image = Image.new("RGBA", (640, 480))
    transparent_image.putalpha(ImageOps.invert(render_drawing(render_line("47"))))
    uint16_image = Image.fromarray((60_000 - 40_000 * render_line("47")).astype(np.uint16))
    assert read_picture(transparent_image).text == read_picture(uint16_image).text == "47"


def test_read_picture_reads_printed_digits():
    image = Image.new("L", (400, 120), "white")
    ImageDraw.Draw(image).multiline_text((20, 20), "-1,024.50\n36789", "black", font_size=30, spacing=14)
    assert read_picture(image).text == "-1,024.50; 36789"


@pytest.mark.parametrize("font_family", ["DejaVu Sans", "DejaVu Serif", "cmr10", "cmss10"])
def test_read_picture_reads_printed_symbols(font_family):
    lines = ["10/04/2017", "(73)+8=81", "20:29", "95%", "(727) 449-4322"]
    image = Image.new("L", (420, 330), "white")
    font = ImageFont.truetype(findfont(font_family), 36)
    ImageDraw.Draw(image).multiline_text((30, 20), "\n".join(lines), "black", font, spacing=28)
    assert read_picture(image).text == "; ".join(lines)


def render_seven_segment_display(text):
    """Render ``text`` in seven-segment digits, light on black."""
    segment_endpoints = {
        "a": (8, 0, 42, 0),
        "b": (50, 8, 50, 42),
        "c": (50, 58, 50, 92),
        "d": (8, 100, 42, 100),
    }
    segment_endpoints |= {"e": (0, 58, 0, 92), "f": (0, 8, 0, 42), "g": (8, 50, 42, 50)}
    segment_endpoints |= {"p": (-20, 100, -10, 100), "u": (-5, 30, 5, 30), "l": (-5, 70, 5, 70)}
    active_segments = {
        "1": "bc",
        "2": "abdeg",
        "4": "bcfg",
        "5": "acdfg",
        "6": "acdefg",
        "7": "abc",
        "-": "g",
    }
    image, left = Image.new("L", (500, 220)), 70
    for symbol in text:
        for segment in (active_segments | {".": "p", ":": "ul"})[symbol]:
            ImageDraw.Draw(image).line(np.add(segment_endpoints[segment], [left, 60] * 2).tolist(), 230, 10)
        left += {".": 0, ":": 30}.get(symbol, 80)
    return image


@pytest.mark.parametrize("text", ["76", "12:45", "-2.56"])
def test_read_picture_reads_seven_segment_display(text):
    assert read_picture(render_seven_segment_display(text)).text == text


@pytest.mark.parametrize(
    ("bar_position", "center", "text"), [("above", (0.5, 0.2), "308; 47"), ("beside", (0.8, 0.5), "47 308")]
)
def test_read_picture_reads_mixed_polarities(bar_position, center, text):
    ink = render_line("47", (0.3, 0.5)) + render_line("308", center)
    inverted_region = np.s_[40:150] if bar_position == "above" else np.s_[185:295, 390:630]
    ink[inverted_region] = 1 - ink[inverted_region]
    assert read_picture(simulate_photo(ink)).text == text


@pytest.mark.parametrize(("center", "text"), [((0.5, 0.9), "27; 408"), ((0.88, 0.46), "27 408")])
def test_read_picture_reads_mixed_glyph_heights(center, text):
    ink = render_line("27", (0.3, 0.4), height=150, pen_width=10) + render_line(
        "408", center, height=22, pen_width=2
    )
    assert read_picture(simulate_photo(ink)).text == text


def test_read_picture_reads_small_font_on_a4_page():
    image = Image.new("L", (2100, 2970), "white")
    ImageDraw.Draw(image).multiline_text((300, 400), "1,024.50\n36789", "black", font_size=28, spacing=20)
    assert read_picture(image).text == "1,024.50; 36789"


@pytest.mark.parametrize("quarter_turn_count", [1, 2, 3])
def test_read_picture_has_low_confidence_with_rotated_number(quarter_turn_count):
    rotated_ink = np.rot90(render_digits("3572", (480, 480), 60, 4), quarter_turn_count)
    reading = read_picture(simulate_photo(np.hstack([render_line("46"), rotated_ink])))
    assert "46" in reading.text
    assert reading.confidence < 0.5


def make_prediction_stub(*frames):
    """Return a stub of ``LinePrediction``. Each frame maps symbols to probabilities; "_" is the blank."""
    probabilities = np.zeros((2 * len(frames), ctc.BLANK_INDEX + 1))
    probabilities[1::2, ctc.BLANK_INDEX] = 1
    for index, frame in enumerate(frames):
        for symbol, probability in frame.items():
            class_index = ctc.BLANK_INDEX if symbol == "_" else ALPHABET.index(symbol)
            probabilities[2 * index, class_index] = probability

    class LinePredictionStub(LinePrediction):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.probabilities, self.frame_positions = (
                probabilities,
                np.linspace(270, 370, len(probabilities)),
            )

    return LinePredictionStub


AMBIGUOUS_FRAMES = {
    "a space": ("1", "2", {" ": 0.6, "_": 0.4}, "3", "4"),
    "no space": ("1", "2", {" ": 0.4, "_": 0.6}, "3", "4"),
    "a dash that may be an equals sign": ("1", "2", "3", {"-": 0.6, "=": 0.4}),
    "a dash after an expression": ("1", "+", "3", {"-": 0.6, "_": 0.4}),
    "a dash after an amount": ("1", "2", "3", {"-": 0.6, "_": 0.4}),
}


@pytest.mark.parametrize("case", AMBIGUOUS_FRAMES)
def test_confidence_covers_every_symbol_except_amount_suffix(monkeypatch, case):
    frames = [{frame: 1} if isinstance(frame, str) else frame for frame in AMBIGUOUS_FRAMES[case]]
    monkeypatch.setattr("mnist_book.reading.recognition.LinePrediction", make_prediction_stub(*frames))
    monkeypatch.setattr("mnist_book.reading.recognition.CALIBRATION_EXPONENT", 1)
    monkeypatch.setattr("mnist_book.reading.recognition.MISSED_GLYPH_THRESHOLD", 2)
    confidence = read_picture(render_drawing(render_line("47"))).confidence
    assert confidence == pytest.approx(1 if case == "a dash after an amount" else 0.6, abs=0.02)


def test_read_picture_is_thread_safe():
    texts = ["47", "3865", "9", "20+1"] * 2
    with ThreadPoolExecutor(4) as pool:
        readings = pool.map(
            read_picture, [render_drawing(render_line(text, size=(90 * len(text), 120))) for text in texts]
        )
    assert [reading.text for reading in readings] == texts


def render_polylines(*paths):
    image = Image.new("L", (640, 480), "white")
    for path in paths:
        ImageDraw.Draw(image).line(path, "black", 6)
    return image


DOOR_POLYLINE = [295, 400, 295, 320, 345, 320, 345, 400]
NO_NUMBER_CASES = {
    **{
        f"blank, {background}": lambda background=background: simulate_photo(
            render_digits(""), **BACKGROUNDS[background]
        )
        for background in BACKGROUNDS
    },
    **{
        f"uniform {size}": lambda size=size: Image.new("L", size)
        for size in [(1, 1), (3, 900), (9000, 2), (64, 64)]
    },
    "a cup of coffee": lambda: Image.fromarray(data.coffee()),
    "the moon": lambda: Image.fromarray(data.moon()),
    "a horse": lambda: Image.fromarray(data.horse()),
    "a chessboard": lambda: Image.fromarray(data.checkerboard()),
    "a house": lambda: render_polylines(
        [200, 400, 200, 240, 320, 110, 440, 240, 440, 400, 200, 400], DOOR_POLYLINE
    ),
    "letters": lambda: render_drawing(render_line("HW")),
    "a dot and a dash": lambda: render_drawing(render_line(".  -")),
}


@pytest.mark.parametrize("case", NO_NUMBER_CASES)
def test_read_picture_rejects_image_without_number(case):
    with pytest.raises(ValueError, match="no number found"):
        read_picture(NO_NUMBER_CASES[case]())


MISLEADING_CASES = {
    "empty cells that resemble eights": lambda: render_drawing(render_grid(["", ""], row_gap=0)),
    "arrowhead that resembles a 7": lambda: render_polylines(
        [120, 240, 520, 240], [440, 170, 520, 240, 440, 310]
    ),
    "a 5 that a shadow's edge closes": lambda: simulate_photo(
        render_digits("3865", height=80, pen_width=3), 0.3, **BACKGROUNDS[OCCLUDING_BACKGROUND]
    ),
}


@pytest.mark.parametrize("case", MISLEADING_CASES)
def test_read_picture_has_low_confidence_on_digit_like_distractors(case):
    assert read_picture(MISLEADING_CASES[case]()).confidence < 0.8


def test_glyphs_are_detected_once_and_unrecognized_glyph_becomes_unknown_symbol():
    page = Image.fromarray(np.asarray(render_drawing(render_line("47 ")), np.float32) / 255)
    glyphs = detect_glyphs(page)
    assert len(glyphs) == 2
    unrecognized_glyph = glyphs[0]._replace(x=374, probability=1.0)
    line = RecognizedLine(page, [*glyphs, unrecognized_glyph], 0)
    assert [number.text for number in line.split_numbers(is_table=False)] == ["47?"]


def test_read_picture_rejects_more_than_max_glyph_count():
    image = Image.new("L", (900, 900), "white")
    ImageDraw.Draw(image).multiline_text(
        (9, 9), ("2 4 5 8 " * 12 + "\n") * 30, "black", font_size=22, spacing=8
    )
    with pytest.raises(ValueError, match=r"too many glyphs: expected at most 1,000, detected 1,\d{3}"):
        read_picture(image)


def test_number_boxes_are_in_input_image_coordinates():
    ink_layers = [
        render_line("12", (0.15, 0.3)),
        render_line("345", (0.7, 0.3)),
        render_line("6", (0.04, 0.92)),
    ]
    image = render_drawing(sum(ink_layers)).resize((3200, 2400))
    reading = read_picture(image)
    assert [[number.text for number in numbers] for numbers in reading.rows] == [["12", "345"], ["6"]]
    annotated_pixels = np.asarray(draw_reading(image, reading), int)
    assert (annotated_pixels[..., 2] > annotated_pixels[..., 0] + 100).any()
    for number, ink in zip([*reading.rows[0], *reading.rows[1]], ink_layers, strict=True):
        assert number.box == pytest.approx(5 * np.array(Image.fromarray(ink > 0.5).getbbox()), abs=110)
        assert min(number.box) >= 0
        assert number.seen.shape == (len(number.text), 28, 28)


def test_beam_search_probabilities_match_tensorflow_ctc_loss():
    logits = np.random.default_rng(0).normal(0, 2, (1, 6, len(ALPHABET) + 1)).astype(np.float32)
    logits[..., [ALPHABET.index(symbol) for symbol in "47"] + [-1]] += (
        12  # concentrates the probability on a few texts
    )
    text_probabilities = ctc.decode_beam_search(tf.nn.softmax(logits[0]).numpy())
    assert sum(text_probabilities.values()) == pytest.approx(1, abs=0.02)
    for text in sorted(text_probabilities, key=text_probabilities.get)[-3:]:
        labels = [[ALPHABET.index(symbol) for symbol in text]]
        loss = tf.nn.ctc_loss(labels, logits, [len(text)], [6], logits_time_major=False, blank_index=-1)
        assert text_probabilities[text] == pytest.approx(np.exp(-loss[0]), rel=0.01)


@pytest.mark.parametrize(
    ("model_name", "build_model"),
    [("detector", architectures.build_detector), ("line-recognizer", architectures.build_line_recognizer)],
)
def test_litert_outputs_match_keras(model_name, build_model):
    model = build_model()
    model.set_weights(list(np.load(architectures.WEIGHTS_DIRECTORY / f"{model_name}.npz").values()))
    image = normalize_local_contrast(
        np.asarray(
            simulate_photo(render_digits("2718", size=(120, INPUT_HEIGHT_PIXELS), height=20, pen_width=2))
        )
        / 255
    )
    expected = model(image[np.newaxis, ..., np.newaxis])[0].numpy()
    assert np.ptp(expected) > 10
    np.testing.assert_allclose(
        run_model(model_name, image), expected, atol=0.1
    )  # the conversion rounds the weights again


def test_shipped_models_total_under_5_mb():
    sizes = [path.stat().st_size for path in [PRETRAINED_PATH, *MODEL_DIRECTORY.glob("*.tflite")]]
    assert (len(sizes), sum(sizes) < 5e6) == (3, True)
