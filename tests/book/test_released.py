"""Readers keep edited copies of released notebooks, so the API that those use must stay compatible."""

import ast
import inspect
import json
from annotationlib import Format
from pathlib import Path
from pkgutil import resolve_name

from mnist_book.exercises import load_exercises

import pytest

RELEASES = [
    json.loads(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).parent.glob("released-*.json"))
]
NAMES = sorted({name for release in RELEASES for name in release["names"]})
SIGNATURES = [item for release in RELEASES for item in release.get("signatures", {}).items()]
EXERCISES = [item for release in RELEASES for item in release["exercises"].items()]


def parse_parameters(signature):
    """Return the parameters of a documented signature. A default that is not a scalar literal is ``...``."""
    function = ast.parse(f"lambda {signature}: None", mode="eval")
    arguments = function.body.args
    arguments.defaults = [
        default if isinstance(default, ast.Constant) else ast.Constant(...) for default in arguments.defaults
    ]
    return inspect.signature(eval(ast.unparse(function))).parameters


@pytest.mark.parametrize("name", NAMES)
def test_released_name_resolves(name):
    assert resolve_name(name) is not None


@pytest.mark.parametrize(("name", "signature"), SIGNATURES)
def test_released_signature_only_gains_optional_parameters(name, signature):
    released = parse_parameters(signature)
    actual = inspect.signature(resolve_name(name), annotation_format=Format.STRING).parameters
    for index, expected in enumerate(released.values()):
        parameter = actual[expected.name]
        assert parameter.kind == expected.kind
        if expected.kind <= expected.POSITIONAL_OR_KEYWORD:
            assert list(actual).index(expected.name) == index
        if expected.default is ...:
            assert parameter.default is not parameter.empty
        else:
            assert parameter.default == expected.default
    for parameter in (actual[key] for key in actual.keys() - released.keys()):
        is_variadic = parameter.kind in {parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD}
        assert is_variadic or parameter.default is not parameter.empty


@pytest.mark.parametrize(("notebook", "exercises"), EXERCISES)
def test_released_exercise_keeps_its_number_and_answer_names(notebook, exercises):
    for number, answer_names in exercises.items():
        assert list(load_exercises(notebook).answer_types[int(number)]) == answer_names
