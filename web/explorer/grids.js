// Renders square matrices as grids of coloured cells.
import { formatWithMinusSign } from "../shared/numbers.js";

const MAX_PIXEL_VALUE = 9; // single-digit pixels keep the sums easy to check
const POSITIVE_COLOUR = "#e8735a"; // red, as in the book's figures, but light enough for black text
const NEGATIVE_COLOUR = "#4f9bd0"; // blue

// The magnitudes that map to full saturation. They exceed any actual value, to keep the cells light.
const PRODUCT_COLOUR_LIMIT = 12;
const WEIGHT_COLOUR_LIMIT = 1.5;
const FRACTIONAL_WEIGHT_COLOUR_LIMIT = 4; // lighter still, for the small weights of a blur
const FRACTIONAL_PRODUCT_COLOUR_LIMIT = FRACTIONAL_WEIGHT_COLOUR_LIMIT * MAX_PIXEL_VALUE;

function getBackgroundStyle(value, colourLimit) {
  const colour = value > 0 ? POSITIVE_COLOUR : NEGATIVE_COLOUR;
  const percent = colourLimit === 0 ? 0 : 100 * Math.abs(value) / colourLimit;
  return `background: color-mix(in srgb, ${colour} ${percent}%, #fff)`;
}

/** Format `numerator` / `divisor` with at most one decimal place. */
function formatRounded(numerator, divisor) {
  return formatWithMinusSign(Math.sign(numerator) * Math.round(10 * Math.abs(numerator) / divisor) / 10);
}

/** Format `numerator` / `divisor` exactly. Rounded products would not add up to their rounded sum. */
function formatFraction(numerator, divisor) {
  const isFraction = divisor > 1 && numerator !== 0;
  return formatWithMinusSign(numerator) + (isFraction ? `/${divisor}` : "");
}

/** Return the right-hand side of the equation for the sum `numerator` / `divisor`, as in "= 41/9 ≈ 4.6". */
export function renderSum(numerator, divisor) {
  const resultMarkup = `<mark>${formatRounded(numerator, divisor)}</mark>`;
  if (divisor === 1 || numerator === 0) return `= ${resultMarkup}`;
  const isExact = (10 * numerator) % divisor === 0;
  return `= ${formatFraction(numerator, divisor)} ${isExact ? "=" : "≈"} ${resultMarkup}`;
}

export function renderPixelCell(value) {
  if (value === undefined) return `<span class="padding">0</span>`;
  const grey = Math.round(value / MAX_PIXEL_VALUE * 255);
  const textColour = value > MAX_PIXEL_VALUE / 2 ? "#000" : "#fff";
  return `<span style="background: rgb(${grey} ${grey} ${grey}); color: ${textColour}">${value}</span>`;
}

export function renderOutputCell(numerator, divisor, maxMagnitude) {
  const style = getBackgroundStyle(numerator, maxMagnitude);
  return `<span style="${style}">${formatRounded(numerator, divisor)}</span>`;
}

export function renderProductCell(numerator, divisor) {
  const style = getBackgroundStyle(
    numerator,
    divisor > 1 ? FRACTIONAL_PRODUCT_COLOUR_LIMIT : PRODUCT_COLOUR_LIMIT,
  );
  return `<span style="${style}">${formatFraction(numerator, divisor)}</span>`;
}

export function renderWeightCell(weight, divisor) {
  const text = formatFraction(weight, divisor);
  const colourLimit = divisor > 1 ? FRACTIONAL_WEIGHT_COLOUR_LIMIT : WEIGHT_COLOUR_LIMIT;
  return `<button style="${
    getBackgroundStyle(weight, colourLimit)
  }" title="Change this weight">${text}</button>`;
}

/** Fill `grid` with `renderCell(value)` for each value in `rows`. */
export function fillGrid(grid, rows, renderCell) {
  const cells = rows.flat().map((value) => renderCell(value));
  grid.style.setProperty("--grid-size", rows.length);
  grid.innerHTML = `${cells.join("")}<i class="highlight"></i>`;
}

/** Outline the square of `span` × `span` cells whose first cell is in row `top` and column `left`. */
export function moveHighlight(grid, top, left, span) {
  grid.style.setProperty("--top", top);
  grid.style.setProperty("--left", left);
  grid.style.setProperty("--span", span);
}
