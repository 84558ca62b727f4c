// Timing, and summaries of samples.

/**
 * Milliseconds that `work` takes.
 * @param {() => unknown} work
 */
export function time(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** @param {number[]} values */
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * @param {number[]} values
 * @param {number} fraction 0.95 for the 95th percentile
 */
export const percentile = (values, fraction) => values.toSorted((a, b) => a - b)[Math.floor(fraction * values.length)];

/** @param {number[]} values */
export const median = (values) => percentile(values, 0.5);

/** @param {number[]} values */
export const summarise = (values) => ({ mean: mean(values), median: median(values), p95: percentile(values, 0.95) });
