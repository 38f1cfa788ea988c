// An interactive convolution. This module holds its state and event handlers.
import { createElementGetter, mountCard, preventFlingGesture } from "../shared/card.js";
import { clamp } from "../shared/numbers.js";
import { convolve, createSquareMatrix, extractPatch } from "./convolution.js";
import { MARKUP, renderOutputSizeFormula, renderPaddingNote } from "./explorer-markup.js";
import {
  fillGrid,
  moveHighlight,
  renderOutputCell,
  renderPixelCell,
  renderProductCell,
  renderSum,
  renderWeightCell,
} from "./grids.js";
import { getNextWeight, getWeightDivisor, KERNEL_PATTERNS } from "./kernels.js";

const ARROW_KEY_OFFSETS = {
  ArrowUp: { dy: -1, dx: 0 },
  ArrowDown: { dy: 1, dx: 0 },
  ArrowLeft: { dy: 0, dx: -1 },
  ArrowRight: { dy: 0, dx: 1 },
};

function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const getElement = createElementGetter(card);
  const form = card.querySelector("form");
  const getSetting = (name) => form.elements[name].value;
  const image = model.get("image");
  const inputSize = image.length;

  let kernel; // rows of −1, 0 and 1
  let weightDivisor; // applied only for display, so that all the arithmetic is in integers
  let convolution; // the result of convolve
  let selectedPixel = { row: 1, column: 2 }; // the output pixel whose calculation is shown
  let isPinned = false; // after a click, hovering does not change the selection
  // The edited kernel, keyed by "row,column". It retains the weights outside a smaller kernel size.
  const customWeights = new Map();

  function updateKernel() {
    const kernelSize = Number(getSetting("k"));
    const pattern = getSetting("pattern"); // "" once the user has edited the kernel
    if (pattern) {
      customWeights.clear();
      weightDivisor = getWeightDivisor(pattern, kernelSize);
      kernel = createSquareMatrix(
        kernelSize,
        (row, column) => KERNEL_PATTERNS[pattern](row, column, kernelSize),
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
    const maxMagnitude = Math.max(...pixels.flat().map(({ sum }) => Math.abs(sum)));
    fillGrid(getElement("input"), paddedImage, renderPixelCell);
    fillGrid(getElement("output"), pixels, ({ sum }) => renderOutputCell(sum, weightDivisor, maxMagnitude));
    const paddingSuffix = totalPadding > 0 ? ", padded" : "";
    getElement("input-title").innerHTML = `<b>input</b> ${inputSize}×${inputSize}${paddingSuffix}`;
    getElement("output-title").innerHTML = `<b>output</b> ${outputSize}×${outputSize}`;
    getElement("formula").innerHTML = renderOutputSizeFormula(inputSize, kernel.length, stride, convolution);
    getElement("note").innerHTML = renderPaddingNote(inputSize, kernel.length, stride, convolution);
    selectPixel(selectedPixel.row, selectedPixel.column);
  }

  /** Show the calculation of one output pixel. The requested position is clamped to the output's bounds. */
  function selectPixel(requestedRow, requestedColumn) {
    const row = clamp(requestedRow, 0, convolution.outputSize - 1);
    const column = clamp(requestedColumn, 0, convolution.outputSize - 1);
    selectedPixel = { row, column };

    const stride = Number(getSetting("s"));
    const { patch, products, sum } = convolution.pixels[row][column];
    moveHighlight(getElement("input"), row * stride, column * stride, kernel.length);
    moveHighlight(getElement("output"), row, column, 1);
    fillGrid(getElement("patch"), patch, renderPixelCell);
    fillGrid(getElement("products"), products, (product) => renderProductCell(product, weightDivisor));
    const sumMarkup = `<span>${renderSum(sum, weightDivisor)}</span>`;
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
    event.preventDefault(); // otherwise the page would scroll
    const { dy, dx } = ARROW_KEY_OFFSETS[event.key];
    setPinned(true);
    selectPixel(selectedPixel.row + dy, selectedPixel.column + dx);
  }

  function changeWeight({ target }) {
    const index = [...getElement("kernel").querySelectorAll("button")].indexOf(target);
    if (index < 0) return; // the click target is not a button
    const kernelSize = kernel.length;
    const row = Math.floor(index / kernelSize);
    const column = index % kernelSize;
    kernel[row][column] = getNextWeight(kernel[row][column]);
    for (let i = 0; i < kernelSize; i++) {
      for (let j = 0; j < kernelSize; j++) customWeights.set(`${i},${j}`, kernel[i][j]);
    }
    for (const option of form.elements.pattern) option.checked = false; // an edited kernel has no pattern
    updateKernel();
    updateConvolution();
    getElement("kernel").children[index].focus(); // updateKernel has replaced the clicked button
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

export default { render };
