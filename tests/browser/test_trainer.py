"""The trainer's updates match TensorFlow, and each experiment's result matches its description."""

import base64
import gzip
import re
from itertools import islice

from helpers.data import batches, load_mnist
from helpers.training import make_step
from helpers.widgets import Trainer
from helpers.widgets.trainer import serialize_digits
from tests.browser.conftest import PHONE_VIEWPORT, write_page
from tests.browser.test_pad import draw_with_mouse, draw_with_touch, get_viewport_strokes

import keras
import numpy as np
import pytest
from playwright.sync_api import expect

LONG_TIMEOUT = {"timeout": 180_000}
# Clicks a button during a step that is not validated, and returns the progress text of that moment.
INTERRUPT_SCRIPT = """(card, buttonSelector) => new Promise((resolve) => {
  const progress = card.querySelector(".progress");
  const observer = new MutationObserver(() => {
    const step = Number(progress.querySelector("b").textContent);
    if (step < 5 || ![1, 2].includes(step % 5)) return;
    observer.disconnect();
    resolve(progress.textContent);
    card.querySelector(buttonSelector).click();
  });
  observer.observe(progress, { childList: true });
  card.querySelector(".train").click();
})"""


@pytest.fixture(scope="module")
def digits():
    return serialize_digits()


@pytest.fixture(scope="module")
def train_runs(run_javascript, digits):
    """Provide a function that trains under Deno, and returns each run's metrics at its validation steps."""
    return lambda *runs: run_javascript("trainRuns", digits=digits, runs=runs)


def specify_run(*validation_steps, experiment=None, **settings):
    return {"validationSteps": validation_steps, "experiment": experiment, "settings": settings}


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def read_last_run(page):
    """Return the step, validation loss and percent accuracy in the last row of the table of runs."""
    _, *texts = page.locator(".runs tbody tr").last.locator("td").all_text_contents()
    step, loss, accuracy = (float(text.replace(",", "").rstrip("%")) for text in texts)
    return int(step), loss, accuracy


def pause_after(page, min_step):
    """Pause the training once it has reached ``min_step``, and wait until it stops."""
    page.wait_for_function(
        "([progress, minStep]) => progress.querySelector('b').textContent.replace(',', '') >= minStep",
        arg=[page.locator(".progress").element_handle(), min_step],
        polling=100,
        **LONG_TIMEOUT,
    )
    page.locator(".train").dispatch_event("click")
    expect(page.locator(".train")).to_have_text("Go on", **LONG_TIMEOUT)


@pytest.mark.parametrize("hidden_unit_count", [0, 16])
def test_losses_and_weight_updates_match_tensorflow(run_javascript, hidden_unit_count):
    keras.utils.set_random_seed(0)
    hidden_layers = [keras.layers.Dense(hidden_unit_count, "relu")] if hidden_unit_count else []
    model = keras.Sequential([keras.Input((784,)), *hidden_layers, keras.layers.Dense(10)])
    initial_layers = [
        {"W": layer.kernel.numpy().ravel().tolist(), "b": layer.bias.numpy().tolist()}
        for layer in model.layers
    ]
    training_batches = list(islice(batches(load_mnist().train, 20), 15))
    serialized_batches = [
        [{"pixels": np.rint(255 * x).ravel().tolist(), "label": int(y)} for x, y in zip(*batch, strict=True)]
        for batch in training_batches
    ]
    result = run_javascript(
        "trainOnBatches", initialLayers=initial_layers, batches=serialized_batches, learningRate=0.2
    )
    train_step = make_step(model, keras.optimizers.SGD(0.2))
    expected_losses = [train_step(*batch) for batch in training_batches]
    np.testing.assert_allclose(np.mean(result["losses"], axis=1), expected_losses, atol=1e-4)
    for actual, expected in zip(result["weights"], model.get_weights(), strict=True):
        np.testing.assert_allclose(actual, expected.ravel(), atol=1e-4)


def test_serialize_digits_matches_mnist_training_and_validation_splits(digits):
    gzip_base64, mnist = digits["gzipBase64"], load_mnist()
    rows = np.frombuffer(gzip.decompress(base64.b64decode(gzip_base64)), np.uint8).reshape(-1, 785)
    for split_rows, (images, labels) in zip(np.split(rows, [10_000]), mnist, strict=False):
        assert np.array_equal(split_rows[:, 0], labels[: len(split_rows)])
        assert np.array_equal(split_rows[:, 1:], images[: len(split_rows)].reshape(-1, 784))


def test_softmax_regression_experiments_match_descriptions(train_runs):
    experiments = "The usual settings", "Rate too small", "Rate too large", "Only 200 images"
    results = train_runs(*(specify_run(1000, experiment=name) for name in experiments))
    (usual,), (low_rate,), (high_rate,), (subset,) = results
    assert usual["accuracy"] > 0.9
    assert usual["validationLoss"] + 0.3 < low_rate["validationLoss"] < 1
    assert 0.8 < low_rate["accuracy"] < usual["accuracy"] - 0.03
    assert high_rate["validationLoss"] > 2.31 and high_rate["accuracy"] > 0.7  # only the loss shows it
    assert high_rate["diagnosis"].endswith("with high confidence. Try a smaller learning rate.")
    assert subset["accuracy"] < usual["accuracy"] - 0.08 and subset["trainingLoss"] < 0.1
    assert usual["diagnosis"] == low_rate["diagnosis"] == subset["diagnosis"] == ""


def test_hidden_layer_experiments_match_descriptions(train_runs):
    # No gradient reaches zero weights or dead ReLUs, so further steps cannot change those two runs.
    (usual,), (zero,), (high_rate,) = train_runs(
        specify_run(1000, hiddenUnitCount=64),
        specify_run(100, experiment="Hidden layer at zero"),
        specify_run(100, experiment="Rate too large", hiddenUnitCount=64),
    )
    assert usual["accuracy"] > 0.94 and usual["diagnosis"] == ""
    assert zero["accuracy"] < 0.12 and zero["hasZeroWeights"]
    assert zero["diagnosis"].endswith("Try random initial weights.")
    assert high_rate["accuracy"] < 0.12 and high_rate["validationLoss"] > 2.31
    assert "have died" in high_rate["diagnosis"]


def test_two_relus_underfit_at_low_learning_rate_and_die_at_high_learning_rate(train_runs):
    (high_rate,), (low_rate,) = train_runs(
        specify_run(1000, hiddenUnitCount=2), specify_run(1000, hiddenUnitCount=2, learningRate=0.05)
    )
    assert high_rate["accuracy"] < 0.15 and "have died" in high_rate["diagnosis"]
    assert 0.3 < low_rate["accuracy"] < 0.75 and low_rate["diagnosis"] == ""


def test_diagnosis_describes_latest_step_and_reports_divergence_only_for_overflow(train_runs):
    (noisy,), (spike, recovered), (_, overfitted), (overflowed,) = train_runs(
        specify_run(1000, batchSize=1),
        specify_run(3, 200, learningRate=2),
        specify_run(75, 100, learningRate=5, imageCount=20, batchSize=20),
        specify_run(5, hiddenUnitCount=64, learningRate=1e30),
    )
    assert noisy["accuracy"] > 0.6
    assert noisy["diagnosis"].startswith(f"Its validation loss is {noisy['validationLoss']:.2f},")
    assert noisy["diagnosis"].endswith("or a larger batch.")
    assert "high confidence" in spike["diagnosis"] and recovered["diagnosis"] == ""
    assert overfitted["diagnosis"].endswith("try more training images.")
    assert overflowed["diagnosis"].startswith("This run diverged: its validation loss is NaN.")


@pytest.mark.parametrize("button_selector", [".train", ".reset"])
def test_interrupted_run_shows_scores_of_displayed_step(
    open_page, tmp_path_factory, train_runs, button_selector
):
    page = open_page(write_page(Trainer(hidden=64), tmp_path_factory.getbasetemp()))
    page.select_option("[name=batchSize]", "500")  # so slow that the click arrives during a step
    progress_text = page.locator(".card").evaluate(INTERRUPT_SCRIPT, button_selector)
    progress_match = re.search(r"step (\d+).* ([\d.]+)% at step (\d+)", progress_text, re.DOTALL)
    interrupted_step, labelled_step = int(progress_match[1]), int(progress_match[3])
    last_step_pattern = re.compile(f"^({interrupted_step}|{interrupted_step + 1})$")
    expect(page.locator(".runs td").nth(1)).to_have_text(last_step_pattern, **LONG_TIMEOUT)
    step, loss, accuracy = read_last_run(page)

    ((labelled, last),) = train_runs(specify_run(labelled_step, step, hiddenUnitCount=64, batchSize=500))
    assert float(progress_match[2]) == pytest.approx(100 * labelled["accuracy"], abs=0.06)
    assert accuracy == pytest.approx(100 * last["accuracy"], abs=0.06)
    assert loss == pytest.approx(last["validationLoss"], abs=0.006)
    if button_selector == ".train":
        expect(page.locator(".progress > span")).to_have_text(
            [f"step {step}", re.compile("epoch"), f"accuracy {accuracy}%"]
        )


def test_softmax_regression_classifies_drawing_and_explains_confident_dash(open_widget):
    page = open_widget(Trainer())
    click_button(page, "Train")
    pause_after(page, 100)
    assert read_last_run(page)[2] > 80
    assert page.locator(".validation-errors .misclassified").count() == 8
    draw_with_mouse(page, get_viewport_strokes(page, 0, "large"))
    expect(page.locator(".predicted-class")).to_have_text("0")
    page.click(".clear")
    bounds = page.locator(".drawing-canvas").bounding_box()
    dash = (bounds["x"], bounds["y"]) + np.array([(0.2, 0.5), (0.8, 0.5)]) * bounds["width"]
    draw_with_mouse(page, [dash])
    expect(page.locator(".predicted")).to_have_count(1)
    expect(page.locator(".drawing-panel")).to_contain_text("A linear model only adds up the weights")
    page.select_option("[name=hiddenUnitCount]", "8")
    expect(page.locator(".drawing-panel")).not_to_contain_text("linear")


def test_step_pause_and_reset_buttons_control_training(open_widget):
    page = open_widget(Trainer(hidden=8))
    page.locator(".step").press("Enter")
    expect(page.locator(".progress b").first).to_have_text("1", **LONG_TIMEOUT)
    page.locator(".step").evaluate("(button) => [1, 2, 3].forEach(() => button.click())")
    expect(page.locator(".runs td").nth(1)).to_have_text("4")
    click_button(page, "Train")  # the label that the chapter quotes
    expect(page.locator(".train")).to_have_text("Pause")
    pause_after(page, 5)
    paused_progress = page.inner_text(".progress")
    page.wait_for_timeout(300)
    assert page.inner_text(".progress") == paused_progress
    page.click(".reset")
    expect(page.locator(".progress b").first).to_have_text("0")
    expect(page.locator(".accuracy-chart polyline.faded")).to_have_count(1)
    page.click(".clear-runs")
    expect(page.locator(".accuracy-chart polyline")).to_have_count(0)


def test_initializer_is_zero_without_hidden_layer_and_restored_with_one(open_widget):
    page = open_widget(Trainer())
    initializer = page.locator("[name=initializer]")
    expect(initializer).to_be_disabled()
    for hidden_unit_count, expected_initializer in ("0", "zero"), ("8", "random"), ("0", "zero"):
        page.select_option("[name=hiddenUnitCount]", hidden_unit_count)
        expect(initializer).to_have_value(expected_initializer)


def test_untrained_network_reports_low_confidence(open_widget):
    page = open_widget(Trainer())
    page.click(".example")
    expect(page.locator(".percent")).to_have_text(["10%"] * 10)
    expect(page.locator(".prediction")).to_have_text("not sure", use_inner_text=True)
    expect(page.locator(".predicted")).to_have_count(0)


def test_loss_chart_marks_off_scale_previous_run(open_widget):
    page = open_widget(Trainer())
    for learning_rate in "5000", "0.5":
        page.select_option("[name=learningRate]", learning_rate)
        page.click(".step")
        last_row = page.locator(".runs tbody tr").last
        expect(last_row).to_contain_text(f"rate {learning_rate},", **LONG_TIMEOUT)
        expect(last_row.locator("td").nth(1)).to_have_text("1", **LONG_TIMEOUT)
    expect(page.locator(".loss-chart .off-scale-marker")).to_have_count(1)
    expect(page.locator(".off-scale-legend")).to_be_visible()
    expect(page.locator(".runs tr", has_text="off the scale")).to_contain_text("rate 5000")
    page.click(".clear-runs")
    expect(page.locator(".off-scale-marker, .off-scale-legend:visible")).to_have_count(0)


def test_experiment_runs_one_round_and_keeps_description_beside_diagnosis(site_directory, open_page):
    page = open_page(site_directory / "book/softmax-regression.html")
    click_button(page, "Rate too large")
    expect(page.locator(".train")).to_have_text("Go on", **LONG_TIMEOUT)
    step, loss, _ = read_last_run(page)
    assert step == 1000
    expect(page.locator(".message")).to_contain_text("Each step overshoots the minimum")
    expect(page.locator(".diagnosis")).to_contain_text(f"Its validation loss is {loss:.2f},")


def test_hidden_layer_trains_and_classifies_touch_input_on_phone(site_directory, open_page):
    page = open_page(
        site_directory / "book/hidden-layers.html", PHONE_VIEWPORT, has_touch=True, is_mobile=True
    )
    assert page.evaluate("globalThis.widgetData") is None  # the data set is loaded on demand
    assert (site_directory / "_static/widgets/digits.js").stat().st_size < 3_000_000
    click_button(page, "Train")
    pause_after(page, 100)
    draw_with_touch(page, get_viewport_strokes(page, 3, "large"))
    expect(page.locator(".predicted-class")).to_have_text("3")
    click_button(page, "Hidden layer at zero")
    pause_after(page, 1)
    expect(page.locator(".runs tbody tr")).to_contain_text(["64 units, learning", "initial weights 0"])
