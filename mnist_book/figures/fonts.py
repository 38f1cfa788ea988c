"""Whether a reader's text can be drawn. Matplotlib draws a missing glyph as a box, and warns."""

import matplotlib.pyplot as plt
from matplotlib.font_manager import FontProperties, findfont, get_font


def can_draw_text(text: str) -> bool:
    fonts = [get_font(findfont(FontProperties(family=[family]))) for family in plt.rcParams["font.family"]]
    return all(any(font.get_char_index(ord(character)) for font in fonts) for character in text)
