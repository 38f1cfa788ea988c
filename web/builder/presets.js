// Layer factories and preset networks. A layer is an object with its `kind` and its settings.
// Its keys and the preset names are stored in users' localStorage, so they must not change.

function createInput(imageSize) {
  return { kind: "input", side: imageSize, channels: 1 };
}

function createConvolution(filterCount, kernelSize, padding, { stride = 1, activation = "relu" } = {}) {
  return { kind: "convolution", channels: filterCount, kernel: kernelSize, stride, padding, activation };
}

function createPooling(padding, poolingType = "max") {
  return { kind: "pooling", window: 2, stride: 2, padding, keep: poolingType };
}

function createFlatten() {
  return { kind: "flatten" };
}

function createDense(units, activation = "relu") {
  return { kind: "dense", units, activation };
}

function createDropout(rate) {
  return { kind: "dropout", rate };
}

function createLogits() {
  return createDense(10, "none");
}

// The layers that the "add a layer" buttons insert.
export const DEFAULT_LAYERS = [
  createConvolution(32, 3, "valid"),
  createPooling("valid"),
  createFlatten(),
  createDense(128),
  createDropout(0.5),
];

// The options of each enumerated setting. All other settings are numbers.
export const SETTING_OPTIONS = {
  padding: ["valid", "same"],
  activation: ["relu", "tanh", "none"],
  keep: ["max", "average"],
};

function createClassicCnn(kernelSize, dropoutRate) {
  return [
    createInput(28),
    createConvolution(32, kernelSize, "same"),
    createPooling("same"),
    createConvolution(64, kernelSize, "same"),
    createPooling("same"),
    createFlatten(),
    createDense(1024),
    createDropout(dropoutRate),
    createLogits(),
  ];
}

export const PRESETS = {
  "The classic CNN": createClassicCnn(5, 0.25),
  "The 6×6 network of The long run": createClassicCnn(6, 0.5),
  "The small CNN of Looking inside": [
    createInput(28),
    createConvolution(8, 5, "same", { stride: 2 }),
    createPooling("valid"),
    createFlatten(),
    createDense(32),
    createLogits(),
  ],
  "The smaller network of Better and faster": [
    createInput(28),
    createConvolution(16, 5, "valid"),
    createPooling("valid"),
    createConvolution(32, 3, "valid"),
    createPooling("valid"),
    createConvolution(64, 3, "valid"),
    createFlatten(),
    createDense(128),
    createLogits(),
  ],
  "The CNN of A project": [
    createInput(28),
    createConvolution(16, 5, "valid"),
    createPooling("valid"),
    createConvolution(32, 5, "valid"),
    createPooling("valid"),
    createFlatten(),
    createDropout(0.25),
    createLogits(),
  ],
  "The MLP of Hidden layers": [
    createInput(28),
    createFlatten(),
    createDense(256),
    createDropout(0.4),
    createDense(128),
    createDropout(0.4),
    createLogits(),
  ],
  "Softmax regression": [
    createInput(28),
    createFlatten(),
    createLogits(),
  ],
  "LeNet-5, as it is built today": [
    createInput(28),
    // The original took MNIST padded to 32×32. This padding adds the same margin.
    createConvolution(6, 5, "same", { activation: "tanh" }),
    createPooling("valid", "average"),
    createConvolution(16, 5, "valid", { activation: "tanh" }),
    createPooling("valid", "average"),
    createConvolution(120, 5, "valid", { activation: "tanh" }),
    createFlatten(),
    createDense(84, "tanh"),
    createLogits(),
  ],
};
