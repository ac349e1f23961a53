/** Calling for a saving throw from whoever is picked. */

import { openDialog } from "../ui/dialog.js";
import { h, named } from "../ui/dom.js";
import { checkbox, field, form, numberField, select, submit } from "../ui/forms.js";
import { section } from "../ui/shell.js";
import { phrase, signed } from "../ui/words.js";
import { chip } from "./buttons.js";

/**
 * @import { Draft } from "../../js/types.js"
 * @import { Entries } from "../ui/forms.js"
 * @import { Desk } from "./desk.js"
 */

const USUAL_DC = 10;

/** @param {Desk} desk */
export function savesPart(desk) {
  const { selection } = desk;
  const stats = statsOf(desk);
  const needsDc = Boolean(desk.game?.save_dcs);
  const own = selection.length === 1 ? (selection[0]?.sheet?.saves ?? {}) : {};
  const send = (/** @type {Entries} */ entries) => callSave(desk, { stat: entries.text("stat"), dc: entries.number("dc") });
  const button = (/** @type {string} */ stat) => {
    const figure = own[stat];
    const props = { key: stat, type: "submit", name: "stat", value: stat, "aria-disabled": desk.resting };
    const shown = figure === undefined ? undefined : String(needsDc ? signed(figure) : figure);
    return h("button", { ...props, title: shown }, named([phrase(stat), shown && h("b", {}, shown)], `Roll a ${stat} save`));
  };
  const dc = h("input.amount", {
    key: desk.fieldKey,
    name: "dc",
    type: "number",
    inputmode: "numeric",
    value: needsDc ? USUAL_DC : undefined,
    required: needsDc,
    onfocus: () => desk.keepActor(),
    // Enter would roll the first stat, which nobody chose.
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && event.preventDefault(),
  });
  return form(
    "form",
    { send },
    section(
      "Saves",
      stats.length > 0 && (needsDc || !desk.state.game) && h("label.dc", {}, "DC", dc),
      h("div.chips.saves", {}, stats.map(button), chip(desk, "Call for a save…", () => askForSave(desk))),
    ),
  );
}

/** The game's stats, and any others that those picked have. @param {Desk} desk */
function statsOf({ game, selection }) {
  return [...new Set([...(game?.saves ?? []), ...selection.flatMap(one => Object.keys(one.sheet?.saves ?? {}))])];
}

/** @param {Desk} desk @param {Draft} save @param {string} [label] */
async function callSave(desk, save, label) {
  const command = { type: "call_save", targets: desk.selection.map(({ id }) => id), save, label };
  return desk.withDice("Saving throws", [command], [], step => desk.sendAndClose(step));
}

/** As for a trap: with damage, or a condition for those who fail. @param {Desk} desk */
function askForSave(desk) {
  desk.keepActor();
  const send = (/** @type {Entries} */ entries) => {
    const [damage, condition] = [entries.text("damage"), entries.text("condition")];
    const save = {
      stat: entries.text("stat"),
      dc: entries.number("dc"),
      damage: damage ? [damage] : [],
      half: entries.ticked("half"),
      conditions: condition ? [{ name: condition }] : [],
    };
    return callSave(desk, save, entries.text("label"));
  };
  const stat = () => {
    const stats = statsOf(desk);
    return stats.length
      ? select("Save", "stat", stats.map(name => [name, phrase(name)]))
      : field("Save", "stat", { required: true, placeholder: "dex", maxlength: 200 });
  };
  openDialog("Call for a save", () =>
    form(
      "form.stack",
      { send },
      h("div.inline", {}, stat(), numberField("DC", "dc", { required: desk.game?.save_dcs, autofocus: true })),
      h(
        "div.inline",
        {},
        field("Damage on a failure", "damage", { placeholder: "4d6 fire", maxlength: 200 }),
        field("Condition on a failure", "condition", { placeholder: "prone", maxlength: 200 }),
      ),
      checkbox("Half the damage on a success", "half"),
      field("What causes it (optional)", "label", { placeholder: "the pit trap", maxlength: 200 }),
      h("div.actions", {}, submit("Roll the saves")),
    ),
  );
}
