"""The site's search, opened from file://: ranking, excerpts and links to passages."""

import json
import re
from typing import NamedTuple
from urllib.parse import quote

from tests.book.test_notebooks import CHAPTERS
from tests.browser.conftest import DESKTOP_VIEWPORT, PHONE_VIEWPORT
from tests.browser.messages import (
    STARTUP_LOG,
    capture_fit_log,
    capture_import_error,
    capture_tracebacks,
    capture_troubleshooting_errors,
)

import numpy as np
import pytest
from bs4 import BeautifulSoup, SoupStrainer
from playwright.sync_api import expect

# Queries from other platforms or in other wordings, each with a substring of the expected heading.
EXPECTED_HEADINGS = {
    "AttributeError: module 'tensorflow' has no attribute 'placeholder'": "no attribute",
    'File "train.py", line 3, in <module>\n    from tensorflow.examples.tutorials.mnist import input_data\n'
    "ModuleNotFoundError: No module named 'tensorflow.examples'": "tensorflow.examples",
    "InvalidArgumentError: {{function_node __wrapped__Reshape_device_/job:localhost/replica:0/task:0/"
    "device:CPU:0}} Input to reshape is a tensor with 51200 values, but the requested shape requires a "
    "multiple of 3136 [Op:Reshape]": "Input to reshape",
    'ValueError: Input 0 of layer "dense_4" is incompatible with the layer: expected axis -1 of input '
    "shape to have value 784, but received input with shape (32, 28, 28)": "incompatible with the layer",
    "ValueError: Arguments `target` and `output` must have the same rank (ndim). Received: "
    "target.shape=(32,), output.shape=(32, 10)": "same shape, or rank",
    "AttributeError: 'Sequential' object has no attribute 'predict_classes'. Did you mean: 'predict_step'?": (
        "predict_classes"
    ),
    "ModuleNotFoundError: No module named 'helpers.data'; 'helpers' is not a package": "not a package",
    "UnicodeDecodeError: 'ascii' codec can't decode byte 0x90 in position 614: ordinal not in "
    "range(128)": "pkl",
    "AttributeError: 'Functional' object has no attribute 'predict_classes'": "predict_classes",
    "ValueError: Cannot convert '3072' to a shape.": "to a shape",
    "Your input ran out of data": "ran out",
    "Do not pass an `input_shape`": "Do not pass",
    "No module named 'tensorflow'": "No module named",
    "saved model with tf.nn.softmax will not load": "softmax_v2",
    "why does Keras count to 1875 and not 60000": "1875",
    "Epoch 1/5 938/938 ━━━━━━━━━━ 3s 2ms/step - accuracy: 0.8571 - loss: 0.4860": "1875",
    "Epoch 1/5 1875/1875 ━━━━━━━━━━ 3s 2ms/step - accuracy: 0.0987 - loss: nan": "is nan",
    "Negative dimension size caused by subtracting 3 from 1 for 'tf.layers.conv2d'": "negative",
    "KeyError: 'acc'": "acc",
    "bash: tensorboard: command not found": "command not found",
    "The kernel for the-data.ipynb appears to have died. It will restart automatically.": "kernel",
    r"FailedPreconditionError: C:\Users\José\AppData\Local\Temp\tmp96s4pm24 is not a directory": "directory",
    "tensorflow.python.framework.errors_impl.FailedPreconditionError: {{function_node "
    "__wrapped__CreateSummaryFileWriter_device_/job:localhost/replica:0/task:0/device:CPU:0}} logs is not a "
    "directory [Op:CreateSummaryFileWriter] name: ": "directory",
    "ERROR: Package 'mnist-book' requires a different Python: 3.15.1 not in '<3.15,>=3.14'": "No matching",
    "Could not create .venv with Python 3.14; uv's error is above.": "Could not create",
    "Could not load dynamic library 'libcuda.so.1'; dlerror: libcuda.so.1: cannot open shared object file: "
    "No such file or directory": "No GPU",
    "failed call to cuInit: INTERNAL: CUDA error: Failed call to cuInit: UNKNOWN ERROR (303)": "No GPU",
    "The GPU failed its trial, so the book will run on the CPU.": "No GPU",
    "WARNING:tensorflow:From global_state.py:87: The name tf.reset_default_graph is deprecated. Please use "
    "tf.compat.v1.reset_default_graph instead.": "oneDNN",
    "bash: make: command not found": "command not found",
    "zsh: command not found: make": "command not found",
    "sh: 1: make: not found": "command not found",
    "Command 'make' not found, but can be installed with:\nsudo apt install make": "command not found",
    "make : The term 'make' is not recognized as the name of a cmdlet, function, script file, or operable "
    "program.": "command not found",
    "Activate.ps1 cannot be loaded because running scripts is disabled on this system.\n"
    "    + CategoryInfo          : SecurityError: (:) [], PSSecurityException": "Running scripts",
    "Illegal instruction (core dumped)": "Illegal instruction",
    "zsh: illegal hardware instruction  python": "Illegal instruction",
    "The TensorFlow library was compiled to use AVX instructions, but these aren't available on your "
    "machine.\nAborted (core dumped)": "Illegal instruction",
    "ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device": "No space",
    "error: Failed to download `pillow==13.1.0`\n  cause: I/O operation failed during extraction\n  cause: "
    "failed to write to file `PIL/Image.py`: No space left on device (os error 28)": "No space",
    STARTUP_LOG + "Cannot dlopen some GPU libraries. Please make sure the missing libraries mentioned above "
    "are installed properly if you would like to use GPU. Follow the guide at "
    "https://www.tensorflow.org/install/gpu for how to download and setup the required libraries for your "
    "platform.\nSkipping registering GPU devices...": "No GPU",
    "ImportError: cannot import name 'checks' from 'helpers' (/notebooks/helpers.py)": "not a package",
    "ValueError: Shapes (None, 1) and (None, 10) are incompatible": "same shape",
    "ValueError: Shapes (None, 6) and (None, 10) are incompatible": "same shape",
    "Keras 2 file": "Keras 2 file",
    "accuracy drops after unfreezing batch normalization": "unfrozen",
}
# Failing statements that Troubleshooting does not run, each with a substring of the expected heading.
EXPECTED_HEADINGS_BY_STATEMENT = {
    "mnist.train": "NameError",
    "import seaborn_that_is_not_installed": "No module named …",
    "from keras.layers.convolutional import Conv2D": "np_utils",
    "model.fit_generator(x)": "predict_classes",
    "model.fit(x, y, nb_epoch=1)": "not recognized",
    "read_photo('tiff/oak/0.jpg', encode_image('TIFF'))": "Unknown image file format",
    "read_photo('empty/oak/0.jpg', b'')": "Unknown image file format",
    "read_photo('truncated/oak/0.jpg', encode_image('JPEG')[:900])": "Unknown image file format",
    "read_photo('heic/oak/0.heic', b'')": "No images found",
    "Image.open(io.BytesIO(b'text'))": "Unknown image file format",
    "open('train.csv')": "No such file",
    "load_model('missing.h5')": "No such file",
    "x.reshape(28, 28)": "reshape",
    "tf.matmul(tf.zeros((1, 1), tf.uint8), tf.zeros((1, 1)))": "double tensor",
    "tf.matmul(tf.zeros((1, 1)), tf.zeros((1, 1), tf.uint8))": "double tensor",
    "build_model('categorical_crossentropy').fit(x, y[:, None])": "same shape",
    "build_model('categorical_crossentropy').fit(x, to_categorical(y))": "same shape",
    "build_model().fit(x, to_categorical(y))": "same shape",
    "load_model(shutil.copy('legacy.h5', 'legacy.keras'))": "accessible",
    "load_model('model.weights.h5')": "filepath extension",
    "keras.callbacks.ModelCheckpoint('best.ckpt', save_weights_only=True)": "filepath extension",
    "load_keras_2_config(layer_count=1)": "Keras 2 file",
    "load_keras_2_config(layer_count=50)": "Keras 2 file",  # only the end of the message fits in a query
    "layers.Flatten.from_config({'batch_input_shape': [None, 28, 28]})": "Keras 2 file",
    "model.output": "never been called",
    "keras.Sequential([layers.Dense(10)]).output_shape": "never been called",
}
LEGACY_NAMES = ["tf.truncated_normal", "tf.random_normal", "tf.log", "tf.set_random_seed", "tf.train.Saver"]
# Failing statements whose messages the book does not quote.
UNDOCUMENTED_STATEMENTS = [
    "x[100]",
    "x + y",
    "x @ x",
    "bool(x)",
    "x()",
    "{}['label']",
    "1 / 0",
    "json.loads('<')",
    "gzip.decompress(b'text')",
    "model.fit(x, y[:5])",
    "layers.Dense(10, 'rellu')",
    "keras.Sequential().add(layers.Flatten)",
    "tf.reshape(keras.Input((4,)), [-1])",
    "tf.zeros(3)[0] = 1",
]
UNDOCUMENTED_MESSAGES = [
    "Segmentation fault (core dumped)",
    "make: *** No rule to make target 'book'.  Stop.",
    "fatal: not a git repository (or any of the parent directories): .git",
    "OSError: [Errno 98] Address already in use",
]
FOUND_SUMMARY = "The best matches come first."
# Each query goes through the form, which truncates it. An <input> replaces a pasted newline with a space.
GET_RESULTS_JS = r"""(queries) => queries.map((query) => {
    const form = document.querySelector(".bd-search-container form");
    form.elements.q.value = query.replaceAll("\n", " ");
    showSearchResults(new FormData(form).get("q").trim());
    const results = document.querySelector("#search-results");
    const getText = (selector) => results.querySelector(selector)?.textContent ?? "";
    const urls = [...results.querySelectorAll("a")].map((link) => link.getAttribute("href"));
    const markCount = results.querySelectorAll("mark").length;
    return [getText(".search-summary"), getText("a"), getText(".context"), urls, markCount];
})"""


class SearchResult(NamedTuple):
    summary: str
    first_title: str
    first_excerpt: str
    urls: list[str]
    mark_count: int


@pytest.fixture
def run_search(site_directory, open_page):
    def submit_query(query, viewport=DESKTOP_VIEWPORT):
        page = open_page(site_directory / "search.html", viewport)
        page.goto(f"{page.url}?q={quote(query)}")
        page.locator("#search-results .search-summary").wait_for()
        return page, page.locator("#search-results li")

    return submit_query


@pytest.fixture(scope="module")
def get_results(site_directory, browser):
    """Provide a function that returns each query's ``SearchResult``. It reuses one page, for speed."""
    page = browser.new_page(offline=True)
    page.goto((site_directory / "search.html").as_uri())

    def run_queries(queries):
        rows = page.evaluate(GET_RESULTS_JS, list(queries))
        return {query: SearchResult(*row) for query, row in zip(queries, rows, strict=True)}

    yield run_queries
    page.close()


@pytest.fixture(scope="module")
def tracebacks(tmp_path_factory):
    statements = [*EXPECTED_HEADINGS_BY_STATEMENT, *LEGACY_NAMES, *UNDOCUMENTED_STATEMENTS]
    return capture_tracebacks(statements, tmp_path_factory.mktemp("tracebacks"))


@pytest.fixture(scope="module")
def passages(site_directory):
    script = (site_directory / "passages.js").read_text(encoding="utf-8")
    return json.loads(script[script.index("[") : script.rindex("]") + 1])


@pytest.fixture(scope="module")
def chapter_pages(site_directory):
    paths = {chapter: site_directory / "book" / f"{chapter}.html" for chapter in CHAPTERS}
    return {
        chapter: BeautifulSoup(
            path.read_text(encoding="utf-8"), "html.parser", parse_only=SoupStrainer("article")
        )
        for chapter, path in paths.items()
    }


def test_troubleshooting_error_ranks_its_entry_first(get_results):
    """Each error is queried as its message, as its traceback, and as that after TensorFlow's startup log."""
    errors = capture_troubleshooting_errors()
    assert len(errors) > 30
    expected = {
        query: (FOUND_SUMMARY, f"Troubleshooting › {heading}")
        for heading, message, traceback in errors
        for query in (message, traceback, STARTUP_LOG + traceback)
    }
    actual = {
        query: (result.summary, re.sub("[‘’]", "'", result.first_title))
        for query, result in get_results(expected).items()
    }
    assert actual == expected


def test_message_variant_or_question_ranks_its_entry_first(get_results, tracebacks):
    expected_headings = (
        EXPECTED_HEADINGS
        | {tracebacks[statement]: heading for statement, heading in EXPECTED_HEADINGS_BY_STATEMENT.items()}
        | {capture_import_error(name): "No module named …" for name in ("numpy", "tensorflow")}
        | {capture_fit_log(): "1875"}
    )
    assert [
        (query[-200:], result.summary, result.first_title)
        for query, result in get_results(expected_headings).items()
        if expected_headings[query] not in result.first_title or "this message" in result.summary
    ] == []


def test_missing_make_excerpt_recommends_route_without_make(get_results):
    (result,) = get_results(["bash: make: command not found"]).values()
    assert "Without make" in result.first_excerpt and ".venv" not in result.first_excerpt


def test_image_data_generator_imports_from_tensorflow_keras():
    from tensorflow.keras.preprocessing.image import ImageDataGenerator

    batch = next(ImageDataGenerator().flow(np.zeros((2, 8, 8, 3))))
    assert batch.shape == (2, 8, 8, 3)


def test_undocumented_message_is_reported_without_hits(get_results, tracebacks):
    full_tracebacks = [tracebacks[statement] for statement in UNDOCUMENTED_STATEMENTS]
    messages = [text[re.search(r"(?m)^[\w.]+: ", text).start() :] for text in full_tracebacks]
    for query, result in get_results([*UNDOCUMENTED_MESSAGES, *messages, *full_tracebacks]).items():
        assert result.summary.startswith("No passage holds this message.") and result.urls == [], query


def test_partly_quoted_message_is_not_reported_as_match(get_results, tracebacks):
    queries = ["AttributeError: 'tuple' object has no attribute 'shape'", STARTUP_LOG + tracebacks["1 / 0"]]
    for query, result in get_results(queries).items():
        assert result.summary.startswith("No passage holds this message. These quote a part"), query
        assert result.first_title.startswith("Troubleshooting")


def test_partly_matched_words_are_reported_without_code_hits(get_results, passages):
    (result,) = get_results(["Data cardinality is ambiguous in keras model fit"]).values()
    code_urls = {
        f"{passage['page']}.html#{passage['anchor']}" for passage in passages if passage.get("isCode")
    }
    assert result.summary.startswith("No passage holds all of these words.")
    assert result.urls and code_urls and code_urls.isdisjoint(result.urls)


def test_figure_or_chapter_number_ranks_its_target_first(get_results, chapter_pages):
    expected_urls = {}
    for number, (chapter, page) in enumerate(chapter_pages.items(), start=1):
        expected_urls[f"chapter {number}"] = f"book/{chapter}.html#{page.section['id']}"
        for figure_number, figure in enumerate(page.select("figure"), start=1):
            expected_urls[f"Figure {number}.{figure_number}"] = f"book/{chapter}.html#{figure['id']}"
    expected_urls["fig. 6.3"] = expected_urls["Figure 6.3 reshaping"] = expected_urls["Figure 6.3"]
    assert {query: result.urls[0] for query, result in get_results(expected_urls).items()} == expected_urls
    assert [result.urls for result in get_results(["Figure 6.99", "chapter 99"]).values()] == [[], []]


def test_legacy_api_name_ranks_its_table_row_first(get_results, tracebacks):
    expected_rows = {
        "truncated_normal": "tf.truncated_normal",
        "tf.truncated_normal": "tf.truncated_normal",
        "tf.log": "tf.log",
        "keep_prob": "keep_prob=k",
        "reduction_indices": "reduction_indices=",
        "GradientDescentOptimizer": "tf.train.GradientDescentOptimizer",
        "tf.global_variables_initializer()": "tf.global_variables_initializer",
    } | {STARTUP_LOG + tracebacks[name]: name for name in LEGACY_NAMES}
    actual_rows = [result.first_excerpt.split()[0] for result in get_results(expected_rows).values()]
    assert actual_rows == list(expected_rows.values())


def test_index_excludes_solutions_and_includes_hints(passages, chapter_pages):
    indexed_anchors = {(passage["page"], passage["anchor"]) for passage in passages}
    for chapter, page in chapter_pages.items():
        for details in page.select("details"):
            nested_anchors = {
                (f"book/{chapter}", element["id"]) for element in details.select("[id^=passage-]")
            }
            if "solution" in details.summary.get_text():
                assert nested_anchors and not nested_anchors & indexed_anchors
            elif details.summary.get_text() == "Hint":
                assert nested_anchors <= indexed_anchors


def test_long_query_is_truncated_below_url_length_limit(run_search):
    page, _ = run_search("KeyError: 'acc'")
    page.fill(
        ".bd-search-container input", "{'name': 'dense'}, " * 900 + "Could not locate function 'softmax_v2'."
    )
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a").first).to_contain_text("softmax_v2")
    assert len(page.url) < 8000


@pytest.mark.parametrize("query", ["3136", "3,136", "regularization", "dropot", "keep_prob"])
def test_number_spelling_variant_or_identifier_is_highlighted_in_excerpt(get_results, query):
    assert get_results([query])[query].mark_count >= 2


@pytest.mark.parametrize("viewport", [DESKTOP_VIEWPORT, PHONE_VIEWPORT], ids=["desktop", "phone"])
@pytest.mark.parametrize(
    ("query", "chapter"),
    [("dropout remedy share outputs", "Hidden layers"), ("anything function token index", "Where next")],
)
def test_hit_link_scrolls_to_passage_even_if_collapsed(run_search, viewport, query, chapter):
    page, hits = run_search(query, viewport)
    hits.locator("a", has_text=chapter).first.click()
    page.wait_for_load_state()
    page.evaluate("MathJax.startup.promise")
    expect(page.locator(":target")).to_be_in_viewport()
    expect(page.locator(":target")).to_contain_text(query.split()[0], ignore_case=True)


def test_term_ranks_its_definitions_first(run_search):
    _, hits = run_search("dropout")
    titles = sorted(hits.locator("a").all_text_contents()[:2])
    assert titles == ["3. Hidden layers › A wider network, with dropout", "Glossary › Terms"]


def test_query_is_escaped_and_empty_result_is_reported(run_search, get_results):
    page, _ = run_search("<img src=x onerror=alert(1)>")
    assert page.locator("#search-results img").count() == 0
    result = get_results(["qqqzzz"])["qqqzzz"]
    assert result.summary.startswith("Nothing was found") and result.urls == []
