// Trains a network in the browser. This module holds the widget's state and event handlers.
import { createElementGetter, mountCard } from "../shared/card.js";
import { createDrawingCanvas } from "../shared/drawing-canvas.js";
import { loadDataset } from "../shared/mnist-sample.js";
import { toMnist } from "../shared/to-mnist.js";
import { MAX_PREVIOUS_RUN_COUNT, showCharts, showTable } from "./compare-runs.js";
import { diagnoseRun } from "./diagnose-run.js";
import { DEFAULT_SETTINGS, EXPERIMENTS, readSetting, resolveSettings, showSettings } from "./settings.js";
import { StepScheduler } from "./step-scheduler.js";
import { MARKUP } from "./trainer-markup.js";
import { showMessages, showPrediction, showRun, updateButtons } from "./trainer-view.js";
import { STEPS_PER_ROUND, TrainingRun } from "./training-run.js";

const IDLE_MESSAGE = "Press Train, and this network learns from real digits, here in your browser.";
const TRAINING_MESSAGE = "Change a setting and train again: this run will stay on the charts.";
const LOADING_MESSAGE = "Loading the digits…";

function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const getElement = createElementGetter(card);
  const form = card.querySelector("form");
  const drawingCanvas = createDrawingCanvas(getElement("drawing-canvas"), classifyDrawing);
  const initialSettings = { ...DEFAULT_SETTINGS, hiddenUnitCount: model.get("hidden") };

  let chosenSettings = initialSettings;
  let currentRun = null; // the run with the chosen settings
  let previousRuns = []; // shown in the charts for comparison
  let targetStep = 0; // the step at which training stops, or 0 while idle
  let isSingleStep = false; // whether training was last started with One step
  let runInProgress = null; // the run whose training loop is executing
  let datasetPromise = null; // created when training first starts
  let isLoading = false; // whether datasetPromise is pending
  let drawingPixels = null;
  let statusMessage = "";

  /** Whether training was started with Train or an experiment, and has not stopped. */
  function isTraining() {
    return targetStep > 0 && !isSingleStep;
  }

  function getRunsWithMetrics() {
    return [...previousRuns, currentRun].filter((run) => run.history.length > 0);
  }

  function updateView() {
    showRun(getElement, currentRun, isTraining());
    showCharts(getElement, getRunsWithMetrics(), currentRun);
    showTable(getElement, getRunsWithMetrics(), currentRun);
    // During training, a diagnosis would flicker with each spike of the loss.
    const diagnosis = isTraining() || !currentRun.isValidated ? "" : diagnoseRun(currentRun);
    showMessages(getElement, isLoading ? LOADING_MESSAGE : statusMessage, diagnosis);
    updateButtons(getElement, currentRun, { isTraining: isTraining(), isSingleStep });
    showPrediction(getElement, currentRun, drawingPixels);
  }

  function classifyDrawing() {
    drawingPixels = toMnist(drawingCanvas.getInk());
    updateView();
  }

  /** Create a run with the chosen settings. The run that it replaces is kept if it took a step. */
  function createRun(message) {
    if (currentRun !== null && currentRun.stepCount > 0) {
      previousRuns = [...previousRuns, currentRun].slice(-MAX_PREVIOUS_RUN_COUNT);
    }
    const runId = previousRuns.length > 0 ? previousRuns.at(-1).id + 1 : 0;
    currentRun = new TrainingRun(resolveSettings(chosenSettings), runId);
    showSettings(form, currentRun.settings);
    targetStep = 0;
    isSingleStep = false;
    statusMessage = message;
    updateView();
  }

  /**
   * Train `run` until it reaches `targetStep` or is replaced, and validate the step at which it stops.
   * At each `await`, an event handler may change `currentRun` and `targetStep`.
   */
  async function runTrainingLoop(run, { training, validation }) {
    const scheduler = new StepScheduler(updateView);
    while (true) {
      const shouldStop = run !== currentRun || run.stepCount >= targetStep || run.hasOverflowed;
      const needsValidation = !run.isValidated && (shouldStop || run.isValidationStep);
      if (needsValidation) await scheduler.runTask(run.validate(validation));
      else if (shouldStop) break;
      else await scheduler.runStep(run.takeStep(training), run.stepCount);
    }
    if (run === currentRun) targetStep = 0;
  }

  function startLoading() {
    isLoading = true;
    datasetPromise = loadDataset(model).finally(() => isLoading = false);
  }

  async function trainUntil(lastStep) {
    targetStep = lastStep;
    if (datasetPromise === null) startLoading();
    updateView();
    if (runInProgress === currentRun) return; // its training loop reads the new targetStep

    const run = currentRun;
    runInProgress = run;
    try {
      await runTrainingLoop(run, await datasetPromise);
    } catch (error) {
      datasetPromise = null; // so that the next click retries the load
      targetStep = 0;
      statusMessage = error.message;
    }
    if (runInProgress === run) runInProgress = null;
    updateView();
  }

  function takeSingleStep() {
    if (currentRun.stepCount === 0) statusMessage = TRAINING_MESSAGE;
    const lastRequestedStep = isSingleStep ? targetStep : 0; // so that each of several quick clicks counts
    isSingleStep = true;
    trainUntil(Math.max(currentRun.stepCount, lastRequestedStep) + 1);
  }

  function toggleTraining() {
    if (isTraining()) {
      trainUntil(currentRun.stepCount + 1); // pause after the current step
      return;
    }
    isSingleStep = false;
    if (currentRun.stepCount === 0) statusMessage = TRAINING_MESSAGE;
    const completedRoundCount = Math.floor(currentRun.stepCount / STEPS_PER_ROUND);
    trainUntil((completedRoundCount + 1) * STEPS_PER_ROUND);
  }

  function runExperiment({ overrides, description }) {
    chosenSettings = { ...initialSettings, ...overrides };
    createRun(description);
    trainUntil(STEPS_PER_ROUND);
  }

  function changeSetting({ target }) {
    chosenSettings = { ...chosenSettings, [target.name]: readSetting(target) };
    createRun(IDLE_MESSAGE);
  }

  function clearPreviousRuns() {
    previousRuns = [];
    updateView();
  }

  function stopTraining() {
    targetStep = 0;
  }

  form.addEventListener("change", changeSetting);
  getElement("reset").addEventListener("click", () => createRun(IDLE_MESSAGE));
  getElement("train").addEventListener("click", toggleTraining);
  getElement("step").addEventListener("click", takeSingleStep);
  getElement("clear-runs").addEventListener("click", clearPreviousRuns);
  getElement("clear").addEventListener("click", drawingCanvas.clear);
  getElement("example").addEventListener("click", drawingCanvas.showNextExample);
  for (const button of getElement("experiments").children) {
    button.addEventListener("click", () => runExperiment(EXPERIMENTS[button.textContent]));
  }

  createRun(IDLE_MESSAGE);
  const resizeObserver = new ResizeObserver(() => showCharts(getElement, getRunsWithMetrics(), currentRun));
  resizeObserver.observe(getElement("charts"));
  return stopTraining; // JupyterLab calls this when the output is cleared
}

export default { render };
