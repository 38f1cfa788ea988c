// JavaScript blocks rendering and input while it runs, so training must yield to the event loop often.

const MAX_BLOCKING_MS = 20; // keeps the buttons responsive
const REPAINT_INTERVAL_MS = 60; // more frequent repaints would slow down training
const MAX_LAG_MS = 60; // after a slow step, later steps recover at most this much of the delay
const INITIAL_STEP_DURATION_MS = 40; // the first steps change the weights most, so they are slowed most
const STEP_DURATION_DECREMENT_MS = 0.5; // per step
const MIN_STEP_DURATION_MS = 4; // so that a run lasts long enough to watch, even on a fast computer

function getStepDuration(stepCount) {
  return Math.max(INITIAL_STEP_DURATION_MS - STEP_DURATION_DECREMENT_MS * stepCount, MIN_STEP_DURATION_MS);
}

function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Throttles training steps to a speed that can be watched, and calls `onRepaint` periodically. */
export class StepScheduler {
  #onRepaint;
  #lastYieldTime = performance.now();
  #lastRepaintTime = performance.now();
  #stepEndTime = performance.now(); // the current step must not end before this

  constructor(onRepaint) {
    this.#onRepaint = onRepaint;
  }

  /** Run `generator` to completion. It can be interrupted at each yield. */
  async runTask(generator) {
    while (!generator.next().done) {
      const now = performance.now();
      if (now - this.#lastYieldTime >= MAX_BLOCKING_MS) await this.#yieldUntil(now);
    }
  }

  /** Run `stepGenerator` as a task, and wait out the duration of the step after `stepCount` steps. */
  async runStep(stepGenerator, stepCount) {
    this.#stepEndTime = Math.max(
      this.#stepEndTime + getStepDuration(stepCount),
      performance.now() - MAX_LAG_MS,
    );
    await this.runTask(stepGenerator);
    while (performance.now() < this.#stepEndTime) await this.#yieldUntil(this.#stepEndTime);
  }

  /** Yield to the event loop at least once, even if `resumeTime` has passed. */
  async #yieldUntil(resumeTime) {
    if (performance.now() - this.#lastRepaintTime > REPAINT_INTERVAL_MS) {
      this.#onRepaint();
      this.#lastRepaintTime = performance.now();
    }
    await sleep(Math.max(resumeTime - performance.now(), 0));
    this.#lastYieldTime = performance.now();
  }
}
