from itertools import islice

from helpers.data import Split, batches, scale

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def make_indexed_split(image_count):
    """Return a split in which every pixel of image i, and its label, is i."""
    labels = np.arange(image_count, dtype=np.uint8)
    return Split(np.tile(labels[:, None, None], (1, 2, 3)), labels)


def test_scale_adds_channel_axis_and_maps_to_unit_range():
    scaled = scale(np.array([[[0, 51, 255]]], np.uint8))
    assert (scaled.shape, scaled.dtype) == ((1, 1, 3, 1), np.float32)
    assert scaled.ravel() == pytest.approx([0, 0.2, 1])


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(image_count=st.integers(1, 30), batch_size=st.integers(1, 50), seed=st.integers(0, 99))
def test_batches_are_full_and_cover_each_image_once_per_epoch(image_count, batch_size, seed):
    drawn_batches = list(islice(batches(make_indexed_split(image_count), batch_size, seed), image_count))
    for images, labels in drawn_batches:
        assert (images.shape, labels.dtype) == ((batch_size, 2, 3, 1), np.int32)
        assert np.array_equal(np.round(images[:, 0, 0, 0] * 255), labels)
    epochs = np.concatenate([labels for _, labels in drawn_batches]).reshape(batch_size, image_count)
    assert (np.sort(epochs) == np.arange(image_count)).all()


def test_batch_order_depends_on_seed_and_epoch():
    def get_two_epochs(seed):
        return [labels.tolist() for _, labels in islice(batches(make_indexed_split(50), 50, seed), 2)]

    assert get_two_epochs(0) == get_two_epochs(0) != get_two_epochs(1)
    first_epoch, second_epoch = get_two_epochs(0)
    assert first_epoch != second_epoch


@pytest.mark.parametrize(("image_count", "batch_size"), [(0, 10), (10, 0)])
def test_batches_rejects_empty_split_or_zero_size(image_count, batch_size):
    with pytest.raises(ValueError, match=f"size={batch_size} and {image_count} images"):
        next(batches(make_indexed_split(image_count), batch_size))
