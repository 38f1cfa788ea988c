"""Adam in one pass over the weights."""

import keras
import tensorflow as tf


class FusedAdam(keras.optimizers.Optimizer):
    """The same updates as ``keras.optimizers.Adam``, from one TensorFlow operation.

    Keras writes the update as a dozen operations, and each reads every weight.
    With millions of weights, that is a noticeable part of a step.
    """

    BETA_1 = 0.9  # the fraction of the gradient's running mean that a step keeps
    BETA_2 = 0.999  # the same for the mean of its square
    EPSILON = 1e-7  # prevents a division by zero

    def __init__(self, learning_rate: float = 1e-3) -> None:
        if isinstance(learning_rate, int):  # Keras takes a float or a schedule, but no integer
            learning_rate = float(learning_rate)
        super().__init__(learning_rate)

    def build(self, variables: list[tf.Variable]) -> None:
        super().build(variables)
        self.means, self.mean_squares = self.add_optimizer_variables(variables, ["mean", "square"])
        self.variable_indices = {}
        for index, variable in enumerate(variables):
            # Keras gives update_step the TensorFlow variable that a Keras variable wraps.
            backend_variable = variable.value if isinstance(variable, keras.Variable) else variable
            self.variable_indices[id(backend_variable)] = index

    def update_step(self, gradient: tf.Tensor, variable: tf.Variable, learning_rate: tf.Tensor) -> None:
        # On several devices, the variable is a replica of the one that was built.
        container = tf.distribute.get_strategy().extended.value_container(variable)
        index = self.variable_indices[id(container)]
        step = tf.cast(self.iterations + 1, tf.float32)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self.means[index].handle,
            v=self.mean_squares[index].handle,
            beta1_power=self.BETA_1**step,
            beta2_power=self.BETA_2**step,
            lr=learning_rate,
            beta1=self.BETA_1,
            beta2=self.BETA_2,
            epsilon=self.EPSILON,
            grad=gradient,
        )
