/** What stands beside a combatant's abilities: resources, saves, defenses and notes, with their dice a tap away. */

import { abilityText } from "../sheets/stat-block.js";
import { h } from "../ui/dom.js";
import { form } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { section } from "../ui/shell.js";
import { listed, phrase } from "../ui/words.js";
import { chip } from "./buttons.js";
import { savesPart } from "./saves.js";

/**
 * @import { Combatant, Sheet } from "../../js/types.js"
 * @import { Entries } from "../ui/forms.js"
 * @import { Desk } from "./desk.js"
 */

/** Dice in a GM's own notes, such as `2d6 + 3`. */
const WRITTEN_DICE = /\b(\d*d\d+(?:\s?[+-]\s?\d+\b(?!d))?)\b/;
const MOST_PIPS = 6;

/** @param {Desk} desk @param {Combatant} one */
export function statBlock(desk, one) {
  const { sheet } = one;
  const described = (sheet?.abilities ?? []).filter(({ text }) => text);
  const passage = (/** @type {string} */ text, /** @type {string} */ label) => withRollableDice(desk, text, label);
  return h(
    "div.stats",
    {},
    desk.live.isGm && [resources(desk, one), savesPart(desk)],
    sheet && defenses(sheet),
    sheet?.notes && section("Notes", null, h("p.passage", {}, passage(sheet.notes, one.name))),
    described.map(({ name, text }) => h("p.passage", { key: name }, h("b", {}, `${name}. `), passage(text ?? "", `${one.name}: ${name}`))),
    freeRoll(desk),
  );
}

/** Its abilities as they are written, for the times when it can't declare one. @param {Desk} desk @param {Combatant} one */
export function repertoire(desk, { sheet }) {
  const abilities = sheet?.abilities ?? [];
  if (!abilities.length || desk.aiming || desk.offer?.choices.some(({ command }) => command.type === "declare")) return null;
  const lines = abilities.map(ability => h("li", { key: ability.name }, h("b", {}, ability.name), " ", h("span.muted", {}, abilityText(ability))));
  return section("Abilities", null, h("ul.repertoire", {}, lines));
}

/** Each is spent and restored in place. @param {Desk} desk @param {Combatant} one */
export function resources(desk, one) {
  const line = (/** @type {[string, number]} */ [resource, left]) => {
    const most = Math.max(left, one.sheet?.refills?.[resource]?.to ?? 0);
    const pips = most <= MOST_PIPS && Array.from({ length: most }, (_, place) => h("i", { classes: { on: place < left } }));
    const adjust = (/** @type {number} */ by, /** @type {string} */ verb) =>
      desk.control("adjust") &&
      chip(desk, by < 0 ? "−" : "+", () => desk.send({ type: "adjust", actor: one.id, resource, by }), {
        "aria-label": `${verb} one ${resource}`,
        disabled: left + by < 0,
      });
    return h(
      "li.resource",
      { key: resource },
      h("span", {}, phrase(resource), " ", h("span.tally", { "aria-hidden": true }, pips)),
      adjust(-1, "Spend"),
      h("b", {}, left),
      adjust(1, "Restore"),
    );
  };
  const all = Object.entries(one.resources);
  return all.length > 0 && h("ul.resources", { "aria-label": "Resources" }, all.map(line));
}

/** @param {Sheet} sheet */
function defenses(sheet) {
  const { regeneration, armor, morale } = sheet;
  const names = (/** @type {readonly string[] | undefined} */ items) => listed(items ?? []);
  const unless = regeneration?.unless?.length ? `, stopped by ${names(regeneration.unless)}` : "";
  const facts = Object.entries({
    Armor: armor,
    Resists: names(sheet.resists),
    Vulnerable: names(sheet.vulnerable),
    Immune: names(sheet.immune),
    "Hit only by": names(sheet.hit_only_by),
    "Save advantage": names(sheet.save_advantage),
    Regenerates: regeneration && `${regeneration.amount}${unless}`,
    Morale: morale,
  }).filter(([, value]) => value);
  return facts.length > 0 && h("ul.facts", {}, facts.map(([label, value]) => h("li", { key: label }, h("b", {}, `${label} `), value)));
}

/** @param {Desk} desk @param {string} text @param {string} label */
function withRollableDice(desk, text, label) {
  return text.split(WRITTEN_DICE).map((part, index) => {
    const isDice = index % 2 === 1;
    return isDice ? chip(desk, part, () => roll(desk, part, label), { "aria-label": `Roll ${part}` }) : part;
  });
}

/** @param {Desk} desk @param {string} formula @param {string} [label] */
async function roll(desk, formula, label) {
  const command = { type: "roll", formula, label: label?.slice(0, 200), secret: desk.live.isGm && desk.rollsInSecret };
  return desk.withDice(formula, [command], [{ purpose: "roll", dice: formula, label: "Roll" }], step => desk.sendAndClose(step));
}

/** @param {Desk} desk */
function freeRoll(desk) {
  const send = async (/** @type {Entries} */ entries) => {
    if (await roll(desk, entries.text("formula") ?? "1d20")) entries.finish();
  };
  const secret = h(
    "button.toggle",
    { "aria-pressed": desk.rollsInSecret, "aria-label": "Roll in secret", title: "Roll in secret", onclick: () => (desk.rollsInSecret = !desk.rollsInSecret) },
    icon("hidden"),
  );
  return form(
    "form.chips.free-roll",
    { send },
    h("input", { key: desk.fieldKey, name: "formula", placeholder: "1d20", maxlength: 200, "aria-label": "Dice to roll", onfocus: () => desk.keepActor() }),
    h("button", { type: "submit" }, "Roll"),
    desk.live.isGm && secret,
  );
}
