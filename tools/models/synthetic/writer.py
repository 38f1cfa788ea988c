"""A simulated writer, which converts a text to glyphs in one randomly sampled style."""

from typing import NamedTuple

from mnist_book.reading.geometry import ALPHABET, SPACE
from tools.models.synthetic import fonts, pen_paths
from tools.models.synthetic.glyphs import Glyph
from tools.models.synthetic.pen_paths import PenPath, interpolate_spline, sample_pen_path
from tools.models.synthetic.sampling import sample_choice, sample_log_uniform
from tools.models.synthetic.stroke_templates import (
    CURSIVE_DIGIT_TEMPLATES,
    DIGIT_TEMPLATES,
    LETTER_TEMPLATES,
    SINGLE_STROKE_ONE_TEMPLATE,
)
from tools.models.synthetic.symbols import (
    PROCEDURAL_SYMBOLS,
    DisplayStyle,
    build_seven_segment_path,
    generate_doodle,
    generate_symbol_path,
)
from tools.models.synthetic.texts import SUPERSCRIPT_DIGITS

import numpy as np

# A writer's mode is the source of its glyphs.
FREEHAND = "freehand"  # stroke templates, and the skeletons of MNIST digits and of handwriting fonts
MNIST_INK = "mnist ink"  # MNIST digits at their original stroke width
HANDWRITING_FONT = "handwriting font"  # one font at its original stroke width
PRINT_FONT = "print font"
SEVEN_SEGMENT = "seven segment"
MODE_WEIGHTS = {FREEHAND: 60, MNIST_INK: 16, HANDWRITING_FONT: 5, PRINT_FONT: 18, SEVEN_SEGMENT: 4}

DIGITS = "0123456789"
CANONICAL_SYMBOLS = {"×": "*", "÷": "/"}
X_HEIGHT_LETTERS = "acemnruwx"
DESCENDER_LETTERS = "gy"
CURSIVE_SPEED_THRESHOLD = 0.6  # a faster writer also uses CURSIVE_DIGIT_TEMPLATES
HAIRLINE_RADIUS = 0.012  # the pen radius for points that already fill their stroke width
MIN_SLASH_SLANT = 0.33  # of a handwritten slash relative to the digits, or it would be a 1
TALL_SLASH_THRESHOLD = 1.5  # a slash of at least this height needs no extra slant


class DigitVariant(NamedTuple):
    """A freehand writer's variant of one digit. ``source`` selects ``template``, ``font`` or MNIST."""

    source: str
    template: str
    font: fonts.Font


class Writer:
    """One writer's style parameters, sampled at random. Lengths are in digit heights."""

    def __init__(self, rng: np.random.Generator, mode: str | None = None) -> None:
        uniform = rng.uniform
        self.rng = rng
        self.mode = mode or sample_choice(rng, MODE_WEIGHTS)
        self.font = sample_choice(rng, fonts.load_handwriting_fonts())
        self.print_font = sample_choice(rng, fonts.load_print_fonts())
        self.width_scale = np.exp(rng.normal(0.03, 0.21))
        self.slant = rng.normal(0.05, 0.12) if rng.random() < 0.65 else uniform(0, 0.75)
        gap_weights = {
            uniform(-0.12, 0.12): 33,
            uniform(0.05, 0.4): 50,
            uniform(0.3, 1): 12,
            uniform(1, 1.6): 5,
        }
        self.character_gap = sample_choice(rng, gap_weights)
        padding_weights = {uniform(0, 0.15): 5, uniform(0.1, 0.6): 4, uniform(0.5, 1.2): 1}
        self.operator_padding = sample_choice(rng, padding_weights)
        # Widely spaced writing is never cursive.
        self.speed = rng.random() if self.character_gap < 0.25 else uniform(0, CURSIVE_SPEED_THRESHOLD)
        self.jitter = uniform(0.3, 0.9) + 0.7 * self.speed
        self.zero_height = uniform(0.33, 0.85) if rng.random() < 0.25 else 1.0
        self.has_ligatures = self.mode == FREEHAND and rng.random() < 0.35
        self.has_large_first_digit = rng.random() < 0.15
        self.source_weights = {
            "template": uniform(0.2, 1),
            "mnist": uniform(0.1, 0.9),
            "font": uniform(0.05, 0.7),
        }
        # At 1, the digit 1 has the same advance width as any other digit.
        self.monospace_factor = sample_choice(rng, [0, uniform(0.5, 1.2)])
        self.single_stroke_one_probability = sample_choice(rng, {0: 2, 0.8: 1})
        self.digit_variants: dict[str, DigitVariant] = {}
        is_spaced = self.character_gap > 0.2
        max_radius = 0.09 * min(self.width_scale, 1.2) if is_spaced else 0.065 * min(self.width_scale, 1)
        self.pen_radius = HAIRLINE_RADIUS
        if self.mode == FREEHAND:
            self.pen_radius = sample_log_uniform(rng, HAIRLINE_RADIUS, max_radius)
        if self.mode in {MNIST_INK, HANDWRITING_FONT}:
            self.slant *= 0.4  # these glyphs are slanted already
            self.jitter *= 0.6
        if self.mode in {PRINT_FONT, SEVEN_SEGMENT}:
            self._sample_typeset_parameters()

    def _sample_typeset_parameters(self) -> None:
        rng = self.rng
        uniform = rng.uniform
        self.font = self.print_font
        self.width_scale = uniform(0.85, 1.1)
        self.jitter = 0.03
        self.zero_height = 1.0
        self.has_large_first_digit = False
        self.slant = sample_choice(rng, {0.0: 5, uniform(0.1, 0.25): 1})
        self.character_gap = sample_choice(rng, {uniform(0.04, 0.22): 9, uniform(0.2, 1.4): 1})
        self.is_skeletonized = self.mode == PRINT_FONT and rng.random() < 0.15  # like a light font weight
        if self.is_skeletonized:
            self.pen_radius = uniform(0.015, 0.045)
        if self.mode == SEVEN_SEGMENT:
            self.monospace_factor = 0
            self.pen_radius = uniform(0.025, 0.085)
            self.slant = sample_choice(rng, [0, uniform(0.05, 0.2)])
            self.character_gap = uniform(0.15, 0.4)
            self.display_style = DisplayStyle(
                digit_width=uniform(0.38, 0.6),
                segment_inset=self.pen_radius * uniform(0, 1.9),
                has_alternate_digits=rng.random() < 0.35,
            )

    def apply_print_style(self) -> None:
        """Write as regularly as a font, or a single stroke in a regular line would always be a slash."""
        uniform = self.rng.uniform
        self.speed = 0.0
        self.jitter = uniform(0.03, 0.35)
        self.has_ligatures = self.has_large_first_digit = False
        self.slant = self.rng.normal(0.03, 0.07)
        self.character_gap = max(self.character_gap, uniform(0.1, 0.45))
        self.monospace_factor = uniform(0.5, 1.2)
        self.single_stroke_one_probability = 0.6
        self.source_weights = {"template": 2, "font": 3}

    def limit_distortion(self) -> None:
        """Cap the speed and the jitter, as in a table, on a form, or for a single digit."""
        self.speed = min(self.speed, self.rng.uniform(0, CURSIVE_SPEED_THRESHOLD))
        self.jitter = min(self.jitter, 1.0)
        self.zero_height = 1.0

    def generate_digit_path(self, digit: str) -> PenPath:
        rng = self.rng
        image_index = int(rng.integers(len(pen_paths.load_digit_images(digit))))
        if self.mode == PRINT_FONT:
            return fonts.get_glyph_points(digit, self.font, self.is_skeletonized)
        if self.mode == SEVEN_SEGMENT:
            return build_seven_segment_path(digit, self.display_style)
        if self.mode == HANDWRITING_FONT:
            return pen_paths.normalize_path(fonts.get_glyph_points(digit, self.font, False))
        if self.mode == MNIST_INK:
            return pen_paths.get_mnist_ink_points(digit, image_index)
        return self._generate_freehand_digit(digit, image_index)

    def _generate_freehand_digit(self, digit: str, image_index: int) -> PenPath:
        rng = self.rng
        if digit not in self.digit_variants or rng.random() < 0.3:  # a writer usually reuses one variant
            self.digit_variants[digit] = self._sample_digit_variant(digit)
        source, template, font = self.digit_variants[digit]
        if source == "template":
            width = rng.uniform(0.35, 0.85) if digit == "1" else rng.uniform(0.5, 0.95)
            return sample_pen_path(template, rng, width, self.speed)
        if source == "mnist":
            points = _reduce_slant(pen_paths.get_mnist_skeleton(digit, image_index), rng)
            return points * np.array([rng.uniform(0.75, 1.1), 1])
        return _reduce_slant(pen_paths.normalize_path(fonts.get_glyph_points(digit, font, True)), rng)

    def _sample_digit_variant(self, digit: str) -> DigitVariant:
        rng = self.rng
        if digit == "1" and rng.random() < self.single_stroke_one_probability:
            return DigitVariant("template", SINGLE_STROKE_ONE_TEMPLATE, self.font)
        is_cursive = self.speed > CURSIVE_SPEED_THRESHOLD
        cursive_templates = CURSIVE_DIGIT_TEMPLATES.get(digit, []) if is_cursive else []
        source = sample_choice(rng, self.source_weights)
        template = sample_choice(rng, DIGIT_TEMPLATES[digit] + cursive_templates)
        return DigitVariant(source, template, sample_choice(rng, fonts.load_handwriting_fonts()))

    def generate_character_path(self, character: str) -> tuple[PenPath, float]:
        """Return the points of ``character``, and the pen radius for them."""
        rng = self.rng
        uniform = rng.uniform
        if character in DIGITS:
            height = self.zero_height if character == "0" else 1
            min_top_fraction = 0.17 if height < 0.7 else 0  # any higher, a small 0 would be a superscript
            top = (1 - height) * np.clip(uniform(-0.1, 1.4), min_top_fraction, 1)
            points = self.generate_digit_path(character)
            return points * [height**0.7, height] + np.array([0, top]), self.pen_radius
        if character in SUPERSCRIPT_DIGITS:
            points = self.generate_digit_path(str(SUPERSCRIPT_DIGITS.index(character)))
            return points * self.superscript_height + np.array([0, self.superscript_top]), self.pen_radius
        if character == "^":
            points = self.generate_digit_path(sample_choice(rng, "23457"))
            rotated_180 = 1 - points
            rotated_90 = points[:, ::-1] * sample_choice(rng, [[1, -1], [-1, 1]])
            rotated_points = rotated_180 if rng.random() < 0.33 else rotated_90
            return pen_paths.normalize_path(rotated_points), self.pen_radius
        pen_radius = uniform(0.035, 0.07) if self.mode in {MNIST_INK, HANDWRITING_FONT} else self.pen_radius
        if character == "!":
            return generate_doodle(rng), pen_radius
        return self._generate_non_digit_path(character, pen_radius)

    def _generate_non_digit_path(self, character: str, pen_radius: float) -> tuple[PenPath, float]:
        rng = self.rng
        if self.mode == SEVEN_SEGMENT and character in ".:":
            dot_ys = [rng.uniform(0.95, 1.05)] if character == "." else [0.3, 0.7]
            return np.array([[0, y] for y in dot_ys]), self.pen_radius * rng.uniform(0.8, 1.3)
        if self.mode in {PRINT_FONT, SEVEN_SEGMENT}:
            typeset_character = "−" if character == "-" and rng.random() < 0.4 else character
            points = fonts.get_glyph_points(typeset_character, self.font, self.is_skeletonized)
            return points, self.pen_radius if self.is_skeletonized else HAIRLINE_RADIUS
        if self.mode == MNIST_INK and rng.random() < 0.4:
            return fonts.get_glyph_points(character, self.print_font, False), HAIRLINE_RADIUS
        if character in PROCEDURAL_SYMBOLS and (character in ".,:-÷°/" or rng.random() < 0.7):
            return generate_symbol_path(character, rng), pen_radius
        if character in DESCENDER_LETTERS and rng.random() < 0.6:  # only its offset tells a g from a 9
            points = sample_pen_path(LETTER_TEMPLATES[character], rng, rng.uniform(0.4, 0.7))
            return rng.uniform(0.95, 1.3) * points + np.array([0, rng.uniform(0.32, 0.55)]), pen_radius
        if character in LETTER_TEMPLATES and character not in DESCENDER_LETTERS and rng.random() < 0.25:
            height = rng.uniform(0.5, 0.8) if character in X_HEIGHT_LETTERS else 1
            points = sample_pen_path(LETTER_TEMPLATES[character], rng, rng.uniform(0.6, 1) / height**0.5)
            return height * points + np.array([0, 1 - height]), pen_radius
        if self.mode == HANDWRITING_FONT:
            return fonts.get_glyph_points(character, self.font, False), HAIRLINE_RADIUS
        return fonts.get_glyph_points(character, self.font, True), pen_radius

    def distort_path(self, points: PenPath) -> PenPath:
        """Apply a random affine and sinusoidal warp to ``points``, and then ``width_scale``."""
        noise = self.jitter * self.rng.normal(size=(6, 2))
        x, y = (points - [points[:, 0].mean(), 0.5]).astype(np.float32).T
        sinusoids = np.sin(3 * y + float(noise[0, 0])), np.sin(3 * x + float(noise[0, 1]))
        basis = np.column_stack([x, y, *sinusoids, np.ones_like(x)])
        # The standard deviation of each basis function's coefficient, in x and in y.
        coefficient_sigmas = [[0.12, 0.08], [0.08, 0.1], [0.045, 0.035], [0.03, 0.03], [0, 0.05]]
        displacements = basis @ (noise[1:] * coefficient_sigmas)
        return ((points + displacements) * [self.width_scale, 1]).astype(np.float32)

    def write_text(self, text: str) -> list[Glyph]:
        rng = self.rng
        self.superscript_height = rng.uniform(0.4, 0.7)
        self.superscript_top = rng.uniform(-0.3, 0.03)
        space_width = self._sample_space_width(text)
        glyphs: list[Glyph] = []
        x = 0.0
        for index, character in enumerate(text):
            if character == SPACE:
                continue
            previous_character = text[index - 1] if index else SPACE
            is_number_start = previous_character == SPACE
            points, pen_radius = self._generate_distorted_path(character, is_first=index == 0)
            gap = space_width * rng.uniform(0.95, 1.3) if is_number_start else self._sample_gap(text, index)
            left, right = self._compute_advance_bounds(character, points)
            x += gap + 1.5 * pen_radius
            points[:, 0] += x - left
            x += right - left
            if self.has_ligatures and gap < 0.4 and previous_character.isalnum() and character.isalnum():
                glyphs += self._generate_ligature(glyphs[-1].points, points, previous_character)
            symbol = CANONICAL_SYMBOLS.get(character, character if character in ALPHABET else "?")
            glyphs.append(Glyph(symbol, points, pen_radius, SPACE if is_number_start else ""))
        return [glyph._replace(points=pen_paths.shear_path(glyph.points, self.slant)) for glyph in glyphs]

    def _generate_distorted_path(self, character: str, is_first: bool) -> tuple[PenPath, float]:
        points, pen_radius = self.generate_character_path(character)
        points = self.distort_path(points)
        if is_first and self.has_large_first_digit and character in DIGITS[1:]:
            anchor = np.array([0, self.rng.uniform(0.55, 0.9)])
            points = anchor + (points - anchor) * self.rng.uniform(1.1, 1.7 if character == "1" else 1.4)
        is_print = self.mode == PRINT_FONT and not self.is_skeletonized
        if character == "/" and not is_print and np.ptp(points[:, 1]) < TALL_SLASH_THRESHOLD:
            min_slant = MIN_SLASH_SLANT - min(self.slant, 0)
            points = pen_paths.shear_path(points, max(min_slant - pen_paths.estimate_slant(points), 0))
        return points, pen_radius

    def _compute_advance_bounds(self, character: str, points: PenPath) -> tuple[float, float]:
        """Return a glyph's left and right for spacing. Slashes and parentheses may overhang."""
        x, y = points.T
        is_in_central_band = np.abs(y - 0.5) < 0.4
        if character in "/()" and is_in_central_band.any():
            x = x[is_in_central_band]
        padding = (
            self.monospace_factor * max(0.6 * self.width_scale - np.ptp(x), 0) if character == "1" else 0
        )
        return x.min() - padding / 2, x.max() + padding / 2

    def _sample_space_width(self, text: str) -> float:
        """Return the distance between numbers."""
        if all(len(word) == 1 for word in text.split()):  # any closer, they would be one widely spaced number
            return self.rng.uniform(2.1, 3.5)
        return 0.45 + 1.5 * max(self.character_gap, 0) + sample_log_uniform(self.rng, 0.1, 2.5)

    def _sample_gap(self, text: str, index: int) -> float:
        """Return the gap before ``text[index]``, which is not the first character of its number."""
        rng = self.rng
        bigram = text[index - 1 : index + 1]
        capped_jitter = min(self.jitter, 1)
        gap_sigma = 0.06 * self.jitter + 0.12 * self.character_gap * capped_jitter
        gap = self.character_gap + rng.normal(0, gap_sigma)
        if self.mode == SEVEN_SEGMENT:
            # A decimal point has no advance width, and a 1 is right-aligned in a full-width cell.
            return (gap / 2 if "." in bigram else gap) + self.display_style.digit_width * (bigram[1] == "1")
        if bigram[1] in SUPERSCRIPT_DIGITS and bigram[0] in DIGITS:
            return max(gap, 0.0) + rng.uniform(0, 0.25)
        if bigram.isalnum():  # a single-stroke 1 would merge with its neighbour
            return max(gap, 0.0) + rng.uniform(0.03, 0.14) if "1" in bigram else gap
        is_unary_minus = bigram[0] == "-" and text[max(index - 2, 0) : index - 1] in {"", SPACE, "(", "="}
        is_binary_operator = not is_unary_minus and bool(set(bigram) & set("+-×*/÷="))
        if is_binary_operator:
            return max(gap, 0.05) + self.operator_padding * rng.uniform(1 - 0.35 * capped_jitter, 1.1)
        if self.mode != PRINT_FONT and set(bigram) & set("()"):
            return max(gap, 0.0) + rng.uniform(-0.03, 0.2)
        return float(np.clip(gap, 0.08, rng.uniform(0.15, 0.7))) + rng.exponential(0.06)

    def _generate_ligature(self, left_path: PenPath, right_path: PenPath, left_character: str) -> list[Glyph]:
        """Return, at random, a stroke that connects two glyphs, as is common after a 0, a 2 or a 5."""
        if self.rng.random() > (0.7 if left_character in "05" else 0.25):
            return []
        start = left_path[np.argmax(left_path @ [0.6, 1 if left_character == "2" else -1])]
        end = right_path[np.argmax(right_path @ [self.rng.uniform(-1, 0.2), -1])]
        midpoint = (start + end) / 2 + [0, self.rng.uniform(-0.04, 0.12)]
        return [Glyph("", interpolate_spline([start, midpoint, end]), self.pen_radius)]


def write_filled_in_answer(rng: np.random.Generator, text: str) -> list[Glyph]:
    """Write ``text`` by hand as on a printed sheet: often larger, fainter and offset from the baseline."""
    writer = Writer(rng, FREEHAND)
    writer.limit_distortion()
    writer.character_gap = min(writer.character_gap, 0.3)
    scale = rng.uniform(0.95, 1.6)
    center = np.array([0.5, rng.normal(0.5, 0.08)])
    opacity = min(1, rng.uniform(0.45, 1.3))
    return [
        glyph._replace(
            points=(glyph.points - 0.5) * scale + center, pen_radius=glyph.pen_radius * scale, opacity=opacity
        )
        for glyph in writer.write_text(text)
    ]


def _reduce_slant(points: PenPath, rng: np.random.Generator) -> PenPath:
    """Remove part of the source glyph's slant, since the writer adds its own."""
    return pen_paths.shear_path(points, -rng.uniform(0.3, 1) * pen_paths.estimate_slant(points))
