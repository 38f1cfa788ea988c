"""An interactive view of one convolution."""

import json

from helpers.widgets.live import BookWidget, read_bundle

import traitlets

SAMPLE_IMAGE = json.loads(read_bundle("four.json"))  # a 7×7 image of a 4, with values from 0 to 9


class ConvolutionExplorer(BookWidget):
    """Change the kernel, stride and padding, and hover over an output pixel to see how it is computed."""

    image = traitlets.List(SAMPLE_IMAGE, read_only=True).tag(sync=True, on_page=True)
    bundle_name = "explorer"
    purpose = "use the convolution explorer"
    site_name = "ConvolutionExplorer"
