"""Parsers for free-form text answers. The site's ``answers.js`` is a step-for-step port."""

import math
import re
from collections.abc import Mapping

# The suffixes that any number may have, and the factor by which each multiplies it.
PERCENT_UNITS = dict.fromkeys(["%", "percent", "per cent"], 0.01)
MAGNITUDE_UNITS = {"k": 1e3, "thousand": 1e3, "million": 1e6}
UNSCALED_UNIT_NAMES = (
    "bits degrees ° digits images inputs iterations mistakes multiplications parameters passes pixels px "
    "predictions rounds texts threes times × x units weights"
)
UNSCALED_UNITS = dict.fromkeys(UNSCALED_UNIT_NAMES.split(), 1.0)
DEFAULT_UNITS = {"": 1.0} | PERCENT_UNITS | MAGNITUDE_UNITS | UNSCALED_UNITS

APPROXIMATION_PREFIX_PATTERN = re.compile(r"^(≈|~|about)\s*")
THOUSANDS_SEPARATOR_PATTERN = re.compile(r"(?<=[0-9])[\s_'](?=[0-9]{3}(?![0-9]))")
COMMA_GROUPED_PATTERN = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(?![0-9])")
DECIMAL_PATTERN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
FRACTION_PATTERN = re.compile(rf"({DECIMAL_PATTERN})(?:\s*/\s*([1-9][0-9]*))?")
DENOMINATOR_PATTERN = re.compile(r"(\s*/\s*|\s+(?:out\s+)?of\s+)([0-9]+(?:,[0-9]{3})*)")
HEXADECIMAL_PATTERN = re.compile(r"[0-9a-f]|([0-9a-f]{2})+")
# A first word of "yes" or "no" is the answer, except in "yes and no", "yes/no", "no idea" and the like.
YES_NO_PATTERN = re.compile(
    r"[^a-z0-9]*(?:(y|yes|yeah|yep|true)|n|no|nope|false)(?![a-z0-9]|\s*/|\s+(?:and|or|idea|clue)(?![a-z]))"
)


def parse_number(
    text: str, units: Mapping[str, float], *, is_count: bool, is_fraction: bool, total: int | None
) -> float:
    """Return the value of ``text`` such as ``2,303``, ``1/4`` or ``92.56%``; NaN unless it is one number.

    A count out of ``total`` may be written as a fraction of it: ``19/20``, ``0.95`` and ``95%`` are 19 of 20.
    """
    text = APPROXIMATION_PREFIX_PATTERN.sub("", _normalize_text(text))
    text = THOUSANDS_SEPARATOR_PATTERN.sub("", text)
    text = _normalize_commas(_normalize_denominator(text, is_count), is_count)
    match = FRACTION_PATTERN.match(text)
    if not match:
        return math.nan
    unit = text[match.end() :].strip()
    value = _evaluate_fraction(match) * units.get(unit, math.nan)
    is_plain_decimal = not unit and not match[2]
    if is_fraction and is_plain_decimal and value > 1:  # a percentage without its sign
        return value / 100
    is_plain_integer = match[0].isdecimal() and units.get(unit) == 1
    return value * total if total and value <= 1 and not is_plain_integer else value


def parse_shape(text: str) -> list[float]:
    """Return the axis lengths in ``text`` such as ``(None, 9, 9, 4)`` or ``9×9×4``."""
    return [_evaluate_fraction(match) for match in FRACTION_PATTERN.finditer(_normalize_text(text))]


def parse_bytes(text: str) -> list[int]:
    """Return the bytes in ``text`` such as ``00 ff``, ``00FF`` or ``0x0, 0xff``; ``[]`` if it is invalid."""
    tokens = re.findall(r"[^\W_]+", re.sub(r"\b0x|\\x", " ", _normalize_text(text)))
    if not all(HEXADECIMAL_PATTERN.fullmatch(token) for token in tokens):
        return []
    return [int(byte, 16) for token in tokens for byte in re.findall("..?", token)]


def parse_yes_no(text: str) -> str:
    """Return "yes" or "no" for ``text`` such as ``y``, ``False`` or ``yes, it is``; otherwise ``""``."""
    match = YES_NO_PATTERN.match(_normalize_text(text))
    if not match:
        return ""
    return "yes" if match[1] else "no"


def _normalize_text(text: str) -> str:
    return text.strip().lower().replace("−", "-")


def _normalize_denominator(text: str, is_count: bool) -> str:
    """``38 of 1,024`` is 38 if ``is_count``, and otherwise ``38/1024``."""

    def replace_denominator(match: re.Match[str]) -> str:
        return "" if is_count and "of" in match[1] else "/" + match[2].replace(",", "")

    return DENOMINATOR_PATTERN.sub(replace_denominator, text)


def _normalize_commas(text: str, is_count: bool) -> str:
    """Many locales write 2,303 for 2.303. That comma is a thousands separator only if ``is_count``."""
    has_other_separators = text.count(",") > 1 or "." in text
    if COMMA_GROUPED_PATTERN.match(text) and (is_count or has_other_separators):
        return re.sub(r",(?=[0-9]{3}(?![0-9]))", "", text)
    return text.replace(",", ".")


def _evaluate_fraction(match: re.Match[str]) -> float:
    return float(match[1]) / float(match[2] or 1)
