/* Written by `make widgets`, from sources 6e32ff625ae23732. */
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
function formatWithCommas(number) {
  return number.toLocaleString("en");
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

// digit-browser/digit-browser.js
var PAGE_SIZE = 30;
var LOADING_MESSAGE = "Loading the digits\u2026";
var EMPTY_TILE_MARKUP = `<span class="empty">${TILE_MARKUP}</span>`;
var MARKUP = `
  <label>digit <input type="range" name="digit" min="0" max="9" value="7"><b></b></label>
  <label>page <input type="range" name="page" min="1" max="1" value="1"><b></b></label>
  <div class="tiles" role="img">${EMPTY_TILE_MARKUP.repeat(PAGE_SIZE)}</div>
  <p class="hint" role="status">${LOADING_MESSAGE}</p>
  <button class="retry" hidden>Try again</button>`;
function callWhenVisible(element, callback) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    callback();
  });
  observer.observe(element);
}
function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const getElement = createElementGetter(card);
  const [digitSlider, pageSlider] = card.querySelectorAll("input");
  let trainingSamples = [];
  function updateView() {
    const matchingSamples = trainingSamples.filter(({ label }) => label === digitSlider.valueAsNumber);
    pageSlider.max = Math.max(1, Math.floor(matchingSamples.length / PAGE_SIZE));
    for (const slider of [digitSlider, pageSlider]) slider.nextSibling.textContent = slider.value;
    const startIndex = PAGE_SIZE * (pageSlider.valueAsNumber - 1);
    getElement("tiles").ariaLabel = `Thirty handwritten ${digitSlider.value}s`;
    drawTiles(getElement("tiles"), matchingSamples.slice(startIndex), (sample) => sample.index);
  }
  async function loadSamples() {
    getElement("hint").textContent = LOADING_MESSAGE;
    try {
      trainingSamples = (await loadDataset(model)).training;
      const countText = formatWithCommas(trainingSamples.length);
      getElement("hint").textContent = `From the first ${countText} training images, each with its index.`;
    } catch (error) {
      getElement("hint").textContent = error.message;
    }
    getElement("retry").hidden = trainingSamples.length > 0;
    updateView();
  }
  callWhenVisible(card, loadSamples);
  getElement("retry").addEventListener("click", loadSamples);
  card.addEventListener("input", updateView);
  updateView();
}
var digit_browser_default = { render };
export {
  digit_browser_default as default
};
