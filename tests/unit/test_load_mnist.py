"""The IDX reader, and ``load_mnist`` on IDX directories and npz files."""

import bz2
import gzip
import hashlib
import io
import lzma
import pickle
import struct
import subprocess
import sys
import zipfile

from helpers.data import files, load_mnist, read_csv
from helpers.data.dataset_files import MNIST_FILE_NAME_BY_ROLE
from helpers.data.idx import read_idx
from helpers.data.mnist import BUNDLED, NPZ_ARRAY_NAMES

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

IDX_NAMES = list(MNIST_FILE_NAME_BY_ROLE.values())

seeded_settings = settings(derandomize=True, database=None, deadline=None, max_examples=60)
byte_arrays = hnp.arrays(np.uint8, hnp.array_shapes(max_dims=4, min_side=0, max_side=5))

LABELS = (np.arange(10_003) % 10).astype(np.uint8)
IMAGES = LABELS[:, None, None] + np.eye(28, k=3, dtype=np.uint8) * 200
ARRAYS = IMAGES, LABELS, IMAGES[3:7], LABELS[3:7]


def encode_idx_header(*shape):
    return struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape)


def encode_idx(array):
    return encode_idx_header(*array.shape) + array.tobytes()


def write_idx_directory(directory, transform_name=str, compress=bytes):
    for name, array in zip(IDX_NAMES, ARRAYS, strict=True):
        path = directory / transform_name(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(compress(encode_idx(array)))
    return directory


def write_npz(directory, **overrides):
    arrays = dict(zip(NPZ_ARRAY_NAMES, ARRAYS, strict=True)) | overrides
    np.savez(directory / "mnist.npz", **{name: array for name, array in arrays.items() if array is not None})
    return directory / "mnist.npz"


def assert_equals_fixture_arrays(dataset):
    expected = IMAGES[5000:], LABELS[5000:], IMAGES[:5000], LABELS[:5000], *ARRAYS[2:]
    for actual_array, expected_array in zip(
        (array for split in dataset for array in split), expected, strict=True
    ):
        assert actual_array.dtype == np.uint8 and np.array_equal(actual_array, expected_array)


def get_error_message(path):
    with pytest.raises(ValueError) as error_info:
        load_mnist(path)
    assert str(path) in str(error_info.value)
    return str(error_info.value)


def test_bundled_files_match_published_md5_sums():
    assert [hashlib.md5((BUNDLED / f"{name}.gz").read_bytes()).hexdigest() for name in IDX_NAMES] == [
        "f68b3c2dcbeaaa9fbdd348bbdeb94873",
        "d53e105ee54ea40749a09fcbcd1e9432",
        "9fb629c4189551a2d022fa330f9573f3",
        "ec29112dd5afa0611ce80d1b7f02629c",
    ]


def test_bundled_splits_have_expected_shapes_and_class_counts():
    mnist = load_mnist()
    for (images, labels), count in zip(mnist, (55_000, 5000, 10_000), strict=True):
        assert (images.shape, labels.shape) == ((count, 28, 28), (count,))
        assert images.dtype == labels.dtype == np.uint8 and images.flags.writeable
    assert mnist.validation.labels[:5].tolist() == [5, 0, 4, 1, 9]
    counts = np.bincount(mnist.train.labels) + np.bincount(mnist.validation.labels)
    assert counts.tolist() == [5923, 6742, 5958, 6131, 5842, 5421, 5918, 6265, 5851, 5949]


def test_reading_data_does_not_import_tensorflow():
    code = (
        "import sys, helpers.data as d; d.load_mnist(); assert not {'tensorflow', 'keras'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@seeded_settings
@given(array=byte_arrays, compress=st.sampled_from([bytes, gzip.compress]))
def test_read_idx_round_trips_any_uint8_array(tmp_path_factory, array, compress):
    path = tmp_path_factory.getbasetemp() / "complete"
    path.write_bytes(compress(encode_idx(array)))
    np.testing.assert_array_equal(read_idx(path), array, strict=True)


@seeded_settings
@given(array=byte_arrays, compress=st.sampled_from([bytes, gzip.compress]), data=st.data())
def test_read_idx_rejects_any_truncation(tmp_path_factory, array, compress, data):
    path = tmp_path_factory.getbasetemp() / "truncated.gz"
    content = compress(encode_idx(array))
    path.write_bytes(content[: data.draw(st.integers(0, len(content) - 1))])
    with pytest.raises(ValueError, match=r"truncated\.gz: "):
        read_idx(path)


@pytest.mark.parametrize(
    ("transform_name", "compress"),
    [
        pytest.param(lambda name: name, bytes, id="plain"),
        pytest.param(lambda name: f"{name}.gz", gzip.compress, id="gzipped"),
        pytest.param(lambda name: f"{name}.gz", bytes, id="decompressed by the browser"),
        pytest.param(lambda name: name, gzip.compress, id="gzipped without a suffix"),
        pytest.param(lambda name: name.replace("-idx", ".idx").upper(), bytes, id="dotted capitals"),
        pytest.param(lambda name: f"{name}/{name}", bytes, id="each in a subdirectory"),
    ],
)
def test_load_mnist_accepts_file_name_and_compression_variants(tmp_path, transform_name, compress):
    assert_equals_fixture_arrays(
        load_mnist(str(write_idx_directory(tmp_path / "내 자료 [1]", transform_name, compress)))
    )


def test_load_mnist_rejects_differing_copies(tmp_path):
    copy_path = write_idx_directory(tmp_path) / "t10k-labels-idx1-ubyte.gz"
    copy_path.write_bytes(gzip.compress(encode_idx(ARRAYS[3])))
    assert_equals_fixture_arrays(load_mnist(tmp_path))
    copy_path.write_bytes(gzip.compress(encode_idx(ARRAYS[3] + 1)))
    assert "differs from" in get_error_message(tmp_path)


INVALID_IMAGE_FILES = {
    "is a web page": b"\n<!DOCTYPE html><title>403</title>",
    "Git LFS pointer": b"version https://git-lfs.github.com/spec/v1\n",
    "is empty": b"",
    "got 00 00 0d 03": b"\0\0\x0d\x03",
    "truncated or corrupt": gzip.compress(encode_idx(ARRAYS[2]))[:-20],
    "expected 784,000 bytes, got 3,136": encode_idx_header(1000, 28, 28) + ARRAYS[2].tobytes(),
    "the limit is 2,000,000,000": encode_idx_header(2**32 - 1, 28, 28),
    # The truncated end is never reached: decompression stops once the declared size is exceeded.
    "expected 3,136 bytes, got more": gzip.compress(encode_idx_header(4, 28, 28) + bytes(10**7))[:-20],
    "has 3 images, but t10k-labels-idx1-ubyte has 4 labels": encode_idx(IMAGES[:3]),
    "has shape (4,)": encode_idx(ARRAYS[3]),
}


@pytest.mark.parametrize("cause", INVALID_IMAGE_FILES)
def test_load_mnist_rejects_invalid_idx_file(tmp_path, cause):
    (write_idx_directory(tmp_path) / "t10k-images-idx3-ubyte").write_bytes(INVALID_IMAGE_FILES[cause])
    message = get_error_message(tmp_path)
    assert "t10k-images-idx3-ubyte" in message and cause in message


def test_load_mnist_rejects_missing_or_unsupported_path(tmp_path):
    assert "no file named train-images-idx3-ubyte" in get_error_message(tmp_path)
    assert "No such file" in get_error_message(tmp_path / "missing.npz")
    assert "pass their directory" in get_error_message(BUNDLED / "t10k-labels-idx1-ubyte.gz")


def test_load_mnist_reads_npz_of_any_numeric_dtype(tmp_path):
    assert_equals_fixture_arrays(load_mnist(write_npz(tmp_path)))
    flat_floats = ARRAYS[2].reshape(-1, 784).astype(float)
    assert_equals_fixture_arrays(
        load_mnist(write_npz(tmp_path, x_test=flat_floats, y_train=LABELS.astype(int)))
    )


INVALID_NPZ_ARRAYS = {
    "no array named y_test": {"y_test": None},
    "x_test must contain integers": {"x_test": ARRAYS[2] / 255},
    "y_test must contain integers": {"y_test": np.array([1, 2, 3, 300])},
    "y_test has shape (4, 10)": {"y_test": np.eye(10)[:4]},
    "x_train has 10,003 images, but y_train has 10,002 labels": {"y_train": LABELS[1:]},
    "leaves none for validation": {"x_train": IMAGES[:10], "y_train": LABELS[:10]},
}


@pytest.mark.parametrize("cause", INVALID_NPZ_ARRAYS)
def test_load_mnist_rejects_invalid_npz_array(tmp_path, cause):
    assert cause in get_error_message(write_npz(tmp_path, **INVALID_NPZ_ARRAYS[cause]))


def test_load_mnist_never_unpickles_object_arrays(tmp_path):
    class UnpickleProbe:
        def __reduce__(self):
            return (tmp_path / "unpickled").touch, ()

    assert "Object arrays" in get_error_message(write_npz(tmp_path, y_test=np.array([UnpickleProbe()])))
    assert not (tmp_path / "unpickled").exists()


def test_load_mnist_rejects_corrupt_npz(tmp_path):
    path = write_npz(tmp_path)
    path.write_bytes(path.read_bytes()[:100_000])
    assert "truncated or corrupt" in get_error_message(path)
    path.write_text("<html>Not found</html>")
    assert "is a web page" in get_error_message(path)
    npy_header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        npy_header, {"descr": "u1", "fortran_order": False, "shape": (10**18,)}
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("x_train.npy", npy_header.getvalue())
    assert "header of x_train exceeds" in get_error_message(path)


def test_load_mnist_limits_decompressed_npz_size(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10**6)
    assert "decompressed size is 7,8" in get_error_message(write_npz(tmp_path))


def write_named_dataset(directory, prefix, arrays=ARRAYS):
    for name, array in zip(IDX_NAMES, arrays, strict=True):
        (directory / f"{prefix}-{name.replace('t10k', 'test')}.gz").write_bytes(
            gzip.compress(encode_idx(array), 1)
        )
    return directory


def test_load_mnist_transposes_emnist_by_default(tmp_path):
    stored_arrays = [array.swapaxes(1, 2) if array.ndim == 3 else array for array in ARRAYS]
    assert_equals_fixture_arrays(load_mnist(write_named_dataset(tmp_path, "emnist-letters", stored_arrays)))
    assert np.array_equal(load_mnist(tmp_path, transposed=False).test.images, stored_arrays[2])

    write_named_dataset(tmp_path, "renamed", stored_arrays)
    assert "data sets emnist-letters, renamed; pass a file" in get_error_message(tmp_path)
    assert_equals_fixture_arrays(load_mnist(tmp_path / "emnist-letters-test-labels-idx1-ubyte.gz"))
    assert_equals_fixture_arrays(load_mnist(tmp_path / "renamed-train-images-idx3-ubyte.gz", transposed=True))


def test_load_mnist_recognizes_emnist_names_with_underscores(tmp_path):
    stored_arrays = [array.swapaxes(1, 2) if array.ndim == 3 else array for array in ARRAYS]
    for name, array in zip(IDX_NAMES, stored_arrays, strict=True):
        (tmp_path / f"EMNIST-letters-{name}".replace("-", "_")).write_bytes(encode_idx(array))
    assert_equals_fixture_arrays(load_mnist(tmp_path))
    assert "pass transposed=True" in get_error_message(write_npz(tmp_path).rename(tmp_path / "emnist.npz"))


def test_load_mnist_reads_kmnist_npz_files(tmp_path):
    for name, array in zip(["train-imgs", "train-labels", "test-imgs", "test-labels"], ARRAYS, strict=True):
        np.savez(tmp_path / f"kmnist-{name}.npz", array)
    assert_equals_fixture_arrays(load_mnist(tmp_path))
    (tmp_path / "kmnist-test-imgs.npz").unlink()
    assert "no file named kmnist-test-images" in get_error_message(tmp_path)


@pytest.mark.parametrize(
    ("labels", "validation_count"),
    [
        (np.arange(1560) % 26, 312),
        (np.arange(5003) % 10, 1000),
        (np.arange(30_000) // 3000, 5000),
        (np.arange(12_000) >= 100, 2400),
        (np.arange(4) // 2, 2),
    ],
    ids=["small", "too few left", "sorted", "class only in first 5,000", "tiny"],
)
def test_validation_split_is_stratified_and_disjoint_from_training(tmp_path, labels, validation_count):
    images = np.zeros((len(labels), 28, 28), np.uint8)
    images[:, 0, 0], images[:, 0, 1] = divmod(np.arange(len(labels)), 256)
    train, validation, _ = load_mnist(write_npz(tmp_path, x_train=images, y_train=labels.astype(int)))
    assert set(train.labels) == set(validation.labels) == set(labels)
    assert len(validation.labels) == pytest.approx(validation_count, abs=10)
    row_indices = [split.images[:, 0, :2] @ np.array([256, 1]) for split in (train, validation)]
    assert sorted(np.concatenate(row_indices)) == list(range(len(labels)))
    assert np.array_equal(labels[row_indices[0]], train.labels) and np.array_equal(
        labels[row_indices[1]], validation.labels
    )


@pytest.mark.parametrize("read_file", [load_mnist, read_csv])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(pickle.dumps([1], 2)), "is a pickle"),
        (pickle.dumps([1]), "is a pickle"),
        (lzma.compress(b"label"), "decompress it"),
        (bz2.compress(b"label"), "decompress it"),
    ],
    ids=["pkl.gz", "pkl", "xz", "bz2"],
)
def test_readers_name_unsupported_container_format(tmp_path, read_file, content, cause):
    (tmp_path / "mnist").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read_file(tmp_path / "mnist")
