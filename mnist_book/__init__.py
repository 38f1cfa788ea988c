"""What is built on ``helpers``: the command, the page reader, the exercises' checks and the site."""

from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).parent
# The book's source directory: inside the package in a wheel, and the package's parent in a checkout.
SOURCE_DIRECTORY = (
    PACKAGE_DIRECTORY / "source" if (PACKAGE_DIRECTORY / "source").is_dir() else PACKAGE_DIRECTORY.parent
)
