"""Code that the chapters share.

Import it before TensorFlow, which reads the environment variables below only at start-up.
A variable that is already set takes precedence, unless the GPU has failed the test of ``make cuda``.
"""

import os
import platform
import sys
from pathlib import Path

from helpers.log_filters import install_log_filters
from helpers.paths import move_temporary_files

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# On a GPU: true float32 arithmetic, and memory allocated on demand, so that a second notebook can run.
os.environ.setdefault("NVIDIA_TF32_OVERRIDE", "0")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
if platform.machine() in {"x86_64", "AMD64"}:
    # TensorFlow leaves its faster oneDNN kernels off on many laptop processors.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
if Path(sys.prefix, "mnist-book-gpu-failed.txt").exists():
    # `make cuda` wrote that file. TensorFlow would select the GPU even though it cannot use it.
    os.environ["CUDA_VISIBLE_DEVICES"] = "-1"

install_log_filters()
move_temporary_files()
