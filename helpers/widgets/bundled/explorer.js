/* Written by `make widgets`, from sources 0d2e4118c50417a8. */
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

// shared/numbers.js
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
}
function formatWithMinusSign(number) {
  return String(number).replace("-", "\u2212");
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

// explorer/convolution.js
function createSquareMatrix(size, computeValue) {
  const rows = [];
  for (let row = 0; row < size; row++) {
    rows.push(Array.from({
      length: size
    }, (_, column) => computeValue(row, column)));
  }
  return rows;
}
function extractPatch(image, top, left, size) {
  return createSquareMatrix(size, (row, column) => image[top + row]?.[left + column]);
}
function convolve(image, kernel, stride, padding) {
  const kernelSize = kernel.length;
  const { totalPadding, paddingBefore, outputSize } = computeWindowLayout(image.length, kernelSize, stride, padding);
  const pixels = createSquareMatrix(outputSize, (row, column) => {
    const patch = extractPatch(image, row * stride - paddingBefore, column * stride - paddingBefore, kernelSize);
    const products = createSquareMatrix(kernelSize, (i, j) => (patch[i][j] ?? 0) * kernel[i][j]);
    return {
      patch,
      products,
      sum: sum(products.flat())
    };
  });
  return {
    totalPadding,
    paddingBefore,
    outputSize,
    pixels
  };
}

// explorer/kernels.js
var getCentreIndex = (kernelSize) => (kernelSize - 1) / 2;
var KERNEL_PATTERNS = {
  vertical: (_row, column, kernelSize) => Math.sign(column - getCentreIndex(kernelSize)),
  horizontal: (row, _column, kernelSize) => Math.sign(row - getCentreIndex(kernelSize)),
  diagonal: (row, column, kernelSize) => Math.sign(row + column - 2 * getCentreIndex(kernelSize)),
  blur: () => 1
};
function getWeightDivisor(pattern, kernelSize) {
  return pattern === "blur" ? kernelSize * kernelSize : 1;
}
function getNextWeight(weight) {
  return weight === 1 ? -1 : weight + 1;
}

// explorer/explorer-markup.js
function renderRadioGroup(name, legend, values, checkedValue) {
  const options = values.map((value) => `<label><input type="radio" name="${name}" value="${value}" ${value === checkedValue ? "checked" : ""}>
     <span>${value}</span></label>`);
  return `<fieldset><legend>${legend}</legend><div class="options">${options.join("")}</div></fieldset>`;
}
var MARKUP = `
  <form>
    ${renderRadioGroup("pattern", "kernel", Object.keys(KERNEL_PATTERNS), "vertical")}
    ${renderRadioGroup("k", "size <var>k</var>", [
  2,
  3,
  4,
  5
], 3)}
    ${renderRadioGroup("s", "stride <var>s</var>", [
  1,
  2,
  3
], 1)}
    ${renderRadioGroup("padding", "padding", [
  "VALID",
  "SAME"
], "VALID")}
  </form>
  <p class="hint">Point at an output pixel, and click to keep it. Press a kernel weight to change it.</p>
  <div class="images">
    <figure><figcaption class="input-title"></figcaption><div class="grid input" aria-hidden="true"></div></figure>
    <span class="operator" aria-hidden="true">\u2192</span>
    <figure>
      <figcaption class="output-title"></figcaption>
      <div class="grid output" tabindex="0" role="application" aria-label="Output. Arrow keys choose a pixel."></div>
    </figure>
  </div>
  <div class="calculation">
    <figure><figcaption><b>window</b></figcaption><div class="grid patch"></div></figure>
    <span class="operator">\xD7</span>
    <figure><figcaption><b>kernel</b></figcaption><div class="grid kernel"></div></figure>
    <span class="operator">=</span>
    <figure><figcaption><b>products</b></figcaption><div class="grid products"></div></figure>
  </div>
  <p class="sum" aria-live="polite"></p>
  <div class="output-size"><p class="formula"></p><p class="note"></p></div>`;
function renderFloorDivision(numerator, denominator) {
  return `<span class="floor"><span>${numerator}</span><span>${denominator}</span></span>`;
}
function renderOutputSizeFormula(inputSize, kernelSize, stride, { totalPadding, outputSize }) {
  const symbolic = renderFloorDivision("<var>n</var> + <var>P</var> \u2212 <var>k</var>", "<var>s</var>");
  const numeric = renderFloorDivision(`${inputSize} + ${totalPadding} \u2212 ${kernelSize}`, stride);
  return `output size = ${symbolic} + 1 <span class="substitution">= ${numeric} + 1 = <b>${outputSize}</b></span>`;
}
function renderPaddingNote(inputSize, kernelSize, stride, { totalPadding, paddingBefore, outputSize }) {
  const paddingAfter = totalPadding - paddingBefore;
  const paddingText = totalPadding > 0 ? `${paddingBefore} before and ${paddingAfter} after` : "no zeros added";
  const gapText = stride > kernelSize ? " The stride exceeds the kernel size, so pixels are skipped." : "";
  const note = `<var>P</var> = ${totalPadding}: ${paddingText}.${gapText}`;
  const coveredSize = (outputSize - 1) * stride + kernelSize;
  const uncoveredSize = inputSize + totalPadding - coveredSize;
  if (uncoveredSize === 0) return note;
  return `${note} No window reaches the last ${uncoveredSize > 1 ? "two rows or columns" : "row or column"}.`;
}

// explorer/grids.js
var MAX_PIXEL_VALUE = 9;
var POSITIVE_COLOUR = "#e8735a";
var NEGATIVE_COLOUR = "#4f9bd0";
var PRODUCT_COLOUR_LIMIT = 12;
var WEIGHT_COLOUR_LIMIT = 1.5;
var FRACTIONAL_WEIGHT_COLOUR_LIMIT = 4;
var FRACTIONAL_PRODUCT_COLOUR_LIMIT = FRACTIONAL_WEIGHT_COLOUR_LIMIT * MAX_PIXEL_VALUE;
function getBackgroundStyle(value, colourLimit) {
  const colour = value > 0 ? POSITIVE_COLOUR : NEGATIVE_COLOUR;
  const percent = colourLimit === 0 ? 0 : 100 * Math.abs(value) / colourLimit;
  return `background: color-mix(in srgb, ${colour} ${percent}%, #fff)`;
}
function formatRounded(numerator, divisor) {
  return formatWithMinusSign(Math.sign(numerator) * Math.round(10 * Math.abs(numerator) / divisor) / 10);
}
function formatFraction(numerator, divisor) {
  const isFraction = divisor > 1 && numerator !== 0;
  return formatWithMinusSign(numerator) + (isFraction ? `/${divisor}` : "");
}
function renderSum(numerator, divisor) {
  const resultMarkup = `<mark>${formatRounded(numerator, divisor)}</mark>`;
  if (divisor === 1 || numerator === 0) return `= ${resultMarkup}`;
  const isExact = 10 * numerator % divisor === 0;
  return `= ${formatFraction(numerator, divisor)} ${isExact ? "=" : "\u2248"} ${resultMarkup}`;
}
function renderPixelCell(value) {
  if (value === void 0) return `<span class="padding">0</span>`;
  const grey = Math.round(value / MAX_PIXEL_VALUE * 255);
  const textColour = value > MAX_PIXEL_VALUE / 2 ? "#000" : "#fff";
  return `<span style="background: rgb(${grey} ${grey} ${grey}); color: ${textColour}">${value}</span>`;
}
function renderOutputCell(numerator, divisor, maxMagnitude) {
  const style = getBackgroundStyle(numerator, maxMagnitude);
  return `<span style="${style}">${formatRounded(numerator, divisor)}</span>`;
}
function renderProductCell(numerator, divisor) {
  const style = getBackgroundStyle(numerator, divisor > 1 ? FRACTIONAL_PRODUCT_COLOUR_LIMIT : PRODUCT_COLOUR_LIMIT);
  return `<span style="${style}">${formatFraction(numerator, divisor)}</span>`;
}
function renderWeightCell(weight, divisor) {
  const text = formatFraction(weight, divisor);
  const colourLimit = divisor > 1 ? FRACTIONAL_WEIGHT_COLOUR_LIMIT : WEIGHT_COLOUR_LIMIT;
  return `<button style="${getBackgroundStyle(weight, colourLimit)}" title="Change this weight">${text}</button>`;
}
function fillGrid(grid, rows, renderCell) {
  const cells = rows.flat().map((value) => renderCell(value));
  grid.style.setProperty("--grid-size", rows.length);
  grid.innerHTML = `${cells.join("")}<i class="highlight"></i>`;
}
function moveHighlight(grid, top, left, span) {
  grid.style.setProperty("--top", top);
  grid.style.setProperty("--left", left);
  grid.style.setProperty("--span", span);
}

// explorer/explorer.js
var ARROW_KEY_OFFSETS = {
  ArrowUp: { dy: -1, dx: 0 },
  ArrowDown: { dy: 1, dx: 0 },
  ArrowLeft: { dy: 0, dx: -1 },
  ArrowRight: { dy: 0, dx: 1 }
};
function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const getElement = createElementGetter(card);
  const form = card.querySelector("form");
  const getSetting = (name) => form.elements[name].value;
  const image = model.get("image");
  const inputSize = image.length;
  let kernel;
  let weightDivisor;
  let convolution;
  let selectedPixel = { row: 1, column: 2 };
  let isPinned = false;
  const customWeights = /* @__PURE__ */ new Map();
  function updateKernel() {
    const kernelSize = Number(getSetting("k"));
    const pattern = getSetting("pattern");
    if (pattern) {
      customWeights.clear();
      weightDivisor = getWeightDivisor(pattern, kernelSize);
      kernel = createSquareMatrix(
        kernelSize,
        (row, column) => KERNEL_PATTERNS[pattern](row, column, kernelSize)
      );
    } else {
      kernel = createSquareMatrix(kernelSize, (row, column) => customWeights.get(`${row},${column}`) ?? 0);
    }
    fillGrid(getElement("kernel"), kernel, (weight) => renderWeightCell(weight, weightDivisor));
  }
  function updateConvolution() {
    const stride = Number(getSetting("s"));
    convolution = convolve(image, kernel, stride, getSetting("padding"));
    const { totalPadding, paddingBefore, outputSize, pixels } = convolution;
    const paddedImage = extractPatch(image, -paddingBefore, -paddingBefore, inputSize + totalPadding);
    const maxMagnitude = Math.max(...pixels.flat().map(({ sum: sum2 }) => Math.abs(sum2)));
    fillGrid(getElement("input"), paddedImage, renderPixelCell);
    fillGrid(getElement("output"), pixels, ({ sum: sum2 }) => renderOutputCell(sum2, weightDivisor, maxMagnitude));
    const paddingSuffix = totalPadding > 0 ? ", padded" : "";
    getElement("input-title").innerHTML = `<b>input</b> ${inputSize}\xD7${inputSize}${paddingSuffix}`;
    getElement("output-title").innerHTML = `<b>output</b> ${outputSize}\xD7${outputSize}`;
    getElement("formula").innerHTML = renderOutputSizeFormula(inputSize, kernel.length, stride, convolution);
    getElement("note").innerHTML = renderPaddingNote(inputSize, kernel.length, stride, convolution);
    selectPixel(selectedPixel.row, selectedPixel.column);
  }
  function selectPixel(requestedRow, requestedColumn) {
    const row = clamp(requestedRow, 0, convolution.outputSize - 1);
    const column = clamp(requestedColumn, 0, convolution.outputSize - 1);
    selectedPixel = { row, column };
    const stride = Number(getSetting("s"));
    const { patch, products, sum: sum2 } = convolution.pixels[row][column];
    moveHighlight(getElement("input"), row * stride, column * stride, kernel.length);
    moveHighlight(getElement("output"), row, column, 1);
    fillGrid(getElement("patch"), patch, renderPixelCell);
    fillGrid(getElement("products"), products, (product) => renderProductCell(product, weightDivisor));
    const sumMarkup = `<span>${renderSum(sum2, weightDivisor)}</span>`;
    getElement("sum").innerHTML = `output[${row}, ${column}] = sum of the products ${sumMarkup}`;
  }
  function setPinned(value) {
    isPinned = value;
    getElement("output").classList.toggle("pinned", isPinned);
  }
  function handlePointerEvent(event) {
    const bounds = getElement("output").getBoundingClientRect();
    const row = Math.floor((event.clientY - bounds.top) / bounds.height * convolution.outputSize);
    const column = Math.floor((event.clientX - bounds.left) / bounds.width * convolution.outputSize);
    const isSelected = row === selectedPixel.row && column === selectedPixel.column;
    if (event.type === "pointerdown") {
      const isSecondClick = isPinned && isSelected && event.pointerType === "mouse";
      setPinned(!isSecondClick);
    }
    const isPressed = event.buttons !== 0;
    if (!isSelected && (isPressed || !isPinned)) selectPixel(row, column);
  }
  function handleArrowKey(event) {
    if (!(event.key in ARROW_KEY_OFFSETS)) return;
    event.preventDefault();
    const { dy, dx } = ARROW_KEY_OFFSETS[event.key];
    setPinned(true);
    selectPixel(selectedPixel.row + dy, selectedPixel.column + dx);
  }
  function changeWeight({ target }) {
    const index = [...getElement("kernel").querySelectorAll("button")].indexOf(target);
    if (index < 0) return;
    const kernelSize = kernel.length;
    const row = Math.floor(index / kernelSize);
    const column = index % kernelSize;
    kernel[row][column] = getNextWeight(kernel[row][column]);
    for (let i = 0; i < kernelSize; i++) {
      for (let j = 0; j < kernelSize; j++) customWeights.set(`${i},${j}`, kernel[i][j]);
    }
    for (const option of form.elements.pattern) option.checked = false;
    updateKernel();
    updateConvolution();
    getElement("kernel").children[index].focus();
  }
  function changeSetting({ target }) {
    if (target.name === "pattern" || target.name === "k") updateKernel();
    updateConvolution();
  }
  form.addEventListener("change", changeSetting);
  getElement("kernel").addEventListener("click", changeWeight);
  getElement("output").addEventListener("pointerdown", handlePointerEvent);
  getElement("output").addEventListener("pointermove", handlePointerEvent);
  getElement("output").addEventListener("keydown", handleArrowKey);
  preventFlingGesture(getElement("output"));
  updateKernel();
  updateConvolution();
}
var explorer_default = { render };
export {
  explorer_default as default
};
