"""Rendering a synthetic photo: text lines on paper, with distractors, shadows, blur and noise."""

from collections import defaultdict
from typing import NamedTuple

from tools.models.synthetic.backgrounds import (
    generate_distractors,
    generate_overlapping_shapes,
    generate_paper_pattern,
    generate_smooth_noise,
    generate_texture,
    sample_photo_crop,
)
from tools.models.synthetic.degradations import add_jpeg_artifacts, crop_to_points
from tools.models.synthetic.glyphs import Glyph
from tools.models.synthetic.sampling import sample_choice, sample_log_uniform

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

SUPERSAMPLING_FACTOR = 2  # antialiases the ink and the ruling
OUTLINE_RADIUS = 0.085  # half the width of an outlined stroke, in digit heights


class TextLine(NamedTuple):
    """Glyphs, and their transform to the scene: digit height and origin in pixels, and skew in radians."""

    glyphs: list[Glyph]
    digit_height: float
    origin: np.ndarray
    skew: float = 0.0
    is_outlined: bool = False

    def transform_points(self, points: np.ndarray) -> np.ndarray:
        """Map ``points`` from this line's coordinates to scene pixels."""
        cos, sin = np.cos(self.skew), np.sin(self.skew)
        return points @ (self.digit_height * np.array([[cos, sin], [-sin, cos]])) + self.origin

    @property
    def target_points(self) -> np.ndarray:
        """The points of the target glyphs, in scene pixels."""
        return self.transform_points(
            np.concatenate([glyph.points for glyph in self.glyphs if glyph.is_target])
        )

    def center_at(self, center: np.ndarray) -> TextLine:
        return self._replace(origin=self.origin + center - self.target_points.mean(axis=0))


def collect_text_points(lines: list[TextLine]) -> np.ndarray:
    """Return the points of every symbol in ``lines``, target or not, in scene pixels."""
    return np.concatenate(
        [line.transform_points(glyph.points) for line in lines for glyph in line.glyphs if glyph.symbol]
    )


def _compute_distance_transform(points: np.ndarray, shape: tuple[int, int], max_distance: int) -> np.ndarray:
    """Return each pixel's distance to the nearest point, up to ``max_distance``. SciPy's is 10× slower."""
    x, y = np.round(points).astype(int).T
    is_in_bounds = (x >= 0) & (x < shape[1]) & (y >= 0) & (y < shape[0])
    squared_distances = np.full(shape, max_distance**2, np.int16)
    squared_distances[y[is_in_bounds], x[is_in_bounds]] = 0
    for view in squared_distances, squared_distances.T:  # separable: a vertical pass, then a horizontal one
        source = view.copy(order="K")
        for offset in range(1, max_distance):
            np.minimum(view[offset:], source[:-offset] + offset**2, out=view[offset:])
            np.minimum(view[:-offset], source[offset:] + offset**2, out=view[:-offset])
    return np.sqrt(squared_distances, dtype=np.float32)


def render_ink(rng: np.random.Generator, shape: tuple[int, int], lines: list[TextLine]) -> np.ndarray:
    """Return each pixel's ink coverage, from 0 to 1. ``shape`` is in scene pixels."""
    supersampled_shape = SUPERSAMPLING_FACTOR * shape[0], SUPERSAMPLING_FACTOR * shape[1]
    ink: np.ndarray = np.zeros(supersampled_shape, np.float32)
    paths_by_pen = defaultdict(list)
    for line in lines:
        scale = SUPERSAMPLING_FACTOR * line.digit_height
        for glyph in line.glyphs:
            pen_radius = max(round(scale * glyph.pen_radius * 4) / 4, 0.5)
            outline_radius = scale * OUTLINE_RADIUS if line.is_outlined and glyph.symbol else 0
            path = SUPERSAMPLING_FACTOR * line.transform_points(glyph.points)
            paths_by_pen[pen_radius, outline_radius, glyph.opacity].append(path)
    digit_height = lines[0].digit_height
    pressure_variation = rng.uniform(0, 0.25)
    pressure_noise = generate_smooth_noise(rng, supersampled_shape, digit_height).clip(-2, 2)
    pressure = 1 + pressure_variation * pressure_noise
    for (pen_radius, outline_radius, opacity), paths in paths_by_pen.items():
        max_distance = int(1.5 * pen_radius + outline_radius + 1.6)
        distances = _compute_distance_transform(np.concatenate(paths), supersampled_shape, max_distance)
        if outline_radius:
            distances = np.abs(distances - outline_radius)
        np.maximum(ink, opacity * (pen_radius * pressure + 0.5 - distances).clip(0, 1), out=ink)
    ink = downsample_image(ink)
    fading_strength = rng.uniform(0, 0.22)
    fading_noise = generate_smooth_noise(rng, shape, max(1, digit_height * rng.uniform(0.1, 0.5)))
    ink = ink * np.clip(1 - fading_strength * np.abs(fading_noise), 0.25, 1)
    if rng.random() < 0.08:  # part of the text is in pencil
        is_faint_column = (np.arange(shape[1]) > rng.uniform(0, shape[1])) ^ (rng.random() < 0.5)
        ink[:, is_faint_column] *= rng.uniform(0.25, 0.7)
    return ink


def generate_sheet_mask(
    rng: np.random.Generator, shape: tuple[int, int], lines: list[TextLine]
) -> np.ndarray:
    """Return a mask that is 1 on a sheet of paper that contains ``lines``, and 0 on the desk."""
    angle = lines[0].skew + rng.normal(0, 0.03)
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    points = collect_text_points(lines) @ rotation.T
    margins = lines[0].digit_height * np.exp(rng.uniform(np.log(0.15), np.log(3), (2, 2)))
    (left, top), (right, bottom) = points.min(axis=0) - margins[0], points.max(axis=0) + margins[1]
    mask = Image.new("F", (SUPERSAMPLING_FACTOR * shape[1], SUPERSAMPLING_FACTOR * shape[0]))
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) @ rotation
    ImageDraw.Draw(mask).polygon((SUPERSAMPLING_FACTOR * corners).ravel().tolist(), 1)
    return np.asarray(mask.reduce(SUPERSAMPLING_FACTOR))


def downsample_image(pixels: np.ndarray) -> np.ndarray:
    """Reduce a supersampled image to scene pixels."""
    return np.asarray(Image.fromarray(pixels.astype(np.float32, copy=False)).reduce(SUPERSAMPLING_FACTOR))


def _composite_on_desk(rng: np.random.Generator, page: np.ndarray, lines: list[TextLine]) -> np.ndarray:
    shape = page.shape
    texture = sample_photo_crop(rng, shape) if rng.random() < 0.5 else 0.2 * generate_texture(rng, shape)
    texture_contrast = sample_choice(rng, {0: 1, rng.uniform(0, 0.6): 2})
    desk = rng.uniform(0.05, 0.9) * (0.6 + texture_contrast * texture)
    return desk + generate_sheet_mask(rng, shape, lines) * (page - desk)


def _generate_shadow_mask(
    rng: np.random.Generator, shape: tuple[int, int], digit_height: float
) -> np.ndarray:
    """Return a mask that is 1 in shadow: a soft-edged region as from a hand, or a band as from a pen."""
    if rng.random() < 0.6:
        noise = generate_smooth_noise(rng, shape, digit_height * rng.uniform(3, 8))
        return np.clip(noise * sample_log_uniform(rng, 0.5, 6), 0, 1)
    y, x = np.indices(shape) - rng.uniform(0, shape).reshape(2, 1, 1)
    angle = rng.uniform(0, np.pi)
    centerline_distances = np.abs(x * np.cos(angle) + y * np.sin(angle))
    half_width = digit_height * sample_log_uniform(rng, 0.5, 4)
    edge_width = digit_height * sample_log_uniform(rng, 0.08, 0.8)
    return np.clip((half_width - centerline_distances) / edge_width + 0.5, 0, 1)


def render_scene(rng: np.random.Generator, shape: tuple[int, int], lines: list[TextLine]) -> np.ndarray:
    """Return a greyscale image of ``lines``, dark on light, with floats from 0 to 1."""
    uniform = rng.uniform
    digit_height = lines[0].digit_height if lines else sample_log_uniform(rng, 6, 60)
    skew = lines[0].skew if lines else 0
    ink = render_ink(rng, shape, lines) if lines else np.zeros(shape, np.float32)
    # A hairline is faint after downsampling, and every distractor must be fainter than the ink.
    ink_level = float(np.clip(np.quantile(ink[ink > 0.05], 0.8), 0.4, 1)) if ink.max() > 0.05 else 1.0
    attenuation = sample_log_uniform(rng, 0.15, 1) if ink_level < 0.7 else 1.0
    if lines and rng.random() < 0.17:  # a digital drawing, with no camera effects
        contrast = attenuation * uniform(0.4, 1)
        return 1 - contrast * ndimage.gaussian_filter(ink, sample_choice(rng, [0, uniform(0.3, 0.7)]))

    contrast = attenuation * uniform(0.2, 0.95)
    supersampled_shape = SUPERSAMPLING_FACTOR * shape[0], SUPERSAMPLING_FACTOR * shape[1]
    pattern = generate_paper_pattern(rng, supersampled_shape, SUPERSAMPLING_FACTOR * digit_height, skew)
    distractors = generate_distractors(rng, shape, digit_height)
    clutter = ink_level * np.minimum(downsample_image(pattern) + distractors, 1)
    paper_grain = ink_level * uniform(0, 0.04) * generate_smooth_noise(rng, shape, uniform(1.5, 4))
    coverage = ink + clutter - ink * clutter + paper_grain
    page = uniform(0.55, 1) * np.clip(1 - contrast * coverage, 0.02, 1.2)
    if lines and contrast * ink_level > 0.14 and rng.random() < 0.2:  # a sheet's edge would mask fainter ink
        page = _composite_on_desk(rng, page, lines)

    illumination = 1 + uniform(0, 0.15) * contrast * generate_smooth_noise(rng, shape, 4 * digit_height)
    page = page * illumination
    if rng.random() < 0.22:
        page *= 1 - min(uniform(0.1, 0.55), 2.5 * contrast) * _generate_shadow_mask(rng, shape, digit_height)
    blur_sigma = min(sample_choice(rng, [0.2, 0.5, uniform(0.5, 1)]), digit_height / 16)
    page = ndimage.gaussian_filter(page, blur_sigma)
    is_textured = rng.random() < 0.2
    noise = generate_texture(rng, shape) if is_textured else 0.6 * rng.standard_normal(shape, np.float32)
    return np.clip(page + noise * uniform(0, 0.04) * contrast * ink_level, 0, 1).astype(np.float32)


def generate_textless_image(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """Return a negative example: an image that contains no text."""
    match sample_choice(rng, {"photo": 3, "shapes": 3, "texture": 2, "paper": 2.5}):
        case "photo":
            pixels = sample_photo_crop(rng, shape)
        case "shapes":
            pixels = generate_overlapping_shapes(rng, shape)
        case "texture":
            pixels = 0.5 + sample_log_uniform(rng, 0.002, 0.12) * generate_texture(rng, shape)
        case _:
            pixels = render_scene(rng, shape, [])
    if rng.random() < 0.3:
        pixels = add_jpeg_artifacts(rng, pixels)
    if rng.random() < 0.3:
        height, width = shape
        top_left = rng.uniform([-20, -20], [width / 2, height / 3])
        bottom_right = rng.uniform([width / 2, height / 2], [width, height])
        pixels = crop_to_points(rng, pixels, np.array([top_left, bottom_right]))
    return pixels if rng.random() < 0.6 else 1 - pixels
