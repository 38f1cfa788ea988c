// Compares the current run with previous runs, in two charts and a table.
import { formatWithCommas } from "../shared/numbers.js";
import { formatAccuracy, formatLoss } from "./format-metrics.js";
import { drawChart, roundUpAxisLimit } from "./line-chart.js";
import { STEPS_PER_ROUND } from "./training-run.js";

// The current run has the colours of the book's figures. A previous run has one colour for all its series.
const TRAINING_COLOUR = "var(--light-blue)";
const VALIDATION_COLOUR = "var(--orange)";
const PREVIOUS_RUN_COLOURS = ["#8a8f98", "#56b4e9", "#a9825a", "#e08bb0", "#7b7be0"]; // for both themes
export const MAX_PREVIOUS_RUN_COUNT = PREVIOUS_RUN_COLOURS.length;

const DEFAULT_LOSS_AXIS_LIMIT = 2.5; // slightly above the initial loss, ln 10
const MAX_LOSS_AXIS_LIMIT = 100; // with a higher limit, the other runs would be flat lines
const LOW_ACCURACY_THRESHOLD = 0.7; // a run below this needs FULL_ACCURACY_TICKS to be visible
const FULL_ACCURACY_TICKS = [0, 0.25, 0.5, 0.75, 1];
const ZOOMED_ACCURACY_TICKS = [0.6, 0.7, 0.8, 0.9, 1]; // shows the differences between accurate runs

function getRunColour(run, currentRun, isTrainingLoss) {
  if (run !== currentRun) return PREVIOUS_RUN_COLOURS[run.id % PREVIOUS_RUN_COLOURS.length];
  return isTrainingLoss ? TRAINING_COLOUR : VALIDATION_COLOUR;
}

/** Return one series per run. `metricName` is "trainingLoss", "validationLoss" or "accuracy". */
function createSeries(runs, currentRun, metricName) {
  const isTrainingLoss = metricName === "trainingLoss";
  return runs.map((run) => ({
    points: run.history.map((metrics) => ({ step: metrics.step, value: metrics[metricName] })),
    colour: getRunColour(run, currentRun, isTrainingLoss),
    isFaded: run !== currentRun,
    isDashed: isTrainingLoss,
  }));
}

function computeLossTicks({ maxValidationLoss }) {
  let axisLimit = MAX_LOSS_AXIS_LIMIT; // also for NaN
  if (maxValidationLoss <= DEFAULT_LOSS_AXIS_LIMIT) axisLimit = DEFAULT_LOSS_AXIS_LIMIT;
  else if (maxValidationLoss < MAX_LOSS_AXIS_LIMIT) axisLimit = roundUpAxisLimit(maxValidationLoss);
  return [0, 1, 2, 3, 4, 5].map((tickIndex) => tickIndex * axisLimit / 5);
}

/** Whether the latest validation loss of `run` exceeds the axis limit of the loss chart. */
function isOffScale(run, currentRun) {
  const isInRange = run.latestMetrics.validationLoss <= computeLossTicks(currentRun).at(-1); // false for NaN
  return !isInRange;
}

function selectAccuracyTicks(runs) {
  const hasLowAccuracy = runs.some((run) => run.latestMetrics.accuracy < LOW_ACCURACY_THRESHOLD);
  return hasLowAccuracy || runs.length === 0 ? FULL_ACCURACY_TICKS : ZOOMED_ACCURACY_TICKS;
}

export function showCharts(getElement, runs, currentRun) {
  const maxStepCount = Math.max(1, ...runs.map((run) => run.stepCount));
  const lastStep = STEPS_PER_ROUND * Math.ceil(maxStepCount / STEPS_PER_ROUND);
  const trainingSeries = createSeries(runs, currentRun, "trainingLoss");
  const validationSeries = createSeries(runs, currentRun, "validationLoss");
  const offScaleRuns = runs.filter((run) => isOffScale(run, currentRun));
  getElement("off-scale-legend").hidden = offScaleRuns.length === 0;
  drawChart(getElement("loss-chart"), [...trainingSeries, ...validationSeries], {
    lastStep,
    ticks: computeLossTicks(currentRun),
    formatTick: String,
    offScaleColours: offScaleRuns.map((run) => getRunColour(run, currentRun, false)),
  });
  drawChart(getElement("accuracy-chart"), createSeries(runs, currentRun, "accuracy"), {
    lastStep,
    ticks: selectAccuracyTicks(runs),
    formatTick: (accuracy) => `${Math.round(100 * accuracy)}%`,
  });
}

function describeNetwork({ hiddenUnitCount, initializer }) {
  if (hiddenUnitCount === 0) return "no hidden layer";
  if (initializer === "zero") return `${hiddenUnitCount} units, initial weights 0`;
  return `${hiddenUnitCount} units`;
}

function describeRun({ settings }) {
  const { learningRate, batchSize, imageCount } = settings;
  const imagesText = `${formatWithCommas(imageCount)} images`;
  return `${describeNetwork(settings)}, learning rate ${learningRate}, batch ${batchSize}, ${imagesText}`;
}

function renderTableRow(run, currentRun) {
  const { step, validationLoss, accuracy } = run.latestMetrics;
  const colour = getRunColour(run, currentRun, false);
  const note = isOffScale(run, currentRun) ? " (▲ off the scale)" : "";
  return `<tr>
    <td><i class="legend-line" style="color: ${colour}"></i>${describeRun(run)}${note}</td>
    <td>${formatWithCommas(step)}</td>
    <td>${formatLoss(validationLoss)}</td>
    <td>${formatAccuracy(accuracy)}</td>
  </tr>`;
}

export function showTable(getElement, runs, currentRun) {
  getElement("runs").hidden = runs.length === 0;
  getElement("clear-runs").ariaDisabled = runs.every((run) => run === currentRun);
  const rows = runs.map((run) => renderTableRow(run, currentRun));
  getElement("runs").querySelector("tbody").innerHTML = rows.join("");
}
