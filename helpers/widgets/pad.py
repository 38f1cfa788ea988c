"""A pad to draw on, read by a model that runs in the browser."""

from collections.abc import Sequence

from helpers.model_inspection import KerasModel, get_class_names, get_image_size
from helpers.pixel_format import resolve_pixel_format
from helpers.widgets.layers import serialize_layers
from helpers.widgets.live import BookWidget

import numpy as np
import traitlets


class DigitPad(BookWidget):
    """Draw, and see the network's input, every layer's output and the probability of each class.

    Args:
        model: a Keras model or a ``CNN`` for grey images, as its weights are now.
            Without one, the shipped model is used.
        class_names: a name for each of its outputs. Without them, the classes are numbered from 0.
        dark_ink: whether it was trained on dark ink on a light background, and not on light ink as in MNIST.
        white: the value of a white pixel in its training, 1 or 255. You can omit both for a model that the
            helpers trained, or one that reads MNIST's digits in light ink.

    Raises:
        ValueError: if the pad cannot run a layer, or if the scaling or the ink is unknown or contradicted.
    """

    network = traitlets.Dict().tag(sync=True, on_page=True)
    pixels = traitlets.List(traitlets.Int()).tag(sync=True)
    bundle_name = "pad"
    purpose = "draw here"

    def __init__(
        self,
        model: KerasModel | None = None,
        class_names: Sequence[str] | None = None,
        *,
        dark_ink: bool | None = None,
        white: int | None = None,
    ) -> None:
        from helpers.models import CNN, load_pretrained  # here, so that the other widgets need no TensorFlow

        if model is None and class_names is None and not dark_ink and white in {None, 1}:
            self.site_name = "DigitPad"
        dtype = "float32"
        if model is None:
            model = load_pretrained()
            dtype = "float16"  # halves the site's script; a test shows that this model reads as well with it
        elif type(model) is CNN:  # but not a subclass, which may compute something else
            model = model.to_keras()

        layers = serialize_layers(model, dtype)
        image_size = get_image_size(model)
        names = get_class_names(model, class_names)
        white, dark_ink = resolve_pixel_format(model, names, white, dark_ink)
        background, ink = (white, 0) if dark_ink else (0, white)
        network = {
            "imageSize": image_size,
            "backgroundValue": background,
            "inkValue": ink,
            "classNames": names,
            "layers": layers,
        }
        super().__init__(network=network, pixels=[0] * image_size**2)

    def clear(self) -> None:
        """Erase the drawing, as its Clear button does."""
        self.pixels = [0] * len(self.pixels)
        self.send("clear")

    @property
    def digit(self) -> np.ndarray:
        """The drawing as uint8, light on black, 28×28 for MNIST. For an example, or none, it is all zeros."""
        return np.array(self.pixels, np.uint8).reshape(self.network["imageSize"], -1)
