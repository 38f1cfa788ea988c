"""Tests of the homework's export, its generation by nbgrader, and its grading.

nbgrader grades one submission. All other answers are graded in this process, which starts TensorFlow once.
"""

import ast
import csv
import importlib.util
import re
import warnings
from functools import cache
from unittest.mock import patch

from mnist_book.command.homework import HOMEWORK_DIRECTORY, export_homework
from tests.book.test_notebooks import MAIN_PATH
from tests.book.test_plain_keras import find_helpers_imports
from tests.browser.conftest import skip_unless_ci
from tools import BOOK_DIRECTORY
from tools.book.homework import ASSIGNMENTS, generate_release, run_nbgrader

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

SET_1, SET_2, SET_3, PROJECT = "problem-set-1", "problem-set-2", "problem-set-3", "project"
TEACHING_TEXT = (BOOK_DIRECTORY / "teaching.md").read_text(encoding="utf-8")
# These cells train networks for the student to look at. Only the reference solution runs them.
DEMO_IDS = {
    "rate-plot",
    "diagnosis-plot",
    "fix-demo",
    "recipe-demo",
    "experiment-baseline",
    "calibration-plot",
}

parametrize_assignments = pytest.mark.parametrize("name", ASSIGNMENTS)


def read_assignment(directory, name):
    return nbformat.read(directory / name / f"{name}.ipynb", as_version=4)


@cache
def read_cells(name, version="source"):
    """Return the cells that have a grade ID, keyed by it."""
    cells = read_assignment(HOMEWORK_DIRECTORY / version, name).cells
    return {cell.metadata.nbgrader.grade_id: cell for cell in cells if "nbgrader" in cell.metadata}


def get_points(name, cell_type):
    return {
        grade_id: cell.metadata.nbgrader.points
        for grade_id, cell in read_cells(name).items()
        if cell.metadata.nbgrader.grade and cell.cell_type == cell_type
    }


@pytest.fixture(scope="module")
def course_directory(tmp_path_factory):
    if not importlib.util.find_spec("nbgrader"):
        skip_unless_ci("nbgrader is not installed. `make test` installs it.")
    return generate_release(tmp_path_factory.mktemp("course")).parent


@parametrize_assignments
def test_student_notebook_contains_no_solution_or_hidden_test(tmp_path, name):
    export_homework(tmp_path, teacher=False)
    student_notebook = read_assignment(tmp_path, name)
    source = read_assignment(HOMEWORK_DIRECTORY / "source", name)
    hidden_lines, visible_text = set(), ""
    for cell in source.cells:
        is_essay = cell.cell_type == "markdown" and "nbgrader" in cell.metadata
        parts = ["", cell.source] if is_essay else re.split(r"### (?:BEGIN|END) .*", cell.source)
        hidden_lines |= {line.strip() for part in parts[1::2] for line in part.splitlines()}
        visible_text += "".join(parts[::2])
    hidden_lines = {line for line in hidden_lines if len(line) > 12 and line not in visible_text}
    assert len(hidden_lines) > 10
    student_text = "".join(cell.source + str(cell.metadata) for cell in student_notebook.cells)
    student_text += str(student_notebook.metadata)
    assert [line for line in hidden_lines if line in student_text] == []
    assert not any(cell.get("outputs") for cell in [*student_notebook.cells, *source.cells])


@pytest.mark.parametrize("teacher", [False, True])
def test_export_homework_keeps_edited_files_and_restores_deleted_ones(tmp_path, capsys, teacher):
    export_homework(tmp_path, teacher)
    assert "new directory" not in capsys.readouterr().out
    *edited_paths, deleted_path = files = [path for path in tmp_path.rglob("*") if path.is_file()]
    for path in edited_paths:
        path.write_text("mine")
    deleted_path.unlink()
    export_homework(tmp_path, teacher)
    assert [path.read_bytes() == b"mine" for path in files] == [True] * len(edited_paths) + [False]
    assert "new directory" in capsys.readouterr().out


@parametrize_assignments
def test_committed_release_matches_nbgrader_output(course_directory, name):
    committed = read_assignment(HOMEWORK_DIRECTORY / "release", name)
    generated = read_assignment(course_directory / "release", name)
    assert committed == generated, "run `python -m tools.book.homework`"


@parametrize_assignments
def test_teaching_page_lists_assignment_points(name):
    code_points, essay_points = (sum(get_points(name, kind).values()) for kind in ("code", "markdown"))
    assert f"| `{name}` | {code_points} | {essay_points} |" in TEACHING_TEXT


@parametrize_assignments
def test_problem_headings_state_points_of_their_cells(name):
    stated_points, actual_points = [], []
    for cell in read_assignment(HOMEWORK_DIRECTORY / "source", name).cells:
        if heading := re.match(r"## .* \((\d+) marks\)", cell.source):
            stated_points.append(int(heading[1]))
            actual_points.append(0)
        elif points := cell.metadata.get("nbgrader", {}).get("points"):
            actual_points[-1] += points
    assert stated_points == actual_points
    assert sum(actual_points) == (30 if name == PROJECT else 20)


def test_plan_has_one_class_for_each_chapter_of_main_path():
    chapters = re.findall(r"(?m)^\| \d+ \| \[.*?\]\((.*?)\.ipynb\)", TEACHING_TEXT)
    assert chapters == MAIN_PATH


@pytest.mark.parametrize(
    ("name", "class_numbers"), [(SET_1, (1, 3)), (SET_2, (4, 6)), (SET_3, (7, 9)), (PROJECT, (9, 13))]
)
def test_every_problem_cites_sections_of_its_weeks_reading(name, class_numbers):
    first, last = class_numbers
    chapters = re.findall(r"(?m)^\| \d+ \| \[.*?\]\((.*?\.ipynb)\)", TEACHING_TEXT)[first - 1 : last]
    cells = [cell for chapter in chapters for cell in nbformat.read(BOOK_DIRECTORY / chapter, 4).cells]
    headings = {heading for cell in cells for heading in re.findall(r"(?m)^##+ (.*)", cell.source)}
    for cell in read_assignment(HOMEWORK_DIRECTORY / "source", name).cells:
        if cell.source.startswith("## "):
            (reading,) = re.findall(r"(?m)^\*Reading: (.*)\*$", cell.source)
            assert set(re.findall(r'"(.*?)"', reading)) <= headings


@parametrize_assignments
def test_assignment_does_not_train_or_score_through_helpers(name):
    code = "\n".join(cell.source for cell in read_cells(name).values() if cell.cell_type == "code")
    assert set(find_helpers_imports(code)) <= {
        "helpers.plots",
        "helpers.data.load_mnist",
        "helpers.quiet.quietly",
    }


@parametrize_assignments
def test_no_test_cell_displays_a_value_that_nbgrader_would_take_for_its_score(name):
    for grade_id in get_points(name, "code"):
        last_statement = ast.parse(read_cells(name)[grade_id].source).body[-1]
        if isinstance(last_statement, ast.Expr):
            assert last_statement.value.func.id.startswith("check_")  # these return None


def run_cells(name, grade_ids, namespace, answers):
    """Execute the cells, or their replacements in ``answers``, and return the exceptions by grade ID."""
    errors = {}
    with patch.object(plt, "show", lambda: plt.close("all")), warnings.catch_warnings(action="ignore"):
        for grade_id, cell in read_cells(name).items():
            if grade_id in grade_ids and cell.cell_type == "code":
                try:
                    exec(answers.get(grade_id, cell.source), namespace)
                except Exception as error:
                    errors[grade_id] = error
    return errors


@cache
def run_imports(name):
    namespace = {}
    assert run_cells(name, {"imports"}, namespace, {}) == {}
    return namespace


def grade_answers(name, answers, skipped_ids=()):
    """Run the problems that ``answers`` belong to, and return the exceptions by grade ID."""
    problems = {grade_id.split("-")[0] for grade_id in answers}
    grade_ids = {grade_id for grade_id in read_cells(name) if grade_id.split("-")[0] in problems}
    return run_cells(name, grade_ids - DEMO_IDS - set(skipped_ids), run_imports(name).copy(), answers)


def get_error_types(errors):
    return {grade_id: type(error) for grade_id, error in errors.items()}


@cache
def run_reference_solution(name):
    namespace = run_imports(name).copy()
    assert run_cells(name, set(read_cells(name)) - {"imports"}, namespace, {}) == {}
    return namespace


@parametrize_assignments
def test_reference_solution_passes_every_test(name):
    assert run_reference_solution(name)


@parametrize_assignments
def test_blank_submission_fails_every_test(name):
    cells = read_cells(name, "release")
    answers = {grade_id: cell.source for grade_id, cell in cells.items() if cell.metadata.nbgrader.solution}
    assert set(get_points(name, "code")) <= set(grade_answers(name, answers))


def mutate_solution(name, grade_id, *replacements):
    """Return ``{grade_id: source}`` for the reference solution, after each ``(old, new)`` replacement."""
    source = read_cells(name)[grade_id].source
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    return {grade_id: source}


SPLIT_BY_SKLEARN = """
from sklearn.model_selection import train_test_split
def split_data(images, labels, val_count, test_count, seed):
    x, x_test, y, y_test = train_test_split(images, labels, test_size=test_count, random_state=seed)
    x, x_val, y, y_val = train_test_split(x, y, test_size=val_count, random_state=seed, stratify=y)
    return (x, y), (x_val, y_val), (x_test, y_test)
"""
LOSS_BY_LOGADDEXP = """
def cross_entropy(logits, labels):
    return np.float32(np.mean([np.logaddexp.reduce(z) - z[label] for z, label in zip(logits, labels)]))
"""
LOSS_WITH_WARNING = """
def cross_entropy(logits, labels):
    rows = np.arange(len(labels))
    plain = np.log(np.exp(logits).sum(axis=1))  # RuntimeWarning: overflow
    totals = np.where(np.isfinite(plain), plain, np.logaddexp.reduce(logits, axis=1))
    return np.mean(totals - logits[rows, labels])
"""
LOSS_FROM_PROBABILITIES = """
def cross_entropy(logits, labels):
    p = np.exp(logits - logits.max(axis=1, keepdims=True))
    p /= p.sum(axis=1, keepdims=True)
    return -np.log(p[np.arange(len(labels)), labels] + 1e-12).mean()
"""
LOSS_BY_KERAS = """
def cross_entropy(logits, labels):
    return np.mean(keras.losses.sparse_categorical_crossentropy(labels, logits, from_logits=True))
"""
GATE_BY_LOOPS = """
def gate_backward(dh, x, w):
    dw, dx = [0] * len(w), np.zeros(x.shape, "float32")
    for (row, column), value in np.ndenumerate(x):
        s = sigmoid(w[column] * value)
        dw[column] += dh[row, column] * value**2 * (s - s**2)
        dx[row, column] = dh[row, column] * s * (1 + w[column] * value * (1 - s))
    return dw, dx
"""
GATE_BY_GRADIENT_CHECKER = """
def gate_backward(dh, x, w):
    dw = estimate_gradient(lambda w: np.sum(dh * apply_gate(x, w)), w)
    return dw, estimate_gradient(lambda x: np.sum(dh * apply_gate(x, w)), x)
"""
GATE_BY_INLINE_FINITE_DIFFERENCES = """
def gate_backward(dh, x, w):
    dw = dh * (apply_gate(x, w + 1e-5) - apply_gate(x, w - 1e-5)) / 2e-5
    return dw.sum(axis=0), dh * (apply_gate(x + 1e-5, w) - apply_gate(x - 1e-5, w)) / 2e-5
"""
GATE_BY_TAPE = """
def gate_backward(dh, x, w):
    x, w = tf.Variable(x), tf.Variable(w)
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(dh * x * tf.sigmoid(w * x))
    return tape.gradient(loss, [w, x])
"""
BACKWARD_BY_GRADIENT_CHECKER = """
def backward(network, x, y):
    return {name: estimate_gradient(lambda values: compute_loss(network | {name: values}, x, y), array)
            for name, array in network.items()}
"""
NESTED_SOFTMAX_CNN = """
def build_small_cnn():
    def build_block(filters, pool_size):
        return keras.Sequential([layers.Conv2D(filters, 3), layers.MaxPooling2D(pool_size), layers.ReLU()])
    inputs = keras.Input((28, 28, 1))
    features = layers.Flatten()(build_block(12, 3)(build_block(7, 2)(inputs / 255)))
    model = keras.Model(inputs, layers.Dense(10, activation="softmax")(features))
    model.compile(keras.optimizers.Adam(0.015), "sparse_categorical_crossentropy")
    return model
"""
COMPARISON_BY_FORMULAS = """
def compute_interval(predictions, labels):
    accuracy = np.mean(predictions == labels)
    return accuracy + np.array([-2, 2]) * np.sqrt(accuracy * (1 - accuracy) / len(labels))
def count_unshared_mistakes(first, second, labels):
    first, second = (set(np.flatnonzero(each != labels)) for each in (first, second))
    return [len(first - second), len(second - first)]
def compute_p_value(first, second, labels):
    counts = count_unshared_mistakes(first, second, labels)
    return min(1, 2 * stats.binom.cdf(min(counts), sum(counts), 0.5))
"""
SOFTMAX_OUTPUT = "Dense(10)", 'Dense(10, activation="softmax")'
WITHOUT_FROM_LOGITS = "from_logits=True", ""
GATE_TESTS = "gate-dw gate-one-path gate-two-paths"

ALTERNATIVE_SOLUTIONS = {
    "split by scikit-learn": (SET_1, {"split-answer": SPLIT_BY_SKLEARN}),
    "loss by logaddexp in float32": (SET_1, {"entropy-answer": LOSS_BY_LOGADDEXP}),
    "softmax output and tanh": (
        SET_1,
        mutate_solution(SET_1, "fix-answer", SOFTMAX_OUTPUT, WITHOUT_FROM_LOGITS, ('"relu"', '"tanh"')),
    ),
    "gate by loops in float32": (SET_2, {"gate-answer": GATE_BY_LOOPS}),
    "shapes with batch axis, as lists and integers": (
        SET_2,
        mutate_solution(SET_2, "paper-answer", ("(32, 32, 8)", "[None, 32, 32, 8]"), ("(80,)", "80")),
    ),
    "features by Flatten": (
        SET_2,
        mutate_solution(SET_2, "error-answer", ("tf.reshape(x, [-1, 14 * 14 * 6])", "layers.Flatten()(x)")),
    ),
    "nested CNN with softmax": (SET_2, {"budget-answer": NESTED_SOFTMAX_CNN}),
    "default momentum and warm-up": (
        SET_3,
        mutate_solution(
            SET_3,
            "recipe-answer",
            ("momentum=0.9", ""),
            ("0.01, decay_steps=400", "0.0, decay_steps=340, warmup_target=0.01, warmup_steps=60"),
        ),
    ),
    "comparison by formulas": (SET_3, {"comparison-answer": COMPARISON_BY_FORMULAS}),
}
# The assignment, the answer's grade ID, its source or a replacement in the solution, and the tests that fail.
WRONG_SOLUTIONS = {
    "split without shuffling": (
        SET_1,
        "split-answer",
        ("np.random.default_rng(seed).permutation", "np.arange"),
        "split-shuffle",
    ),
    "split ignores seed": (SET_1, "split-answer", ("rng(seed)", "rng(0)"), "split-shuffle"),
    "split with replacement": (
        SET_1,
        "split-answer",
        ("permutation(len(images))", "choice(len(images), len(images))"),
        "split-partition",
    ),
    "split reorders only images": (
        SET_1,
        "split-answer",
        ("images[part]", "images[np.sort(part)]"),
        "split-partition",
    ),
    "wrong logits, followed through": (
        SET_1,
        "forward-answer",
        "logits, probabilities, loss = [1, 1, 1.69], [0.25, 0.25, 0.5], 1.39",
        "forward-logits",
    ),
    "loss of predicted class": (SET_1, "forward-answer", ("1.41", "0.41"), "forward-loss"),
    "loss summed": (SET_1, "entropy-answer", (".mean()", ".sum()"), "entropy-ordinary entropy-large"),
    "loss with one maximum": (
        SET_1,
        "entropy-answer",
        ("max(axis=1, keepdims=True)", "max()"),
        "entropy-large",
    ),
    "loss from probabilities": (SET_1, "entropy-answer", LOSS_FROM_PROBABILITIES, "entropy-confident"),
    "loss by Keras": (
        SET_1,
        "entropy-answer",
        LOSS_BY_KERAS,
        "entropy-ordinary entropy-large entropy-confident",
    ),
    "equal initial weights": (
        SET_1,
        "fix-answer",
        ('"relu"', '"relu", kernel_initializer="ones"'),
        "fix-initializer",
    ),
    "no activation": (SET_1, "fix-answer", (', activation="relu"', ""), "fix-activation"),
    "logits taken for probabilities": (SET_1, "fix-answer", WITHOUT_FROM_LOGITS, "fix-loss"),
    "gate with one path": (SET_2, "gate-answer", (" + da * w", ""), "gate-two-paths"),
    "gate averages dw": (SET_2, "gate-answer", ("np.sum", "np.mean"), "gate-dw"),
    "gate by gradient checker": (SET_2, "gate-answer", GATE_BY_GRADIENT_CHECKER, GATE_TESTS),
    "gate by inline finite differences": (
        SET_2,
        "gate-answer",
        GATE_BY_INLINE_FINITE_DIFFERENCES,
        GATE_TESTS,
    ),
    "gate by tape": (SET_2, "gate-answer", GATE_BY_TAPE, GATE_TESTS),
    "check by mean error": (SET_2, "backward-check-answer", (".max()", ".mean()"), "backward-check"),
    "no transpose": (SET_2, "backward-answer", ('"W2"].T', '"W2"]'), "backward-w1"),
    "dW2 from a": (SET_2, "backward-answer", ("h.T", "forward(network, x)[0].T"), "backward-w2"),
    "db2 averaged": (SET_2, "backward-answer", ("dz.sum", "dz.mean"), "backward-b2"),
    "backward by gradient checker": (
        SET_2,
        "backward-answer",
        BACKWARD_BY_GRADIENT_CHECKER,
        "backward-b2 backward-w2 backward-w1",
    ),
    "stride ignored": (SET_2, "paper-answer", ("(8, 8, 16)", "(16, 16, 16)"), "paper-first-shapes"),
    "wrong flatten, followed through": (SET_2, "paper-answer", ("(80", "(180"), "paper-last-shapes"),
    "no biases": (SET_2, "paper-answer", (" + 1)", ")"), "paper-conv-parameters paper-dense-parameters"),
    "rows cut to fit": (SET_2, "error-answer", ("14 * 14 * 6])", "196])[: len(images)]"), "error-features"),
    "ReLU dropped": (
        SET_2,
        "error-answer",
        ("tf.nn.relu(tf.nn.conv2d(x, W,", "(tf.nn.conv2d(x, W,"),
        "error-logits",
    ),
    "over budget": (SET_2, "budget-answer", ("D(3)", "D(2)"), "budget-design budget-fair budget-good"),
    "fan-in without kernel size": (
        SET_3,
        "growth-answer",
        ("np.prod(shape[:-1])", "shape[-2]"),
        "growth-conv",
    ),
    "schedule for one epoch": (SET_3, "recipe-answer", ("=400", "=200"), "recipe-schedule"),
    "schedule in images": (SET_3, "recipe-answer", ("=400", "=40_000"), "recipe-schedule"),
    "dropout keeps a tenth": (SET_3, "recipe-answer", ("Dropout(0.1)", "Dropout(0.9)"), "recipe-dropout"),
    "slow moving averages": (SET_3, "recipe-answer", ("=0.9)", "=0.999)"), "recipe-momentum"),
    "interval of 68%": (SET_3, "comparison-answer", ("ci(", "ci(0.68, "), "comparison-interval"),
    "shared mistakes counted": (
        SET_3,
        "comparison-answer",
        (" & ~is_second_wrong", ""),
        "comparison-counts comparison-p-value",
    ),
    "one-sided test": (SET_3, "comparison-answer", (".pvalue", ".pvalue / 2"), "comparison-p-value"),
}


@pytest.mark.parametrize("case_name", ALTERNATIVE_SOLUTIONS)
def test_alternative_solution_passes_every_test(case_name):
    assert grade_answers(*ALTERNATIVE_SOLUTIONS[case_name]) == {}


@pytest.mark.parametrize("case_name", WRONG_SOLUTIONS)
def test_wrong_solution_fails_only_tests_of_its_fault(case_name):
    name, grade_id, change, expected_failures = WRONG_SOLUTIONS[case_name]
    answers = {grade_id: change} if isinstance(change, str) else mutate_solution(name, grade_id, change)
    errors = grade_answers(name, answers, skipped_ids={"fix-accuracy", "recipe-accuracy"})
    assert get_error_types(errors) == dict.fromkeys(expected_failures.split(), AssertionError)


@pytest.mark.parametrize(("name", "problem"), [(SET_1, "fix"), (SET_3, "recipe")])
def test_unchanged_broken_model_fails_every_test(name, problem):
    errors = grade_answers(name, {f"{problem}-answer": "build_fixed_model = build_broken_model"})
    assert list(errors) == [grade_id for grade_id in get_points(name, "code") if grade_id.startswith(problem)]


@pytest.mark.parametrize("dtype", [int, np.uint8, np.float32])
def test_estimate_gradient_supports_integer_and_float_dtypes(dtype):
    estimate_gradient = run_imports(SET_2)["estimate_gradient"]
    assert np.allclose(estimate_gradient(lambda w: np.sum(w**2), np.array([3, 1], dtype=dtype)), [6, 2])


def test_autograde_ignores_warnings_restores_tests_and_gives_partial_credit(course_directory):
    with pytest.warns(RuntimeWarning):
        exec(f"{LOSS_WITH_WARNING}\ncross_entropy(np.array([[1000.0, 1000.0]]), [0])", {"np": np})
    answers = {
        "entropy-answer": LOSS_WITH_WARNING,  # 3 of 3
        # 1 of 2 each. The first fault passes the visible tests, and the second has its test emptied.
        **mutate_solution(SET_1, "split-answer", ("rng(seed)", "rng(0)")),
        **mutate_solution(SET_1, "forward-answer", ("1.41", "0.41")),
        "forward-loss": "",
    }
    submission = read_assignment(course_directory / "release", SET_1)
    submission.cells = [cell for cell in submission.cells if cell.id not in DEMO_IDS]
    for cell in submission.cells:
        cell.source = answers.get(cell.id, cell.source)
    submission_directory = course_directory / "submitted" / "student" / SET_1
    submission_directory.mkdir(parents=True)
    nbformat.write(submission, submission_directory / f"{SET_1}.ipynb")

    run_nbgrader(course_directory, "autograde", SET_1)
    run_nbgrader(course_directory, "export")
    with (course_directory / "grades.csv").open(encoding="utf-8") as file:
        scores = {row["assignment"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores[SET_1] == 5


def test_learning_rates_in_wrong_order_fail():
    namespace = run_reference_solution(SET_1).copy()
    answers = mutate_solution(SET_1, "rate-answer", ("0.003, 0.03", "0.03, 0.003"))
    errors = run_cells(SET_1, {"rate-answer", "rate-order"}, namespace, answers)
    assert get_error_types(errors) == {"rate-order": AssertionError}


def test_curves_of_set_1_show_what_its_marking_scheme_says():
    namespace = run_reference_solution(SET_1)
    best, too_small, smaller, too_large = np.array(namespace["val_losses"])
    assert best[-1] < smaller[-1] < too_small[-1] < too_small[0] < np.log(10) < too_large.min()
    assert np.all(np.diff(too_small) < 0) and np.any(np.diff(too_large) > 0)
    overfit, underfit = namespace["histories"].values()
    assert overfit["loss"][-1] < 0.02 and overfit["val_loss"][-1] > min(overfit["val_loss"]) > 0.3
    assert underfit["loss"][-1] > 0.7 and abs(underfit["val_loss"][-1] - underfit["loss"][-1]) < 0.15
    assert all(history["loss"][0] > history["val_loss"][0] for history in (overfit, underfit))


def test_runs_of_set_3_show_what_its_marking_scheme_says():
    namespace = run_reference_solution(SET_3)
    stated_counts = re.findall(r"\b\d{3}\b", read_cells(SET_3)["experiment-essay"].source)[:6]
    actual_counts = namespace["baseline_counts"] + namespace["variant_counts"]
    assert np.allclose(np.array(stated_counts, int), actual_counts, rtol=0.1)
    assert max(namespace["variant_counts"]) < min(namespace["baseline_counts"])
    validation, inverted = map(np.array, namespace["reliability"].values())
    assert np.all(validation[:, 1] < validation[:, 0]) and validation[2, 1] < 0.72
    assert inverted[-1, 0] > 0.98 and inverted[:, 1].max() < 0.5


def test_project_sample_answer_quotes_scores_of_its_solution():
    namespace, cells = run_reference_solution(PROJECT), read_cells(PROJECT)
    stated_scores = re.findall(r"\| ([\d.]+)% \|", cells["models-essay"].source)
    stated_scores += re.findall(r"([\d.]+)%", cells["score-essay"].source)[:1]
    actual_scores = [*namespace["val_accuracies"].values(), namespace["test_accuracy"]]
    assert np.allclose(np.array(stated_scores, float) / 100, actual_scores, rtol=0, atol=0.03)


# Three classes of noise, each with its own bright channel. The labels are lists.
RGB_DATA = """
def make_split(count, seed):
    labels = np.arange(count) % 3
    noise = np.random.default_rng(seed).uniform(0, 100, (count, 12, 16, 3))
    return noise + 150 * np.eye(3)[labels].reshape(-1, 1, 1, 3), list(labels)
(x_train, y_train), (x_val, y_val), (x_test, y_test) = make_split(32, 0), make_split(18, 1), make_split(18, 2)
class_names = ["red", "green", "blue"]
"""
MNIST_DATA = """
(x_train, y_train), (x_val, y_val), (x_test, y_test) = (({}, y[:500]) for x, y in mnist)
class_names = list(range(10))
"""
TRANSFORMED_IMAGES = "1 - keras.ops.image.resize(x[:500, ..., None].repeat(3, -1) / 255, (40, 40))"
MODELS = """
def fit_model(*hidden_layers):
    keras.utils.set_random_seed(0)
    last_layers = [layers.Flatten(), layers.Dense(len(class_names), activation="softmax")]
    network = keras.Sequential([keras.Input(x_train.shape[1:]), *hidden_layers, *last_layers])
    network.compile(keras.optimizers.Adam(0.02), "sparse_categorical_crossentropy", run_eagerly=True)
    for _ in range(8):
        network.train_on_batch(x_train, np.array(y_train))
    return network
baseline = fit_model(layers.Rescaling(1 / 255))
model = {}
"""
# Like a pretrained network, this model has layers that resize and normalise pixels from 0 to 255.
PREPROCESSING_MODEL = """fit_model(
    layers.Resizing(8, 8), layers.Normalization(mean=120.0, variance=58.0**2), layers.Conv2D(4, 3)
)"""
MODEL_TESTS = "models-hidden models-gain score-accuracy score-interval"
WRONG_SCORE = "test_accuracy, interval = 0.8, (0.99, 1.0)"


@pytest.mark.parametrize(
    ("model", "score_answer", "expected_failures"),
    [
        (PREPROCESSING_MODEL, None, ""),
        ("baseline", None, MODEL_TESTS),
        (PREPROCESSING_MODEL, WRONG_SCORE, "score-accuracy score-interval"),
    ],
    ids=["correct", "model is baseline", "wrong score"],
)
def test_project_grades_models_on_float_rgb_data(model, score_answer, expected_failures):
    answers = {
        "data-answer": RGB_DATA,
        "models-answer": MODELS.format(model),
        "score-answer": score_answer or read_cells(PROJECT)["score-answer"].source,
        "mistakes-essay": "",  # selects the last problem, whose given cell must run too
    }
    assert list(grade_answers(PROJECT, answers)) == expected_failures.split()


def test_project_fails_every_test_on_plain_mnist():
    answers = {
        "data-answer": MNIST_DATA.format("x[:500]"),
        "models-answer": MODELS.format(
            "fit_model(layers.Rescaling(1 / 255), layers.Flatten(), layers.Dense(32))"
        ),
        **mutate_solution(PROJECT, "score-answer"),
    }
    errors = grade_answers(PROJECT, answers)
    assert list(errors) == list(get_points(PROJECT, "code"))
    assert all("MNIST's own" in str(error) for error in errors.values())


@pytest.mark.parametrize(
    ("data_answer", "expected_failures"),
    [
        (MNIST_DATA.format(TRANSFORMED_IMAGES), ["data-classes", "data-leakage"]),
        (RGB_DATA + "x_test[0] = x_train[0]; x_test = np.float32(x_test)", ["data-leakage"]),
    ],
    ids=["MNIST resized, inverted and in colour", "image in two splits"],
)
def test_project_rejects_invalid_data(data_answer, expected_failures):
    errors = grade_answers(PROJECT, {"data-answer": data_answer})
    assert get_error_types(errors) == dict.fromkeys(expected_failures, AssertionError)
