/**
 * Return the padding and the output size along one axis of a convolution or pooling, as TensorFlow does.
 * `padding` is "same" or "valid", in either case.
 */
export function computeWindowLayout(inputSize, windowSize, stride, padding) {
  let totalPadding = 0;
  if (padding.toLowerCase() === "same") {
    const windowCount = Math.ceil(inputSize / stride);
    const coveredSize = (windowCount - 1) * stride + windowSize;
    totalPadding = Math.max(coveredSize - inputSize, 0);
  }
  const paddingBefore = Math.floor(totalPadding / 2); // of an odd total, the extra zero follows the input
  const outputSize = Math.floor((inputSize + totalPadding - windowSize) / stride) + 1;
  return { totalPadding, paddingBefore, outputSize };
}
