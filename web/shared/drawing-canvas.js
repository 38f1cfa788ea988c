// A canvas that records pointer input as strokes.
import { preventFlingGesture } from "./card.js";

const LINE_WIDTH_FRACTION = 0.06; // of the canvas size
const MAX_LINE_WIDTH_FRACTION = 0.13; // of the drawing size, so that small loops stay open
const DOT_SIZE_THRESHOLD = 0.05; // of the canvas size; a smaller drawing is a dot, at full line width
const INK_COLOUR = "#14284b";

const EXAMPLE_SIZE = 100; // the width and height of the examples' SVG coordinate system
const EXAMPLE_PATHS = [
  "M32 24 C48 10 78 18 62 35 Q55 42 45 45 C82 42 76 84 30 75", // 3
  "M46 18 L28 55 L74 53 M63 24 L57 82", // 4
  "M30 32 C36 10 72 14 64 38 Q56 58 28 76 Q52 72 76 77", // 2
  "M66 24 C50 8 22 26 46 44 C84 70 52 90 36 76 C22 60 62 42 66 24", // 8
  "M28 24 L72 22 Q56 48 46 82", // 7
  "M72 20 L40 21 L35 46 C80 34 78 92 29 75", // 5
];

/** Enable mouse, pen and touch input on `canvas`. `onChange` is called when the drawing has changed. */
export function createDrawingCanvas(canvas, onChange) {
  const canvasSize = canvas.width;
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.lineCap = "round";
  context.lineJoin = "round";
  context.strokeStyle = INK_COLOUR;

  let strokes = []; // each is an array of points, { x, y }
  let activePointerId = null; // null between strokes
  let shownExampleCount = 0;

  /** Convert a pointer event's position from client coordinates to canvas coordinates. */
  function getCanvasPosition(event) {
    const bounds = canvas.getBoundingClientRect();
    return {
      x: (event.clientX - bounds.left) * canvasSize / bounds.width,
      y: (event.clientY - bounds.top) * canvasSize / bounds.height,
    };
  }

  /** Return the length of the strokes' bounding box along `axis`, which is "x" or "y". */
  function measureExtent(axis) {
    const coordinates = strokes.flat().map((point) => point[axis]);
    const max = coordinates.reduce((a, b) => Math.max(a, b), 0);
    const min = coordinates.reduce((a, b) => Math.min(a, b), canvasSize);
    return max - min;
  }

  function computeLineWidth() {
    const drawingSize = Math.max(measureExtent("x"), measureExtent("y"));
    const isFinishedDot = drawingSize < DOT_SIZE_THRESHOLD * canvasSize && activePointerId === null;
    if (isFinishedDot) return LINE_WIDTH_FRACTION * canvasSize;
    const maxLineWidth = MAX_LINE_WIDTH_FRACTION * Math.max(drawingSize, DOT_SIZE_THRESHOLD * canvasSize);
    return Math.min(LINE_WIDTH_FRACTION * canvasSize, maxLineWidth);
  }

  /** Redraw every stroke, since the line width depends on the drawing size. */
  function redrawCanvas(examplePath) {
    const path = new Path2D();
    if (examplePath) path.addPath(new Path2D(examplePath), new DOMMatrix().scale(canvasSize / EXAMPLE_SIZE));
    for (const stroke of strokes) {
      path.moveTo(stroke[0].x + 0.01, stroke[0].y); // a zero-length segment would not be drawn
      for (const { x, y } of stroke) path.lineTo(x, y);
    }
    context.clearRect(0, 0, canvasSize, canvasSize);
    context.lineWidth = examplePath ? LINE_WIDTH_FRACTION * canvasSize : computeLineWidth();
    context.stroke(path);
    canvas.classList.toggle("showing-example", Boolean(examplePath));
  }

  function beginStroke(event) {
    if (activePointerId !== null || event.button !== 0) return; // a second pointer, or a secondary button
    activePointerId = event.pointerId;
    canvas.setPointerCapture(activePointerId); // so that the stroke continues outside the canvas
    strokes.push([getCanvasPosition(event)]);
    redrawCanvas();
  }

  function continueStroke(event) {
    if (event.pointerId !== activePointerId) return;
    // A browser may coalesce several moves into one event. Without them, a curve would have corners.
    const coalescedEvents = event.getCoalescedEvents?.() ?? [];
    for (const moveEvent of [...coalescedEvents, event]) strokes.at(-1).push(getCanvasPosition(moveEvent));
    redrawCanvas();
  }

  function endStroke(event) {
    if (event.pointerId !== activePointerId) return;
    activePointerId = null;
    redrawCanvas();
    onChange();
  }

  function replaceDrawing(examplePath) {
    strokes = [];
    activePointerId = null;
    redrawCanvas(examplePath);
    onChange();
  }

  function showNextExample() {
    const examplePath = EXAMPLE_PATHS[shownExampleCount % EXAMPLE_PATHS.length];
    shownExampleCount += 1;
    replaceDrawing(examplePath);
  }

  /** Return the alpha channel as rows of values from 0 to 1. The background is transparent. */
  function getInk() {
    const { data } = context.getImageData(0, 0, canvasSize, canvasSize); // RGBA, four bytes per pixel
    const alphas = new Float64Array(canvasSize * canvasSize);
    for (let i = 0; i < alphas.length; i++) alphas[i] = data[4 * i + 3] / 255;
    return Array.from(
      { length: canvasSize },
      (_, y) => alphas.subarray(y * canvasSize, (y + 1) * canvasSize),
    );
  }

  canvas.addEventListener("pointerdown", beginStroke);
  canvas.addEventListener("pointermove", continueStroke);
  canvas.addEventListener("pointerup", endStroke);
  canvas.addEventListener("pointercancel", endStroke);
  preventFlingGesture(canvas);

  return { clear: () => replaceDrawing(null), showNextExample, getInk, hasStrokes: () => strokes.length > 0 };
}
