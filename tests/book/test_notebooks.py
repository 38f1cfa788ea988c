"""Invariants of every notebook, checked on the stored files."""

import re
from pathlib import Path

from tools import BOOK_DIRECTORY, ROOT
from tools.book.expected_ranges import RESULT_PATTERN, find_out_of_range_lines
from tools.book.seeds import read_with_seed

import nbformat
import pytest
import yaml

TOC = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
PARTS = {part["caption"]: [Path(entry["file"]).name for entry in part["chapters"]] for part in TOC["parts"]}
CHAPTERS = [name for caption, names in PARTS.items() if caption != "Appendices" for name in names]
MAIN_PATH = [name for name in CHAPTERS if name not in PARTS["Going further: optional"]]
NOTEBOOKS = {path.stem: nbformat.read(path, as_version=4) for path in sorted(BOOK_DIRECTORY.glob("*.ipynb"))}

parametrize_notebooks = pytest.mark.parametrize("name", NOTEBOOKS)


def get_cells(name, cell_type="code"):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == cell_type]


def get_output_text(cell):
    return "".join(
        output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.outputs
    )


def get_tags(cell):
    return set(cell.metadata.get("tags", []))


def is_folded(cell):
    return bool(get_tags(cell) & {"hide-input", "hide-cell"})


def count_figures(cell):
    return sum("image/png" in output.get("data", {}) for output in cell.outputs)


def test_toc_lists_every_page():
    pages = {path.stem for path in BOOK_DIRECTORY.iterdir() if path.suffix in {".ipynb", ".md"}}
    assert pages == {"welcome"}.union(*PARTS.values())


@parametrize_notebooks
def test_notebook_filename_matches_title(name):
    title = get_cells(name, "markdown")[0].source.splitlines()[0]
    assert "-".join(re.findall(r"\w+", title.lower())) == name


@parametrize_notebooks
def test_execution_counts_are_sequential(name):
    assert [cell.execution_count for cell in get_cells(name)] == list(range(1, len(get_cells(name)) + 1))
    assert "widgets" not in NOTEBOOKS[name].metadata


@parametrize_notebooks
def test_cells_have_no_nbval_exemption(name):
    for cell in get_cells(name):
        assert not re.search("nbval[-_]|raises-exception", cell.source + str(cell.metadata), re.IGNORECASE)


@parametrize_notebooks
def test_outputs_contain_no_errors_logs_or_local_paths(name):
    for cell in get_cells(name):
        assert all(
            output.output_type != "error" and output.get("name") != "stderr" for output in cell.outputs
        )
        assert not re.search(
            r"(?<![\w.])/(home|Users|root|tmp|var)/|site-packages|\b0x[0-9a-f]{9}", get_output_text(cell)
        )


@parametrize_notebooks
def test_masked_results_except_durations_are_in_expected_range(name):
    assert find_out_of_range_lines(get_cells(name)) == []
    for cell in get_cells(name):
        assert "≈" not in re.sub(r"≈ +[\d.,]+ m?s\b", "", RESULT_PATTERN.sub("", get_output_text(cell))), (
            cell.source
        )


@parametrize_notebooks
def test_outputs_contain_no_widget_code_or_weights(name):
    for cell in get_cells(name):
        assert all(len(output.get("data", {}).get("text/html", "")) < 500 for output in cell.outputs)


@pytest.mark.parametrize("path", sorted(BOOK_DIRECTORY.glob("*.md")), ids=lambda path: path.stem)
def test_markdown_page_has_no_myst_directive(path):
    assert "```{" not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if "SEED" in str(get_cells(name))])
def test_read_with_seed_replaces_the_only_seed_assignment(name):
    code = "\n".join(cell.source for cell in read_with_seed(BOOK_DIRECTORY / f"{name}.ipynb", 7).cells)
    assert re.findall(r"^SEED = .*", code, re.MULTILINE) == ["SEED = 7"]


@parametrize_notebooks
def test_figures_have_alt_text_and_captions_outside_solutions(name):
    for cell in filter(count_figures, get_cells(name)):
        mystnb_metadata = cell.metadata.get("mystnb", {})
        assert mystnb_metadata.get("image", {}).get("alt"), cell.source
        if "solution" not in get_tags(cell):
            assert count_figures(cell) == 1 and mystnb_metadata.get("figure", {}).get("caption"), cell.source


@parametrize_notebooks
def test_figures_use_no_colour_literals(name):
    colour_literal_pattern = (
        r"""["'](#[0-9a-fA-F]{6}|C\d|tab:\w+|red|blue|green|orange|purple|yellow|gold)["']"""
    )
    plot_sources = [cell.source for cell in get_cells(name) if count_figures(cell)]
    module_paths = (ROOT / "mnist_book" / "figures").glob(f"{name.replace('-', '_')}.py")
    plot_sources += [path.read_text(encoding="utf-8") for path in module_paths]
    assert re.findall(colour_literal_pattern, "\n".join(plot_sources)) == []


@pytest.mark.parametrize("name", MAIN_PATH)
def test_main_path_chapter_starts_with_figure(name):
    _imports, *other_cells = get_cells(name)
    first_visible = next(cell for cell in other_cells if count_figures(cell) or not is_folded(cell))
    assert count_figures(first_visible)


@pytest.mark.parametrize("name", CHAPTERS)
def test_imports_are_not_folded(name):
    imports, *other_cells = get_cells(name)
    assert get_tags(imports) == {"imports"} and "jupyter" not in imports.metadata
    for cell in filter(is_folded, other_cells):
        assert not re.search(r"^(from \S+ )?import ", cell.source, re.MULTILINE), cell.source


@pytest.mark.parametrize("name", MAIN_PATH)
def test_main_path_folded_cells_have_at_most_30_lines(name):
    assert [
        cell.source for cell in get_cells(name) if is_folded(cell) and cell.source.count("\n") >= 30
    ] == []


@parametrize_notebooks
def test_check_cells_are_folded(name):
    for cell in get_cells(name):
        if re.search(r"\bexpect(_that)?\(", cell.source):
            assert get_tags(cell) & {"result", "check", "solution"} and is_folded(cell), cell.source


@pytest.mark.parametrize("name", CHAPTERS)
def test_chapter_has_take_aways_and_exercises_with_solutions(name):
    prose = "\n".join(cell.source for cell in get_cells(name, "markdown"))
    headings = re.findall(r"^## (.*)", prose, re.MULTILINE)
    assert headings[headings.index("Take-aways") + 1] == "Exercises"
    exercises = re.findall(r"^\*\*\d\.", prose.split("## Exercises")[1], re.MULTILINE)
    solutions = [cell for cell in get_cells(name) if "solution" in cell.metadata.get("tags", [])]
    assert 2 <= len(exercises) <= min(4, len(solutions))
