// Arithmetic and number formatting.

export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values) {
  return sum(values) / values.length;
}

export function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
}

/** Return the probabilities for `logits`. */
export function softmax(logits) {
  // Subtracting the maximum changes no probability, and prevents overflow in exp.
  const maxLogit = logits.reduce((a, b) => Math.max(a, b));
  const exponentials = Array.from(logits, (logit) => Math.exp(logit - maxLogit));
  const total = sum(exponentials);
  return exponentials.map((exponential) => exponential / total);
}

/** Format 3136 as "3,136". */
export function formatWithCommas(number) {
  return number.toLocaleString("en");
}

/** Format a number with the Unicode minus sign instead of a hyphen. */
export function formatWithMinusSign(number) {
  return String(number).replace("-", "−");
}
