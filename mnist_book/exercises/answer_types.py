"""Answer types. Each holds an ``expected`` value, and the feedback for the results of ``known_mistakes``."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from mnist_book.exercises import parsing

import numpy as np

CONVERSION_ERRORS = TypeError, ValueError, OverflowError
INTEGER_TOLERANCE = 1e-4  # a fraction times its total is not exactly an integer
BOUND_TOLERANCE = 1e-7  # float32's rounding must not put a fraction outside its range

# Feedback by the mistake's result: a value, matched within the answer's tolerance, or a (low, high) range.
type NumberMistakes = Mapping[Any, str]


class UnansweredError(Exception):
    """The answer is a function that still returns the placeholder ``...``."""


class AnswerType(ABC):
    @abstractmethod
    def get_error_message(self, answer: Any) -> str:  # noqa: ANN401
        """Return the feedback for an incorrect ``answer``, or ``""`` if it is correct."""


class TextAnswer(AnswerType):
    """An answer that can be typed into a form on the site, where ``answers.js`` grades it."""

    placeholder: ClassVar[str]
    messages: ClassVar[dict[str, str]]
    known_mistakes: Mapping[Any, str]

    def serialize_rules(self) -> dict:
        """Return the grading rules for ``answers.js``, in a form that JSON can encode."""
        type_name = type(self).__name__.lower()
        return vars(self) | {
            "type": type_name,
            "messages": self.messages,
            "known_mistakes": list(self.known_mistakes.items()),
        }


@dataclass
class Number(TextAnswer):
    """A number within ``tolerance`` of ``expected``. With ``is_fraction``, a percentage is accepted too."""

    expected: float
    known_mistakes: NumberMistakes = field(default_factory=dict)
    tolerance: float = 0
    is_fraction: bool = False
    is_count: bool = False  # implied if expected is an int
    is_estimate: bool = False  # the count comes from a formula, so it need not be an integer
    total: int | None = None  # what the count is out of
    units: Mapping[str, float] = field(default_factory=dict)  # in addition to parsing.DEFAULT_UNITS

    placeholder = "a number"
    messages: ClassVar = {
        "invalid": "Give one number, such as 12 or 0.5.",
        "non_integer": "The answer is a whole number.",
        "too_high": "That is too high.",
        "too_low": "That is too low.",
    }

    def __post_init__(self) -> None:
        self.is_count = self.is_count or isinstance(self.expected, int)
        self.units = {**parsing.DEFAULT_UNITS, **self.units}

    def get_error_message(self, answer: Any) -> str:  # noqa: ANN401
        value = parsing.parse_number(
            _format_scalar(answer),
            self.units,
            is_count=self.is_count,
            is_fraction=self.is_fraction,
            total=self.total,
        )
        if not np.isfinite(value):
            return self.messages["invalid"]
        if self.is_count and not self.is_estimate:
            if abs(value - round(value)) > INTEGER_TOLERANCE:
                return self.messages["non_integer"]
            value = round(value)
        for candidate, message in (self.expected, ""), *self.known_mistakes.items():
            if self._is_match(value, candidate):
                return message
        return self.messages["too_high" if value > self.expected else "too_low"]

    def _is_match(self, value: float, candidate: float | tuple[float, float]) -> bool:
        if not isinstance(candidate, tuple):
            candidate = candidate - self.tolerance, candidate + self.tolerance
        return candidate[0] - BOUND_TOLERANCE <= value <= candidate[1] + BOUND_TOLERANCE


def _format_scalar(answer: object) -> str:
    """Return the text of a string, a number, or an array or tensor of one element; otherwise ``""``."""
    try:
        return str(np.asarray(answer).item())
    except CONVERSION_ERRORS:
        return ""


def make_number_range(low: float, high: float, known_mistakes: NumberMistakes | None = None) -> Number:
    """Accept any value from ``low`` to ``high``, for a result that varies between training runs."""
    return Number((low + high) / 2, known_mistakes or {}, (high - low) / 2)


def make_fraction_range(low: float, high: float, known_mistakes: NumberMistakes | None = None) -> Number:
    return replace(make_number_range(low, high, known_mistakes), is_fraction=True)


def make_count_range(
    low: int, high: int, known_mistakes: NumberMistakes | None = None, total: int | None = None
) -> Number:
    return replace(make_number_range(low, high, known_mistakes), is_count=True, total=total)


@dataclass
class Shape(TextAnswer):
    """A tensor's shape. A ``None`` for the batch axis is ignored."""

    expected: tuple[int, ...]
    known_mistakes: Mapping[tuple[int, ...], str] = field(default_factory=dict)

    placeholder = "as in 9, 9, 4"
    messages: ClassVar = {
        "invalid": "Give a shape, such as (9, 9, 4).",
        "non_integer": "A length is a whole number. Where a division leaves a remainder, round down.",
        "rank_mismatch": "That has the wrong number of axes: there should be {}.",
        "leading_axes": "The last axes are right. Leave out any before them, such as the batch.",
        "permuted_axes": "Those are the right lengths, but the axes are swapped.",
        "axis_mismatch": "The length of axis {} is off, counting from 0.",
    }

    def get_error_message(self, answer: Any) -> str:  # noqa: ANN401
        lengths = self._parse_answer(answer)
        if not lengths or not np.isfinite(lengths).all():
            return self.messages["invalid"]
        if not all(length.is_integer() for length in lengths):
            return self.messages["non_integer"]
        shape = tuple(map(int, lengths))
        if shape == self.expected or shape in self.known_mistakes:
            return self.known_mistakes.get(shape, "")
        rank = len(self.expected)
        if len(shape) != rank:
            key = "leading_axes" if shape[-rank:] == self.expected else "rank_mismatch"
            return self.messages[key].format(rank)
        if sorted(shape) == sorted(self.expected):
            return self.messages["permuted_axes"]
        return self.messages["axis_mismatch"].format(_find_first_mismatch(shape, self.expected))

    def _parse_answer(self, answer: Any) -> list[float]:  # noqa: ANN401
        if isinstance(answer, str | int | float):
            return parsing.parse_shape(str(answer))
        try:
            return [float(length) for length in answer if length is not None]
        except CONVERSION_ERRORS:
            return []


@dataclass
class Bytes(TextAnswer):
    """A byte sequence, in hexadecimal."""

    expected: str
    known_mistakes: Mapping[str, str] = field(default_factory=dict)

    placeholder = "as in 00 ff 00"
    messages: ClassVar = {
        "invalid": "Give each byte as two hexadecimal digits, as in 00 ff 00.",
        "length_mismatch": "The form is right, but there should be {} bytes.",
        "byte_mismatch": "The form is right, but byte {} is off, counting from 0.",
    }

    def get_error_message(self, answer: Any) -> str:  # noqa: ANN401
        actual = parsing.parse_bytes(answer.hex() if isinstance(answer, bytes) else str(answer))
        if not actual:
            return self.messages["invalid"]
        for candidate, message in (self.expected, ""), *self.known_mistakes.items():
            if actual == parsing.parse_bytes(candidate):
                return message
        expected = parsing.parse_bytes(self.expected)
        if len(actual) != len(expected):
            return self.messages["length_mismatch"].format(len(expected))
        return self.messages["byte_mismatch"].format(_find_first_mismatch(actual, expected))


def _find_first_mismatch(actual: Sequence[int], expected: Sequence[int]) -> int:
    return next(index for index, value in enumerate(actual) if value != expected[index])


@dataclass
class String(TextAnswer):
    """The string "yes" or "no". A Boolean, or a sentence that begins with either word, is accepted too."""

    expected: str
    known_mistakes: Mapping[str, str] = field(default_factory=dict)

    placeholder = "yes or no"
    messages: ClassVar = {"invalid": 'Answer "yes" or "no".'}

    def get_error_message(self, answer: Any) -> str:  # noqa: ANN401
        actual = parsing.parse_yes_no(_format_scalar(answer))
        return "" if actual == self.expected else self.known_mistakes.get(actual, self.messages["invalid"])


@dataclass
class Array(AnswerType):
    expected: np.ndarray
    known_mistakes: Sequence[tuple[np.ndarray, str]] = ()

    def get_error_message(self, answer: Any) -> str:  # noqa: ANN401
        try:
            actual = np.asarray(answer, float)
        except CONVERSION_ERRORS:
            return "That is not an array of numbers."
        for candidate, message in (self.expected, ""), *self.known_mistakes:
            has_same_shape = actual.shape == np.shape(candidate)
            if has_same_shape and np.allclose(actual, candidate, 1e-4, 1e-6, equal_nan=True):
                return message
        if actual.shape != (expected_shape := np.shape(self.expected)):
            hint = " The axes are swapped." if sorted(actual.shape) == sorted(expected_shape) else ""
            return f"The shape is {actual.shape}, and should be {expected_shape}.{hint}"
        if not np.isfinite(actual).all():
            return "It holds NaN or infinity."
        mismatch_count = np.sum(~np.isclose(actual, self.expected, 1e-4, 1e-6))
        return f"The shape is right, but {mismatch_count} values are not."


@dataclass
class Function(AnswerType):
    """A function, which is called on each of ``test_cases``: tuples of arguments, the simplest first."""

    expected: Callable
    test_cases: Sequence[tuple]
    known_mistakes: Sequence[tuple[Callable, str]] = ()

    def get_error_message(self, answer: Any) -> str:  # noqa: ANN401
        if not callable(answer):
            return "Give the function itself, with no brackets after its name."
        messages = (self._run_test_case(arguments, answer) for arguments in self.test_cases)
        return next(filter(None, messages), "")

    @np.errstate(all="ignore")
    def _run_test_case(self, arguments: tuple, function: Callable) -> str:
        """Return the feedback for ``function(*arguments)``, or ``""`` if its result is correct."""
        try:
            result = function(*copy.deepcopy(arguments))
        except Exception as error:
            shapes = ", ".join(str(np.shape(argument)) for argument in arguments)
            return f"On arrays of shape {shapes}, it raised {type(error).__name__}: {error}"
        if result is ...:
            raise UnansweredError
        if result is None:
            return "It returns nothing. Is the `return` missing?"
        mistake_results = [(mistake(*arguments), message) for mistake, message in self.known_mistakes]
        return Array(self.expected(*arguments), mistake_results).get_error_message(result)


def make_random_arrays(*shapes: tuple[int, ...]) -> tuple[np.ndarray, ...]:
    rng = np.random.default_rng(0)
    return tuple(rng.normal(size=shape) for shape in shapes)
