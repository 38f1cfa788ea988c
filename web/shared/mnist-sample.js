// The subset of MNIST that helpers/widgets/trainer.py serializes. It is loaded on demand.
import { decodeBase64 } from "./base64.js";
import { sendToPython } from "./kernel-messages.js";
import { PIXEL_COUNT } from "./mnist-sizes.js";

const BYTES_PER_SAMPLE = 1 + PIXEL_COUNT; // the label, followed by the pixels

/** Request the serialized digits from Python. On a static page, static-page.js responds instead. */
function requestDigits(model) {
  return new Promise((resolve, reject) => {
    model.on("msg:custom", (response) => {
      if (response.error) reject(new Error(response.error));
      else resolve(response);
    });
    sendToPython(model, "digits");
  });
}

async function decompressGzip(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  return new Uint8Array(buffer);
}

/** Return the `training` and `validation` splits, as arrays of samples: { index, label, pixels }. */
export async function deserializeDigits({ trainingCount, gzipBase64 }) {
  const bytes = await decompressGzip(decodeBase64(gzipBase64));
  const samples = [];
  for (let offset = 0; offset < bytes.length; offset += BYTES_PER_SAMPLE) {
    samples.push({
      index: samples.length,
      label: bytes[offset],
      pixels: bytes.subarray(offset + 1, offset + BYTES_PER_SAMPLE),
    });
  }
  return { training: samples.slice(0, trainingCount), validation: samples.slice(trainingCount) };
}

export async function loadDataset(model) {
  return deserializeDigits(await requestDigits(model));
}
