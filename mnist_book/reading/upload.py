"""An upload button that transfers a large file to the kernel in chunks."""

from helpers.widgets.live import BookWidget

import ipywidgets
import traitlets

MAX_UPLOAD_MB = 200


class PhotoUpload(BookWidget, ipywidgets.ValueWidget):
    """An Upload button. Its ``value`` is None, or the ``name`` and ``content`` of the file in a dictionary.

    ``ipywidgets.FileUpload`` sends a file as one message, and Jupyter drops any over 10 MiB.
    This widget sends it in chunks. A file over 200 MB is not sent, and its ``content`` is None.
    """

    bundle_name = "upload"
    value = traitlets.Dict(default_value=None, allow_none=True)
    limit = traitlets.Int(MAX_UPLOAD_MB * 10**6).tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self._content = bytearray()
        self.on_msg(self._handle_chunk)

    def _handle_chunk(self, _widget: object, message: dict, buffers: list[memoryview]) -> None:
        del self._content[message["start"] :]  # clears the buffer when a new file starts
        self._content += b"".join(buffers)
        try:
            if message["size"] > self.limit:
                self.value = {"name": message["name"], "content": None}
            elif len(self._content) == message["size"]:
                self.value = {"name": message["name"], "content": bytes(self._content)}
        finally:
            self.send("received")  # flow control: the browser sends the next chunk only after this
