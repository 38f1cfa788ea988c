"""Checking a result against what the text says, without raising an exception.

A failed check prints an extra line. No stored output has that line, so nbval fails on it.
"""

OUT_OF_RANGE_MESSAGE = "This is outside the book's range, which is to be expected after a change."


def expect(name: str, value: float, low: float, high: float, form: str = ".2%") -> None:
    """Print a ``value`` that varies from run to run, with its expected range, ``low`` to ``high``.

    ``form`` is the value's format specification, as after the colon in an f-string.
    """
    value_text = format(float(value), form)
    low_text = _format_bound(low, form)
    high_text = _format_bound(high, form)
    print(f"{name} ≈ {value_text} (expected {low_text} to {high_text})")
    if not is_in_range(value_text, low_text, high_text):
        print(f"  {OUT_OF_RANGE_MESSAGE}")


def _format_bound(bound: float, form: str) -> str:
    """Format ``bound`` in the unit of ``form``, without trailing zeros."""
    if form.endswith("%"):
        return f"{100 * bound:,.10g}%"
    return f"{bound:,.10g}"


def expect_that(claim: str, holds: object) -> None:
    """Print a claim that the text makes about results, and whether it is true of this run."""
    if holds:
        print(f"as expected, {claim}")
    else:
        print(f"expected, but not so here: {claim}\n  {OUT_OF_RANGE_MESSAGE}")


def is_in_range(value_text: str, low_text: str, high_text: str) -> bool:
    """Compare the numbers as they were printed, so that the result agrees with the output."""
    return _parse_number(low_text) <= _parse_number(value_text) <= _parse_number(high_text)


def _parse_number(text: str) -> float:
    return float(text.replace(",", "").rstrip("%"))
