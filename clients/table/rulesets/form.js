/** The form for a ruleset, in setup and as a campaign's house rules. */

import { Bound, entryRow, newEntryField } from "../ui/bound.js";
import { h } from "../ui/dom.js";
import { phrase } from "../ui/words.js";
import { ownConditions } from "./conditions.js";

/**
 * @import { Child } from "../ui/dom.js"
 * @import { HouseRules } from "./house-rules.js"
 * @import { Tree } from "./merge-patch.js"
 */

/** @type {[string | undefined, string][]} */
export const KINDS = [
  [undefined, "Other"],
  ["weapon", "Weapon"],
  ["spell", "Spell"],
  ["move", "Move"],
];

/** @param {HouseRules} house @param {() => unknown} onChange */
export function rulesForm(house, onChange) {
  const rules = Bound.to(house.rules, onChange);
  const { plain } = house;
  const folded = (/** @type {string} */ title, /** @type {Child} */ body) =>
    h("details", { key: title }, h("summary", {}, title), h("div.stack", { key: house.revision }, body));
  return [
    choices(house, onChange),
    h(
      "div.folds",
      {},
      plain.actions && folded("Adjust action costs", costs(rules, plain)),
      plain.actions && folded("Your own actions", ownActions(rules.at("actions").keptWhenEmpty(), plain.actions)),
      plain.weapons && folded("The ruleset's weapons", weapons(rules.at("weapons").keptWhenEmpty(), plain.weapons)),
      folded("Your own conditions", ownConditions(Bound.to(house.game, onChange).at("conditions"))),
      folded("Other numbers", otherNumbers(rules, plain)),
    ),
  ];
}

/** What players may do, in a fight or in a campaign. @param {Bound} settings */
export function playerOptions(settings) {
  return h(
    "div",
    {},
    settings.at("table_dice").flag("Players may type in their own dice", () => "everyone"),
    settings.at("player_upkeep").flag("Players keep up their own hit points, resources and conditions"),
  );
}

/** @param {HouseRules} house @param {() => unknown} onChange */
function choices(house, onChange) {
  const { systems, games, presets } = house.catalog;
  /** @param {{ type?: string, name: string, label: string, description?: string, checked: boolean, pick: () => void }} option */
  const tile = ({ type = "radio", name, label, description, checked, pick }) => {
    const onchange = () => {
      pick();
      return onChange();
    };
    return h(
      "label.preset",
      { key: label },
      h("input", { type, name, checked, onchange }),
      h("span", {}, h("strong", {}, label), " ", h("span.muted.small", {}, description)),
    );
  };
  const group = (/** @type {string} */ title, /** @type {Child[]} */ tiles) =>
    tiles.length > 0 && h("fieldset", { key: title }, h("legend.muted.small", {}, title), h("div.presets", {}, tiles));
  const gameTile = (/** @type {string | undefined} */ name, /** @type {string} */ description) =>
    tile({
      name: "game",
      label: name ? phrase(name) : "No game",
      description,
      checked: name === house.gameDescription?.name,
      pick: () => house.setGame(name),
    });
  const systemTiles = systems.map(system =>
    tile({
      name: "system",
      label: system.label,
      description: presets.find(preset => preset.system === system.name)?.description,
      checked: system === house.system,
      pick: () => house.setSystem(system),
    }),
  );
  const switches = house.switches.map(option =>
    tile({ ...option, type: "checkbox", description: option.help, checked: house.isOn(option), pick: () => house.toggle(option) }),
  );
  return [
    group("System: when things happen", systemTiles),
    group("Switches", switches),
    group("Game: what happens", [
      gameTile(undefined, "Hits and damage alone. The table rules on the rest."),
      ...games.map(({ name, description }) => gameTile(name, description)),
    ]),
  ];
}

/** A field that goes back to the preset's figure when it is emptied. @param {Bound} place @param {string} label @param {unknown} usual */
function figure(place, label, usual) {
  return place.resettingTo(usual).dice(label, { placeholder: usual });
}

/** @param {Bound} rules @param {Tree} plain */
function costs(rules, plain) {
  const actions = Object.keys(plain.actions)
    .filter(name => rules.at("actions").at(name).read())
    .map(name => figure(rules.at("actions").at(name).at("cost"), phrase(name), plain.actions[name].cost));
  const modes = Object.entries(plain.weapons ?? {}).flatMap(([weapon, { modes: usual }]) =>
    Object.keys(usual).flatMap(name => {
      const mode = rules.at("weapons").at(weapon).at("modes").at(name);
      const hasCost = mode.read() && (usual[name].cost ?? mode.read().cost) != null;
      return hasCost ? mode.at("cost").dice(phrase(`${weapon} ${name}`), { placeholder: "as Attack" }) : [];
    }),
  );
  return [
    h("p.muted.small", {}, "In ticks, or as dice such as 1d6+2."),
    h("div.fields", {}, actions),
    modes.length > 0 && h("p.muted.small", {}, "These ways to attack have a cost of their own, in place of Attack's."),
    h("div.fields", {}, modes),
  ];
}

/** Adds an entry to a map by its name, unless it has one. @param {Bound} map @param {(name: string) => object} blank */
function adding(map, blank) {
  return (/** @type {string} */ typed) => {
    const name = typed.toLowerCase().replace(/[\s-]+/g, "_");
    return map.at(name).read() ?? map.at(name).write(blank(name));
  };
}

/** @param {Bound} actions @param {Tree} usual */
function ownActions(actions, usual) {
  const row = (/** @type {string} */ name) => {
    const action = actions.at(name).keptWhenEmpty();
    return entryRow(
      name,
      phrase(name),
      () => actions.at(name).write(undefined),
      h("strong.full", {}, phrase(name)),
      action.at("cost").dice("Cost", { required: true }),
      action.at("kind").choice("Kind", KINDS),
      action.at("to_hit").number("To hit ±"),
      action.at("defense").number("Defense ±"),
      h("div.checkboxes.full", {}, action.at("interruptible").flag("Can be disrupted"), action.at("provokes").flag("Provokes")),
    );
  };
  return [
    Object.keys(actions.read() ?? {})
      .filter(name => !(name in usual))
      .map(row),
    newEntryField(
      "Name of a new action",
      adding(actions, () => ({ cost: 5 })),
    ),
  ];
}

/** @param {Bound} all @param {Tree} usual */
function weapons(all, usual) {
  const row = (/** @type {string} */ name) => {
    const weapon = all.at(name);
    const modes = Object.keys(weapon.at("modes").read() ?? {});
    const modeFields = (/** @type {string} */ modeName) => {
      const mode = weapon.at("modes").at(modeName);
      return [
        modes.length > 1 && h("span.muted.small.full", {}, phrase(modeName)),
        mode.at("damage").dice("Damage"),
        mode.at("type").text("Type"),
        mode.at("reach").number("Reach", { min: 0 }),
        mode.at("ap").number("Armor piercing", { min: 0 }),
      ];
    };
    return entryRow(
      name,
      phrase(name),
      name in usual ? null : () => weapon.write(undefined),
      h("strong.full", {}, phrase(name)),
      weapon.at("speed").number("Cost ±"),
      weapon.at("ranged").flag("Ranged"),
      modes.map(modeFields),
    );
  };
  const blank = (/** @type {string} */ name) => ({ name, modes: { strike: { name: "strike", damage: "1d6", reach: 3 } } });
  return [Object.keys(all.read() ?? {}).map(row), newEntryField("Name of a new weapon", adding(all, blank))];
}

/** @param {Bound} rules @param {Tree} plain */
function otherNumbers(rules, plain) {
  const keys = Object.keys(plain).filter(key => typeof plain[key] === "number" || key.endsWith("_roll"));
  return h(
    "div.fields.roomy-fields",
    {},
    keys.map(key => figure(rules.at(key), phrase(key), plain[key])),
  );
}
