"""Select the folded cells that the PDF includes: those on which the prose or other code depends."""

import re
import symtable
from collections.abc import Iterator

from bs4 import Tag
from IPython.core.inputtransformer2 import TransformerManager

FOLDED_CELL_SELECTOR = ".cell.tag_hide-input, .cell.tag_check"
CELL_REFERENCE_PATTERN = re.compile(r"folded (cell|code) below")


def find_required_cells(body: Tag) -> list[Tag]:
    """Return the folded cells on which a chapter's prose or visible code depends."""
    folded = body.select(FOLDED_CELL_SELECTOR)
    visible = [cell for cell in body.select(".cell:has(.cell_input)") if cell not in folded]
    mentioned_names = _find_names_in_prose(body) - _find_words_in_code(visible)
    required = [cell for cell in folded if _is_setup_cell(cell) or _find_bound_names(cell) & mentioned_names]
    required += [cell for cell in _find_referenced_cells(body) if cell not in required]
    while missing := _find_defining_cells(visible + required, folded):  # dependencies are transitive
        required += missing
    return [cell for cell in folded if cell in required]


def _is_setup_cell(cell: Tag) -> bool:
    """Return whether the cell has no output and is not a check, and so exists only for later cells."""
    return "tag_check" not in cell.get_attribute_list("class") and not cell.select(".cell_output")


def _find_names_in_prose(body: Tag) -> set[str]:
    return {re.split(r"\W", code.get_text())[0] for code in body.select("p code")}


def _find_words_in_code(cells: list[Tag]) -> set[str]:
    return {word for cell in cells for word in re.findall(r"\w+", _get_source(cell))}


def _find_referenced_cells(body: Tag) -> Iterator[Tag]:
    for paragraph in body.select("p"):
        if CELL_REFERENCE_PATTERN.search(paragraph.get_text()):
            yield paragraph.find_all_next(class_="tag_hide-input")[0]


def _find_defining_cells(included: list[Tag], folded: list[Tag]) -> list[Tag]:
    """Return the ``folded`` cells that bind a name which the ``included`` cells use but do not bind."""
    referenced_names = {
        name for cell in included for name in _find_referenced_globals(_build_symbol_table(cell))
    }
    unbound_names = referenced_names - {name for cell in included for name in _find_bound_names(cell)}
    return [cell for cell in folded if _find_bound_names(cell) & unbound_names]


def _get_source(cell: Tag) -> str:
    return cell.select(".cell_input pre")[0].get_text()


def _build_symbol_table(cell: Tag) -> symtable.SymbolTable:
    python_source = TransformerManager().transform_cell(_get_source(cell))  # translates IPython magics
    return symtable.symtable(python_source, "cell", "exec")


def _find_bound_names(cell: Tag) -> set[str]:
    symbols = _build_symbol_table(cell).get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}


def _find_referenced_globals(scope: symtable.SymbolTable) -> Iterator[str]:
    for symbol in scope.get_symbols():
        if symbol.is_global() and symbol.is_referenced():
            yield symbol.get_name()
    for child_scope in scope.get_children():
        yield from _find_referenced_globals(child_scope)
