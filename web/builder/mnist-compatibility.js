// Checks the input and output of a valid network against MNIST.
import { CLASS_COUNT, IMAGE_SIZE } from "../shared/mnist-sizes.js";
import { formatWithCommas } from "../shared/numbers.js";
import { formatShape } from "./shapes.js";

const MNIST_SHAPE_TEXT = formatShape([IMAGE_SIZE, IMAGE_SIZE, 1]);

function describeInputMismatch({ shape }) {
  if (formatShape(shape) === MNIST_SHAPE_TEXT) return "";
  return `Its input is ${formatShape(shape)}, and MNIST's images are ${MNIST_SHAPE_TEXT}.`;
}

function describeOutputMismatch({ shape }, lastLayer) {
  const requirement = `MNIST needs a vector of ${CLASS_COUNT} logits`;
  if (shape.length > 1) return `It ends in feature maps, and ${requirement}.`;
  if (shape[0] !== CLASS_COUNT) {
    return `It ends in a vector of ${formatWithCommas(shape[0])}, and ${requirement}.`;
  }
  if (lastLayer.kind === "dropout") return "It ends in dropout, which would drop some of the logits.";
  const { activation = "none" } = lastLayer;
  if (activation !== "none") return `Its last layer has ${activation}, and logits need the activation none.`;
  return "";
}

/** Return a sentence each for an input and an output that do not match MNIST, or "" if both match. */
export function describeMnistMismatch(network, tensors) {
  const sentences = [
    describeInputMismatch(tensors[0]),
    describeOutputMismatch(tensors.at(-1), network.at(-1)),
  ];
  return sentences.join(" ").trim();
}
