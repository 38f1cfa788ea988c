// An editor for a network's layers. This module holds its state and event handlers.
import { createElementGetter, mountCard } from "../shared/card.js";
import {
  MARKUP,
  renderLayerRow,
  renderNetworkOptions,
  renderTensorDetails,
  renderTotals,
} from "./builder-markup.js";
import { NetworkHistory } from "./history.js";
import { generateKerasCode } from "./keras-code.js";
import { describeMnistMismatch } from "./mnist-compatibility.js";
import { DEFAULT_LAYERS } from "./presets.js";
import { isCorrectAnswer, parseQuizAnswer, QuizAnswers } from "./quiz.js";
import { inferShapes } from "./shapes.js";
import { renderTensorDiagram } from "./tensor-diagram.js";

const MAX_LAYER_COUNT = 30; // far more than any network in the book
const INDEX_OFFSETS = { up: -1, down: 1, remove: 0 }; // what each action button adds to its layer's index

/** Return the index for a new layer: before the logits for dense and dropout, otherwise before any vector. */
function findInsertionIndex({ kind }, network) {
  const hasVectorOutput = (layer) => layer.kind === "flatten" || layer.kind === "dense";
  const hasLogitsOutput = (layer) => layer.kind === "dense" && layer.activation === "none";
  const isHeadLayer = kind === "dense" || kind === "dropout";
  const index = network.findIndex(isHeadLayer ? hasLogitsOutput : hasVectorOutput);
  return index < 0 ? network.length : index;
}

/** Return the index of the layer whose row contains `element`. */
function getLayerIndex(element) {
  return Number(element.closest("li").dataset.index);
}

function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const getElement = createElementGetter(card);
  const codeBlock = card.querySelector("pre");
  const rows = getElement("layer-list").children; // a live collection, with one row per layer
  const detailsMarkupByRow = new WeakMap();
  const history = new NetworkHistory();
  let network; // the input, followed by the layers
  let quizAnswers;

  function showTensorDetails(row, markup) {
    if (detailsMarkupByRow.get(row) === markup) return; // otherwise a screen reader would announce it again
    detailsMarkupByRow.set(row, markup);
    row.querySelector(".tensor-details").innerHTML = markup;
  }

  /** Update everything that is derived from `network`, without rebuilding its controls. */
  function showResults() {
    const { tensors, errorMessage } = inferShapes(network);
    const isQuizMode = getElement("quiz-checkbox").checked;
    const answers = tensors.map((tensor, index) =>
      isQuizMode ? quizAnswers.get(network[index], tensor) : null
    );
    const isVisible = (index) => index === 0 || !isQuizMode || answers[index] !== null;

    [...rows].forEach((row, index) => {
      const tensor = tensors[index]; // undefined for an invalid layer and all later layers
      const isInvalid = index === tensors.length;
      showTensorDetails(row, tensor && isVisible(index) ? renderTensorDetails(tensor, answers[index]) : "");
      row.querySelector(".quiz-form").hidden = !tensor || isVisible(index);
      row.querySelector(".quiz-hint").textContent = "";
      row.querySelector(".note").textContent = isInvalid ? errorMessage : (tensor?.warning ?? "");
      row.classList.toggle("invalid", isInvalid);
    });
    getElement("diagram").innerHTML = renderTensorDiagram(network, tensors, isVisible);

    let summary = errorMessage;
    let mismatch = "";
    if (!errorMessage) {
      const correctCount = answers.filter((answer, index) =>
        answer && isCorrectAnswer(answer, tensors[index])
      ).length;
      if (isQuizMode) summary += `${correctCount} of ${tensors.length - 1} shapes right. `;
      const isEveryShapeVisible = tensors.every((_, index) => isVisible(index));
      if (isEveryShapeVisible) { // until then, these would reveal quiz answers
        summary += renderTotals(tensors);
        mismatch = describeMnistMismatch(network, tensors);
      }
    }
    getElement("summary").innerHTML = summary;
    getElement("summary").classList.toggle("warning", errorMessage !== "");
    getElement("mnist-mismatch").textContent = mismatch && `This network does not fit MNIST. ${mismatch}`;
    getElement("code").hidden = errorMessage !== ""; // Keras would raise an error too
    codeBlock.textContent = errorMessage ? "" : generateKerasCode(network);
    getElement("copy").textContent = "Copy";
  }

  function rebuildRows() {
    getElement("layer-list").innerHTML = network.map((_, index) => renderLayerRow(network, index)).join("");
    for (const button of getElement("add-buttons").children) {
      button.disabled = network.length > MAX_LAYER_COUNT;
    }
    showResults();
  }

  /** Rebuilding the rows loses the focus. Focus `buttonName` in row `index`, or else its first control. */
  function restoreFocus(index, buttonName) {
    const button = rows[index].querySelector(`[name=${buttonName}]:enabled`);
    const firstControl = rows[index].querySelector("button:enabled, input");
    (button ?? firstControl)?.focus();
  }

  function updateToolbar() {
    getElement("network-select").innerHTML = renderNetworkOptions(history.customNames);
    getElement("network-select").value = history.currentVersion.name;
    getElement("undo").ariaDisabled = !history.canUndo;
  }

  function saveCustomNetwork(control) {
    history.edit(network, control);
    updateToolbar();
  }

  function restartQuiz() {
    quizAnswers = new QuizAnswers();
    rebuildRows();
  }

  function loadCurrentVersion() {
    network = history.currentVersion.network;
    updateToolbar();
    restartQuiz();
  }

  function selectNetwork({ target }) {
    history.select(target.value, target);
    loadCurrentVersion();
  }

  function undoChange() {
    if (!history.canUndo) return;
    history.undo();
    loadCurrentVersion();
  }

  function changeSetting({ target }) {
    if (!target.name) return; // a quiz input has no name
    const layer = network[getLayerIndex(target)];
    layer[target.name] = target.type === "number" ? target.valueAsNumber : target.value;
    saveCustomNetwork(target);
    showResults();
  }

  function submitQuizAnswer(event) {
    event.preventDefault(); // otherwise the form would navigate to a new page
    const index = getLayerIndex(event.target);
    const answerInput = event.target.querySelector("input");
    const tensor = inferShapes(network).tensors[index];
    const { shape, hint } = parseQuizAnswer(answerInput.value, tensor.shape);
    if (hint) {
      event.target.querySelector(".quiz-hint").textContent = hint;
      return;
    }
    quizAnswers.set(network[index], tensor, shape);
    answerInput.value = "";
    showResults();
    // The answered input is hidden, so the focus moves to the next question, or else to the score.
    const openInputs = [...card.querySelectorAll(".quiz-form:not([hidden]) input")];
    const nextInput = openInputs.find((input) => getLayerIndex(input) > index);
    (nextInput ?? getElement("summary")).focus();
  }

  function moveOrRemoveLayer({ target }) {
    if (!target.matches(".actions button")) return;
    const index = getLayerIndex(target);
    const newIndex = index + INDEX_OFFSETS[target.name];
    const [layer] = network.splice(index, 1);
    if (target.name !== "remove") network.splice(newIndex, 0, layer);
    saveCustomNetwork();
    rebuildRows();
    restoreFocus(Math.min(newIndex, network.length - 1), target.name);
  }

  function addLayer({ target }) {
    const layer = DEFAULT_LAYERS.find(({ kind }) => kind === target.value);
    if (!layer) return; // the click target is not a button
    const index = findInsertionIndex(layer, network);
    network.splice(index, 0, { ...layer });
    saveCustomNetwork();
    rebuildRows();
    restoreFocus(index, "up");
  }

  async function copyCode() {
    getSelection().selectAllChildren(codeBlock);
    try {
      await navigator.clipboard.writeText(generateKerasCode(network));
      getElement("copy").textContent = "Copied";
    } catch {
      // The Clipboard API is unavailable over plain HTTP. The code stays selected, to be copied manually.
    }
  }

  getElement("network-select").addEventListener("change", selectNetwork);
  getElement("undo").addEventListener("click", undoChange);
  getElement("quiz-checkbox").addEventListener("change", restartQuiz);
  getElement("layer-list").addEventListener("input", changeSetting);
  getElement("layer-list").addEventListener("submit", submitQuizAnswer);
  getElement("layer-list").addEventListener("click", moveOrRemoveLayer);
  getElement("add-buttons").addEventListener("click", addLayer);
  getElement("copy").addEventListener("click", copyCode);
  loadCurrentVersion();
}

export default { render };
