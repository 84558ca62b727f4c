/** Some of the page's code did not arrive. */
export class LoadFailure extends Error {}

/** @template T @param {Promise<T>} module what `import()` gave */
export const download = (module) => module.catch((cause) => Promise.reject(new LoadFailure('', { cause })));
