"""Printing text that may contain control characters, such as a file name, a class name or an error."""

import re
import sys

CONTROL_CHARACTER = re.compile(
    "["
    r"\x00-\x1f\x7f-\x9f"  # C0, DEL and C1, which include tab, newline and escape
    r"\udc80-\udc9f"  # C1 as undecodable bytes of a file name
    r"\u2028\u2029"  # Unicode's line and paragraph separators
    r"\u202a-\u202e\u2066-\u2069"  # bidirectional controls, which reorder the rest of the line
    "]"
)


def escape_control_characters(text: str) -> str:
    r"""Write each control character as in a Python string literal, such as ``\n`` or ``\x1b``."""
    return CONTROL_CHARACTER.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def print_line(*columns: str) -> None:
    """Print exactly one line to stdout, with tabs between the ``columns``."""
    print("\t".join(map(escape_control_characters, columns)), flush=True)


def print_error(message: str) -> None:
    """Print exactly one line to stderr."""
    print(escape_control_characters(message), file=sys.stderr)
