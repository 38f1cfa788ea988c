// Thumbnails of the collector's samples, in one row per class.
import { decodeBase64 } from "../shared/base64.js";
import { drawGreyscaleImage } from "../shared/image-rendering.js";
import { IMAGE_SIZE } from "../shared/mnist-sizes.js";

function createElement(tagName, properties, ...children) {
  const element = Object.assign(document.createElement(tagName), properties);
  element.append(...children); // strings become text nodes
  return element;
}

function createThumbnail(pixels) {
  const canvas = createElement("canvas", { width: IMAGE_SIZE, height: IMAGE_SIZE, ariaHidden: true });
  drawGreyscaleImage(canvas, pixels);
  return canvas;
}

/** A saved sample is a radio button, so that the arrow keys can select it too. */
function createSavedTile({ file, pixels }) {
  const radioButton = createElement("input", { type: "radio", name: "sample", value: file, ariaLabel: file });
  const content = pixels === null ? "cannot be opened" : createThumbnail(decodeBase64(pixels));
  return createElement("label", { className: "sample", title: file }, radioButton, content);
}

function createUnsavedTile({ pixels }) {
  return createElement("span", { className: "unsaved", title: "Not saved yet" }, createThumbnail(pixels));
}

/** Replace the children of `gallery`, preserving the selection. */
export function showSamples(gallery, classNames, savedSamples, unsavedSamples) {
  const selectedFile = gallery.querySelector(":checked")?.value;
  const cells = classNames.flatMap((className, label) => {
    const hasLabel = (sample) => sample.label === label;
    const tiles = [
      ...savedSamples.filter(hasLabel).map(createSavedTile),
      ...unsavedSamples.filter(hasLabel).map(createUnsavedTile),
    ];
    return [createElement("b", {}, className), createElement("div", { className: "sample-row" }, ...tiles)];
  });
  gallery.replaceChildren(...cells);
  for (const radioButton of gallery.querySelectorAll("input")) {
    radioButton.checked = radioButton.value === selectedFile;
  }
}
