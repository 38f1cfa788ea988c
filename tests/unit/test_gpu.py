"""Tests of GPU support that run without a GPU."""

import os
import subprocess
import sys

from helpers.models import CNN, compact_cnn, strided_cnn
from helpers.training import FusedAdam, make_step
from helpers.training.sprint import make_multi_step
from tools import gpu_trial, try_gpu

import keras
import numpy as np
import pytest
import tensorflow as tf
from tensorflow.python.framework.kernels import get_registered_kernels_for_op

requires_gpu_kernels = pytest.mark.skipif(
    not tf.test.is_built_with_cuda(), reason="this build lists no GPU kernels"
)
IMAGES, LABELS = tf.zeros([8, 28, 28, 1]), tf.zeros([8], tf.int32)


def has_gpu_kernel(node):
    def satisfies_constraint(constraint):
        attribute = node.attr[constraint.name]
        return set(attribute.list.type or [attribute.type]) <= set(constraint.allowed_values.list.type)

    kernels = get_registered_kernels_for_op(node.op).kernel
    return any(
        kernel.device_type in {"GPU", "DEFAULT"}
        and not kernel.label
        and all(map(satisfies_constraint, kernel.constraint))
        for kernel in kernels
    )


def is_string_constant(node):
    """Match an Assert's message, which its GPU kernel reads from host memory."""
    return node.op == "Const" and node.attr["dtype"].type == tf.string.as_datatype_enum


def find_cpu_only_ops(function, *arguments):
    """Return the operations with no GPU kernel for their dtypes, including those in nested functions."""
    graph = function.get_concrete_function(*arguments).graph.as_graph_def()
    nodes = [
        *graph.node,
        *(node for graph_function in graph.library.function for node in graph_function.node_def),
    ]
    return {node.op for node in nodes if not has_gpu_kernel(node) and not is_string_constant(node)}


@requires_gpu_kernels
def test_find_cpu_only_ops_detects_unsupported_op_and_dtype():
    encode_in_loop = tf.function(lambda x: tf.map_fn(tf.image.encode_png, x, fn_output_signature=tf.string))
    assert "EncodePng" in find_cpu_only_ops(encode_in_loop, tf.cast(IMAGES, tf.uint8))
    max_pool = tf.function(lambda x: tf.nn.max_pool2d(x, 2, 2, "SAME"))
    assert find_cpu_only_ops(max_pool, IMAGES) == set()
    assert find_cpu_only_ops(max_pool, tf.cast(IMAGES, tf.int16)) == {"MaxPool"}


@requires_gpu_kernels
@pytest.mark.parametrize("optimizer_class", [FusedAdam, keras.optimizers.Adam, keras.optimizers.SGD])
@pytest.mark.parametrize("build_model", [CNN, lambda: compact_cnn(4)], ids=["classic", "compact"])
def test_make_step_has_no_cpu_only_ops(build_model, optimizer_class):
    step = make_step(build_model(), optimizer_class(), smoothing=0.1, white=1)
    assert find_cpu_only_ops(tf.function(step, autograph=False), IMAGES, LABELS) == set()


@requires_gpu_kernels
def test_make_multi_step_has_no_cpu_only_ops():
    multi_step = make_multi_step(strided_cnn(4, deep=True), batch_size=8, distortion=0.1)
    assert find_cpu_only_ops(multi_step) == set()


@requires_gpu_kernels
def test_keras_train_step_has_no_cpu_only_ops():
    model = compact_cnn(4)
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True), metrics=["accuracy"])
    assert find_cpu_only_ops(tf.function(model.train_step), (IMAGES, LABELS)) == set()


@requires_gpu_kernels
def test_trial_step_has_no_cpu_only_ops():
    kernel = tf.Variable(tf.zeros([5, 5, 1, 8]))
    assert find_cpu_only_ops(tf.function(gpu_trial.run_training_step), kernel, IMAGES, tf.eye(8)) == set()


@pytest.fixture
def inject_xla_fault(monkeypatch):
    """Let the trial run on the CPU. Provide a function that scales its gradient by ``factor`` under XLA."""
    monkeypatch.setattr(tf.config, "set_soft_device_placement", lambda enabled: None)
    original_step = gpu_trial.run_training_step

    def scale_gradient(factor):
        def run_faulty_step(*arguments):
            return original_step(*arguments) * (factor if tf.__internal__.get_enclosing_xla_context() else 1)

        monkeypatch.setattr(gpu_trial, "run_training_step", run_faulty_step)

    return scale_gradient


def test_validate_device_accepts_correct_gradients(inject_xla_fault):
    gpu_trial.validate_device("CPU")


@pytest.mark.parametrize("factor", [0.0, 1.1, np.nan])
def test_validate_device_rejects_wrong_gradient_under_xla(inject_xla_fault, factor):
    inject_xla_fault(factor)
    with pytest.raises(SystemExit, match="differs from the CPU's"):
        gpu_trial.validate_device("CPU")


@pytest.fixture
def get_visible_gpus(tmp_path, monkeypatch):
    """Redirect ``FAILURE_MARKER``. Provide a function that returns a new kernel's CUDA_VISIBLE_DEVICES."""
    monkeypatch.setattr(try_gpu, "FAILURE_MARKER", tmp_path / try_gpu.FAILURE_MARKER.relative_to(sys.prefix))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    code = f"import os, sys; sys.prefix = {str(tmp_path)!a}; import helpers; "
    code += "print(os.environ['CUDA_VISIBLE_DEVICES'])"
    return lambda: subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def run_trial_with_code(monkeypatch, code):
    monkeypatch.setattr(try_gpu, "TRIAL_COMMAND", [sys.executable, "-c", code])
    try_gpu.main()


def test_trial_crash_prints_log_and_hides_gpu_until_trial_passes(get_visible_gpus, monkeypatch):
    assert get_visible_gpus() == "0"
    with pytest.raises(SystemExit, match=r"(?s)no kernel image.*will run on the CPU"):
        run_trial_with_code(
            monkeypatch, "import os; os.write(2, b'no kernel image is available'); os._exit(134)"
        )
    assert get_visible_gpus() == "-1"
    run_trial_with_code(monkeypatch, "pass")
    assert get_visible_gpus() == "0"


def test_interrupted_trial_hides_gpu(get_visible_gpus, monkeypatch):
    def raise_interrupt(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(subprocess, "run", raise_interrupt)
        try_gpu.main()
    assert get_visible_gpus() == "-1"


def test_trial_modules_do_not_import_helpers():
    """Importing helpers would hide the GPU after a failed trial."""
    code = "import sys, tools.try_gpu, tools.gpu_trial; sys.exit('helpers' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@requires_gpu_kernels
def test_trial_without_gpu_prints_tensorflow_log(get_visible_gpus, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "-1")
    assert os.environ["TF_CPP_MIN_LOG_LEVEL"] == "3"
    with pytest.raises(SystemExit, match=r"(?s)cuda\w*\.cc:\d+\].*TensorFlow sees no GPU"):
        try_gpu.main()
