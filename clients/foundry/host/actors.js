/** What the module does to combatants' actors, each in the game system's own way. */

import { adapter } from "./adapters/index.js";
import { findCombat, findCombatant, globals, ID } from "./globals.js";

/** @import { Combat } from "../foundry.js" */

/** Begins the status of an effect that stands for a condition which the game system lacks. */
const CUSTOM = `${ID}-`;

export const defaultPaths = () => adapter().paths;
/** The game of Upcount's that this game system plays, if there is one. */
export const gameName = () => adapter().game;

/** @param {string} combat @param {string} id @param {Record<string, unknown>} values By path. */
export async function writeActor(combat, id, values) {
  await findCombatant(combat, id)?.actor?.update(values);
}

export const appliesDamage = () => Boolean(adapter().applyDamage);

/** @param {string} combat @param {string} id @param {number} amount After any resistance. */
export async function applyDamage(combat, id, amount) {
  const combatant = findCombatant(combat, id);
  if (combatant?.actor) await adapter().applyDamage?.(combatant, amount);
}

export const deadStatus = () => globals.CONFIG.specialStatusEffects.DEFEATED;

/**
 * As the tracker's skull does, set both the field and the status.
 * @param {string} combat @param {string} id @param {boolean} dead
 */
export async function setDead(combat, id, dead) {
  const combatant = findCombatant(combat, id);
  await combatant?.update({ defeated: dead });
  if (isStatus(deadStatus())) await combatant?.actor?.toggleStatusEffect(deadStatus(), { active: dead, overlay: true });
}

/** @param {string} id */
export const isStatus = (id) => globals.CONFIG.statusEffects.some((status) => status.id === id);

/** @param {string} combat @param {string} id @param {string} status @param {boolean} active */
export async function setStatus(combat, id, status, active) {
  await findCombatant(combat, id)?.actor?.toggleStatusEffect(status, { active });
}

/**
 * Show a condition that has no status.
 * @param {string} combat @param {string} id @param {string} name @param {boolean} active
 */
export async function setCustomStatus(combat, id, name, active) {
  const [actor, status] = [findCombatant(combat, id)?.actor, CUSTOM + name.toLowerCase()];
  if (!actor || !adapter().takesEffects) return;
  const shown = [...actor.effects].flatMap((effect) => (effect.statuses.has(status) ? effect.id : []));
  const effect = {
    name,
    img: "icons/svg/aura.svg",
    statuses: [status],
    showIcon: globals.CONST?.ACTIVE_EFFECT_SHOW_ICON?.ALWAYS,
  };
  if (active && !shown.length) await actor.createEmbeddedDocuments("ActiveEffect", [effect]);
  if (!active && shown.length) await actor.deleteEmbeddedDocuments("ActiveEffect", shown);
}

/** Once a fight is no longer linked, nothing else would end them. @param {string | Combat} combat */
export async function clearCustomStatuses(combat) {
  for (const { actor } of (typeof combat === "string" ? findCombat(combat) : combat)?.combatants ?? []) {
    const ours = [...(actor?.effects ?? [])].filter(({ statuses }) =>
      [...statuses].some((id) => id.startsWith(CUSTOM)),
    );
    const ids = ours.map(({ id }) => id);
    if (ids.length) await actor?.deleteEmbeddedDocuments("ActiveEffect", ids);
  }
}

/** How many of the module's own uses of items are under way. */
let using = 0;

/** @param {() => unknown} use */
async function withoutOffer(use) {
  using++;
  try {
    await use();
  } finally {
    using--;
  }
}

/**
 * Open the game system's roll for an item, in this browser.
 * @param {string} combat @param {string} id @param {string} key @param {string[]} targets Combatants.
 */
export async function useItem(combat, id, key, targets) {
  const actor = findCombatant(combat, id)?.actor;
  const item =
    actor &&
    adapter()
      .items(actor)
      .find((one) => one.key === key);
  if (!item) return;
  if (targets.length)
    globals.canvas.tokens?.setTargets(targets.flatMap((one) => findCombatant(combat, one)?.tokenId ?? []));
  await withoutOffer(item.use);
}

/** @param {string} combat @param {string} id */
export async function rollDeathSave(combat, id) {
  const actor = findCombatant(combat, id)?.actor;
  if (actor) await adapter().rollDeathSave?.(actor);
}

/**
 * @param {(combat: string, id: string, key: string, use: () => Promise<void>) => boolean} takeOver Hears of each use of
 *   a combatant's item from its sheet. It says whether it takes that over, in which case it may still `use` the item.
 */
export function onItemUse(takeOver) {
  adapter().onUse?.((actor, key, use) => {
    const { combat } = globals.game;
    const combatant = [...(combat?.combatants ?? [])].find((one) => actor && one.actor?.uuid === actor.uuid);
    return Boolean(!using && combat && combatant && takeOver(combat.id, combatant.id, key, () => withoutOffer(use)));
  });
}
