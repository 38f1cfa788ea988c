// Decodes the network that helpers/widgets/pad.py serializes.
import { decodeBase64 } from "../shared/base64.js";

/** Not every browser has Float16Array. The format has 1 sign bit, 5 exponent bits and 10 mantissa bits. */
function decodeFloat16(bits) {
  const sign = (bits >> 15) === 1 ? -1 : 1;
  const exponent = (bits >> 10) & 0b11111;
  const mantissa = bits & 0b1111111111;
  // The magnitude is a multiple of 2⁻²⁴, the smallest subnormal float16.
  // Unless the exponent is 0, the mantissa has an implicit leading 1.
  const scaledMagnitude = exponent === 0 ? mantissa : (1024 + mantissa) * (1 << (exponent - 1));
  return sign * scaledMagnitude / 2 ** 24;
}

function decodeFloatArray(base64, dtype) {
  const { buffer } = decodeBase64(base64);
  if (dtype === "float32") return new Float32Array(buffer);
  const bitPatterns = new Uint16Array(buffer);
  return new Float32Array(bitPatterns).map(decodeFloat16);
}

/** Return the layer with each of its `weights`, such as `kernel` and `bias`, as a Float32Array property. */
function loadLayer({ weights, ...layer }) {
  for (const [name, base64] of Object.entries(weights)) layer[name] = decodeFloatArray(base64, layer.dtype);
  return layer;
}

export function loadNetwork(serializedNetwork) {
  return { ...serializedNetwork, layers: serializedNetwork.layers.map(loadLayer) };
}
