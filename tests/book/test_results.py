"""Generated tables and pages match their sources."""

import json
from itertools import pairwise

from benchmarks.recipes import RESULTS_PATH, render_table
from helpers.training import RECIPES, History, Recipe
from tools import BOOK_DIRECTORY, ROOT
from tools.book import reference, results_table
from tools.book.expected_ranges import parse_results

import nbformat


def read_cells(name):
    return nbformat.read(BOOK_DIRECTORY / f"{name}.ipynb", as_version=4).cells


def test_results_tables_match_stored_outputs():
    assert results_table.render_table("model", "book/") in (ROOT / "README.md").read_text(encoding="utf-8")
    welcome = "\n".join(cell.source for cell in read_cells("welcome"))
    assert all(results_table.render_table(heading, "") in welcome for heading in results_table.TABLES)


def test_results_table_is_sorted_by_accuracy():
    accuracies = [results_table.read_test_accuracy(row) for row in results_table.TABLES["model"]]
    assert accuracies == sorted(accuracies)


def test_better_and_faster_loss_ranges_exclude_previous_loss():
    losses = [
        result for result in parse_results(read_cells("better-and-faster")) if result.name.endswith(": loss")
    ]
    assert len(losses) == 4
    for before, after in pairwise(losses):
        assert not float(after.low) <= float(before.value) <= float(after.high)


def test_reference_matches_docstrings():
    assert reference.REFERENCE_PATH.read_text(encoding="utf-8") == reference.render_page(), (
        "run `python -m tools.book.reference`"
    )


def test_benchmark_docs_match_results_file():
    runs = json.loads(RESULTS_PATH.read_text(encoding="utf-8"))["runs"]
    assert render_table(runs) in (ROOT / "docs" / "benchmarks.md").read_text(encoding="utf-8")


def test_results_file_matches_recipes():
    stored_recipes = json.loads(RESULTS_PATH.read_text(encoding="utf-8"))["recipes"]
    assert stored_recipes == {name: recipe._asdict() for name, recipe in RECIPES.items()}


def test_results_file_supports_claims_in_prose():
    results = json.loads(RESULTS_PATH.read_text(encoding="utf-8"))
    assert all(run["times_faster"] > 100 and run["accuracy"] > 0.992 for run in results["runs"]["quick"])
    before, quick = results["profile"]["ways"].values()
    assert before["milliseconds"]["small operations"] > sum(before["milliseconds"].values()) / 3
    multiplication_rate = 1000 * quick["multiplications"] / sum(quick["milliseconds"].values())
    assert 0.3 < multiplication_rate / results["profile"]["multiplications_a_second"] < 0.37


def test_format_signature_includes_field_defaults():
    assert reference.format_signature(Recipe).endswith("distortion, members=1")
    assert reference.format_signature(History) == "losses=[], validation={}"
