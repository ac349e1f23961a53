/** Hearing of what happens in Foundry, and keeping it from moving a linked combat by itself. */

import { adapter } from "./adapters/index.js";
import { clearCustomStatuses } from "./actors.js";
import { linkIn } from "./combats.js";
import { globals, wrap } from "./globals.js";
import { isBeginning } from "./turns.js";
import { user } from "./world.js";

/** @import { Link } from "./combats.js" */

export const STEPS = { startCombat: 1, nextTurn: 1, nextRound: 1, previousTurn: -1, previousRound: -1 };

/** @param {"init" | "setup" | "ready"} name @param {() => void} handler */
export const when = (name, handler) => void globals.Hooks.on(name, handler);

/** @param {(combat: string, direction: number) => Promise<void>} stepped Begin, Next or Previous was pressed here. */
export function takeOverCombats(stepped) {
  const { Hooks, CONFIG } = globals;
  const { prototype } = CONFIG.Combat.documentClass;
  // Cancelling their updates would be too late: these methods call hooks first, and some make no update.
  for (const [method, direction] of Object.entries(STEPS)) {
    wrap(prototype, method, async (combat, original) => {
      if (!linkIn(combat) || (method === "startCombat" && isBeginning(combat.id))) return original();
      await stepped(combat.id, direction);
      return combat;
    });
  }
  for (const method of adapter().initiativeMethods) {
    wrap(prototype, method, async (combat, original) => (linkIn(combat) ? combat : original()));
  }
  runOncePerRound(adapter().turnMethods ?? []);
  // Other modules may move the turn with an update of their own.
  Hooks.on("preUpdateCombat", (combat, changes, options) => {
    if (options.upcount || !("round" in changes || "turn" in changes) || !linkIn(combat) || isBeginning(combat.id))
      return true;
    if (options.direction) stepped(combat.id, options.direction);
    // The changes may repeat what is already so.
    const { round = combat.round, turn = combat.turn } = changes;
    return !options.direction && round === combat.round && turn === combat.turn;
  });
  /** A change to the combatants can shift the turn. @param {any} combatant @param {any} options */
  const runNoEvents = ({ parent }, options) => void (linkIn(parent) && (options.turnEvents = false));
  for (const kind of ["Combatant", "CombatantGroup"]) {
    Hooks.on(`preCreate${kind}`, (combatant, _source, options) => runNoEvents(combatant, options));
    Hooks.on(`preUpdate${kind}`, (combatant, _changes, options) => runNoEvents(combatant, options));
    Hooks.on(`preDelete${kind}`, runNoEvents);
  }
}

/**
 * A game system that runs its own turn events remembers only each combatant's last, so an undo would repeat others.
 * @param {string[]} methods
 */
function runOncePerRound(methods) {
  const ran = new Set();
  for (const method of methods) {
    wrap(globals.CONFIG.Combatant.documentClass.prototype, method, async ({ id, parent }, original, [options]) => {
      const link = linkIn(parent);
      const turn = [link?.encounter, options?.round ?? parent?.round, id, method].join();
      if (link && ran.has(turn)) return undefined;
      ran.add(turn);
      return original();
    });
  }
}

/**
 * @typedef {object} Watchers
 * @property {(combat?: string) => void} changed Anything that Upcount follows may have changed, on any client.
 * @property {(id: string, byPlayer: boolean) => void} marked Someone set a combatant's `defeated`.
 * @property {(combat: string, link: Link, clearStatuses: () => Promise<void>) => void} deleted
 * @property {() => void} usersChanged
 */

/** @param {Watchers} watchers */
export function watch({ changed, marked, deleted, usersChanged }) {
  const { Hooks } = globals;
  Hooks.on("updateCombatant", (combatant, changes, _options, sender) => {
    if ("defeated" in changes && linkIn(combatant.parent)) marked(combatant.id, !user(sender)?.gm);
  });
  for (const name of ["createCombatant", "deleteCombatant"]) Hooks.on(name, ({ parent }) => changed(parent.id));
  for (const name of ["updateCombatant", "updateCombatantGroup"]) {
    Hooks.on(name, ({ parent }, _changes, options) => void (options.upcount || changed(parent.id)));
  }
  Hooks.on("updateActor", () => changed());
  for (const change of ["create", "update", "delete"]) {
    for (const kind of ["ActiveEffect", "Item"]) Hooks.on(change + kind, () => changed());
  }
  Hooks.on("updateToken", (_token, changes) => {
    if (["name", "displayName", "disposition", "delta"].some((field) => field in changes)) changed();
  });
  // A game system may hide names by a setting.
  for (const name of ["createSetting", "updateSetting"]) Hooks.on(name, () => changed());
  Hooks.on("updateCombat", (combat, changes, options) => {
    if (!options.upcount || changes.flags?.upcount?.link) changed(combat.id);
  });
  Hooks.on("deleteCombat", (combat) => {
    const last = linkIn(combat);
    if (last) deleted(combat.id, last, () => clearCustomStatuses(combat));
  });
  Hooks.on("userConnected", usersChanged);
}
