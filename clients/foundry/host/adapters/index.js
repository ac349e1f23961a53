/** What the module needs of a game system. Its documents have no published types, so they are `any` here. */

import { globals } from "../globals.js";
import { dnd5e } from "./dnd5e.js";
import { general } from "./general.js";
import { ose } from "./ose.js";
import { pf2e } from "./pf2e.js";

/** @import { Ability } from "../../../js/types.js" */

/**
 * @typedef {object} Item One thing that an actor can do.
 * @property {string} key Tells it from the actor's others.
 * @property {string} name
 * @property {"weapon" | "spell" | "other"} kind
 * @property {"one" | "many" | "self"} targets
 * @property {boolean} [attack] Whether it is an attack that uses nothing up, which Next may pick.
 * @property {boolean} [reaction]
 * @property {number} [rounds] How long it takes, if not as long as others of its kind.
 * @property {Partial<Ability>} [figures] What Upcount would roll it by. Only the game system rolls one that has none.
 * @property {() => unknown} use Opens the game system's roll.
 */

/**
 * @typedef {object} Adapter
 * @property {string} name
 * @property {Record<string, string>} paths To values of an actor, by field of a sheet.
 * @property {string} [game] Upcount's game for fights that it rolls.
 * @property {(actor: any) => Item[]} items Likeliest first.
 * @property {(actor: any) => Record<string, unknown>} defenses
 * @property {(actor: any) => Iterable<string>} statuses
 * @property {boolean} takesEffects Whether its actors take Foundry's own active effects.
 * @property {(combatant: any) => boolean} hidesName
 * @property {string[]} initiativeMethods Of a Combat. They do nothing in a linked one.
 * @property {string[]} [turnMethods] Of a Combatant, where the game system starts and ends turns by itself.
 * @property {(combatant: any, amount: number) => Promise<unknown>} [applyDamage] Without it, hit points are written.
 * @property {(actor: any) => unknown} [rollDeathSave] Without it, 0 hit points is death.
 * @property {(takenOver: (actor: any, key: string, use: () => unknown) => boolean) => void} [onUse]
 * @property {() => [what: string, owner: unknown, name: string][]} methods Those that it calls, to check a world by.
 */

/** @type {Record<string, Adapter>} */
const ADAPTERS = { dnd5e, ose, pf2e };

export const adapter = () => ADAPTERS[globals.game.system.id] ?? general;
