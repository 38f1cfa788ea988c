"""Print accuracy, time and peak memory for the three recipes and their baselines, and store the results.

``python -m benchmarks.recipes``. Run it on an idle machine; each training run has its own process.
"""

import argparse
import json
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from timeit import timeit
from typing import Any

from benchmarks import baselines
from benchmarks.memory import get_peak_memory_gb
from benchmarks.step_profile import profile_training_steps
from helpers.data import batches, load_mnist
from helpers.scoring import accuracy, predict
from helpers.training import RECIPES, train_recipe

import keras
import numpy as np

ROOT = Path(__file__).resolve().parents[1]
RESULTS_PATH = ROOT / "helpers" / "benchmark-results.json"
BASELINE_STEP_COUNT = 100


def run_in_subprocess(function: Callable[..., Any], *arguments: object) -> Any:  # noqa: ANN401
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def measure_training(train: Callable[[int], keras.Model], seed: int) -> dict:
    start_time = time.perf_counter()
    model = train(seed)
    seconds, memory_gb = time.perf_counter() - start_time, get_peak_memory_gb()
    test = load_mnist().test
    mistake_indices = np.flatnonzero(predict(model, test.images).argmax(axis=1) != test.labels)
    return {
        "seed": seed,
        "accuracy": round(1 - len(mistake_indices) / len(test.labels), 4),
        "seconds": round(seconds, 2),
        "memory_gb": round(memory_gb, 2),
        "wrong": mistake_indices.tolist(),
    }


@cache
def warm_up_baseline() -> Callable[[], object]:
    step, batch_iterator = baselines.build_session_step(), batches(load_mnist().train, 50)
    for _ in range(BASELINE_STEP_COUNT):
        step(*next(batch_iterator))
    return lambda: step(*next(batch_iterator))


def estimate_baseline_seconds() -> float:
    """Extrapolate the long run's duration from ``BASELINE_STEP_COUNT`` steps at the current machine speed."""
    step_seconds = timeit(warm_up_baseline(), number=BASELINE_STEP_COUNT) / BASELINE_STEP_COUNT
    return step_seconds * baselines.LONG_RUN_STEP_COUNT


def measure_baseline_accuracy() -> float:
    return round(accuracy(baselines.train_long_run(0), load_mnist().test), 4)


def measure_interleaved(jobs: list[tuple[str, Callable, int]]) -> dict[str, list[dict]]:
    """Time the baseline before and after each (name, train, seed) job, in an otherwise idle process."""
    runs: dict[str, list[dict]] = {"baseline": []}
    with ProcessPoolExecutor(1, get_context("spawn")) as baseline_pool:
        baseline_times = [baseline_pool.submit(estimate_baseline_seconds).result()]
        for name, train, seed in jobs:
            run = run_in_subprocess(measure_training, train, seed)
            baseline_times.append(baseline_pool.submit(estimate_baseline_seconds).result())
            run["times_faster"] = round(mean(baseline_times[-2:]) / run["seconds"], 2)
            runs.setdefault(name, []).append(run)
            print(
                f"{name}, seed {seed}: {run['accuracy']:.2%}, {run['times_faster']} times faster", flush=True
            )
        memory_gb = round(baseline_pool.submit(get_peak_memory_gb).result(), 2)
    runs["baseline"] = [
        {"seconds": round(mean(baseline_times), 1), "times_faster": 1, "memory_gb": memory_gb}
    ]
    return runs


def render_table(runs: dict[str, list[dict]]) -> str:
    def format_mean_and_range(repeats: list[dict], key: str, format_spec: str) -> str:
        values = [run[key] for run in repeats]
        range_text = (
            f" ({min(values):{format_spec}} to {max(values):{format_spec}})" if len(values) > 1 else ""
        )
        return f"{mean(values):{format_spec}}{range_text}"

    lines = [
        "| recipe | runs | test accuracy | seconds | times faster | peak GB |",
        "|---|---|---|---|---|---|",
    ]
    for name, repeats in runs.items():
        lines.append(
            f"| {name} | {len(repeats)} | {format_mean_and_range(repeats, 'accuracy', '.2%')} "
            f"| {mean(run['seconds'] for run in repeats):.1f} "
            f"| {format_mean_and_range(repeats, 'times_faster', '.1f')} "
            f"| {max(run['memory_gb'] for run in repeats):.2f} |"
        )
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="runs of each recipe (default 5)")
    parser.add_argument("--output", type=Path, default=RESULTS_PATH, help="path of the JSON results file")
    parser.add_argument("--no-long-run", action="store_true", help="keep the baseline's stored accuracy")
    arguments = parser.parse_args()

    session_seconds, make_step_seconds = run_in_subprocess(
        baselines.measure_step_seconds, baselines.build_session_step, baselines.build_helpers_step
    )
    print(
        f"one step: session {session_seconds * 1e3:.1f} ms, make_step {make_step_seconds * 1e3:.1f} ms",
        flush=True,
    )
    jobs: list[tuple[str, Callable, int]] = [("keras.io", baselines.train_simple_convnet, 0)]
    jobs += [(name, partial(train_recipe, name), seed) for seed in range(arguments.seeds) for name in RECIPES]
    runs = measure_interleaved(jobs)
    stored_accuracy = json.loads(RESULTS_PATH.read_text(encoding="utf-8"))["runs"]["baseline"][0]["accuracy"]
    runs["baseline"][0]["accuracy"] = (
        stored_accuracy if arguments.no_long_run else run_in_subprocess(measure_baseline_accuracy)
    )

    results = {
        "cores": os.process_cpu_count(),
        "shared_loop_step_ratio": round(make_step_seconds / session_seconds, 3),
        "recipes": {name: recipe._asdict() for name, recipe in RECIPES.items()},
        "profile": run_in_subprocess(profile_training_steps),
        "runs": runs,
    }
    arguments.output.write_text(json.dumps(results) + "\n", encoding="utf-8")
    print(render_table(runs))


if __name__ == "__main__":
    main()
