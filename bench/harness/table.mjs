// Formats results as Markdown tables.

/** @typedef {Record<string, string | number | undefined>} Row a column for each key */

/**
 * Counts keep every digit; a measurement keeps three.
 * @param {string | number | undefined} value
 */
export function format(value) {
  if (typeof value !== 'number') return value ?? '';
  const isWhole = Number.isInteger(value) || Math.abs(value) >= 99.95;
  return isWhole ? Math.round(value).toLocaleString('en-US') : value.toPrecision(3);
}

/** @param {Row[]} rows */
export function formatTable(rows) {
  const keys = [...new Set(rows.flatMap((row) => Object.keys(row).filter((key) => row[key] !== undefined)))];
  const columns = keys.map((key) => {
    const cells = rows.map((row) => format(row[key]));
    const width = Math.max(3, key.length, ...cells.map((cell) => cell.length));
    const isNumeric = rows.some((row) => typeof row[key] === 'number');
    const rule = isNumeric ? `${'-'.repeat(width - 1)}:` : '-'.repeat(width);
    return [key, rule, ...cells].map((cell) => (isNumeric ? cell.padStart(width) : cell.padEnd(width)));
  });
  const line = (/** @type {number} */ i) => `| ${columns.map((column) => column[i]).join(' | ')} |`;
  return Array.from({ length: rows.length + 2 }, (_, i) => line(i)).join('\n');
}
