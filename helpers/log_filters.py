"""Filters for platform-dependent warnings that need no action, and that would fail nbval."""

import logging
import re

IGNORED_PATTERNS = {  # keyed by logger name
    "tensorflow": [
        # The Windows build tells code that uses tf.compat.v1, Keras's too, to use tf.compat.v1.
        r"The name \S+ is deprecated\. Please use tf\.compat\.v1\.",
        # Keras traces once for each new model, so a few calls of predict or evaluate on new models suffice.
        r"calls to <function \w*Trainer\..* triggered tf\.function retracing",
    ],
    "matplotlib.font_manager": [
        # At the first figure on a computer that has many fonts.
        r"is building the font cache",
        # A fallback font may have no bold weight, as on macOS. The regular weight is used instead.
        r"Failed to find font weight",
    ],
}


def install_log_filters() -> None:
    """Drop the log records that match ``IGNORED_PATTERNS``. This imports neither library."""
    for logger_name in IGNORED_PATTERNS:
        logging.getLogger(logger_name).addFilter(_should_log)


def _should_log(record: logging.LogRecord) -> bool:
    message = record.getMessage()
    return not any(re.search(pattern, message) for pattern in IGNORED_PATTERNS[record.name])
