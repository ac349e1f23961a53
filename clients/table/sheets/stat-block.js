/** A sheet, to be read rather than edited. */

import { isTree } from "../rulesets/merge-patch.js";
import { h } from "../ui/dom.js";
import { counted, phrase, signed } from "../ui/words.js";

/**
 * @import { Catalog } from "../catalog.js"
 * @import { Row } from "./context.js"
 */

const SHOWN_APART = new Set(["name", "side", "abilities", "notes", "refills", "hidden", "open_stats"]);

/** @param {Catalog} catalog @param {Row} sheet */
export function statBlock(catalog, sheet) {
  const labels = new Map(catalog.systems.flatMap(({ fields }) => fields).map(({ name, label }) => [name, label]));
  const figures = [...labels]
    .filter(([name]) => !SHOWN_APART.has(name))
    .map(([name, label]) => [label, name === "resources" ? resourcesText(sheet) : valueText(sheet[name])])
    .filter(([, text]) => text);
  const ability = (/** @type {Row} */ each) =>
    h("li", {}, h("strong", {}, each.name), " ", abilityText(each), each.text && h("p.muted.small", {}, each.text));
  return h(
    "div.stat-block",
    {},
    h(
      "p.stat-figures",
      {},
      figures.map(([label, text]) => h("span", {}, h("span.muted", {}, label), " ", h("b", {}, text), " ")),
    ),
    sheet.abilities?.length > 0 && h("ul", {}, sheet.abilities.map(ability)),
    sheet.notes && h("p.muted.small.notes", {}, sheet.notes),
  );
}

/** @param {unknown} value @returns {string} */
function valueText(value) {
  if (Array.isArray(value)) return value.map(item => item.name ?? item).join(", ");
  if (isTree(value))
    return Object.entries(value)
      .map(([key, part]) => `${key} ${valueText(part)}`)
      .join(", ");
  return value === true ? "yes" : String(value === false ? "" : (value ?? ""));
}

/** "slot 1: 2/4, willpower: 5". @param {Row} sheet */
export function resourcesText({ resources = {}, refills = {} }) {
  return Object.entries(resources)
    .map(([name, left]) => `${name}: ${left}${refills[name] ? `/${refills[name].to}` : ""}`)
    .join(", ");
}

/** "+5 to hit · 1d8+3 piercing · con save DC 11 or 2d8 poison, half on a success". @param {Row} ability */
export function abilityText({
  routine,
  attack,
  damage = [],
  heal,
  temp_hp: temporary,
  conditions = [],
  save,
  targets,
  uses = {},
  ...rest
}) {
  const toHit = attack && [attack.ranged && "ranged", attack.bonus == null ? "attack" : `${signed(attack.bonus)} to hit`];
  const parts = [
    routine?.join(", "),
    toHit && toHit.filter(Boolean).join(" "),
    effectsText(damage, conditions),
    heal && `heals ${heal}`,
    temporary && `${temporary} temporary hp`,
    save && saveText(save),
    targets === "many" && "many targets",
    rest.reaction && "reaction",
    rest.concentration && "concentration",
    ...Object.keys(uses).map(name => `uses ${name}`),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Row} save */
function saveText({ stat = "", dc, damage = [], conditions = [], half, defeats }) {
  const failure = defeats ? "falls" : effectsText(damage, conditions);
  return `${phrase(stat)} save${dc ? ` DC ${dc}` : ""}${failure && ` or ${failure}`}${half ? ", half on a success" : ""}`;
}

/** @param {readonly unknown[]} damage @param {readonly Row[]} conditions */
function effectsText(damage, conditions) {
  const length = (/** @type {Row} */ { rounds }) => (typeof rounds === "number" ? counted(rounds, "round") : `${rounds} rounds`);
  const named = conditions.filter(({ name }) => name).map(each => (each.rounds ? `${each.name} for ${length(each)}` : each.name));
  return [damage.join(" + "), ...named].filter(Boolean).join(" and ");
}

/** The few figures that tell sheets apart in a list. @param {Row} sheet */
export function summaryText({ class: calling, hp, max_hp: most, hp_roll: dice, defense, ac, weapons, abilities, hidden }) {
  const points = hp == null ? (most ?? dice) : `${hp}${most && most !== hp ? `/${most}` : ""}`;
  const armor = defense == null ? ac != null && `AC ${ac}` : `defense ${defense}`;
  // A weapon that the service hasn't read yet is still text.
  const names = [weapons ?? [], abilities ?? []].flat().map(each => (typeof each === "string" ? each : each.name));
  const does = names.length > 4 ? `${names.slice(0, 3).join(", ")} and ${names.length - 3} more` : names.join(", ");
  return [calling, points != null && `${points} hp`, armor, does, hidden && "hidden"].filter(Boolean).join(" · ");
}
