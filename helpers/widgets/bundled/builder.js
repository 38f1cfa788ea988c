/* Written by `make widgets`, from sources 2c45d7d7a47ca40b. */
// shared/keyboard.js
var TEXT_EDITING_KEY_PATTERN = /^([acvxyz]|Arrow\w+|Home|End|Backspace|Delete)$/i;
function isPageShortcut({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const hasControlKey = ctrlKey || metaKey;
  if (key === "Enter") return hasControlKey || altKey || shiftKey;
  return hasControlKey && !TEXT_EDITING_KEY_PATTERN.test(key);
}
var isolatedHosts = /* @__PURE__ */ new WeakSet();
function suppressJupyterShortcuts(event) {
  if (!isolatedHosts.has(event.target)) return;
  event.target.toggleAttribute("data-lm-suppress-shortcuts", !isPageShortcut(event));
}
function isolateKeyEvents(host) {
  isolatedHosts.add(host);
  addEventListener("keydown", suppressJupyterShortcuts, {
    capture: true
  });
  host.addEventListener("keydown", (event) => {
    if (!isPageShortcut(event)) event.stopPropagation();
  });
}

// shared/card.js
function mountCard(el, model, markup) {
  const host = document.createElement("div");
  isolateKeyEvents(host);
  const root = host.attachShadow({
    mode: "open"
  });
  root.innerHTML = `<style>${model.get("stylesheet")}</style><div class="card">${markup}</div>`;
  el.replaceChildren(host);
  return root.querySelector(".card");
}
function createElementGetter(card) {
  return (className) => card.querySelector(`.${className}`);
}

// shared/numbers.js
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
function formatWithCommas(number) {
  return number.toLocaleString("en");
}

// builder/presets.js
function createInput(imageSize) {
  return {
    kind: "input",
    side: imageSize,
    channels: 1
  };
}
function createConvolution(filterCount, kernelSize, padding, { stride = 1, activation = "relu" } = {}) {
  return {
    kind: "convolution",
    channels: filterCount,
    kernel: kernelSize,
    stride,
    padding,
    activation
  };
}
function createPooling(padding, poolingType = "max") {
  return {
    kind: "pooling",
    window: 2,
    stride: 2,
    padding,
    keep: poolingType
  };
}
function createFlatten() {
  return {
    kind: "flatten"
  };
}
function createDense(units, activation = "relu") {
  return {
    kind: "dense",
    units,
    activation
  };
}
function createDropout(rate) {
  return {
    kind: "dropout",
    rate
  };
}
function createLogits() {
  return createDense(10, "none");
}
var DEFAULT_LAYERS = [
  createConvolution(32, 3, "valid"),
  createPooling("valid"),
  createFlatten(),
  createDense(128),
  createDropout(0.5)
];
var SETTING_OPTIONS = {
  padding: [
    "valid",
    "same"
  ],
  activation: [
    "relu",
    "tanh",
    "none"
  ],
  keep: [
    "max",
    "average"
  ]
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
    createLogits()
  ];
}
var PRESETS = {
  "The classic CNN": createClassicCnn(5, 0.25),
  "The 6\xD76 network of The long run": createClassicCnn(6, 0.5),
  "The small CNN of Looking inside": [
    createInput(28),
    createConvolution(8, 5, "same", {
      stride: 2
    }),
    createPooling("valid"),
    createFlatten(),
    createDense(32),
    createLogits()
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
    createLogits()
  ],
  "The CNN of A project": [
    createInput(28),
    createConvolution(16, 5, "valid"),
    createPooling("valid"),
    createConvolution(32, 5, "valid"),
    createPooling("valid"),
    createFlatten(),
    createDropout(0.25),
    createLogits()
  ],
  "The MLP of Hidden layers": [
    createInput(28),
    createFlatten(),
    createDense(256),
    createDropout(0.4),
    createDense(128),
    createDropout(0.4),
    createLogits()
  ],
  "Softmax regression": [
    createInput(28),
    createFlatten(),
    createLogits()
  ],
  "LeNet-5, as it is built today": [
    createInput(28),
    // The original took MNIST padded to 32×32. This padding adds the same margin.
    createConvolution(6, 5, "same", {
      activation: "tanh"
    }),
    createPooling("valid", "average"),
    createConvolution(16, 5, "valid", {
      activation: "tanh"
    }),
    createPooling("valid", "average"),
    createConvolution(120, 5, "valid", {
      activation: "tanh"
    }),
    createFlatten(),
    createDense(84, "tanh"),
    createLogits()
  ]
};

// shared/window-layout.js
function computeWindowLayout(inputSize, windowSize, stride, padding) {
  let totalPadding = 0;
  if (padding.toLowerCase() === "same") {
    const windowCount = Math.ceil(inputSize / stride);
    const coveredSize = (windowCount - 1) * stride + windowSize;
    totalPadding = Math.max(coveredSize - inputSize, 0);
  }
  const paddingBefore = Math.floor(totalPadding / 2);
  const outputSize = Math.floor((inputSize + totalPadding - windowSize) / stride) + 1;
  return {
    totalPadding,
    paddingBefore,
    outputSize
  };
}

// builder/shapes.js
var MAX_SETTING_VALUE = 9999;
var DENSE_ON_FEATURE_MAPS_WARNING = "On feature maps, a dense layer mixes only the channels of each pixel. Did you mean to flatten first?";
var InvalidLayerError = class extends Error {
};
function formatShape(shape) {
  return shape.join("\xD7");
}
var SETTING_LABELS = {
  input: {
    side: "image size"
  },
  convolution: {
    channels: "filters",
    kernel: "kernel size"
  },
  pooling: {
    window: "pool size"
  }
};
function getSettingLabel(kind, name) {
  return SETTING_LABELS[kind]?.[name] ?? name;
}
function countElements(shape) {
  return shape.reduce((a, b) => a * b, 1);
}
function validateIntegerSettings(layer, settingNames) {
  for (const name of settingNames) {
    const value = layer[name];
    if (!Number.isInteger(value) || value < 1 || value > MAX_SETTING_VALUE) {
      const label = getSettingLabel(layer.kind, name);
      throw new InvalidLayerError(`its ${label} must be an integer from 1 to ${formatWithCommas(MAX_SETTING_VALUE)}`);
    }
  }
}
function inferSlidingWindowOutput(input, windowSize, { stride, padding }, channelCount, windowName) {
  const inputSize = input.shape[0];
  if (input.shape.length < 3) {
    throw new InvalidLayerError(`it needs feature maps, but gets a vector of ${formatWithCommas(inputSize)}; put it before the flatten`);
  }
  const { totalPadding, outputSize } = computeWindowLayout(inputSize, windowSize, stride, padding);
  if (outputSize < 1) {
    throw new InvalidLayerError(`its ${windowSize}\xD7${windowSize} ${windowName} does not fit in feature maps of ${inputSize}\xD7${inputSize} without padding`);
  }
  return {
    shape: [
      outputSize,
      outputSize,
      channelCount
    ],
    receptiveField: input.receptiveField + (windowSize - 1) * input.cumulativeStride,
    cumulativeStride: input.cumulativeStride * stride,
    sizeDerivation: `\u230A(${inputSize} + ${totalPadding} \u2212 ${windowSize}) / ${stride}\u230B + 1 = ${outputSize}`
  };
}
var SHAPE_FUNCTIONS = {
  convolution(input, layer) {
    validateIntegerSettings(layer, [
      "channels",
      "kernel",
      "stride"
    ]);
    const output = inferSlidingWindowOutput(input, layer.kernel, layer, layer.channels, "kernel");
    const weightCount = layer.kernel ** 2 * input.shape[2] * layer.channels;
    const biasCount = layer.channels;
    const positionCount = output.shape[0] ** 2;
    return {
      ...output,
      lastAxisDerivation: `one for each filter, so ${layer.channels}`,
      parameterCount: weightCount + biasCount,
      multiplicationCount: weightCount * positionCount
    };
  },
  pooling(input, layer) {
    validateIntegerSettings(layer, [
      "window",
      "stride"
    ]);
    return inferSlidingWindowOutput(input, layer.window, layer, input.shape[2], "window");
  },
  flatten({ shape }) {
    if (shape.length === 1) return {};
    const length = countElements(shape);
    return {
      shape: [
        length
      ],
      lastAxisDerivation: `${shape.join(" \xD7 ")} = ${length}`
    };
  },
  dense(input, layer) {
    validateIntegerSettings(layer, [
      "units"
    ]);
    const leadingAxes = input.shape.slice(0, -1);
    const hasFeatureMapInput = leadingAxes.length > 0;
    const weightCount = input.shape.at(-1) * layer.units;
    const biasCount = layer.units;
    return {
      shape: [
        ...leadingAxes,
        layer.units
      ],
      parameterCount: weightCount + biasCount,
      multiplicationCount: weightCount * countElements(leadingAxes),
      receptiveField: hasFeatureMapInput ? input.receptiveField : Infinity,
      lastAxisDerivation: `one for each unit, so ${layer.units}`,
      warning: hasFeatureMapInput ? DENSE_ON_FEATURE_MAPS_WARNING : ""
    };
  },
  dropout(_input, { rate }) {
    const isValid = rate >= 0 && rate < 1;
    if (!isValid) throw new InvalidLayerError("its rate must be at least 0, and less than 1");
    return {};
  }
};
function createInputTensor(input) {
  validateIntegerSettings(input, [
    "side",
    "channels"
  ]);
  return {
    shape: [
      input.side,
      input.side,
      input.channels
    ],
    receptiveField: 1,
    cumulativeStride: 1
  };
}
function inferOutputTensor(layer, input) {
  const { shape, receptiveField, cumulativeStride } = input;
  const defaults = {
    shape,
    receptiveField,
    cumulativeStride,
    parameterCount: 0,
    multiplicationCount: 0,
    sizeDerivation: `this layer keeps the ${shape[0]} of its input`,
    lastAxisDerivation: `this layer keeps the ${shape.at(-1)} of its input`
  };
  const overrides = SHAPE_FUNCTIONS[layer.kind](input, layer);
  return {
    ...defaults,
    ...overrides
  };
}
function inferShapes(network) {
  const [input, ...layers] = network;
  const tensors = [];
  try {
    tensors.push(createInputTensor(input));
    for (const layer of layers) tensors.push(inferOutputTensor(layer, tensors.at(-1)));
  } catch (error) {
    if (!(error instanceof InvalidLayerError)) throw error;
    const invalidIndex = tensors.length;
    const layerName = invalidIndex === 0 ? "The input" : `Layer ${invalidIndex}, ${network[invalidIndex].kind},`;
    return {
      tensors,
      errorMessage: `${layerName} cannot work: ${error.message}.`
    };
  }
  return {
    tensors,
    errorMessage: ""
  };
}

// builder/quiz.js
var BRACKET_PATTERN = /[()[\]]/g;
var BATCH_PLACEHOLDER_PATTERN = /^\s*(none|batch|n|\?|-1(?!\d))\s*[,x×*]?/i;
var MULTIPLICATION_SIGN_PATTERN = /[x×*]/i;
var AXIS_SEPARATOR_PATTERN = /[\s,x×*]+/i;
var GROUPED_NUMBER_PATTERN = /(?<![\d,])\d{1,3}(,\d{3})+(?!,?\d)/g;
var POSITIVE_INTEGER_PATTERN = /^0*[1-9]\d*$/;
var FORMAT_HINT = "Type a shape of positive integers, such as 9x9x4, or one length for a vector.";
var BATCH_HINT = "Leave out the batch axis, and give the shape for one image.";
function splitAxes(text) {
  return text.split(AXIS_SEPARATOR_PATTERN).filter((token) => token !== "");
}
function removeThousandsSeparators(text) {
  return text.replace(GROUPED_NUMBER_PATTERN, (number) => number.replaceAll(",", ""));
}
function isBatchOfVectors(tokens, expectedShape) {
  return expectedShape.length === 1 && tokens.length === 2 && tokens[1] === String(expectedShape[0]);
}
function parseQuizAnswer(inputText, expectedShape) {
  const text = inputText.replace(BRACKET_PATTERN, " ").replace(BATCH_PLACEHOLDER_PATTERN, "");
  if (isBatchOfVectors(splitAxes(text), expectedShape)) return {
    hint: BATCH_HINT
  };
  const hasGroupedNumbers = expectedShape.length === 1 || MULTIPLICATION_SIGN_PATTERN.test(text);
  const tokens = splitAxes(hasGroupedNumbers ? removeThousandsSeparators(text) : text);
  const isShape = tokens.length > 0 && tokens.every((token) => POSITIVE_INTEGER_PATTERN.test(token));
  if (!isShape) return {
    hint: FORMAT_HINT
  };
  const isBatchOfFeatureMaps = tokens.length === 4;
  if (isBatchOfFeatureMaps || isBatchOfVectors(tokens, expectedShape)) return {
    hint: BATCH_HINT
  };
  return {
    shape: tokens.map(Number)
  };
}
function isCorrectAnswer(answerShape, { shape }) {
  return formatShape(answerShape) === formatShape(shape);
}
function describeAxes({ shape, sizeDerivation, lastAxisDerivation }, shouldExplain) {
  if (shape.length === 1) return `Length: ${lastAxisDerivation}.`;
  const sentences = [];
  if (shouldExplain(0) || shouldExplain(1)) sentences.push(`Height and width: ${sizeDerivation}.`);
  if (shouldExplain(2)) sentences.push(`Channels: ${lastAxisDerivation}.`);
  return sentences.join(" ");
}
function explainAnswer(answerShape, tensor) {
  const { shape } = tensor;
  const fullExplanation = describeAxes(tensor, () => true);
  if (isCorrectAnswer(answerShape, tensor)) return fullExplanation;
  if (answerShape.length !== shape.length) {
    const axesText = shape.length === 1 ? "one axis, without the batch" : "three axes: height, width, channels";
    return `The output has ${axesText}. ${fullExplanation}`;
  }
  const channelsLastShape = [
    ...answerShape.slice(1),
    answerShape[0]
  ];
  if (isCorrectAnswer(channelsLastShape, tensor)) return "Keras puts the channels last.";
  return describeAxes(tensor, (axis) => answerShape[axis] !== shape[axis]);
}
var QuizAnswers = class {
  #entriesByLayer = /* @__PURE__ */ new WeakMap();
  set(layer, tensor, answerShape) {
    this.#entriesByLayer.set(layer, {
      answerShape,
      expectedText: formatShape(tensor.shape)
    });
  }
  /** Return the shape that was answered for `layer`, whose current output is `tensor`, or null. */
  get(layer, tensor) {
    const entry = this.#entriesByLayer.get(layer);
    return entry?.expectedText === formatShape(tensor.shape) ? entry.answerShape : null;
  }
};

// builder/builder-markup.js
function renderOptions(values, selectedValue) {
  return values.map((value) => `<option${value === selectedValue ? " selected" : ""}>${value}</option>`).join("");
}
var MARKUP = `
  <div class="toolbar">
    <label>start from <select class="network-select"></select></label>
    <button class="undo">Undo</button>
    <label class="quiz-toggle"><input type="checkbox" class="quiz-checkbox"> quiz me on the shapes</label>
  </div>
  <div class="diagram"></div>
  <ol class="layer-list"></ol>
  <fieldset><legend>add a layer</legend><div class="buttons add-buttons">
    ${DEFAULT_LAYERS.map(({ kind }) => `<button value="${kind}">+ ${kind}</button>`).join("")}
  </div></fieldset>
  <p class="summary" role="status" tabindex="-1"></p>
  <p class="mnist-mismatch warning" role="status"></p>
  <figure class="code">
    <figcaption><b>in Keras</b> <button class="copy">Copy</button></figcaption>
    <pre></pre>
  </figure>`;
function renderNetworkOptions(customNames) {
  return renderOptions([
    ...Object.keys(PRESETS),
    ...customNames
  ]);
}
function renderSettingControl(name, value) {
  if (name in SETTING_OPTIONS) {
    return `<select name="${name}">${renderOptions(SETTING_OPTIONS[name], value)}</select>`;
  }
  const rangeAttributes = name === "rate" ? `min="0" max="0.95" step="0.05"` : `min="1" max="${MAX_SETTING_VALUE}"`;
  const valueText = Number.isNaN(value) ? "" : value;
  return `<input name="${name}" type="number" ${rangeAttributes} value="${valueText}">`;
}
function renderActionButton(name, symbol, title, isDisabled) {
  const disabledAttribute = isDisabled ? "disabled" : "";
  return `<button name="${name}" title="${title}" aria-label="${title}" ${disabledAttribute}>${symbol}</button>`;
}
function renderLayerActions(index, lastIndex) {
  const upButton = renderActionButton("up", "\u2191", `Move layer ${index} up`, index === 1);
  const downButton = renderActionButton("down", "\u2193", `Move layer ${index} down`, index === lastIndex);
  const removeButton = renderActionButton("remove", "\u2715", `Remove layer ${index}`, false);
  return upButton + downButton + removeButton;
}
function renderLayerRow(network, index) {
  const { kind, ...settings } = network[index];
  const isInput = index === 0;
  const title = isInput ? kind : `${index}. ${kind}`;
  const actions = isInput ? "" : renderLayerActions(index, network.length - 1);
  const controls = Object.entries(settings).map(([name, value]) => `<label>${getSettingLabel(kind, name)}${renderSettingControl(name, value)}</label>`);
  return `<li data-index="${index}">
    <b class="layer-title">${title}</b><span class="actions">${actions}</span>
    <div class="settings">${controls.join("")}</div>
    <div class="result">
      <form class="quiz-form"><input aria-label="Your guess at the shape after layer ${index}" placeholder="as in 9x9x4"
        autocomplete="off" autocapitalize="off"><button>Check</button>
        <p class="quiz-hint warning" role="status"></p></form>
      <div class="tensor-details" aria-live="polite"></div>
    </div>
    <p class="note"></p></li>`;
}
function renderQuizFeedback(answerShape, tensor) {
  if (answerShape === null) return "";
  const gradeMarkup = isCorrectAnswer(answerShape, tensor) ? `<span class="correct">\u2713 Right.</span>` : `<span class="warning">\u2717 Not ${formatShape(answerShape)}.</span>`;
  return `<span class="quiz-feedback">${gradeMarkup} ${explainAnswer(answerShape, tensor)}</span>`;
}
function renderCounts({ parameterCount, multiplicationCount }) {
  if (parameterCount === 0) return "<span>no parameters</span>";
  return `<span><b>${formatWithCommas(parameterCount)}</b> parameters</span>
    <span><b>${formatWithCommas(multiplicationCount)}</b> multiplications</span>`;
}
function formatReceptiveField({ receptiveField }) {
  if (receptiveField === Infinity) return "the whole image";
  return `${formatWithCommas(receptiveField)}\xD7${formatWithCommas(receptiveField)}`;
}
function renderTensorDetails(tensor, answerShape) {
  const shapeMarkup = `<b class="shape">(None, ${tensor.shape.join(", ")})</b>`;
  const isInput = tensor.parameterCount === void 0;
  if (isInput) return shapeMarkup;
  return `${shapeMarkup}
    ${renderQuizFeedback(answerShape, tensor)}
    ${renderCounts(tensor)}
    <span>receptive field <b class="receptive-field">${formatReceptiveField(tensor)}</b></span>`;
}
function renderTotals(tensors) {
  const outputs = tensors.slice(1);
  const parameterCount = sum(outputs.map((tensor) => tensor.parameterCount));
  const multiplicationCount = sum(outputs.map((tensor) => tensor.multiplicationCount));
  return `In all, <b>${formatWithCommas(parameterCount)}</b> parameters, and
    <b>${formatWithCommas(multiplicationCount)}</b> multiplications for each image.`;
}

// builder/history.js
var FIRST_CUSTOM_NAME = "your own network";
var CUSTOM_NAME_PATTERN = /^your own network \d+$/;
var STORAGE_KEY = "mnist-book-builder";
var MAX_VERSION_COUNT = 200;
var [DEFAULT_PRESET_NAME] = Object.keys(PRESETS);
var [DEFAULT_INPUT] = PRESETS[DEFAULT_PRESET_NAME];
function sanitizeLayer(storedLayer, index) {
  const defaultLayer = index === 0 ? DEFAULT_INPUT : DEFAULT_LAYERS.find(({ kind: kind2 }) => kind2 === storedLayer.kind);
  const { kind, ...settings } = defaultLayer;
  for (const name of Object.keys(settings)) {
    if (!(name in SETTING_OPTIONS)) settings[name] = Number(storedLayer[name] ?? NaN);
    else if (SETTING_OPTIONS[name].includes(storedLayer[name])) settings[name] = storedLayer[name];
  }
  return {
    kind,
    ...settings
  };
}
function sanitizeVersion({ name, network }) {
  if (Object.hasOwn(PRESETS, name)) return {
    name,
    network: PRESETS[name]
  };
  const [input, ...layers] = network;
  const customName = CUSTOM_NAME_PATTERN.test(name) ? String(name) : FIRST_CUSTOM_NAME;
  return {
    name: customName,
    network: [
      input,
      ...layers
    ].map(sanitizeLayer)
  };
}
function isSameVersion(version, otherVersion) {
  return JSON.stringify(version) === JSON.stringify(otherVersion);
}
function getCustomVersions(versions) {
  const customVersions = versions.filter(({ name }) => !Object.hasOwn(PRESETS, name));
  return new Map(customVersions.map((version) => [
    version.name,
    version
  ]));
}
function trimVersions(versions) {
  const retainedVersions = getCustomVersions(versions.slice(0, -MAX_VERSION_COUNT)).values();
  return [
    ...retainedVersions,
    ...versions.slice(-MAX_VERSION_COUNT)
  ];
}
var NetworkHistory = class {
  #versions = [
    {
      name: DEFAULT_PRESET_NAME,
      network: PRESETS[DEFAULT_PRESET_NAME]
    }
  ];
  #lastControl = null;
  constructor() {
    this.#loadVersions();
  }
  /** A deep copy, since the caller mutates it. */
  get currentVersion() {
    return structuredClone(this.#versions.at(-1));
  }
  get customNames() {
    return [
      ...getCustomVersions(this.#versions).keys()
    ];
  }
  get canUndo() {
    return this.#versions.length > 1;
  }
  /** Make the preset or custom network `name` current. `control` is the element that selected it. */
  select(name, control) {
    const listedVersion = getCustomVersions(this.#versions).get(name) ?? {
      name,
      network: PRESETS[name]
    };
    const displayedVersion = this.#synchronize();
    const version = getCustomVersions(this.#versions).get(name) ?? listedVersion;
    this.#appendVersion(version, displayedVersion, control);
  }
  /**
   * Store `network` as an edit of the displayed version. The edit starts a new custom network if that
   * version is a preset, or if another tab has changed it, so it never overwrites another network.
   */
  edit(network, control = null) {
    const displayedVersion = this.#synchronize();
    const storedVersion = getCustomVersions(this.#versions).get(displayedVersion.name);
    const name = isSameVersion(displayedVersion, storedVersion) ? displayedVersion.name : this.#findFreeName();
    this.#appendVersion({
      name,
      network
    }, displayedVersion, control);
  }
  /** Remove the displayed version, and not one that another tab has added since. */
  undo() {
    const displayedVersion = this.#synchronize();
    const index = this.#versions.findLastIndex((version) => isSameVersion(version, displayedVersion));
    if (index > 0) this.#versions.splice(index, 1);
    this.#lastControl = null;
    this.#saveVersions();
  }
  /** Load the versions that another tab may have added, and return the one that this tab displays. */
  #synchronize() {
    const displayedVersion = this.currentVersion;
    this.#loadVersions();
    return displayedVersion;
  }
  #findFreeName() {
    const usedNames = this.customNames;
    let name = FIRST_CUSTOM_NAME;
    for (let number = 2; usedNames.includes(name); number++) name = `${FIRST_CUSTOM_NAME} ${number}`;
    return name;
  }
  /** Consecutive changes from one `control`, such as the digits of a number, are merged into one version. */
  #appendVersion(version, displayedVersion, control) {
    const isSameControl = control !== null && control === this.#lastControl;
    if (isSameControl && isSameVersion(displayedVersion, this.currentVersion)) this.#versions.pop();
    const isNew = !isSameVersion(version, this.currentVersion);
    if (isNew) this.#versions = trimVersions([
      ...this.#versions,
      structuredClone(version)
    ]);
    this.#lastControl = isNew ? control : null;
    this.#saveVersions();
  }
  #loadVersions() {
    try {
      const storedVersions = JSON.parse(localStorage.getItem(STORAGE_KEY));
      if (storedVersions?.length > 0) this.#versions = storedVersions.map(sanitizeVersion);
    } catch {
    }
  }
  #saveVersions() {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this.#versions));
    } catch {
    }
  }
};

// builder/keras-code.js
function formatKeywordArgument(name, value, defaultValue) {
  return value === defaultValue ? "" : `, ${name}=${JSON.stringify(value)}`;
}
var CODE_GENERATORS = {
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
  dropout: ({ rate }) => `layers.Dropout(${rate})`
};
function generateKerasCode(network) {
  const [inputCode, ...layerCodes] = network.map((layer) => CODE_GENERATORS[layer.kind](layer));
  const lines = [
    inputCode,
    "layers.Rescaling(1 / 255)",
    ...layerCodes
  ].map((code) => `    ${code},
`);
  return `import keras
from keras import layers

model = keras.Sequential([
${lines.join("")}])
`;
}

// shared/mnist-sizes.js
var IMAGE_SIZE = 28;
var PIXEL_COUNT = IMAGE_SIZE * IMAGE_SIZE;
var CLASS_COUNT = 10;

// builder/mnist-compatibility.js
var MNIST_SHAPE_TEXT = formatShape([
  IMAGE_SIZE,
  IMAGE_SIZE,
  1
]);
function describeInputMismatch({ shape }) {
  if (formatShape(shape) === MNIST_SHAPE_TEXT) return "";
  return `Its input is ${formatShape(shape)}, and MNIST's images are ${MNIST_SHAPE_TEXT}.`;
}
function describeOutputMismatch({ shape }, lastLayer) {
  const requirement = `MNIST needs a vector of ${CLASS_COUNT} logits`;
  if (shape.length > 1) return `It ends in feature maps, and ${requirement}.`;
  if (shape[0] !== CLASS_COUNT) {
    return `It ends in a vector of ${formatWithCommas(shape[0])}, and ${requirement}.`;
  }
  if (lastLayer.kind === "dropout") return "It ends in dropout, which would drop some of the logits.";
  const { activation = "none" } = lastLayer;
  if (activation !== "none") return `Its last layer has ${activation}, and logits need the activation none.`;
  return "";
}
function describeMnistMismatch(network, tensors) {
  const sentences = [
    describeInputMismatch(tensors[0]),
    describeOutputMismatch(tensors.at(-1), network.at(-1))
  ];
  return sentences.join(" ").trim();
}

// builder/tensor-diagram.js
var VIEWBOX_WIDTH = 76;
var VIEWBOX_HEIGHT = 84;
var INPUT_SQUARE_SIZE = 52;
var MIN_SQUARE_SIZE = 3;
var MAX_SQUARE_COUNT = 12;
var SQUARE_OFFSET = 2;
var BAR_WIDTH = 8;
var MAX_BAR_HEIGHT = VIEWBOX_HEIGHT - 4;
var PLACEHOLDER_MARKUP = `<text x="${VIEWBOX_WIDTH / 2}" y="50">?</text>`;
function renderVector(length) {
  const height = Math.min(6 + 1.3 * Math.sqrt(length), MAX_BAR_HEIGHT);
  const x = (VIEWBOX_WIDTH - BAR_WIDTH) / 2;
  const y = (VIEWBOX_HEIGHT - height) / 2;
  return `<rect class="vector" x="${x}" y="${y}" width="${BAR_WIDTH}" height="${height}"/>`;
}
function renderFeatureMaps(mapSize, channelCount, inputSize) {
  const squareSize = Math.max(MIN_SQUARE_SIZE, INPUT_SQUARE_SIZE * mapSize / inputSize);
  const squareCount = Math.min(Math.ceil(Math.sqrt(channelCount)), MAX_SQUARE_COUNT);
  const middleIndex = (squareCount - 1) / 2;
  let markup = "";
  for (let index = 0; index < squareCount; index++) {
    const offset = SQUARE_OFFSET * (middleIndex - index);
    const x = (VIEWBOX_WIDTH - squareSize) / 2 + offset;
    const y = (VIEWBOX_HEIGHT - squareSize) / 2 - offset;
    markup += `<rect x="${x}" y="${y}" width="${squareSize}" height="${squareSize}"/>`;
  }
  return markup;
}
function renderTensor(shape, inputSize) {
  if (shape.length === 1) return renderVector(shape[0]);
  return renderFeatureMaps(shape[0], shape[2], inputSize);
}
function renderTensorDiagram(network, tensors, isVisible) {
  const figures = tensors.map(({ shape }, index) => {
    const inputSize = tensors[0].shape[0];
    const svgContent = isVisible(index) ? renderTensor(shape, inputSize) : PLACEHOLDER_MARKUP;
    const caption = isVisible(index) ? formatShape(shape) : "?";
    return `<span><small>${network[index].kind}</small>
      <svg viewBox="0 0 ${VIEWBOX_WIDTH} ${VIEWBOX_HEIGHT}" aria-hidden="true">${svgContent}</svg>
      <b>${caption}</b></span>`;
  });
  return figures.join("");
}

// builder/builder.js
var MAX_LAYER_COUNT = 30;
var INDEX_OFFSETS = { up: -1, down: 1, remove: 0 };
function findInsertionIndex({ kind }, network) {
  const hasVectorOutput = (layer) => layer.kind === "flatten" || layer.kind === "dense";
  const hasLogitsOutput = (layer) => layer.kind === "dense" && layer.activation === "none";
  const isHeadLayer = kind === "dense" || kind === "dropout";
  const index = network.findIndex(isHeadLayer ? hasLogitsOutput : hasVectorOutput);
  return index < 0 ? network.length : index;
}
function getLayerIndex(element) {
  return Number(element.closest("li").dataset.index);
}
function render({ model, el }) {
  const card = mountCard(el, model, MARKUP);
  const getElement = createElementGetter(card);
  const codeBlock = card.querySelector("pre");
  const rows = getElement("layer-list").children;
  const detailsMarkupByRow = /* @__PURE__ */ new WeakMap();
  const history = new NetworkHistory();
  let network;
  let quizAnswers;
  function showTensorDetails(row, markup) {
    if (detailsMarkupByRow.get(row) === markup) return;
    detailsMarkupByRow.set(row, markup);
    row.querySelector(".tensor-details").innerHTML = markup;
  }
  function showResults() {
    const { tensors, errorMessage } = inferShapes(network);
    const isQuizMode = getElement("quiz-checkbox").checked;
    const answers = tensors.map(
      (tensor, index) => isQuizMode ? quizAnswers.get(network[index], tensor) : null
    );
    const isVisible = (index) => index === 0 || !isQuizMode || answers[index] !== null;
    [...rows].forEach((row, index) => {
      const tensor = tensors[index];
      const isInvalid = index === tensors.length;
      showTensorDetails(row, tensor && isVisible(index) ? renderTensorDetails(tensor, answers[index]) : "");
      row.querySelector(".quiz-form").hidden = !tensor || isVisible(index);
      row.querySelector(".quiz-hint").textContent = "";
      row.querySelector(".note").textContent = isInvalid ? errorMessage : tensor?.warning ?? "";
      row.classList.toggle("invalid", isInvalid);
    });
    getElement("diagram").innerHTML = renderTensorDiagram(network, tensors, isVisible);
    let summary = errorMessage;
    let mismatch = "";
    if (!errorMessage) {
      const correctCount = answers.filter(
        (answer, index) => answer && isCorrectAnswer(answer, tensors[index])
      ).length;
      if (isQuizMode) summary += `${correctCount} of ${tensors.length - 1} shapes right. `;
      const isEveryShapeVisible = tensors.every((_, index) => isVisible(index));
      if (isEveryShapeVisible) {
        summary += renderTotals(tensors);
        mismatch = describeMnistMismatch(network, tensors);
      }
    }
    getElement("summary").innerHTML = summary;
    getElement("summary").classList.toggle("warning", errorMessage !== "");
    getElement("mnist-mismatch").textContent = mismatch && `This network does not fit MNIST. ${mismatch}`;
    getElement("code").hidden = errorMessage !== "";
    codeBlock.textContent = errorMessage ? "" : generateKerasCode(network);
    getElement("copy").textContent = "Copy";
  }
  function rebuildRows() {
    getElement("layer-list").innerHTML = network.map((_, index) => renderLayerRow(network, index)).join("");
    for (const button of getElement("add-buttons").children) {
      button.disabled = network.length > MAX_LAYER_COUNT;
    }
    showResults();
  }
  function restoreFocus(index, buttonName) {
    const button = rows[index].querySelector(`[name=${buttonName}]:enabled`);
    const firstControl = rows[index].querySelector("button:enabled, input");
    (button ?? firstControl)?.focus();
  }
  function updateToolbar() {
    getElement("network-select").innerHTML = renderNetworkOptions(history.customNames);
    getElement("network-select").value = history.currentVersion.name;
    getElement("undo").ariaDisabled = !history.canUndo;
  }
  function saveCustomNetwork(control) {
    history.edit(network, control);
    updateToolbar();
  }
  function restartQuiz() {
    quizAnswers = new QuizAnswers();
    rebuildRows();
  }
  function loadCurrentVersion() {
    network = history.currentVersion.network;
    updateToolbar();
    restartQuiz();
  }
  function selectNetwork({ target }) {
    history.select(target.value, target);
    loadCurrentVersion();
  }
  function undoChange() {
    if (!history.canUndo) return;
    history.undo();
    loadCurrentVersion();
  }
  function changeSetting({ target }) {
    if (!target.name) return;
    const layer = network[getLayerIndex(target)];
    layer[target.name] = target.type === "number" ? target.valueAsNumber : target.value;
    saveCustomNetwork(target);
    showResults();
  }
  function submitQuizAnswer(event) {
    event.preventDefault();
    const index = getLayerIndex(event.target);
    const answerInput = event.target.querySelector("input");
    const tensor = inferShapes(network).tensors[index];
    const { shape, hint } = parseQuizAnswer(answerInput.value, tensor.shape);
    if (hint) {
      event.target.querySelector(".quiz-hint").textContent = hint;
      return;
    }
    quizAnswers.set(network[index], tensor, shape);
    answerInput.value = "";
    showResults();
    const openInputs = [...card.querySelectorAll(".quiz-form:not([hidden]) input")];
    const nextInput = openInputs.find((input) => getLayerIndex(input) > index);
    (nextInput ?? getElement("summary")).focus();
  }
  function moveOrRemoveLayer({ target }) {
    if (!target.matches(".actions button")) return;
    const index = getLayerIndex(target);
    const newIndex = index + INDEX_OFFSETS[target.name];
    const [layer] = network.splice(index, 1);
    if (target.name !== "remove") network.splice(newIndex, 0, layer);
    saveCustomNetwork();
    rebuildRows();
    restoreFocus(Math.min(newIndex, network.length - 1), target.name);
  }
  function addLayer({ target }) {
    const layer = DEFAULT_LAYERS.find(({ kind }) => kind === target.value);
    if (!layer) return;
    const index = findInsertionIndex(layer, network);
    network.splice(index, 0, { ...layer });
    saveCustomNetwork();
    rebuildRows();
    restoreFocus(index, "up");
  }
  async function copyCode() {
    getSelection().selectAllChildren(codeBlock);
    try {
      await navigator.clipboard.writeText(generateKerasCode(network));
      getElement("copy").textContent = "Copied";
    } catch {
    }
  }
  getElement("network-select").addEventListener("change", selectNetwork);
  getElement("undo").addEventListener("click", undoChange);
  getElement("quiz-checkbox").addEventListener("change", restartQuiz);
  getElement("layer-list").addEventListener("input", changeSetting);
  getElement("layer-list").addEventListener("submit", submitQuizAnswer);
  getElement("layer-list").addEventListener("click", moveOrRemoveLayer);
  getElement("add-buttons").addEventListener("click", addLayer);
  getElement("copy").addEventListener("click", copyCode);
  loadCurrentVersion();
}
var builder_default = { render };
export {
  builder_default as default
};
