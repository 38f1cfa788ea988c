// The builder's undo history. It is stored in localStorage, so it persists across page reloads.
import { DEFAULT_LAYERS, PRESETS, SETTING_OPTIONS } from "./presets.js";

const FIRST_CUSTOM_NAME = "your own network"; // later ones are numbered from 2
const CUSTOM_NAME_PATTERN = /^your own network \d+$/;
const STORAGE_KEY = "mnist-book-builder";
const MAX_VERSION_COUNT = 200;
const [DEFAULT_PRESET_NAME] = Object.keys(PRESETS);
const [DEFAULT_INPUT] = PRESETS[DEFAULT_PRESET_NAME];

/** Any file:// page can write to localStorage, so only known settings are copied from `storedLayer`. */
function sanitizeLayer(storedLayer, index) {
  const defaultLayer = index === 0
    ? DEFAULT_INPUT
    : DEFAULT_LAYERS.find(({ kind }) => kind === storedLayer.kind);
  const { kind, ...settings } = defaultLayer;
  for (const name of Object.keys(settings)) {
    if (!(name in SETTING_OPTIONS)) settings[name] = Number(storedLayer[name] ?? NaN); // null was NaN
    else if (SETTING_OPTIONS[name].includes(storedLayer[name])) settings[name] = storedLayer[name];
  }
  return { kind, ...settings };
}

function sanitizeVersion({ name, network }) {
  if (Object.hasOwn(PRESETS, name)) return { name, network: PRESETS[name] };
  const [input, ...layers] = network;
  const customName = CUSTOM_NAME_PATTERN.test(name) ? String(name) : FIRST_CUSTOM_NAME;
  return { name: customName, network: [input, ...layers].map(sanitizeLayer) };
}

function isSameVersion(version, otherVersion) {
  return JSON.stringify(version) === JSON.stringify(otherVersion);
}

/** Return a Map from the name of each custom network to the latest of its `versions`. */
function getCustomVersions(versions) {
  const customVersions = versions.filter(({ name }) => !Object.hasOwn(PRESETS, name));
  return new Map(customVersions.map((version) => [version.name, version]));
}

/** Drop the versions before the last MAX_VERSION_COUNT, except one of each custom network. */
function trimVersions(versions) {
  const retainedVersions = getCustomVersions(versions.slice(0, -MAX_VERSION_COUNT)).values();
  return [...retainedVersions, ...versions.slice(-MAX_VERSION_COUNT)];
}

/** A list of versions, oldest first. Each is { name, network }, of a preset or a custom network. */
export class NetworkHistory {
  #versions = [{ name: DEFAULT_PRESET_NAME, network: PRESETS[DEFAULT_PRESET_NAME] }];
  #lastControl = null;

  constructor() {
    this.#loadVersions();
  }

  /** A deep copy, since the caller mutates it. */
  get currentVersion() {
    return structuredClone(this.#versions.at(-1));
  }

  get customNames() {
    return [...getCustomVersions(this.#versions).keys()];
  }

  get canUndo() {
    return this.#versions.length > 1;
  }

  /** Make the preset or custom network `name` current. `control` is the element that selected it. */
  select(name, control) {
    const listedVersion = getCustomVersions(this.#versions).get(name) ?? { name, network: PRESETS[name] };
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
    const name = isSameVersion(displayedVersion, storedVersion)
      ? displayedVersion.name
      : this.#findFreeName();
    this.#appendVersion({ name, network }, displayedVersion, control);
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
    if (isNew) this.#versions = trimVersions([...this.#versions, structuredClone(version)]);
    this.#lastControl = isNew ? control : null;
    this.#saveVersions();
  }

  #loadVersions() {
    try {
      const storedVersions = JSON.parse(localStorage.getItem(STORAGE_KEY));
      if (storedVersions?.length > 0) this.#versions = storedVersions.map(sanitizeVersion);
    } catch {
      // localStorage is unavailable, or the stored value is malformed.
    }
  }

  #saveVersions() {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this.#versions));
    } catch {
      // Without localStorage, the versions are kept only in memory.
    }
  }
}
