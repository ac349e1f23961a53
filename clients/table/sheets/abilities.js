/** The form for a sheet's abilities, in the order in which one lands: the attack, its own effects, the save. */

import { effectFields } from "../rulesets/conditions.js";
import { KINDS } from "../rulesets/form.js";
import { addButton, entryRow, helped, newEntryField } from "../ui/bound.js";
import { h } from "../ui/dom.js";
import { datalist } from "../ui/forms.js";
import { attempt } from "../ui/toast.js";
import { phrase } from "../ui/words.js";
import { addResource } from "./resources.js";
import { abilityText } from "./stat-block.js";

/**
 * @import { Bound } from "../ui/bound.js"
 * @import { Child } from "../ui/dom.js"
 * @import { Row, SheetContext } from "./context.js"
 * @import { SpellSearch } from "./spell-search.js"
 */

/** @type {[string | undefined, string][]} */
const TARGETS = [
  [undefined, "One"],
  ["many", "Many"],
  ["self", "Itself"],
];
/** @type {[label: string, blank: () => Row][]} */
const TEMPLATES = [
  ["Attack", () => ({ attack: {} })],
  ["Spell", () => ({ kind: "spell" })],
  ["Routine", () => ({ name: "Multiattack", routine: [] })],
  ["Other", () => ({})],
];

/** Those that were just added, which open by themselves. @type {WeakSet<object>} */
const fresh = new WeakSet();
/** Those that are shown as routines, even while their list of strikes is empty. @type {WeakSet<object>} */
const routines = new WeakSet();

/** @param {SheetContext} context @param {Bound} sheet @param {SpellSearch} spells */
export function abilitiesEditor(context, sheet, spells) {
  const { library } = context;
  const abilities = sheet.at("abilities");
  const add = (/** @type {Row} */ ability) => {
    fresh.add(ability);
    if (ability.routine) routines.add(ability);
    abilities.push(ability);
  };
  const give = (/** @type {Row} */ ability) => {
    abilities.push(ability);
    for (const [name, amount] of Object.entries(ability.uses ?? {})) addResource(sheet, name, amount);
  };
  const card = (/** @type {Bound} */ ability, /** @type {() => unknown} */ remove) => {
    const value = ability.read();
    return h(
      "details.ability",
      { key: ability.path, open: fresh.has(value) },
      h("summary", {}, h("strong", {}, value.name ?? "A new ability"), " ", h("span.muted.small", {}, abilityText(value))),
      h(
        "div.stack",
        {},
        abilityFields(context, ability, sheet),
        h(
          "div.chips",
          {},
          library && h("button", { onclick: () => attempt(() => library.keepAbility(value)) }, "Save to your abilities"),
          h("button.danger", { onclick: remove }, "Remove this ability"),
        ),
      ),
    );
  };
  return [
    abilities.each(card),
    h(
      "div.chips",
      {},
      TEMPLATES.map(([label, blank]) => addButton(label, () => add(blank()))),
    ),
    spells.view(abilities.read()?.map((/** @type {Row} */ { name }) => name) ?? [], give),
    suggestions(context),
  ];
}

/** The lists that the fields of `abilityFields` suggest from. @param {SheetContext} context */
export function suggestions({ game, house }) {
  const games = game ? [game] : house.catalog.games;
  return [
    datalist("save-stats", games.flatMap(({ saves }) => saves)),
    datalist("conditions", game?.conditions.map(({ name }) => name) ?? []),
  ];
}

/**
 * @param {SheetContext} context
 * @param {Bound} ability
 * @param {Bound} [sheet] Whose it is, unless it stands alone in a library.
 */
export function abilityFields(context, ability, sheet) {
  const value = ability.read();
  if (value.routine?.length) routines.add(value);
  const timed = context.house.system.unit === "tick";
  const mounted = (/** @type {HTMLElement} */ input) => fresh.has(value) && input.focus();
  const name = ability.at("name").text("Name of the ability", { required: true, wide: true, mounted });
  const cost = timed && ability.at("cost").dice("Cost in ticks", { placeholder: "usual" });
  const text = ability.at("text").longText("Text for the desk");
  if (routines.has(value)) return [h("div.fields", {}, name, cost, strikes(ability.at("routine"), sheet), text)];

  const [attack, save] = [ability.at("attack"), ability.at("save")];
  return [
    h(
      "div.fields",
      {},
      name,
      ability.at("kind").choice("Kind", [[undefined, attack.read() ? "Weapon" : "Other"], ...KINDS.slice(1)]),
      !attack.read() && ability.at("targets").choice("Targets", TARGETS),
      cost,
    ),
    h(
      "div.checkboxes",
      {},
      attack.flag("Rolls to hit", () => {
        ability.at("targets").write(undefined);
        return {};
      }),
      save.flag("Allows a save", () => ({ stat: context.game?.saves[0] })),
      ability.at("reaction").flag("Is a reaction"),
      ability.at("concentration").flag("Needs concentration"),
    ),
    attack.read() &&
      part(
        "The attack",
        attack.keptWhenEmpty().at("bonus").number("To hit", { placeholder: "the sheet's" }),
        timed && ability.at("reach").number("Reach", { min: 0 }),
        ability.at("tags").names("Tags", { placeholder: "e.g. magic, silver" }),
        attack.keptWhenEmpty().at("ranged").flag("Ranged"),
      ),
    part(
      attack.read() ? "On a hit" : "When it lands",
      ability.at("damage").names("Damage dealt", { wide: true, placeholder: "e.g. 2d6+4 slashing, 1d6 fire" }),
      ability.at("heal").dice("Heals", { placeholder: "e.g. 1d8+3" }),
      ability.at("temp_hp").dice("Gives temporary HP"),
      conditions(ability.at("conditions"), false),
    ),
    save.read() && saveFields(save.keptWhenEmpty()),
    uses(ability.at("uses"), sheet),
    h("div.fields", {}, text),
  ];
}

/** @param {string} title @param {...Child} fields */
function part(title, ...fields) {
  return h("fieldset", { key: title }, h("legend.eyebrow", {}, title), h("div.fields", {}, ...fields));
}

/** @param {Bound} routine @param {Bound} [sheet] */
function strikes(routine, sheet) {
  /** @type {Row[]} */
  const others = sheet?.at("abilities").read() ?? [];
  const names = others.filter(other => other.name && !routines.has(other)).map(({ name }) => name);
  const help = `Its other abilities by name, in order${names.length ? `: any of ${names.join(", ")}` : ""}`;
  return helped(routine.names("Strikes", { required: true, placeholder: "e.g. claw, claw, bite" }), help, true);
}

/** @param {Bound} save */
function saveFields(save) {
  return [
    part(
      "The save",
      save.at("stat").text("Save with", { required: true, list: "save-stats" }),
      save.at("dc").number("DC", { placeholder: "its own number" }),
      save.at("bonus").number("Roll ±"),
    ),
    part(
      "On a failed save",
      save.at("damage").names("Damage on a failure", { wide: true, placeholder: "e.g. 8d6 fire" }),
      h("div.checkboxes.full", {}, save.at("half").flag("A success takes half"), save.at("defeats").flag("It falls outright")),
      conditions(save.at("conditions"), true),
    ),
  ];
}

/** @param {Bound} list @param {boolean} saved Whether a save was failed to get them. */
function conditions(list, saved) {
  const row = (/** @type {Bound} */ condition, /** @type {() => unknown} */ remove) =>
    entryRow(
      condition.path,
      phrase(condition.read().name ?? "the condition"),
      remove,
      condition.at("name").text("Condition", { required: true, list: "conditions" }),
      condition.at("rounds").dice("For rounds", { placeholder: "no end" }),
      (saved || condition.read().repeat_save) &&
        h("div.wide.helped", {}, condition.at("repeat_save").flag("Saves again each round")),
      h("details.full", {}, h("summary.small", {}, "Effects beyond the game's"), h("div.fields", {}, effectFields(condition))),
    );
  return h(
    "div.stack.full",
    {},
    list.each(row),
    h(
      "div.chips",
      {},
      addButton("Condition", () => list.push({})),
    ),
  );
}

/** @param {Bound} spent @param {Bound} [sheet] */
function uses(spent, sheet) {
  const row = (/** @type {string} */ name) => {
    const amount = spent.at(name);
    const kept = amount.resettingTo(1);
    return entryRow(name, `the use of ${name}`, () => amount.write(undefined), kept.number(`Uses ${name}`, { min: 1 }));
  };
  const add = (/** @type {string} */ typed) => {
    const name = typed.toLowerCase();
    spent.at(name).write(1);
    if (sheet) addResource(sheet, name);
  };
  return h(
    "div.stack",
    {},
    Object.keys(spent.read() ?? {}).map(row),
    helped(
      newEntryField("A resource that it uses up", add),
      "Such as slot 3, or breath. Resources says how many there are, and when they come back.",
    ),
  );
}
