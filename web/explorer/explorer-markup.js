// The explorer's HTML templates, including the formula for the output size.
import { KERNEL_PATTERNS } from "./kernels.js";

function renderRadioGroup(name, legend, values, checkedValue) {
  const options = values.map((value) =>
    `<label><input type="radio" name="${name}" value="${value}" ${value === checkedValue ? "checked" : ""}>
     <span>${value}</span></label>`
  );
  return `<fieldset><legend>${legend}</legend><div class="options">${options.join("")}</div></fieldset>`;
}

export const MARKUP = `
  <form>
    ${renderRadioGroup("pattern", "kernel", Object.keys(KERNEL_PATTERNS), "vertical")}
    ${renderRadioGroup("k", "size <var>k</var>", [2, 3, 4, 5], 3)}
    ${renderRadioGroup("s", "stride <var>s</var>", [1, 2, 3], 1)}
    ${renderRadioGroup("padding", "padding", ["VALID", "SAME"], "VALID")}
  </form>
  <p class="hint">Point at an output pixel, and click to keep it. Press a kernel weight to change it.</p>
  <div class="images">
    <figure><figcaption class="input-title"></figcaption><div class="grid input" aria-hidden="true"></div></figure>
    <span class="operator" aria-hidden="true">→</span>
    <figure>
      <figcaption class="output-title"></figcaption>
      <div class="grid output" tabindex="0" role="application" aria-label="Output. Arrow keys choose a pixel."></div>
    </figure>
  </div>
  <div class="calculation">
    <figure><figcaption><b>window</b></figcaption><div class="grid patch"></div></figure>
    <span class="operator">×</span>
    <figure><figcaption><b>kernel</b></figcaption><div class="grid kernel"></div></figure>
    <span class="operator">=</span>
    <figure><figcaption><b>products</b></figcaption><div class="grid products"></div></figure>
  </div>
  <p class="sum" aria-live="polite"></p>
  <div class="output-size"><p class="formula"></p><p class="note"></p></div>`;

function renderFloorDivision(numerator, denominator) {
  return `<span class="floor"><span>${numerator}</span><span>${denominator}</span></span>`;
}

export function renderOutputSizeFormula(inputSize, kernelSize, stride, { totalPadding, outputSize }) {
  const symbolic = renderFloorDivision("<var>n</var> + <var>P</var> − <var>k</var>", "<var>s</var>");
  const numeric = renderFloorDivision(`${inputSize} + ${totalPadding} − ${kernelSize}`, stride);
  return `output size = ${symbolic} + 1 <span class="substitution">= ${numeric} + 1 = <b>${outputSize}</b></span>`;
}

export function renderPaddingNote(
  inputSize,
  kernelSize,
  stride,
  { totalPadding, paddingBefore, outputSize },
) {
  const paddingAfter = totalPadding - paddingBefore;
  const paddingText = totalPadding > 0
    ? `${paddingBefore} before and ${paddingAfter} after`
    : "no zeros added";
  const gapText = stride > kernelSize ? " The stride exceeds the kernel size, so pixels are skipped." : "";
  const note = `<var>P</var> = ${totalPadding}: ${paddingText}.${gapText}`;
  const coveredSize = (outputSize - 1) * stride + kernelSize;
  const uncoveredSize = inputSize + totalPadding - coveredSize; // less than the stride, so at most 2
  if (uncoveredSize === 0) return note;
  return `${note} No window reaches the last ${uncoveredSize > 1 ? "two rows or columns" : "row or column"}.`;
}
