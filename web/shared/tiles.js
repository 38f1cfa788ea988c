// A tile is a thumbnail image with a caption.
import { drawGreyscaleImage } from "./image-rendering.js";
import { IMAGE_SIZE } from "./mnist-sizes.js";

export const TILE_MARKUP =
  `<canvas width="${IMAGE_SIZE}" height="${IMAGE_SIZE}" aria-hidden="true"></canvas><small></small>`;

/** Draw one of `samples` into each tile in `container`. Any remaining tiles are marked as empty. */
export function drawTiles(container, samples, formatCaption) {
  [...container.children].forEach((tile, index) => {
    const sample = samples[index];
    const hasPrediction = sample?.prediction !== undefined;
    tile.classList.toggle("empty", !sample);
    tile.classList.toggle("misclassified", hasPrediction && sample.prediction !== sample.label);
    tile.querySelector("small").textContent = sample ? formatCaption(sample) : "";
    if (sample) drawGreyscaleImage(tile.querySelector("canvas"), sample.pixels);
  });
}

/** Return a caption: "4" for a correctly classified 4, and "4→9" for one that was classified as 9. */
export function formatLabelAndPrediction({ label, prediction }) {
  if (prediction === label) return label;
  if (prediction < 0) return `${label}→?`; // the prediction is −1 if the logits are NaN
  return `${label}→${prediction}`;
}
