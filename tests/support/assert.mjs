import assert from 'node:assert/strict';
import { checkContact } from './reference.mjs';

/** Asserts that two numbers, or two array-likes number by number, differ by at most `tolerance`. */
export function assertNear(actual, expected, tolerance, label = 'value') {
  const [got, wanted] = [actual, expected].map((x) => (typeof x === 'number' ? [x] : Array.from(x)));
  const isNear = got.length === wanted.length && got.every((x, i) => Math.abs(x - wanted[i]) <= tolerance);
  assert.ok(isNear, `${label} is [${got}], not within ${tolerance} of [${wanted}]`);
}

/** Faults from the reference as text, ending with the pair as JSON, which `tests/soak/pairs-tool.mjs --replay` takes. */
export function describeFaults(pair, faults) {
  const lines = faults.map(({ clause, excess, detail }) => `${clause} (${excess.toPrecision(3)} x allowed): ${detail}`);
  return [...lines, JSON.stringify(pair)].join('\n');
}

/** Asserts that a contact, or null for none, keeps the accuracy promise for this pair. */
export function assertAccurate(pair, contact) {
  const faults = checkContact(pair, contact);
  if (faults.length > 0) assert.fail(describeFaults(pair, faults));
}

/** Asserts that `call` throws a FlatcollideError with a code and a message that matches every pattern, and returns it. */
export function assertRefused(call, ...patterns) {
  try {
    call();
  } catch (error) {
    assert.equal(error.name, 'FlatcollideError', error.stack);
    assert.equal(typeof error.code, 'string');
    for (const pattern of patterns) assert.match(error.message, pattern);
    return error;
  }
  assert.fail(`${call} did not throw`);
}
