"""Pen paths. A path is an N×2 array of (x, y) points, with y downwards, and a digit's height is 1."""

from functools import cache
from itertools import pairwise

from helpers.data import load_mnist

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from scipy.interpolate import CubicSpline
from skimage.morphology import skeletonize

PenPath = np.ndarray

POINTS_PER_UNIT_LENGTH = 70  # dense enough that a rendered stroke has no gaps


@cache
def _compute_spline_basis(control_point_count: int) -> np.ndarray:
    """Return the matrix that maps control points to samples of the cubic spline through them."""
    sample_count = 130 if control_point_count == 2 else 60 * control_point_count
    t = np.linspace(0, control_point_count - 1, sample_count)
    return CubicSpline(range(control_point_count), np.eye(control_point_count), bc_type="natural")(t)


def interpolate_spline(control_points: ArrayLike) -> PenPath:
    control_points = np.asarray(control_points)
    return _compute_spline_basis(len(control_points)) @ control_points


def interpolate_polyline(*vertices: tuple[float, float], jitter: np.ndarray | float = 0.0) -> PenPath:
    segments = []
    for start, end in pairwise(np.array(vertices) + jitter):
        point_count = int(POINTS_PER_UNIT_LENGTH * np.hypot(*(end - start))) + 2
        segments.append(np.linspace(start, end, point_count))
    return np.concatenate(segments).astype(np.float32)


def normalize_path(points: np.ndarray) -> PenPath:
    """Translate and scale ``points`` so that their bounding box starts at (0, 0) and has height 1."""
    return ((points - points.min(axis=0)) / max(np.ptp(points[:, 1]), 1e-3)).astype(np.float32)


def estimate_slant(points: PenPath) -> float:
    """Return the least-squares slant of ``points``: the shift to the right per unit of height."""
    x, y = (points - points.mean(axis=0)).T
    return float(-(x @ y) / (y @ y))


def shear_path(points: PenPath, slant: float) -> PenPath:
    """Shear ``points`` to the right by ``slant`` per unit of height."""
    return points @ np.array([[1, 0], [-slant, 1]], np.float32)


def sample_pen_path(template: str, rng: np.random.Generator, width: float, speed: float = 0.0) -> PenPath:
    """Sample a path from a stroke template. A higher ``speed`` adds jitter, rounded corners and end hooks."""
    artifact_probability = 0.3 * speed  # that a corner is rounded, or that an end gets a hook
    curves = []
    for stroke in template.split("|"):
        tokens = stroke.split()
        points = np.array([[int(token[0]), int(token[1])] for token in tokens], float)
        points += rng.normal(0, 0.35 + 0.25 * speed, points.shape)
        corner_indices = [
            index
            for index, token in enumerate(tokens)
            if "!" in token and rng.random() > artifact_probability
        ]
        segments = [points[start : end + 1] for start, end in pairwise([0, *corner_indices, len(tokens) - 1])]
        hooked_endpoints = [point for point in points[[0, -1]] if rng.random() < artifact_probability]
        segments += [np.array([point, point + rng.normal(0, 1, 2)]) for point in hooked_endpoints]
        curves += [interpolate_spline(segment * [width, 1] / 9) for segment in segments]
    return normalize_path(np.concatenate(curves))


def _compute_ink_mask(image: np.ndarray) -> np.ndarray:
    return np.asarray(Image.fromarray(image).resize((84, 84), Image.Resampling.BICUBIC)) > 110


@cache
def load_digit_images(digit: str) -> np.ndarray:
    """Return MNIST's training images of ``digit``."""
    images, labels = load_mnist().train
    return images[labels == int(digit)]


@cache
def get_mnist_skeleton(digit: str, index: int) -> PenPath:
    """Return the skeleton of one MNIST training image of ``digit``."""
    ink_mask = _compute_ink_mask(load_digit_images(digit)[index])
    return normalize_path(np.argwhere(skeletonize(ink_mask))[:, ::-1])


def get_mnist_ink_points(digit: str, index: int) -> PenPath:
    """Return every ink pixel of one MNIST training image of ``digit``, which preserves its stroke width."""
    return normalize_path(np.argwhere(_compute_ink_mask(load_digit_images(digit)[index]))[:, ::-1])
