import ast
import re
import unicodedata

from helpers.data import read_image_folders
from helpers.data.image_directories import list_class_directories

import numpy as np
import pytest
from PIL import Image


def save_image(root, name, grey_level=100, size=(20, 12)):
    """Save a uniform image, identified by its grey level."""
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, (grey_level,) * 3).save(root / name)


@pytest.fixture
def root(tmp_path):
    save_image(tmp_path / "내 사진", "dog/a.png", 30)
    save_image(tmp_path / "내 사진", "cat/a.png", 10)
    return tmp_path / "내 사진"


def assert_rejected(root, path, cause):
    with pytest.raises(ValueError, match=f"{re.escape(str(path))}.*{cause}"):
        read_image_folders(root, 8)


def test_reads_any_image_size_format_and_suffix_case(root):
    save_image(root, "cat/b.JPG", 20, (300, 700))
    save_image(root, "dog/b.Bmp", 40, (1, 1))
    save_image(root, "dog/summer/c.tiff", 50)
    save_image(root, "고양이 $1.txt/a.webp", 60)
    images, labels, class_names = read_image_folders(str(root), 8)
    assert (images.shape, images.dtype) == ((6, 8, 8), np.uint8)
    assert images.mean(axis=(1, 2)) == pytest.approx([10, 20, 30, 40, 50, 60], abs=2)
    assert labels.tolist() == [0, 0, 1, 1, 1, 2]
    assert class_names == ["cat", "dog", "고양이 $1.txt"]


def test_wide_image_is_resized_without_cropping(root):
    pixels = np.zeros((10, 80), np.uint8)
    pixels[:, :20] = 255
    Image.fromarray(pixels).save(root / "cat/a.png")
    image = read_image_folders(root, 8)[0][0]
    assert image[:, 0].min() > 240 and image[:, 3:].max() < 15


def test_system_files_and_annotations_are_ignored(root):
    for name in ".DS_Store", "README.md", "labels.csv", "cat/._a.png", "cat/THUMBS.DB", "dog/desktop.ini":
        (root / name).write_bytes(b"not an image")
    for name in "__MACOSX/cat/a.png", ".thumbnails/a.png", "cat/.ipynb_checkpoints/a.png":
        save_image(root, name)
    images, _, class_names = read_image_folders(root, 8)
    assert images[:, 0, 0].tolist() == [10, 30] and class_names == ["cat", "dog"]


def test_labels_do_not_overflow_above_255_classes(tmp_path):
    for number in range(257):
        save_image(tmp_path, f"{number:03}/a.bmp", size=(1, 1))
    assert read_image_folders(tmp_path, 1)[1].tolist() == list(range(257))


@pytest.mark.parametrize("name", ["cat/truncated.png", "cat/video.mov", "cat/no suffix"])
def test_unreadable_file_is_rejected(root, name):
    (root / name).write_bytes((root / "cat/a.png").read_bytes()[:45])
    assert_rejected(root, root / name, "")


def test_empty_class_is_rejected(root):
    (root / "fish").mkdir()
    (root / "fish/.DS_Store").touch()
    assert_rejected(root, root / "fish", "class is empty")


def test_image_outside_class_directories_is_rejected(root):
    save_image(root, "stray.png")
    assert_rejected(root, root / "stray.png", "is in no class")


def test_parent_of_dataset_root_is_rejected(root):
    assert_rejected(root.parent, root, "")
    assert_rejected(root.parent, root.parent, "appear to be nested")


def test_empty_or_missing_root_is_rejected(tmp_path):
    assert_rejected(tmp_path, tmp_path, "no class directories")
    assert_rejected(tmp_path / "missing", tmp_path / "missing", "")


@pytest.mark.parametrize(
    ("size", "cause"), [(0, "positive integer"), ((8, 8), "positive integer"), (10**5, "the limit")]
)
def test_invalid_size_is_rejected(root, size, cause):
    with pytest.raises(ValueError, match=cause):
        read_image_folders(root, size)


def create_tree(directory, *subdirectories):
    for subdirectory in subdirectories:
        save_image(directory, f"{subdirectory}/a.png")
    return directory


@pytest.mark.parametrize(
    ("subdirectories", "suggested_root"),
    [
        (["train/0", "train/1", "test"], "train"),
        (["test/0", "test/1", "train/0", "train/1"], "train"),
        (["trainingSet/0", "trainingSet/1", "unlabelled"], "trainingSet"),
        (["0", "1", "digits/0", "digits/1"], "digits"),
        (["cat", "dog", "old/copy/cat", "old/copy/dog"], "old/copy"),
        (["alice/0", "alice/1", "bob/0", "bob/1"], "alice"),
        (["A/0", "A/1", "B/0", "B/1"], "A"),
        (["A/cat", "A/dog", "B/cat", "B/dog"], "A"),
    ],
)
def test_nested_classes_are_rejected_with_suggested_root(tmp_path, subdirectories, suggested_root):
    assert_rejected(
        create_tree(tmp_path, *subdirectories), tmp_path, f"{re.escape(str(tmp_path / suggested_root))},"
    )
    assert len(read_image_folders(tmp_path / suggested_root, 8)[2]) == 2


def test_split_directories_are_rejected_as_classes(tmp_path):
    assert_rejected(create_tree(tmp_path, "train", "test"), tmp_path, "named like splits")


@pytest.mark.parametrize(
    "subdirectories",
    [
        ["README", "license", "passport"],
        ["bus", "car", "train"],
        ["cat", "dog/summer", "dog/winter"],
    ],
)
def test_unusual_class_names_and_subdirectories_are_accepted(tmp_path, subdirectories):
    _, labels, names = read_image_folders(create_tree(tmp_path, *subdirectories), 8)
    assert [names[label] for label in labels] == [
        subdirectory.split("/")[0] for subdirectory in subdirectories
    ]


def test_nested_option_accepts_per_writer_subdirectories(tmp_path):
    assert_rejected(create_tree(tmp_path, "cat/alice", "cat/bob", "dog/alice"), tmp_path, "nested=True")
    _, labels, names = read_image_folders(tmp_path, 8, nested=True)
    assert (labels.tolist(), names) == ([0, 0, 1], ["cat", "dog"])


@pytest.mark.parametrize(
    "names", [list("123456789"), list("0124"), ["01", "02"], [str(number) for number in range(12)]]
)
def test_numeric_names_that_differ_from_labels_require_class_names(tmp_path, names):
    with pytest.raises(ValueError, match="would get label") as error_info:
        read_image_folders(create_tree(tmp_path, *names), 8)
    suggested_names = ast.literal_eval(str(error_info.value).split("class_names=")[1])
    _, labels, class_names = read_image_folders(tmp_path, 8, class_names=suggested_names)
    assert (labels.tolist(), class_names) == ([int(name) for name in names], suggested_names)


def test_class_names_fix_labels_despite_missing_and_empty_classes(root):
    (root / "fish").mkdir()
    (root / "class-order.txt").write_text("cat\ndog\nfish\n")
    images, labels, names = read_image_folders(root, 8, class_names=np.array(["dog", "bird", "fish", "cat"]))
    assert (images[:, 0, 0].tolist(), labels.tolist()) == ([30, 10], [0, 3])
    assert names == ["dog", "bird", "fish", "cat"]


@pytest.mark.parametrize(
    ("class_names", "cause"),
    [
        (["cat", "Dog"], "dog: is not among the classes in class_names"),
        ([], "cat: is not among the classes"),
        (["cat", "dog", "cat"], "must be distinct"),
        ([0, 1], "sequence of strings"),
        ({"cat", "dog"}, "sequence of strings"),
    ],
)
def test_invalid_class_names_are_rejected(root, class_names, cause):
    with pytest.raises(ValueError, match=cause):
        read_image_folders(root, 8, class_names=class_names)


def test_class_order_file_tolerates_windows_and_macos_encodings(root):
    save_image(root, unicodedata.normalize("NFD", "é/a.png"))
    (root / "class-order.txt").write_bytes("\ufeffé\r\ndog \r\n\r\nfish\r\ncat\r\n".encode())
    assert read_image_folders(root, 8)[1].tolist() == [0, 1, 3]


def test_directory_missing_from_class_order_file_is_rejected(root):
    (root / "class-order.txt").write_text("dog\n")
    assert_rejected(root, root / "cat", "is not among the classes in class-order.txt")
    with pytest.raises(ValueError, match="add 'cat' there"):
        list_class_directories(root)


def test_list_class_directories_rejects_ambiguous_numeric_order(tmp_path):
    assert [path.name for path in list_class_directories(create_tree(tmp_path, "1", "2"))] == ["1", "2"]
    with pytest.raises(ValueError, match="class order is ambiguous"):
        list_class_directories(create_tree(tmp_path, "10"))


def test_bit_depth_gives_all_images_one_scale(tmp_path):
    (tmp_path / "scans").mkdir()
    for value in 255, 4095:
        Image.new("I;16", (4, 4), value).save(tmp_path / "scans" / f"{value}.png")
    assert_rejected(tmp_path, tmp_path / "scans", "bit_depth=")
    assert read_image_folders(tmp_path, 4, bit_depth=12)[0][:, 0, 0].tolist() == [16, 255]


def test_colour_option_returns_rgb_for_any_image_mode(tmp_path):
    (tmp_path / "red").mkdir()
    for mode, suffix in ("RGB", "png"), ("P", "gif"), ("RGBA", "webp"), ("CMYK", "tif"):
        Image.new("RGB", (9, 6), "red").convert(mode).save(tmp_path / "red" / f"a.{suffix}", lossless=True)
    (tmp_path / "white").mkdir()
    Image.new("L", (6, 9), 255).save(tmp_path / "white" / "grey.png")
    Image.new("I;16", (6, 9), 65535).save(tmp_path / "white" / "deep.png")
    images, labels, _ = read_image_folders(tmp_path, 4, colour=True)
    assert images.shape == (6, 4, 4, 3) and images.dtype == np.uint8
    assert (images[labels == 0] == [255, 0, 0]).all() and (images[labels == 1] == 255).all()
    assert read_image_folders(tmp_path, 4)[0].shape == (6, 4, 4)
