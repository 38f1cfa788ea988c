"""Write the helpers reference from the docstrings: ``python -m tools.book.reference``.

The page is plain Markdown, so that it reads as well in JupyterLab as on the site.
"""

import ast
import dataclasses
import importlib
import inspect
import re
import textwrap
from typing import Any

from tools import BOOK_DIRECTORY

REFERENCE_PATH = BOOK_DIRECTORY / "helpers-reference.md"
MODULE_NAMES_BY_TITLE = {
    "Data": "data",
    "Models": "models",
    "Training": "training",
    "Scoring": "scoring",
    "Checks": "checks",
    "Opening images": "pictures",
    "Preprocessing": "preprocessing",
    "Figures": "plots",
    "Diagrams": "diagrams",
    "Progress": "progress",
    "Quiet imports": "quiet",
    "Paths on Windows": "paths",
    "Widgets": "widgets",
}
EXCLUDED_NAMES = {
    "decode_image",
    "extract_blob",
    "find_digit_blobs",
    "is_in_range",
    "move_temporary_files",
    "orient_upright",
    "to_grey_or_rgb",
    "validate_no_missed_glyph",
}


def format_signature(definition: Any) -> str:  # noqa: ANN401
    """Return the parameter list as in the source, without annotations."""
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(definition))).body
    if isinstance(node, ast.ClassDef):
        if "__init__" in vars(definition) and "__dataclass_fields__" not in vars(definition):
            return format_signature(definition.__init__)
        return ", ".join(
            format_field(definition, statement)
            for statement in node.body
            if isinstance(statement, ast.AnnAssign)
        )
    assert isinstance(node, ast.FunctionDef)
    for child in ast.walk(node.args):
        if isinstance(child, ast.arg):
            child.annotation = None
    return re.sub(r"^self(, )?", "", ast.unparse(node.args))


def format_field(record_class: type, statement: ast.AnnAssign) -> str:
    """Return a field of a named tuple or a dataclass as a parameter, with its default if it has one."""
    name = ast.unparse(statement.target)
    if statement.value is None:
        return name
    if dataclasses.is_dataclass(record_class):
        default_factory = record_class.__dataclass_fields__[name].default_factory
        if callable(default_factory):
            return f"{name}={default_factory()!r}"
    return f"{name}={ast.unparse(statement.value)}"


def render_docstring(definition: object) -> str:
    text = inspect.cleandoc(definition.__doc__ or "").replace("``", "`")
    text = re.sub(r"\n {8}", " ", text)
    text = re.sub(r"Raises:\n {4}(\w+): ", r"Raises `\1`: ", text).replace("Args:\n", "")
    return re.sub(r"^ {4}(\w+): ", r"- `\1`: ", text, flags=re.MULTILINE)


def render_entry(name: str, definition: Any) -> str:  # noqa: ANN401
    signature = textwrap.fill(f"{name}({format_signature(definition)})", 80, subsequent_indent="    ")
    parts = [f"### {name}", f"```python\n{signature}\n```", render_docstring(definition)]
    for member_name, member in vars(definition).items() if inspect.isclass(definition) else ():
        if not member_name.startswith("_") and member.__doc__:
            if isinstance(member, property):
                parts.append(f"`.{member_name}`: {render_docstring(member)}")
            elif inspect.isfunction(member):
                parts.append(f"`.{member_name}({format_signature(member)})`: {render_docstring(member)}")
    return "\n\n".join(parts)


def render_page() -> str:
    """Return the page's Markdown: its existing introduction, and the regenerated sections."""
    parts = [REFERENCE_PATH.read_text(encoding="utf-8").split("\n\n## ")[0]]
    for title, module_name in MODULE_NAMES_BY_TITLE.items():
        module = importlib.import_module(f"helpers.{module_name}")
        parts += [f"## {title}", f"From `{module.__name__}`. {render_docstring(module)}"]
        for name, definition in vars(module).items():
            defining_module = getattr(definition, "__module__", "") if callable(definition) else ""
            is_defined_in_module = defining_module.startswith(module.__name__)
            if is_defined_in_module and not name.startswith("_") and name not in EXCLUDED_NAMES:
                parts.append(render_entry(name, inspect.unwrap(definition)))
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    REFERENCE_PATH.write_bytes(render_page().encode())
