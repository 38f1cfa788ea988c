"""Random texts: amounts, expressions, dates, and numbers among words. A space starts a new number.

In a text, "!" is a placeholder for a scribble or a doodle, and "^" for a rotated digit.
"""

from tools.models.synthetic.sampling import sample_choice

import numpy as np

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
OUTLIER_CHARACTERS = "ACEFHJKMNPRUVWYacdefhkmnprtuvwy$€£¥#&@<>?"  # none resembles a digit
WORD_LETTERS = "aaaabcddeeeeefgghhiiijklllmnnnoooopqrrrssstttuuvwxyz"
OPERATOR_WEIGHTS = {"+": 30, "-": 24, "×": 16, "*": 11, "/": 19, "÷": 8, ":": 1}
UNITS = "kg mg ml m cm km h s min th st nd pm am °C °F € $ k p oz lb L V W ft GB"
UNIT_WEIGHTS = dict.fromkeys(UNITS.split(), 1)
UNIT_WEIGHTS |= {"g": 6, "°": 4}  # the most similar to digits
COMMON_WORDS = "Total Sum No Tel Date Qty Price Box Size Oil Soap Eggs Bill Lot Zip ISO Goal is so to of by"
COMMON_WORDS += " Good Hello Lost Sold Sale Boss Zoo Soil Loss Bob go all old big"  # these resemble digits


def generate_digits(rng: np.random.Generator, digit_count: int) -> str:
    """Return ``digit_count`` digits, biased towards a leading 1 and towards runs of zeros."""
    text = "1" if rng.random() < 0.12 else str(rng.integers(10))
    while len(text) < digit_count:
        text += "0" if text[-1] == "0" and rng.random() < 0.35 else str(rng.integers(10))
    return text


def generate_number(rng: np.random.Generator) -> str:
    text = generate_digits(rng, sample_choice(rng, {1: 40, 2: 35, 3: 18, 4: 7}))
    if rng.random() < 0.12:
        text += sample_choice(rng, {".": 3, ",": 1}) + generate_digits(rng, sample_choice(rng, {1: 1, 2: 2}))
    return text


def generate_signed_numbers(rng: np.random.Generator) -> str:
    sign_weights = {"": 80, "-": 17, "+": 3}
    return " ".join(
        sample_choice(rng, sign_weights) + generate_number(rng) for _ in range(rng.integers(1, 6))
    )


def generate_long_number(rng: np.random.Generator) -> str:
    punctuation_weights = {"": 90, ".": 5, ",": 2, "-": 3}
    digits = generate_digits(rng, int(rng.integers(1, 13)))
    return "".join(digit + sample_choice(rng, punctuation_weights) for digit in digits).rstrip(".,-")


def generate_amount(rng: np.random.Generator) -> str:
    thousands = generate_digits(rng, int(rng.integers(1, 4))) + sample_choice(rng, {"": 45, ".": 40, ",": 15})
    last_group_weights = {generate_digits(rng, 3): 65, generate_digits(rng, 1) + "00": 15, "000": 20}
    last_group = sample_choice(rng, last_group_weights)
    suffix = sample_choice(rng, {"": 62, ".": 10, "-": 12, ".-": 10, "=": 6, ",": 2, ".=": 1, ",-": 1})
    return thousands + last_group + suffix


def generate_expression(rng: np.random.Generator) -> str:
    terms = [generate_number(rng) for _ in range(sample_choice(rng, {2: 5, 3: 3, 4: 3, 5: 2}))]
    for _ in range(sample_choice(rng, {0: 6, 1: 4, 2: 1})):
        open_index, close_index = sorted(rng.choice(len(terms), 2, replace=False))
        prefix = sample_choice(rng, {"(": 8, "-(": 1, "(-": 1, generate_digits(rng, 1) + "(": 1})
        terms[open_index] = prefix + terms[open_index]
        terms[close_index] += ")"
    text = terms[0] + "".join(sample_choice(rng, OPERATOR_WEIGHTS) + term for term in terms[1:])
    result_weights = {"": 5, "=": 1.5, "=" + generate_number(rng): 5, "=-" + generate_number(rng): 0.3}
    return text + sample_choice(rng, result_weights)


def generate_equation(rng: np.random.Generator) -> str:
    def generate_term() -> str:
        coefficient = sample_choice(rng, ["", generate_digits(rng, 1), generate_digits(rng, 2)])
        return coefficient + sample_choice(rng, "xxxyyzabcdn")

    terms = [generate_term() for _ in range(2)]
    operator = sample_choice(rng, "+-")
    return (
        f"{terms[0]}{operator}{sample_choice(rng, [terms[1], generate_number(rng)])}={generate_number(rng)}"
    )


def generate_date(rng: np.random.Generator) -> str:
    field_width = sample_choice(rng, [1, 2, 2])
    day, month = f"{rng.integers(1, 32):0{field_width}}", f"{rng.integers(1, 13):0{field_width}}"
    years = [str(rng.integers(1930, 2060)), f"20{rng.integers(10, 40)}", generate_digits(rng, 2)]
    year = sample_choice(rng, years)
    fields = sample_choice(rng, [[day, month, year], [month, day, year], [year, month, day], [day, month]])
    return sample_choice(rng, {"/": 5, ".": 1, "-": 1}).join(fields)


def generate_formatted_number(rng: np.random.Generator) -> str:
    """Return a time, a percentage, a telephone number, or a number in parentheses, a list or a column sum."""
    two_digits, three_digits, four_digits = (generate_digits(rng, digit_count) for digit_count in (2, 3, 4))
    text_weights = {
        f"{rng.integers(24):0{sample_choice(rng, [1, 2])}}:{two_digits}": 4,
        f"{generate_digits(rng, 2)}:{two_digits}:{generate_digits(rng, 2)}": 0.7,
        f"{generate_number(rng)}%": 4,
        f"{rng.integers(1, 10)}00": 3,
        f"({generate_number(rng)})": 3,
        f"{sample_choice(rng, '1112335789')}/{sample_choice(rng, '2234458')}": 1,
        f"({three_digits}) {generate_digits(rng, 3)}-{four_digits}": 1.5,
        f"{three_digits}-{generate_digits(rng, 3)}-{four_digits}": 0.7,
        f"+{two_digits} {three_digits} {four_digits}": 0.5,
        f"{generate_digits(rng, 1)}{sample_choice(rng, ')).')} {generate_number(rng)}": 2,
        f"{sample_choice(rng, '++-×=')}{generate_number(rng)}": 2,
    }
    return sample_choice(rng, text_weights)


def generate_quantity(rng: np.random.Generator) -> str:
    """Return a number with a unit, a currency symbol, superscript cents or an exponent."""
    superscript = "".join(sample_choice(rng, SUPERSCRIPT_DIGITS) for _ in range(2))
    with_unit = generate_number(rng) + sample_choice(rng, {"": 4, " ": 1}) + sample_choice(rng, UNIT_WEIGHTS)
    with_grams = generate_number(rng) + "g"
    with_currency = sample_choice(rng, "$$$€£¥#") + generate_number(rng)
    with_currency += sample_choice(rng, ["", "." + generate_digits(rng, 2)])
    with_cents = generate_digits(rng, int(rng.integers(1, 4))) + superscript
    with_exponent = generate_digits(rng, int(rng.integers(1, 3))) + superscript[0]
    with_exponent += sample_choice(rng, ["", "+" + generate_number(rng)])
    text_weights = {with_unit: 5, with_grams: 2, with_currency: 2, with_cents: 2.2, with_exponent: 1.3}
    return sample_choice(rng, text_weights)


def generate_word(rng: np.random.Generator) -> str:
    letters = [sample_choice(rng, WORD_LETTERS) for _ in range(rng.integers(1, 6))]
    letters += [sample_choice(rng, "aemnr")]
    pseudoword = "".join(rng.permutation(letters))
    text = sample_choice(rng, COMMON_WORDS.split()) if rng.random() < 0.25 else pseudoword
    return sample_choice(rng, [text, text, text.capitalize(), text.capitalize(), text.upper()])


def generate_phrase(rng: np.random.Generator) -> str:
    templates = ["{0}", "{0} {2}", "{0} {2}", "{0}: {2}", "{2} {0}", "{0} {1}", "{0} {1} {2}"]
    return sample_choice(rng, templates).format(generate_word(rng), generate_word(rng), generate_number(rng))


def generate_digits_with_outlier(rng: np.random.Generator) -> str:
    text = generate_digits(rng, int(rng.integers(1, 7)))
    index = rng.integers(len(text) + 1)
    outlier = sample_choice(rng, {sample_choice(rng, OUTLIER_CHARACTERS): 8, "!": 1, "^": 1})
    return text[:index] + outlier + text[index:]


GENERATOR_WEIGHTS = {
    generate_long_number: 13,
    generate_amount: 22,
    generate_signed_numbers: 10,
    generate_expression: 24,
    generate_equation: 1.5,
    generate_date: 6,
    generate_formatted_number: 11,
    generate_quantity: 10,
    generate_phrase: 5,
    generate_digits_with_outlier: 3,
}


def _generate_fragment(rng: np.random.Generator, max_length: int) -> str:
    """Return one generator's text of at most ``max_length`` characters, by rejection sampling."""
    while True:
        generator = sample_choice(rng, GENERATOR_WEIGHTS)
        text = generator(rng)
        if len(text) <= max_length:
            return text


def generate_text(rng: np.random.Generator, max_length: int) -> str:
    """Return a text of ``max_length / 2`` to ``max_length`` characters."""
    if max_length == 1:
        text_weights = {
            generate_digits(rng, 1): 88,
            sample_choice(rng, OUTLIER_CHARACTERS): 4,
            "!": 9,
            "^": 1,
        }
        return sample_choice(rng, text_weights)
    text = _generate_fragment(rng, max_length)
    while len(text) < max_length / 2:
        text += " " + _generate_fragment(rng, max_length - len(text) - 1)
    return text
