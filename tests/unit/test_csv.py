import csv
import gzip
import io

from helpers.data import csv_reader, files, read_csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

seeded_settings = settings(derandomize=True, database=None, deadline=None, max_examples=50)

PIXELS = np.random.default_rng(0).integers(0, 256, (12, 784), np.uint8)
PIXELS[:, [0, 1, -1]] = 0  # blank corners, as in MNIST
LABELS = np.array([7, 2, 1, 0, 4, 1, 4, 9, 5, 9, 0, 6], np.uint8)
PIXEL_NAMES = [f"pixel{index}" for index in range(784)]
HEADERLESS_ROWS = np.column_stack([LABELS, PIXELS]).tolist()
TRAIN_ROWS = [["label", *PIXEL_NAMES], *HEADERLESS_ROWS]
TEST_ROWS = [PIXEL_NAMES, *PIXELS.tolist()]


def format_csv(rows, delimiter=",", line_end="\n", cell_format="{}"):
    return "".join(delimiter.join(map(cell_format.format, row)) + line_end for row in rows)


def add_index_column(name, rows):
    return [[name, *rows[0]], *([300 + number, *row] for number, row in enumerate(rows[1:]))]


def replace_cell(rows, row, column, value):
    copied_rows = [list(cells) for cells in rows]
    copied_rows[row - 1][column - 1] = value
    return copied_rows


def read_content(directory, content, **options):
    path = directory / "내 숫자.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_csv(str(path), **options)


def get_error_message(directory, content, **options):
    with pytest.raises(ValueError, match=r"내 숫자\.csv: ") as error_info:
        read_content(directory, content, **options)
    return str(error_info.value)


ALPHABETICAL_ORDER = np.argsort(TRAIN_ROWS[0])
LABELLED_VARIANTS = {
    "Kaggle's train.csv": format_csv(TRAIN_ROWS),
    "no header": format_csv(HEADERLESS_ROWS),
    "no last newline": format_csv(TRAIN_ROWS).rstrip(),
    "BOM, semicolons and CRLF": "\ufeff" + format_csv(HEADERLESS_ROWS, ";", "\r\n"),
    "old Mac line ends": format_csv(TRAIN_ROWS, line_end="\r"),
    "sep line": "sep=;\n" + format_csv(TRAIN_ROWS, ";"),
    "padded title and empty rows": format_csv(
        [["Digits 2024", *[""] * 784], [""] * 785, *TRAIN_ROWS, [""] * 785], ";"
    ),
    "title in Windows-1252": "Écritures, série 2\n".encode("cp1252") + format_csv(HEADERLESS_ROWS).encode(),
    "gzipped": gzip.compress(format_csv(TRAIN_ROWS).encode()),
    "trailing delimiters": format_csv(HEADERLESS_ROWS, line_end=",,\n"),
    "trailing delimiters below the header": format_csv(TRAIN_ROWS[:1])
    + format_csv(HEADERLESS_ROWS, line_end=",\n"),
    "spaces and quotes": format_csv(TRAIN_ROWS, ", ", cell_format='"{}"'),
    "floats": format_csv(HEADERLESS_ROWS, cell_format="{}.0"),
    "decimal commas": format_csv(HEADERLESS_ROWS, ";", cell_format="{},00"),
    "numpy.savetxt": "# "
    + format_csv(TRAIN_ROWS[:1], " ")
    + format_csv(HEADERLESS_ROWS, " ", cell_format="{:.18e}"),
    "numbered columns": format_csv([range(785), *HEADERLESS_ROWS]),
    "a label and numbered pixels": format_csv([["label", *range(784)], *HEADERLESS_ROWS]),
    "R's names": format_csv([[f"V{index}" for index in range(1, 786)], *HEADERLESS_ROWS]),
    "rows and columns as names": format_csv(
        [["y", *(f"{index // 28}x{index % 28}" for index in range(784))], *HEADERLESS_ROWS]
    ),
    "label last": format_csv([*row[1:], row[0]] for row in replace_cell(TRAIN_ROWS, 1, 1, "Class")),
    "columns in alphabetical order": format_csv(
        [row[index] for index in ALPHABETICAL_ORDER] for row in TRAIN_ROWS
    ),
    "pandas's index": format_csv(add_index_column("", TRAIN_ROWS)),
    "pandas's index, saved twice": format_csv(
        add_index_column("", add_index_column("Unnamed: 0", TRAIN_ROWS))
    ),
    "a column of notes": format_csv(
        [
            [*TRAIN_ROWS[0], "notes"],
            [*HEADERLESS_ROWS[0], '"neat, 1"'],
            *([*row, ""] for row in HEADERLESS_ROWS[1:]),
        ]
    ),
}
UNLABELLED_VARIANTS = {
    "Kaggle's test.csv": format_csv(TEST_ROWS),
    "no header": format_csv(TEST_ROWS[1:]),
    "trailing delimiters": format_csv(TEST_ROWS[1:], line_end=",\n"),
    "pandas's defaults": format_csv(add_index_column("", [range(784), *TEST_ROWS[1:]])),
    "an id column": format_csv(add_index_column("ImageId", TEST_ROWS)),
}


@pytest.mark.parametrize("variant", LABELLED_VARIANTS)
def test_read_csv_reads_labelled_variant(tmp_path, variant):
    images, labels = read_content(tmp_path, LABELLED_VARIANTS[variant])
    np.testing.assert_array_equal(images, PIXELS.reshape(-1, 28, 28), strict=True)
    np.testing.assert_array_equal(labels, LABELS, strict=True)


@pytest.mark.parametrize("variant", UNLABELLED_VARIANTS)
def test_read_csv_reads_unlabelled_variant(tmp_path, variant):
    images, labels = read_content(tmp_path, UNLABELLED_VARIANTS[variant])
    np.testing.assert_array_equal(images, PIXELS.reshape(-1, 28, 28), strict=True)
    assert labels is None


INVALID_CONTENT_BY_MESSAGE = {
    "row 3, column 9: expected an integer from 0 to 255, got 300": format_csv(
        replace_cell(TRAIN_ROWS, 3, 9, 300)
    ),
    "row 1, column 1: expected a number, got 'five'": format_csv(replace_cell(HEADERLESS_ROWS, 1, 1, "five")),
    "row 1, column 1: expected a number, got 'label'": format_csv(replace_cell(TRAIN_ROWS, 1, 5, 17)),
    "row 14, column 1: expected a number, got 'label'": format_csv(TRAIN_ROWS + TRAIN_ROWS),
    "row 2, column 785: expected a number, got ''": format_csv(replace_cell(HEADERLESS_ROWS, 2, 785, "")),
    "multiply them by 255": format_csv((PIXELS / 255).tolist()),
    "row 13 has 784 cells, but row 1 has 785": format_csv(TRAIN_ROWS)[:-3],
    "row 13 has 786 cells, but row 1 has 785": format_csv([*HEADERLESS_ROWS, [*HEADERLESS_ROWS[0], 0]]),
    "row 1: expected 784 pixel columns and an optional label, got 3": format_csv(
        [[5, 0, 0], *HEADERLESS_ROWS]
    ),
    "row 1: expected 784 pixel columns beside the label, got 783": format_csv(row[:-1] for row in TRAIN_ROWS),
    "pass label_column=0 or label_column=1": format_csv(
        add_index_column("digit", replace_cell(TRAIN_ROWS, 1, 1, "class"))
    ),
    "if the labels are last, pass label_column=-1": format_csv([*row[1:], row[0]] for row in HEADERLESS_ROWS),
    "12 distinct values in 12 rows": format_csv([number, *row] for number, row in enumerate(TEST_ROWS[1:])),
    "has a header but no row": format_csv(TRAIN_ROWS[:1]),
    "has no row of 784 pixels": "A title\n",
    "the file is empty": "",
    "is a web page": "<!DOCTYPE html>\n<p>Please sign in</p>",
    "HTTP 404 response": "404: Not Found",
    "is a zip archive or a workbook": b"PK\x03\x04",
    "is UTF-16 text": format_csv(TRAIN_ROWS).encode("utf-16"),
    "is truncated or corrupt": gzip.compress(format_csv(TRAIN_ROWS).encode())[:-500],
    "row 1 is longer than 100,000 characters": gzip.compress(b"0," * 10**6),
}


@pytest.mark.parametrize("cause", INVALID_CONTENT_BY_MESSAGE)
def test_read_csv_rejects_invalid_content_with_cause(tmp_path, cause):
    assert cause in get_error_message(tmp_path, INVALID_CONTENT_BY_MESSAGE[cause])


def test_size_limit_applies_before_and_after_decompression(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 30_000)
    assert "the file size" in get_error_message(tmp_path, format_csv(TRAIN_ROWS))
    assert "decompressed size" in get_error_message(tmp_path, gzip.compress(format_csv(TRAIN_ROWS).encode()))


def test_row_order_and_line_numbers_are_kept_across_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_reader, "CHUNK_ROW_COUNT", 5)
    assert np.array_equal(read_content(tmp_path, format_csv(TRAIN_ROWS))[1], LABELS)
    assert "row 25, column 2" in get_error_message(
        tmp_path, format_csv(replace_cell(TRAIN_ROWS, 13, 2, -1), line_end="\n\n")
    )


@seeded_settings
@given(
    row_count=st.integers(1, 4),
    first_row_index=st.sampled_from([0, 1]),
    title=st.sampled_from([[], [["My digits; tidy, at last"], []]]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
    dialect=st.fixed_dictionaries(
        {
            "delimiter": st.sampled_from(",;\t|"),
            "lineterminator": st.sampled_from(["\n", "\r\n", "\n\n"]),
            "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        }
    ),
)
def test_read_csv_returns_same_arrays_for_any_dialect(
    tmp_path_factory, row_count, first_row_index, title, encoding, dialect
):
    content = io.StringIO()
    csv.writer(content, **dialect).writerows(title + TRAIN_ROWS[first_row_index : row_count + 1])
    images, labels = read_content(tmp_path_factory.getbasetemp(), content.getvalue().encode(encoding))
    assert np.array_equal(images.reshape(-1, 784), PIXELS[:row_count])
    assert np.array_equal(labels, LABELS[:row_count])


@seeded_settings
@given(
    row=st.integers(1, 4),
    column=st.integers(1, 784),
    value=st.sampled_from([256, -1, 1.5, 10**30, "1e999", "nan", "", "x", "#N/A", "1_0", "0x10"]),
)
def test_invalid_cell_error_names_row_and_column(tmp_path_factory, row, column, value):
    message = get_error_message(
        tmp_path_factory.getbasetemp(), format_csv(replace_cell(HEADERLESS_ROWS[:4], row, column, value))
    )
    assert f"row {row}, column {column}: " in message


@pytest.mark.parametrize("header", [[], [[f"V{index}" for index in range(1, 786)]]], ids=["none", "uniform"])
@pytest.mark.parametrize("index", [0, 300, 784])
def test_label_column_selects_column_by_index(tmp_path, header, index):
    content = format_csv([*header, *np.insert(PIXELS, index, LABELS, axis=1)])
    for label_column in index, index - 785:
        images, labels = read_content(tmp_path, content, label_column=label_column)
        assert np.array_equal(images.reshape(-1, 784), PIXELS) and np.array_equal(labels, LABELS)


@pytest.mark.parametrize("index", [0, 784])
@pytest.mark.parametrize("name", ["Ziffer", "class_id", "fold"])
def test_unknown_column_name_requires_label_column(tmp_path, name, index):
    rows = np.insert(PIXELS, index, LABELS, axis=1)
    content = format_csv([[*PIXEL_NAMES[:index], name, *PIXEL_NAMES[index:]], *rows])
    assert f"label_column={name!r}" in get_error_message(tmp_path, content)
    images, labels = read_content(tmp_path, content, label_column=name)
    assert np.array_equal(images.reshape(-1, 784), PIXELS) and np.array_equal(labels, LABELS)
    assert read_content(tmp_path, content.replace(name, "id"))[1] is None


def test_label_column_overrides_header(tmp_path):
    content = format_csv([["writer", *TRAIN_ROWS[0]], *([3, *row] for row in HEADERLESS_ROWS)])
    assert np.array_equal(read_content(tmp_path, content)[1], LABELS)
    assert read_content(tmp_path, content, label_column="writer")[1].tolist() == [3] * 12


@pytest.mark.parametrize("label_column", ["Label", 785, -786, True, 0.0])
def test_invalid_label_column_is_rejected(tmp_path, label_column):
    message = get_error_message(tmp_path, format_csv(TRAIN_ROWS), label_column=label_column)
    assert f"got {label_column!r}" in message


@pytest.mark.parametrize(("header", "row_count"), [([], 11), ([], 200), (TRAIN_ROWS[:1], 101)])
def test_shuffled_index_is_not_returned_as_labels(tmp_path, header, row_count):
    values = np.random.default_rng(0).permutation(row_count)
    content = format_csv([*header, *([value, *HEADERLESS_ROWS[0][1:]] for value in values)])
    assert f"{row_count} distinct values in {row_count} rows" in get_error_message(tmp_path, content)
    assert np.array_equal(read_content(tmp_path, content, label_column=0)[1], values)


@pytest.mark.parametrize(
    ("header", "labels"),
    [([], range(10)), ([], [7]), (TRAIN_ROWS[:1], range(26)), (TRAIN_ROWS[:1], [7, 7, 7])],
)
def test_one_image_per_class_or_single_class_is_read(tmp_path, header, labels):
    content = format_csv([*header, *([label, *HEADERLESS_ROWS[0][1:]] for label in labels)])
    assert read_content(tmp_path, content)[1].tolist() == list(labels)


@pytest.mark.parametrize("row_count", [2, 12])
@pytest.mark.parametrize("pixels", [PIXELS, 255 - PIXELS], ids=["black background", "white background"])
def test_background_pixel_is_not_returned_as_labels(tmp_path, pixels, row_count):
    content = format_csv(np.column_stack([pixels, LABELS])[:row_count])
    assert "label_column=-1" in get_error_message(tmp_path, content)


@pytest.mark.parametrize(
    "variant", ["pixel_{index}", "px.{index}", "Pixel {index}", "{row}x{column}", "r{row}_c{column}"]
)
def test_lexicographically_sorted_columns_are_restored_to_pixel_order(tmp_path, variant):
    names = [
        "label",
        *(variant.format(index=index, row=index // 28 + 1, column=index % 28 + 1) for index in range(784)),
    ]
    images, labels = read_content(
        tmp_path, format_csv(np.array([names, *HEADERLESS_ROWS])[:, np.argsort(names)])
    )
    assert np.array_equal(images.reshape(-1, 784), PIXELS) and np.array_equal(labels, LABELS)


@pytest.mark.parametrize(
    ("name", "is_transposed_by_default"),
    [
        ("emnist-balanced-train.csv", True),
        ("emnist_letters.csv", True),
        ("EMNIST Digits (1).csv", True),
        ("EmnistByClass.csv", True),
        ("femnist.csv", False),
        ("a.csv", False),
        ("my_emnist.csv", None),
        ("emnist_upright.csv", None),
    ],
)
def test_emnist_file_name_sets_default_for_transposed(tmp_path, name, is_transposed_by_default):
    path = tmp_path / name
    path.write_text(format_csv(HEADERLESS_ROWS))
    stored_images = PIXELS.reshape(-1, 28, 28)
    expected = {False: stored_images, True: stored_images.swapaxes(1, 2)}
    for transposed in expected:
        assert np.array_equal(read_csv(path, transposed=transposed)[0], expected[transposed])
    if is_transposed_by_default is None:
        with pytest.raises(ValueError, match=f"{name}: pass transposed=True"):
            read_csv(path)
    else:
        assert np.array_equal(read_csv(path)[0], expected[is_transposed_by_default])
