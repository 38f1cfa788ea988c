// A paginated gallery of MNIST's training images, filtered by label.
import { createElementGetter, mountCard } from "../shared/card.js";
import { loadDataset } from "../shared/mnist-sample.js";
import { formatWithCommas } from "../shared/numbers.js";
import { drawTiles, TILE_MARKUP } from "../shared/tiles.js";

const PAGE_SIZE = 30; // a multiple of both column counts: 10, and 6 on a phone
const LOADING_MESSAGE = "Loading the digits…";
const EMPTY_TILE_MARKUP = `<span class="empty">${TILE_MARKUP}</span>`;
const MARKUP = `
  <label>digit <input type="range" name="digit" min="0" max="9" value="7"><b></b></label>
  <label>page <input type="range" name="page" min="1" max="1" value="1"><b></b></label>
  <div class="tiles" role="img">${EMPTY_TILE_MARKUP.repeat(PAGE_SIZE)}</div>
  <p class="hint" role="status">${LOADING_MESSAGE}</p>
  <button class="retry" hidden>Try again</button>`;

/** Call `callback` once, when `element` first enters the viewport. */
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
    pageSlider.max = Math.max(1, Math.floor(matchingSamples.length / PAGE_SIZE)); // only full pages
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

  callWhenVisible(card, loadSamples); // the dataset is a large download
  getElement("retry").addEventListener("click", loadSamples);
  card.addEventListener("input", updateView);
  updateView();
}

export default { render };
