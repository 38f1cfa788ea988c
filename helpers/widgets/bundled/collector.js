/* Written by `make widgets`, from sources 33aa20fb32352321. */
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

// shared/numbers.js
function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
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
  let sum = 0;
  for (let y = 0; y < ink.length; y++) {
    for (let x = 0; x < ink[y].length; x++) sum += computeTerm(ink[y][x], y, x);
  }
  return sum;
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
      let sum = 0;
      for (let i = Math.floor(start); i < end; i++) {
        const overlap = Math.min(end, i + 1) - Math.max(start, i);
        sum += rows[row][i] * overlap;
      }
      return sum * newLength / oldLength;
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

// shared/base64.js
function decodeBase64(base64) {
  const binaryString = atob(base64);
  const bytes = new Uint8Array(binaryString.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binaryString.charCodeAt(i);
  return bytes;
}

// shared/image-rendering.js
function setPixel(imageData, index, [red, green, blue]) {
  imageData.data[4 * index] = red;
  imageData.data[4 * index + 1] = green;
  imageData.data[4 * index + 2] = blue;
  imageData.data[4 * index + 3] = 255;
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

// collector/gallery.js
function createElement(tagName, properties, ...children) {
  const element = Object.assign(document.createElement(tagName), properties);
  element.append(...children);
  return element;
}
function createThumbnail(pixels) {
  const canvas = createElement("canvas", {
    width: IMAGE_SIZE,
    height: IMAGE_SIZE,
    ariaHidden: true
  });
  drawGreyscaleImage(canvas, pixels);
  return canvas;
}
function createSavedTile({ file, pixels }) {
  const radioButton = createElement("input", {
    type: "radio",
    name: "sample",
    value: file,
    ariaLabel: file
  });
  const content = pixels === null ? "cannot be opened" : createThumbnail(decodeBase64(pixels));
  return createElement("label", {
    className: "sample",
    title: file
  }, radioButton, content);
}
function createUnsavedTile({ pixels }) {
  return createElement("span", {
    className: "unsaved",
    title: "Not saved yet"
  }, createThumbnail(pixels));
}
function showSamples(gallery, classNames, savedSamples, unsavedSamples) {
  const selectedFile = gallery.querySelector(":checked")?.value;
  const cells = classNames.flatMap((className, label) => {
    const hasLabel = (sample) => sample.label === label;
    const tiles = [
      ...savedSamples.filter(hasLabel).map(createSavedTile),
      ...unsavedSamples.filter(hasLabel).map(createUnsavedTile)
    ];
    return [
      createElement("b", {}, className),
      createElement("div", {
        className: "sample-row"
      }, ...tiles)
    ];
  });
  gallery.replaceChildren(...cells);
  for (const radioButton of gallery.querySelectorAll("input")) {
    radioButton.checked = radioButton.value === selectedFile;
  }
}

// collector/collector.js
var MARKUP = `
  <div class="drawing">
    <label>Now draw <select class="class-select"></select></label>
    <div class="canvas-container">
      <canvas class="drawing-canvas" width="420" height="420" role="img" aria-label="Drawing pad"></canvas>
    </div>
    <div class="buttons"><button class="save primary">Save</button><button class="clear">Clear</button></div>
    <p class="sample-count" role="status"></p>
    <p class="error warning" role="alert"></p>
  </div>
  <figure class="saved-samples">
    <figcaption>
      <span><b>Your samples.</b> Press one to choose it.</span> <button class="remove">Remove</button>
    </figcaption>
    <div class="gallery"></div>
  </figure>`;
function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const getElement = createElementGetter(card);
  const classNames = model.get("class_names");
  const drawingCanvas = createDrawingCanvas(getElement("drawing-canvas"), () => {
  });
  const classSelect = getElement("class-select");
  const pendingRequests = /* @__PURE__ */ new Map();
  function updateView() {
    const requests = [...pendingRequests.values()];
    const pendingSaves = requests.filter(({ action }) => action === "save");
    const isPendingRemoval = (sample) => requests.some(({ file }) => file === sample.file);
    const savedSamples = model.get("samples").filter((sample) => !isPendingRemoval(sample));
    showSamples(getElement("gallery"), classNames, savedSamples, pendingSaves);
    const pendingText = pendingSaves.length > 0 ? `, and ${pendingSaves.length} waiting for Python` : "";
    getElement("sample-count").textContent = `${savedSamples.length} saved${pendingText}`;
    updateRemoveButton();
  }
  function getSelectedFile() {
    return getElement("gallery").querySelector(":checked")?.value;
  }
  function updateRemoveButton() {
    getElement("remove").ariaDisabled = !getSelectedFile();
  }
  function sendRequest(request) {
    const id = Math.random();
    try {
      sendToPython(model, { id, ...request });
    } catch (error) {
      getElement("error").textContent = error.message;
      return false;
    }
    pendingRequests.set(id, request);
    getElement("error").textContent = "";
    updateView();
    return true;
  }
  function handleResponse({ id, errorMessage }) {
    if (!pendingRequests.delete(id)) return;
    if (errorMessage) getElement("error").textContent = errorMessage;
    updateView();
  }
  function saveDrawing() {
    const pixels = toMnist(drawingCanvas.getInk());
    if (pixels.every((pixel) => pixel === 0)) {
      getElement("error").textContent = "Draw something first.";
      return;
    }
    if (!sendRequest({ action: "save", label: classSelect.selectedIndex, pixels })) return;
    drawingCanvas.clear();
    classSelect.selectedIndex = (classSelect.selectedIndex + 1) % classNames.length;
  }
  function removeSelectedSample() {
    if (getSelectedFile()) sendRequest({ action: "remove", file: getSelectedFile() });
  }
  function discardPendingRequests() {
    if (pendingRequests.size === 0) return;
    getElement("error").textContent = `What was waiting may not have been saved. ${KERNEL_DISCONNECTED_MESSAGE}`;
    pendingRequests.clear();
    updateView();
  }
  function findSmallestClass() {
    const sampleCounts = classNames.map(
      (_, label) => model.get("samples").filter((sample) => sample.label === label).length
    );
    return sampleCounts.indexOf(Math.min(...sampleCounts));
  }
  classSelect.append(...classNames.map((className) => new Option(className)));
  classSelect.selectedIndex = findSmallestClass();
  getElement("save").addEventListener("click", saveDrawing);
  getElement("clear").addEventListener("click", drawingCanvas.clear);
  getElement("remove").addEventListener("click", removeSelectedSample);
  getElement("gallery").addEventListener("change", updateRemoveButton);
  model.on("msg:custom", handleResponse);
  model.on("change:samples", updateView);
  model.on("comm_live_update", discardPendingRequests);
  updateView();
}
var collector_default = { render };
export {
  collector_default as default
};
