"""Measure a process's peak memory."""

import sys


def get_peak_memory_gb() -> float:
    """Return this process's peak resident set size."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e9
    import resource  # unavailable on Windows

    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e9
