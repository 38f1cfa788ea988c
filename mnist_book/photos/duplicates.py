"""Finding the copies of a photo, also after resizing and recompression."""

from typing import NamedTuple

import imagehash
import numpy as np
from PIL import Image
from scipy.cluster.hierarchy import DisjointSet

# Saving a photo at a third of its size and JPEG quality 30 changes up to 10 of the hash's 64 bits, and a
# thumbnail pixel by up to 38 of 255. Distinct photos with similar hashes differ in some pixel by over 55.
MAX_HASH_DISTANCE = 16
MAX_THUMBNAIL_DIFFERENCE = 40
HASH_INPUT_SIZE = 32
THUMBNAIL_SIZE = 16


class Fingerprint(NamedTuple):
    """The hash finds candidates. It ignores colour and small objects, so the thumbnails confirm them."""

    perceptual_hash: int
    thumbnail: np.ndarray


def compute_fingerprint(image: Image.Image) -> Fingerprint:
    hash_input = image.resize((HASH_INPUT_SIZE, HASH_INPUT_SIZE), Image.Resampling.LANCZOS, reducing_gap=3)
    thumbnail = hash_input.resize((THUMBNAIL_SIZE, THUMBNAIL_SIZE), Image.Resampling.LANCZOS)
    return Fingerprint(int(str(imagehash.phash(hash_input)), 16), np.array(thumbnail, np.int16).ravel())


def group_duplicates(fingerprints: list[Fingerprint], max_difference: int) -> list[list[int]]:
    """Return the sorted indices of each distinct photo's copies. A unique photo is a group of one."""
    hashes = np.array([fingerprint.perceptual_hash for fingerprint in fingerprints], np.uint64)
    thumbnails = np.array([fingerprint.thumbnail for fingerprint in fingerprints])
    groups = DisjointSet(range(len(fingerprints)))
    for index in range(len(fingerprints)):
        candidates = np.flatnonzero(np.bitwise_count(hashes[:index] ^ hashes[index]) <= MAX_HASH_DISTANCE)
        differences = np.abs(thumbnails[candidates] - thumbnails[index]).max(axis=1)
        for duplicate_index in candidates[differences <= max_difference].tolist():
            groups.merge(index, duplicate_index)
    return sorted(sorted(group) for group in groups.subsets())
