/* Written by `make widgets`, from sources 25ed63c8f0f6d939. */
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
function getGreyscaleColour(value) {
  const intensity = 255 * value;
  return [
    intensity,
    intensity,
    intensity
  ];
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

// shared/numbers.js
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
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
function formatWithMinusSign(number) {
  return String(number).replace("-", "\u2212");
}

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

// shared/mnist-sizes.js
var IMAGE_SIZE = 28;
var PIXEL_COUNT = IMAGE_SIZE * IMAGE_SIZE;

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

// pad/feature-maps.js
var GAP_PIXELS = 1;
var MIN_MAP_SIZE = 8;
var GAMMA = 0.75;
var MAX_MAP_WIDTH_PIXELS = 46;
var MAX_UNIT_WIDTH_PIXELS = 24;
var MAX_SHORT_VECTOR_LENGTH = 10;
function getMaxColumnCount(mapSize) {
  if (mapSize === 1) return 64;
  if (mapSize <= MIN_MAP_SIZE) return 32;
  return 16;
}
function computeGridLayout({ size, channelCount }) {
  const rowCount = Math.ceil(channelCount / getMaxColumnCount(size));
  const columnCount = Math.ceil(channelCount / rowCount);
  const scale = Math.ceil(MIN_MAP_SIZE / size);
  return {
    rowCount,
    columnCount,
    scale,
    cellSize: size * scale + GAP_PIXELS
  };
}
function createColourMap(values) {
  const maxMagnitude = findMaxMagnitude(values);
  const getColour = values.some((value) => value < 0) ? getDivergingColour : getGreyscaleColour;
  return (value) => getColour(Math.sign(value) * Math.abs(value / maxMagnitude) ** GAMMA);
}
function drawFeatureMaps(canvas, tensor) {
  const { size, channelCount, values } = tensor;
  const { rowCount, columnCount, scale, cellSize } = computeGridLayout(tensor);
  canvas.width = columnCount * cellSize - GAP_PIXELS;
  canvas.height = rowCount * cellSize - GAP_PIXELS;
  const isLongVector = size === 1 && channelCount > MAX_SHORT_VECTOR_LENGTH;
  const maxColumnWidth = isLongVector ? MAX_UNIT_WIDTH_PIXELS : MAX_MAP_WIDTH_PIXELS;
  canvas.parentNode.style.setProperty("--max-width", `${columnCount * maxColumnWidth}px`);
  const getColour = createColourMap(values);
  const imageData = new ImageData(canvas.width, canvas.height);
  for (let channel = 0; channel < channelCount; channel++) {
    const top = Math.floor(channel / columnCount) * cellSize;
    const left = channel % columnCount * cellSize;
    for (let y = 0; y < size * scale; y++) {
      for (let x = 0; x < size * scale; x++) {
        const position = Math.floor(y / scale) * size + Math.floor(x / scale);
        const value = values[position * channelCount + channel];
        setPixel(imageData, (top + y) * imageData.width + left + x, getColour(value));
      }
    }
  }
  drawImageData(canvas, imageData);
  return {
    columnCount,
    cellSize
  };
}

// shared/window-layout.js
function computeWindowLayout(inputSize, windowSize, stride, padding) {
  let totalPadding = 0;
  if (padding.toLowerCase() === "same") {
    const windowCount = Math.ceil(inputSize / stride);
    const coveredSize = (windowCount - 1) * stride + windowSize;
    totalPadding = Math.max(coveredSize - inputSize, 0);
  }
  const paddingBefore = Math.floor(totalPadding / 2);
  const outputSize = Math.floor((inputSize + totalPadding - windowSize) / stride) + 1;
  return {
    totalPadding,
    paddingBefore,
    outputSize
  };
}

// pad/activations.js
var NEGATIVE_SLOPE = 0.2;
function applySoftmaxOverChannels(values, channelCount) {
  const probabilities = new Float32Array(values.length);
  for (let offset = 0; offset < values.length; offset += channelCount) {
    probabilities.set(softmax(values.subarray(offset, offset + channelCount)), offset);
  }
  return probabilities;
}
var ACTIVATIONS = {
  linear: (values) => values,
  relu: (values) => values.map((z) => Math.max(z, 0)),
  leaky_relu: (values) => values.map((z) => Math.max(z, NEGATIVE_SLOPE * z)),
  elu: (values) => values.map((z) => z > 0 ? z : Math.expm1(z)),
  sigmoid: (values) => values.map((z) => 1 / (1 + Math.exp(-z))),
  silu: (values) => values.map((z) => z / (1 + Math.exp(-z))),
  tanh: (values) => values.map((z) => Math.tanh(z)),
  softmax: applySoftmaxOverChannels
};

// pad/forward-pass.js
function slideWindow(inputSize, windowSize, stride, layout, callback) {
  for (let outputPosition = 0; outputPosition < layout.outputSize ** 2; outputPosition++) {
    const top = Math.floor(outputPosition / layout.outputSize) * stride - layout.paddingBefore;
    const left = outputPosition % layout.outputSize * stride - layout.paddingBefore;
    for (let row = Math.max(top, 0); row < Math.min(top + windowSize, inputSize); row++) {
      for (let column = Math.max(left, 0); column < Math.min(left + windowSize, inputSize); column++) {
        callback(outputPosition, row * inputSize + column, (row - top) * windowSize + (column - left));
      }
    }
  }
}
function addVectorMatrixProduct(sums, x, xOffset, rowCount, matrix, matrixOffset) {
  const columnCount = sums.length;
  for (let i = 0; i < rowCount; i++) {
    const value = x[xOffset + i];
    if (value === 0) continue;
    const rowOffset = matrixOffset + i * columnCount;
    for (let j = 0; j < columnCount; j++) sums[j] += value * matrix[rowOffset + j];
  }
}
function applyConvolution(x, { kernel, bias, kernel_size: kernelSize, shape, strides, padding }) {
  const filterCount = shape.at(-1);
  const layout = computeWindowLayout(x.size, kernelSize, strides, padding);
  const values = new Float32Array(layout.outputSize ** 2 * filterCount);
  if (bias) {
    for (let offset = 0; offset < values.length; offset += filterCount) values.set(bias, offset);
  }
  const matrixSize = x.channelCount * filterCount;
  slideWindow(x.size, kernelSize, strides, layout, (outputPosition, inputPosition, windowPosition) => {
    const sums = values.subarray(outputPosition * filterCount, (outputPosition + 1) * filterCount);
    const inputOffset = inputPosition * x.channelCount;
    addVectorMatrixProduct(sums, x.values, inputOffset, x.channelCount, kernel, windowPosition * matrixSize);
  });
  return values;
}
function applyDense(x, { kernel, bias, shape }) {
  const values = new Float32Array(shape[0]);
  if (bias) values.set(bias);
  addVectorMatrixProduct(values, x.values, 0, x.values.length, kernel, 0);
  return values;
}
function applyBatchNormalization(x, { gamma, beta, moving_mean: means, moving_variance: variances, epsilon }) {
  const scales = variances.map((variance, channel) => (gamma?.[channel] ?? 1) / Math.sqrt(variance + epsilon));
  return x.values.map((value, i) => {
    const channel = i % scales.length;
    return (value - means[channel]) * scales[channel] + (beta?.[channel] ?? 0);
  });
}
function applyPooling(x, { pool_size: poolSize, strides, padding }, initialValue, reducer) {
  const { channelCount } = x;
  const layout = computeWindowLayout(x.size, poolSize, strides, padding);
  const values = new Float32Array(layout.outputSize ** 2 * channelCount).fill(initialValue);
  const valueCounts = new Uint32Array(layout.outputSize ** 2);
  slideWindow(x.size, poolSize, strides, layout, (outputPosition, inputPosition) => {
    valueCounts[outputPosition] += 1;
    for (let channel = 0; channel < channelCount; channel++) {
      const outputIndex = outputPosition * channelCount + channel;
      const inputValue = x.values[inputPosition * channelCount + channel];
      values[outputIndex] = reducer(values[outputIndex], inputValue, valueCounts[outputPosition]);
    }
  });
  return values;
}
function applyMaxPooling(x, layer) {
  return applyPooling(x, layer, -Infinity, (max, value) => Math.max(max, value));
}
function applyAveragePooling(x, layer) {
  return applyPooling(x, layer, 0, (mean, value, valueCount) => mean + (value - mean) / valueCount);
}
function applyGlobalAveragePooling(x) {
  return applyAveragePooling(x, {
    pool_size: x.size,
    strides: 1,
    padding: "valid"
  });
}
function applyRescaling(x, { scale, offset }) {
  return x.values.map((value) => value * scale + offset);
}
function applyIdentity(x) {
  return x.values;
}
var LAYER_OPERATIONS = {
  Conv2D: applyConvolution,
  Dense: applyDense,
  BatchNormalization: applyBatchNormalization,
  MaxPooling2D: applyMaxPooling,
  AveragePooling2D: applyAveragePooling,
  GlobalAveragePooling2D: applyGlobalAveragePooling,
  Rescaling: applyRescaling,
  Activation: applyIdentity,
  ReLU: applyIdentity,
  Softmax: applyIdentity,
  Flatten: applyIdentity,
  Reshape: applyIdentity
};
function applyLayer(layer, x) {
  const preActivations = LAYER_OPERATIONS[layer.kind](x, layer);
  const values = ACTIVATIONS[layer.activation](preActivations, layer.shape.at(-1));
  const size = layer.shape.length > 1 ? layer.shape[0] : 1;
  return {
    size,
    channelCount: values.length / size ** 2,
    values
  };
}
function hasSoftmaxOutput(layers) {
  const isIdentity = (layer) => LAYER_OPERATIONS[layer.kind] === applyIdentity && layer.activation === "linear";
  return layers.findLast((layer) => !isIdentity(layer))?.activation === "softmax";
}
function runForwardPass({ imageSize, backgroundValue, inkValue, layers }, pixels) {
  const scalePixel = (pixel) => backgroundValue + pixel * (inkValue - backgroundValue) / 255;
  let x = {
    size: imageSize,
    channelCount: 1,
    values: Float32Array.from(pixels, scalePixel)
  };
  const outputs = [];
  for (const layer of layers) {
    x = applyLayer(layer, x);
    outputs.push(x);
  }
  const probabilities = hasSoftmaxOutput(layers) ? Array.from(x.values) : softmax(x.values);
  return {
    outputs,
    probabilities
  };
}

// pad/layer-groups.js
function formatConvolutionTitle({ kernel_size: kernelSize, strides }) {
  const title = `convolution ${kernelSize}\xD7${kernelSize}`;
  return strides > 1 ? `${title}, stride ${strides}` : title;
}
var TITLE_FORMATTERS = {
  Conv2D: formatConvolutionTitle,
  MaxPooling2D: ({ pool_size: poolSize }) => `max pooling ${poolSize}\xD7${poolSize}`,
  AveragePooling2D: ({ pool_size: poolSize }) => `average pooling ${poolSize}\xD7${poolSize}`,
  GlobalAveragePooling2D: () => "average of each feature map",
  Dense: () => "dense"
};
function listMinorOperations(layer) {
  const operationNames = [];
  if (layer.kind === "BatchNormalization") operationNames.push("normalisation");
  if (layer.activation !== "linear") {
    operationNames.push(layer.activation.replace("relu", "ReLU").replace("_", " "));
  }
  return operationNames;
}
function groupLayers(layers) {
  const groups = [];
  layers.forEach((layer, layerIndex) => {
    if (layer.kind in TITLE_FORMATTERS) {
      groups.push({
        title: TITLE_FORMATTERS[layer.kind](layer),
        lastLayerIndex: layerIndex
      });
    }
    const group = groups.at(-1);
    if (!group) return;
    for (const operationName of listMinorOperations(layer)) {
      group.title += `, ${operationName}`;
      group.lastLayerIndex = layerIndex;
    }
  });
  return groups;
}

// shared/base64.js
function decodeBase64(base64) {
  const binaryString = atob(base64);
  const bytes = new Uint8Array(binaryString.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binaryString.charCodeAt(i);
  return bytes;
}

// pad/load-network.js
function decodeFloat16(bits) {
  const sign = bits >> 15 === 1 ? -1 : 1;
  const exponent = bits >> 10 & 31;
  const mantissa = bits & 1023;
  const scaledMagnitude = exponent === 0 ? mantissa : (1024 + mantissa) * (1 << exponent - 1);
  return sign * scaledMagnitude / 2 ** 24;
}
function decodeFloatArray(base64, dtype) {
  const { buffer } = decodeBase64(base64);
  if (dtype === "float32") return new Float32Array(buffer);
  const bitPatterns = new Uint16Array(buffer);
  return new Float32Array(bitPatterns).map(decodeFloat16);
}
function loadLayer({ weights, ...layer }) {
  for (const [name, base64] of Object.entries(weights)) layer[name] = decodeFloatArray(base64, layer.dtype);
  return layer;
}
function loadNetwork(serializedNetwork) {
  return {
    ...serializedNetwork,
    layers: serializedNetwork.layers.map(loadLayer)
  };
}

// pad/zoom-dialog.js
var ZOOM_DIALOG_MARKUP = `
  <dialog class="zoom-dialog" aria-label="One feature map, enlarged">
    <p aria-live="polite"></p>
    <canvas role="img" aria-label="The feature map"></canvas>
    <div class="buttons">
      <button value="-1">Previous</button><button value="1">Next</button><button class="primary" autofocus>Close</button>
    </div>
  </dialog>`;
function getClickedChannel(event, { canvas, channelCount, columnCount, cellSize }) {
  const scale = canvas.width / canvas.clientWidth;
  const column = Math.floor(event.offsetX * scale / cellSize);
  const row = Math.floor(event.offsetY * scale / cellSize);
  return Math.min(row * columnCount + column, channelCount - 1);
}
function initializeZoomDialog(dialog) {
  const zoomCanvas = dialog.querySelector("canvas");
  let currentGrid = null;
  let currentChannel = 0;
  function drawCurrentChannel() {
    const { canvas, title, channelCount, columnCount, cellSize } = currentGrid;
    const left = currentChannel % columnCount * cellSize;
    const top = Math.floor(currentChannel / columnCount) * cellSize;
    zoomCanvas.width = cellSize - GAP_PIXELS;
    zoomCanvas.height = cellSize - GAP_PIXELS;
    zoomCanvas.getContext("2d").drawImage(canvas, -left, -top);
    dialog.querySelector("p").innerHTML = `<b>feature map ${currentChannel + 1} of ${channelCount}</b> ${title}`;
  }
  function openDialog(grid, channel) {
    currentGrid = grid;
    currentChannel = channel;
    drawCurrentChannel();
    dialog.showModal();
  }
  function changeChannel(offset) {
    const { channelCount } = currentGrid;
    currentChannel = (currentChannel + offset + channelCount) % channelCount;
    drawCurrentChannel();
  }
  function enableZoom(grid) {
    const { canvas } = grid;
    canvas.tabIndex = 0;
    canvas.role = "button";
    canvas.onclick = (event) => openDialog(grid, getClickedChannel(event, grid));
    canvas.onkeydown = (event) => {
      const isActivationKey = event.key === "Enter" || event.key === " ";
      if (!isActivationKey || isPageShortcut(event)) return;
      event.preventDefault();
      openDialog(grid, 0);
    };
  }
  dialog.addEventListener("click", ({ target }) => {
    if (target.value) changeChannel(Number(target.value));
    else dialog.close();
  });
  return enableZoom;
}

// pad/pad-markup.js
var MAX_BAR_COUNT = 10;
function renderLayerGroup({ title }) {
  return `<figure class="layer">
    <figcaption><span>${title}</span> <b class="shape"></b></figcaption>
    <canvas role="img" aria-label="The output of the layer ${title}"></canvas>
  </figure>`;
}
function renderPadMarkup({ imageSize, classNames }, layerGroups, hasDigitClasses) {
  const prompt = hasDigitClasses ? "Draw a digit" : "Draw here";
  const barsTitle = classNames.length > MAX_BAR_COUNT ? `most probable of ${classNames.length}` : "probabilities";
  return `
    <div class="main-panel">
      <figure class="drawing">
        <figcaption><b>${prompt}</b> <span class="example-hint">over this one</span></figcaption>
        <div class="canvas-container">
          <canvas class="drawing-canvas" width="420" height="420" role="img" aria-label="Drawing pad"></canvas>
        </div>
      </figure>
      <div class="buttons">
        <button class="clear primary">Clear</button>
        <button class="example" ${hasDigitClasses ? "" : "hidden"}>Example</button>
      </div>
      <figure class="model-input">
        <figcaption>input <b>${imageSize}\xD7${imageSize}</b></figcaption>
        <canvas class="input-image" width="${imageSize}" height="${imageSize}" role="img"
          aria-label="The network's input image"></canvas>
      </figure>
      <p class="prediction" role="status"><span>prediction</span> <b class="predicted-class"></b></p>
      <figure class="probabilities">
        <figcaption>${barsTitle}</figcaption>
        <ol class="bars">${BAR_MARKUP.repeat(Math.min(classNames.length, MAX_BAR_COUNT))}</ol>
      </figure>
    </div>
    <div class="layers">
      <p>Inside the network, layer by layer. Black is zero and white is large. In a layer with negative numbers,
        blue is negative, white is zero and red is positive. Press a feature map to enlarge it.</p>
      ${layerGroups.map(renderLayerGroup).join("")}
    </div>
    ${ZOOM_DIALOG_MARKUP}`;
}

// pad/pad.js
var MAX_SHORT_NAME_LENGTH = 2;
function formatShape({ size, channelCount }) {
  return size > 1 ? `${size} \xD7 ${size} \xD7 ${channelCount}` : `${channelCount}`;
}
function labelLogits(figure, classNames, logits) {
  if (!figure.querySelector(".logits")) {
    const rowMarkup = `<div class="logits">${"<span></span>".repeat(classNames.length)}</div>`;
    figure.querySelector("canvas").insertAdjacentHTML("beforebegin", rowMarkup);
    figure.insertAdjacentHTML("beforeend", rowMarkup);
  }
  const [nameRow, valueRow] = figure.querySelectorAll(".logits");
  classNames.forEach((className, index) => {
    nameRow.children[index].textContent = className;
    nameRow.children[index].title = className;
    valueRow.children[index].textContent = formatWithMinusSign(logits[index].toFixed(1));
  });
}
function showPrediction(getElement, classNames, probabilities) {
  const ranking = [...classNames.keys()];
  if (probabilities) ranking.sort((a, b) => probabilities[b] - probabilities[a]);
  const isBlank = probabilities === null;
  const prediction = isBlank ? null : getConfidentPrediction(probabilities);
  const isLowConfidence = !isBlank && prediction === null;
  if (isBlank) getElement("predicted-class").textContent = "\u2013";
  else if (isLowConfidence) getElement("predicted-class").textContent = "not sure";
  else getElement("predicted-class").textContent = classNames[prediction];
  getElement("prediction").classList.toggle("low-confidence", isLowConfidence);
  showProbabilities(getElement("bars"), probabilities, {
    classNames,
    classOrder: classNames.length > MAX_BAR_COUNT ? ranking : null,
    prediction
  });
}
function render({ model, el }) {
  const network = loadNetwork(model.get("network"));
  const { classNames } = network;
  const hasDigitClasses = classNames.join() === "0,1,2,3,4,5,6,7,8,9";
  const layerGroups = groupLayers(network.layers);
  if (layerGroups.at(-1)?.title === "dense" && !hasSoftmaxOutput(network.layers)) {
    layerGroups.at(-1).title = `dense: a logit for each ${hasDigitClasses ? "digit" : "class"}`;
  }
  const card = mountCard(el, model, renderPadMarkup(network, layerGroups, hasDigitClasses));
  const getElement = createElementGetter(card);
  const figures = card.querySelectorAll(".layer");
  const enableZoom = initializeZoomDialog(getElement("zoom-dialog"));
  const drawingCanvas = createDrawingCanvas(getElement("drawing-canvas"), classifyDrawing);
  const hasLongNames = classNames.some((className) => [...className].length > MAX_SHORT_NAME_LENGTH);
  card.classList.toggle("long-names", hasLongNames);
  function showGroupOutput(groupIndex, output) {
    const figure = figures[groupIndex];
    const canvas = figure.querySelector("canvas");
    figure.querySelector(".shape").textContent = formatShape(output);
    const { columnCount, cellSize } = drawFeatureMaps(canvas, output);
    const isLogits = groupIndex === layerGroups.length - 1 && output.channelCount === classNames.length;
    if (output.size > 1) {
      const { title } = layerGroups[groupIndex];
      enableZoom({ canvas, title, channelCount: output.channelCount, columnCount, cellSize });
    } else if (isLogits && classNames.length <= MAX_BAR_COUNT) {
      labelLogits(figure, classNames, output.values);
    }
  }
  function classifyDrawing() {
    const pixels = toMnist(drawingCanvas.getInk(), network.imageSize);
    const isBlank = pixels.every((pixel) => pixel === 0);
    const { outputs, probabilities } = runForwardPass(network, pixels);
    drawGreyscaleImage(getElement("input-image"), pixels);
    showPrediction(getElement, classNames, isBlank ? null : probabilities);
    layerGroups.forEach((group, groupIndex) => {
      const output = outputs[group.lastLayerIndex];
      if (isBlank) output.values.fill(0);
      showGroupOutput(groupIndex, output);
    });
    model.set("pixels", drawingCanvas.hasStrokes() ? pixels : pixels.map(() => 0));
    model.save_changes();
  }
  getElement("clear").addEventListener("click", drawingCanvas.clear);
  getElement("example").addEventListener("click", drawingCanvas.showNextExample);
  model.on("msg:custom", drawingCanvas.clear);
  if (hasDigitClasses) drawingCanvas.showNextExample();
  else drawingCanvas.clear();
}
var pad_default = { render };
export {
  pad_default as default
};
