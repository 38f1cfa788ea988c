// Draws a tensor's channels as a grid of feature maps on one canvas.
import {
  drawImageData,
  findMaxMagnitude,
  getDivergingColour,
  getGreyscaleColour,
  setPixel,
} from "../shared/image-rendering.js";

export const GAP_PIXELS = 1; // between two feature maps, in canvas pixels
const MIN_MAP_SIZE = 8; // a smaller feature map is upscaled, so that the gaps stay thin in comparison
const GAMMA = 0.75; // without gamma correction, one large activation would make the others invisible
const MAX_MAP_WIDTH_PIXELS = 46; // in CSS pixels
const MAX_UNIT_WIDTH_PIXELS = 24; // the same for each element of a long vector
const MAX_SHORT_VECTOR_LENGTH = 10; // a short vector may hold logits, whose labels need a feature map's width

function getMaxColumnCount(mapSize) {
  if (mapSize === 1) return 64;
  if (mapSize <= MIN_MAP_SIZE) return 32;
  return 16;
}

/** Return the grid layout for a tensor. `cellSize` is the size of an upscaled feature map plus the gap. */
function computeGridLayout({ size, channelCount }) {
  const rowCount = Math.ceil(channelCount / getMaxColumnCount(size));
  const columnCount = Math.ceil(channelCount / rowCount);
  const scale = Math.ceil(MIN_MAP_SIZE / size);
  return { rowCount, columnCount, scale, cellSize: size * scale + GAP_PIXELS };
}

/** Return a function from value to colour. As in the book, it is greyscale unless `values` has negatives. */
function createColourMap(values) {
  const maxMagnitude = findMaxMagnitude(values);
  const getColour = values.some((value) => value < 0) ? getDivergingColour : getGreyscaleColour;
  return (value) => getColour(Math.sign(value) * Math.abs(value / maxMagnitude) ** GAMMA);
}

/** Draw all channels of `tensor` with one colour map, and return the grid's `columnCount` and `cellSize`. */
export function drawFeatureMaps(canvas, tensor) {
  const { size, channelCount, values } = tensor;
  const { rowCount, columnCount, scale, cellSize } = computeGridLayout(tensor);
  canvas.width = columnCount * cellSize - GAP_PIXELS;
  canvas.height = rowCount * cellSize - GAP_PIXELS;
  const isLongVector = size === 1 && channelCount > MAX_SHORT_VECTOR_LENGTH;
  const maxColumnWidth = isLongVector ? MAX_UNIT_WIDTH_PIXELS : MAX_MAP_WIDTH_PIXELS;
  canvas.parentNode.style.setProperty("--max-width", `${columnCount * maxColumnWidth}px`);

  const getColour = createColourMap(values);
  const imageData = new ImageData(canvas.width, canvas.height);
  for (let channel = 0; channel < channelCount; channel++) {
    const top = Math.floor(channel / columnCount) * cellSize;
    const left = (channel % columnCount) * cellSize;
    for (let y = 0; y < size * scale; y++) {
      for (let x = 0; x < size * scale; x++) {
        const position = Math.floor(y / scale) * size + Math.floor(x / scale);
        const value = values[position * channelCount + channel];
        setPixel(imageData, (top + y) * imageData.width + left + x, getColour(value));
      }
    }
  }
  drawImageData(canvas, imageData);
  return { columnCount, cellSize };
}
