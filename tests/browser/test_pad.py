"""The pad's JavaScript matches Python, and classifies digits drawn with mouse or touch input."""

import base64

from helpers.data import load_mnist, scale
from helpers.models import load_pretrained
from helpers.preprocessing.digit import to_mnist
from helpers.scoring import accuracy
from helpers.widgets import DigitPad
from tests.browser.conftest import PHONE_VIEWPORT

import keras
import numpy as np
import pytest
from keras import layers
from PIL import Image, ImageDraw
from playwright.sync_api import expect

# Each digit's strokes, as x,y points from 0 to 100. They differ from the pad's built-in examples.
DIGIT_STROKES = [
    ["50,0 28,12 18,45 25,85 48,100 72,85 82,45 72,12 50,0"],
    ["54,0 50,50 46,100"],
    ["20,22 35,3 60,0 76,18 68,48 18,98 85,96"],
    ["22,10 50,0 74,14 66,38 42,48 72,56 78,82 54,100 20,92"],
    ["34,0 14,60 88,58", "68,14 64,100"],
    ["30,2 24,44 54,38 76,56 74,84 48,100 20,90", "30,2 80,0"],
    ["68,0 40,20 22,60 28,92 54,100 76,80 66,56 42,56 24,72"],
    ["14,4 84,2 60,48 42,100"],
    ["72,12 50,0 26,14 32,36 70,62 74,86 50,100 26,86 32,62 66,36 72,12"],
    ["74,12 50,0 26,12 22,36 44,48 72,36 74,12 70,60 62,100"],
]
# Left, top and size, as fractions of the canvas size.
PLACEMENTS = {
    "large": (0.04, 0.04, 0.92),
    "small": (0.35, 0.35, 0.3),
    "off-centre": (0.54, 0.04, 0.45),
    "tiny": (0.6, 0.6, 0.12),
}


def parse_strokes(digit):
    return [
        np.array([point.split(",") for point in stroke.split()], float) / 100
        for stroke in DIGIT_STROKES[digit]
    ]


def render_ink(digit, size, line_width):
    image = Image.new("L", (size + 2 * line_width, size + 3 * line_width))
    for stroke in parse_strokes(digit):
        coordinates = (stroke * size + line_width).ravel().tolist()
        ImageDraw.Draw(image).line(coordinates, 255, line_width, joint="curve")
    return np.array(image) / 255


def get_viewport_strokes(page, digit, placement):
    page.locator(".drawing-canvas").scroll_into_view_if_needed()
    bounds = page.locator(".drawing-canvas").bounding_box()
    *origin, size = PLACEMENTS[placement]
    return [
        (bounds["x"], bounds["y"]) + (stroke * size + origin) * bounds["width"]
        for stroke in parse_strokes(digit)
    ]


def draw_with_mouse(page, strokes):
    for stroke in strokes:
        page.mouse.move(*stroke[0])
        page.mouse.down()
        for point in stroke[1:]:
            page.mouse.move(*point)
        page.mouse.up()


def draw_with_touch(page, strokes):
    cdp_session = page.context.new_cdp_session(page)
    for stroke in strokes:
        for index, (x, y) in enumerate(stroke):
            event_type = "touchMove" if index else "touchStart"
            event = {"type": event_type, "touchPoints": [{"x": x, "y": y}]}
            cdp_session.send("Input.dispatchTouchEvent", event)
        cdp_session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def assign_pad_weights(model, serialized_layers):
    """Assign the pad's float16 weights to ``model``, and return it."""
    for layer, serialized_layer in zip(model.layers, serialized_layers, strict=True):
        for weight in layer.weights:
            weight_bytes = base64.b64decode(serialized_layer["weights"][weight.name])
            weight.assign(np.frombuffer(weight_bytes, "<f2").reshape(weight.shape).astype(np.float32))
    return model


@pytest.fixture(scope="module")
def pad():
    return DigitPad()


@pytest.fixture(scope="module")
def test_split():
    return load_mnist().test


@pytest.mark.parametrize("image_size", [28, 9, 64])
def test_preprocessing_matches_python(run_javascript, test_split, image_size):
    synthetic_inks = [
        render_ink(digit, size, line_width)
        for digit in range(10)
        for size, line_width in [(150, 2), (90, 9), (50, 17)]
    ]
    edge_cases = [np.zeros((5, 5)), np.ones((1, 1)), np.ones((1, 90)), np.ones((40, 3)), np.eye(30) / 4]
    inks = [*synthetic_inks, *edge_cases, *(test_split.images[:100] / 255)]
    flat_images = run_javascript("toMnist", inks=[ink.tolist() for ink in inks], imageSize=image_size)
    actual = np.reshape(flat_images, (-1, image_size, image_size))
    expected = [to_mnist(ink, image_size).astype(int) for ink in inks]
    # A value that ends in exactly .5 may round either way.
    np.testing.assert_allclose(actual, expected, atol=1, rtol=0)


def test_forward_pass_of_shipped_model_matches_keras_in_every_layer(run_javascript, pad, test_split):
    model, images = load_pretrained(), test_split.images[:4]
    serialized_layers = pad.network["layers"]
    results = run_javascript(
        "runForwardPass", serializedNetwork=pad.network, images=images.reshape(-1, 784).tolist()
    )
    x = scale(images)
    for index, layer in enumerate(assign_pad_weights(model, serialized_layers).layers):
        x = layer(x)
        actual = [result["outputs"][index] for result in results]
        np.testing.assert_allclose(actual, np.reshape(x, (4, -1)), atol=1e-3, rtol=1e-4, err_msg=layer.name)
    probabilities = [result["probabilities"] for result in results]
    np.testing.assert_allclose(probabilities, keras.ops.softmax(x), atol=1e-4)


def test_float16_weights_preserve_accuracy(pad, test_split):
    assert accuracy(assign_pad_weights(load_pretrained(), pad.network["layers"]), test_split) >= 0.995


def test_digit_is_zero_until_front_end_sends_pixels():
    pad = DigitPad()
    assert (pad.digit.shape, pad.digit.dtype, pad.digit.max()) == ((28, 28), np.uint8, 0)
    pad.set_state({"pixels": [0] * 30 + [255] + [0] * 753})
    assert np.argwhere(pad.digit == 255).tolist() == [[1, 2]]


def test_pad_shows_examples_and_layer_shapes_and_clears(pad, open_widget):
    page = open_widget(pad)
    expect(page.locator(".predicted-class")).to_have_text("3")
    displayed_layer_types = (layers.Conv2D, layers.MaxPooling2D, layers.Dense)
    shapes = [
        layer.output.shape[1:]
        for layer in load_pretrained().layers
        if isinstance(layer, displayed_layer_types)
    ]
    expect(page.locator(".shape")).to_have_text([" × ".join(map(str, shape)) for shape in shapes])
    percentages = [int(text.rstrip("%")) for text in page.locator(".percent").all_text_contents()]
    assert (len(percentages), np.argmax(percentages)) == (10, 3)
    assert sum(percentages) == 100

    page.click(".clear")
    expect(page.locator(".predicted-class")).to_have_text("–")
    for digit in "428753":
        page.click(".example")
        expect(page.locator(".predicted-class")).to_have_text(digit)


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_pad_classifies_every_digit_from_mouse_input(pad, open_widget, placement):
    page = open_widget(pad)
    for digit in range(10):  # the first is drawn over the example
        draw_with_mouse(page, get_viewport_strokes(page, digit, placement))
        expect(page.locator(".predicted-class")).to_have_text(str(digit))
        page.locator(".clear").dispatch_event("click")


def test_pad_reports_low_confidence_for_dot_and_letter(pad, open_widget):
    page = open_widget(pad)
    bounds = page.locator(".drawing-canvas").bounding_box()
    for stroke in [(0.5, 0.5)], [(0.1, 0.2), (0.3, 0.8), (0.5, 0.4), (0.7, 0.8), (0.9, 0.2)]:
        draw_with_mouse(page, [(bounds["x"], bounds["y"]) + np.array(stroke) * bounds["width"]])
        expect(page.locator(".predicted-class")).to_have_text("not sure")
        expect(page.locator(".predicted")).to_have_count(0)
        page.click(".clear")
        expect(page.locator(".predicted-class")).to_have_text("–")


def test_pad_classifies_every_digit_from_touch_input_without_scrolling(site_directory, open_page):
    page = open_page(site_directory / "book/welcome.html", PHONE_VIEWPORT, has_touch=True, is_mobile=True)
    for digit in range(10):
        strokes = get_viewport_strokes(page, digit, list(PLACEMENTS)[digit % 3])
        initial_scroll_y = page.evaluate("scrollY")
        draw_with_touch(page, strokes)
        expect(page.locator(".predicted-class")).to_have_text(str(digit))
        assert page.evaluate("scrollY") == initial_scroll_y
        page.tap(".clear")
        expect(page.locator(".predicted-class")).to_have_text("–")


def test_rounded_percentages_sum_to_100_with_errors_below_1(run_javascript):
    cases = np.vstack([np.random.default_rng(0).dirichlet([alpha] * 10, 100) for alpha in (0.1, 1, 100)])
    percentages = np.array(run_javascript("roundToPercentages", cases=cases.tolist()))
    assert set(percentages.sum(axis=1)) == {100}
    assert np.abs(percentages - 100 * cases).max() < 1


def test_pad_lists_operations_in_layer_titles_and_labels_logits(pad, open_widget):
    page = open_widget(pad)
    expect(page.locator(".layer figcaption span").nth(1)).to_have_text("max pooling 2×2, normalisation, ReLU")
    class_names, logit_texts = (
        row.locator("span").all_text_contents() for row in page.locator(".logits").all()
    )
    assert "".join(class_names) == "0123456789"
    assert np.argmax([float(text.replace("−", "-")) for text in logit_texts]) == 3


def test_zoom_dialog_opens_on_click_or_enter_key(pad, open_widget):
    page = open_widget(pad, viewport=PHONE_VIEWPORT)
    feature_maps = page.locator(".layer canvas").first
    bounds = feature_maps.bounding_box()
    feature_maps.click(position={"x": 2.5 / 16 * bounds["width"], "y": 0.75 * bounds["height"]})
    expect(page.locator(".zoom-dialog p")).to_contain_text("feature map 19 of 32")
    assert page.locator(".zoom-dialog canvas").bounding_box()["width"] > 250
    script = "(canvas, [x, y]) => Array.from(canvas.getContext('2d').getImageData(x, y, 24, 24).data)"
    expected_pixels = feature_maps.evaluate(script, [50, 25])
    assert page.locator(".zoom-dialog canvas").evaluate(script, [0, 0]) == expected_pixels
    page.get_by_text("Close").click()
    feature_maps.press("Enter")
    page.get_by_text("Previous").click()
    expect(page.locator(".zoom-dialog p")).to_contain_text("feature map 32 of 32")


def test_zoom_dialog_closes_on_escape_key_on_site(site_directory, open_page):
    page = open_page(site_directory / "book/welcome.html")
    page.locator(".layer canvas").first.click()
    expect(page.locator(".zoom-dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".zoom-dialog")).to_be_hidden()


@pytest.mark.parametrize(("width", "height"), [(844, 390), (568, 320)])
def test_canvas_and_prediction_fit_landscape_viewport(site_directory, open_page, width, height):
    page = open_page(site_directory / "book/welcome.html", {"width": width, "height": height})
    element_bounds = [
        page.locator(selector).bounding_box()
        for selector in (".drawing-canvas", ".predicted-class", ".clear")
    ]
    header_height = page.locator(".bd-header-article").bounding_box()["height"]
    bottom = max(bounds["y"] + bounds["height"] for bounds in element_bounds)
    assert bottom - element_bounds[0]["y"] < height - header_height
