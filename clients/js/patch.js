/** Filling in a view whose state came as a JSON Patch (RFC 6902). */

/** @import { PatchOperation, SeatView, State } from "./types.js" */

/** @typedef {SeatView & {state: State}} WholeView */

/**
 * The view with its whole state. Whatever the patch leaves alone is the very same object as in `since`, which is not
 * changed.
 * @param {SeatView} view @param {SeatView | null | undefined} since @returns {WholeView}
 */
export function wholeView({ patch, ...view }, since) {
  let state = view.state ?? since?.state;
  for (const operation of patch ?? []) state = patched(state, keysOf(operation.path), operation);
  return { ...view, state: /** @type {State} */ (state) };
}

/** @param {string} path */
function keysOf(path) {
  const [, ...keys] = path.split("/");
  return keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** @param {any} parent @param {string[]} keys @param {PatchOperation} operation @returns {any} */
function patched(parent, [key = "", ...deeper], operation) {
  const op = deeper.length ? "replace" : operation.op;
  const value = deeper.length ? patched(parent[key], deeper, operation) : operation.value;
  if (Array.isArray(parent)) {
    const copy = [...parent];
    copy.splice(Number(key), op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
    return copy;
  }
  const copy = { ...parent, [key]: value };
  if (op === "remove") delete copy[key];
  return copy;
}
