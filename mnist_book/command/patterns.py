"""Expanding the wildcards ``*`` and ``?``, which Windows shells leave to the program."""

import glob
import os

from mnist_book.command.terminal import print_error


def expand_patterns(patterns: list[str]) -> tuple[list[str], bool]:
    """Return the matching paths, and whether every pattern had a match.

    A pattern that matches nothing gets a line on stderr.
    """
    paths = []
    all_matched = True
    for pattern in patterns:
        matches = _match_pattern(pattern)
        paths += matches
        if not matches:
            print_error(f"{pattern}: no file matches this pattern")
            all_matched = False
    return paths, all_matched


def _match_pattern(pattern: str) -> list[str]:
    has_wildcard = "*" in pattern or "?" in pattern
    if not has_wildcard or os.path.lexists(pattern):
        return [pattern]
    escaped_pattern = pattern.replace("[", "[[]")  # brackets are literal, as in "scans [2]/*.jpg"
    return sorted(glob.glob(escaped_pattern))  # noqa: PTH207, as Path.glob takes no absolute pattern
