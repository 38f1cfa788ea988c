// A dialog that shows one feature map, enlarged.
import { isPageShortcut } from "../shared/keyboard.js";
import { GAP_PIXELS } from "./feature-maps.js";

// A button's value is the offset that it adds to the channel index.
export const ZOOM_DIALOG_MARKUP = `
  <dialog class="zoom-dialog" aria-label="One feature map, enlarged">
    <p aria-live="polite"></p>
    <canvas role="img" aria-label="The feature map"></canvas>
    <div class="buttons">
      <button value="-1">Previous</button><button value="1">Next</button><button class="primary" autofocus>Close</button>
    </div>
  </dialog>`;

function getClickedChannel(event, { canvas, channelCount, columnCount, cellSize }) {
  const scale = canvas.width / canvas.clientWidth; // from CSS pixels to canvas pixels
  const column = Math.floor(event.offsetX * scale / cellSize);
  const row = Math.floor(event.offsetY * scale / cellSize);
  return Math.min(row * columnCount + column, channelCount - 1); // the last row may be incomplete
}

/**
 * Return the function `enableZoom`, which makes a click or key press on a grid of feature maps open `dialog`.
 * A grid is { canvas, title, channelCount, columnCount, cellSize }.
 */
export function initializeZoomDialog(dialog) {
  const zoomCanvas = dialog.querySelector("canvas");
  let currentGrid = null;
  let currentChannel = 0;

  function drawCurrentChannel() {
    const { canvas, title, channelCount, columnCount, cellSize } = currentGrid;
    const left = (currentChannel % columnCount) * cellSize;
    const top = Math.floor(currentChannel / columnCount) * cellSize;
    zoomCanvas.width = cellSize - GAP_PIXELS;
    zoomCanvas.height = cellSize - GAP_PIXELS;
    zoomCanvas.getContext("2d").drawImage(canvas, -left, -top); // the other feature maps are clipped
    dialog.querySelector("p").innerHTML = `<b>feature map ${
      currentChannel + 1
    } of ${channelCount}</b> ${title}`;
  }

  function openDialog(grid, channel) {
    currentGrid = grid;
    currentChannel = channel;
    drawCurrentChannel();
    dialog.showModal();
  }

  function changeChannel(offset) {
    const { channelCount } = currentGrid;
    currentChannel = (currentChannel + offset + channelCount) % channelCount; // wraps around at both ends
    drawCurrentChannel();
  }

  function enableZoom(grid) {
    const { canvas } = grid;
    canvas.tabIndex = 0;
    canvas.role = "button";
    // This runs after every stroke. Assignment replaces the previous handler; listeners would accumulate.
    canvas.onclick = (event) => openDialog(grid, getClickedChannel(event, grid));
    canvas.onkeydown = (event) => {
      const isActivationKey = event.key === "Enter" || event.key === " ";
      if (!isActivationKey || isPageShortcut(event)) return;
      event.preventDefault();
      openDialog(grid, 0);
    };
  }

  dialog.addEventListener("click", ({ target }) => {
    if (target.value) changeChannel(Number(target.value));
    else dialog.close();
  });
  return enableZoom;
}
