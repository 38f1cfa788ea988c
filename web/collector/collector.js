// A drawing canvas that prompts for each class in turn, and sends each drawing to Python to be saved.
import { createElementGetter, mountCard } from "../shared/card.js";
import { createDrawingCanvas } from "../shared/drawing-canvas.js";
import { KERNEL_DISCONNECTED_MESSAGE, sendToPython } from "../shared/kernel-messages.js";
import { toMnist } from "../shared/to-mnist.js";
import { showSamples } from "./gallery.js";

const MARKUP = `
  <div class="drawing">
    <label>Now draw <select class="class-select"></select></label>
    <div class="canvas-container">
      <canvas class="drawing-canvas" width="420" height="420" role="img" aria-label="Drawing pad"></canvas>
    </div>
    <div class="buttons"><button class="save primary">Save</button><button class="clear">Clear</button></div>
    <p class="sample-count" role="status"></p>
    <p class="error warning" role="alert"></p>
  </div>
  <figure class="saved-samples">
    <figcaption>
      <span><b>Your samples.</b> Press one to choose it.</span> <button class="remove">Remove</button>
    </figcaption>
    <div class="gallery"></div>
  </figure>`;

function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const getElement = createElementGetter(card);
  const classNames = model.get("class_names");
  const drawingCanvas = createDrawingCanvas(getElement("drawing-canvas"), () => {});
  const classSelect = getElement("class-select");
  // Requests without a response, by id. Each contains its own pixels, so a busy kernel loses no drawing.
  const pendingRequests = new Map();

  function updateView() {
    const requests = [...pendingRequests.values()];
    const pendingSaves = requests.filter(({ action }) => action === "save");
    const isPendingRemoval = (sample) => requests.some(({ file }) => file === sample.file);
    const savedSamples = model.get("samples").filter((sample) => !isPendingRemoval(sample));
    showSamples(getElement("gallery"), classNames, savedSamples, pendingSaves);
    const pendingText = pendingSaves.length > 0 ? `, and ${pendingSaves.length} waiting for Python` : "";
    getElement("sample-count").textContent = `${savedSamples.length} saved${pendingText}`;
    updateRemoveButton();
  }

  function getSelectedFile() {
    return getElement("gallery").querySelector(":checked")?.value;
  }

  function updateRemoveButton() {
    getElement("remove").ariaDisabled = !getSelectedFile();
  }

  /** Send `request` to Python, and return whether it was sent. */
  function sendRequest(request) {
    const id = Math.random(); // matches the response to the request, even with the widget in several tabs
    try {
      sendToPython(model, { id, ...request });
    } catch (error) {
      getElement("error").textContent = error.message;
      return false;
    }
    pendingRequests.set(id, request);
    getElement("error").textContent = "";
    updateView();
    return true;
  }

  function handleResponse({ id, errorMessage }) {
    if (!pendingRequests.delete(id)) return;
    if (errorMessage) getElement("error").textContent = errorMessage;
    updateView();
  }

  function saveDrawing() {
    const pixels = toMnist(drawingCanvas.getInk());
    if (pixels.every((pixel) => pixel === 0)) {
      getElement("error").textContent = "Draw something first.";
      return;
    }
    if (!sendRequest({ action: "save", label: classSelect.selectedIndex, pixels })) return;
    drawingCanvas.clear();
    classSelect.selectedIndex = (classSelect.selectedIndex + 1) % classNames.length;
  }

  function removeSelectedSample() {
    if (getSelectedFile()) sendRequest({ action: "remove", file: getSelectedFile() });
  }

  function discardPendingRequests() {
    if (pendingRequests.size === 0) return;
    getElement("error").textContent =
      `What was waiting may not have been saved. ${KERNEL_DISCONNECTED_MESSAGE}`;
    pendingRequests.clear();
    updateView();
  }

  function findSmallestClass() {
    const sampleCounts = classNames.map((_, label) =>
      model.get("samples").filter((sample) => sample.label === label).length
    );
    return sampleCounts.indexOf(Math.min(...sampleCounts));
  }

  classSelect.append(...classNames.map((className) => new Option(className)));
  classSelect.selectedIndex = findSmallestClass();
  getElement("save").addEventListener("click", saveDrawing);
  getElement("clear").addEventListener("click", drawingCanvas.clear);
  getElement("remove").addEventListener("click", removeSelectedSample);
  getElement("gallery").addEventListener("change", updateRemoveButton);
  model.on("msg:custom", handleResponse);
  model.on("change:samples", updateView);
  model.on("comm_live_update", discardPendingRequests); // ipywidgets fires this when the kernel restarts
  updateView();
}

export default { render };
