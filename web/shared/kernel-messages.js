// Sends messages to the widget's Python object.

export const KERNEL_DISCONNECTED_MESSAGE =
  "Python has restarted or stopped. Run the notebook again, down to this cell.";

/** A widget stays on the page after its kernel exits, which is the only case in which `model.send` throws. */
export function sendToPython(model, message, buffers) {
  try {
    model.send(message, undefined, buffers);
  } catch (cause) {
    throw new Error(KERNEL_DISCONNECTED_MESSAGE, { cause });
  }
}
