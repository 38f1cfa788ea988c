// A port of helpers/preprocessing/digit.py. A test checks that the two give equal results.
// `ink` is an array of rows, with values from 0 (background) to 1 (full intensity).
import { IMAGE_SIZE } from "./mnist-sizes.js";
import { clamp } from "./numbers.js";

const BOX_SIZE = 20; // MNIST's digits were scaled to fit a square of this size
const CROP_THRESHOLD = 0.2; // pixels up to this fraction of the maximum do not extend the bounding box
const WORKING_SIZE = 60; // strokes are measured and adjusted at three times their final size
const MIN_STROKE_FRACTION = 0.13; // of the digit's longer side; thinner strokes are dilated
const MAX_STROKE_FRACTION = 0.2; // thicker strokes are eroded

// The first five functions replace NumPy operations.

function createMatrix(height, width, computeValue) {
  const rows = Array.from({ length: height }, () => new Float64Array(width));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) rows[y][x] = computeValue(y, x);
  }
  return rows;
}

/** Return the value at row `y` and column `x`, or 0 if they are out of bounds. */
function getPixel(ink, y, x) {
  return ink[y]?.[x] ?? 0;
}

/** Return the sum of `computeTerm(value, y, x)` over all pixels. By default, it is the sum of the values. */
function sumPixels(ink, computeTerm = (value) => value) {
  let sum = 0;
  for (let y = 0; y < ink.length; y++) {
    for (let x = 0; x < ink[y].length; x++) sum += computeTerm(ink[y][x], y, x);
  }
  return sum;
}

function findMaxValue(ink) {
  let maxValue = 0;
  for (const row of ink) {
    for (let x = 0; x < row.length; x++) {
      if (row[x] > maxValue) maxValue = row[x];
    }
  }
  return maxValue;
}

function padWithZeros(ink, padding) {
  const height = ink.length + 2 * padding;
  const width = ink[0].length + 2 * padding;
  return createMatrix(height, width, (y, x) => getPixel(ink, y - padding, x - padding));
}

function cropToBoundingBox(ink) {
  const threshold = CROP_THRESHOLD * findMaxValue(ink);
  let top = Infinity;
  let bottom = 0;
  let left = Infinity;
  let right = 0;
  for (let y = 0; y < ink.length; y++) {
    for (let x = 0; x < ink[y].length; x++) {
      if (ink[y][x] <= threshold) continue;
      top = Math.min(top, y);
      bottom = Math.max(bottom, y);
      left = Math.min(left, x);
      right = Math.max(right, x);
    }
  }
  return ink.slice(top, bottom + 1).map((row) => row.slice(left, right + 1));
}

/** Resize the longer side to `boxSize` by area averaging, preserving the aspect ratio. */
function fitBox(ink, boxSize) {
  const maxLength = Math.max(ink.length, ink[0].length);

  /** Resize each row and transpose the result, so that two calls resize both axes. */
  function resizeAndTranspose(rows) {
    const oldLength = rows[0].length;
    const newLength = Math.max(1, Math.round(oldLength * boxSize / maxLength));
    return createMatrix(newLength, rows.length, (index, row) => {
      // The output pixel covers the interval from `start` to `end` of the input row. Both may be fractional.
      const start = index * oldLength / newLength;
      const end = (index + 1) * oldLength / newLength;
      let sum = 0;
      for (let i = Math.floor(start); i < end; i++) {
        const overlap = Math.min(end, i + 1) - Math.max(start, i);
        sum += rows[row][i] * overlap;
      }
      return sum * newLength / oldLength;
    });
  }

  return resizeAndTranspose(resizeAndTranspose(ink));
}

/** Return the mean stroke width in pixels: the area divided by half of the perimeter. */
function measureStrokeWidth(ink) {
  const paddedInk = padWithZeros(ink, 1);
  const perimeter = sumPixels(paddedInk, (value, y, x) => {
    const gradientY = getPixel(paddedInk, y + 1, x) - value;
    const gradientX = getPixel(paddedInk, y, x + 1) - value;
    return Math.hypot(gradientY, gradientX);
  });
  return 2 * sumPixels(ink) / perimeter;
}

/** Filter with a disk of `radius`. `combineValues` is Math.max for dilation, or Math.min for erosion. */
function applyMorphologicalFilter(ink, radius, combineValues) {
  const maxOffset = Math.floor(radius);
  const paddedInk = padWithZeros(ink, 2 * maxOffset); // for the dilated strokes, and the disk beyond them
  return createMatrix(ink.length + 2 * maxOffset, ink[0].length + 2 * maxOffset, (y, x) => {
    let value = paddedInk[y + maxOffset][x + maxOffset];
    for (let dy = -maxOffset; dy <= maxOffset; dy++) {
      for (let dx = -maxOffset; dx <= maxOffset; dx++) {
        const isInDisk = dx * dx + dy * dy <= radius * radius;
        if (isInDisk) value = combineValues(value, paddedInk[y + maxOffset + dy][x + maxOffset + dx]);
      }
    }
    return value;
  });
}

/** Dilate or erode a cropped digit until its stroke width is in MNIST's range. */
function normalizeStrokeWidth(croppedInk) {
  const resizedInk = fitBox(croppedInk, WORKING_SIZE);
  // Downscaling lowers the intensity of thin strokes, and the gain restores it.
  const gain = sumPixels(resizedInk) / sumPixels(resizedInk, (value) => value ** 2);
  const ink = resizedInk.map((row) => row.map((value) => Math.min(value * gain, 1)));
  const strokeFraction = measureStrokeWidth(ink) / WORKING_SIZE;
  const targetFraction = clamp(strokeFraction, MIN_STROKE_FRACTION, MAX_STROKE_FRACTION);
  // Dilation also enlarges the digit. Dividing by 1 − targetFraction compensates for that.
  const radius = WORKING_SIZE * Math.abs(targetFraction - strokeFraction) / (1 - targetFraction) / 2;
  const combineValues = targetFraction > strokeFraction ? Math.max : Math.min;
  return cropToBoundingBox(applyMorphologicalFilter(ink, radius, combineValues));
}

/** Pad `ink` to a square of `imageSize`, with its centre of mass as near the centre as the bounds allow. */
function centreByMass(ink, imageSize) {
  function computeOffset(centreOfMass, length) {
    const offset = Math.floor(imageSize / 2 - centreOfMass + 0.499); // a symmetric digit would tie at 0.5
    return clamp(offset, 0, imageSize - length);
  }

  const mass = sumPixels(ink);
  const meanRow = sumPixels(ink, (value, y) => value * y) / mass;
  const meanColumn = sumPixels(ink, (value, _y, x) => value * x) / mass;
  const top = computeOffset(meanRow, ink.length);
  const left = computeOffset(meanColumn, ink[0].length);
  return createMatrix(imageSize, imageSize, (y, x) => getPixel(ink, y - top, x - left));
}

/** Convert one digit's `ink` to a flat array of imageSize² pixels from 0 to 255. No ink gives zeros. */
export function toMnist(ink, imageSize = IMAGE_SIZE) {
  if (findMaxValue(ink) === 0) return Array(imageSize * imageSize).fill(0);
  const normalizedInk = normalizeStrokeWidth(cropToBoundingBox(ink));
  const resizedInk = fitBox(normalizedInk, Math.round(imageSize * BOX_SIZE / IMAGE_SIZE));
  const image = centreByMass(resizedInk, imageSize);
  const maxValue = findMaxValue(image);
  const values = image.flatMap((row) => Array.from(row));
  return values.map((value) => Math.round(255 * value / maxValue));
}
