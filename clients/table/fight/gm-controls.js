/** What else the GM can do to whoever is picked. The service lists what is allowed. */

import { groupOf } from "../board/groups.js";
import { h } from "../ui/dom.js";
import { signed } from "../ui/words.js";
import { chip } from "./buttons.js";
import { ACTING, plainChip } from "./choices.js";
import { openSheet } from "./dialogs.js";

/**
 * @import { Choice, Combatant, Command } from "../../js/types.js"
 * @import { Desk } from "./desk.js"
 */

/** These have places of their own on the desk. */
const DRAWN_ELSEWHERE = ["save", "end_concentration", "damage", "heal", "add_condition", "adjust", "advance"];

/** @param {Desk} desk @param {Combatant} one */
export function controls(desk, one) {
  const offered = (desk.offer?.controls ?? []).filter(({ command }) => ![...ACTING, ...DRAWN_ELSEWHERE].includes(`${command.type}`));
  const group = groupOf(desk.state, one).filter(member => !member.defeated);
  return h(
    "div.chips.controls",
    { role: "group", "aria-label": "Controls" },
    offered.map(choice => [plainChip(desk, choice), choice.command.type === "retime" && nudges(desk, choice)]),
    chip(desk, "Edit…", () => openSheet(desk, one)),
    group.length > 1 && chip(desk, `Pick all ${group.length}`, () => desk.pick(group.map(({ id }) => id))),
  );
}

/** One less and one more than the figure that the choice asks for. @param {Desk} desk @param {Choice} choice */
function nudges(desk, choice) {
  const { field, value } = choice.asks?.[0] ?? {};
  if (!field || typeof value !== "number") return null;
  return [-1, 1].map(by =>
    chip(desk, signed(by), () => desk.choose(choice, { [field]: value + by }), { "aria-label": `Retime by ${signed(by)}` }),
  );
}

/** For several at once. @param {Desk} desk */
export function controlsForAll(desk) {
  const { selection } = desk;
  const forEach = (/** @type {string} */ label, /** @type {(one: Combatant) => Command | false} */ command) => {
    const step = selection.flatMap(one => command(one) || []);
    return step.length > 0 && chip(desk, label, () => desk.send(step), { key: label });
  };
  return h(
    "div.chips.controls",
    { role: "group", "aria-label": "Controls" },
    forEach("Hide", one => !one.hidden && { type: "edit", actor: one.id, changes: { hidden: true } }),
    forEach("Reveal", one => one.hidden && { type: "edit", actor: one.id, changes: { hidden: false } }),
    forEach("Defeat", one => !one.defeated && { type: "defeat", target: one.id }),
    forEach("Remove", one => ({ type: "leave", actor: one.id })),
  );
}
