/** Hit points and conditions by hand, for whoever is picked. */

import { openDialog } from "../ui/dialog.js";
import { h, named } from "../ui/dom.js";
import { Entries, field, form, numberField, select, submit } from "../ui/forms.js";
import { listed, phrase, signed } from "../ui/words.js";
import { chip } from "./buttons.js";

/** @import { Desk } from "./desk.js" */

const QUICK_DAMAGE = [1, 2, 3, 4, 5, 6, 8, 10];
const QUICK_CONDITIONS = ["prone", "stunned", "blinded", "held", "poisoned", "asleep", "blessed", "paralyzed"];
const MOST_QUICK_CONDITIONS = 5;

/** @param {Desk} desk */
export function upkeep(desk) {
  return [hitPoints(desk), conditions(desk)];
}

/** @param {Desk} desk */
function targetsOf(desk) {
  return desk.selection.map(({ id }) => id);
}

/** @param {Desk} desk */
function hitPoints(desk) {
  const targets = targetsOf(desk);
  const send = async (/** @type {Entries} */ entries) => {
    const [change, amount] = [entries.text("change"), entries.number("amount")];
    const command =
      change === "heal" || change === "temporary"
        ? { type: "heal", targets, amount, temporary: change === "temporary" }
        : { type: "damage", targets, amount, damage_type: entries.text("damage-type") };
    if (await desk.send(command)) entries.finish();
  };
  const quick = (/** @type {number} */ amount) => {
    const onclick = (/** @type {{ currentTarget: HTMLButtonElement }} */ { currentTarget }) => {
      const entries = new Entries(/** @type {HTMLFormElement} */ (currentTarget.form));
      return desk.send({ type: "damage", targets, amount, damage_type: entries.text("damage-type") });
    };
    return h("button", { "aria-label": `${amount} damage`, "aria-disabled": desk.resting, onclick }, signed(-amount));
  };
  const key = desk.fieldKey;
  const amount = { key, name: "amount", type: "number", inputmode: "numeric", min: 1, required: true, placeholder: "HP" };
  const types = damageTypes(desk).map(name => h("option", { key: name, value: name }, name));
  const change = (/** @type {string} */ value, /** @type {string} */ label) => h("button", { type: "submit", name: "change", value }, label);
  return form(
    "form.chips.hit-points",
    { send, "aria-label": "Hit points" },
    h("input.amount", { ...amount, "aria-label": "Hit points to take or give", onfocus: () => desk.keepActor() }),
    types.length > 0 && h("select", { key, name: "damage-type", "aria-label": "Type of damage" }, h("option", { value: "" }, "no type"), types),
    change("damage", "Damage"),
    change("heal", "Heal"),
    change("temporary", "Temp"),
    h("div.chips.even", {}, QUICK_DAMAGE.map(quick)),
  );
}

/** Those that make a difference to someone who is picked. @param {Desk} desk */
function damageTypes({ game, selection }) {
  const conditionNames = game?.conditions.map(({ name }) => name) ?? [];
  const named = selection.flatMap(({ sheet }) => [sheet?.resists, sheet?.vulnerable, sheet?.immune, sheet?.regeneration?.unless]);
  return [...new Set(named.flatMap(names => names ?? []))].filter(name => !conditionNames.includes(name));
}

/** @param {Desk} desk */
function conditions(desk) {
  const { selection } = desk;
  const known = desk.game?.conditions;
  const usual = QUICK_CONDITIONS.filter(name => !known || known.some(each => each.name === name)).slice(0, MOST_QUICK_CONDITIONS);
  const held = selection.flatMap(one => one.conditions.map(({ name }) => name));
  const button = (/** @type {string} */ name) => {
    const allHaveIt = held.filter(each => each === name).length === selection.length;
    const step = allHaveIt
      ? selection.map(({ id }) => ({ type: "remove_condition", target: id, name }))
      : { type: "add_condition", targets: targetsOf(desk), name };
    const props = { key: name, "aria-pressed": allHaveIt, title: known?.find(each => each.name === name)?.does };
    return chip(desk, phrase(name), () => desk.send(step), props);
  };
  const names = new Set([...usual, ...(selection.length > 1 ? held : [])]);
  const other = chip(desk, "Other…", () => askForCondition(desk), { "aria-label": "Other condition…" });
  return h("div.chips", { role: "group", "aria-label": "Conditions" }, [...names].map(button), other);
}

/** @param {Desk} desk */
function askForCondition(desk) {
  desk.keepActor();
  const { state, selection } = desk;
  const inTicks = state.unit === "tick";
  const armor = (state.figures ?? []).filter(figure => ["defense", "ac"].includes(figure.field));
  const modifiers = [...armor, { field: "to_hit", label: "To hit" }, ...(inTicks ? [{ field: "cost", label: "Cost" }] : [])];
  const targets = targetsOf(desk);
  const send = (/** @type {Entries} */ entries) => {
    const [name, stat, dc] = [entries.text("tapped") ?? entries.text("name"), entries.text("stat"), entries.number("dc")];
    if (!name) throw new Error("Type the condition's name.");
    if (dc !== undefined && !stat) throw new Error("Pick the save that the DC is for.");
    const given = modifiers.flatMap(each => (entries.number(each.field) ? [[each.field, entries.number(each.field)]] : []));
    return desk.sendAndClose({
      type: "add_condition",
      targets,
      name,
      rounds: entries.formula("rounds"),
      duration: entries.number("duration"),
      repeat_save: stat ? { stat, dc } : undefined,
      modifiers: given.length ? Object.fromEntries(given) : undefined,
    });
  };
  // The game's description may come after the dialog has opened.
  const stats = () => (desk.game?.saves ?? []).map(stat => /** @type {[string, string]} */ ([stat, phrase(stat)]));
  const known = (/** @type {{ name: string, does?: string }} */ { name, does }) =>
    h(
      "button.choice",
      { key: name, type: "submit", name: "tapped", value: name, title: does },
      named([h("span.what", {}, phrase(name)), h("span.about", {}, does)], phrase(name)),
    );
  openDialog(`A condition for ${listed(selection.map(({ name }) => name), 2)}`, () =>
    form(
      "form.stack",
      { send },
      h(
        "div.inline",
        {},
        field("Name", "name", { autofocus: true, maxlength: 200 }),
        submit("Add the condition"),
      ),
      h(
        "div.fields",
        {},
        field("Lasts, in rounds", "rounds", { placeholder: "no end", maxlength: 200 }),
        inTicks && numberField("Lasts, in ticks", "duration", { min: 1, placeholder: "no end" }),
        stats().length > 0 && select("Ends on a save", "stat", [["", "No"], ...stats()]),
        desk.game?.save_dcs && numberField("Its DC", "dc"),
        modifiers.map(each => numberField(`${each.label} ±`, each.field)),
      ),
      desk.game && h("div.choices", {}, desk.game.conditions.map(known)),
    ),
    { wide: Boolean(state.game) },
  );
}
