/* Written by `make widgets`, from sources 266ec0f465f111e3. */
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

// shared/kernel-messages.js
var KERNEL_DISCONNECTED_MESSAGE = "Python has restarted or stopped. Run the notebook again, down to this cell.";
function sendToPython(model, message, buffers) {
  try {
    model.send(message, void 0, buffers);
  } catch (cause) {
    throw new Error(KERNEL_DISCONNECTED_MESSAGE, {
      cause
    });
  }
}

// upload/upload.js
var CHUNK_BYTES = 512 * 1024;
var MARKUP = `<button>Upload</button><input type="file" hidden><p role="status"></p>`;
async function readChunk(file, offset) {
  try {
    return await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer();
  } catch (cause) {
    throw new Error(`${file.name} cannot be opened.`, { cause });
  }
}
function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const [uploadButton, fileInput, statusElement] = card.children;
  let onAcknowledgement = () => {
  };
  let latestUploadId = 0;
  function sendChunk(file, offset, buffers) {
    return new Promise((resolve) => {
      onAcknowledgement = resolve;
      sendToPython(model, { name: file.name, size: file.size, start: offset }, buffers);
    });
  }
  async function uploadFile(file) {
    latestUploadId += 1;
    const uploadId = latestUploadId;
    const isSuperseded = () => latestUploadId !== uploadId;
    const maxBytes = model.get("limit");
    if (file.size > maxBytes) {
      statusElement.textContent = `${file.name} is too large: the limit is ${maxBytes / 1e6} MB.`;
      await sendChunk(file, 0, []);
      return;
    }
    const chunkCount = Math.max(1, Math.ceil(file.size / CHUNK_BYTES));
    for (let index = 0; index < chunkCount; index++) {
      const offset = index * CHUNK_BYTES;
      const chunk = await readChunk(file, offset);
      if (isSuperseded()) return;
      const percent = offset === 0 ? 0 : Math.round(100 * offset / file.size);
      statusElement.textContent = `Sending ${file.name}: ${percent}%`;
      await sendChunk(file, offset, [chunk]);
    }
    if (!isSuperseded()) statusElement.textContent = "";
  }
  async function uploadSelectedFile() {
    const [file] = fileInput.files;
    fileInput.value = "";
    if (!file) return;
    try {
      await uploadFile(file);
    } catch (error) {
      statusElement.textContent = error.message;
    }
  }
  model.on("msg:custom", () => onAcknowledgement());
  uploadButton.addEventListener("click", () => fileInput.click());
  fileInput.addEventListener("change", uploadSelectedFile);
}
var upload_default = { render };
export {
  upload_default as default
};
