// A button that uploads a file to Python in chunks, so that no message exceeds the server's size limit.
import { mountCard } from "../shared/card.js";
import { sendToPython } from "../shared/kernel-messages.js";

const CHUNK_BYTES = 512 * 1024; // a Jupyter server accepts 10 MiB per message, and some proxies only 1 MiB
const MARKUP = `<button>Upload</button><input type="file" hidden><p role="status"></p>`;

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
  let onAcknowledgement = () => {}; // called when Python has received a chunk
  let latestUploadId = 0;

  /** Send the chunk that starts at byte `offset`. The promise resolves when Python acknowledges it. */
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
      await sendChunk(file, 0, []); // Python receives the name and size, but no content
      return;
    }
    const chunkCount = Math.max(1, Math.ceil(file.size / CHUNK_BYTES)); // an empty file is one empty chunk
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
    fileInput.value = ""; // otherwise selecting the same file again would fire no change event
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

export default { render };
