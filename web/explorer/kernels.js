// The explorer's preset kernels. Each pattern maps (row, column, kernelSize) to a weight of −1, 0 or 1.

const getCentreIndex = (kernelSize) => (kernelSize - 1) / 2;

export const KERNEL_PATTERNS = {
  vertical: (_row, column, kernelSize) => Math.sign(column - getCentreIndex(kernelSize)),
  horizontal: (row, _column, kernelSize) => Math.sign(row - getCentreIndex(kernelSize)),
  diagonal: (row, column, kernelSize) => Math.sign(row + column - 2 * getCentreIndex(kernelSize)),
  blur: () => 1,
};

/** Return the divisor for all weights of `pattern`. A blur computes the mean of its window. */
export function getWeightDivisor(pattern, kernelSize) {
  return pattern === "blur" ? kernelSize * kernelSize : 1;
}

/** Return the value after `weight` in the cycle −1, 0, 1. */
export function getNextWeight(weight) {
  return weight === 1 ? -1 : weight + 1;
}
