/** Dice that are rolled at the table, and typed in. */

import { purposeText } from "../board/parts.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field, form, submit } from "../ui/forms.js";

/**
 * @import { Draft, PendingRoll } from "../../js/types.js"
 * @import { Entries } from "../ui/forms.js"
 * @import { Desk } from "./desk.js"
 * @typedef {PendingRoll & { index: number }} FoundRoll With the place of its command in the step.
 */

/** Each takes a request. The service rolls any past these. */
const MOST_FOUND = 40;

/**
 * @param {string} title
 * @param {readonly PendingRoll[]} rolls
 * @param {(dice: Record<string, number[]>) => unknown} proceed
 */
export function askForDice(title, rolls, proceed) {
  const send = (/** @type {Entries} */ entries) => {
    const typed = rolls.flatMap(({ purpose, label }, index) => {
      const text = entries.text(`roll-${index}`);
      if (text && !/^\d+([\s,.+]+\d+)*$/.test(text)) throw new Error(`${label}: type each die's face as a number, with spaces between.`);
      return text ? [[purpose, text.split(/\D+/).map(Number)]] : [];
    });
    return proceed(Object.fromEntries(typed));
  };
  const fields = rolls.map(({ label, dice, only_if: onlyIf }, index) =>
    field(`${label} (${dice})`, `roll-${index}`, { inputmode: "decimal", autofocus: index === 0, wide: true, placeholder: onlyIf }),
  );
  openDialog(title, () =>
    form(
      "form.stack",
      { send },
      h("p.muted", {}, "Type each die as it fell, with no modifiers: 3 5. Any that you don't type are rolled for you."),
      rolls.some(({ dice }) => dice.endsWith("!")) && h("p.muted", {}, "With a !, each top face earns one more die: type that too."),
      h("div.fields", {}, fields),
      h("div.actions", {}, submit("Use these dice")),
    ),
  );
}

/**
 * The service lists a choice's rolls before its targets or its advantage are known. Dry runs show what those change.
 * @param {Desk} desk
 * @param {readonly Draft[]} commands
 * @param {readonly PendingRoll[]} listed
 */
export async function rollsAsSent(desk, commands, listed) {
  const { type, target, targets, advantage, disadvantage } = commands.at(-1) ?? {};
  const lands = ["resolve", "react", "call_save"].includes(`${type}`);
  if (!lands || !desk.live.isGm || !(target || targets || advantage || disadvantage)) return listed;
  const found = await findRolls(desk, commands);
  const isOfOneTarget = (/** @type {PendingRoll} */ { purpose }) => purpose.includes(":");
  const attack = found.find(({ purpose }) => purpose === "attack");
  const kept = listed
    .filter(roll => !(targets && isOfOneTarget(roll)))
    .map(roll => (attack && roll.purpose === attack.purpose ? { ...roll, dice: attack.dice } : roll));
  return [...kept, ...found.filter(({ purpose }) => !kept.some(roll => roll.purpose === purpose))];
}

/**
 * Asks for whatever newcomers roll as they join, such as a new side's initiative.
 * @param {Desk} desk
 * @param {readonly Draft[]} commands
 * @returns {Promise<boolean>} Whether it asked. The step is then sent from its dialog.
 */
export async function askForJoiningDice(desk, commands) {
  if (!commands.some(({ type, dice }) => type === "join" && !dice)) return false;
  const rolls = await findRolls(desk, commands);
  if (!rolls.length) return false;
  const joining = commands.map(command => (command.type === "join" ? { ...command, dice: {} } : command));
  askForDice("Dice for those who join", rolls, faces => desk.sendAndClose(withFaces(joining, rolls, faces)));
  return true;
}

/**
 * A dry run stops at the first roll, so it is given ones for that roll and run again, until it gets through.
 * If the step is refused, sending it will say why.
 * @param {Desk} desk
 * @param {readonly Draft[]} commands
 */
async function findRolls({ live, state }, commands) {
  /** @type {FoundRoll[]} */
  const found = [];
  while (found.length < MOST_FOUND) {
    const ones = Object.fromEntries(found.map(({ purpose, sides = [] }) => [purpose, sides.map(() => 1)]));
    const trial = await live.api.send(withFaces(commands, found, ones), { dryRun: true }).catch(() => null);
    const { roll, index = 0 } = trial?.skipped.find(skipped => skipped.roll) ?? {};
    if (!roll || found.some(({ purpose }) => purpose === roll.purpose)) break;
    found.push({ ...roll, label: purposeText(state, roll.purpose), index });
  }
  return found;
}

/**
 * Gives each command the faces of the rolls that it makes.
 * @param {readonly Draft[]} commands
 * @param {readonly FoundRoll[]} rolls
 * @param {Record<string, number[]>} faces
 */
function withFaces(commands, rolls, faces) {
  return commands.map((command, place) => {
    const own = rolls.filter(({ index, purpose }) => index === place && purpose in faces);
    return own.length ? { ...command, dice: Object.fromEntries(own.map(({ purpose }) => [purpose, faces[purpose]])) } : command;
  });
}
