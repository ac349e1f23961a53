/** Foundry's combats and combatants, and the link that a combat keeps. */

import { adapter } from "./adapters/index.js";
import { findCombat, findCombatant, globals, ID, quietly } from "./globals.js";

/** @import { Combat, Combatant } from "../foundry.js" */
/** @import { Item } from "./adapters/index.js" */
/** @import { Event, State } from "../../js/types.js" */

/**
 * @typedef {object} Link What a combat's flag holds. Every browser can read it, so all of it is the spectator's view.
 * @property {string} encounter
 * @property {number} version The encounter's version when Foundry and Upcount last agreed.
 * @property {boolean} rolls Whether Upcount rolls attacks.
 * @property {boolean} [statuses] Whether they agreed on statuses too. Upcount 1.0's links didn't.
 * @property {State} state
 * @property {Event[]} events Those that led to `state` from the link before.
 * @property {"down" | "gone" | "key"} [trouble]
 */

/**
 * @typedef {object} Row A Foundry combatant.
 * @property {string} id
 * @property {string} name
 * @property {boolean} nameHidden Whether the game system keeps its name from players.
 * @property {string} uuid Its token's, or else its actor's or its own.
 * @property {string | undefined} actor The id of the actor that it was made from.
 * @property {"friendly" | "neutral" | "hostile" | undefined} disposition
 * @property {boolean} character Whether it is a player's sort of creature, rather than a monster.
 * @property {boolean} canBeDying Whether the game system has it dying, not dead, at 0 hit points.
 * @property {boolean} hidden
 * @property {boolean} defeated
 * @property {Set<string> | undefined} statuses Undefined where it has no actor.
 * @property {string[]} owners The players who own it.
 * @property {boolean} targeted By this browser's user.
 * @property {(path: string) => unknown} read A value of its actor.
 * @property {() => Item[]} items
 * @property {() => Record<string, unknown>} defenses Fields of a sheet that matter only where Upcount rolls.
 */

export const viewed = () => globals.game.combat?.id;
export const linked = () => Array.from(globals.game.combats, ({ id }) => id).filter(link);

/** A scene's own name may be a secret. @param {string} combat */
export const title = (combat) => findCombat(combat)?.scene?.navName || globals.game.world.title;

/** The flag is one string, because Foundry would merge an object into the last one. @param {Combat} [combat] */
export function linkIn(combat) {
  /** @type {Link | null} */
  const written = JSON.parse(combat?.getFlag(ID, "link") ?? "null");
  // A sync that was under way may write the link again just after an unlinking.
  return written?.encounter === combat?.getFlag(ID, "former") ? null : written;
}

/** @param {string} combat */
export const link = (combat) => linkIn(findCombat(combat));
/** The encounter that it was last unlinked from. @param {string} combat @returns {string} */
export const formerLink = (combat) => findCombat(combat)?.getFlag(ID, "former") ?? "";

/** @param {string} combat @param {Link | null} next */
export async function setLink(combat, next) {
  const flags = next ? { link: JSON.stringify(next) } : { link: "null", former: link(combat)?.encounter };
  await findCombat(combat)?.update({ flags: { [ID]: flags } }, quietly());
}

/** @param {string} name @param {string} combat @param {unknown[]} values */
export const announce = (name, combat, ...values) =>
  void globals.Hooks.callAll(`${ID}.${name}`, findCombat(combat), ...values);

/** @param {string} combat @returns {Row[]} */
export const rows = (combat) => Array.from(findCombat(combat)?.combatants ?? [], rowOf);

/** @param {string} combat @param {string} id */
export function row(combat, id) {
  const combatant = findCombatant(combat, id);
  return combatant && rowOf(combatant);
}

/** @param {Combatant} combatant @returns {Row} */
function rowOf(combatant) {
  const { id, uuid, name, hidden, isDefeated, actor, token, tokenId } = combatant;
  const system = adapter();
  const owners = [...globals.game.users].filter((one) => !one.isGM && actor?.testUserPermission(one, "OWNER"));
  const friendly = owners.length > 0 || token?.disposition === 1;
  return {
    id,
    name,
    nameHidden: system.hidesName(combatant),
    uuid: token?.uuid ?? actor?.uuid ?? uuid,
    actor: actor?.id,
    disposition: friendly ? "friendly" : token ? (token.disposition === 0 ? "neutral" : "hostile") : undefined,
    character: owners.length > 0 || actor?.type === "character",
    canBeDying: Boolean(system.rollDeathSave) && actor?.type === "character",
    hidden,
    defeated: isDefeated,
    statuses: actor ? new Set(system.statuses(actor)) : undefined,
    owners: owners.map((owner) => owner.id),
    targeted: [...globals.game.user.targets].some((target) => target.id === tokenId),
    read: (path) => (actor && path ? globals.foundry.utils.getProperty(actor, path) : undefined),
    items: () => (actor ? system.items(actor) : []),
    defenses: () => (actor ? system.defenses(actor) : {}),
  };
}

/** @param {string} combat @param {string} id @param {boolean} hidden */
export async function setHidden(combat, id, hidden) {
  await findCombatant(combat, id)?.update({ hidden });
}

/** @param {string} combat @param {{id: string, name: string, hidden: boolean, defeated: boolean, uuid: string}} row */
export async function addRow(combat, { id, uuid, ...fields }) {
  const source = globals.foundry.utils.fromUuidSync(uuid);
  // A token's own name is used, since Upcount may have only the one that players see.
  const origin =
    source?.documentName === "Token"
      ? { tokenId: source.id, sceneId: source.parent.id, actorId: source.actorId, name: source.name ?? fields.name }
      : { actorId: source?.id };
  await findCombat(combat)?.createEmbeddedDocuments("Combatant", [{ _id: id, ...fields, ...origin }], { keepId: true });
}

/** @param {string} combat @param {string} id */
export async function removeRow(combat, id) {
  await findCombat(combat)?.deleteEmbeddedDocuments("Combatant", [id]);
}
