// SVG line charts. They are drawn at their displayed size, so that their text is never scaled.
import { clamp, formatWithCommas } from "../shared/numbers.js";

// The margins around the plot area, in pixels.
const MARGIN_LEFT = 40; // room for "100%"
const MARGIN_RIGHT = 20; // room for half of the last x tick label
const MARGIN_TOP = 8; // room for half of the last y tick label
const MARGIN_BOTTOM = 34; // room for the x tick labels and the axis title

const CLIP_PADDING_PIXELS = 2; // so that a line along the edge of the plot area is not clipped
const MAX_NORMALIZED_Y = 9; // in plot heights; values far outside the plot area are clamped to this
const MARKER_SIZE_PIXELS = 10; // of the triangle that marks an off-scale series

/** Return the first of 1, 2, 3, 5, 10, 20... that is at least `value`. */
export function roundUpAxisLimit(value) {
  const powerOfTen = 10 ** Math.floor(Math.log10(value));
  const factor = [1, 2, 3, 5, 10].find((candidate) => powerOfTen * candidate >= value);
  return powerOfTen * factor;
}

/**
 * Draw `seriesList`, each { points, colour, isDashed, isFaded }. The y axis spans the range of `ticks`.
 * For each of `offScaleColours`, a marker at the top right indicates a series above the plot area.
 */
export function drawChart(svg, seriesList, { lastStep, ticks, formatTick, offScaleColours = [] }) {
  const { width, height } = svg.getBoundingClientRect();
  if (width === 0) return; // the element is not attached to the document yet
  const plotWidth = width - MARGIN_LEFT - MARGIN_RIGHT;
  const plotHeight = height - MARGIN_TOP - MARGIN_BOTTOM;

  function scaleX(step) {
    return (MARGIN_LEFT + step / lastStep * plotWidth).toFixed(1);
  }

  function scaleY(value) {
    const normalizedY = (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
    const offsetY = clamp(normalizedY, -MAX_NORMALIZED_Y, MAX_NORMALIZED_Y) * plotHeight;
    return (height - MARGIN_BOTTOM - offsetY).toFixed(1); // in SVG, y increases downwards
  }

  function renderGridLine(tick) {
    return `<path class="grid-line" d="M${MARGIN_LEFT} ${scaleY(tick)}H${width - MARGIN_RIGHT}"/>
      <text x="${MARGIN_LEFT - 5}" y="${scaleY(tick)}" dy="4" text-anchor="end">${formatTick(tick)}</text>`;
  }

  function renderStepLabel(step) {
    const label = formatWithCommas(step);
    return `<text x="${scaleX(step)}" y="${height - 19}" text-anchor="middle">${label}</text>`;
  }

  function renderSeries({ points, colour, isDashed, isFaded }) {
    const finitePoints = points.filter(({ value }) => Number.isFinite(value));
    const vertices = finitePoints.map(({ step, value }) => `${scaleX(step)},${scaleY(value)}`);
    const cssClasses = `${isDashed ? "dashed" : ""} ${isFaded ? "faded" : ""}`;
    return `<polyline class="${cssClasses}" style="stroke: ${colour}" points="${vertices.join(" ")}"/>`;
  }

  function renderOffScaleMarker(colour, index) {
    const x = width - MARGIN_RIGHT - (index + 0.5) * (MARKER_SIZE_PIXELS + 2);
    const pathData = `M${x} 0l${MARKER_SIZE_PIXELS / 2} ${MARKER_SIZE_PIXELS}h${-MARKER_SIZE_PIXELS}z`;
    return `<path class="off-scale-marker" style="fill: ${colour}" d="${pathData}"/>`;
  }

  // A nested <svg> clips the series to the plot area.
  const clipTop = MARGIN_TOP - CLIP_PADDING_PIXELS;
  const clipHeight = plotHeight + 2 * CLIP_PADDING_PIXELS;
  svg.innerHTML = `
    ${ticks.map(renderGridLine).join("")}
    ${[0, lastStep / 2, lastStep].map(renderStepLabel).join("")}
    <text x="${scaleX(lastStep / 2)}" y="${height - 3}" text-anchor="middle">step</text>
    <svg y="${clipTop}" width="${width}" height="${clipHeight}" viewBox="0 ${clipTop} ${width} ${clipHeight}">
      ${seriesList.map(renderSeries).join("")}
    </svg>
    ${offScaleColours.map(renderOffScaleMarker).join("")}`;
}
