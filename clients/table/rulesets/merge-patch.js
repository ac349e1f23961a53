/** JSON merge patches (RFC 7396), which is how a ruleset extends a preset. Null removes a key. */

/** @typedef {Record<string, any>} Tree */

/** @param {unknown} value @returns {value is Tree} */
export function isTree(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {unknown} one @param {unknown} other */
export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** @param {Tree} base @param {Tree} patch @returns {Tree} A copy. */
export function applyPatch(base, patch) {
  const result = structuredClone(base);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = isTree(value) ? applyPatch(isTree(result[key]) ? result[key] : {}, value) : structuredClone(value);
  }
  return result;
}

/** The patch that turns `before` into `after`. @param {Tree} before @param {Tree} after @returns {Tree} */
export function patchBetween(before, after) {
  /** @type {Tree} */
  const patch = {};
  for (const key of Object.keys({ ...before, ...after })) {
    if (isTree(before[key]) && isTree(after[key])) {
      const inner = patchBetween(before[key], after[key]);
      if (Object.keys(inner).length) patch[key] = inner;
    } else if (!same(before[key] ?? null, after[key] ?? null)) {
      patch[key] = after[key] ?? null;
    }
  }
  return patch;
}

/** The path to each value that a patch sets or removes. @param {Tree} patch @returns {string[][]} */
export function pathsIn(patch) {
  return Object.entries(patch).flatMap(([key, value]) => (isTree(value) ? pathsIn(value).map(path => [key, ...path]) : [[key]]));
}
