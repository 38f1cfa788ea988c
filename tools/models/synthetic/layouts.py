"""Layouts of a text line: free text, a cheque amount, a worksheet, a table or a form's boxes."""

from tools.models.synthetic import texts
from tools.models.synthetic.decorations import add_strikethrough, generate_decoration
from tools.models.synthetic.glyphs import Glyph, compute_bounding_box
from tools.models.synthetic.sampling import sample_choice
from tools.models.synthetic.tables import write_boxed_digits, write_table_row
from tools.models.synthetic.writer import FREEHAND, MNIST_INK, PRINT_FONT, Writer, write_filled_in_answer

import numpy as np


def write_worksheet_line(rng: np.random.Generator, writer: Writer, length: int) -> list[Glyph]:
    """Return a printed expression followed by a handwritten answer."""
    expression = texts.generate_number(rng) + sample_choice(rng, texts.OPERATOR_WEIGHTS)
    expression += texts.generate_number(rng)
    print_writer = Writer(rng, PRINT_FONT)
    print_writer.character_gap = min(print_writer.character_gap, 0.25)
    printed_glyphs = print_writer.write_text(expression[-max(1, length - 4) :].lstrip(".,/:÷*×") + "=")
    first_glyph, *other_glyphs = write_filled_in_answer(rng, texts.generate_number(rng))
    answer_glyphs = [first_glyph._replace(separator=""), *other_glyphs]
    gap = sample_choice(rng, [rng.uniform(-0.3, 0.2), rng.uniform(0.1, 0.9)])
    dx = compute_bounding_box(printed_glyphs)[2] + gap - compute_bounding_box(answer_glyphs)[0]
    opacity = min(1, rng.uniform(0.35, 1.4))
    printed_glyphs = [glyph._replace(opacity=opacity) for glyph in printed_glyphs]
    return printed_glyphs + [glyph.translate(dx) for glyph in answer_glyphs]


def write_cheque_amount(rng: np.random.Generator, writer: Writer, length: int) -> list[Glyph]:
    """Return an amount in fast handwriting."""
    writer = Writer(rng, FREEHAND)
    writer.speed = rng.uniform(0.5, 1.2)
    writer.jitter = rng.uniform(0.9, 1.6)
    writer.character_gap = rng.uniform(-0.12, 0.25)
    writer.width_scale = rng.uniform(0.85, 1.45)
    writer.pen_radius = rng.uniform(0.02, 0.06)
    writer.has_ligatures = rng.random() < 0.6
    return writer.write_text(texts.generate_amount(rng)[:length])


def write_free_text(rng: np.random.Generator, writer: Writer, length: int) -> list[Glyph]:
    text = texts.generate_text(rng, length)
    if "00" in text and writer.mode in {FREEHAND, MNIST_INK} and rng.random() < 0.35:
        writer.zero_height = rng.uniform(0.35, 0.6)
    glyphs = writer.write_text(text)
    if rng.random() < 0.045:
        glyphs = add_strikethrough(rng, glyphs, writer)
    return glyphs + generate_decoration(rng, glyphs, writer) if rng.random() < 0.25 else glyphs


LAYOUT_WEIGHTS = {
    write_free_text: 66,
    write_cheque_amount: 14,
    write_table_row: 12,
    write_boxed_digits: 3.5,
    write_worksheet_line: 4.5,
}


def write_line(rng: np.random.Generator, writer: Writer, length: int) -> list[Glyph]:
    """Write about ``length`` characters in a random layout."""
    write_layout = sample_choice(rng, LAYOUT_WEIGHTS) if length > 2 else write_free_text
    return write_layout(rng, writer, length)


def sample_outline_style(rng: np.random.Generator, writer: Writer) -> bool:
    """Return whether ``writer`` draws outlined digits, and if so reduce its ``pen_radius``."""
    is_outlined = writer.mode == FREEHAND and writer.character_gap > 0.3 and rng.random() < 0.07
    if is_outlined:
        writer.pen_radius = 0.015
    return is_outlined
