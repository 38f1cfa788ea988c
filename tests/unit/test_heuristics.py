"""Ablation tests: each OCR heuristic has an image that is read correctly with it, and incorrectly without."""

from helpers.preprocessing import crop, digits_in_picture, to_mnist
from mnist_book.reading import Number, read_picture
from mnist_book.reading.detection import detect_glyphs
from tests.synthetic_images import render_digits, simulate_photo

import numpy as np
import pytest
from PIL import Image, ImageOps
from skimage import data


def make_row_sample(
    characters,
    height=80,
    pen_width=6,
    *,
    rectangles=(),
    is_cropped=False,
    is_inverted=False,
    size=(480, 360),
    pitch=0.9,
    drop_per_glyph=0,
    **photo_options,
):
    """Return an image and its ground truth. A rectangle is a top, bottom, left, right and ink intensity."""
    ink = render_digits(characters, size, height, pen_width, pitch=pitch, drop_per_glyph=drop_per_glyph)
    for top, bottom, left, right, intensity in rectangles:
        ink[top:bottom, left:right] = intensity
    image = simulate_photo(crop(ink) if is_cropped else ink, **photo_options)
    return ImageOps.invert(image) if is_inverted else image, characters


def is_segmented_correctly(image, characters):
    try:
        segments = digits_in_picture(image)
    except ValueError as error:
        return not characters and "blank" in str(error)
    references = [to_mnist(render_digits([character], pen_width=12)).ravel() for character in characters]
    correlations = [
        np.corrcoef(reference, segment.ravel())[0, 1]
        for reference, segment in zip(references, segments, strict=False)
    ]
    return len(segments) == len(characters) and min(correlations) > 0.7


# An attribute, a value that disables its heuristic, and a function that returns the sample.
PREPROCESSING_ABLATIONS = [
    ("ink_detection.BLUR_SIGMA_PIXELS", 0, lambda: make_row_sample("4", ink_contrast=0.25, shadow="edge")),
    (
        "ink_detection.NOISE_THRESHOLD",
        1e-9,
        lambda: make_row_sample("29", pen_width=3, ink_contrast=0.25, shadow="band"),
    ),
    (
        "ink_detection.MIN_WINDOW_PIXELS",
        0,
        lambda: make_row_sample("4", ink_contrast=0.25, rule_spacing=20, has_grid=True),
    ),
    ("ink_detection.MAX_RESIDUAL_EDGE_FRACTION", 1, lambda: make_row_sample("1", pen_width=30, height=200)),
    (
        "ink_detection.MIN_ILLUMINATION_FRACTION",
        0,
        lambda: make_row_sample("47", pen_width=20, height=300, size=(520, 300), pitch=1),
    ),
    (
        "ink_detection.NOISE_PERCENTILE",
        0,
        lambda: make_row_sample("60", rectangles=[(235, 239, 170, 310, 1)]),
    ),
    ("ink_detection.MIN_SIGNAL_TO_NOISE_RATIO", 0, lambda: make_row_sample("", is_inverted=True)),
    ("ink_detection.DESK_BRIGHTNESS_THRESHOLD", 0, lambda: make_row_sample("", desk_brightness=0.2)),
    ("ink_detection.DESK_NOISE_MULTIPLIER", 0, lambda: make_row_sample("", desk_brightness=0.2)),
    (
        "ink_detection.MIN_DESK_BORDER_FRACTION",
        0,
        lambda: make_row_sample("3", 50, 3, ink_contrast=0.3, shadow="edge", noise=0.02, size=(160, 70)),
    ),
    (
        "ink_detection.DESK_MARGIN_DIVISOR",
        2,
        lambda: make_row_sample("3865", pen_width=2, ink_contrast=0.25, shadow="edge", desk_brightness=0.2),
    ),
    (
        "ink_detection.MIN_INTERIOR_INK_FRACTION",
        2,
        lambda: make_row_sample("47", pen_width=20, height=300, size=(520, 300), pitch=1),
    ),
    (
        "ink_detection.MIN_INTERIOR_INK_FRACTION",
        -1,
        lambda: make_row_sample("6", rectangles=[(0, 360, 0, 12, 0.8)]),
    ),
    (
        "ink_detection._estimate_background_level",
        np.median,
        lambda: make_row_sample("8", pen_width=14, is_cropped=True),
    ),
    (
        "row.MIN_INK_CONTRAST",
        0,
        lambda: make_row_sample("", rectangles=[(100, 160, 100, 104, 0.03)], noise=0),
    ),
    ("row.STRONG_INK_THRESHOLD", 0, lambda: make_row_sample("60", rectangles=[(20, 70, 30, 34, 0.33)])),
    (
        "row.MIN_BLOB_AREA_FRACTION",
        0,
        lambda: make_row_sample(
            "29", pen_width=12, ink_contrast=0.25, rule_spacing=20, shadow="band", noise=0.04
        ),
    ),
    ("row.MIN_RELATIVE_HEIGHT", 0, lambda: make_row_sample("60", rectangles=[(20, 42, 30, 35, 1)])),
    (
        "row.MAX_BAR_GAP_FRACTION",
        0,
        lambda: make_row_sample("4", ink_contrast=0.25, rule_spacing=20, has_grid=True),
    ),
    ("row.MAX_STROKE_GAP_FRACTION", 0, lambda: make_row_sample(["4 with detached stem"])),
    ("row.MIN_NEIGHBOUR_OVERLAP_FRACTION", 2, lambda: make_row_sample("11", pitch=0.25)),
    ("row.MIN_DIGIT_SIZE_IN_STROKE_WIDTHS", 0, lambda: make_row_sample("", rectangles=[(40, 52, 50, 62, 1)])),
    (
        "row.MIN_DIGIT_HEIGHT_PIXELS",
        0,
        lambda: make_row_sample("", rectangles=[(40, 45, 50, 51, 1)], size=(60, 60), noise=0),
    ),
    (
        "row.MIN_DIGIT_HEIGHT_FRACTION",
        0,
        lambda: make_row_sample("", rectangles=[(100, 112, 50, 52, 1)], size=(760, 760)),
    ),
    ("row.MAX_DIGIT_ASPECT_RATIO", 999, lambda: make_row_sample("", rectangles=[(100, 110, 50, 150, 1)])),
    ("row.MIN_SHADOW_WIDTH_FRACTION", 1, lambda: make_row_sample("", shadow="band", noise=0)),
    (
        "row.MIN_RESIDUAL_INTENSITY",
        0,
        lambda: make_row_sample("60", rectangles=[(150, 185, 400, 404, 0.15)], noise=0),
    ),
    (
        "row.MIN_RESIDUAL_HEIGHT_FRACTION",
        0,
        lambda: make_row_sample("60", rectangles=[(170, 184, 400, 403, 0.3)], noise=0),
    ),
    (
        "row.MIN_PUNCTUATION_INTENSITY",
        0,
        lambda: make_row_sample("60", rectangles=[(205, 213, 130, 138, 0.4)]),
    ),
    ("row.HALO_PIXELS", 1, lambda: make_row_sample("60", rectangles=[(150, 200, 304, 308, 0.24)], noise=0)),
    (
        "row.FULL_INK_QUANTILE",
        1,
        lambda: make_row_sample("4071", height=110, pen_width=2, ink_contrast=0.4, noise=0),
    ),
    ("row.MAX_MERGED_ASPECT_RATIO", 99, lambda: make_row_sample("47", pitch=0.7, drop_per_glyph=0.25)),
    ("row.MAX_SHADOW_LENGTH_RATIO", 99, lambda: make_row_sample("0", 150, 40, size=(200, 180))),
    ("ruling.MAX_SLOPE", 0, lambda: make_row_sample("", rule_spacing=45, skew_degrees=8)),
    ("ruling.LINE_INK_THRESHOLD", 0, lambda: make_row_sample("", rule_spacing=70)),
    ("ruling.MIN_LINE_ASPECT_RATIO", 0, lambda: make_row_sample("2", pen_width=10, is_cropped=True)),
    (
        "ruling.MIN_GRID_LINE_COUNT",
        999,
        lambda: make_row_sample("", rule_spacing=30, skew_degrees=-10, desk_brightness=0.2),
    ),
    (
        "ruling.MIN_GRID_SPAN_FRACTION",
        0,
        lambda: make_row_sample(
            "4071", height=110, pen_width=2, rule_spacing=20, skew_degrees=-10, shadow="corner"
        ),
    ),
    (
        "ruling.MIN_ISOLATED_SPAN_FRACTION",
        0,
        lambda: make_row_sample("4071", height=110, pen_width=2, rule_spacing=70, skew_degrees=8),
    ),
    ("ruling.MIN_STROKE_TO_LINE_RATIO", 1, lambda: make_row_sample("", rule_spacing=45, skew_degrees=8)),
    ("ruling.LINE_RESIDUE_THRESHOLD", 0, lambda: make_row_sample("", rule_spacing=30, has_grid=True)),
    (
        "ruling.GAP_MARGIN_PIXELS",
        0,
        lambda: make_row_sample("4", ink_contrast=0.25, rule_spacing=20, has_grid=True),
    ),
    (
        "ruling.STROKE_DILATION_SHAPE",
        1,
        lambda: make_row_sample("7", rule_spacing=20, skew_degrees=-10, has_grid=True),
    ),
    ("ruling.BORDER_FRAGMENT_THRESHOLD", 0, lambda: make_row_sample("", rule_spacing=70, skew_degrees=14)),
]


@pytest.mark.parametrize(
    ("attribute", "disabling_value", "make_sample"),
    PREPROCESSING_ABLATIONS,
    ids=[attribute for attribute, *_ in PREPROCESSING_ABLATIONS],
)
def test_segmentation_fails_only_with_heuristic_disabled(
    monkeypatch, attribute, disabling_value, make_sample
):
    assert is_segmented_correctly(*make_sample())
    monkeypatch.setattr(f"helpers.preprocessing.{attribute}", disabling_value)
    assert not is_segmented_correctly(*make_sample())


def read_text(image):
    try:
        return read_picture(image).text
    except ValueError:
        return ""


def photograph_lines(*lines, **photo_options):
    """Simulate a photo of ``lines``, each a text and its options for ``render_digits``."""
    default_options = {"size": (640, 480), "height": 60, "pen_width": 4}
    ink_layers = [
        options.pop("intensity", 1) * render_digits(text, **default_options | options)
        for text, options in lines
    ]
    return simulate_photo(sum(ink_layers).clip(0, 1), **photo_options)


def photograph_fraction(half_length, frame_half_height=0, denominator="4", center_offset=0.1):
    """Simulate a photo of a 3 over a bar, with optional vertical strokes at its ends."""
    ink = sum(
        render_digits(text, (640, 480), 60, 4, center=(0.5, 0.5 + y))
        for text, y in [("3", -center_offset), (denominator, center_offset)]
    )
    ink[238:242, 320 - half_length : 320 + half_length] = 1
    ink[
        240 - frame_half_height : 240 + frame_half_height,
        [*range(320 - half_length, 324 - half_length), *range(316 + half_length, 320 + half_length)],
    ] = 1
    return simulate_photo(ink.clip(0, 1))


def photograph_mixed_polarities():
    ink = render_digits("47", (640, 480), 150, 9, center=(0.5, 0.7)) + render_digits(
        "80", (640, 480), 14, 1.6, center=(0.5, 0.2)
    )
    ink[60:130] = 1 - ink[60:130]
    return simulate_photo(ink)


def photograph_digits_across_faint_rule():
    ink = render_digits("3", (640, 480), 60, 4, center=(0.5, 0.4)) + render_digits(
        "4", (640, 480), 60, 4, center=(0.5, 0.6)
    )
    ink[238:242] = 0.3
    ink[238:242, 290:350] = 0.55
    return simulate_photo(ink, noise=0.005)


SMALL_NUMBER = "408", {"height": 30, "pen_width": 3, "center": (0.85, 0.5)}
PAGE_ABLATIONS = [
    ("fraction_bars.MIN_ASPECT_RATIO", 99, "3; ?; 4", lambda: photograph_fraction(30)),
    ("fraction_bars.MIN_ASPECT_RATIO", 0, "3; 4", lambda: photograph_fraction(50, frame_half_height=95)),
    ("fraction_bars.MAX_OVERHANG", 99, "3; 4", lambda: photograph_fraction(300)),
    ("fraction_bars.MAX_DIGIT_DISTANCE", 99, "3; 4", lambda: photograph_fraction(80, center_offset=0.3)),
    ("fraction_bars._has_two_endpoints", lambda *_: True, "3; 4", photograph_digits_across_faint_rule),
    ("detection.MAX_STYLE_PENALTY", 99, "80; 47", photograph_mixed_polarities),
    (
        "layout.MIN_VERTICAL_OVERLAP",
        99,
        "27 408",
        lambda: photograph_lines(("27", {"height": 90, "center": (0.2, 0.5)}), SMALL_NUMBER),
    ),
    (
        "layout.MAX_ROW_SLOPE",
        0,
        "12 34",
        lambda: photograph_lines(("12", {"center": (0.12, 0.5)}), ("34", {"center": (0.88, 0.63)})),
    ),
    (
        "detection.MAX_CONTRAST_RATIO",
        99,
        "47",
        lambda: photograph_lines(("47", {}), ("1", {"intensity": 0.04, "center": (0.2, 0.2)}), noise=0.005),
    ),
    (
        "detection.MAX_HEIGHT_RATIO",
        99,
        "47",
        lambda: photograph_lines(("47", {}), ("1", {"height": 9, "pen_width": 1.5, "center": (0.8, 0.3)})),
    ),
    (
        "page.MAX_STROKE_HEIGHT_FRACTION",
        99,
        "",
        lambda: photograph_lines(("1", {"height": 470, "pen_width": 16})),
    ),
    ("page.TEXT_PRESENCE_THRESHOLD", 0.01, "", lambda: Image.fromarray(data.coffee())),
    (
        "line_segmentation.MAX_SKEW_RADIANS",
        0,
        "3865",
        lambda: photograph_lines(("3865", {"drop_per_glyph": 0.55})),
    ),
    (
        "line_segmentation.ALIGNMENT_SIGMA",
        99,
        "3865",
        lambda: photograph_lines(("3865", {"drop_per_glyph": 0.35})),
    ),
    (
        "line_segmentation.VOTE_PSEUDOCOUNT",
        0,
        "5; 2",
        lambda: photograph_lines(("5", {"center": (0.75, 0.25)}), ("2", {"center": (0.25, 0.6)})),
    ),
    (
        "line_segmentation.SKEW_PRIOR_WIDTH_RADIANS",
        99,
        "5; 2",
        lambda: photograph_lines(("5", {"center": (0.75, 0.25)}), ("2", {"center": (0.25, 0.6)})),
    ),
    (
        "line_segmentation.VOTE_DECAY_DISTANCE",
        99,
        "5; 2",
        lambda: photograph_lines(("5", {"center": (0.75, 0.25)}), ("2", {"center": (0.25, 0.6)})),
    ),
    (
        "line_segmentation.MAX_VERTICAL_OFFSET",
        9,
        "45; 79",
        lambda: photograph_lines(("45", {"center": (0.5, 0.4)}), ("79", {"center": (0.5, 0.6)})),
    ),
    ("line_segmentation.END_PADDING", 0, "-5", lambda: photograph_lines(("-5", {}))),
    ("recognition.MAX_MATCH_DISTANCE", -9, "47", lambda: photograph_lines(("47", {}))),
]


@pytest.mark.parametrize(
    ("attribute", "disabling_value", "expected_text", "make_image"),
    PAGE_ABLATIONS,
    ids=[attribute for attribute, *_ in PAGE_ABLATIONS],
)
def test_page_is_misread_only_with_heuristic_disabled(
    monkeypatch, attribute, disabling_value, expected_text, make_image
):
    assert read_text(make_image()) == expected_text
    monkeypatch.setattr(f"mnist_book.reading.{attribute}", disabling_value)
    assert read_text(make_image()) != expected_text


def test_non_maximum_suppression_keeps_one_detection_per_glyph(monkeypatch):
    image = Image.fromarray(np.asarray(photograph_lines(("47", {})), np.float32) / 255)
    assert sum(glyph.probability > 0.5 for glyph in detect_glyphs(image)) == 2
    monkeypatch.setattr("mnist_book.reading.detection.NMS_OVERLAP_THRESHOLD", 1)
    assert sum(glyph.probability > 0.5 for glyph in detect_glyphs(image)) > 2


@pytest.mark.parametrize(
    ("words", "confidence", "expected_text"), [("??0?? ????", 0, ""), ("???? ???? 7", 0.9, "???? ???? 7")]
)
def test_read_picture_rejects_only_low_confidence_digit_among_letters(
    monkeypatch, words, confidence, expected_text
):
    corners = np.array([[0, 0], [640, 0], [640, 480], [0, 480]])
    row = [Number(word, confidence * ("?" not in word), corners, None) for word in words.split()]
    monkeypatch.setattr("mnist_book.reading.page.recognize_rows", lambda *_: ([row], 1.0))
    assert read_text(photograph_lines(("47", {}))) == expected_text
