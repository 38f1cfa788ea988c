// A bar chart of class probabilities.
import { sum } from "./numbers.js";

export const BAR_MARKUP =
  `<li><b class="class-name"></b><span class="bar"></span><span class="percent"></span></li>`;
const CONFIDENCE_THRESHOLD = 0.6; // confidence is lower for an untrained network or an input that is no digit

/** Return the index of the most probable class, or null if its probability is below CONFIDENCE_THRESHOLD. */
export function getConfidentPrediction(probabilities) {
  const classIndex = probabilities.findIndex((probability) => probability >= CONFIDENCE_THRESHOLD);
  return classIndex < 0 ? null : classIndex;
}

/** Round to integer percentages that sum to 100, by the largest remainder method. */
export function roundToPercentages(probabilities) {
  const percentages = probabilities.map((probability) => Math.floor(100 * probability));
  const remainders = probabilities.map((probability, index) => 100 * probability - percentages[index]);
  const indicesByRemainder = [...remainders.keys()].sort((a, b) => remainders[b] - remainders[a]);
  const roundUpCount = 100 - sum(percentages);
  for (const index of indicesByRemainder.slice(0, roundUpCount)) percentages[index] += 1;
  return percentages;
}

/**
 * Update the bars in `barList`. If `probabilities` is null, they are empty.
 * `classOrder`, if given, holds each bar's class index. The bar of the class `prediction` is highlighted.
 */
export function showProbabilities(
  barList,
  probabilities,
  { classNames = "0123456789", classOrder, prediction },
) {
  const percentages = probabilities ? roundToPercentages(probabilities) : null;
  [...barList.children].forEach((bar, barIndex) => {
    const classIndex = classOrder ? classOrder[barIndex] : barIndex;
    const probability = probabilities ? probabilities[classIndex] : 0;
    const nameElement = bar.querySelector(".class-name");
    nameElement.textContent = classNames[classIndex]; // user input, so never parsed as HTML
    nameElement.title = classNames[classIndex]; // a tooltip, in case the name is truncated
    bar.classList.toggle("predicted", classIndex === prediction);
    bar.style.setProperty("--probability", `${100 * probability}%`);
    bar.querySelector(".percent").textContent = percentages ? `${percentages[classIndex]}%` : "";
  });
}
