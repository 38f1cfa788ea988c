"""A canvas on which the reader draws samples, and the directory that stores them."""

import base64
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from helpers.data import Split
from helpers.data.class_directory_names import encode_class_name
from helpers.data.class_order import read_class_order, record_class_order, validate_class_names
from helpers.data.directory_layout import HIDDEN_NAME_PATTERN
from helpers.data.image_directories import map_class_directories
from helpers.pictures import open_grey
from helpers.widgets.live import BookWidget

import numpy as np
import traitlets
from PIL import Image

IMAGE_SIZE = 28  # as in MNIST


class SampleCollector(BookWidget):
    """Draw each class in turn and save it. The saved samples are shown, and any of them can be removed.

    Args:
        folder: gets a subdirectory of PNG files for each class, as ``read_image_folders`` expects.
            Existing samples are kept. Its ``class-order.txt`` records the order of the classes.
        class_names: a list such as ``["tick", "smiley face"]``, or a string such as ``"+-*/"``, in which
            each character is a class.

    Raises:
        ValueError: if a class name is blank, differs from another only in case, or would change a label.
    """

    class_names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    samples = traitlets.List(traitlets.Dict()).tag(sync=True)
    bundle_name = "collector"
    purpose = "collect samples"

    def __init__(self, folder: str | Path, class_names: Sequence[str]) -> None:
        super().__init__(class_names=_validate_collector_class_names(class_names))
        self.directory = Path(folder).expanduser().absolute()
        self._refresh_samples()
        if self.samples or read_class_order(self.directory):
            with suppress(OSError):  # samples in a read-only directory can still be read
                self._record_class_order()
        self.on_msg(self._handle_request)

    def read(self) -> Split:
        """Return the samples that are currently stored. A label is an index into ``class_names``."""
        label_by_file = self._find_sample_labels()
        samples = [_load_sample(self.directory / file) for file in label_by_file]
        images = np.array(samples, np.uint8).reshape(-1, IMAGE_SIZE, IMAGE_SIZE)
        return Split(images, np.array([*label_by_file.values()], int))

    def _map_existing_directories(self) -> dict[str, Path]:
        entries = sorted(self.directory.glob("*/"), key=lambda entry: entry.name)
        return map_class_directories(
            [entry for entry in entries if not HIDDEN_NAME_PATTERN.fullmatch(entry.name)]
        )

    def _list_class_directories(self) -> list[Path]:
        """Return each class's directory in label order, whether or not it exists."""
        existing = self._map_existing_directories()
        return [existing.get(name, self.directory / encode_class_name(name)) for name in self.class_names]

    def _find_sample_labels(self) -> dict[str, int]:
        label_by_file = {}
        for label, class_directory in enumerate(self._list_class_directories()):
            for path in sorted(class_directory.rglob("*"), key=Path.as_posix):
                file = path.relative_to(self.directory)
                is_hidden = any(HIDDEN_NAME_PATTERN.fullmatch(part) for part in file.parts)
                if path.suffix.lower() in Image.registered_extensions() and not is_hidden:
                    label_by_file[file.as_posix()] = label
        return label_by_file

    def _refresh_samples(self) -> None:
        self.samples = [
            {"file": file, "label": label, "pixels": _encode_sample(self.directory / file)}
            for file, label in self._find_sample_labels().items()
        ]

    def _handle_request(self, _widget: object, request: dict, _buffers: list) -> None:
        """Each request carries its pixels. Through a trait, a busy kernel would receive only the last."""
        error_message = ""
        try:
            if request["action"] == "save":
                self._save_sample(request["label"], request["pixels"])
                self._record_class_order()
            else:
                self._remove_sample(request["file"])
        except OSError as error:  # JupyterLab would hide it in its log
            error_message = f"Could not {request['action']} a sample in {self.directory}: {error.strerror}."
        except ValueError as error:  # another collector has recorded a different order
            error_message = f"The sample was saved. {error}."
        self._refresh_samples()
        self.send({"id": request["id"], "errorMessage": error_message})

    def _save_sample(self, label: int, pixels: list[int]) -> None:
        class_directory = self._list_class_directories()[label]
        class_directory.mkdir(parents=True, exist_ok=True)
        paths = (class_directory / f"{number:03}.png" for number in count())
        unused_path = next(path for path in paths if not path.exists())
        image = np.array(pixels, np.uint8).reshape(IMAGE_SIZE, IMAGE_SIZE)
        Image.fromarray(image).save(unused_path)  # if the disk is full, Pillow deletes the partial file

    def _record_class_order(self) -> None:
        record_class_order(self.directory, self.class_names, list(self._map_existing_directories()))

    def _remove_sample(self, file: str) -> None:
        if file not in self._find_sample_labels():
            return  # already removed
        path = self.directory / file
        path.unlink()
        with suppress(OSError):  # only an empty directory is removed
            path.parent.rmdir()


def _validate_collector_class_names(class_names: Sequence[str]) -> list[str]:
    """Return ``class_names`` as a list, if each fits ``class-order.txt`` and gets its own directory."""
    for name in map(str, class_names):
        has_control_character = any(unicodedata.category(each) in {"Cc", "Zl", "Zp"} for each in name)
        if not name or name != name.strip() or has_control_character:
            raise ValueError(
                f"a class name must be one line with no whitespace at either end, got {name!r} in "
                f"class_names={class_names!r}; pass longer names as a list, such as ['smiley face', 'star']"
            )
    names = validate_class_names(class_names)
    if not names:
        raise ValueError(f"class_names must not be empty, got {class_names!r}")
    if len({name.lower() for name in names}) < len(names):
        raise ValueError(
            "class_names must differ in more than case, which many file systems ignore, "
            f"got {class_names!r}; use names such as ['small a', 'capital A']"
        )
    return names


def _load_sample(path: Path) -> np.ndarray:
    image = open_grey(path)
    return np.asarray(image.resize((IMAGE_SIZE, IMAGE_SIZE), Image.Resampling.LANCZOS, reducing_gap=3))


def _encode_sample(path: Path) -> str | None:
    """Return the pixels in base64, or None for a corrupt file, which is still listed so it can be removed."""
    try:
        return base64.b64encode(_load_sample(path).tobytes()).decode()
    except ValueError:
        return None
