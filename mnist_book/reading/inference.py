"""Running the shipped detector and line recognizer on LiteRT, which starts much faster than TensorFlow."""

import multiprocessing
import os
import threading
from functools import cache
from pathlib import Path

from helpers.quiet import quietly

import numpy as np
from ai_edge_litert.interpreter import Interpreter

MODEL_DIRECTORY = Path(__file__).parent
THREAD_COUNT = min(os.process_cpu_count() or 1, 4)  # more threads give little speedup

_interpreter_lock = threading.Lock()  # an Interpreter is not thread-safe, as it owns its tensors


@cache
def _load_interpreter(model_name: str) -> Interpreter:
    is_worker_process = multiprocessing.parent_process() is not None
    with quietly():
        model_content = (MODEL_DIRECTORY / f"{model_name}.tflite").read_bytes()
        thread_count = 1 if is_worker_process else THREAD_COUNT
        interpreter = Interpreter(model_content=model_content, num_threads=thread_count)
        interpreter.allocate_tensors()
    return interpreter


def run_model(model_name: str, image: np.ndarray) -> np.ndarray:
    """Return the output maps for one 2-D ``image``. ``model_name`` is "detector" or "line-recognizer"."""
    with _interpreter_lock:
        interpreter = _load_interpreter(model_name)
        input_index = interpreter.get_input_details()[0]["index"]
        output_index = interpreter.get_output_details()[0]["index"]
        interpreter.resize_tensor_input(input_index, [1, *image.shape, 1])
        interpreter.allocate_tensors()
        interpreter.set_tensor(input_index, image.astype(np.float32, copy=False)[np.newaxis, ..., np.newaxis])
        interpreter.invoke()
        return interpreter.get_tensor(output_index)[0]
