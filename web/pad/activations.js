// Keras's activation functions, under its names. Each takes a tensor's values and its channel count.
import { softmax } from "../shared/numbers.js";

const NEGATIVE_SLOPE = 0.2; // the default of Keras's leaky_relu

function applySoftmaxOverChannels(values, channelCount) {
  const probabilities = new Float32Array(values.length);
  for (let offset = 0; offset < values.length; offset += channelCount) {
    probabilities.set(softmax(values.subarray(offset, offset + channelCount)), offset);
  }
  return probabilities;
}

export const ACTIVATIONS = {
  linear: (values) => values,
  relu: (values) => values.map((z) => Math.max(z, 0)),
  leaky_relu: (values) => values.map((z) => Math.max(z, NEGATIVE_SLOPE * z)),
  elu: (values) => values.map((z) => z > 0 ? z : Math.expm1(z)),
  sigmoid: (values) => values.map((z) => 1 / (1 + Math.exp(-z))),
  silu: (values) => values.map((z) => z / (1 + Math.exp(-z))),
  tanh: (values) => values.map((z) => Math.tanh(z)),
  softmax: applySoftmaxOverChannels,
};
