// The shape quiz: parses the user's answers, stores them, and explains the dimensions that are wrong.
import { formatShape } from "./shapes.js";

const BRACKET_PATTERN = /[()[\]]/g;
const BATCH_PLACEHOLDER_PATTERN = /^\s*(none|batch|n|\?|-1(?!\d))\s*[,x×*]?/i; // as in (None, 14, 14, 32)
const MULTIPLICATION_SIGN_PATTERN = /[x×*]/i;
const AXIS_SEPARATOR_PATTERN = /[\s,x×*]+/i;
const GROUPED_NUMBER_PATTERN = /(?<![\d,])\d{1,3}(,\d{3})+(?!,?\d)/g; // 3,136, but no part of 7,7,128
const POSITIVE_INTEGER_PATTERN = /^0*[1-9]\d*$/;

const FORMAT_HINT = "Type a shape of positive integers, such as 9x9x4, or one length for a vector.";
const BATCH_HINT = "Leave out the batch axis, and give the shape for one image.";

function splitAxes(text) {
  return text.split(AXIS_SEPARATOR_PATTERN).filter((token) => token !== "");
}

function removeThousandsSeparators(text) {
  return text.replace(GROUPED_NUMBER_PATTERN, (number) => number.replaceAll(",", ""));
}

/** Whether `tokens` are a vector of the expected length after one other axis, as in "100, 128". */
function isBatchOfVectors(tokens, expectedShape) {
  return expectedShape.length === 1 && tokens.length === 2 && tokens[1] === String(expectedShape[0]);
}

/**
 * Parse an answer such as "14x14x32", "(None, 14, 14, 32)" or "3,136", and return { shape }.
 * If it is not the shape for one image, return { hint } instead, and the user can answer again.
 */
export function parseQuizAnswer(inputText, expectedShape) {
  const text = inputText.replace(BRACKET_PATTERN, " ").replace(BATCH_PLACEHOLDER_PATTERN, "");
  if (isBatchOfVectors(splitAxes(text), expectedShape)) return { hint: BATCH_HINT };

  // In "28,28,128" commas separate the axes. In "3,136" and "7x7x1,024" they separate thousands.
  const hasGroupedNumbers = expectedShape.length === 1 || MULTIPLICATION_SIGN_PATTERN.test(text);
  const tokens = splitAxes(hasGroupedNumbers ? removeThousandsSeparators(text) : text);
  const isShape = tokens.length > 0 && tokens.every((token) => POSITIVE_INTEGER_PATTERN.test(token));
  if (!isShape) return { hint: FORMAT_HINT };
  const isBatchOfFeatureMaps = tokens.length === 4;
  if (isBatchOfFeatureMaps || isBatchOfVectors(tokens, expectedShape)) return { hint: BATCH_HINT };
  return { shape: tokens.map(Number) };
}

export function isCorrectAnswer(answerShape, { shape }) {
  return formatShape(answerShape) === formatShape(shape);
}

/** Return a sentence for the axes of `tensor` at which `shouldExplain(axis)` is true. */
function describeAxes({ shape, sizeDerivation, lastAxisDerivation }, shouldExplain) {
  if (shape.length === 1) return `Length: ${lastAxisDerivation}.`;
  const sentences = [];
  if (shouldExplain(0) || shouldExplain(1)) sentences.push(`Height and width: ${sizeDerivation}.`);
  if (shouldExplain(2)) sentences.push(`Channels: ${lastAxisDerivation}.`);
  return sentences.join(" ");
}

/** Explain the dimensions of `tensor` that `answerShape` gets wrong, or all of them if it is correct. */
export function explainAnswer(answerShape, tensor) {
  const { shape } = tensor;
  const fullExplanation = describeAxes(tensor, () => true);
  if (isCorrectAnswer(answerShape, tensor)) return fullExplanation;
  if (answerShape.length !== shape.length) {
    const axesText = shape.length === 1
      ? "one axis, without the batch"
      : "three axes: height, width, channels";
    return `The output has ${axesText}. ${fullExplanation}`;
  }
  const channelsLastShape = [...answerShape.slice(1), answerShape[0]];
  if (isCorrectAnswer(channelsLastShape, tensor)) return "Keras puts the channels last.";
  return describeAxes(tensor, (axis) => answerShape[axis] !== shape[axis]);
}

/** Answers are keyed by layer object, so they follow a moved layer. A new output shape invalidates one. */
export class QuizAnswers {
  #entriesByLayer = new WeakMap();

  set(layer, tensor, answerShape) {
    this.#entriesByLayer.set(layer, { answerShape, expectedText: formatShape(tensor.shape) });
  }

  /** Return the shape that was answered for `layer`, whose current output is `tensor`, or null. */
  get(layer, tensor) {
    const entry = this.#entriesByLayer.get(layer);
    return entry?.expectedText === formatShape(tensor.shape) ? entry.answerShape : null;
  }
}
