"""The builder's shapes, counts and errors match Keras for the code that it generates."""

import json
import math

from helpers.data import load_mnist
from helpers.models import CNN
from helpers.widgets import NetworkBuilder
from tests.browser.conftest import PHONE_VIEWPORT, write_page

import keras
import numpy as np
import pytest
import tensorflow as tf
from playwright.sync_api import expect

CLASSIC_CNN_SUMMARY = "3,274,634 parameters"


@pytest.fixture
def builder(open_widget):
    """A builder page with empty localStorage, since the previous test used the same tab."""
    page = open_widget(NetworkBuilder(), viewport=PHONE_VIEWPORT)
    page.evaluate("localStorage.clear()")
    page.reload()
    return page


@pytest.fixture(scope="module")
def presets(run_javascript):
    return run_javascript("getPresets")


@pytest.fixture(scope="module")
def preset_models(run_javascript, presets):
    results = run_javascript("buildNetworks", networks=list(presets.values()))
    return {name: build_model(result["code"]) for name, result in zip(presets, results, strict=True)}


@pytest.fixture(scope="module")
def grade_answers(run_javascript, presets):
    """Provide a function that grades (layer index, text) pairs for the classic CNN."""
    network = presets["The classic CNN"]
    return lambda answers: run_javascript("gradeQuizAnswers", network=network, answers=list(answers))


def create_random_network(rng):
    def choose_random(*values):
        return values[rng.integers(len(values))]

    def create_layer(kind):
        window_settings = {"stride": choose_random(1, 1, 2, 3), "padding": choose_random("valid", "same")}
        activation = {"activation": choose_random("relu", "tanh", "none")}
        return {"kind": kind} | {
            "convolution": {
                "channels": choose_random(1, 2, 5),
                "kernel": choose_random(1, 2, 3, 6),
                **window_settings,
                **activation,
            },
            "pooling": {
                "window": choose_random(2, 3),
                "keep": choose_random("max", "average"),
                **window_settings,
            },
            "dense": {"units": choose_random(1, 4, 7), **activation},
            "dropout": {"rate": choose_random(0, 0.25, 0.5, 0.5, 1.5)},
            "flatten": {},
        }[kind]

    kinds = [
        choose_random(*2 * ["convolution", "pooling"], "dense", "dropout", "flatten")
        for _ in range(choose_random(2, 3, 5))
    ]
    return [
        {"kind": "input", "side": choose_random(5, 8, 13, 28), "channels": choose_random(1, 3)},
        *map(create_layer, kinds),
    ]


def build_model(code):
    namespace = {}
    exec(code, namespace)
    return namespace["model"]


def replace_text(text_input, text):
    text_input.press("ControlOrMeta+a")
    text_input.press("Backspace")
    text_input.press_sequentially(text)


def is_valid_keras_code(code):
    try:
        build_model(code)
    except ValueError:
        return False
    return True


def truncate_layers(code, layer_count):
    lines = code.splitlines()
    return "\n".join([*lines[: 6 + layer_count], lines[-1]])


def test_shape_inference_matches_keras_on_random_networks(run_javascript):
    rng = np.random.default_rng(0)
    results = run_javascript("buildNetworks", networks=[create_random_network(rng) for _ in range(150)])
    assert 30 < sum(bool(result["errorMessage"]) for result in results) < 120
    for result in results:
        code, (_, *tensors) = result["code"], result["tensors"]
        if result["errorMessage"]:
            assert result["errorMessage"].startswith(f"Layer {len(tensors) + 1},")
            assert not is_valid_keras_code(truncate_layers(code, len(tensors) + 1)), code
        rescaling, *layers = build_model(truncate_layers(code, len(tensors))).layers
        assert rescaling.scale == 1 / 255
        for layer, tensor in zip(layers, tensors, strict=True):
            weight_count = math.prod(layer.kernel.shape) if hasattr(layer, "kernel") else 0
            assert tensor["shape"] == list(layer.output.shape[1:]), code
            assert tensor["parameterCount"] == layer.count_params(), code
            assert tensor["multiplicationCount"] == weight_count * math.prod(layer.output.shape[1:-1]), code


def test_receptive_field_matches_extent_of_nonzero_input_gradient(run_javascript):
    rng = np.random.default_rng(1)
    networks = []
    for _ in range(8):
        layers = [
            {"kernel": int(kernel_size), "stride": int(stride)}
            for kernel_size, stride in rng.integers([2, 1], [5, 3], (3, 2))
        ]
        common_settings = {"kind": "convolution", "channels": 1, "padding": "valid", "activation": "none"}
        input_layer = {"kind": "input", "side": 30, "channels": 1}
        networks.append([input_layer, *(common_settings | layer for layer in layers)])
    for result in run_javascript("buildNetworks", networks=networks):
        image = tf.Variable(tf.ones([1, 30, 30, 1]))
        with tf.GradientTape() as tape:
            corner_output = build_model(result["code"])(image + 0)[0, 0, 0, 0]
        nonzero_gradient_count = np.count_nonzero(tape.gradient(corner_output, image)[0, 0])
        assert result["tensors"][-1]["receptiveField"] == nonzero_gradient_count


def test_presets_have_expected_parameter_counts(preset_models):
    models = list(preset_models.values())
    expected_parameter_counts = [3_274_634, 3_297_514, 13_114, 98_698, 18_378, 235_146, 7850, 61_706]
    assert [model.count_params() for model in models] == expected_parameter_counts
    expected_shapes = [weight.shape for weight in CNN().to_keras().weights]
    assert [weight.shape for weight in models[0].weights] == expected_shapes
    assert all(isinstance(model, keras.Sequential) and model.output_shape == (None, 10) for model in models)


def test_generated_code_of_every_preset_trains_with_fit(preset_models):
    validation = load_mnist().validation
    for name, model in preset_models.items():
        loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        model.compile("sgd", loss, run_eagerly=True)  # tracing would take longer than the one step
        history = model.fit(validation.images[:4], validation.labels[:4], verbose=0)
        assert 1 < history.history["loss"][0] < 4, name  # near ln 10, so the pixels were rescaled


def test_layer_edits_update_shapes_errors_and_code(builder):
    page = builder
    expect(page.locator(".summary")).to_contain_text(CLASSIC_CNN_SUMMARY)
    page.locator("select[name=padding]").first.select_option("valid")
    expect(page.locator(".shape").nth(5)).to_have_text("(None, 2304)")
    replace_text(page.locator("[name=kernel]").first, "29")
    expect(page.locator(".summary")).to_have_text(
        "Layer 1, convolution, cannot work: its 29×29 kernel does not fit in feature maps of 28×28 "
        "without padding."
    )
    replace_text(page.locator("[name=kernel]").first, "")
    expect(page.locator(".invalid .note")).to_contain_text("its kernel size must be an integer")
    page.get_by_label("Remove layer 1").click()
    page.get_by_text("+ pooling").click()
    expect(page.locator(".shape").nth(4)).to_have_text("(None, 3, 3, 64)")
    page.get_by_label("Move layer 4 down").press("Enter")
    expect(page.locator(".summary")).to_contain_text(
        "Layer 5, pooling, cannot work: it needs feature maps, but gets a vector of"
    )
    page.get_by_label("Move layer 5 up").click()
    model = build_model(page.inner_text("pre"))
    expect(page.locator(".summary")).to_contain_text(f"{model.count_params():,} parameters")


def test_quiz_hides_each_shape_until_answered(builder):
    page = builder
    page.check(".quiz-checkbox")
    assert not {"14", "3136", "3,274,634"} & set(page.inner_text(".card").replace("×", " ").split())
    page.locator(".quiz-form input:visible").first.focus()
    page.keyboard.type("100, 28, 28, 32\n")
    expect(page.locator(".quiz-hint").nth(1)).to_contain_text("Leave out the batch")
    page.keyboard.press("ControlOrMeta+a")
    for answer in "28x28x32", "(None, 14, 14, 32)", "14 14 32", "7, 7, 64", "3,136":
        page.keyboard.type(answer)
        page.keyboard.press("Enter")
    expect(page.locator(".summary")).to_contain_text("4 of 8 shapes right")
    expect(page.locator(".quiz-feedback:has(.warning)")).to_have_text(
        "✗ Not 14×14×32. Channels: one for each filter, so 64."
    )
    replace_text(page.locator("[name=channels]").nth(1), "8")  # invalidates two answers
    expect(page.locator(".summary")).to_contain_text("2 of 8 shapes right")
    page.locator(".quiz-form input").last.press_sequentially("10\n")
    expect(page.locator(".summary")).to_be_focused()


def test_quiz_accepts_usual_notations_of_correct_shape(grade_answers):
    answers = [(4, text) for text in ("7×7×64", "7 X 7 X 64", "7*7*64", "[7, 7, 64]", "(-1, 7, 7, 64)")]
    answers += [(5, text) for text in ("3136", "3,136", "(3136,)", "(None, 3,136)", "None,3136", "?x3136")]
    assert [result.get("isCorrect") for result in grade_answers(answers)] == [True] * len(answers)


def test_quiz_gives_hint_without_grading_answer_that_is_no_shape_of_one_image(grade_answers):
    batch_answers = [
        (1, "100, 28, 28, 32"),
        (1, "1x9x9x9"),
        (5, "100, 3136"),
        (5, "100x3,136"),
        (8, "100,10"),
    ]
    for result in grade_answers(batch_answers):
        assert result["hint"].startswith("Leave out the batch")
    invalid_texts = "-7,7,64", "7,7,−64", "7.7.64", "7,7,64.5", "0,7,64", "7+7+64", "7,7,6e4", "seven", ""
    for result in grade_answers((4, text) for text in invalid_texts):
        assert "positive integers" in result["hint"]


def test_quiz_explains_only_wrong_dimensions(grade_answers):
    size_text = "Height and width: ⌊(14 + 0 − 2) / 2⌋ + 1 = 7."
    channels_text = "Channels: this layer keeps the 64 of its input."
    expected_explanations = {
        (4, "7x7x32"): channels_text,
        (4, "7x7x1,024"): channels_text,
        (4, "14x14x64"): size_text,
        (4, "7x14x64"): size_text,
        (4, "14x14x32"): f"{size_text} {channels_text}",
        (4, "64x7x7"): "Keras puts the channels last.",
        (4, "7x7"): f"The output has three axes: height, width, channels. {size_text} {channels_text}",
        (5, "7,7,128"): "The output has one axis, without the batch. Length: 7 × 7 × 64 = 3136.",
        (6, "3136"): "Length: one for each unit, so 1024.",
        (7, "768"): "Length: this layer keeps the 1024 of its input.",
    }
    assert grade_answers(expected_explanations) == [
        {"isCorrect": False, "explanation": explanation} for explanation in expected_explanations.values()
    ]


def test_editing_preset_keeps_custom_network_stored_by_version_0_3_0(builder):
    layers = [{"kind": "flatten"}, {"kind": "dense", "units": 77, "activation": "none"}]
    network = [{"kind": "input", "side": 28, "channels": 1}, *layers]
    stored_text = json.dumps([{"name": "The classic CNN", "network": []}, {"name": "", "network": network}])
    builder.evaluate("(text) => localStorage.setItem('mnist-book-builder', text)", stored_text)
    builder.reload()
    expect(builder.locator(".network-select")).to_have_value("your own network")
    builder.select_option(".network-select", "Softmax regression")
    replace_text(builder.locator("[name=units]"), "55")
    expect(builder.locator(".network-select")).to_have_value("your own network 2")
    builder.reload()
    for name, expected_code in ("your own network", "Dense(77)"), ("your own network 2", "Dense(55)"):
        builder.select_option(".network-select", name)
        expect(builder.locator("pre")).to_contain_text(expected_code)


def test_custom_network_outlasts_undo_limit(run_javascript):
    actions = [{"imageSize": 1}, {"name": "Softmax regression"}]
    actions += [{"imageSize": image_size} for image_size in range(2, 251)]
    actions += [{"name": "your own network"}, {"name": "Softmax regression"}]
    image_sizes = run_javascript("replayHistory", actions=[{"tabIndex": 0} | action for action in actions])
    assert image_sizes == {"your own network": 1, "your own network 2": 250}


def test_edit_in_one_tab_never_overwrites_edit_in_another(run_javascript):
    actions = [
        {"tabIndex": 0, "imageSize": 1},
        {"tabIndex": 1, "imageSize": 2},  # an edit of the preset
        {"tabIndex": 0, "imageSize": 3},
        {"tabIndex": 1, "name": "your own network"},  # listed before the edit to 3
        {"tabIndex": 1, "imageSize": 4},
        {"tabIndex": 0, "imageSize": 5},  # an edit of the outdated 3
    ]
    image_sizes = run_javascript("replayHistory", actions=actions)
    assert image_sizes == {"your own network": 4, "your own network 2": 2, "your own network 3": 5}


def test_custom_network_persists_after_reload_and_preset_selection(builder):
    builder.get_by_text("+ pooling").click()
    replace_text(builder.locator("[name=units]").first, "77")
    code_block, custom_code = builder.locator("pre"), builder.inner_text("pre")
    assert "Dense(77" in custom_code
    builder.reload()
    expect(code_block).to_have_text(custom_code)

    for _ in range(2):
        builder.locator(".network-select").press("ArrowUp")
    expect(code_block).not_to_have_text(custom_code)
    builder.click(".undo")
    expect(code_block).to_have_text(custom_code)
    builder.select_option(".network-select", "Softmax regression")
    builder.reload()
    expect(builder.locator(".summary")).to_contain_text("7,850 parameters")
    builder.select_option(".network-select", label="your own network")
    expect(code_block).to_have_text(custom_code)


def test_custom_network_persists_after_back_navigation(browser, tmp_path):
    with browser.new_page() as page:  # Chromium only: go_back does not work in Firefox
        page.goto(write_page(NetworkBuilder(), tmp_path).as_uri())
        page.get_by_text("+ pooling").click()
        custom_code = page.inner_text("pre")
        page.goto("about:blank")
        page.go_back()
        expect(page.locator("pre")).to_have_text(custom_code)


def test_undo_reverts_one_change_per_click_after_reload(builder):
    previous_codes = []
    for apply_change in (
        lambda: replace_text(builder.locator("[name=units]").first, "500"),
        builder.get_by_label("Remove layer 1").click,
        builder.get_by_label("Move layer 1 down").click,
        lambda: builder.select_option(".network-select", "Softmax regression"),
        builder.get_by_text("+ dense").click,
    ):
        previous_codes.append(builder.inner_text("pre"))
        apply_change()
    builder.reload()
    for code in reversed(previous_codes):
        builder.click(".undo")
        expect(builder.locator("pre")).to_have_text(code)
    expect(builder.locator(".undo")).to_be_disabled()


def test_history_preserves_versions_from_another_tab(builder):
    builder.get_by_text("+ pooling").click()
    custom_code, stored_items = builder.inner_text("pre"), builder.evaluate("({ ...localStorage })")
    builder.evaluate("localStorage.clear()")
    builder.reload()
    expect(builder.locator(".summary")).to_contain_text(CLASSIC_CNN_SUMMARY)
    # Simulate the other tab's write.
    builder.evaluate("(items) => void Object.assign(localStorage, items)", stored_items)
    builder.select_option(".network-select", "Softmax regression")
    builder.select_option(".network-select", label="your own network")
    expect(builder.locator("pre")).to_have_text(custom_code)


def test_builder_loads_and_undoes_with_malformed_or_unavailable_storage(builder):
    builder.get_by_text("+ pooling").click()
    (key,) = builder.evaluate("Object.keys(localStorage)")
    for malformed_value in "[{", '[{"name": "", "network": []}]', '[{"name": "of another version"}]':
        builder.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, malformed_value])
        builder.reload()
        expect(builder.locator(".summary")).to_contain_text(CLASSIC_CNN_SUMMARY)
    builder.evaluate("void Object.defineProperty(window, 'localStorage', { get() { throw Error() } })")
    builder.get_by_text("+ pooling").click()
    expect(builder.locator(".summary")).not_to_contain_text(CLASSIC_CNN_SUMMARY)
    builder.click(".undo")
    expect(builder.locator(".summary")).to_contain_text(CLASSIC_CNN_SUMMARY)


def test_builder_reports_mnist_mismatch_and_hides_code_of_invalid_network(builder):
    mismatch = builder.locator(".mnist-mismatch")
    for name in builder.locator(".network-select option").all_text_contents():
        builder.select_option(".network-select", name)
        expect(mismatch).to_be_empty()
    builder.select_option(".network-select", "Softmax regression")
    changes = {
        "Its input is 32×32×1, and": lambda: replace_text(builder.locator("[name=side]"), "32"),
        "Its input is 28×28×3, and": lambda: replace_text(builder.locator("[name=channels]"), "3"),
        "It ends in a vector of 3, and": lambda: replace_text(builder.locator("[name=units]"), "3"),
        "Its last layer has relu": lambda: builder.select_option("[name=activation]", "relu"),
        "It ends in feature maps": builder.get_by_label("Remove layer 1").click,
    }
    for expected_message, apply_change in changes.items():
        apply_change()
        expect(mismatch).to_contain_text(expected_message)
        expect(builder.locator(".copy")).to_be_visible()  # the network may be valid for another data set
        builder.click(".undo")
    replace_text(builder.locator("[name=units]"), "")
    expect(builder.locator(".copy")).to_be_hidden()
    expect(builder.locator("pre")).to_be_empty()


def test_quiz_input_receives_slash_key_on_site(site_directory, open_page):
    page = open_page(site_directory / "book/a-cnn-shape-by-shape.html")
    page.check(".quiz-checkbox")
    text_input = page.locator(".quiz-form input:visible").first
    text_input.press_sequentially("28/2")
    expect(text_input).to_have_value("28/2")
