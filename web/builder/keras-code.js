// Generates the Python code that builds a network in Keras.

/** Return ", name=value", or "" if `value` equals `defaultValue`. */
function formatKeywordArgument(name, value, defaultValue) {
  return value === defaultValue ? "" : `, ${name}=${JSON.stringify(value)}`;
}

const CODE_GENERATORS = {
  input: ({ side: imageSize, channels }) => `keras.Input((${imageSize}, ${imageSize}, ${channels}))`,

  convolution(layer) {
    const strides = formatKeywordArgument("strides", layer.stride, 1);
    const padding = formatKeywordArgument("padding", layer.padding, "valid");
    const activation = formatKeywordArgument("activation", layer.activation, "none");
    return `layers.Conv2D(${layer.channels}, ${layer.kernel}${strides}${padding}${activation})`;
  },

  pooling(layer) {
    const className = layer.keep === "max" ? "MaxPooling2D" : "AveragePooling2D";
    const strides = formatKeywordArgument("strides", layer.stride, layer.window);
    const padding = formatKeywordArgument("padding", layer.padding, "valid");
    return `layers.${className}(${layer.window}${strides}${padding})`;
  },

  flatten: () => "layers.Flatten()",

  dense(layer) {
    const activation = formatKeywordArgument("activation", layer.activation, "none");
    return `layers.Dense(${layer.units}${activation})`;
  },

  dropout: ({ rate }) => `layers.Dropout(${rate})`,
};

export function generateKerasCode(network) {
  const [inputCode, ...layerCodes] = network.map((layer) => CODE_GENERATORS[layer.kind](layer));
  const lines = [inputCode, "layers.Rescaling(1 / 255)", ...layerCodes].map((code) => `    ${code},\n`);
  return `import keras\nfrom keras import layers\n\nmodel = keras.Sequential([\n${lines.join("")}])\n`;
}
