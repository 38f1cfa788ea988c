// A drawing pad that classifies the drawing and shows every layer's output.
import { createElementGetter, mountCard } from "../shared/card.js";
import { createDrawingCanvas } from "../shared/drawing-canvas.js";
import { drawGreyscaleImage } from "../shared/image-rendering.js";
import { formatWithMinusSign } from "../shared/numbers.js";
import { getConfidentPrediction, showProbabilities } from "../shared/probability-bars.js";
import { toMnist } from "../shared/to-mnist.js";
import { drawFeatureMaps } from "./feature-maps.js";
import { hasSoftmaxOutput, runForwardPass } from "./forward-pass.js";
import { groupLayers } from "./layer-groups.js";
import { loadNetwork } from "./load-network.js";
import { MAX_BAR_COUNT, renderPadMarkup } from "./pad-markup.js";
import { initializeZoomDialog } from "./zoom-dialog.js";

const MAX_SHORT_NAME_LENGTH = 2; // in characters; a longer class name does not fit above a vertical bar

function formatShape({ size, channelCount }) {
  return size > 1 ? `${size} × ${size} × ${channelCount}` : `${channelCount}`;
}

/** Show the class name above each logit in `figure`, and the logit's value below it. */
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

/** Show the predicted class and the probability bars. For a blank canvas, `probabilities` is null. */
function showPrediction(getElement, classNames, probabilities) {
  const ranking = [...classNames.keys()];
  if (probabilities) ranking.sort((a, b) => probabilities[b] - probabilities[a]);
  const isBlank = probabilities === null;
  const prediction = isBlank ? null : getConfidentPrediction(probabilities);
  const isLowConfidence = !isBlank && prediction === null;

  if (isBlank) getElement("predicted-class").textContent = "–";
  else if (isLowConfidence) getElement("predicted-class").textContent = "not sure";
  else getElement("predicted-class").textContent = classNames[prediction];
  getElement("prediction").classList.toggle("low-confidence", isLowConfidence);
  showProbabilities(getElement("bars"), probabilities, {
    classNames,
    classOrder: classNames.length > MAX_BAR_COUNT ? ranking : null,
    prediction,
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
  const figures = card.querySelectorAll(".layer"); // one per layer group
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
      if (isBlank) output.values.fill(0); // otherwise the biases would give a blank input non-zero maps
      showGroupOutput(groupIndex, output);
    });
    // Python receives only the user's own strokes, so an example or a page reload resets its pixels to zero.
    model.set("pixels", drawingCanvas.hasStrokes() ? pixels : pixels.map(() => 0));
    model.save_changes();
  }

  getElement("clear").addEventListener("click", drawingCanvas.clear);
  getElement("example").addEventListener("click", drawingCanvas.showNextExample);
  model.on("msg:custom", drawingCanvas.clear); // "clear" is the only message that Python sends
  if (hasDigitClasses) drawingCanvas.showNextExample();
  else drawingCanvas.clear();
}

export default { render };
