// Shape inference and validation for a list of layers. A test checks the results against Keras.
//
// A tensor here is symbolic. It has no values, only these properties:
//   shape                 [size, size, channels] for feature maps, or [length] for a vector
//   receptiveField        the size of the square of input pixels that one element depends on
//   cumulativeStride      the distance in input pixels between the receptive fields of adjacent elements
//   parameterCount        of the layer that outputs it
//   multiplicationCount   of that layer, per image
//   sizeDerivation        how the height and width of feature maps follow from the layer, as text
//   lastAxisDerivation    the same for their channels, or for the length of a vector
//   warning               optional text about a likely error
import { formatWithCommas } from "../shared/numbers.js";
import { computeWindowLayout } from "../shared/window-layout.js";

export const MAX_SETTING_VALUE = 9999; // a setting's input has room for four digits
const DENSE_ON_FEATURE_MAPS_WARNING =
  "On feature maps, a dense layer mixes only the channels of each pixel. Did you mean to flatten first?";

/** Thrown for an invalid setting or input shape. The message is shown to the user. */
class InvalidLayerError extends Error {}

export function formatShape(shape) {
  return shape.join("×");
}

// Keras's terms, where they differ from the keys under which a user's network is stored.
const SETTING_LABELS = {
  input: { side: "image size" },
  convolution: { channels: "filters", kernel: "kernel size" },
  pooling: { window: "pool size" },
};

export function getSettingLabel(kind, name) {
  return SETTING_LABELS[kind]?.[name] ?? name;
}

function countElements(shape) {
  return shape.reduce((a, b) => a * b, 1);
}

function validateIntegerSettings(layer, settingNames) {
  for (const name of settingNames) {
    const value = layer[name];
    if (!Number.isInteger(value) || value < 1 || value > MAX_SETTING_VALUE) {
      const label = getSettingLabel(layer.kind, name);
      throw new InvalidLayerError(
        `its ${label} must be an integer from 1 to ${formatWithCommas(MAX_SETTING_VALUE)}`,
      );
    }
  }
}

/** Return the output of a convolution or pooling over `input`. `windowName` is used in the error message. */
function inferSlidingWindowOutput(input, windowSize, { stride, padding }, channelCount, windowName) {
  const inputSize = input.shape[0];
  if (input.shape.length < 3) {
    throw new InvalidLayerError(
      `it needs feature maps, but gets a vector of ${formatWithCommas(inputSize)}; put it before the flatten`,
    );
  }
  const { totalPadding, outputSize } = computeWindowLayout(inputSize, windowSize, stride, padding);
  if (outputSize < 1) {
    throw new InvalidLayerError(
      `its ${windowSize}×${windowSize} ${windowName} does not fit in feature maps of ` +
        `${inputSize}×${inputSize} without padding`,
    );
  }
  return {
    shape: [outputSize, outputSize, channelCount],
    receptiveField: input.receptiveField + (windowSize - 1) * input.cumulativeStride,
    cumulativeStride: input.cumulativeStride * stride,
    sizeDerivation: `⌊(${inputSize} + ${totalPadding} − ${windowSize}) / ${stride}⌋ + 1 = ${outputSize}`,
  };
}

// Each function takes the input tensor and the layer, and returns the properties that the layer changes.
const SHAPE_FUNCTIONS = {
  convolution(input, layer) {
    validateIntegerSettings(layer, ["channels", "kernel", "stride"]);
    const output = inferSlidingWindowOutput(input, layer.kernel, layer, layer.channels, "kernel");
    const weightCount = layer.kernel ** 2 * input.shape[2] * layer.channels;
    const biasCount = layer.channels;
    const positionCount = output.shape[0] ** 2;
    return {
      ...output,
      lastAxisDerivation: `one for each filter, so ${layer.channels}`,
      parameterCount: weightCount + biasCount,
      multiplicationCount: weightCount * positionCount,
    };
  },

  pooling(input, layer) {
    validateIntegerSettings(layer, ["window", "stride"]);
    return inferSlidingWindowOutput(input, layer.window, layer, input.shape[2], "window");
  },

  flatten({ shape }) {
    if (shape.length === 1) return {};
    const length = countElements(shape);
    return { shape: [length], lastAxisDerivation: `${shape.join(" × ")} = ${length}` };
  },

  dense(input, layer) {
    validateIntegerSettings(layer, ["units"]);
    const leadingAxes = input.shape.slice(0, -1); // Keras applies a dense layer to the last axis only
    const hasFeatureMapInput = leadingAxes.length > 0;
    const weightCount = input.shape.at(-1) * layer.units;
    const biasCount = layer.units;
    return {
      shape: [...leadingAxes, layer.units],
      parameterCount: weightCount + biasCount,
      multiplicationCount: weightCount * countElements(leadingAxes),
      receptiveField: hasFeatureMapInput ? input.receptiveField : Infinity,
      lastAxisDerivation: `one for each unit, so ${layer.units}`,
      warning: hasFeatureMapInput ? DENSE_ON_FEATURE_MAPS_WARNING : "",
    };
  },

  dropout(_input, { rate }) {
    const isValid = rate >= 0 && rate < 1; // also false for NaN, the value of an empty input
    if (!isValid) throw new InvalidLayerError("its rate must be at least 0, and less than 1");
    return {}; // dropped values keep their positions
  },
};

function createInputTensor(input) {
  validateIntegerSettings(input, ["side", "channels"]);
  return { shape: [input.side, input.side, input.channels], receptiveField: 1, cumulativeStride: 1 };
}

function inferOutputTensor(layer, input) {
  const { shape, receptiveField, cumulativeStride } = input;
  const defaults = {
    shape,
    receptiveField,
    cumulativeStride,
    parameterCount: 0,
    multiplicationCount: 0,
    sizeDerivation: `this layer keeps the ${shape[0]} of its input`,
    lastAxisDerivation: `this layer keeps the ${shape.at(-1)} of its input`,
  };
  const overrides = SHAPE_FUNCTIONS[layer.kind](input, layer);
  return { ...defaults, ...overrides };
}

/** Return the `tensors` before the first invalid layer, and its `errorMessage`, or "" if all are valid. */
export function inferShapes(network) {
  const [input, ...layers] = network;
  const tensors = [];
  try {
    tensors.push(createInputTensor(input));
    for (const layer of layers) tensors.push(inferOutputTensor(layer, tensors.at(-1)));
  } catch (error) {
    if (!(error instanceof InvalidLayerError)) throw error;
    const invalidIndex = tensors.length;
    const layerName = invalidIndex === 0
      ? "The input"
      : `Layer ${invalidIndex}, ${network[invalidIndex].kind},`;
    return { tensors, errorMessage: `${layerName} cannot work: ${error.message}.` };
  }
  return { tensors, errorMessage: "" };
}
