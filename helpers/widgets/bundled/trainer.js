/* Written by `make widgets`, from sources 678680a6097b3fb4. */
// shared/keyboard.js
var TEXT_EDITING_KEY_PATTERN = /^([acvxyz]|Arrow\w+|Home|End|Backspace|Delete)$/i;
function isPageShortcut({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const hasControlKey = ctrlKey || metaKey;
  if (key === "Enter") return hasControlKey || altKey || shiftKey;
  return hasControlKey && !TEXT_EDITING_KEY_PATTERN.test(key);
}
var isolatedHosts = /* @__PURE__ */ new WeakSet();
function suppressJupyterShortcuts(event) {
  if (!isolatedHosts.has(event.target)) return;
  event.target.toggleAttribute("data-lm-suppress-shortcuts", !isPageShortcut(event));
}
function isolateKeyEvents(host) {
  isolatedHosts.add(host);
  addEventListener("keydown", suppressJupyterShortcuts, {
    capture: true
  });
  host.addEventListener("keydown", (event) => {
    if (!isPageShortcut(event)) event.stopPropagation();
  });
}

// shared/card.js
function mountCard(el, model, markup) {
  const host = document.createElement("div");
  isolateKeyEvents(host);
  const root = host.attachShadow({
    mode: "open"
  });
  root.innerHTML = `<style>${model.get("stylesheet")}</style><div class="card">${markup}</div>`;
  el.replaceChildren(host);
  return root.querySelector(".card");
}
function createElementGetter(card) {
  return (className) => card.querySelector(`.${className}`);
}
function preventFlingGesture(element) {
  element.addEventListener("touchmove", (event) => event.preventDefault(), {
    passive: false
  });
}

// shared/drawing-canvas.js
var LINE_WIDTH_FRACTION = 0.06;
var MAX_LINE_WIDTH_FRACTION = 0.13;
var DOT_SIZE_THRESHOLD = 0.05;
var INK_COLOUR = "#14284b";
var EXAMPLE_SIZE = 100;
var EXAMPLE_PATHS = [
  "M32 24 C48 10 78 18 62 35 Q55 42 45 45 C82 42 76 84 30 75",
  "M46 18 L28 55 L74 53 M63 24 L57 82",
  "M30 32 C36 10 72 14 64 38 Q56 58 28 76 Q52 72 76 77",
  "M66 24 C50 8 22 26 46 44 C84 70 52 90 36 76 C22 60 62 42 66 24",
  "M28 24 L72 22 Q56 48 46 82",
  "M72 20 L40 21 L35 46 C80 34 78 92 29 75"
];
function createDrawingCanvas(canvas, onChange) {
  const canvasSize = canvas.width;
  const context = canvas.getContext("2d", {
    willReadFrequently: true
  });
  context.lineCap = "round";
  context.lineJoin = "round";
  context.strokeStyle = INK_COLOUR;
  let strokes = [];
  let activePointerId = null;
  let shownExampleCount = 0;
  function getCanvasPosition(event) {
    const bounds = canvas.getBoundingClientRect();
    return {
      x: (event.clientX - bounds.left) * canvasSize / bounds.width,
      y: (event.clientY - bounds.top) * canvasSize / bounds.height
    };
  }
  function measureExtent(axis) {
    const coordinates = strokes.flat().map((point) => point[axis]);
    const max = coordinates.reduce((a, b) => Math.max(a, b), 0);
    const min = coordinates.reduce((a, b) => Math.min(a, b), canvasSize);
    return max - min;
  }
  function computeLineWidth() {
    const drawingSize = Math.max(measureExtent("x"), measureExtent("y"));
    const isFinishedDot = drawingSize < DOT_SIZE_THRESHOLD * canvasSize && activePointerId === null;
    if (isFinishedDot) return LINE_WIDTH_FRACTION * canvasSize;
    const maxLineWidth = MAX_LINE_WIDTH_FRACTION * Math.max(drawingSize, DOT_SIZE_THRESHOLD * canvasSize);
    return Math.min(LINE_WIDTH_FRACTION * canvasSize, maxLineWidth);
  }
  function redrawCanvas(examplePath) {
    const path = new Path2D();
    if (examplePath) path.addPath(new Path2D(examplePath), new DOMMatrix().scale(canvasSize / EXAMPLE_SIZE));
    for (const stroke of strokes) {
      path.moveTo(stroke[0].x + 0.01, stroke[0].y);
      for (const { x, y } of stroke) path.lineTo(x, y);
    }
    context.clearRect(0, 0, canvasSize, canvasSize);
    context.lineWidth = examplePath ? LINE_WIDTH_FRACTION * canvasSize : computeLineWidth();
    context.stroke(path);
    canvas.classList.toggle("showing-example", Boolean(examplePath));
  }
  function beginStroke(event) {
    if (activePointerId !== null || event.button !== 0) return;
    activePointerId = event.pointerId;
    canvas.setPointerCapture(activePointerId);
    strokes.push([
      getCanvasPosition(event)
    ]);
    redrawCanvas();
  }
  function continueStroke(event) {
    if (event.pointerId !== activePointerId) return;
    const coalescedEvents = event.getCoalescedEvents?.() ?? [];
    for (const moveEvent of [
      ...coalescedEvents,
      event
    ]) strokes.at(-1).push(getCanvasPosition(moveEvent));
    redrawCanvas();
  }
  function endStroke(event) {
    if (event.pointerId !== activePointerId) return;
    activePointerId = null;
    redrawCanvas();
    onChange();
  }
  function replaceDrawing(examplePath) {
    strokes = [];
    activePointerId = null;
    redrawCanvas(examplePath);
    onChange();
  }
  function showNextExample() {
    const examplePath = EXAMPLE_PATHS[shownExampleCount % EXAMPLE_PATHS.length];
    shownExampleCount += 1;
    replaceDrawing(examplePath);
  }
  function getInk() {
    const { data } = context.getImageData(0, 0, canvasSize, canvasSize);
    const alphas = new Float64Array(canvasSize * canvasSize);
    for (let i = 0; i < alphas.length; i++) alphas[i] = data[4 * i + 3] / 255;
    return Array.from({
      length: canvasSize
    }, (_, y) => alphas.subarray(y * canvasSize, (y + 1) * canvasSize));
  }
  canvas.addEventListener("pointerdown", beginStroke);
  canvas.addEventListener("pointermove", continueStroke);
  canvas.addEventListener("pointerup", endStroke);
  canvas.addEventListener("pointercancel", endStroke);
  preventFlingGesture(canvas);
  return {
    clear: () => replaceDrawing(null),
    showNextExample,
    getInk,
    hasStrokes: () => strokes.length > 0
  };
}

// shared/base64.js
function decodeBase64(base64) {
  const binaryString = atob(base64);
  const bytes = new Uint8Array(binaryString.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binaryString.charCodeAt(i);
  return bytes;
}

// shared/kernel-messages.js
var KERNEL_DISCONNECTED_MESSAGE = "Python has restarted or stopped. Run the notebook again, down to this cell.";
function sendToPython(model, message, buffers) {
  try {
    model.send(message, void 0, buffers);
  } catch (cause) {
    throw new Error(KERNEL_DISCONNECTED_MESSAGE, {
      cause
    });
  }
}

// shared/mnist-sizes.js
var IMAGE_SIZE = 28;
var PIXEL_COUNT = IMAGE_SIZE * IMAGE_SIZE;
var CLASS_COUNT = 10;

// shared/mnist-sample.js
var BYTES_PER_SAMPLE = 1 + PIXEL_COUNT;
function requestDigits(model) {
  return new Promise((resolve, reject) => {
    model.on("msg:custom", (response) => {
      if (response.error) reject(new Error(response.error));
      else resolve(response);
    });
    sendToPython(model, "digits");
  });
}
async function decompressGzip(bytes) {
  const stream = new Blob([
    bytes
  ]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  return new Uint8Array(buffer);
}
async function deserializeDigits({ trainingCount, gzipBase64 }) {
  const bytes = await decompressGzip(decodeBase64(gzipBase64));
  const samples = [];
  for (let offset = 0; offset < bytes.length; offset += BYTES_PER_SAMPLE) {
    samples.push({
      index: samples.length,
      label: bytes[offset],
      pixels: bytes.subarray(offset + 1, offset + BYTES_PER_SAMPLE)
    });
  }
  return {
    training: samples.slice(0, trainingCount),
    validation: samples.slice(trainingCount)
  };
}
async function loadDataset(model) {
  return deserializeDigits(await requestDigits(model));
}

// shared/numbers.js
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
function mean(values) {
  return sum(values) / values.length;
}
function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
}
function softmax(logits) {
  const maxLogit = logits.reduce((a, b) => Math.max(a, b));
  const exponentials = Array.from(logits, (logit) => Math.exp(logit - maxLogit));
  const total = sum(exponentials);
  return exponentials.map((exponential) => exponential / total);
}
function formatWithCommas(number) {
  return number.toLocaleString("en");
}

// shared/to-mnist.js
var BOX_SIZE = 20;
var CROP_THRESHOLD = 0.2;
var WORKING_SIZE = 60;
var MIN_STROKE_FRACTION = 0.13;
var MAX_STROKE_FRACTION = 0.2;
function createMatrix(height, width, computeValue) {
  const rows = Array.from({
    length: height
  }, () => new Float64Array(width));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) rows[y][x] = computeValue(y, x);
  }
  return rows;
}
function getPixel(ink, y, x) {
  return ink[y]?.[x] ?? 0;
}
function sumPixels(ink, computeTerm = (value) => value) {
  let sum2 = 0;
  for (let y = 0; y < ink.length; y++) {
    for (let x = 0; x < ink[y].length; x++) sum2 += computeTerm(ink[y][x], y, x);
  }
  return sum2;
}
function findMaxValue(ink) {
  let maxValue = 0;
  for (const row of ink) {
    for (let x = 0; x < row.length; x++) {
      if (row[x] > maxValue) maxValue = row[x];
    }
  }
  return maxValue;
}
function padWithZeros(ink, padding) {
  const height = ink.length + 2 * padding;
  const width = ink[0].length + 2 * padding;
  return createMatrix(height, width, (y, x) => getPixel(ink, y - padding, x - padding));
}
function cropToBoundingBox(ink) {
  const threshold = CROP_THRESHOLD * findMaxValue(ink);
  let top = Infinity;
  let bottom = 0;
  let left = Infinity;
  let right = 0;
  for (let y = 0; y < ink.length; y++) {
    for (let x = 0; x < ink[y].length; x++) {
      if (ink[y][x] <= threshold) continue;
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
      left = Math.min(left, x);
      right = Math.max(right, x);
    }
  }
  return ink.slice(top, bottom + 1).map((row) => row.slice(left, right + 1));
}
function fitBox(ink, boxSize) {
  const maxLength = Math.max(ink.length, ink[0].length);
  function resizeAndTranspose(rows) {
    const oldLength = rows[0].length;
    const newLength = Math.max(1, Math.round(oldLength * boxSize / maxLength));
    return createMatrix(newLength, rows.length, (index, row) => {
      const start = index * oldLength / newLength;
      const end = (index + 1) * oldLength / newLength;
      let sum2 = 0;
      for (let i = Math.floor(start); i < end; i++) {
        const overlap = Math.min(end, i + 1) - Math.max(start, i);
        sum2 += rows[row][i] * overlap;
      }
      return sum2 * newLength / oldLength;
    });
  }
  return resizeAndTranspose(resizeAndTranspose(ink));
}
function measureStrokeWidth(ink) {
  const paddedInk = padWithZeros(ink, 1);
  const perimeter = sumPixels(paddedInk, (value, y, x) => {
    const gradientY = getPixel(paddedInk, y + 1, x) - value;
    const gradientX = getPixel(paddedInk, y, x + 1) - value;
    return Math.hypot(gradientY, gradientX);
  });
  return 2 * sumPixels(ink) / perimeter;
}
function applyMorphologicalFilter(ink, radius, combineValues) {
  const maxOffset = Math.floor(radius);
  const paddedInk = padWithZeros(ink, 2 * maxOffset);
  return createMatrix(ink.length + 2 * maxOffset, ink[0].length + 2 * maxOffset, (y, x) => {
    let value = paddedInk[y + maxOffset][x + maxOffset];
    for (let dy = -maxOffset; dy <= maxOffset; dy++) {
      for (let dx = -maxOffset; dx <= maxOffset; dx++) {
        const isInDisk = dx * dx + dy * dy <= radius * radius;
        if (isInDisk) value = combineValues(value, paddedInk[y + maxOffset + dy][x + maxOffset + dx]);
      }
    }
    return value;
  });
}
function normalizeStrokeWidth(croppedInk) {
  const resizedInk = fitBox(croppedInk, WORKING_SIZE);
  const gain = sumPixels(resizedInk) / sumPixels(resizedInk, (value) => value ** 2);
  const ink = resizedInk.map((row) => row.map((value) => Math.min(value * gain, 1)));
  const strokeFraction = measureStrokeWidth(ink) / WORKING_SIZE;
  const targetFraction = clamp(strokeFraction, MIN_STROKE_FRACTION, MAX_STROKE_FRACTION);
  const radius = WORKING_SIZE * Math.abs(targetFraction - strokeFraction) / (1 - targetFraction) / 2;
  const combineValues = targetFraction > strokeFraction ? Math.max : Math.min;
  return cropToBoundingBox(applyMorphologicalFilter(ink, radius, combineValues));
}
function centreByMass(ink, imageSize) {
  function computeOffset(centreOfMass, length) {
    const offset = Math.floor(imageSize / 2 - centreOfMass + 0.499);
    return clamp(offset, 0, imageSize - length);
  }
  const mass = sumPixels(ink);
  const meanRow = sumPixels(ink, (value, y) => value * y) / mass;
  const meanColumn = sumPixels(ink, (value, _y, x) => value * x) / mass;
  const top = computeOffset(meanRow, ink.length);
  const left = computeOffset(meanColumn, ink[0].length);
  return createMatrix(imageSize, imageSize, (y, x) => getPixel(ink, y - top, x - left));
}
function toMnist(ink, imageSize = IMAGE_SIZE) {
  if (findMaxValue(ink) === 0) return Array(imageSize * imageSize).fill(0);
  const normalizedInk = normalizeStrokeWidth(cropToBoundingBox(ink));
  const resizedInk = fitBox(normalizedInk, Math.round(imageSize * BOX_SIZE / IMAGE_SIZE));
  const image = centreByMass(resizedInk, imageSize);
  const maxValue = findMaxValue(image);
  const values = image.flatMap((row) => Array.from(row));
  return values.map((value) => Math.round(255 * value / maxValue));
}

// trainer/format-metrics.js
function formatLoss(loss) {
  if (loss < 100) return loss.toFixed(2);
  if (loss < 1e9) return formatWithCommas(Math.round(loss));
  return loss.toExponential(0);
}
function formatAccuracy(accuracy) {
  return `${(100 * accuracy).toFixed(1)}%`;
}

// trainer/line-chart.js
var MARGIN_LEFT = 40;
var MARGIN_RIGHT = 20;
var MARGIN_TOP = 8;
var MARGIN_BOTTOM = 34;
var CLIP_PADDING_PIXELS = 2;
var MAX_NORMALIZED_Y = 9;
var MARKER_SIZE_PIXELS = 10;
function roundUpAxisLimit(value) {
  const powerOfTen = 10 ** Math.floor(Math.log10(value));
  const factor = [
    1,
    2,
    3,
    5,
    10
  ].find((candidate) => powerOfTen * candidate >= value);
  return powerOfTen * factor;
}
function drawChart(svg, seriesList, { lastStep, ticks, formatTick, offScaleColours = [] }) {
  const { width, height } = svg.getBoundingClientRect();
  if (width === 0) return;
  const plotWidth = width - MARGIN_LEFT - MARGIN_RIGHT;
  const plotHeight = height - MARGIN_TOP - MARGIN_BOTTOM;
  function scaleX(step) {
    return (MARGIN_LEFT + step / lastStep * plotWidth).toFixed(1);
  }
  function scaleY(value) {
    const normalizedY = (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
    const offsetY = clamp(normalizedY, -MAX_NORMALIZED_Y, MAX_NORMALIZED_Y) * plotHeight;
    return (height - MARGIN_BOTTOM - offsetY).toFixed(1);
  }
  function renderGridLine(tick) {
    return `<path class="grid-line" d="M${MARGIN_LEFT} ${scaleY(tick)}H${width - MARGIN_RIGHT}"/>
      <text x="${MARGIN_LEFT - 5}" y="${scaleY(tick)}" dy="4" text-anchor="end">${formatTick(tick)}</text>`;
  }
  function renderStepLabel(step) {
    const label = formatWithCommas(step);
    return `<text x="${scaleX(step)}" y="${height - 19}" text-anchor="middle">${label}</text>`;
  }
  function renderSeries({ points, colour, isDashed, isFaded }) {
    const finitePoints = points.filter(({ value }) => Number.isFinite(value));
    const vertices = finitePoints.map(({ step, value }) => `${scaleX(step)},${scaleY(value)}`);
    const cssClasses = `${isDashed ? "dashed" : ""} ${isFaded ? "faded" : ""}`;
    return `<polyline class="${cssClasses}" style="stroke: ${colour}" points="${vertices.join(" ")}"/>`;
  }
  function renderOffScaleMarker(colour, index) {
    const x = width - MARGIN_RIGHT - (index + 0.5) * (MARKER_SIZE_PIXELS + 2);
    const pathData = `M${x} 0l${MARKER_SIZE_PIXELS / 2} ${MARKER_SIZE_PIXELS}h${-MARKER_SIZE_PIXELS}z`;
    return `<path class="off-scale-marker" style="fill: ${colour}" d="${pathData}"/>`;
  }
  const clipTop = MARGIN_TOP - CLIP_PADDING_PIXELS;
  const clipHeight = plotHeight + 2 * CLIP_PADDING_PIXELS;
  svg.innerHTML = `
    ${ticks.map(renderGridLine).join("")}
    ${[
    0,
    lastStep / 2,
    lastStep
  ].map(renderStepLabel).join("")}
    <text x="${scaleX(lastStep / 2)}" y="${height - 3}" text-anchor="middle">step</text>
    <svg y="${clipTop}" width="${width}" height="${clipHeight}" viewBox="0 ${clipTop} ${width} ${clipHeight}">
      ${seriesList.map(renderSeries).join("")}
    </svg>
    ${offScaleColours.map(renderOffScaleMarker).join("")}`;
}

// trainer/random.js
var MULTIPLIER = 48271;
var MODULUS = 2 ** 31 - 1;
var WARM_UP_COUNT = 3;
function createRng(seed) {
  let state = seed + 1;
  function sampleUniform() {
    state = state * MULTIPLIER % MODULUS;
    return state / MODULUS;
  }
  for (let i = 0; i < WARM_UP_COUNT; i++) sampleUniform();
  return sampleUniform;
}
function sampleNormal(rng) {
  const radius = Math.sqrt(-2 * Math.log(rng()));
  const angle = 2 * Math.PI * rng();
  return radius * Math.cos(angle);
}
function* shuffleAndRepeat(items, rng) {
  const shuffledItems = [
    ...items
  ];
  while (true) {
    for (let i = shuffledItems.length - 1; i >= 0; i--) {
      const j = Math.floor(rng() * (i + 1));
      [shuffledItems[i], shuffledItems[j]] = [
        shuffledItems[j],
        shuffledItems[i]
      ];
      yield shuffledItems[i];
    }
  }
}

// trainer/gradient-descent.js
function createZeroLayer(inputCount, unitCount) {
  return {
    W: new Float32Array(inputCount * unitCount),
    b: new Float32Array(unitCount)
  };
}
function createRandomLayer(inputCount, unitCount, rng) {
  const layer = createZeroLayer(inputCount, unitCount);
  for (let i = 0; i < layer.W.length; i++) layer.W[i] = sampleNormal(rng) / Math.sqrt(inputCount);
  return layer;
}
function createLayers(hiddenUnitCount, isZeroInitialized, rng) {
  if (hiddenUnitCount === 0) return [
    createZeroLayer(PIXEL_COUNT, CLASS_COUNT)
  ];
  if (isZeroInitialized) {
    return [
      createZeroLayer(PIXEL_COUNT, hiddenUnitCount),
      createZeroLayer(hiddenUnitCount, CLASS_COUNT)
    ];
  }
  return [
    createRandomLayer(PIXEL_COUNT, hiddenUnitCount, rng),
    createRandomLayer(hiddenUnitCount, CLASS_COUNT, rng)
  ];
}
function addScaledVector(target, targetOffset, source, sourceOffset, length, factor) {
  for (let j = 0; j < length; j++) target[targetOffset + j] += factor * source[sourceOffset + j];
}
function computeWeightedSums({ W, b }, x) {
  const unitCount = b.length;
  const z = b.slice();
  for (let i = 0; i < x.length; i++) {
    if (x[i]) addScaledVector(z, 0, W, i * unitCount, unitCount, x[i]);
  }
  return z;
}
function relu(z) {
  return z.map((value) => Math.max(value, 0));
}
function runForwardPass(layers, pixels) {
  const image = new Float32Array(pixels);
  for (let i = 0; i < PIXEL_COUNT; i++) image[i] /= 255;
  const inputs = [
    image
  ];
  for (const hiddenLayer of layers.slice(0, -1)) {
    inputs.push(relu(computeWeightedSums(hiddenLayer, inputs.at(-1))));
  }
  const logits = computeWeightedSums(layers.at(-1), inputs.at(-1));
  return {
    inputs,
    logits
  };
}
function evaluateLogits(logits, label) {
  const probabilities = softmax(logits);
  const prediction = probabilities.indexOf(Math.max(...probabilities));
  const loss = logits[prediction] - logits[label] - Math.log(probabilities[prediction]);
  return {
    probabilities,
    prediction,
    loss
  };
}
function evaluateSample(layers, { pixels, label = 0 }) {
  const { inputs, logits } = runForwardPass(layers, pixels);
  const isInactive = layers.length > 1 && inputs.at(-1).every((activation) => activation === 0);
  return {
    ...evaluateLogits(logits, label),
    isInactive
  };
}
function propagateGradient(W, x, dz) {
  const unitCount = dz.length;
  const previousDz = new Float32Array(x.length);
  for (let i = 0; i < x.length; i++) {
    if (x[i] === 0) continue;
    let sum2 = 0;
    for (let j = 0; j < unitCount; j++) sum2 += W[i * unitCount + j] * dz[j];
    previousDz[i] = sum2;
  }
  return previousDz;
}
function accumulateGradients(gradients, layers, inputs, probabilities, label) {
  let dz = Float32Array.from(probabilities, (p, classIndex) => classIndex === label ? p - 1 : p);
  for (let layerIndex = layers.length - 1; layerIndex >= 0; layerIndex--) {
    const gradient = gradients[layerIndex];
    const x = inputs[layerIndex];
    const unitCount = dz.length;
    addScaledVector(gradient.b, 0, dz, 0, unitCount, 1);
    for (let i = 0; i < x.length; i++) {
      if (x[i]) addScaledVector(gradient.W, i * unitCount, dz, 0, unitCount, x[i]);
    }
    if (layerIndex > 0) dz = propagateGradient(layers[layerIndex].W, x, dz);
  }
}
function* trainOnBatch(layers, batch, learningRate) {
  const gradients = layers.map(({ W, b }) => createZeroLayer(W.length / b.length, b.length));
  const evaluations = [];
  for (const { pixels, label } of batch) {
    const { inputs, logits } = runForwardPass(layers, pixels);
    const evaluation = evaluateLogits(logits, label);
    accumulateGradients(gradients, layers, inputs, evaluation.probabilities, label);
    evaluations.push(evaluation);
    yield;
  }
  const factor = -learningRate / batch.length;
  layers.forEach(({ W, b }, layerIndex) => {
    addScaledVector(W, 0, gradients[layerIndex].W, 0, W.length, factor);
    addScaledVector(b, 0, gradients[layerIndex].b, 0, b.length, factor);
  });
  return evaluations;
}

// trainer/training-run.js
var STEPS_PER_ROUND = 1e3;
var WEIGHT_SEED = 0;
var BATCH_SEED = 1;
function getValidationInterval(stepCount) {
  if (stepCount <= 5) return 1;
  if (stepCount <= 50) return 5;
  if (stepCount <= 200) return 25;
  return 50;
}
var TrainingRun = class {
  stepCount = 0;
  history = [];
  latestBatch = [];
  misclassifiedSamples = [];
  #sampleIterator = null;
  #batchLosses = [];
  /** `id` is a sequence number. It determines the run's colour once it is a previous run. */
  constructor(settings, id) {
    this.settings = settings;
    this.id = id;
    this.layers = createLayers(settings.hiddenUnitCount, settings.initializer === "zero", createRng(WEIGHT_SEED));
  }
  /** Train on one batch. It yields after every sample, so that the page can be repainted meanwhile. */
  *takeStep(trainingSamples) {
    const batch = this.#getNextBatch(trainingSamples);
    const evaluations = yield* trainOnBatch(this.layers, batch, this.settings.learningRate);
    this.stepCount += 1;
    this.latestBatch = batch.map((sample, i) => ({
      ...sample,
      prediction: evaluations[i].prediction
    }));
    this.#batchLosses.push(mean(evaluations.map((evaluation) => evaluation.loss)));
  }
  #getNextBatch(trainingSamples) {
    if (this.#sampleIterator === null) {
      const trainingSubset = trainingSamples.slice(0, this.settings.imageCount);
      this.#sampleIterator = shuffleAndRepeat(trainingSubset, createRng(BATCH_SEED));
    }
    return Array.from({
      length: this.settings.batchSize
    }, () => this.#sampleIterator.next().value);
  }
  /** Append the metrics of the current step to `history`. It yields after every sample. */
  *validate(validationSamples) {
    const losses = [];
    const misclassifiedSamples = [];
    let inactiveCount = 0;
    for (const sample of validationSamples) {
      const { loss, prediction, isInactive } = evaluateSample(this.layers, sample);
      losses.push(loss);
      if (prediction !== sample.label) misclassifiedSamples.push({
        ...sample,
        prediction
      });
      if (isInactive) inactiveCount += 1;
      yield;
    }
    const validationLoss = mean(losses);
    const trainingLoss = this.#batchLosses.length > 0 ? mean(this.#batchLosses) : validationLoss;
    const accuracy = 1 - misclassifiedSamples.length / validationSamples.length;
    const inactiveFraction = inactiveCount / validationSamples.length;
    this.history.push({
      step: this.stepCount,
      trainingLoss,
      validationLoss,
      accuracy,
      inactiveFraction
    });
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
};

// trainer/compare-runs.js
var TRAINING_COLOUR = "var(--light-blue)";
var VALIDATION_COLOUR = "var(--orange)";
var PREVIOUS_RUN_COLOURS = [
  "#8a8f98",
  "#56b4e9",
  "#a9825a",
  "#e08bb0",
  "#7b7be0"
];
var MAX_PREVIOUS_RUN_COUNT = PREVIOUS_RUN_COLOURS.length;
var DEFAULT_LOSS_AXIS_LIMIT = 2.5;
var MAX_LOSS_AXIS_LIMIT = 100;
var LOW_ACCURACY_THRESHOLD = 0.7;
var FULL_ACCURACY_TICKS = [
  0,
  0.25,
  0.5,
  0.75,
  1
];
var ZOOMED_ACCURACY_TICKS = [
  0.6,
  0.7,
  0.8,
  0.9,
  1
];
function getRunColour(run, currentRun, isTrainingLoss) {
  if (run !== currentRun) return PREVIOUS_RUN_COLOURS[run.id % PREVIOUS_RUN_COLOURS.length];
  return isTrainingLoss ? TRAINING_COLOUR : VALIDATION_COLOUR;
}
function createSeries(runs, currentRun, metricName) {
  const isTrainingLoss = metricName === "trainingLoss";
  return runs.map((run) => ({
    points: run.history.map((metrics) => ({
      step: metrics.step,
      value: metrics[metricName]
    })),
    colour: getRunColour(run, currentRun, isTrainingLoss),
    isFaded: run !== currentRun,
    isDashed: isTrainingLoss
  }));
}
function computeLossTicks({ maxValidationLoss }) {
  let axisLimit = MAX_LOSS_AXIS_LIMIT;
  if (maxValidationLoss <= DEFAULT_LOSS_AXIS_LIMIT) axisLimit = DEFAULT_LOSS_AXIS_LIMIT;
  else if (maxValidationLoss < MAX_LOSS_AXIS_LIMIT) axisLimit = roundUpAxisLimit(maxValidationLoss);
  return [
    0,
    1,
    2,
    3,
    4,
    5
  ].map((tickIndex) => tickIndex * axisLimit / 5);
}
function isOffScale(run, currentRun) {
  const isInRange = run.latestMetrics.validationLoss <= computeLossTicks(currentRun).at(-1);
  return !isInRange;
}
function selectAccuracyTicks(runs) {
  const hasLowAccuracy = runs.some((run) => run.latestMetrics.accuracy < LOW_ACCURACY_THRESHOLD);
  return hasLowAccuracy || runs.length === 0 ? FULL_ACCURACY_TICKS : ZOOMED_ACCURACY_TICKS;
}
function showCharts(getElement, runs, currentRun) {
  const maxStepCount = Math.max(1, ...runs.map((run) => run.stepCount));
  const lastStep = STEPS_PER_ROUND * Math.ceil(maxStepCount / STEPS_PER_ROUND);
  const trainingSeries = createSeries(runs, currentRun, "trainingLoss");
  const validationSeries = createSeries(runs, currentRun, "validationLoss");
  const offScaleRuns = runs.filter((run) => isOffScale(run, currentRun));
  getElement("off-scale-legend").hidden = offScaleRuns.length === 0;
  drawChart(getElement("loss-chart"), [
    ...trainingSeries,
    ...validationSeries
  ], {
    lastStep,
    ticks: computeLossTicks(currentRun),
    formatTick: String,
    offScaleColours: offScaleRuns.map((run) => getRunColour(run, currentRun, false))
  });
  drawChart(getElement("accuracy-chart"), createSeries(runs, currentRun, "accuracy"), {
    lastStep,
    ticks: selectAccuracyTicks(runs),
    formatTick: (accuracy) => `${Math.round(100 * accuracy)}%`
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
  const note = isOffScale(run, currentRun) ? " (\u25B2 off the scale)" : "";
  return `<tr>
    <td><i class="legend-line" style="color: ${colour}"></i>${describeRun(run)}${note}</td>
    <td>${formatWithCommas(step)}</td>
    <td>${formatLoss(validationLoss)}</td>
    <td>${formatAccuracy(accuracy)}</td>
  </tr>`;
}
function showTable(getElement, runs, currentRun) {
  getElement("runs").hidden = runs.length === 0;
  getElement("clear-runs").ariaDisabled = runs.every((run) => run === currentRun);
  const rows = runs.map((run) => renderTableRow(run, currentRun));
  getElement("runs").querySelector("tbody").innerHTML = rows.join("");
}

// trainer/diagnose-run.js
var BASELINE_LOSS = Math.log(CLASS_COUNT);
var HIGH_LOSS_THRESHOLD = 2 * BASELINE_LOSS;
var DEAD_RELU_THRESHOLD = 0.9;
var FITTED_LOSS_THRESHOLD = 0.1;
var MIN_FITTED_EPOCH_COUNT = 5;
var NOISY_BATCH_SIZE = 20;
function suggestSmallerSteps({ batchSize }) {
  return `Try a smaller learning rate${batchSize <= NOISY_BATCH_SIZE ? ", or a larger batch" : ""}.`;
}
function diagnoseRun(run) {
  if (run.latestMetrics === void 0) return "";
  const { trainingLoss, validationLoss, inactiveFraction } = run.latestMetrics;
  const lossText = `validation loss is ${formatLoss(validationLoss)}`;
  const suggestion = suggestSmallerSteps(run.settings);
  if (run.hasOverflowed) return `This run diverged: its ${lossText}. ${suggestion}`;
  if (inactiveFraction > DEAD_RELU_THRESHOLD) {
    const hasNeverBeenActive = run.settings.initializer === "zero";
    return hasNeverBeenActive ? "No hidden unit is active, so it can only guess. Try random initial weights." : `Its ReLUs have died, so it can only guess. ${suggestion}`;
  }
  if (validationLoss <= HIGH_LOSS_THRESHOLD) return "";
  const baselineText = `guessing gives ${formatLoss(BASELINE_LOSS)}`;
  const symptom = `Its ${lossText}, and ${baselineText}: it makes its mistakes with high confidence.`;
  const isOverfitting = trainingLoss < FITTED_LOSS_THRESHOLD && run.epochCount >= MIN_FITTED_EPOCH_COUNT;
  return `${symptom} ${isOverfitting ? "It overfits, so try more training images." : suggestion}`;
}

// trainer/settings.js
var SETTING_OPTIONS = {
  learningRate: {
    label: "learning rate",
    values: [
      5e-4,
      5e-3,
      0.05,
      0.1,
      0.2,
      0.5,
      1,
      2,
      5,
      50,
      5e3
    ]
  },
  batchSize: {
    label: "batch size",
    values: [
      1,
      5,
      20,
      100,
      500
    ]
  },
  hiddenUnitCount: {
    label: "hidden units",
    values: [
      0,
      2,
      8,
      16,
      32,
      64,
      128
    ]
  },
  imageCount: {
    label: "training images",
    values: [
      20,
      50,
      200,
      1e3,
      3e3,
      1e4
    ]
  },
  initializer: {
    label: "initial weights",
    values: [
      "random",
      "zero"
    ]
  }
};
var DEFAULT_SETTINGS = {
  learningRate: 0.5,
  batchSize: 100,
  hiddenUnitCount: 0,
  imageCount: 1e4,
  initializer: "random"
};
var EXPERIMENTS = {
  "The usual settings": {
    overrides: {},
    description: "The loss falls fast and then slowly, and templates form in the weights."
  },
  "Rate too small": {
    overrides: {
      learningRate: 5e-3
    },
    description: "It goes the right way, and is far from done when the steps run out."
  },
  "Rate too large": {
    overrides: {
      learningRate: 50
    },
    description: "Each step overshoots the minimum, so the loss ends higher than it began."
  },
  "Only 200 images": {
    overrides: {
      imageCount: 200
    },
    description: "The training loss heads for zero, and the validation loss does not follow. That is overfitting."
  },
  "Hidden layer at zero": {
    overrides: {
      hiddenUnitCount: 64,
      initializer: "zero"
    },
    description: "With initial weights of zero, every hidden unit gives zero and lets no gradient through. The weights stay at zero, and the network guesses."
  }
};
function readSetting(select) {
  return SETTING_OPTIONS[select.name].values[select.selectedIndex];
}
function resolveSettings(chosenSettings) {
  return chosenSettings.hiddenUnitCount === 0 ? {
    ...chosenSettings,
    initializer: "zero"
  } : chosenSettings;
}
function showSettings(form, settings) {
  for (const [name, value] of Object.entries(settings)) form.elements[name].value = value;
  form.elements.initializer.disabled = settings.hiddenUnitCount === 0;
}

// trainer/step-scheduler.js
var MAX_BLOCKING_MS = 20;
var REPAINT_INTERVAL_MS = 60;
var MAX_LAG_MS = 60;
var INITIAL_STEP_DURATION_MS = 40;
var STEP_DURATION_DECREMENT_MS = 0.5;
var MIN_STEP_DURATION_MS = 4;
function getStepDuration(stepCount) {
  return Math.max(INITIAL_STEP_DURATION_MS - STEP_DURATION_DECREMENT_MS * stepCount, MIN_STEP_DURATION_MS);
}
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
var StepScheduler = class {
  #onRepaint;
  #lastYieldTime = performance.now();
  #lastRepaintTime = performance.now();
  #stepEndTime = performance.now();
  constructor(onRepaint) {
    this.#onRepaint = onRepaint;
  }
  /** Run `generator` to completion. It can be interrupted at each yield. */
  async runTask(generator) {
    while (!generator.next().done) {
      const now = performance.now();
      if (now - this.#lastYieldTime >= MAX_BLOCKING_MS) await this.#yieldUntil(now);
    }
  }
  /** Run `stepGenerator` as a task, and wait out the duration of the step after `stepCount` steps. */
  async runStep(stepGenerator, stepCount) {
    this.#stepEndTime = Math.max(this.#stepEndTime + getStepDuration(stepCount), performance.now() - MAX_LAG_MS);
    await this.runTask(stepGenerator);
    while (performance.now() < this.#stepEndTime) await this.#yieldUntil(this.#stepEndTime);
  }
  /** Yield to the event loop at least once, even if `resumeTime` has passed. */
  async #yieldUntil(resumeTime) {
    if (performance.now() - this.#lastRepaintTime > REPAINT_INTERVAL_MS) {
      this.#onRepaint();
      this.#lastRepaintTime = performance.now();
    }
    await sleep(Math.max(resumeTime - performance.now(), 0));
    this.#lastYieldTime = performance.now();
  }
};

// shared/probability-bars.js
var BAR_MARKUP = `<li><b class="class-name"></b><span class="bar"></span><span class="percent"></span></li>`;
var CONFIDENCE_THRESHOLD = 0.6;
function getConfidentPrediction(probabilities) {
  const classIndex = probabilities.findIndex((probability) => probability >= CONFIDENCE_THRESHOLD);
  return classIndex < 0 ? null : classIndex;
}
function roundToPercentages(probabilities) {
  const percentages = probabilities.map((probability) => Math.floor(100 * probability));
  const remainders = probabilities.map((probability, index) => 100 * probability - percentages[index]);
  const indicesByRemainder = [
    ...remainders.keys()
  ].sort((a, b) => remainders[b] - remainders[a]);
  const roundUpCount = 100 - sum(percentages);
  for (const index of indicesByRemainder.slice(0, roundUpCount)) percentages[index] += 1;
  return percentages;
}
function showProbabilities(barList, probabilities, { classNames = "0123456789", classOrder, prediction }) {
  const percentages = probabilities ? roundToPercentages(probabilities) : null;
  [
    ...barList.children
  ].forEach((bar, barIndex) => {
    const classIndex = classOrder ? classOrder[barIndex] : barIndex;
    const probability = probabilities ? probabilities[classIndex] : 0;
    const nameElement = bar.querySelector(".class-name");
    nameElement.textContent = classNames[classIndex];
    nameElement.title = classNames[classIndex];
    bar.classList.toggle("predicted", classIndex === prediction);
    bar.style.setProperty("--probability", `${100 * probability}%`);
    bar.querySelector(".percent").textContent = percentages ? `${percentages[classIndex]}%` : "";
  });
}

// shared/image-rendering.js
var POSITIVE_RGB = [
  178,
  24,
  43
];
var NEGATIVE_RGB = [
  33,
  102,
  172
];
function setPixel(imageData, index, [red, green, blue]) {
  imageData.data[4 * index] = red;
  imageData.data[4 * index + 1] = green;
  imageData.data[4 * index + 2] = blue;
  imageData.data[4 * index + 3] = 255;
}
function getDivergingColour(value) {
  const endpointRgb = value > 0 ? POSITIVE_RGB : NEGATIVE_RGB;
  return endpointRgb.map((intensity) => 255 + Math.abs(value) * (intensity - 255));
}
function findMaxMagnitude(values) {
  return values.reduce((maxMagnitude, value) => Math.max(maxMagnitude, Math.abs(value)), 1e-9);
}
function drawImageData(canvas, imageData) {
  canvas.getContext("2d", {
    willReadFrequently: true
  }).putImageData(imageData, 0, 0);
}
function drawGreyscaleImage(canvas, pixels) {
  const imageData = new ImageData(canvas.width, canvas.height);
  pixels.forEach((intensity, index) => setPixel(imageData, index, [
    intensity,
    intensity,
    intensity
  ]));
  drawImageData(canvas, imageData);
}
function drawWeights(canvas, weights) {
  const maxMagnitude = findMaxMagnitude(weights);
  const imageData = new ImageData(canvas.width, canvas.height);
  weights.forEach((weight, index) => setPixel(imageData, index, getDivergingColour(weight / maxMagnitude)));
  drawImageData(canvas, imageData);
}

// shared/tiles.js
var TILE_MARKUP = `<canvas width="${IMAGE_SIZE}" height="${IMAGE_SIZE}" aria-hidden="true"></canvas><small></small>`;
function drawTiles(container, samples, formatCaption) {
  [
    ...container.children
  ].forEach((tile, index) => {
    const sample = samples[index];
    const hasPrediction = sample?.prediction !== void 0;
    tile.classList.toggle("empty", !sample);
    tile.classList.toggle("misclassified", hasPrediction && sample.prediction !== sample.label);
    tile.querySelector("small").textContent = sample ? formatCaption(sample) : "";
    if (sample) drawGreyscaleImage(tile.querySelector("canvas"), sample.pixels);
  });
}
function formatLabelAndPrediction({ label, prediction }) {
  if (prediction === label) return label;
  if (prediction < 0) return `${label}\u2192?`;
  return `${label}\u2192${prediction}`;
}

// trainer/trainer-markup.js
var WEIGHT_TILE_COUNT = 32;
var SAMPLE_TILE_COUNT = 8;
function renderOption(value) {
  const text = value === 0 ? "none" : value.toLocaleString("en", {
    maximumFractionDigits: 4
  });
  return `<option value="${value}">${text}</option>`;
}
function renderSelect(settingName) {
  const { label, values } = SETTING_OPTIONS[settingName];
  return `<label>${label}<select name="${settingName}">${values.map(renderOption).join("")}</select></label>`;
}
function renderTiles(cssClass, tileCount) {
  const tile = `<span>${TILE_MARKUP}</span>`;
  return `<div class="tiles ${cssClass}">${tile.repeat(tileCount)}</div>`;
}
var SETTINGS_MARKUP = Object.keys(SETTING_OPTIONS).map(renderSelect).join("");
var EXPERIMENTS_MARKUP = Object.keys(EXPERIMENTS).map((name) => `<button>${name}</button>`).join("");
var MARKUP = `
  <form>${SETTINGS_MARKUP}</form>
  <div class="buttons">
    <button class="train primary">Train</button><button class="step">One step</button>
    <button class="reset">Reset</button>
  </div>
  <fieldset><legend>or try an experiment</legend><div class="experiments">${EXPERIMENTS_MARKUP}</div></fieldset>
  <div class="status">
    <p class="progress"></p>
    <p class="messages" role="status"><span class="message"></span> <span class="diagnosis warning"></span></p>
  </div>
  <div class="charts">
    <figure>
      <figcaption>
        <b>loss</b> <i class="legend-line validation"></i>validation <i class="legend-line training dashed"></i>training
        <span class="off-scale-legend" hidden>\u25B2 off the scale</span>
      </figcaption>
      <svg class="loss-chart" role="img" aria-label="The loss against the step. The table below has its last value."></svg>
    </figure>
    <figure>
      <figcaption><b>validation accuracy</b></figcaption>
      <svg class="accuracy-chart" role="img" aria-label="The accuracy against the step"></svg>
    </figure>
  </div>
  <figure><figcaption class="weights-title"></figcaption>${renderTiles("weights", WEIGHT_TILE_COUNT)}</figure>
  <div class="samples">
    <figure>
      <figcaption><b>the batch</b> begins with</figcaption>
      ${renderTiles("batch", SAMPLE_TILE_COUNT)}
    </figure>
    <figure>
      <figcaption><b>latest mistakes</b>, label\u2192prediction</figcaption>
      ${renderTiles("validation-errors", SAMPLE_TILE_COUNT)}
    </figure>
  </div>
  <div class="runs" hidden>
    <table>
      <thead><tr><th>run</th><th>steps</th><th>validation loss</th><th>accuracy</th></tr></thead><tbody></tbody>
    </table>
    <button class="clear-runs">Remove the earlier runs</button>
  </div>
  <div class="drawing-panel">
    <figure class="drawing">
      <figcaption><b>Draw a digit</b> for it</figcaption>
      <div class="canvas-container">
        <canvas class="drawing-canvas" width="280" height="280" role="img" aria-label="Drawing pad"></canvas>
      </div>
    </figure>
    <div class="drawing-controls">
      <p class="prediction" role="status"><span>prediction</span> <b class="predicted-class">\u2013</b></p>
      <div class="buttons"><button class="clear">Clear</button><button class="example">Example</button></div>
    </div>
    <ol class="bars">${BAR_MARKUP.repeat(CLASS_COUNT)}</ol>
    <p class="confidence-note"></p>
  </div>`;

// trainer/trainer-view.js
var LINEAR_CONFIDENCE_NOTE = "A linear model only adds up the weights under the ink, and has no class for \u201Cnot a digit\u201D. So even a dash is a confident digit, if it lands on the red of one template and the blue of the others.";
var HIDDEN_LAYER_CONFIDENCE_NOTE = "This network has seen only digits, and has no class for \u201Cnot a digit\u201D. So even a dash can be a confident digit.";
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
function showMessages(getElement, statusMessage, diagnosis) {
  setText(getElement("message"), statusMessage);
  setText(getElement("diagnosis"), diagnosis);
}
function updateButtons(getElement, run, { isTraining, isSingleStep }) {
  if (isTraining) setText(getElement("train"), "Pause");
  else if (run.stepCount > 0 && !isSingleStep) setText(getElement("train"), "Go on");
  else setText(getElement("train"), "Train");
  getElement("train").disabled = run.hasOverflowed;
  getElement("step").disabled = run.hasOverflowed;
}
function showPrediction(getElement, run, drawingPixels) {
  const hasInk = drawingPixels !== null && drawingPixels.some((pixel) => pixel > 0);
  const evaluation = hasInk ? evaluateSample(run.layers, {
    pixels: drawingPixels
  }) : null;
  const canPredict = hasInk && evaluation.probabilities.every(Number.isFinite);
  const probabilities = canPredict ? evaluation.probabilities : null;
  const prediction = canPredict ? getConfidentPrediction(probabilities) : null;
  showProbabilities(getElement("bars"), probabilities, {
    prediction
  });
  setText(getElement("predicted-class"), canPredict ? String(prediction ?? "not sure") : "\u2013");
  getElement("prediction").classList.toggle("low-confidence", canPredict && prediction === null);
  const isLinear = run.settings.hiddenUnitCount === 0;
  setText(getElement("confidence-note"), isLinear ? LINEAR_CONFIDENCE_NOTE : HIDDEN_LAYER_CONFIDENCE_NOTE);
}
function renderAccuracy({ latestMetrics, isValidated }, isTraining) {
  if (latestMetrics === void 0) return "<b>\u2013</b>";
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
function showWeights(getElement, run) {
  const { hiddenUnitCount } = run.settings;
  const { W, b } = run.layers[0];
  const unitCount = b.length;
  getElement("weights-title").innerHTML = `<b>weights</b> of ${describeDisplayedUnits(hiddenUnitCount)}:
    red is positive, and blue is negative`;
  getElement("weights").classList.toggle("compact", unitCount > CLASS_COUNT);
  [
    ...getElement("weights").children
  ].forEach((tile, unitIndex) => {
    tile.hidden = unitIndex >= unitCount;
    if (tile.hidden) return;
    const weights = Array.from({
      length: PIXEL_COUNT
    }, (_, pixelIndex) => W[pixelIndex * unitCount + unitIndex]);
    drawWeights(tile.querySelector("canvas"), weights);
    tile.querySelector("small").textContent = hiddenUnitCount === 0 ? unitIndex : "";
  });
}
function showRun(getElement, run, isTraining) {
  showProgress(getElement, run, isTraining);
  showWeights(getElement, run);
  drawTiles(getElement("batch"), run.latestBatch, formatLabelAndPrediction);
  drawTiles(getElement("validation-errors"), run.misclassifiedSamples, formatLabelAndPrediction);
}

// trainer/trainer.js
var IDLE_MESSAGE = "Press Train, and this network learns from real digits, here in your browser.";
var TRAINING_MESSAGE = "Change a setting and train again: this run will stay on the charts.";
var LOADING_MESSAGE = "Loading the digits\u2026";
function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const getElement = createElementGetter(card);
  const form = card.querySelector("form");
  const drawingCanvas = createDrawingCanvas(getElement("drawing-canvas"), classifyDrawing);
  const initialSettings = { ...DEFAULT_SETTINGS, hiddenUnitCount: model.get("hidden") };
  let chosenSettings = initialSettings;
  let currentRun = null;
  let previousRuns = [];
  let targetStep = 0;
  let isSingleStep = false;
  let runInProgress = null;
  let datasetPromise = null;
  let isLoading = false;
  let drawingPixels = null;
  let statusMessage = "";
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
    const diagnosis = isTraining() || !currentRun.isValidated ? "" : diagnoseRun(currentRun);
    showMessages(getElement, isLoading ? LOADING_MESSAGE : statusMessage, diagnosis);
    updateButtons(getElement, currentRun, { isTraining: isTraining(), isSingleStep });
    showPrediction(getElement, currentRun, drawingPixels);
  }
  function classifyDrawing() {
    drawingPixels = toMnist(drawingCanvas.getInk());
    updateView();
  }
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
    if (runInProgress === currentRun) return;
    const run = currentRun;
    runInProgress = run;
    try {
      await runTrainingLoop(run, await datasetPromise);
    } catch (error) {
      datasetPromise = null;
      targetStep = 0;
      statusMessage = error.message;
    }
    if (runInProgress === run) runInProgress = null;
    updateView();
  }
  function takeSingleStep() {
    if (currentRun.stepCount === 0) statusMessage = TRAINING_MESSAGE;
    const lastRequestedStep = isSingleStep ? targetStep : 0;
    isSingleStep = true;
    trainUntil(Math.max(currentRun.stepCount, lastRequestedStep) + 1);
  }
  function toggleTraining() {
    if (isTraining()) {
      trainUntil(currentRun.stepCount + 1);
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
  return stopTraining;
}
var trainer_default = { render };
export {
  trainer_default as default
};
