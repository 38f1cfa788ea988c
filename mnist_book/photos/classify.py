"""Print a class and a probability for each photo. In Python 3.14, run:

pip install tensorflow "numpy<2.6" pillow pillow-heif
python my-images-1.py PHOTO...

The model is in the .keras, .json and .npz files of the same name as this file.
"""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageStat
from pillow_heif import register_heif_opener


def convert_to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # convert() would clip these at 255
        pixels = np.asarray(image, dtype="float32")
        levels = [1, 2**8 - 1, 2**10 - 1, 2**12 - 1, 2**14 - 1, 2**16 - 1]
        maximum = pixels.max()
        white_level = next((level for level in levels if level >= maximum), maximum)
        image = Image.fromarray(np.rint(pixels * (255 / white_level)))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        statistics = ImageStat.Stat(image.convert("L"), image.getchannel("A"))
        colour = "black" if statistics.mean[0] > 200 else "white"
        image = Image.alpha_composite(Image.new("RGBA", image.size, colour), image)
    return image.convert("RGB")


def load_photo(path: str, size: int) -> np.ndarray:
    """Return the photo upright, as a size×size×3 crop of its centre."""
    with Path(path).open("rb") as file, Image.open(file) as image:
        image.draft("RGB", (size, size))  # decodes a large JPEG at a smaller size
        image.load()
        with suppress(Exception):  # corrupt metadata does not harm the pixels
            ImageOps.exif_transpose(image, in_place=True)
        return np.asarray(ImageOps.fit(convert_to_rgb(image), (size, size)))


def classify_photos(model_path: Path, paths: list[str]) -> int:
    """Return the number of files that could not be read."""
    os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"  # oneDNN can be slow for one image
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"  # hides TensorFlow's start-up log
    import keras

    class_names = json.loads(model_path.with_suffix(".json").read_text("utf-8"))
    reference = np.load(model_path.with_suffix(".npz"))
    resizing, backbone, head, softmax = keras.models.load_model(model_path).layers
    register_heif_opener()
    error_count = 0
    for path in paths:
        try:
            photo = load_photo(path, resizing.height)
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            print(f"{path!r}: {error}", file=sys.stderr)
            error_count += 1
            continue
        features = backbone.predict_on_batch(photo[np.newaxis])
        probabilities = np.array(softmax(head(features)))[0]
        name = class_names[probabilities.argmax()]
        result = f"{name}, with probability {probabilities.max():.0%}"
        unit_features = features[0] / np.linalg.norm(features)
        similarity = max(reference["class_means"] @ unit_features)
        if similarity < reference["min_similarity"]:
            result = f"unlike the training images; otherwise {result}"
        print(f"{path!r}: {result}")
    return error_count


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if classify_photos(Path(__file__).with_suffix(".keras"), sys.argv[1:]):
        sys.exit(1)
