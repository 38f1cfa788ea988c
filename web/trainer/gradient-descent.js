// Stochastic gradient descent for dense layers with ReLUs between them. A test checks it against TensorFlow.
// A layer is { W, b }. W is row-major: the weight from input i to unit j is W[i * unitCount + j].
import { CLASS_COUNT, PIXEL_COUNT } from "../shared/mnist-sizes.js";
import { softmax } from "../shared/numbers.js";
import { sampleNormal } from "./random.js";

function createZeroLayer(inputCount, unitCount) {
  return { W: new Float32Array(inputCount * unitCount), b: new Float32Array(unitCount) };
}

/** Return a layer whose weights are normally distributed, with σ = 1/√inputCount. */
function createRandomLayer(inputCount, unitCount, rng) {
  const layer = createZeroLayer(inputCount, unitCount);
  for (let i = 0; i < layer.W.length; i++) layer.W[i] = sampleNormal(rng) / Math.sqrt(inputCount);
  return layer;
}

/** Return a network with one hidden layer, or zero-initialized softmax regression for 0 hidden units. */
export function createLayers(hiddenUnitCount, isZeroInitialized, rng) {
  if (hiddenUnitCount === 0) return [createZeroLayer(PIXEL_COUNT, CLASS_COUNT)];
  if (isZeroInitialized) {
    return [createZeroLayer(PIXEL_COUNT, hiddenUnitCount), createZeroLayer(hiddenUnitCount, CLASS_COUNT)];
  }
  return [
    createRandomLayer(PIXEL_COUNT, hiddenUnitCount, rng),
    createRandomLayer(hiddenUnitCount, CLASS_COUNT, rng),
  ];
}

/** Add `factor` times `length` elements of `source` to `target`, in place. This is the hot loop. */
function addScaledVector(target, targetOffset, source, sourceOffset, length, factor) {
  for (let j = 0; j < length; j++) target[targetOffset + j] += factor * source[sourceOffset + j];
}

/** Return z = xW + b. */
function computeWeightedSums({ W, b }, x) {
  const unitCount = b.length;
  const z = b.slice();
  for (let i = 0; i < x.length; i++) {
    // Most pixels and many ReLU outputs are zero, and contribute nothing.
    if (x[i]) addScaledVector(z, 0, W, i * unitCount, unitCount, x[i]);
  }
  return z;
}

function relu(z) {
  return z.map((value) => Math.max(value, 0));
}

/** Return each layer's input and the logits, for one image's `pixels` from 0 to 255. */
function runForwardPass(layers, pixels) {
  const image = new Float32Array(pixels);
  for (let i = 0; i < PIXEL_COUNT; i++) image[i] /= 255;
  const inputs = [image];
  for (const hiddenLayer of layers.slice(0, -1)) {
    inputs.push(relu(computeWeightedSums(hiddenLayer, inputs.at(-1))));
  }
  const logits = computeWeightedSums(layers.at(-1), inputs.at(-1));
  return { inputs, logits };
}

/** Return the probabilities, the predicted class, and the cross-entropy loss. */
function evaluateLogits(logits, label) {
  const probabilities = softmax(logits);
  const prediction = probabilities.indexOf(Math.max(...probabilities));
  // This equals −log(probabilities[label]), but stays finite if that probability underflows to zero.
  const loss = logits[prediction] - logits[label] - Math.log(probabilities[prediction]);
  return { probabilities, prediction, loss };
}

/**
 * Return { probabilities, prediction, loss, isInactive } for one sample. Without a `label`, the loss is
 * meaningless. `isInactive` is true if there is a hidden layer, and all its ReLUs output zero.
 */
export function evaluateSample(layers, { pixels, label = 0 }) {
  const { inputs, logits } = runForwardPass(layers, pixels);
  const isInactive = layers.length > 1 && inputs.at(-1).every((activation) => activation === 0);
  return { ...evaluateLogits(logits, label), isInactive };
}

/** Propagate the gradient `dz` back through the weights `W`, and through the ReLUs whose outputs were `x`. */
function propagateGradient(W, x, dz) {
  const unitCount = dz.length;
  const previousDz = new Float32Array(x.length);
  for (let i = 0; i < x.length; i++) {
    if (x[i] === 0) continue; // the derivative of an inactive ReLU is zero
    let sum = 0;
    for (let j = 0; j < unitCount; j++) sum += W[i * unitCount + j] * dz[j];
    previousDz[i] = sum;
  }
  return previousDz;
}

/** Backpropagation: add one image's gradients to `gradients`, from the last layer to the first. */
function accumulateGradients(gradients, layers, inputs, probabilities, label) {
  // dz is the gradient of the loss with respect to a layer's z. For the logits, it is p − the one-hot label.
  let dz = Float32Array.from(probabilities, (p, classIndex) => classIndex === label ? p - 1 : p);
  for (let layerIndex = layers.length - 1; layerIndex >= 0; layerIndex--) {
    const gradient = gradients[layerIndex];
    const x = inputs[layerIndex];
    const unitCount = dz.length;
    addScaledVector(gradient.b, 0, dz, 0, unitCount, 1);
    for (let i = 0; i < x.length; i++) {
      if (x[i]) addScaledVector(gradient.W, i * unitCount, dz, 0, unitCount, x[i]); // row i += x[i] × dz
    }
    if (layerIndex > 0) dz = propagateGradient(layers[layerIndex].W, x, dz);
  }
}

/**
 * Update `layers` with one step on `batch`, and return each sample's evaluation from before the update.
 * It yields after each sample, so that the caller can return control to the event loop.
 */
export function* trainOnBatch(layers, batch, learningRate) {
  const gradients = layers.map(({ W, b }) => createZeroLayer(W.length / b.length, b.length));
  const evaluations = [];
  for (const { pixels, label } of batch) {
    const { inputs, logits } = runForwardPass(layers, pixels);
    const evaluation = evaluateLogits(logits, label);
    accumulateGradients(gradients, layers, inputs, evaluation.probabilities, label);
    evaluations.push(evaluation);
    yield;
  }
  const factor = -learningRate / batch.length; // subtracts the learning rate times the mean gradient
  layers.forEach(({ W, b }, layerIndex) => {
    addScaledVector(W, 0, gradients[layerIndex].W, 0, W.length, factor);
    addScaledVector(b, 0, gradients[layerIndex].b, 0, b.length, factor);
  });
  return evaluations;
}
