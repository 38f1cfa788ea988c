"""A cell's output is independent of execution order, so a reader can edit and rerun any cell."""

import ast
import symtable
from collections import defaultdict

from tools import BOOK_DIRECTORY
from tools.book.rerun import find_rerun_differences

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

QUICK_NOTEBOOKS = [
    "the-data",
    "softmax-regression",
    "convolution-and-pooling",
    "tensorflow-1-to-2",
    "troubleshooting",
]


def find_read_and_bound_names(statement):
    """Return the global names that a statement reads, and those that it binds."""
    tables = [module_table := symtable.symtable(ast.unparse(statement), "cell", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = [symbol for table in tables for symbol in table.get_symbols()]
    read_names = {symbol.get_name() for symbol in symbols if symbol.is_global() and symbol.is_referenced()}
    bound_names = {
        symbol.get_name()
        for symbol in module_table.get_symbols()
        if symbol.is_assigned() or symbol.is_imported()
    }
    if isinstance(statement, ast.AugAssign):
        read_names |= bound_names
    elif not isinstance(statement, ast.Assign):  # a block binds its variables before it reads them
        read_names -= bound_names
    # symtable lists an inlined comprehension's targets with the globals.
    comprehension_targets = [
        node.target for node in ast.walk(statement) if isinstance(node, ast.comprehension)
    ]
    comprehension_names = {
        node.id for target in comprehension_targets for node in ast.walk(target) if isinstance(node, ast.Name)
    }
    return read_names - comprehension_names, bound_names - comprehension_names


def is_idempotent(statement):
    """A whole program repeats the chapter's imports and its ``load_mnist()``, which give the same values."""
    if isinstance(statement, ast.With):  # with quietly(): import ...
        return all(map(is_idempotent, statement.body))
    is_data_load = ast.unparse(statement).endswith(" = load_mnist()")
    return is_data_load or isinstance(statement, ast.Import | ast.ImportFrom)


def find_rebound_shared_names(cells):
    """Return the names that one cell reads from another, and that more than one cell binds."""
    shared_names, binding_cells = set(), defaultdict(set)
    for cell_index, cell in enumerate(cells):
        for statement in ast.parse(cell.source).body:
            read_names, bound_names = find_read_and_bound_names(statement)
            shared_names |= {name for name in read_names if cell_index not in binding_cells[name]}
            for name in bound_names:
                binding_cells[name].add("idempotent" if is_idempotent(statement) else cell_index)
    return sorted(name for name in shared_names if len(binding_cells[name]) > 1)


@pytest.mark.parametrize("path", sorted(BOOK_DIRECTORY.glob("*.ipynb")), ids=lambda path: path.stem)
def test_name_shared_between_cells_is_bound_in_one_cell(path):
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert find_rebound_shared_names(cells) == []


@pytest.mark.parametrize(
    ("sources", "expected_names"),
    [
        (["x = 1", "x = x + 1"], ["x"]),
        (["x = 1", "x += 1"], ["x"]),
        (["x, y = load_mnist()", "x, _ = load_mnist()", "print(x)"], []),
        (["x, y = load_mnist()", "x = x / 255"], ["x"]),
        (["W = 1", "def f(): return W", "for W in 2, 3: pass"], ["W"]),
        (["x = 1; print(x)", "x = 2; print(x)", "print([x for x in 'ab'])"], []),
    ],
)
def test_find_rebound_shared_names_detects_rebinding(sources, expected_names):
    assert find_rebound_shared_names(map(new_code_cell, sources)) == expected_names


@pytest.mark.parametrize("name", QUICK_NOTEBOOKS)
def test_quick_notebook_cells_are_idempotent(name):
    notebook = nbformat.read(BOOK_DIRECTORY / f"{name}.ipynb", as_version=4)
    # A solution does not run for a reader, and binds no name but its function's.
    notebook.cells = [cell for cell in notebook.cells if "solution" not in cell.metadata.get("tags", [])]
    assert find_rerun_differences(notebook) == []


def test_find_rerun_differences_detects_stateful_cell():
    sources = ["steps = []", "steps.append(1); print(len(steps))", "print('the same')"]
    (difference,) = find_rerun_differences(new_notebook(cells=[new_code_cell(source) for source in sources]))
    assert "steps.append" in difference
