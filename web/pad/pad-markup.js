// The pad's HTML template.
import { BAR_MARKUP } from "../shared/probability-bars.js";
import { ZOOM_DIALOG_MARKUP } from "./zoom-dialog.js";

export const MAX_BAR_COUNT = 10; // with more classes than this, only the most probable are shown

function renderLayerGroup({ title }) {
  return `<figure class="layer">
    <figcaption><span>${title}</span> <b class="shape"></b></figcaption>
    <canvas role="img" aria-label="The output of the layer ${title}"></canvas>
  </figure>`;
}

export function renderPadMarkup({ imageSize, classNames }, layerGroups, hasDigitClasses) {
  const prompt = hasDigitClasses ? "Draw a digit" : "Draw here";
  const barsTitle = classNames.length > MAX_BAR_COUNT
    ? `most probable of ${classNames.length}`
    : "probabilities";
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
        <figcaption>input <b>${imageSize}×${imageSize}</b></figcaption>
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
