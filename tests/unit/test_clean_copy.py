"""``make_clean_copy``, on the files that real photo directories hold."""

import os
import subprocess
import sys

from mnist_book.figures.your_images import TREES, draw_leaf, save_leaves
from mnist_book.photos import make_clean_copy
from mnist_book.photos.classify import load_photo

import numpy as np
import pytest
import skimage.data
from PIL import ExifTags, Image, ImageDraw, ImageOps

SIZE = 64
CAT = Image.fromarray(skimage.data.chelsea())
GREY_CAT = np.array(CAT.convert("L"), np.uint16)


@pytest.fixture
def directory(tmp_path):
    save_leaves(tmp_path / "photos", (3, 3, 3), seed=0)
    return tmp_path / "photos"


def get_copies_by_name(clean_copy):
    return {name: path for path, name in clean_copy.original_names.items()}


def read_tree(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def save_sideways(path, image=CAT):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)


def save_sideways_with_invalid_tag(path):
    orientation = b"\x01\x12\x00\x03\0\0\0\x01\x00\x06\0\0"
    text_for_resolution = b"\x01\x1a\x00\x02\0\0\0\x03ab\0\0"
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x02" + orientation + text_for_resolution + bytes(4)
    CAT.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)


def draw_stroke(background, ink):
    image = Image.new("RGBA", (200, 200), background)
    ImageDraw.Draw(image).line((30, 40, 170, 150), ink, 20)
    return image


# For each file name: the function that saves it, and the image that a person sees in it.
FILE_KINDS = {
    "sideways.jpg": (save_sideways, CAT),
    "sideways.tif": (save_sideways, CAT),
    "invalid-tag.jpg": (save_sideways_with_invalid_tag, CAT),
    "zero-exif.jpg": (lambda path: CAT.save(path, exif=b"Exif\0\0" + bytes(64)), CAT),
    "large.jpg": (lambda path: save_sideways(path, CAT.resize((2255, 1500))), CAT),
    "phone.HEIC": (lambda path: CAT.save(path, "HEIF", quality=90), CAT),
    "webp-named.jpg": (lambda path: CAT.save(path, "WEBP"), CAT),
    "cmyk.jpg": (lambda path: CAT.convert("CMYK").save(path), CAT),
    "palette.gif": (CAT.save, CAT),
    "16-bit.png": (Image.fromarray(GREY_CAT * 257).save, CAT.convert("L")),
    "12-bit.png": (Image.fromarray(GREY_CAT * 16).save, CAT.convert("L")),
    "8-in-16-bit.png": (Image.fromarray(GREY_CAT).save, CAT.convert("L")),
    "float.tif": (Image.fromarray(np.float32(GREY_CAT / 255)).save, CAT.convert("L")),
    "black-ink.png": (draw_stroke((0, 0, 0, 0), "black").save, draw_stroke("white", "black")),
    "white-ink.png": (draw_stroke((255, 255, 255, 0), "white").save, draw_stroke("black", "white")),
}


@pytest.mark.parametrize("name", FILE_KINDS)
def test_copy_shows_the_visible_image_and_equals_the_input_of_the_script(directory, name):
    save, visible_image = FILE_KINDS[name]
    save(directory / "oak" / name)
    with Image.open(get_copies_by_name(make_clean_copy(directory, SIZE))[f"oak/{name}"]) as copy:
        assert (copy.format, copy.mode, copy.size) == ("PNG", "RGB", (SIZE, SIZE))
        pixels = np.array(copy)
    expected = np.array(ImageOps.fit(visible_image.convert("RGB"), (SIZE, SIZE)), int)
    assert np.abs(pixels - expected).mean() < 3
    assert np.array_equal(pixels, load_photo(directory / "oak" / name, SIZE))


def test_one_report_names_every_unusable_file_and_leaves_the_originals(directory, capsys):
    (directory / "oak/empty.jpg").touch()
    (directory / "oak/IMG_1.MOV").write_bytes(b"\0\0\0\x14ftypqt  " + bytes(100))
    (directory / "oak/truncated.jpg").write_bytes((directory / "oak/00.jpg").read_bytes()[:3000])
    (directory / "oak/.DS_Store").write_bytes(bytes(10))
    CAT.save(directory / "loose.jpg")
    (directory / "elm").mkdir()
    (directory / "ash").mkdir()
    CAT.save(directory / "ash/only.jpg")
    originals = read_tree(directory)

    clean_copy = make_clean_copy(directory, SIZE)
    causes = dict(line.strip().split(": ", 1) for line in capsys.readouterr().out.splitlines())
    assert causes["Left out"] == "6"
    assert "empty" in causes["oak/empty.jpg"]
    assert "not an image" in causes["oak/IMG_1.MOV"]
    assert "truncated" in causes["oak/truncated.jpg"]
    assert "subdirectory" in causes["loose.jpg"]
    assert causes["elm"].endswith("got 0") and causes["ash"].endswith("got 1")
    assert causes["oak"].startswith("2 training, 1 validation; too few")
    assert clean_copy.train_counts == dict.fromkeys(TREES, 2)
    assert read_tree(directory) == originals


@pytest.mark.parametrize("seed", range(3))
def test_duplicates_are_copied_once_and_distinct_photos_are_all_kept(tmp_path, seed):
    rng = np.random.default_rng(seed)
    for index in range(24):
        class_directory = tmp_path / "abc"[index % 3]
        class_directory.mkdir(exist_ok=True)
        image = draw_leaf(rng.choice(TREES), rng)
        image.save(class_directory / f"{index}.jpg", quality=95)
        size = tuple(rng.integers(150, 448, size=2).tolist())
        image.resize(size).save(class_directory / f"{index} copy.jpg", quality=int(rng.integers(30, 80)))
    names = make_clean_copy(tmp_path, SIZE, seed=seed).original_names.values()
    assert sorted(names) == sorted(f"{'abc'[index % 3]}/{index}.jpg" for index in range(24))


def test_photo_in_two_classes_is_named_and_left_out_of_both(directory, capsys):
    CAT.save(directory / "oak/cat.png")
    save_sideways(directory / "beech/cat.jpg")
    names = make_clean_copy(directory, SIZE).original_names.values()
    assert not any("cat" in name for name in names)
    assert "beech/cat.jpg: also in another class, as oak/cat.png" in capsys.readouterr().out


def test_photos_that_differ_only_in_colour_or_a_small_object_are_not_duplicates(directory):
    for colour in "red", "green", "blue":
        Image.new("RGB", (90, 90), colour).save(directory / f"oak/{colour}.png")
        scene = CAT.copy()
        ImageDraw.Draw(scene).ellipse((200, 130, 240, 170), colour)
        scene.save(directory / f"beech/{colour}.jpg")
    assert len(make_clean_copy(directory, SIZE).original_names) == 15


def test_split_is_stratified_and_follows_the_seed(tmp_path):
    save_leaves(tmp_path, (20, 10, 3), seed=0)

    def list_val_names(seed):
        clean_copy = make_clean_copy(tmp_path, SIZE, seed=seed)
        assert clean_copy.train_counts == {"beech": 16, "maple": 8, "oak": 2}
        return sorted(clean_copy.original_names[path] for path in clean_copy.val_directory.rglob("*.png"))

    names = list_val_names(0)
    assert [name.split("/")[0] for name in names] == 4 * ["beech"] + 2 * ["maple"] + ["oak"]
    assert list_val_names(0) == names != list_val_names(1)


def test_five_folds_hold_out_every_photo_once(tmp_path):
    paths = save_leaves(tmp_path, (7, 5, 5), seed=0)
    copies = [make_clean_copy(tmp_path, SIZE, fold=fold) for fold in range(5)]
    names = [copy.original_names[path] for copy in copies for path in copy.val_directory.rglob("*.png")]
    assert sorted(names) == [path.relative_to(tmp_path).as_posix() for path in paths]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid these names")
def test_unprintable_names_are_escaped(directory, capsys):
    (directory / "oak").rename(directory / "참나무\x1b[2J")
    (directory / "beech/00.jpg").rename(directory / "beech" / os.fsdecode(b"caf\xe9.jpg"))
    (directory / "beech/a\nb.jpg").touch()
    clean_copy = make_clean_copy(directory, SIZE)
    assert list(clean_copy.train_counts) == ["beech", "maple", r"참나무\x1b[2J"]
    assert r"beech/caf\udce9.jpg" in clean_copy.original_names.values()
    assert r"beech/a\nb.jpg" in capsys.readouterr().out


def test_directory_of_splits_is_rejected_unless_nested(tmp_path):
    for seed, split in enumerate(["train", "test"]):
        save_leaves(tmp_path / split, (1, 1, 1), seed)
    with pytest.raises(ValueError, match="nested=True"):
        make_clean_copy(tmp_path, SIZE)
    assert list(make_clean_copy(tmp_path, SIZE, nested=True).train_counts) == ["test", "train"]


def test_missing_directory_and_single_class_are_rejected(tmp_path):
    with pytest.raises(ValueError, match="lost"):
        make_clean_copy(tmp_path / "lost", SIZE)
    save_leaves(tmp_path, (3, 2, 0), seed=0)
    with pytest.raises(ValueError, match=r"at least 2 subdirectories .* got 1"):
        make_clean_copy(tmp_path, SIZE)


def test_copy_needs_no_tensorflow_and_is_deleted_at_exit(directory):
    code = (
        "import sys; from mnist_book.photos import make_clean_copy;"
        "print(make_clean_copy(sys.argv[1], 32).train_directory); assert 'tensorflow' not in sys.modules"
    )
    output = subprocess.check_output([sys.executable, "-c", code, directory], text=True)
    assert not os.path.exists(output.splitlines()[-1])  # noqa: PTH110
