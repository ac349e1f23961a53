/** The pieces that show one combatant, wherever it appears. */

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { listed, phrase, signed } from "../ui/words.js";

/**
 * @import { Action, Combatant, Part, State } from "../../js/types.js"
 * @typedef {object} Status Something that is true of a combatant for now, drawn as a tag.
 * @property {string} name
 * @property {"hidden" | "condition" | "effect" | "fixed" | "spell" | "lost" | "ask"} tone
 * @property {string | null} [note] Shown after the name, such as how long it lasts.
 * @property {string | null} [does]
 */

const SIDE_COLORS = 4;
const HEALTH_SHARE = { unhurt: 1, hurt: 0.7, bloodied: 0.35, down: 0 };

/**
 * @param {State} state
 * @param {string | null | undefined} id
 */
export function find(state, id) {
  return state.combatants.find(combatant => combatant.id === id);
}

/**
 * @param {State} state
 * @param {string | null | undefined} id
 */
export function nameOf(state, id) {
  return find(state, id)?.name ?? "someone";
}

/**
 * Whether its turn in this round is over.
 * @param {State} state
 * @param {Combatant} combatant
 */
export function hasActed({ order, turn }, { id }) {
  const position = order.indexOf(id);
  return position >= 0 && position < order.indexOf(turn ?? "");
}

/** In order of appearance. @param {State} state */
export function sides(state) {
  return [...new Set(state.combatants.map(combatant => combatant.side))];
}

/**
 * The party always has color 0, and the other sides share out the rest.
 * @param {State} state
 * @param {string} side
 */
export function sideColor(state, side) {
  const others = sides(state).filter(other => other !== state.party);
  return side === state.party ? 0 : 1 + (others.indexOf(side) % SIDE_COLORS);
}

/** Hit points where the viewer may see them, and else the word for its health. @param {Combatant} combatant */
export function healthText({ hp, max_hp: max, health, defeated, fate }) {
  if (defeated) return phrase(fate ?? "down");
  if (hp === null) return health === "unhurt" ? "" : phrase(health);
  return max ? `${hp}/${max}` : String(hp);
}

/** From 0 to 1. @param {Combatant} combatant */
export function healthShare({ hp, max_hp: max, health, defeated }) {
  return !defeated && hp !== null && max ? hp / max : HEALTH_SHARE[health];
}

/** @param {Combatant} combatant */
export function healthBar(combatant) {
  const { health, temp_hp: temporary } = combatant;
  return h(
    "span.health",
    { "data-health": health },
    h("span.meter", { vars: { share: healthShare(combatant) } }),
    h("span.points", {}, healthText(combatant)),
    Boolean(temporary) && h("span.temporary", { title: "Temporary hit points" }, ` +${temporary}`, h("span.unseen", {}, " temporary")),
  );
}

/**
 * "Charge → Skeleton 2".
 * @param {State} state
 * @param {Action} action
 */
export function actionText(state, action) {
  return actionsText(state, [action]);
}

/**
 * What a group is doing, in one line: "Attack → Ann and Bo; Move".
 * @param {State} state
 * @param {readonly Action[]} actions
 */
export function actionsText(state, actions) {
  /** @type {Map<string, Set<string>>} */
  const targetsByDeed = new Map();
  for (const action of actions) {
    const { label, name, sneak, strikes_left: strikes, target, targets } = action;
    const extras = [...(action.with ?? []), ...(sneak ? ["sneak"] : []), ...(strikes ? [`${strikes} more`] : [])];
    const deed = [label ?? phrase(name ?? "something secret"), ...extras].join(" + ");
    const aimedAt = target && targets.length < 2 ? [target] : targets;
    targetsByDeed.set(deed, new Set([...(targetsByDeed.get(deed) ?? []), ...aimedAt]));
  }
  const told = [...targetsByDeed].map(([deed, ids]) =>
    ids.size ? `${deed} → ${listed([...ids].map(id => nameOf(state, id)), 2)}` : deed,
  );
  return told.join("; ");
}

/** "attack 5, speed −1". @param {readonly Part[]} parts */
export function breakdownText(parts) {
  const figure = (/** @type {Part} */ { amount, dice }, /** @type {number} */ index) => {
    if (amount === null) return dice;
    return (index ? signed(amount) : amount) + (dice ? ` (${dice})` : "");
  };
  return parts.map((part, index) => `${part.label.replaceAll("_", " ")} ${figure(part, index)}`).join(", ");
}

/** @param {Combatant} combatant @returns {Status[]} */
export function statuses(combatant) {
  const { hidden, conditions, effects = [], concentrating, owed = [], fate, can_get_up: canGetUp, proposal } = combatant;
  const { death_successes: successes, death_failures: failures } = combatant;
  const tally = typeof successes === "number" ? `✓${successes} ✗${failures}` : null;
  /** @type {(Status | false | "" | null | undefined)[]} */
  const all = [
    hidden && { name: "Hidden", tone: "hidden" },
    fate === "dying" && { name: "Death saves", tone: "lost", note: tally },
    combatant.defeated && canGetUp && { name: "May get up", tone: "lost" },
    owed.length > 0 && { name: owed.length > 1 ? `Owes ${owed.length} saves` : "Owes a save", tone: "ask" },
    proposal && { name: `Asks: ${proposal}`, tone: "ask" },
    concentrating && { name: `Concentrating: ${concentrating}`, tone: "spell" },
    ...conditions.map(({ name, left, does }) => /** @type {Status} */ ({ name, tone: "condition", note: left, does })),
    ...effects.map(({ coefficient, amount, fixed }) => /** @type {Status} */ ({
      name: `${coefficient === "ac" ? "AC" : phrase(coefficient)} ${signed(amount)} ${fixed ? "fixed" : "this round"}`,
      tone: fixed ? "fixed" : "effect",
    })),
  ];
  return all.flatMap(status => status || []);
}

/** @param {Status} status */
export function statusTag({ name, tone, note, does }) {
  return h(
    `span.tag.${tone}`,
    { key: name, title: does ?? undefined },
    tone === "hidden" && icon("hidden"),
    name,
    note && h("small", {}, ` ${note}`),
  );
}

/**
 * The figures that this fight's system finds worth showing, where the viewer may know them.
 * @param {State} state
 * @param {Combatant} combatant
 */
export function figuresOf(state, combatant) {
  return (state.figures ?? []).flatMap(({ field, label }) => {
    const value = Reflect.get(combatant, field);
    const isBonus = field.endsWith("_bonus");
    if (typeof value !== "number" || (isBonus && value === 0)) return [];
    return { field, label, value: isBonus ? signed(value) : String(value), why: combatant.why?.[field] };
  });
}

/** A roll's purpose in words: `save:orc` reads "Save, Orc". @param {State} state @param {string} purpose */
export function purposeText(state, purpose) {
  const [what = "", id] = purpose.split(":");
  return phrase(find(state, what)?.name ?? what) + (id ? `, ${find(state, id)?.name ?? id}` : "");
}
