/** The keys under which a campaign saves its heroes, monsters and plans. */

import { newKey } from "../../js/upcount.js";

/**
 * A key that reads like the name.
 * @param {string} name
 * @param {readonly (string | null | undefined)[]} [taken] Keys that it must differ from.
 */
export function keyFor(name, taken = []) {
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) ?? newKey();
  let key = stem;
  for (let number = 2; taken.includes(key); number++) key = `${stem}-${number}`;
  return key;
}
