// One training run: its batches and its metrics.
import { mean } from "../shared/numbers.js";
import { createLayers, evaluateSample, trainOnBatch } from "./gradient-descent.js";
import { createRng, shuffleAndRepeat } from "./random.js";

export const STEPS_PER_ROUND = 1000; // one click on Train runs one round

// Every run uses the same seeds, so two runs differ only in their settings.
const WEIGHT_SEED = 0;
const BATCH_SEED = 1;

/** Validation is slow, so it is frequent only in the first steps, while the loss changes quickly. */
function getValidationInterval(stepCount) {
  if (stepCount <= 5) return 1;
  if (stepCount <= 50) return 5;
  if (stepCount <= 200) return 25;
  return 50;
}

export class TrainingRun {
  stepCount = 0;
  history = []; // one { step, trainingLoss, validationLoss, accuracy, inactiveFraction } per validation
  latestBatch = []; // its samples, each with its prediction
  misclassifiedSamples = []; // from the latest validation, each with its prediction
  #sampleIterator = null; // infinite; created at the first step
  #batchLosses = []; // since the latest validation

  /** `id` is a sequence number. It determines the run's colour once it is a previous run. */
  constructor(settings, id) {
    this.settings = settings;
    this.id = id;
    this.layers = createLayers(
      settings.hiddenUnitCount,
      settings.initializer === "zero",
      createRng(WEIGHT_SEED),
    );
  }

  /** Train on one batch. It yields after every sample, so that the page can be repainted meanwhile. */
  *takeStep(trainingSamples) {
    const batch = this.#getNextBatch(trainingSamples);
    const evaluations = yield* trainOnBatch(this.layers, batch, this.settings.learningRate);
    this.stepCount += 1;
    this.latestBatch = batch.map((sample, i) => ({ ...sample, prediction: evaluations[i].prediction }));
    this.#batchLosses.push(mean(evaluations.map((evaluation) => evaluation.loss)));
  }

  #getNextBatch(trainingSamples) {
    if (this.#sampleIterator === null) {
      const trainingSubset = trainingSamples.slice(0, this.settings.imageCount);
      this.#sampleIterator = shuffleAndRepeat(trainingSubset, createRng(BATCH_SEED));
    }
    return Array.from({ length: this.settings.batchSize }, () => this.#sampleIterator.next().value);
  }

  /** Append the metrics of the current step to `history`. It yields after every sample. */
  *validate(validationSamples) {
    const losses = [];
    const misclassifiedSamples = [];
    let inactiveCount = 0;
    for (const sample of validationSamples) {
      const { loss, prediction, isInactive } = evaluateSample(this.layers, sample);
      losses.push(loss);
      if (prediction !== sample.label) misclassifiedSamples.push({ ...sample, prediction });
      if (isInactive) inactiveCount += 1;
      yield;
    }
    const validationLoss = mean(losses);
    // At step 0 there is no batch loss, and an untrained network has about the same loss on either split.
    const trainingLoss = this.#batchLosses.length > 0 ? mean(this.#batchLosses) : validationLoss;
    const accuracy = 1 - misclassifiedSamples.length / validationSamples.length;
    const inactiveFraction = inactiveCount / validationSamples.length;
    this.history.push({ step: this.stepCount, trainingLoss, validationLoss, accuracy, inactiveFraction });
    this.misclassifiedSamples = misclassifiedSamples;
    this.#batchLosses = [];
  }

  get epochCount() {
    return this.stepCount * this.settings.batchSize / this.settings.imageCount;
  }

  /** Whether `latestMetrics` are those of the current step. */
  get isValidated() {
    return this.latestMetrics?.step === this.stepCount;
  }

  /** Whether the charts have a point at the current step, even if training does not stop at it. */
  get isValidationStep() {
    return this.stepCount % getValidationInterval(this.stepCount) === 0;
  }

  get latestMetrics() {
    return this.history.at(-1);
  }

  get maxValidationLoss() {
    return Math.max(...this.history.map((metrics) => metrics.validationLoss));
  }

  /** Whether float32 has overflowed. Further steps cannot recover from that. */
  get hasOverflowed() {
    return this.history.some((metrics) => !Number.isFinite(metrics.validationLoss));
  }
}
