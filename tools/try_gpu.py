"""Run ``tools.gpu_trial``, and disable the GPU for the book unless it succeeds.

The trial runs in a subprocess, since TensorFlow may crash on an unsupported device.
Neither process imports ``helpers``, which would hide the GPU and silence TensorFlow's log.
"""

import os
import subprocess
import sys
from pathlib import Path

from tools import ROOT

FAILURE_MARKER = Path(sys.prefix, "mnist-book-gpu-failed.txt")  # while it exists, helpers hides every GPU
TRIAL_COMMAND = [sys.executable, "-m", "tools.gpu_trial"]
TRIAL_ENVIRONMENT = {
    "TF_CPP_MIN_LOG_LEVEL": "0",
    "TF_CPP_VMODULE": "dso_loader=1",  # logs each NVIDIA library that fails to load
    "TF_FORCE_GPU_ALLOW_GROWTH": "true",  # a running kernel may hold some of the GPU's memory
}


def main() -> None:
    FAILURE_MARKER.write_bytes(b"The trial did not finish.\n")  # written first, in case of an interrupt
    print("Trying the GPU ...", flush=True)
    result = subprocess.run(
        TRIAL_COMMAND,
        cwd=ROOT,
        env=os.environ | TRIAL_ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if result.returncode == 0:
        FAILURE_MARKER.unlink()
        print("The GPU took a training step, with XLA and without. Restart any open notebook to use it.")
        return
    FAILURE_MARKER.write_bytes(result.stdout)
    sys.exit(
        f"{result.stdout.decode(errors='replace')}\n"
        "The GPU failed its trial, so the book will run on the CPU. TensorFlow's log is above, and in\n"
        f"{FAILURE_MARKER}\n"
        "Once you have fixed the cause, run this again."
    )


if __name__ == "__main__":
    main()
