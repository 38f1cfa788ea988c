"""Synthetic test images of handwriting, rendered from pen paths."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.interpolate import make_interp_spline

# Each glyph is a list of strokes, each a spline through x, y, x, y... in a box 60 wide and 100 high.
GLYPH_STROKES = {
    "0": [[30, 0, 5, 25, 5, 75, 30, 100, 55, 75, 55, 25, 30, 0]],
    "1": [[36, 0, 24, 100]],
    "2": [[5, 20, 30, 0, 52, 22, 32, 65, 3, 98], [3, 98, 62, 96]],
    "3": [[6, 10, 32, 0, 50, 22, 22, 47], [22, 47, 55, 70, 34, 99, 3, 90]],
    "4": [[14, 0, 2, 60], [2, 60, 62, 58], [48, 5, 44, 100]],
    "5": [[12, 2, 8, 42], [8, 42, 38, 42, 55, 70, 32, 99, 3, 90], [12, 2, 60, 0]],
    "6": [[46, 0, 14, 30, 5, 75, 30, 100, 55, 75, 34, 53, 7, 70]],
    "7": [[0, 3, 60, 1], [60, 1, 22, 100]],
    "8": [[30, 0, 8, 20, 30, 48, 54, 78, 30, 100, 6, 78, 30, 48, 52, 20, 30, 0]],
    "9": [[53, 16, 30, 0, 5, 24, 26, 47, 53, 20], [53, 16, 46, 100]],
    "5 with detached bar": [[12, 6, 8, 42], [8, 42, 38, 42, 55, 70, 32, 99, 3, 90], [26, 2, 72, -4]],
    "4 with detached stem": [[10, 0, 2, 55], [2, 55, 40, 55], [54, 2, 50, 100]],
    "Ø": [[30, 0, 5, 25, 5, 75, 30, 100, 55, 75, 55, 25, 30, 0], [58, 2, 2, 98]],
    "R": [[5, 0, 5, 100], [5, 0, 45, 5, 52, 30, 5, 52], [15, 50, 58, 100]],
    "W": [[-10, 0, 10, 100], [10, 100, 30, 35], [30, 35, 50, 100], [50, 100, 70, 0]],
    "H": [[2, 0, 2, 100], [58, 0, 58, 100], [2, 50, 58, 50]],
    "+": [[0, 50, 60, 50], [30, 20, 30, 80]],
    ".": [[28, 95, 32, 98]],
    ",": [[34, 88, 32, 105, 22, 120]],
    "/": [[62, -8, -2, 108]],
    "-": [[10, 52, 55, 50]],
    "=": [[5, 38, 55, 36], [5, 66, 58, 64]],
    "×": [[8, 28, 52, 76], [52, 28, 8, 76]],
    "÷": [[0, 52, 60, 50], [29, 22, 31, 25], [29, 77, 31, 80]],
    "(": [[42, -12, 18, 50, 42, 112]],
    ")": [[18, -12, 42, 50, 18, 112]],
    ":": [[28, 30, 32, 33], [28, 82, 32, 85]],
    "%": [[58, 0, 2, 100], [10, 2, -2, 16, 10, 30, 22, 16, 10, 2], [50, 70, 38, 84, 50, 98, 62, 84, 50, 70]],
    "°": [[14, -8, 0, 7, 14, 22, 28, 7, 14, -8]],
    "$": [[52, 14, 28, 4, 8, 26, 30, 50, 52, 74, 30, 96, 5, 84], [32, -14, 28, 114]],
    "g": [[50, 46, 26, 38, 6, 68, 26, 98, 50, 70], [51, 40, 50, 110, 32, 150, 4, 136]],
    " ": [],
}
BACKGROUNDS = {
    "plain": {},
    "noisy": {"noise": 0.06},
    "lined": {"rule_spacing": 30},
    "lined, skewed": {"rule_spacing": 45, "skew_degrees": -10},
    "grid": {"rule_spacing": 30, "has_grid": True},
    "edge shadow": {"shadow": "edge"},
    "corner shadow": {"shadow": "corner"},
    "band shadow": {"shadow": "band"},
    "lined, edge shadow": {"rule_spacing": 30, "shadow": "edge"},
    "dark desk": {"desk_brightness": 0.2},
    "lined, desk": {"rule_spacing": 30, "desk_brightness": 0.45},
}


def render_digits(
    characters, size=(480, 360), height=120, pen_width=6, center=(0.5, 0.5), pitch=0.9, drop_per_glyph=0
):
    """Return ink in [0, 1]: a line of ``characters``, centered on ``center``, in fractions of ``size``.

    Each glyph is ``pitch`` heights to the right of the previous one, and ``drop_per_glyph`` heights lower.
    ``pen_width`` is the stroke width in pixels.
    """
    page = Image.new("L", (2 * size[0], 2 * size[1]))
    draw = ImageDraw.Draw(page)
    for index, character in enumerate(characters):
        top_left = np.multiply(center, size) + height * np.array(
            [pitch * (index - (len(characters) - 1) / 2) - 0.3, drop_per_glyph * index - 0.5]
        )
        for stroke in GLYPH_STROKES[character]:
            points = top_left + np.reshape(stroke, (-1, 2)) * height / 100
            spline = make_interp_spline(np.linspace(0, 1, len(points)), points, k=min(3, len(points) - 1))
            path = 2 * spline(np.linspace(0, 1, 60))
            draw.line(path.ravel().tolist(), 255, round(2 * pen_width))
            for point in path:
                draw.circle(tuple(point), pen_width - 0.5, 255)
    return np.asarray(page.reduce(2)) / 255


def render_drawing(ink):
    return Image.fromarray(np.rint(255 * (1 - ink)).astype(np.uint8))


def simulate_photo(
    ink,
    ink_contrast=0.7,
    rule_spacing=0,
    has_grid=False,
    skew_degrees=3,
    shadow=None,
    desk_brightness=None,
    noise=0.015,
    seed=0,
):
    """Return a greyscale image of ``ink`` on paper, with uneven illumination.

    ``rule_spacing`` is the distance between ruled lines in pixels, ``shadow`` is "edge", "corner" or "band",
    and ``desk_brightness`` adds a textured desk around the sheet.
    """
    rng = np.random.default_rng(seed)
    height, width = ink.shape
    y, x = np.indices(ink.shape) - np.array([height / 2, width / 2])[:, None, None]
    cos, sin = np.cos(np.radians(skew_degrees)), np.sin(np.radians(skew_degrees))
    u, v = cos * x + sin * y, cos * y - sin * x
    v = v * (1 + 0.1 * x / width) + 0.02 * x**2 / width  # perspective, and page curvature
    page = 0.9 * (1 - ink_contrast * ink)
    for coordinate in [v, u][: bool(rule_spacing) + has_grid]:
        rule_distances = abs((coordinate + 0.2 * rule_spacing) % rule_spacing - rule_spacing / 2)
        page *= 1 - 0.25 * np.clip(1.3 - rule_distances, 0, 1)
    if desk_brightness is not None:
        texture = ndimage.gaussian_filter(rng.normal(size=ink.shape), (1.5, 12))
        is_on_sheet = (abs(u) < 0.38 * width) & (abs(v) < 0.4 * height)
        page = np.where(is_on_sheet, page, desk_brightness + 0.03 * texture / texture.std())
    if shadow:
        diagonal = (x + 0.6 * y) / width
        signed_distances = {"edge": diagonal, "corner": diagonal - 0.5, "band": 0.12 - abs(diagonal - 0.1)}
        page *= 1 - 0.5 * np.clip(0.5 + 25 * signed_distances[shadow], 0, 1)
    page = page * (1 - 0.2 * (x / width + 0.5) ** 2) + rng.normal(0, noise, ink.shape)
    return Image.fromarray((255 * page.clip(0, 1)).astype(np.uint8))
