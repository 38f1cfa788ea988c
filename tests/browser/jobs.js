// Exposes the widgets' pure functions to the Python tests: `deno run jobs.js JOB`, with JSON in and out.
import { NetworkHistory } from "../../web/builder/history.js";
import { generateKerasCode } from "../../web/builder/keras-code.js";
import { PRESETS } from "../../web/builder/presets.js";
import { explainAnswer, isCorrectAnswer, parseQuizAnswer } from "../../web/builder/quiz.js";
import { inferShapes } from "../../web/builder/shapes.js";
import { convolve } from "../../web/explorer/convolution.js";
import { runForwardPass } from "../../web/pad/forward-pass.js";
import { loadNetwork } from "../../web/pad/load-network.js";
import { deserializeDigits } from "../../web/shared/mnist-sample.js";
import { roundToPercentages } from "../../web/shared/probability-bars.js";
import { toMnist } from "../../web/shared/to-mnist.js";
import { diagnoseRun } from "../../web/trainer/diagnose-run.js";
import { trainOnBatch } from "../../web/trainer/gradient-descent.js";
import { DEFAULT_SETTINGS, EXPERIMENTS, resolveSettings } from "../../web/trainer/settings.js";
import { TrainingRun } from "../../web/trainer/training-run.js";

/** Run `generator` to completion, and return its return value. */
function exhaustGenerator(generator) {
  let result = generator.next();
  while (!result.done) result = generator.next();
  return result.value;
}

const JOBS = {
  convolve: ({ cases }) =>
    cases.map((args) => convolve(...args).pixels.map((row) => row.map(({ sum }) => sum))),

  toMnist: ({ inks, imageSize }) => inks.map((ink) => toMnist(ink, imageSize)),

  roundToPercentages: ({ cases }) => cases.map(roundToPercentages),

  trainOnBatches({ initialLayers, batches, learningRate }) {
    const layers = initialLayers.map(({ W, b }) => ({ W: Float32Array.from(W), b: Float32Array.from(b) }));
    const losses = batches.map((batch) => {
      const evaluations = exhaustGenerator(trainOnBatch(layers, batch, learningRate));
      return evaluations.map(({ loss }) => loss);
    });
    return { losses, weights: layers.flatMap(({ W, b }) => [Array.from(W), Array.from(b)]) };
  },

  /** Run the trainer without its throttling, and validate only at each run's `validationSteps`. */
  async trainRuns({ digits, runs }) {
    const { training, validation } = await deserializeDigits(digits);
    return runs.map(({ experiment, settings, validationSteps }) => {
      const overrides = experiment ? EXPERIMENTS[experiment].overrides : {};
      const run = new TrainingRun(resolveSettings({ ...DEFAULT_SETTINGS, ...settings, ...overrides }), 0);
      return validationSteps.map((step) => {
        while (run.stepCount < step) exhaustGenerator(run.takeStep(training));
        exhaustGenerator(run.validate(validation));
        const hasZeroWeights = run.layers.every(({ W }) => W.every((weight) => weight === 0));
        return { ...run.latestMetrics, hasZeroWeights, diagnosis: diagnoseRun(run) };
      });
    });
  },

  gradeQuizAnswers({ network, answers }) {
    const { tensors } = inferShapes(network);
    return answers.map(([index, text]) => {
      const { shape, hint } = parseQuizAnswer(text, tensors[index].shape);
      if (hint) return { hint };
      return {
        isCorrect: isCorrectAnswer(shape, tensors[index]),
        explanation: explainAnswer(shape, tensors[index]),
      };
    });
  },

  /**
   * Apply `actions` to two tabs' histories. An action selects `name`, or sets the image size to `imageSize`.
   * Return the image size of each custom network after a reload.
   */
  replayHistory({ actions }) {
    const items = new Map();
    const storage = { getItem: (key) => items.get(key), setItem: (key, value) => items.set(key, value) };
    Object.defineProperty(globalThis, "localStorage", { value: storage });
    const tabs = [new NetworkHistory(), new NetworkHistory()];
    for (const { tabIndex, name, imageSize } of actions) {
      const history = tabs[tabIndex];
      const [input, ...layers] = history.currentVersion.network;
      if (name) history.select(name, "the menu");
      else history.edit([{ ...input, side: imageSize }, ...layers]);
    }
    const reloadedHistory = new NetworkHistory();
    const imageSizes = {};
    for (const name of reloadedHistory.customNames) {
      reloadedHistory.select(name, "the menu");
      imageSizes[name] = reloadedHistory.currentVersion.network[0].side;
    }
    return imageSizes;
  },

  buildNetworks: ({ networks }) =>
    networks.map((network) => ({ ...inferShapes(network), code: generateKerasCode(network) })),

  getPresets: () => PRESETS,

  runForwardPass({ serializedNetwork, images }) {
    const network = loadNetwork(serializedNetwork);
    return images.map((pixels) => {
      const { outputs, probabilities } = runForwardPass(network, pixels);
      return { outputs: outputs.map(({ values }) => Array.from(values)), probabilities };
    });
  },
};

const jobArguments = await new Response(Deno.stdin.readable).json();
console.log(JSON.stringify(await JOBS[Deno.args[0]](jobArguments)));
