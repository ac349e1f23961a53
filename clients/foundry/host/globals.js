/** What the files of this folder share. */

/** @import { Globals } from "../foundry.js" */

export const ID = "upcount";
/** Options for the module's own updates: its hooks let them through, and Foundry runs no turn events. */
export const quietly = () => ({ upcount: true, turnEvents: false });
export const globals = /** @type {Globals} */ (/** @type {unknown} */ (globalThis));

/** @param {string} id */
export const findCombat = (id) => globals.game.combats.get(id);
/** @param {string} combat @param {string} id */
export const findCombatant = (combat, id) => findCombat(combat)?.combatants.get(id);

/**
 * Put a function in front of a method, if there is one. It may call the `original`, or not.
 * @param {any} owner @param {string} name
 * @param {(self: any, original: () => any, values: any[]) => unknown} wrapper
 */
export function wrap(owner, name, wrapper) {
  if (typeof owner?.[name] !== "function") return;
  const own = Object.hasOwn(owner, name) ? owner[name] : undefined;
  owner[name] = function (/** @type {any[]} */ ...values) {
    // An inherited method is looked up each time, since another module may wrap it later.
    return wrapper(this, () => (own ?? Object.getPrototypeOf(owner)[name]).apply(this, values), values);
  };
}
