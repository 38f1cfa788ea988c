"""``helpers.preprocessing`` on synthetic photos, checked with the shipped model."""

import re

from helpers.data import load_mnist
from helpers.models import load_pretrained
from helpers.preprocessing import crop, digits_in_file, digits_in_picture, fit_box, stroke_width, to_mnist
from helpers.scoring import predict
from tests.synthetic_images import BACKGROUNDS, render_digits, render_drawing, simulate_photo

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from scipy import ndimage

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def read_digits():
    model = load_pretrained()
    return lambda image: "".join(map(str, predict(model, digits_in_picture(image)).argmax(axis=1)))


@pytest.mark.parametrize("background_name", BACKGROUNDS)
@pytest.mark.parametrize(
    ("number", "strength", "pen"), [("4071", 0.7, 6), ("3865", 0.3, 3)], ids=["pen", "pencil"]
)
def test_digits_are_returned_left_to_right(read_digits, background_name, number, strength, pen):
    ink = render_digits(number, height=80, pen_width=pen)
    assert read_digits(simulate_photo(ink, strength, **BACKGROUNDS[background_name])) == number


@pytest.mark.parametrize("background_name", BACKGROUNDS)
def test_blank_page_is_rejected(background_name):
    with pytest.raises(ValueError, match="blank"):
        digits_in_picture(simulate_photo(render_digits(""), **BACKGROUNDS[background_name]))


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 2), (64, 64)])
@pytest.mark.parametrize("grey_level", [0, 255])
def test_uniform_image_error_names_file(tmp_path, size, grey_level):
    path = tmp_path / "uniform.png"
    Image.new("L", size, grey_level).save(path)
    with pytest.raises(ValueError, match=f"^{re.escape(str(path))}: .*blank"):
        digits_in_file(path)


def test_specks_are_ignored(read_digits):
    speck_ink = np.zeros((360, 480))
    speck_ink[40:48, 50:58] = speck_ink[300:303, 400:404] = 1
    assert read_digits(simulate_photo(render_digits("6") + speck_ink)) == "6"
    with pytest.raises(ValueError, match="blank"):
        digits_in_picture(simulate_photo(speck_ink))


DROPPED_GLYPH_CASES = {
    "faint digits": (
        "fainter or smaller",
        lambda: render_digits("45  ", height=80) + 0.3 * render_digits("  79", height=80),
    ),
    "small zeros": (
        "fainter or smaller",
        lambda: render_digits("5  ") + render_digits("00", height=42, pen_width=4, center=(0.55, 0.45)),
    ),
    "beside a tall object": (
        "fainter or smaller",
        lambda: (
            render_digits("23", height=70) + render_digits("1", height=250, pen_width=16, center=(0.9, 0.5))
        ),
    ),
    "a point": ("point or a dash", lambda: render_digits("3.14", height=90, pitch=0.6)),
    "a minus": ("point or a dash", lambda: render_digits("-5", pitch=0.7)),
    "inside a frame": (
        "inside another",
        lambda: render_digits("0", height=320) + render_digits("47", height=60),
    ),
}


@pytest.mark.parametrize("case", DROPPED_GLYPH_CASES)
def test_glyph_that_would_be_dropped_raises_error(case):
    cause, render_ink = DROPPED_GLYPH_CASES[case]
    with pytest.raises(ValueError, match=cause):
        digits_in_picture(simulate_photo(render_ink()))


@pytest.mark.parametrize("background", ["plain", "lined", "edge shadow", "dark desk"])
@pytest.mark.parametrize("absorptions", [(0.16, 0.16, 0.16), (0, 0, 0.6)], ids=["pale", "yellow"])
@pytest.mark.parametrize("pale_text", [" 1 ", " 8 ", "    3"])
def test_pale_digit_in_row_of_black_digits_raises_error(background, absorptions, pale_text):
    black_ink, pale_ink = (render_digits(text, height=80) for text in ("4 7", pale_text))
    channels = [
        simulate_photo(black_ink + value * pale_ink, **BACKGROUNDS[background]) for value in absorptions
    ]
    with pytest.raises(ValueError, match="fainter"):
        digits_in_picture(Image.merge("RGB", channels))


def test_two_rows_are_rejected():
    with pytest.raises(ValueError, match="one row"):
        digits_in_picture(
            render_drawing(sum(render_digits("25", height=80, center=(0.5, y)) for y in (0.3, 0.7)))
        )


@pytest.mark.parametrize("pen", [1.5, 8, 20])
def test_digits_are_read_at_any_stroke_width_and_polarity(read_digits, pen):
    image = render_drawing(render_digits("0123456789", size=(1000, 140), height=100, pen_width=pen))
    assert read_digits(image) == read_digits(ImageOps.invert(image)) == "0123456789"


def test_noisy_shadow_is_not_detected_as_desk(read_digits):
    page = np.asarray(simulate_photo(render_digits("4071", height=80), shadow="edge", noise=0))
    noise = np.random.default_rng(0).normal(0, 8, page.shape) * (page < 120)
    assert read_digits(Image.fromarray((page + noise).clip(0, 255).astype(np.uint8))) == "4071"


def test_light_ink_on_dark_background_is_read(read_digits):
    assert read_digits(ImageOps.invert(simulate_photo(render_digits("92"), 0.5))) == "92"


def test_coloured_ink_on_coloured_background_is_read(tmp_path):
    ImageOps.colorize(render_drawing(render_digits("58")), "royalblue", "cornsilk").save(
        tmp_path / "blue.jpg"
    )
    assert predict(load_pretrained(), digits_in_file(tmp_path / "blue.jpg")).argmax(axis=1).tolist() == [5, 8]


def test_small_digit_in_corner_is_read(read_digits):
    ink = render_digits("3", size=(1200, 900), height=36, pen_width=3, center=(0.96, 0.95))
    assert read_digits(simulate_photo(ink)) == "3"


@pytest.mark.parametrize("pen", [2, 18])
def test_tightly_cropped_digit_is_read(read_digits, pen):
    images = [render_drawing(crop(render_digits(digit, pen_width=pen))) for digit in "0123456789"]
    assert [read_digits(image) for image in images] == list("0123456789")


def test_disconnected_strokes_merge_into_one_digit(read_digits):
    ink = render_digits(["5 with detached bar", "4 with detached stem", "1"], pen_width=4)
    assert ndimage.label(ink)[1] == 5
    assert read_digits(simulate_photo(ink)) == "541"


def test_underline_is_ignored(read_digits):
    ink = render_digits("60")
    ink[265:270, 130:350] = 1
    assert read_digits(simulate_photo(ink)) == "60"


def test_preprocessed_mnist_correlates_with_original():
    images = load_mnist().validation.images[:100]
    digits = np.concatenate([digits_in_picture(Image.fromarray(image)) for image in images])
    assert digits.shape == images.shape
    assert np.corrcoef(digits.ravel(), images.ravel())[0, 1] > 0.9


@pytest.mark.parametrize(("height", "pen"), [(20, 2), (300, 1), (150, 40)])
def test_to_mnist_normalizes_size_position_and_stroke_width(height, pen):
    digit = to_mnist(render_digits("7", height=height, pen_width=pen, center=(0.3, 0.5)))
    assert (digit.shape, digit.dtype, digit.max()) == ((28, 28), np.uint8, 255)
    assert max(crop(digit).shape) == 20
    assert ndimage.center_of_mass(digit) == pytest.approx((14, 14), abs=0.51)
    assert 2 < stroke_width(digit / 255) < 4.5


def test_fit_box_preserves_aspect_ratio_and_mean():
    ink = np.random.default_rng(0).random((70, 33))
    assert fit_box(ink).shape == (20, 9)
    assert fit_box(ink).mean() == pytest.approx(ink.mean())


def test_to_mnist_returns_zeros_for_no_ink():
    assert np.array_equal(to_mnist(np.zeros((50, 40))), np.zeros((28, 28)))


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "LA", "P", "CMYK", "I", "F"])
def test_digits_in_picture_is_independent_of_image_mode(mode):
    image = simulate_photo(render_digits("47"))
    assert np.array_equal(digits_in_picture(image.convert(mode)), digits_in_picture(image))


def test_digits_in_picture_applies_exif_orientation():
    image = simulate_photo(render_digits("47"))
    rotated_image = image.rotate(90, expand=True)
    rotated_image.getexif()[ExifTags.Base.Orientation] = 6
    assert np.array_equal(digits_in_picture(rotated_image), digits_in_picture(image))
