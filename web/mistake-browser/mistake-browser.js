// Every test image that the shipped model misclassifies, and the probabilities for the selected one.
import { createElementGetter, mountCard } from "../shared/card.js";
import { drawGreyscaleImage } from "../shared/image-rendering.js";
import { CLASS_COUNT, IMAGE_SIZE } from "../shared/mnist-sizes.js";
import { BAR_MARKUP, showProbabilities } from "../shared/probability-bars.js";
import { drawTiles, formatLabelAndPrediction, TILE_MARKUP } from "../shared/tiles.js";

const TILE_BUTTON_MARKUP = `<button>${TILE_MARKUP}</button>`;

function renderMarkup(sampleCount) {
  return `
    <div class="selected-sample">
      <canvas class="input-image" width="${IMAGE_SIZE}" height="${IMAGE_SIZE}" role="img"
        aria-label="The misclassified image"></canvas>
      <p class="prediction" role="status"></p>
      <ol class="bars">${BAR_MARKUP.repeat(CLASS_COUNT)}</ol>
    </div>
    <figure>
      <figcaption>Choose a mistake. Each caption is label→prediction.</figcaption>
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
    getElement("prediction").innerHTML =
      `Test image #${testIndex} is labelled <b>${label}</b>, and classified as <b>${prediction}</b>.`;
    showProbabilities(getElement("bars"), probabilities, { prediction });
    bars.forEach((bar, classIndex) => bar.classList.toggle("true-class", classIndex === label));
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === selectedIndex));
  }

  drawTiles(getElement("tiles"), samples, formatLabelAndPrediction);
  buttons.forEach((button, index) => button.addEventListener("click", () => selectSample(index)));
  selectSample(0);
}

export default { render };
