/** D&D Fifth Edition. Each of an item's activities is a thing to declare. */

import { globals } from "../globals.js";
import { general, isPlainDice } from "./general.js";

/** @import { Adapter, Item } from "./index.js" */

/** The activation types that belong in a fight. @type {Record<string, (amount: number) => Partial<Item>>} */
const ACTIVATIONS = {
  action: () => ({}),
  bonus: () => ({ rounds: 0.5 }),
  minute: (minutes) => ({ rounds: 10 * minutes }),
  reaction: () => ({ reaction: true }),
  legendary: () => ({ reaction: true, rounds: 0 }),
  mythic: () => ({ reaction: true, rounds: 0 }),
  lair: () => ({ reaction: true, rounds: 0 }),
};

/** @type {Adapter} */
export const dnd5e = {
  ...general,
  name: "dnd5e",
  game: "5e",
  paths: {
    hp: "system.attributes.hp.value",
    max_hp: "system.attributes.hp.effectiveMax",
    temp_hp: "system.attributes.hp.temp",
    class: "classes",
    defense: "system.attributes.ac.value",
    hd: "system.attributes.hd.max",
    initiative_bonus: "system.attributes.init.total",
    dex_bonus: "system.abilities.dex.mod",
    int_bonus: "system.abilities.int.mod",
  },
  items(actor) {
    const rank = (/** @type {any} */ { type, system }) => (type === "weapon" ? Number(!system.equipped) : 2);
    const items = [...actor.items].filter(isReady).sort((a, b) => rank(a) - rank(b));
    return items.flatMap((item) => {
      // A spell that an item casts is among the actor's items too.
      const activities = [...(item.system.activities ?? [])].filter(
        ({ canUse, type, activation }) => canUse && type !== "cast" && activation.type in ACTIVATIONS,
      );
      return activities.map((one) => itemOf(one, activities.length > 1 ? `${item.name}: ${one.name}` : item.name));
    });
  },
  defenses({ system: { traits = {}, abilities = {} } }) {
    const listed = (/** @type {string} */ trait) => [...(traits[trait]?.value ?? [])];
    const stats = ["str", "dex", "con", "int", "wis", "cha"].filter((stat) => abilities[stat]?.save?.value);
    const saves = Object.fromEntries(stats.map((stat) => [stat, abilities[stat].save.value]));
    return { resists: listed("dr"), vulnerable: listed("dv"), immune: [...listed("di"), ...listed("ci")], saves };
  },
  // Given a bare number, it spends temporary hit points and doesn't apply resistances again.
  applyDamage: ({ actor }, amount) => actor.applyDamage(amount),
  rollDeathSave: (actor) =>
    actor.statuses.has("stable") || actor.system.attributes.death?.failure >= 3 || actor.rollDeathSave(),
  onUse(takenOver) {
    globals.Hooks.on("dnd5e.preUseActivity", (activity) => {
      // The hook is given a copy.
      const { actor } = activity;
      const use = () =>
        dnd5e
          .items(actor)
          .find(({ key }) => key === keyOf(activity))
          ?.use();
      return !takenOver(actor, keyOf(activity), use);
    });
  },
  methods() {
    const actors = globals.CONFIG.Actor.documentClass.prototype;
    return [
      ["Actors apply damage", actors, "applyDamage"],
      ["Actors roll death saves", actors, "rollDeathSave"],
    ];
  },
};

/** A spell that an item or a monster's feature casts needs no preparing. @param {any} item */
function isReady({ system: { linkedActivity, level, canPrepare, prepared } }) {
  return linkedActivity ? linkedActivity.canUse : !(level > 0 && canPrepare && !prepared);
}

/** @param {any} activity */
const keyOf = ({ item, id }) => `${item.id}-${id}`;

/** @param {any} activity @param {string} name @returns {Item} */
function itemOf(activity, name) {
  const { item, type, activation, target, consumption, uses } = activity;
  // The game system keeps slots and uses, so it rolls whatever spends them.
  const atWill = !activity.requiresSpellSlot && !consumption?.targets?.length && !uses?.max;
  const single = type === "attack" || (!target?.template?.type && Number(target?.affects?.count) === 1);
  const self = !single && !target?.template?.type && target?.affects?.type === "self";
  return {
    key: keyOf(activity),
    name,
    kind: item.type === "spell" ? "spell" : type === "attack" ? "weapon" : "other",
    targets: single ? "one" : self ? "self" : "many",
    attack: type === "attack" && atWill,
    figures: atWill ? figuresOf(activity) : undefined,
    use: () => activity.use(),
    ...ACTIVATIONS[activation.type](activation.value || 1),
  };
}

/** @param {any} activity @returns {Item["figures"]} */
function figuresOf({ type, labels, attack, save, damage: rule, effects }) {
  /** @type {{formula: string, damageType: string | null}[]} */
  const parts = labels.damage ?? [];
  if (!parts.length || effects?.length || !parts.every(({ formula }) => isPlainDice(formula))) return undefined;
  const damage = parts.map(({ formula, damageType }) => `${formula.replaceAll(" ", "")} ${damageType ?? ""}`.trim());
  const bonus = Number(labels.modifier);
  if (type === "attack" && Number.isInteger(bonus)) {
    return { attack: { bonus, ...(attack?.type?.value === "ranged" && { ranged: true }) }, damage };
  }
  const [stat] = save?.ability ?? [];
  if (type !== "save" || !stat || !save.dc.value || !["half", "none"].includes(rule.onSave)) return undefined;
  return { save: { stat, dc: save.dc.value, damage, ...(rule.onSave === "half" && { half: true }) } };
}
