"""Backgrounds and distractors that can cause false positives: photos, textures, ruling and specks."""

import math
from functools import cache

from tools.models.synthetic.pen_paths import interpolate_spline
from tools.models.synthetic.sampling import sample_choice, sample_log_uniform

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from skimage import data
from sklearn.datasets import load_sample_images

# scikit-image's coffee and moon are held out for the tests.
PHOTO_NAMES = ["astronaut", "brick", "camera", "cell", "chelsea", "clock", "coins", "grass", "gravel"]
PHOTO_NAMES += ["hubble_deep_field", "immunohistochemistry", "retina", "rocket"]


def generate_smooth_noise(
    rng: np.random.Generator, shape: tuple[int, int], scale_pixels: float
) -> np.ndarray:
    """Return noise of about unit variance, with a correlation length of ``scale_pixels``."""
    grid_shape = int(shape[0] / scale_pixels) + 2, int(shape[1] / scale_pixels) + 2
    noise_grid = rng.standard_normal(grid_shape, np.float32)
    return np.asarray(Image.fromarray(noise_grid).resize(shape[::-1], Image.Resampling.BICUBIC))


@cache
def _load_photos() -> list[Image.Image]:
    images = [getattr(data, name)() for name in PHOTO_NAMES] + load_sample_images().images
    return [Image.fromarray(image).convert("L") for image in [*images, data.stereo_motorcycle()[0]]]


def sample_photo_crop(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """Return a random crop of a photo that contains no text."""
    photo = _load_photos()[rng.integers(len(_load_photos()))].transpose(Image.Transpose(int(rng.integers(7))))
    crop_size = np.array(shape[::-1]) * min(photo.size) / max(shape) * sample_log_uniform(rng, 0.08, 0.99)
    top_left = rng.uniform(0, np.array(photo.size) - crop_size)
    crop = photo.resize(shape[::-1], box=(*top_left, *(top_left + crop_size)))
    return np.asarray(crop, np.float32) / 255


def generate_texture(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """Return a texture of about unit variance: wood, cloth, rough paper or a wiped blackboard."""
    fractal_noise = sum(rng.random() * generate_smooth_noise(rng, shape, scale) for scale in (1.5, 3, 7, 20))
    match sample_choice(rng, ["wood", "swirls", "fibres", "rough"]):
        case "wood":
            canvas_size = 2 * max(shape)
            noise_shape = canvas_size, max(2, int(canvas_size / rng.uniform(1, 15)))
            noise = generate_smooth_noise(rng, noise_shape, rng.uniform(2, 9))
            stretched_noise = Image.fromarray(noise).resize((canvas_size, canvas_size))
            rotated_noise = stretched_noise.rotate(rng.uniform(0, 180), Image.Resampling.BILINEAR)
            wood_grain = np.asarray(rotated_noise)[canvas_size // 4 :, canvas_size // 4 :]
            return wood_grain[: shape[0], : shape[1]] + 0.4 * fractal_noise
        case "swirls":
            phase = rng.uniform(2, 9) * generate_smooth_noise(rng, shape, rng.uniform(20, 70))
            return np.sin(phase) + 0.6 * fractal_noise
        case "fibres":
            fibres = Image.new("F", shape[::-1])
            for _ in range(int(sample_log_uniform(rng, 0.001, 0.02) * shape[0] * shape[1])):
                control_points = rng.uniform(0, shape[::-1]) + rng.normal(0, rng.uniform(1, 6), (3, 2))
                polyline = interpolate_spline(control_points)[::12].ravel().tolist()
                ImageDraw.Draw(fibres).line(polyline, rng.normal(0, 1.3))
            return ndimage.gaussian_filter(np.asarray(fibres), rng.uniform(0.4, 1)) * 2 + 0.6 * fractal_noise
    return np.sinh(np.clip(fractal_noise, -2, 2))


def generate_overlapping_shapes(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    """Return filled shapes that occlude one another, like leaves, petals, icons or a chart."""
    uniform = rng.uniform
    supersampled_size = 2 * np.array(shape[::-1])
    image = Image.new("L", tuple(supersampled_size), int(uniform(0, 256)))
    draw = ImageDraw.Draw(image)
    median_size = sample_log_uniform(rng, 5, 50)
    shape_type = sample_choice(rng, {"leaves": 5, "polygons": 2, "bars": 2})
    for _ in range(int(sample_log_uniform(rng, 3, 150))):
        center = uniform(0, supersampled_size)
        size = median_size * sample_log_uniform(rng, 0.4, 2.5)
        grey_level = int(uniform(0, 256))
        if shape_type == "bars":
            half_size = size * np.array([sample_log_uniform(rng, 0.25, 2), sample_log_uniform(rng, 0.25, 2)])
            draw.rectangle([*(center - half_size), *(center + half_size)], grey_level)
            continue
        vertices = center + size * rng.normal(0, 0.7, (int(rng.integers(3, 6)), 2))
        outline = interpolate_spline([*vertices, vertices[0]])[::10] if shape_type == "leaves" else vertices
        draw.polygon(outline.ravel().tolist(), grey_level)
    pixels = np.asarray(image.reduce(2), np.float32) / 255
    return ndimage.gaussian_filter(pixels, uniform(0, 1.2)) + uniform(0, 0.06) * generate_texture(rng, shape)


def generate_paper_pattern(
    rng: np.random.Generator, shape: tuple[int, int], digit_height: float, skew: float
) -> np.ndarray:
    """Return preprinted ruling, a grid or a cheque's security pattern, on a scale where ink is 1."""
    uniform = rng.uniform
    y, x = np.ogrid[: shape[0], : shape[1]]
    y, x = y.astype(np.float32), x.astype(np.float32)
    pattern = np.zeros(shape, np.float32)

    def render_ruling(angle: float, spacing: float, thickness: float, amplitude: float = 0.0) -> np.ndarray:
        waves = amplitude * np.sin(x / uniform(0.3 * digit_height, 3 * digit_height) + uniform(0, 6))
        phase = y * (math.cos(angle) / spacing) + (waves - x * math.sin(angle)) / spacing + uniform(0, 1)
        return np.clip(thickness + 0.5 - spacing * np.abs(phase - np.round(phase)), 0, 1)

    angle = skew + rng.normal(0, 0.06)
    spacing = digit_height * sample_log_uniform(rng, 0.35, 2.2)
    thickness = max(0.3, digit_height * uniform(0.005, 0.04))
    paper_type = sample_choice(rng, {"lined": 13, "squared": 13, "cheque": 24, "plain": 50})
    if paper_type == "lined":
        opacity = uniform(0.1, 0.7)
        pattern = opacity * render_ruling(
            angle + sample_choice(rng, {0: 4, np.pi / 2: 1}), spacing, thickness
        )
    elif paper_type == "squared":
        angle += sample_choice(rng, {0: 5, uniform(0, 1.5): 1})
        horizontal_rules = render_ruling(angle, spacing, thickness)
        vertical_rules = render_ruling(angle + np.pi / 2, spacing, thickness)
        pattern = uniform(0.1, 0.6) * np.maximum(horizontal_rules, vertical_rules)
    elif paper_type == "cheque":
        for _ in range(rng.integers(1, 4)):
            wave_angle = rng.normal(0, 0.6)
            wave_spacing = digit_height * uniform(0.08, 0.3) + 1.5
            wavy_lines = render_ruling(
                wave_angle,
                wave_spacing,
                thickness=uniform(0.1, 0.9),
                amplitude=uniform(0, 0.3 * digit_height),
            )
            pattern += uniform(0.05, 0.3) * wavy_lines
        if rng.random() < 0.7:
            opacity = uniform(0.3, 1)
            rule_spacing = digit_height * uniform(1.2, 2.5)
            pattern += opacity * render_ruling(angle, rule_spacing, digit_height * uniform(0.01, 0.035))
    return pattern


def generate_distractors(rng: np.random.Generator, shape: tuple[int, int], digit_height: float) -> np.ndarray:
    """Return specks, and at random a long dark object such as a pen."""
    image = Image.new("L", shape[::-1])
    draw = ImageDraw.Draw(image)
    uniform = rng.uniform
    for _ in range(sample_choice(rng, {0: 6, 3: 3, 12: 1})):
        draw.circle(uniform(0, shape[::-1]).tolist(), uniform(0.2, 0.7), int(uniform(20, 110)))
    if rng.random() < 0.25:  # the edge of an object that extends beyond the image
        stroke = interpolate_spline(uniform(-0.2, 1.2, (3, 2)) * shape[::-1])
        draw.line(stroke.ravel().tolist(), int(uniform(5, 35)), int(digit_height * uniform(0.03, 0.6)) + 1)
    return np.asarray(image, np.float32) / 255
