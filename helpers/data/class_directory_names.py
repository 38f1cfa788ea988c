"""Converting between a class name, such as ``/``, and a directory name that is valid on every system."""

import ntpath
import re
from urllib.parse import unquote

from helpers.data.directory_layout import HIDDEN_NAME_PATTERN

# The characters that Windows forbids in a name or drops from its end, and the escape character itself.
ESCAPED_CHARACTER_PATTERN = re.compile(r'[<>:"/\\|?*%]|\.$')


def encode_class_name(class_name: str) -> str:
    """Return the directory name for ``class_name``. Only what must change is percent-encoded, as in a URL."""
    name = ESCAPED_CHARACTER_PATTERN.sub(lambda match: _escape_character(match[0]), class_name)
    if HIDDEN_NAME_PATTERN.fullmatch(name) or ntpath.isreserved(name):  # such as .dot or NUL
        return _escape_character(name[0]) + name[1:]
    return name


def decode_class_name(directory_name: str) -> str:
    """Invert ``encode_class_name``. A name that it cannot have produced, such as ``a%20b``, is unchanged."""
    class_name = unquote(directory_name)
    return class_name if encode_class_name(class_name) == directory_name else directory_name


def _escape_character(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())
