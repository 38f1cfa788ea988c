// The container element of every widget.
import { isolateKeyEvents } from "./keyboard.js";

/** Replace the children of `el` with a card of `markup`. A shadow root blocks the page's styles. */
export function mountCard(el, model, markup) {
  const host = document.createElement("div");
  isolateKeyEvents(host);
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = `<style>${model.get("stylesheet")}</style><div class="card">${markup}</div>`;
  el.replaceChildren(host);
  return root.querySelector(".card");
}

/** Return a function that gets the first element in `card` with a given class name. */
export function createElementGetter(card) {
  return (className) => card.querySelector(`.${className}`);
}

/** Without this, Chromium treats a quick drag as a fling gesture, and consumes the next tap to stop it. */
export function preventFlingGesture(element) {
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
}
