// Draws a network's tensors from left to right: feature maps as stacks of squares, and vectors as bars.
import { formatShape } from "./shapes.js";

// All lengths are in SVG user units.
const VIEWBOX_WIDTH = 76; // of one tensor's drawing
const VIEWBOX_HEIGHT = 84;
const INPUT_SQUARE_SIZE = 52; // feature maps are drawn in proportion to the input
const MIN_SQUARE_SIZE = 3; // keeps a 1×1 feature map visible
const MAX_SQUARE_COUNT = 12; // a deeper stack would overflow the viewBox
const SQUARE_OFFSET = 2; // each square is shifted down and left by this from the one behind it
const BAR_WIDTH = 8;
const MAX_BAR_HEIGHT = VIEWBOX_HEIGHT - 4; // leaves room for the outline
const PLACEHOLDER_MARKUP = `<text x="${VIEWBOX_WIDTH / 2}" y="50">?</text>`;

/** The bar's height grows with the square root of `length`, so that both 10 and 3,136 are visible. */
function renderVector(length) {
  const height = Math.min(6 + 1.3 * Math.sqrt(length), MAX_BAR_HEIGHT);
  const x = (VIEWBOX_WIDTH - BAR_WIDTH) / 2;
  const y = (VIEWBOX_HEIGHT - height) / 2;
  return `<rect class="vector" x="${x}" y="${y}" width="${BAR_WIDTH}" height="${height}"/>`;
}

/** The number of squares grows with the square root of `channelCount`. */
function renderFeatureMaps(mapSize, channelCount, inputSize) {
  const squareSize = Math.max(MIN_SQUARE_SIZE, INPUT_SQUARE_SIZE * mapSize / inputSize);
  const squareCount = Math.min(Math.ceil(Math.sqrt(channelCount)), MAX_SQUARE_COUNT);
  const middleIndex = (squareCount - 1) / 2;
  let markup = "";
  for (let index = 0; index < squareCount; index++) {
    const offset = SQUARE_OFFSET * (middleIndex - index);
    const x = (VIEWBOX_WIDTH - squareSize) / 2 + offset;
    const y = (VIEWBOX_HEIGHT - squareSize) / 2 - offset;
    markup += `<rect x="${x}" y="${y}" width="${squareSize}" height="${squareSize}"/>`;
  }
  return markup;
}

function renderTensor(shape, inputSize) {
  if (shape.length === 1) return renderVector(shape[0]);
  return renderFeatureMaps(shape[0], shape[2], inputSize);
}

/** Return the markup for all `tensors`. Where `isVisible(index)` is false, a question mark replaces one. */
export function renderTensorDiagram(network, tensors, isVisible) {
  const figures = tensors.map(({ shape }, index) => {
    const inputSize = tensors[0].shape[0];
    const svgContent = isVisible(index) ? renderTensor(shape, inputSize) : PLACEHOLDER_MARKUP;
    const caption = isVisible(index) ? formatShape(shape) : "?";
    return `<span><small>${network[index].kind}</small>
      <svg viewBox="0 0 ${VIEWBOX_WIDTH} ${VIEWBOX_HEIGHT}" aria-hidden="true">${svgContent}</svg>
      <b>${caption}</b></span>`;
  });
  return figures.join("");
}
