// The builder's HTML templates: the card, a row for each layer, and the details of each tensor.
import { formatWithCommas, sum } from "../shared/numbers.js";
import { DEFAULT_LAYERS, PRESETS, SETTING_OPTIONS } from "./presets.js";
import { explainAnswer, isCorrectAnswer } from "./quiz.js";
import { formatShape, getSettingLabel, MAX_SETTING_VALUE } from "./shapes.js";

function renderOptions(values, selectedValue) {
  return values.map((value) => `<option${value === selectedValue ? " selected" : ""}>${value}</option>`).join(
    "",
  );
}

export const MARKUP = `
  <div class="toolbar">
    <label>start from <select class="network-select"></select></label>
    <button class="undo">Undo</button>
    <label class="quiz-toggle"><input type="checkbox" class="quiz-checkbox"> quiz me on the shapes</label>
  </div>
  <div class="diagram"></div>
  <ol class="layer-list"></ol>
  <fieldset><legend>add a layer</legend><div class="buttons add-buttons">
    ${DEFAULT_LAYERS.map(({ kind }) => `<button value="${kind}">+ ${kind}</button>`).join("")}
  </div></fieldset>
  <p class="summary" role="status" tabindex="-1"></p>
  <p class="mnist-mismatch warning" role="status"></p>
  <figure class="code">
    <figcaption><b>in Keras</b> <button class="copy">Copy</button></figcaption>
    <pre></pre>
  </figure>`;

export function renderNetworkOptions(customNames) {
  return renderOptions([...Object.keys(PRESETS), ...customNames]);
}

/** Return a <select> or a number <input> for the layer setting `name`. */
function renderSettingControl(name, value) {
  if (name in SETTING_OPTIONS) {
    return `<select name="${name}">${renderOptions(SETTING_OPTIONS[name], value)}</select>`;
  }
  const rangeAttributes = name === "rate"
    ? `min="0" max="0.95" step="0.05"`
    : `min="1" max="${MAX_SETTING_VALUE}"`;
  const valueText = Number.isNaN(value) ? "" : value; // an empty input has the value NaN
  return `<input name="${name}" type="number" ${rangeAttributes} value="${valueText}">`;
}

function renderActionButton(name, symbol, title, isDisabled) {
  const disabledAttribute = isDisabled ? "disabled" : "";
  return `<button name="${name}" title="${title}" aria-label="${title}" ${disabledAttribute}>${symbol}</button>`;
}

function renderLayerActions(index, lastIndex) {
  const upButton = renderActionButton("up", "↑", `Move layer ${index} up`, index === 1);
  const downButton = renderActionButton("down", "↓", `Move layer ${index} down`, index === lastIndex);
  const removeButton = renderActionButton("remove", "✕", `Remove layer ${index}`, false);
  return upButton + downButton + removeButton;
}

export function renderLayerRow(network, index) {
  const { kind, ...settings } = network[index];
  const isInput = index === 0; // the input is not numbered, and cannot be moved or removed
  const title = isInput ? kind : `${index}. ${kind}`;
  const actions = isInput ? "" : renderLayerActions(index, network.length - 1);
  const controls = Object.entries(settings).map(([name, value]) =>
    `<label>${getSettingLabel(kind, name)}${renderSettingControl(name, value)}</label>`
  );
  return `<li data-index="${index}">
    <b class="layer-title">${title}</b><span class="actions">${actions}</span>
    <div class="settings">${controls.join("")}</div>
    <div class="result">
      <form class="quiz-form"><input aria-label="Your guess at the shape after layer ${index}" placeholder="as in 9x9x4"
        autocomplete="off" autocapitalize="off"><button>Check</button>
        <p class="quiz-hint warning" role="status"></p></form>
      <div class="tensor-details" aria-live="polite"></div>
    </div>
    <p class="note"></p></li>`;
}

function renderQuizFeedback(answerShape, tensor) {
  if (answerShape === null) return "";
  const gradeMarkup = isCorrectAnswer(answerShape, tensor)
    ? `<span class="correct">✓ Right.</span>`
    : `<span class="warning">✗ Not ${formatShape(answerShape)}.</span>`;
  return `<span class="quiz-feedback">${gradeMarkup} ${explainAnswer(answerShape, tensor)}</span>`;
}

function renderCounts({ parameterCount, multiplicationCount }) {
  if (parameterCount === 0) return "<span>no parameters</span>";
  return `<span><b>${formatWithCommas(parameterCount)}</b> parameters</span>
    <span><b>${formatWithCommas(multiplicationCount)}</b> multiplications</span>`;
}

function formatReceptiveField({ receptiveField }) {
  if (receptiveField === Infinity) return "the whole image";
  return `${formatWithCommas(receptiveField)}×${formatWithCommas(receptiveField)}`;
}

/** Return the shape, counts and receptive field of `tensor`, with feedback on any `answerShape`. */
export function renderTensorDetails(tensor, answerShape) {
  const shapeMarkup = `<b class="shape">(None, ${tensor.shape.join(", ")})</b>`;
  const isInput = tensor.parameterCount === undefined;
  if (isInput) return shapeMarkup;
  return `${shapeMarkup}
    ${renderQuizFeedback(answerShape, tensor)}
    ${renderCounts(tensor)}
    <span>receptive field <b class="receptive-field">${formatReceptiveField(tensor)}</b></span>`;
}

export function renderTotals(tensors) {
  const outputs = tensors.slice(1);
  const parameterCount = sum(outputs.map((tensor) => tensor.parameterCount));
  const multiplicationCount = sum(outputs.map((tensor) => tensor.multiplicationCount));
  return `In all, <b>${formatWithCommas(parameterCount)}</b> parameters, and
    <b>${formatWithCommas(multiplicationCount)}</b> multiplications for each image.`;
}
