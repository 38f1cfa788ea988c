"""Local contrast normalization, the only preprocessing between a greyscale image and either model."""

import numpy as np
from scipy.ndimage import uniform_filter

# Both window sizes assume a digit height of about 20 pixels.
MEAN_WINDOW_PIXELS = 15  # each pixel is subtracted from the mean of this window
RMS_WINDOW_PIXELS = 33  # and that difference is divided by its root mean square in this one
CONTRAST_EPSILON = 1 / 255  # bounds the gain on a uniform background


def normalize_local_contrast(pixels: np.ndarray) -> np.ndarray:
    """Return how much darker each pixel is than the local mean, in units of the local RMS contrast.

    The result is nearly invariant to illumination. NaN denotes a pixel outside the image, and gives 0.
    """
    valid_mask = np.isfinite(pixels)
    is_all_valid = valid_mask.all()

    def compute_local_mean(values: np.ndarray, window_size: int) -> np.ndarray:
        if is_all_valid:
            return uniform_filter(values, window_size)
        valid_fraction = uniform_filter(valid_mask.astype(np.float32), window_size)
        zero_filled_mean = uniform_filter(np.where(valid_mask, values, 0), window_size)
        return zero_filled_mean / np.maximum(valid_fraction, 0.5 / window_size**2)

    contrast = np.where(valid_mask, compute_local_mean(pixels, MEAN_WINDOW_PIXELS) - pixels, 0)
    mean_square = compute_local_mean(contrast**2, RMS_WINDOW_PIXELS)
    local_rms = np.sqrt(np.abs(mean_square))  # rounding error can make mean_square negative
    return np.arcsinh(contrast / (local_rms + CONTRAST_EPSILON))  # compresses large values only
