// The forward pass of a Keras model. A tensor is { size, channelCount, values }: square, with channels last.
// Channel c at row-major position p is values[p * channelCount + c].
import { softmax } from "../shared/numbers.js";
import { computeWindowLayout } from "../shared/window-layout.js";
import { ACTIVATIONS } from "./activations.js";

/**
 * Call `callback(outputPosition, inputPosition, windowPosition)` for each input position in each window.
 * Positions in the padding are skipped.
 */
function slideWindow(inputSize, windowSize, stride, layout, callback) {
  for (let outputPosition = 0; outputPosition < layout.outputSize ** 2; outputPosition++) {
    const top = Math.floor(outputPosition / layout.outputSize) * stride - layout.paddingBefore;
    const left = (outputPosition % layout.outputSize) * stride - layout.paddingBefore;
    for (let row = Math.max(top, 0); row < Math.min(top + windowSize, inputSize); row++) {
      for (let column = Math.max(left, 0); column < Math.min(left + windowSize, inputSize); column++) {
        callback(outputPosition, row * inputSize + column, (row - top) * windowSize + (column - left));
      }
    }
  }
}

/** Add the product of `rowCount` values of `x` and as many rows of `matrix` to `sums`: the hot loop. */
function addVectorMatrixProduct(sums, x, xOffset, rowCount, matrix, matrixOffset) {
  const columnCount = sums.length;
  for (let i = 0; i < rowCount; i++) {
    const value = x[xOffset + i];
    if (value === 0) continue; // about half of a ReLU's outputs are zero
    const rowOffset = matrixOffset + i * columnCount;
    for (let j = 0; j < columnCount; j++) sums[j] += value * matrix[rowOffset + j];
  }
}

function applyConvolution(x, { kernel, bias, kernel_size: kernelSize, shape, strides, padding }) {
  const filterCount = shape.at(-1);
  const layout = computeWindowLayout(x.size, kernelSize, strides, padding);
  const values = new Float32Array(layout.outputSize ** 2 * filterCount);
  if (bias) {
    for (let offset = 0; offset < values.length; offset += filterCount) values.set(bias, offset);
  }
  // For each window position, the kernel holds a matrix from input channels to output channels.
  const matrixSize = x.channelCount * filterCount;
  slideWindow(x.size, kernelSize, strides, layout, (outputPosition, inputPosition, windowPosition) => {
    const sums = values.subarray(outputPosition * filterCount, (outputPosition + 1) * filterCount);
    const inputOffset = inputPosition * x.channelCount;
    addVectorMatrixProduct(sums, x.values, inputOffset, x.channelCount, kernel, windowPosition * matrixSize);
  });
  return values;
}

function applyDense(x, { kernel, bias, shape }) {
  const values = new Float32Array(shape[0]);
  if (bias) values.set(bias);
  addVectorMatrixProduct(values, x.values, 0, x.values.length, kernel, 0);
  return values;
}

function applyBatchNormalization(
  x,
  { gamma, beta, moving_mean: means, moving_variance: variances, epsilon },
) {
  // A layer has no gamma if scale=False, and no beta if center=False.
  const scales = variances.map((variance, channel) =>
    (gamma?.[channel] ?? 1) / Math.sqrt(variance + epsilon)
  );
  return x.values.map((value, i) => {
    const channel = i % scales.length;
    return (value - means[channel]) * scales[channel] + (beta?.[channel] ?? 0);
  });
}

/** Reduce each window's values with `reducer(accumulator, value, valueCount)`, from `initialValue`. */
function applyPooling(x, { pool_size: poolSize, strides, padding }, initialValue, reducer) {
  const { channelCount } = x;
  const layout = computeWindowLayout(x.size, poolSize, strides, padding);
  const values = new Float32Array(layout.outputSize ** 2 * channelCount).fill(initialValue);
  const valueCounts = new Uint32Array(layout.outputSize ** 2); // lower where a window overlaps the padding
  slideWindow(x.size, poolSize, strides, layout, (outputPosition, inputPosition) => {
    valueCounts[outputPosition] += 1;
    for (let channel = 0; channel < channelCount; channel++) {
      const outputIndex = outputPosition * channelCount + channel;
      const inputValue = x.values[inputPosition * channelCount + channel];
      values[outputIndex] = reducer(values[outputIndex], inputValue, valueCounts[outputPosition]);
    }
  });
  return values;
}

function applyMaxPooling(x, layer) {
  return applyPooling(x, layer, -Infinity, (max, value) => Math.max(max, value));
}

function applyAveragePooling(x, layer) {
  return applyPooling(x, layer, 0, (mean, value, valueCount) => mean + (value - mean) / valueCount);
}

function applyGlobalAveragePooling(x) {
  return applyAveragePooling(x, { pool_size: x.size, strides: 1, padding: "valid" });
}

function applyRescaling(x, { scale, offset }) {
  return x.values.map((value) => value * scale + offset);
}

/** For a layer that only applies an activation function, or only reshapes. */
function applyIdentity(x) {
  return x.values;
}

// For each Keras layer class, the function that returns its output values before the activation function.
const LAYER_OPERATIONS = {
  Conv2D: applyConvolution,
  Dense: applyDense,
  BatchNormalization: applyBatchNormalization,
  MaxPooling2D: applyMaxPooling,
  AveragePooling2D: applyAveragePooling,
  GlobalAveragePooling2D: applyGlobalAveragePooling,
  Rescaling: applyRescaling,
  Activation: applyIdentity,
  ReLU: applyIdentity,
  Softmax: applyIdentity,
  Flatten: applyIdentity,
  Reshape: applyIdentity,
};

function applyLayer(layer, x) {
  const preActivations = LAYER_OPERATIONS[layer.kind](x, layer);
  const values = ACTIVATIONS[layer.activation](preActivations, layer.shape.at(-1));
  const size = layer.shape.length > 1 ? layer.shape[0] : 1; // a vector is stored as 1×1 feature maps
  return { size, channelCount: values.length / size ** 2, values };
}

/** Whether the model outputs probabilities. Otherwise it outputs logits. */
export function hasSoftmaxOutput(layers) {
  const isIdentity = (layer) =>
    LAYER_OPERATIONS[layer.kind] === applyIdentity && layer.activation === "linear";
  return layers.findLast((layer) => !isIdentity(layer))?.activation === "softmax";
}

/** Return every layer's output and the class probabilities, for `pixels` from 0 to 255. */
export function runForwardPass({ imageSize, backgroundValue, inkValue, layers }, pixels) {
  // In the model's training images, the background was `backgroundValue` and full ink was `inkValue`.
  const scalePixel = (pixel) => backgroundValue + pixel * (inkValue - backgroundValue) / 255;
  let x = { size: imageSize, channelCount: 1, values: Float32Array.from(pixels, scalePixel) };
  const outputs = [];
  for (const layer of layers) {
    x = applyLayer(layer, x);
    outputs.push(x);
  }
  const probabilities = hasSoftmaxOutput(layers) ? Array.from(x.values) : softmax(x.values);
  return { outputs, probabilities };
}
