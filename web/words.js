// Numbers as the page prints them.

/** @param {number} count */
export const formatCount = (count) => count.toLocaleString('en-US');

/** What rounds to zero has no sign. @param {number} value @param {number} digits */
export const formatFixed = (value, digits) => Number(value.toFixed(digits)).toFixed(digits);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
