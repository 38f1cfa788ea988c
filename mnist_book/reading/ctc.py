"""CTC decoding: from the line recognizer's probabilities, of shape (frames, classes), to texts."""

from collections import defaultdict
from operator import itemgetter

from mnist_book.reading.geometry import ALPHABET

import numpy as np

BLANK_INDEX = len(ALPHABET)
PRUNING_THRESHOLD = 0.001  # a class's minimum probability, and a path's relative to the best path
BEAM_WIDTH = 24


def decode_greedy(probabilities: np.ndarray) -> tuple[str, np.ndarray]:
    """Take each frame's argmax, merge repeats and drop blanks. Return the text and its frame indices."""
    path = probabilities.argmax(axis=1)
    frame_indices = np.flatnonzero((path != BLANK_INDEX) & (np.diff(path, prepend=BLANK_INDEX) != 0))
    return "".join(ALPHABET[label] for label in path[frame_indices]), frame_indices


def decode_beam_search(probabilities: np.ndarray) -> dict[str, float]:
    """Return the most probable texts, each with the summed probability of the paths that decode to it."""
    # Most frames are blank, and only the first of consecutive blank frames affects the result.
    is_blank = probabilities[:, :BLANK_INDEX].max(axis=1) < PRUNING_THRESHOLD
    is_after_blank = np.append(False, is_blank[:-1])[: len(probabilities)]

    # Paths with the same prefix and the same last label are merged, by adding their probabilities.
    beam = {("", BLANK_INDEX): 1.0}
    for frame in probabilities[~(is_blank & is_after_blank)].tolist():
        candidates: dict[tuple[str, int], float] = defaultdict(float)
        for label in [label for label, probability in enumerate(frame) if probability >= PRUNING_THRESHOLD]:
            for (prefix, last_label), prefix_probability in beam.items():
                extended_prefix = prefix if label in (BLANK_INDEX, last_label) else prefix + ALPHABET[label]
                candidates[extended_prefix, label] += prefix_probability * frame[label]
        top_candidates = sorted(candidates.items(), key=itemgetter(1), reverse=True)[:BEAM_WIDTH]
        _, max_probability = top_candidates[0]
        min_probability = PRUNING_THRESHOLD * max_probability
        beam = {path: probability for path, probability in top_candidates if probability > min_probability}

    text_probabilities: dict[str, float] = defaultdict(float)
    for (prefix, _), probability in beam.items():
        text_probabilities[prefix] += probability
    return text_probabilities
