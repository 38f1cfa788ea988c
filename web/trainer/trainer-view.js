// Displays the current run: its progress, weights and samples, and its prediction for the user's drawing.
import { drawWeights } from "../shared/image-rendering.js";
import { CLASS_COUNT, PIXEL_COUNT } from "../shared/mnist-sizes.js";
import { formatWithCommas } from "../shared/numbers.js";
import { getConfidentPrediction, showProbabilities } from "../shared/probability-bars.js";
import { drawTiles, formatLabelAndPrediction } from "../shared/tiles.js";
import { formatAccuracy } from "./format-metrics.js";
import { evaluateSample } from "./gradient-descent.js";
import { WEIGHT_TILE_COUNT } from "./trainer-markup.js";

const LINEAR_CONFIDENCE_NOTE =
  "A linear model only adds up the weights under the ink, and has no class for “not a digit”. " +
  "So even a dash is a confident digit, if it lands on the red of one template and the blue of the others.";
const HIDDEN_LAYER_CONFIDENCE_NOTE =
  "This network has seen only digits, and has no class for “not a digit”. " +
  "So even a dash can be a confident digit.";

/** Assign `text` only if it differs. Otherwise a screen reader would announce it at every repaint. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showMessages(getElement, statusMessage, diagnosis) {
  setText(getElement("message"), statusMessage);
  setText(getElement("diagnosis"), diagnosis);
}

export function updateButtons(getElement, run, { isTraining, isSingleStep }) {
  if (isTraining) setText(getElement("train"), "Pause");
  else if (run.stepCount > 0 && !isSingleStep) setText(getElement("train"), "Go on");
  else setText(getElement("train"), "Train");
  getElement("train").disabled = run.hasOverflowed;
  getElement("step").disabled = run.hasOverflowed;
}

export function showPrediction(getElement, run, drawingPixels) {
  const hasInk = drawingPixels !== null && drawingPixels.some((pixel) => pixel > 0);
  const evaluation = hasInk ? evaluateSample(run.layers, { pixels: drawingPixels }) : null;
  const canPredict = hasInk && evaluation.probabilities.every(Number.isFinite);
  const probabilities = canPredict ? evaluation.probabilities : null;
  const prediction = canPredict ? getConfidentPrediction(probabilities) : null;
  showProbabilities(getElement("bars"), probabilities, { prediction });
  setText(getElement("predicted-class"), canPredict ? String(prediction ?? "not sure") : "–");
  getElement("prediction").classList.toggle("low-confidence", canPredict && prediction === null);
  const isLinear = run.settings.hiddenUnitCount === 0;
  setText(getElement("confidence-note"), isLinear ? LINEAR_CONFIDENCE_NOTE : HIDDEN_LAYER_CONFIDENCE_NOTE);
}

/** Only some steps are validated during training, so the accuracy is then labelled with its own step. */
function renderAccuracy({ latestMetrics, isValidated }, isTraining) {
  if (latestMetrics === undefined) return "<b>–</b>";
  const accuracyMarkup = `<b>${formatAccuracy(latestMetrics.accuracy)}</b>`;
  if (isValidated && !isTraining) return accuracyMarkup;
  return `${accuracyMarkup} <small>at step ${formatWithCommas(latestMetrics.step)}</small>`;
}

function showProgress(getElement, run, isTraining) {
  getElement("progress").innerHTML = `<span><span>step</span> <b>${formatWithCommas(run.stepCount)}</b></span>
    <span><span>epoch</span> <b>${run.epochCount.toFixed(1)}</b></span>
    <span><span>accuracy</span> ${renderAccuracy(run, isTraining)}</span>`;
}

function describeDisplayedUnits(hiddenUnitCount) {
  if (hiddenUnitCount === 0) return "each digit";
  if (hiddenUnitCount <= WEIGHT_TILE_COUNT) return "the hidden units";
  return `${WEIGHT_TILE_COUNT} of the hidden units`;
}

/** Each unit of the first layer has one weight per pixel, so its weights can be drawn as an image. */
function showWeights(getElement, run) {
  const { hiddenUnitCount } = run.settings;
  const { W, b } = run.layers[0];
  const unitCount = b.length;
  getElement("weights-title").innerHTML = `<b>weights</b> of ${describeDisplayedUnits(hiddenUnitCount)}:
    red is positive, and blue is negative`;
  getElement("weights").classList.toggle("compact", unitCount > CLASS_COUNT);
  [...getElement("weights").children].forEach((tile, unitIndex) => {
    tile.hidden = unitIndex >= unitCount;
    if (tile.hidden) return;
    const weights = Array.from(
      { length: PIXEL_COUNT },
      (_, pixelIndex) => W[pixelIndex * unitCount + unitIndex],
    );
    drawWeights(tile.querySelector("canvas"), weights);
    // Without a hidden layer, a unit's index is its class.
    tile.querySelector("small").textContent = hiddenUnitCount === 0 ? unitIndex : "";
  });
}

export function showRun(getElement, run, isTraining) {
  showProgress(getElement, run, isTraining);
  showWeights(getElement, run);
  drawTiles(getElement("batch"), run.latestBatch, formatLabelAndPrediction);
  drawTiles(getElement("validation-errors"), run.misclassifiedSamples, formatLabelAndPrediction);
}
