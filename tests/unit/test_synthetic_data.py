"""The synthetic training data of the shipped models: its labels match its images."""

from helpers.models import load_pretrained
from helpers.scoring import predict
from mnist_book.reading import ctc, geometry
from mnist_book.reading.inference import run_model
from tools.models.page_ocr import architectures, training
from tools.models.page_ocr.training_examples import (
    POSITIVE_LABEL,
    encode_detector_targets,
    generate_detector_example,
    generate_recognizer_example,
)
from tools.models.synthetic import fonts, pad
from tools.models.synthetic.line_images import LINE_WIDTH_PIXELS
from tools.models.synthetic.writer import Writer

import numpy as np
import pytest
import tensorflow as tf
from scipy.special import expit, softmax

HELD_OUT_SEED = 1000  # the training examples were generated from seeds under 400


@pytest.fixture(autouse=True)
def use_bundled_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "load_handwriting_fonts", fonts.load_bundled_fonts)
    monkeypatch.setattr(fonts, "load_print_fonts", fonts.load_bundled_fonts)


@pytest.fixture
def rng():
    return np.random.default_rng(HELD_OUT_SEED)


@pytest.mark.parametrize(
    "generate_example", [generate_recognizer_example, generate_detector_example, pad.generate_outlier]
)
def test_generator_output_is_determined_by_seed(generate_example):
    example, same_seed_example, other_seed_example = (
        generate_example(np.random.default_rng(seed)) for seed in (1, 1, 2)
    )
    np.testing.assert_equal(example, same_seed_example)
    with pytest.raises(AssertionError):
        np.testing.assert_equal(example, other_seed_example)


def test_write_text_orders_glyphs_left_to_right_and_labels_letters_unknown(rng):
    for _ in range(20):
        writer = Writer(rng)
        writer.slant = 0
        glyphs = [glyph for glyph in writer.write_text("-40.7 K2×3²") if glyph.symbol]
        assert "".join(glyph.separator + glyph.symbol for glyph in glyphs) == " -40.7 ?2*3?"
        assert (np.diff([glyph.points[:, 0].max() for glyph in glyphs]) > 0).all()


def test_recognizer_targets_match_shipped_model_predictions(rng):
    match_count = 0
    for _ in range(60):
        image, targets = generate_recognizer_example(rng)
        assert image.shape == (geometry.INPUT_HEIGHT_PIXELS, LINE_WIDTH_PIXELS) and np.isfinite(image).all()
        logits = run_model("line-recognizer", image).reshape(-1, ctc.BLANK_INDEX + 1)
        text, frame_indices = ctc.decode_greedy(logits)
        labels, positions = targets[targets[:, 0] >= 0].T
        if text == "".join(geometry.ALPHABET[label] for label in labels):
            match_count += np.allclose(geometry.FRAME_WIDTH_PIXELS * (frame_indices + 0.5), positions, atol=6)
    assert match_count > 30  # some are illegible by design; shifted or reversed labels would give few matches


def test_recognition_loss_includes_only_paths_aligned_with_target_positions(monkeypatch):
    monkeypatch.setattr(training, "augment_lines", lambda images, positions: (images, positions))
    logits = np.full((training.BATCH_SIZE, 20, ctc.BLANK_INDEX + 1), -20, np.float32)
    logits[:, :, ctc.BLANK_INDEX] = 0
    logits[:, [3, 15], 7] = np.log(3), 0  # a 7 at x = 7 with probability 3/4, and at x = 31 with 1/2
    outputs = tf.reshape(logits, [training.BATCH_SIZE, 1, 10, -1])
    for x, expected_probability in (7, 3 / 4 * 1 / 2), (31, 1 / 4 * 1 / 2):
        targets = np.tile([[7, x], [-1, -1]], (training.BATCH_SIZE, 1, 1))
        loss = training.compute_recognition_loss(lambda *_, **__: outputs, None, targets)
        assert float(loss) == pytest.approx(-np.log(expected_probability), abs=1e-3)


def test_detector_targets_match_shipped_model_predictions(rng):
    positive_scores, negative_scores, box_errors = [], [], []
    for _ in range(40):
        patch, targets = generate_detector_example(rng)
        outputs = run_model("detector", patch)
        block_count, cell_count = len(outputs), geometry.CELLS_PER_BLOCK_SIDE
        blocks = outputs.reshape(block_count, block_count, cell_count, cell_count, -1)
        predictions = blocks.swapaxes(1, 2).reshape(targets.shape)
        is_positive = targets[..., 0] == POSITIVE_LABEL
        positive_scores += expit(predictions[is_positive, 0]).tolist()
        negative_scores += expit(predictions[targets[..., 0] == 0, 0]).tolist()
        sizes = np.exp(targets[..., 3:]) * geometry.ANCHOR_SIZE_PIXELS
        # In a small box, one pixel is a large relative error.
        is_large = (sizes > [6, geometry.MIN_GLYPH_HEIGHT_PIXELS]).all(axis=-1)
        box_errors += np.abs(predictions - targets)[is_positive & is_large, 1:].tolist()
    assert np.mean(positive_scores) > 0.7 and np.mean(negative_scores) < 0.01
    assert np.median(box_errors, axis=0).max() < 0.15


def test_detector_targets_decode_to_original_box():
    targets = encode_detector_targets(np.array([[30.0, 41, 44, 61]]))
    is_positive = targets[..., 0] == POSITIVE_LABEL
    offsets, sizes = geometry.decode_boxes(targets[is_positive, 1:].astype(float))
    centers = geometry.compute_cell_centers(is_positive) + offsets
    assert is_positive.any()
    assert np.allclose(centers, [37, 51], atol=0.01) and np.allclose(sizes, [14, 20], atol=0.01)


def test_model_strides_match_geometry_constants():
    patch = np.zeros((1, 3 * geometry.BLOCK_SIZE_PIXELS, 5 * geometry.BLOCK_SIZE_PIXELS, 1))
    assert architectures.build_detector()(patch).shape[1:3] == (3, 5)
    line_image = np.zeros((1, geometry.INPUT_HEIGHT_PIXELS, 5 * geometry.STRIDE_PIXELS, 1))
    assert architectures.build_line_recognizer()(line_image).shape[1:3] == (1, 5)


def test_shipped_model_classifies_rare_digits_and_has_low_confidence_on_outliers(rng):
    model = load_pretrained()
    labels = 10 * list(pad.RARE_DIGIT_TEMPLATES)
    digit_images = np.array([pad.generate_rare_digit(rng, digit) for digit in labels])
    outlier_images = np.array([pad.generate_outlier(rng) for _ in range(40)])
    assert digit_images.dtype == outlier_images.dtype == np.uint8
    assert np.mean(predict(model, digit_images).argmax(axis=1) == labels) > 0.9
    assert np.median(softmax(predict(model, outlier_images), axis=1).max(axis=1)) < 0.5
