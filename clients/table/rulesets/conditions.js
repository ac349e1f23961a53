/** The form for what a condition does. */

import { entryRow, newEntryField } from "../ui/bound.js";
import { h } from "../ui/dom.js";
import { phrase } from "../ui/words.js";

/** @import { Bound } from "../ui/bound.js" */

/** @type {[string | undefined, string][]} */
const EDGES = [
  [undefined, "As usual"],
  ["advantage", "Advantage"],
  ["disadvantage", "Disadvantage"],
];

/** The conditions that a GM adds to a game, by name. @param {Bound} conditions */
export function ownConditions(conditions) {
  const row = (/** @type {string} */ name) =>
    entryRow(
      name,
      phrase(name),
      () => conditions.at(name).write(undefined),
      h("strong.full", {}, phrase(name)),
      effectFields(conditions.at(name).keptWhenEmpty()),
    );
  const add = (/** @type {string} */ typed) => {
    const condition = conditions.at(typed.toLowerCase());
    return condition.read() ?? condition.write({});
  };
  return [Object.keys(conditions.read() ?? {}).map(row), newEntryField("Name of a new condition", add)];
}

/** @param {Bound} condition */
export function effectFields(condition) {
  return [
    condition.at("attacks").choice("Its attacks", EDGES),
    condition.at("attacked").choice("Attacks at it", EDGES),
    condition.at("attack_bonus").dice("Its attacks ±", { placeholder: "e.g. 1d4" }),
    condition.at("save_bonus").dice("Its saves ±", { placeholder: "e.g. -2" }),
    condition.at("modifiers").at("defense").number("Defense ±"),
    condition.at("ongoing").dice("Damage a round", { placeholder: "e.g. 1d4 fire" }),
    condition.at("fails_saves").names("Fails saves of", { placeholder: "e.g. str, dex" }),
    h(
      "div.checkboxes.full",
      {},
      condition.at("incapacitates").flag("Can't act"),
      condition.at("ends_on_damage").flag("Ends on damage"),
      condition.at("melee_hits_critical").flag("Melee hits at it are critical"),
    ),
  ];
}
