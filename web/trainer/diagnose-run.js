// Explains what is wrong with a run. It reads only the latest metrics, since a run can recover from a spike.
import { CLASS_COUNT } from "../shared/mnist-sizes.js";
import { formatLoss } from "./format-metrics.js";

const BASELINE_LOSS = Math.log(CLASS_COUNT); // the loss of uniform probabilities
const HIGH_LOSS_THRESHOLD = 2 * BASELINE_LOSS; // only confident mistakes give a loss above this
const DEAD_RELU_THRESHOLD = 0.9; // the fraction of validation images that activate no hidden unit
const FITTED_LOSS_THRESHOLD = 0.1; // a training loss below this means that the training images are fitted,
const MIN_FITTED_EPOCH_COUNT = 5; // unless it is so early that a few easy batches could give it
const NOISY_BATCH_SIZE = 20; // the gradient of a batch up to this size is far from that of the training set

function suggestSmallerSteps({ batchSize }) {
  return `Try a smaller learning rate${batchSize <= NOISY_BATCH_SIZE ? ", or a larger batch" : ""}.`;
}

/** Return a warning about the latest validation of `run`, or "" if there is nothing to warn about. */
export function diagnoseRun(run) {
  if (run.latestMetrics === undefined) return "";
  const { trainingLoss, validationLoss, inactiveFraction } = run.latestMetrics;
  const lossText = `validation loss is ${formatLoss(validationLoss)}`;
  const suggestion = suggestSmallerSteps(run.settings);
  if (run.hasOverflowed) return `This run diverged: its ${lossText}. ${suggestion}`;

  if (inactiveFraction > DEAD_RELU_THRESHOLD) {
    const hasNeverBeenActive = run.settings.initializer === "zero";
    return hasNeverBeenActive
      ? "No hidden unit is active, so it can only guess. Try random initial weights."
      : `Its ReLUs have died, so it can only guess. ${suggestion}`;
  }

  if (validationLoss <= HIGH_LOSS_THRESHOLD) return "";
  const baselineText = `guessing gives ${formatLoss(BASELINE_LOSS)}`;
  const symptom = `Its ${lossText}, and ${baselineText}: it makes its mistakes with high confidence.`;
  const isOverfitting = trainingLoss < FITTED_LOSS_THRESHOLD && run.epochCount >= MIN_FITTED_EPOCH_COUNT;
  return `${symptom} ${isOverfitting ? "It overfits, so try more training images." : suggestion}`;
}
