"""Score and time ``mnist-book read``, and other OCR engines, on a directory of images.

The directory holds a labels.csv with the columns ``file`` and ``label``; "; " joins a label's rows.
Where a column ``must`` says ``not-mislead``, a rejection, a "?" or a confidence under 0.5 is also correct.
A label with a "?" contains a letter, and its image is excluded.
"""

import argparse
import csv
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.peers import PEER_FACTORIES, build_command

HIGH_CONFIDENCE_THRESHOLD = 0.9  # a prediction with this confidence should be correct
MISLEADING_CONFIDENCE_THRESHOLD = 0.8  # a user would trust an incorrect prediction above this
LOW_CONFIDENCE_THRESHOLD = 0.5  # a prediction below this counts as an abstention
SUBSET_SLICES = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}
ALL_SYMBOLS = ".,-+*/=():%"


class CaseResult(NamedTuple):
    requires_exact_match: bool
    is_exact_match: bool
    is_correct: bool
    confidence: float


def normalize_rows(text: str, scored_symbols: str) -> list[str]:
    """Reduce each row to digits, "?" and ``scored_symbols``. A space is kept only between two digits."""
    rows = (re.sub(f"[^0-9?{re.escape(scored_symbols)}]", "", row) for row in text.split(";"))
    rows = (re.sub(r"(?<!\d) +| +(?!\d)", "", row) for row in rows)
    return [row for row in rows if row]


def score_prediction(case: dict[str, str], text: str, confidence: float, scored_symbols: str) -> CaseResult:
    requires_exact_match = case.get("must") != "not-mislead"
    is_exact_match = normalize_rows(text, scored_symbols) == normalize_rows(case["label"], scored_symbols)
    is_abstention = not normalize_rows(text, "") or "?" in text or confidence < LOW_CONFIDENCE_THRESHOLD
    is_correct = is_exact_match or (is_abstention and not requires_exact_match)
    if not is_correct:
        print(f"  {case['file']}: {case['label']} read as {text or 'nothing'} at {confidence:.2f}")
    return CaseResult(requires_exact_match, is_exact_match, is_correct, confidence)


def run_reader(command: list[str], paths: list[str]) -> tuple[list[tuple[str, float]], float]:
    """Return the text and the confidence for each file, and the command's duration in seconds."""
    start_time = time.perf_counter()
    stdout = subprocess.run([*command, *paths], capture_output=True, encoding="utf-8", check=True).stdout
    elapsed_seconds = time.perf_counter() - start_time
    columns = (line.split("\t") for line in stdout.splitlines())
    predictions = {path: (text, float(confidence)) for path, text, confidence in columns}
    return [predictions.get(path, ("", 0.0)) for path in paths], elapsed_seconds


def print_report(results: list[CaseResult]) -> None:
    correct_count = sum(result.is_correct for result in results)
    print(f"correct: {correct_count} of {len(results)} ({correct_count / len(results):.1%})")
    required_matches = [result.is_exact_match for result in results if result.requires_exact_match]
    if len(required_matches) < len(results):
        print(f"of the {len(required_matches)} that require an exact match: {sum(required_matches)}")
    confident_results = [result for result in results if result.confidence >= HIGH_CONFIDENCE_THRESHOLD]
    if confident_matches := [result.is_exact_match for result in confident_results]:
        coverage = f"{len(confident_matches)} ({len(confident_matches) / len(results):.1%})"
        print(
            f"at {HIGH_CONFIDENCE_THRESHOLD} or more: {coverage}, of which {sum(confident_matches)} correct"
        )
        misleading_count = sum(
            result.confidence >= MISLEADING_CONFIDENCE_THRESHOLD and not result.is_exact_match
            for result in results
        )
        print(f"incorrect at {MISLEADING_CONFIDENCE_THRESHOLD} or more: {misleading_count}")
        print(f"mean confidence: {statistics.mean(result.confidence for result in results):.2f}")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.handwriting", description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--signs", default="", help="symbols to score besides digits, such as .- or all")
    parser.add_argument("--spaces", action="store_true", help="score spaces between digits")
    parser.add_argument(
        "--half", choices=SUBSET_SLICES, default="all", help="which lines of labels.csv, from 0"
    )
    parser.add_argument("--reader", nargs="+", choices=["book", *PEER_FACTORIES], default=["book"])
    parser.add_argument("--peers-python", default="python", help="a Python that has RapidOCR")
    return parser


def main() -> None:
    parser = build_parser()
    arguments = parser.parse_args()
    labels_path = arguments.directory / "labels.csv"
    if not labels_path.is_file():
        parser.error(f"{arguments.directory} has no labels.csv")
    with labels_path.open(encoding="utf-8-sig", newline="") as file:
        cases = [case for case in csv.DictReader(file) if "?" not in case["label"]]
    cases = cases[SUBSET_SLICES[arguments.half]]
    paths = [str(arguments.directory / case["file"]) for case in cases]
    scored_symbols = (ALL_SYMBOLS if arguments.signs == "all" else arguments.signs) + " " * arguments.spaces

    peer_outcomes = []
    for reader in arguments.reader:
        predictions, elapsed_seconds = run_reader(build_command(reader, arguments.peers_python), paths)
        print(f"{reader}, in {elapsed_seconds:.1f} s")
        if reader in PEER_FACTORIES and "/" not in scored_symbols:  # they read a slanted 1 as a slash
            predictions = [(text.replace("/", "1"), confidence) for text, confidence in predictions]
        results = [
            score_prediction(case, *prediction, scored_symbols)
            for case, prediction in zip(cases, predictions, strict=True)
        ]
        print_report(results)
        if reader in PEER_FACTORIES:
            peer_outcomes.append([result.is_correct for result in results])
    if len(peer_outcomes) > 1:
        print(f"correct by at least one peer: {sum(map(any, zip(*peer_outcomes, strict=True)))}")


if __name__ == "__main__":
    main()
