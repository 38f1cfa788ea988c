"""Reading a CSV file with one image a row, as Kaggle provides."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from helpers.data.csv_columns import PIXEL_COUNT, Columns, select_columns, validate_label_values
from helpers.data.files import is_uint8_value, open_data_file, undo_transposition, validate_byte_count

import numpy as np

MAX_ROW_CHARACTERS = 100_000
CHUNK_ROW_COUNT = 500
DELIMITERS = ";\t|, "  # in order of precedence; a comma may be a decimal comma
DELIMITER_COUNT_THRESHOLD = 28  # a candidate that occurs more often in a row is the delimiter
TITLE_WORD_COUNT_THRESHOLD = 100  # a title has fewer words
TRAILING_CHARACTERS = DELIMITERS + "\n\x1a"  # \x1a is the end-of-file marker of DOS
NUMBER_PATTERN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)


class Row(NamedTuple):
    line_number: int  # from 1
    text: str


class Layout(NamedTuple):
    delimiter: str
    column_count: int
    first_line_number: int  # of the row that set column_count
    columns: Columns

    @property
    def column_indices(self) -> list[int]:
        """The label's index, if there is one, and then the pixels' indices."""
        label_index, pixel_indices, _ = self.columns
        return pixel_indices if label_index is None else [label_index, *pixel_indices]


def read_csv(
    path: str | Path, *, transposed: bool | None = None, label_column: str | int | None = None
) -> tuple[np.ndarray, np.ndarray | None]:
    """Return the N×28×28 images and the N labels in a CSV file, both uint8.

    A row is 784 pixels from 0 to 255, with or without a label. Without a label column, the labels are None.
    The file may have a title, a header, an index column and empty rows, and may be gzipped.

    Args:
        transposed: whether the pixels are stored column by column. It defaults to True for EMNIST's files.
        label_column: the name of the label column, or its index: 0 for the first, -1 for the last.
            By default it is the one that the header calls ``label``, ``labels``, ``class``, ``target``,
            ``digit`` or ``y``, or else the first of 785 columns.

    Raises:
        ValueError: a row is invalid, or the file needs ``label_column``. The message names the file and
            the cause.
    """
    path = Path(path).expanduser()
    with open_data_file(path) as file:
        layout, rows = _detect_layout(_read_non_empty_rows(file), label_column)
        table = _parse_rows(rows, layout)
        labels = None if layout.columns.label_index is None else table[:, 0].copy()
        if labels is not None and label_column is None:
            validate_label_values(labels, layout.columns)
        images = undo_transposition(table[:, -PIXEL_COUNT:].reshape(-1, 28, 28), path.name, transposed)
    return images, labels


def _read_non_empty_rows(file: IO[bytes]) -> Iterator[Row]:
    line_number = 0
    character_count = 0
    # Only titles and column names can be outside ASCII, so their encoding does not matter.
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace") as text_file:
        while line := text_file.readline(MAX_ROW_CHARACTERS + 1):
            line_number += 1
            character_count += len(line)
            validate_byte_count(character_count, "the decompressed size so far")
            if len(line) > MAX_ROW_CHARACTERS:
                raise ValueError(f"row {line_number} is longer than {MAX_ROW_CHARACTERS:,} characters")
            if line.strip(TRAILING_CHARACTERS + '"'):
                yield Row(line_number, line.rstrip("\n"))


def _detect_layout(rows: Iterator[Row], label_column: str | int | None) -> tuple[Layout, Iterator[Row]]:
    """Consume any title and header. Return the layout and the data rows."""
    rows = itertools.dropwhile(_is_title, rows)
    first_row = next(rows, None)
    if first_row is None:
        raise ValueError(f"has no row of {PIXEL_COUNT} pixels")
    delimiter = _detect_delimiter(first_row.text)
    uncommented_text = first_row.text.removeprefix("# ")  # NumPy writes a header as a comment
    names = _split_cells(uncommented_text.rstrip(TRAILING_CHARACTERS), delimiter)
    if not _is_header(names):
        rows = itertools.chain([first_row], rows)
        names = ["column"] * len(names)

    try:
        columns = select_columns(names, label_column)
    except ValueError as error:
        raise ValueError(f"row {first_row.line_number}: {error}") from None
    return Layout(delimiter, len(names), first_row.line_number, columns), rows


def _detect_delimiter(line: str) -> str:
    for delimiter in DELIMITERS:
        if line.count(delimiter) > DELIMITER_COUNT_THRESHOLD:
            return delimiter
    return ","


def _is_title(row: Row) -> bool:
    """A title is short and mostly non-numeric. A short numeric row is an error, to be reported."""
    words = re.findall(r'[^\s,;|"]+', row.text)
    numbers = [word for word in words if NUMBER_PATTERN.fullmatch(word)]
    return len(words) < TITLE_WORD_COUNT_THRESHOLD and len(numbers) <= len(words) / 2


def _is_header(cells: list[str]) -> bool:
    """A header has no numbers, or consecutive column numbers, which exceed any pixel value."""
    numbers = [float(cell) for cell in cells if NUMBER_PATTERN.fullmatch(cell)]
    if not numbers:
        return True
    return len(numbers) >= PIXEL_COUNT and bool((np.diff(numbers) == 1).all())


def _split_cells(line: str, delimiter: str) -> list[str]:
    line = _replace_decimal_commas(line, delimiter)
    reader = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(reader)]


def _replace_decimal_commas(line: str, delimiter: str) -> str:
    return line if delimiter == "," else line.replace(",", ".")


def _parse_rows(rows: Iterator[Row], layout: Layout) -> np.ndarray:
    """Parse each chunk with NumPy. If that fails, parse it cell by cell, which locates the error."""
    tables = []
    while chunk := list(itertools.islice(rows, CHUNK_ROW_COUNT)):
        table = _parse_chunk_with_numpy(chunk, layout)
        if table is None:
            table = np.array([_parse_row(row, layout) for row in chunk])
        tables.append(table.astype(np.uint8))
    if not tables:
        raise ValueError("has a header but no row of pixels")
    return np.concatenate(tables)


def _parse_chunk_with_numpy(rows: list[Row], layout: Layout) -> np.ndarray | None:
    """Return the values in ``rows``, or None if NumPy cannot parse them or any is invalid."""
    lines = [_strip_zero_decimals(row.text, layout.delimiter) for row in rows]
    if not all(_has_expected_column_count(line, layout) for line in lines):  # NumPy would ignore extra cells
        return None
    has_decimals = any("." in line for line in lines)
    try:
        table = np.loadtxt(
            lines,
            dtype=float if has_decimals else int,
            comments=None,
            delimiter=layout.delimiter,
            usecols=layout.column_indices,
            quotechar='"',
            ndmin=2,
        )
    except ValueError:
        return None
    return table if len(table) == len(rows) and is_uint8_value(table).all() else None


def _strip_zero_decimals(line: str, delimiter: str) -> str:
    """Rewrite 7.0 as 7, since integers parse several times faster."""
    line = _replace_decimal_commas(line, delimiter)
    if "." not in line:
        return line
    return line.replace(f".0{delimiter}", delimiter).removesuffix(".0")


def _has_expected_column_count(line: str, layout: Layout) -> bool:
    cell_count = line.count(layout.delimiter) + 1
    stripped_cell_count = line.rstrip(TRAILING_CHARACTERS).count(layout.delimiter) + 1
    return stripped_cell_count <= layout.column_count <= cell_count


def _parse_row(row: Row, layout: Layout) -> list[float]:
    cells = _split_cells(row.text, layout.delimiter)
    if len(cells) < layout.column_count or any(cells[layout.column_count :]):
        raise ValueError(
            f"row {row.line_number} has {len(cells)} cells, "
            f"but row {layout.first_line_number} has {layout.column_count}"
        )
    return [
        _parse_cell(cells[index], f"row {row.line_number}, column {index + 1}")
        for index in layout.column_indices
    ]


def _parse_cell(cell: str, location: str) -> float:
    if not NUMBER_PATTERN.fullmatch(cell):
        raise ValueError(f"{location}: expected a number, got {cell[:20]!r}")
    value = float(cell)
    if not (0 <= value <= 255 and value.is_integer()):
        hint = "; if the pixels are scaled, multiply them by 255 and round" if 0 < value < 1 else ""
        raise ValueError(f"{location}: expected an integer from 0 to 255, got {cell}{hint}")
    return value
