// Renders arrays of numbers as images, with the colour maps of the book's figures.

const POSITIVE_RGB = [178, 24, 43]; // red, for the value 1
const NEGATIVE_RGB = [33, 102, 172]; // blue, for the value −1

/** Set the pixel at `index`. An ImageData stores four bytes per pixel: red, green, blue and alpha. */
export function setPixel(imageData, index, [red, green, blue]) {
  imageData.data[4 * index] = red;
  imageData.data[4 * index + 1] = green;
  imageData.data[4 * index + 2] = blue;
  imageData.data[4 * index + 3] = 255;
}

/** Map a `value` from 0 to 1 to an RGB colour from black to white. */
export function getGreyscaleColour(value) {
  const intensity = 255 * value;
  return [intensity, intensity, intensity];
}

/** Map a `value` from −1 to 1 to an RGB colour from blue, through white at zero, to red. */
export function getDivergingColour(value) {
  const endpointRgb = value > 0 ? POSITIVE_RGB : NEGATIVE_RGB;
  return endpointRgb.map((intensity) => 255 + Math.abs(value) * (intensity - 255));
}

/** Return the maximum absolute value. It is at least 1e-9, so it is a safe divisor. */
export function findMaxMagnitude(values) {
  return values.reduce((maxMagnitude, value) => Math.max(maxMagnitude, Math.abs(value)), 1e-9);
}

export function drawImageData(canvas, imageData) {
  // willReadFrequently keeps these small canvases off the GPU, where each repaint waits for a round trip.
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(imageData, 0, 0);
}

/** Draw `pixels`, which range from 0 to 255. */
export function drawGreyscaleImage(canvas, pixels) {
  const imageData = new ImageData(canvas.width, canvas.height);
  pixels.forEach((intensity, index) => setPixel(imageData, index, [intensity, intensity, intensity]));
  drawImageData(canvas, imageData);
}

/** Draw one weight per pixel, normalized by the maximum magnitude. */
export function drawWeights(canvas, weights) {
  const maxMagnitude = findMaxMagnitude(weights);
  const imageData = new ImageData(canvas.width, canvas.height);
  weights.forEach((weight, index) => setPixel(imageData, index, getDivergingColour(weight / maxMagnitude)));
  drawImageData(canvas, imageData);
}
