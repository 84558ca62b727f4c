// Checks that no C files call each other in a circle.

const COMMENT = /\/\*[\s\S]*?\*\//g;
const PROTOTYPE = /^\w[^;{}]*\);/gm;
const DEFINITION = /^\w[^;{}()]*\b(fc_\w+)\([^;{}]*\)\s*\{/gm;

/**
 * @param {Map<string, string>} sources each file's text, by its path
 * @returns {Map<string, Map<string, string>>} for each file, the others that it calls, each with one such function
 */
function findCalls(sources) {
  const files = [...sources].map(([file, text]) => ({ file, code: text.replace(COMMENT, '').replace(PROTOTYPE, '') }));
  /** A function may have one home for each dimension. @type {Map<string, string[]>} */
  const homes = new Map();
  for (const { file, code } of files) {
    for (const [, name] of code.matchAll(DEFINITION)) homes.set(name, [...(homes.get(name) ?? []), file]);
  }
  const calls = new Map(files.map(({ file }) => [file, new Map()]));
  for (const { file, code } of files) {
    for (const name of new Set(code.match(/\bfc_\w+/g))) {
      const definers = homes.get(name) ?? [];
      if (!definers.includes(file)) for (const home of definers) calls.get(file)?.set(home, name);
    }
  }
  return calls;
}

/**
 * @param {Map<string, string>} sources each file's text, by its path
 * @returns {string[]} one line for each circle
 */
export function findCircles(sources) {
  const calls = findCalls(sources);
  const visited = new Set();
  /** @type {string[]} */
  const circles = [];
  /** @param {string} file @param {string[]} path the definers that led here */
  function visit(file, path) {
    if (path.includes(file)) {
      const circle = [...path.slice(path.indexOf(file)), file];
      const steps = circle.slice(1).map((to, i) => `${to} (${calls.get(circle[i])?.get(to)})`);
      circles.push(`${file}: calls itself in a circle, by way of ${steps.join(', ')}`);
    } else if (!visited.has(file)) {
      visited.add(file);
      for (const callee of calls.get(file)?.keys() ?? []) visit(callee, [...path, file]);
    }
  }
  for (const file of calls.keys()) visit(file, []);
  return circles;
}
