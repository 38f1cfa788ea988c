// Routes each key event to either the widget or the page that contains it.

const TEXT_EDITING_KEY_PATTERN = /^([acvxyz]|Arrow\w+|Home|End|Backspace|Delete)$/i; // when Ctrl is down

/** Whether a key event is one of the page's shortcuts, such as Ctrl+S, or Shift+Enter to run a cell. */
export function isPageShortcut({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const hasControlKey = ctrlKey || metaKey; // macOS uses Cmd for Ctrl
  if (key === "Enter") return hasControlKey || altKey || shiftKey;
  return hasControlKey && !TEXT_EDITING_KEY_PATTERN.test(key);
}

const isolatedHosts = new WeakSet(); // the elements passed to isolateKeyEvents

/** Jupyter Notebook receives a key event before the widget, and ignores it only if this attribute is set. */
function suppressJupyterShortcuts(event) {
  if (!isolatedHosts.has(event.target)) return;
  event.target.toggleAttribute("data-lm-suppress-shortcuts", !isPageShortcut(event));
}

/**
 * Stop all key events but page shortcuts at `host`, since a page cannot see the focus inside a shadow root.
 * Otherwise Jupyter would run its commands for arrow keys and letters, and the site for / and Escape.
 */
export function isolateKeyEvents(host) {
  isolatedHosts.add(host);
  addEventListener("keydown", suppressJupyterShortcuts, { capture: true }); // a repeated call adds nothing
  host.addEventListener("keydown", (event) => {
    if (!isPageShortcut(event)) event.stopPropagation();
  });
}
