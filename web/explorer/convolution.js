// A convolution that also returns its intermediate values. A test checks it against TensorFlow.
import { sum } from "../shared/numbers.js";
import { computeWindowLayout } from "../shared/window-layout.js";

/** Return `size` rows of `size` elements, each the result of `computeValue(row, column)`. */
export function createSquareMatrix(size, computeValue) {
  const rows = [];
  for (let row = 0; row < size; row++) {
    rows.push(Array.from({ length: size }, (_, column) => computeValue(row, column)));
  }
  return rows;
}

/** Return a square patch of `image`. Elements that are out of bounds, in the padding, are `undefined`. */
export function extractPatch(image, top, left, size) {
  return createSquareMatrix(size, (row, column) => image[top + row]?.[left + column]);
}

/** Convolve a square `image` with a square `kernel`. Each output pixel is { patch, products, sum }. */
export function convolve(image, kernel, stride, padding) {
  const kernelSize = kernel.length;
  const { totalPadding, paddingBefore, outputSize } = computeWindowLayout(
    image.length,
    kernelSize,
    stride,
    padding,
  );
  const pixels = createSquareMatrix(outputSize, (row, column) => {
    const patch = extractPatch(
      image,
      row * stride - paddingBefore,
      column * stride - paddingBefore,
      kernelSize,
    );
    const products = createSquareMatrix(kernelSize, (i, j) => (patch[i][j] ?? 0) * kernel[i][j]);
    return { patch, products, sum: sum(products.flat()) };
  });
  return { totalPadding, paddingBefore, outputSize, pixels };
}
