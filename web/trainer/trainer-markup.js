// The trainer's HTML template.
import { CLASS_COUNT } from "../shared/mnist-sizes.js";
import { BAR_MARKUP } from "../shared/probability-bars.js";
import { TILE_MARKUP } from "../shared/tiles.js";
import { EXPERIMENTS, SETTING_OPTIONS } from "./settings.js";

export const WEIGHT_TILE_COUNT = 32; // two rows; of a wider layer, only the first units are shown
const SAMPLE_TILE_COUNT = 8; // one row each for the batch and the misclassified samples

function renderOption(value) {
  const text = value === 0 ? "none" : value.toLocaleString("en", { maximumFractionDigits: 4 });
  return `<option value="${value}">${text}</option>`;
}

function renderSelect(settingName) {
  const { label, values } = SETTING_OPTIONS[settingName];
  return `<label>${label}<select name="${settingName}">${values.map(renderOption).join("")}</select></label>`;
}

function renderTiles(cssClass, tileCount) {
  const tile = `<span>${TILE_MARKUP}</span>`;
  return `<div class="tiles ${cssClass}">${tile.repeat(tileCount)}</div>`;
}

const SETTINGS_MARKUP = Object.keys(SETTING_OPTIONS).map(renderSelect).join("");
const EXPERIMENTS_MARKUP = Object.keys(EXPERIMENTS).map((name) => `<button>${name}</button>`).join("");

export const MARKUP = `
  <form>${SETTINGS_MARKUP}</form>
  <div class="buttons">
    <button class="train primary">Train</button><button class="step">One step</button>
    <button class="reset">Reset</button>
  </div>
  <fieldset><legend>or try an experiment</legend><div class="experiments">${EXPERIMENTS_MARKUP}</div></fieldset>
  <div class="status">
    <p class="progress"></p>
    <p class="messages" role="status"><span class="message"></span> <span class="diagnosis warning"></span></p>
  </div>
  <div class="charts">
    <figure>
      <figcaption>
        <b>loss</b> <i class="legend-line validation"></i>validation <i class="legend-line training dashed"></i>training
        <span class="off-scale-legend" hidden>▲ off the scale</span>
      </figcaption>
      <svg class="loss-chart" role="img" aria-label="The loss against the step. The table below has its last value."></svg>
    </figure>
    <figure>
      <figcaption><b>validation accuracy</b></figcaption>
      <svg class="accuracy-chart" role="img" aria-label="The accuracy against the step"></svg>
    </figure>
  </div>
  <figure><figcaption class="weights-title"></figcaption>${renderTiles("weights", WEIGHT_TILE_COUNT)}</figure>
  <div class="samples">
    <figure>
      <figcaption><b>the batch</b> begins with</figcaption>
      ${renderTiles("batch", SAMPLE_TILE_COUNT)}
    </figure>
    <figure>
      <figcaption><b>latest mistakes</b>, label→prediction</figcaption>
      ${renderTiles("validation-errors", SAMPLE_TILE_COUNT)}
    </figure>
  </div>
  <div class="runs" hidden>
    <table>
      <thead><tr><th>run</th><th>steps</th><th>validation loss</th><th>accuracy</th></tr></thead><tbody></tbody>
    </table>
    <button class="clear-runs">Remove the earlier runs</button>
  </div>
  <div class="drawing-panel">
    <figure class="drawing">
      <figcaption><b>Draw a digit</b> for it</figcaption>
      <div class="canvas-container">
        <canvas class="drawing-canvas" width="280" height="280" role="img" aria-label="Drawing pad"></canvas>
      </div>
    </figure>
    <div class="drawing-controls">
      <p class="prediction" role="status"><span>prediction</span> <b class="predicted-class">–</b></p>
      <div class="buttons"><button class="clear">Clear</button><button class="example">Example</button></div>
    </div>
    <ol class="bars">${BAR_MARKUP.repeat(CLASS_COUNT)}</ol>
    <p class="confidence-note"></p>
  </div>`;
