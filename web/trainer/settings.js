// The trainer's hyperparameters, and the preset experiments that override them.

export const SETTING_OPTIONS = {
  learningRate: { label: "learning rate", values: [0.0005, 0.005, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 50, 5000] },
  batchSize: { label: "batch size", values: [1, 5, 20, 100, 500] },
  hiddenUnitCount: { label: "hidden units", values: [0, 2, 8, 16, 32, 64, 128] },
  imageCount: { label: "training images", values: [20, 50, 200, 1000, 3000, 10000] },
  initializer: { label: "initial weights", values: ["random", "zero"] },
};

export const DEFAULT_SETTINGS = {
  learningRate: 0.5,
  batchSize: 100,
  hiddenUnitCount: 0,
  imageCount: 10000,
  initializer: "random",
};

export const EXPERIMENTS = {
  "The usual settings": {
    overrides: {},
    description: "The loss falls fast and then slowly, and templates form in the weights.",
  },
  "Rate too small": {
    overrides: { learningRate: 0.005 },
    description: "It goes the right way, and is far from done when the steps run out.",
  },
  "Rate too large": {
    overrides: { learningRate: 50 },
    description: "Each step overshoots the minimum, so the loss ends higher than it began.",
  },
  "Only 200 images": {
    overrides: { imageCount: 200 },
    description:
      "The training loss heads for zero, and the validation loss does not follow. That is overfitting.",
  },
  "Hidden layer at zero": {
    overrides: { hiddenUnitCount: 64, initializer: "zero" },
    description: "With initial weights of zero, every hidden unit gives zero and lets no gradient through. " +
      "The weights stay at zero, and the network guesses.",
  },
};

/** Return the option that is chosen in the <select> of a setting. */
export function readSetting(select) {
  return SETTING_OPTIONS[select.name].values[select.selectedIndex];
}

/** Return the settings that a run uses. Softmax regression starts at zero, whichever initializer is chosen. */
export function resolveSettings(chosenSettings) {
  return chosenSettings.hiddenUnitCount === 0 ? { ...chosenSettings, initializer: "zero" } : chosenSettings;
}

export function showSettings(form, settings) {
  for (const [name, value] of Object.entries(settings)) form.elements[name].value = value;
  form.elements.initializer.disabled = settings.hiddenUnitCount === 0;
}
