"""Degradations of a greyscale image: cropping, low resolution, compression, broken strokes and defocus."""

import io

from tools.models.synthetic.backgrounds import generate_smooth_noise
from tools.models.synthetic.sampling import sample_choice

import numpy as np
from PIL import Image
from scipy import ndimage


def crop_to_points(rng: np.random.Generator, pixels: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Keep the bounding box of ``points`` plus a random margin, and set all other pixels to NaN."""
    max_margin = sample_choice(rng, [2, 6, 14, 24])
    left, top = np.maximum(points.min(axis=0) - rng.uniform(-0.5, max_margin, 2), 0).astype(int)
    right, bottom = np.maximum(np.ceil(points.max(axis=0) + rng.uniform(0, max_margin, 2)), 0).astype(int)
    cropped_pixels = np.full_like(pixels, np.nan)
    cropped_pixels[top:bottom, left:right] = pixels[top:bottom, left:right]
    return cropped_pixels


def reduce_resolution(pixels: np.ndarray, scale: float) -> np.ndarray:
    """Downsample ``pixels`` by ``scale``, and upsample the result to the original size."""
    image = Image.fromarray(pixels.astype(np.float32))
    downsampled_image = image.resize((round(image.width * scale), round(image.height * scale)))
    return np.asarray(downsampled_image.resize(image.size, Image.Resampling.BILINEAR))


def add_jpeg_artifacts(rng: np.random.Generator, pixels: np.ndarray) -> np.ndarray:
    """Encode ``pixels`` as a JPEG of random quality, and decode it."""
    buffer = io.BytesIO()
    image = Image.fromarray(np.uint8(255 * pixels.clip(0, 1)))
    image.save(buffer, "JPEG", quality=int(rng.integers(40, 95)))
    return np.asarray(Image.open(buffer), np.float32) / 255


def fragment_strokes(rng: np.random.Generator, pixels: np.ndarray) -> np.ndarray:
    """Break strokes up, as chalk or a photocopier does. The fragments resemble very small print."""
    ink = np.median(pixels) - pixels
    noise = generate_smooth_noise(rng, pixels.shape, rng.uniform(1.5, 5))
    opacity = noise * rng.uniform(0.3, 1.5) + rng.uniform(0.2, 1)
    return pixels + ink.clip(0) * (1 - opacity.clip(0, 1))


def add_defocus_blur(rng: np.random.Generator, pixels: np.ndarray, digit_height: float) -> np.ndarray:
    """Blur ``pixels`` in proportion to ``digit_height``, and add noise."""
    pixels = ndimage.gaussian_filter(pixels, digit_height * rng.uniform(0.04, 0.095, 2))
    return pixels + rng.uniform(0, 0.02) * np.ptp(pixels) * generate_smooth_noise(rng, pixels.shape, 2)
