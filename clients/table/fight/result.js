/** Resolving an action by what the table says happened: a spell's damage, a saving throw, a called shot. */

import { nameOf } from "../board/parts.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkbox, form, numberField, select, submit } from "../ui/forms.js";

/**
 * @import { Choice, Outcome } from "../../js/types.js"
 * @import { Entries } from "../ui/forms.js"
 * @import { Desk } from "./desk.js"
 */

/** @type {[string, string][]} */
const RESULTS = [
  ["damage", "Damage, if any"],
  ["hit", "Hit"],
  ["miss", "Miss"],
  ["heal", "Heal"],
];

/**
 * @param {Desk} desk
 * @param {Choice} resolve
 */
export function askForResult(desk, resolve) {
  const { state, actor } = desk;
  const declared = actor?.action?.targets ?? [];
  const rows = declared.length ? [...declared] : [""];
  /** @type {[string, string][]} */
  const everyone = state.combatants.map(({ id, name }) => [id, name]);
  const send = (/** @type {Entries} */ entries) => {
    const outcomes = rows.flatMap((_, row) => outcomeOf(entries, row) ?? []);
    return desk.choose(resolve, { outcomes, ...(entries.ticked("repeat") && { repeat: true }) });
  };
  const line = (/** @type {string} */ target, /** @type {number} */ row) =>
    h(
      "div.inline.result",
      { role: "group", "aria-label": target ? nameOf(state, target) : "Result" },
      select("Target", `target-${row}`, [["", "Nobody"], ...everyone], { value: target }),
      select("Result", `result-${row}`, RESULTS),
      numberField("Hit points", `amount-${row}`, { min: 0, autofocus: row === 0 }),
    );
  const repeatable = desk.offer?.choices.find(choice => choice.command.repeat);
  openDialog("What happened?", () =>
    form(
      "form.stack",
      { send },
      rows.map(line),
      h("p.muted.small", {}, "Nothing happens to a target whose row you leave as it is."),
      repeatable && checkbox("Then declare the same again", "repeat", { checked: Boolean(repeatable.usual) }),
      h("div.actions", {}, h("button", { onclick: () => rows.push("") }, "Another target"), submit("Resolve")),
    ),
  );
}

/** @param {Entries} entries @param {number} row @returns {Outcome | null} */
function outcomeOf(entries, row) {
  const [target, result, amount] = [entries.text(`target-${row}`), entries.text(`result-${row}`), entries.number(`amount-${row}`)];
  if (result === "damage" && amount === undefined) return null;
  if (!target) throw new Error(`Row ${row + 1} has a result, but no target. Pick who it befalls.`);
  if (result !== "heal") return { target, hit: result !== "miss", damage: amount };
  if (amount === undefined) throw new Error(`Row ${row + 1} heals. Type how many hit points.`);
  return { target, heal: amount };
}
