"""An interactive editor for a CNN's layers."""

from helpers.widgets.live import BookWidget


class NetworkBuilder(BookWidget):
    """Add, remove and edit layers, and see each tensor's shape, its cost and the Keras code.

    The browser stores the network and its undo history.
    """

    bundle_name = "builder"
    purpose = "build a network here"
    site_name = "NetworkBuilder"
