/** Pathfinder Second Edition. Upcount has no degrees of success, so the game system rolls all of its items. */

import { globals, wrap } from "../globals.js";
import { general } from "./general.js";

/** @import { Adapter, Item } from "./index.js" */

/** By the actions that it takes. Two take as long as anything of its kind. @type {Record<string, Partial<Item>>} */
const TIMES = {
  1: { rounds: 0.5 },
  3: { rounds: 1.5 },
  reaction: { reaction: true },
  free: { reaction: true, rounds: 0 },
  "1 minute": { rounds: 10 },
  "10 minutes": { rounds: 100 },
};

/** @type {Adapter} */
export const pf2e = {
  ...general,
  name: "pf2e",
  paths: {
    hp: "system.attributes.hp.value",
    max_hp: "system.attributes.hp.max",
    temp_hp: "system.attributes.hp.temp",
    defense: "system.attributes.ac.value",
    initiative_bonus: "system.initiative.totalModifier",
  },
  items(actor) {
    const strikes = (actor.system.actions ?? []).filter((/** @type {any} */ { ready, variants }) => ready && variants);
    return [...strikes.map(strikeOf), ...[...actor.items].flatMap(spellOrActionOf)];
  },
  statuses: (actor) => [
    ...actor.statuses,
    ...(actor.conditions?.active ?? []).map((/** @type {any} */ one) => one.slug),
  ],
  takesEffects: false,
  turnMethods: ["startTurn", "endTurn"],
  hidesName: (combatant) => globals.game.pf2e.settings.tokens.nameVisibility && !combatant.playersCanSeeName,
  applyDamage: ({ actor, token }, damage) => actor.applyDamage({ damage, token, final: true }),
  rollDeathSave: (actor) => actor.rollRecovery(),
  onUse(takenOver) {
    wrap(globals.game.pf2e.Check, "roll", async (_checks, use, [, { type, actor, item } = /** @type {any} */ ({})]) =>
      type === "attack-roll" && item && item.type !== "spell" && takenOver(actor, item.id, use) ? null : use(),
    );
    wrap(spellcasting(), "cast", async (_entry, use, [spell]) =>
      takenOver(spell.actor, spell.id, use) ? undefined : use(),
    );
  },
  methods: () => [
    ["Actors apply damage", globals.CONFIG.Actor.documentClass.prototype, "applyDamage"],
    ["Checks are rolled in one place", globals.game.pf2e.Check, "roll"],
    ["Spells are cast by their entry", spellcasting(), "cast"],
  ],
};

const spellcasting = () => globals.CONFIG.PF2E?.Item.documentClasses.spellcastingEntry.prototype;

/** @param {any} strike @returns {Item} */
const strikeOf = ({ item, label, variants }) => ({
  key: item.id,
  name: label,
  kind: "weapon",
  targets: "one",
  attack: true,
  use: () => variants[0].roll({}),
});

/** @param {any} item @returns {Item[]} */
function spellOrActionOf(item) {
  const { id: key, name, system, actionCost } = item;
  if (item.type === "spell" && item.spellcasting && !item.isRitual) {
    const use = () => item.spellcasting.cast(item);
    return [{ key, name, kind: "spell", targets: "many", use, ...TIMES[system.time.value] }];
  }
  if (!["action", "feat"].includes(item.type) || !actionCost) return [];
  const time = TIMES[actionCost.type === "action" ? actionCost.value : actionCost.type];
  return [{ key, name, kind: "other", targets: "many", use: () => item.toMessage(), ...time }];
}
