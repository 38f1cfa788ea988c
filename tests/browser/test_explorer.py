"""The convolution explorer's output matches TensorFlow, and follows pointer and keyboard input."""

import re
from fractions import Fraction
from itertools import product

from helpers.widgets import ConvolutionExplorer
from tests.browser.conftest import PHONE_VIEWPORT, write_page
from tools import BOOK_DIRECTORY

import nbformat
import numpy as np
import tensorflow as tf
from playwright.sync_api import expect

INPUT_IMAGE = ConvolutionExplorer().image  # the first release's chapter reads this attribute
VERTICAL_KERNEL = np.array([[-1, 0, 1]] * 3)


def convolve_with_tensorflow(kernel, stride, padding):
    image = np.float32(INPUT_IMAGE)[None, :, :, None]
    output = tf.nn.conv2d(image, np.float32(kernel)[:, :, None, None], stride, padding)
    return output.numpy()[0, :, :, 0].round().astype(int)


def read_grid(page, grid_class):
    texts = page.locator(f".grid.{grid_class} > :is(span, button)").all_text_contents()
    numbers = np.array([int(text.replace("−", "-")) for text in texts])
    return numbers.reshape(round(len(numbers) ** 0.5), -1).tolist()


def select_settings(page, **settings):
    for name, value in settings.items():
        page.check(f'[name="{name}"][value="{value}"]')


def locate_output_centre(page, index):
    bounds = page.locator(".output > span").nth(index).bounding_box()
    return bounds["x"] + bounds["width"] / 2, bounds["y"] + bounds["height"] / 2


def test_input_image_matches_chapter_array():
    chapter = nbformat.read(BOOK_DIRECTORY / "convolution-and-pooling.ipynb", as_version=4)
    (source,) = (cell.source for cell in chapter.cells if cell.source.startswith("four ="))
    assert eval(source.removeprefix("four =")).tolist() == INPUT_IMAGE


def test_convolve_matches_tensorflow_for_every_setting(run_javascript):
    rng = np.random.default_rng(0)
    cases = [
        (rng.integers(-1, 2, (kernel_size, kernel_size)).tolist(), stride, padding)
        for kernel_size, stride, padding in product([2, 3, 4, 5], [1, 2, 3], ["VALID", "SAME"])
    ]
    outputs = run_javascript("convolve", cases=[(INPUT_IMAGE, *case) for case in cases])
    assert outputs == [convolve_with_tensorflow(*case).tolist() for case in cases]


def test_hover_shows_patch_sum_and_formula(open_widget):
    page = open_widget(ConvolutionExplorer())
    select_settings(page, k=4, s=2, padding="SAME")
    output = convolve_with_tensorflow([[-1, -1, 1, 1]] * 4, 2, "SAME")
    assert read_grid(page, "output") == output.tolist()
    expect(page.locator(".substitution")).to_have_text("= 7 + 3 − 42 + 1 = 4")  # the 2 is the denominator
    expect(page.locator(".note")).to_contain_text("1 before and 2 after")

    page.mouse.move(*locate_output_centre(page, 2 * 4 + 3))
    expect(page.locator(".sum")).to_have_text(
        f"output[2, 3] = sum of the products = {output[2, 3]}".replace("-", "−")
    )
    assert read_grid(page, "patch") == np.pad(INPUT_IMAGE, (1, 2))[4:8, 6:10].tolist()
    expect(page.locator(".patch .padding")).to_have_count(8)


def test_tap_moves_highlight(open_page, tmp_path):  # Playwright cannot tap in Firefox
    page = open_page(write_page(ConvolutionExplorer(), tmp_path), viewport=PHONE_VIEWPORT, has_touch=True)
    page.locator(".output").wait_for()
    page.touchscreen.tap(*locate_output_centre(page, 3 * 5 + 1))
    expect(page.locator(".sum")).to_contain_text("output[3, 1]")
    highlight_bounds = page.locator(".input .highlight").bounding_box()
    cell_bounds = page.locator(".input > span").nth(3 * 7 + 1).bounding_box()
    expected = [cell_bounds["x"], cell_bounds["y"], 3 * cell_bounds["width"]]
    np.testing.assert_allclose(
        [highlight_bounds["x"], highlight_bounds["y"], highlight_bounds["width"]], expected, atol=1
    )


def test_keyboard_changes_padding_selection_and_kernel(open_widget):
    page = open_widget(ConvolutionExplorer())
    page.locator("input").first.focus()
    for key in ["Tab"] * 3 + ["ArrowRight", "Tab"] + ["ArrowUp"] * 3 + ["ArrowRight", "Tab", "Enter"]:
        page.keyboard.press(key)
    kernel = VERTICAL_KERNEL.copy()
    kernel[0, 0] = 0
    assert read_grid(page, "kernel") == kernel.tolist()
    assert read_grid(page, "output") == convolve_with_tensorflow(kernel, 1, "SAME").tolist()
    expect(page.locator(".sum")).to_contain_text("output[0, 3]")


def test_placeholder_remains_when_javascript_is_disabled(open_page, tmp_path):
    page = open_page(write_page(ConvolutionExplorer(), tmp_path), java_script_enabled=False)
    assert page.inner_text("body").startswith("To use the convolution explorer, run this cell")


def test_click_pins_output_pixel_until_second_click(open_widget):
    page = open_widget(ConvolutionExplorer())
    page.mouse.click(*locate_output_centre(page, 1))
    page.mouse.move(*locate_output_centre(page, 21), steps=5)
    page.locator(".kernel button").first.click()
    expect(page.locator(".sum")).to_contain_text("output[0, 1]")
    page.mouse.click(*locate_output_centre(page, 1))  # a second click unpins it
    page.mouse.move(*locate_output_centre(page, 21))
    expect(page.locator(".sum")).to_contain_text("output[4, 1]")


def test_blur_kernel_computes_window_mean(open_widget):
    page = open_widget(ConvolutionExplorer())
    select_settings(page, pattern="blur")
    expect(page.locator(".kernel button")).to_have_text(["1/9"] * 9)
    means = convolve_with_tensorflow(np.ones((3, 3)), 1, "VALID").ravel() / 9
    assert np.array(page.locator(".output > span").all_text_contents(), float).tolist() == list(
        means.round(1)
    )


def test_displayed_blur_products_add_up_to_displayed_sum(open_page, tmp_path):
    page = open_page(write_page(ConvolutionExplorer(), tmp_path))
    select_settings(page, pattern="blur")
    expect(page.locator(".sum")).to_have_text(re.compile(r"products = \d+/9 ≈ \d\.\d$"))
    for kernel_size in 2, 3, 4, 5:
        select_settings(page, pattern="blur", k=kernel_size)
        page.locator(".kernel button").last.click()  # makes that weight negative
        for index in 0, 4, 8:
            page.mouse.move(*locate_output_centre(page, index))
            product_texts = page.locator(".products > span").all_text_contents()
            expected_sum = sum(Fraction(text.replace("−", "-")) for text in product_texts)
            equation_text = page.inner_text(".sum").split("products ")[1].replace("−", "-")
            terms = equation_text.split()
            for relation, number_text in zip(terms[::2], terms[1::2], strict=True):
                error = abs(Fraction(number_text) - expected_sum)
                assert error == 0 if relation == "=" else 0 < error <= Fraction(1, 20), equation_text


def test_note_reports_pixels_skipped_by_large_stride(open_page, tmp_path):
    page = open_page(write_page(ConvolutionExplorer(), tmp_path))
    select_settings(page, s=3)
    expect(page.locator(".note")).not_to_contain_text("skipped")
    select_settings(page, k=2)
    expect(page.locator(".note")).to_contain_text("skipped")


def test_edited_weights_persist_when_kernel_size_changes(open_widget):
    page = open_widget(ConvolutionExplorer())
    page.locator(".kernel button").last.click()
    edited_kernel = read_grid(page, "kernel")
    select_settings(page, k=4)
    assert read_grid(page, "kernel") == np.pad(edited_kernel, (0, 1)).tolist()
    select_settings(page, k=2)
    select_settings(page, k=3)
    assert read_grid(page, "kernel") == edited_kernel != VERTICAL_KERNEL.tolist()
