/* Written by `make widgets`, from sources d493a34494b49a04. */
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

// shared/mnist-sizes.js
var IMAGE_SIZE = 28;
var PIXEL_COUNT = IMAGE_SIZE * IMAGE_SIZE;
var CLASS_COUNT = 10;

// shared/numbers.js
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

// shared/probability-bars.js
var BAR_MARKUP = `<li><b class="class-name"></b><span class="bar"></span><span class="percent"></span></li>`;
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

// mistake-browser/mistake-browser.js
var TILE_BUTTON_MARKUP = `<button>${TILE_MARKUP}</button>`;
function renderMarkup(sampleCount) {
  return `
    <div class="selected-sample">
      <canvas class="input-image" width="${IMAGE_SIZE}" height="${IMAGE_SIZE}" role="img"
        aria-label="The misclassified image"></canvas>
      <p class="prediction" role="status"></p>
      <ol class="bars">${BAR_MARKUP.repeat(CLASS_COUNT)}</ol>
    </div>
    <figure>
      <figcaption>Choose a mistake. Each caption is label\u2192prediction.</figcaption>
      <div class="tiles">${TILE_BUTTON_MARKUP.repeat(sampleCount)}</div>
    </figure>`;
}
function render({ model, el }) {
  const samples = model.get("mistakes");
  const card = mountCard(el, model, renderMarkup(samples.length));
  const getElement = createElementGetter(card);
  const bars = [...getElement("bars").children];
  const buttons = [...getElement("tiles").children];
  function selectSample(selectedIndex) {
    const { index: testIndex, label, prediction, pixels, probabilities } = samples[selectedIndex];
    drawGreyscaleImage(getElement("input-image"), pixels);
    getElement("prediction").innerHTML = `Test image #${testIndex} is labelled <b>${label}</b>, and classified as <b>${prediction}</b>.`;
    showProbabilities(getElement("bars"), probabilities, { prediction });
    bars.forEach((bar, classIndex) => bar.classList.toggle("true-class", classIndex === label));
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === selectedIndex));
  }
  drawTiles(getElement("tiles"), samples, formatLabelAndPrediction);
  buttons.forEach((button, index) => button.addEventListener("click", () => selectSample(index)));
  selectSample(0);
}
var mistake_browser_default = { render };
export {
  mistake_browser_default as default
};
