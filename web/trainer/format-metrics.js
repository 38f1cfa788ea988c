// Formats the trainer's loss and accuracy for display.
import { formatWithCommas } from "../shared/numbers.js";

/** The loss of a diverged run can have any magnitude, and must still fit in a table cell. */
export function formatLoss(loss) {
  if (loss < 100) return loss.toFixed(2);
  if (loss < 1e9) return formatWithCommas(Math.round(loss));
  return loss.toExponential(0);
}

export function formatAccuracy(accuracy) {
  return `${(100 * accuracy).toFixed(1)}%`;
}
