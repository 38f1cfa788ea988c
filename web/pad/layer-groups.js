// Groups a network's layers for display. Each group has one title and one figure.

function formatConvolutionTitle({ kernel_size: kernelSize, strides }) {
  const title = `convolution ${kernelSize}×${kernelSize}`;
  return strides > 1 ? `${title}, stride ${strides}` : title;
}

const TITLE_FORMATTERS = {
  Conv2D: formatConvolutionTitle,
  MaxPooling2D: ({ pool_size: poolSize }) => `max pooling ${poolSize}×${poolSize}`,
  AveragePooling2D: ({ pool_size: poolSize }) => `average pooling ${poolSize}×${poolSize}`,
  GlobalAveragePooling2D: () => "average of each feature map",
  Dense: () => "dense",
};

/** Return the names of the normalization and activation that `layer` applies. They get no separate figure. */
function listMinorOperations(layer) {
  const operationNames = [];
  if (layer.kind === "BatchNormalization") operationNames.push("normalisation");
  if (layer.activation !== "linear") {
    operationNames.push(layer.activation.replace("relu", "ReLU").replace("_", " "));
  }
  return operationNames;
}

/**
 * Return the groups, each { title, lastLayerIndex }. A group is a layer in TITLE_FORMATTERS and the minor
 * operations that follow it. Its figure shows the output of the layer at `lastLayerIndex`.
 */
export function groupLayers(layers) {
  const groups = [];
  layers.forEach((layer, layerIndex) => {
    if (layer.kind in TITLE_FORMATTERS) {
      groups.push({ title: TITLE_FORMATTERS[layer.kind](layer), lastLayerIndex: layerIndex });
    }
    const group = groups.at(-1);
    if (!group) return;
    for (const operationName of listMinorOperations(layer)) {
      group.title += `, ${operationName}`;
      group.lastLayerIndex = layerIndex;
    }
  });
  return groups;
}
