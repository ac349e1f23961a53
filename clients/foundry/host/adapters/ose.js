/** Old-School Essentials. */

import { globals, wrap } from "../globals.js";
import { general, isPlainDice } from "./general.js";

/** @import { Adapter, Item } from "./index.js" */

/** Upcount's name for each of the game system's saves. */
const SAVES = { death: "death", wand: "wands", paralysis: "paralysis", breath: "breath", spell: "spells" };
const SLOW_WEAPON_ROUNDS = 4 / 3;
/** The THAC0 of an attack bonus of 0. */
const BASE_THAC0 = 19;

/** @type {Adapter} */
export const ose = {
  ...general,
  name: "ose",
  game: "old-school",
  paths: {
    hp: "system.hp.value",
    max_hp: "system.hp.max",
    class: "system.details.class",
    defense: "system.aac.value",
    ac: "system.ac.value",
    thac0: "system.thac0.value",
    attack_bonus: "system.thac0.bba",
    hd: "system.hp.hd",
    initiative_bonus: "system.init",
    dex_bonus: "system.scores.dex.mod",
    int_bonus: "system.scores.int.mod",
  },
  items(actor) {
    const items = [...actor.items];
    const weapons = items.filter(({ type }) => type === "weapon");
    weapons.sort((a, b) => Number(!a.system.equipped) - Number(!b.system.equipped));
    const others = items.filter(({ type, system }) =>
      type === "spell" ? system.memorized || system.cast : type === "ability" && (system.roll || system.save),
    );
    return [...weapons.map((item) => weaponOf(actor, item)), ...others.map(otherOf)];
  },
  defenses({ type, system: { saves, details } }) {
    const known = Object.entries(SAVES).filter(([own]) => saves?.[own]?.value);
    return {
      saves: Object.fromEntries(known.map(([own, name]) => [name, saves[own].value])),
      morale: (type === "monster" && Number(details?.morale)) || undefined,
    };
  },
  initiativeMethods: [...general.initiativeMethods, "smartRerollInitiative"],
  applyDamage: ({ actor }, amount) => actor.applyDamage(amount),
  onUse(takenOver) {
    for (const method of ["rollWeapon", "spendSpell"]) {
      wrap(
        globals.CONFIG.Item.documentClass.prototype,
        method,
        (item, use) => takenOver(item.actor, item.id, use) || use(),
      );
    }
  },
  methods() {
    const [actors, items] = [globals.CONFIG.Actor, globals.CONFIG.Item].map(({ documentClass }) => documentClass.prototype);
    return [
      ["Actors apply damage", actors, "applyDamage"],
      ["Items roll", items, "roll"],
      ["Weapons roll", items, "rollWeapon"],
      ["Spells are spent", items, "spendSpell"],
    ];
  },
};

/** @param {any} item @returns {Item} */
const otherOf = (item) => ({
  key: item.id,
  name: item.name,
  kind: item.type === "spell" ? "spell" : "other",
  targets: "many",
  use: () => item.roll(),
});

/** @param {any} actor @param {any} item @returns {Item} */
function weaponOf({ type, system: { thac0, scores, config } }, item) {
  const { damage, missile, melee, slow, save } = item.system;
  const ranged = Boolean(missile && !melee);
  const [score, tweak] = ranged ? [scores?.dex, thac0?.mod?.missile] : [scores?.str, thac0?.mod?.melee];
  const skill = type === "character" ? (score?.mod ?? 0) + (tweak ?? 0) : 0;
  const magic = item.system.bonus ?? 0;
  const toHitOnly = config?.ignoreBonusDamage || globals.game.settings.get("ose", "ignoreAttackBonusOnDamageRoll");
  const added = (toHitOnly ? 0 : magic) + (ranged ? 0 : skill);
  const figures = {
    attack: { bonus: BASE_THAC0 - (thac0?.value ?? BASE_THAC0) + skill + magic, ...(ranged && { ranged }) },
    damage: [`${damage}${added > 0 ? "+" : ""}${added || ""}`],
  };
  return {
    ...otherOf(item),
    kind: "weapon",
    targets: "one",
    attack: true,
    rounds: slow ? SLOW_WEAPON_ROUNDS : undefined,
    figures: isPlainDice(damage) && !save ? figures : undefined,
  };
}
