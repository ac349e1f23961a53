/** The GM's one button, and the taps that take several steps: Next with its advance, Roll all, undo and redo. */

import { fightLink } from "../api.js";
import { clock } from "../board/board.js";
import { latest } from "../board/log.js";
import { find, sides } from "../board/parts.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { advancesByItself } from "../ui/preferences.js";
import { chip } from "./buttons.js";
import { outcome } from "./cue.js";
import { MOVE_ON } from "./desk.js";
import { openJoin, openNextFight } from "./dialogs.js";

/** @import { Desk } from "./desk.js" */

/** @param {Desk} desk */
export function nextBar(desk) {
  const { state, live } = desk;
  const { length } = desk.offer?.next?.volley ?? [];
  // It is kept out of Next's row, so that a run of taps on Next never lands on it.
  const all = length > 1 && h("div.chips.urgent", {}, chip(desk, `Roll all ${length}`, () => rollAll(desk)));
  const foot = h("div.next-foot", {}, latest(live.events), all);
  return h("div.next-bar", {}, clock(state), state.status === "ended" ? endBanner(desk) : nextButton(desk), foot);
}

/** @param {Desk} desk */
function nextButton(desk) {
  const label = lacksFoes(desk.state) ? "Add combatants" : (desk.offer?.next?.label ?? "…");
  const inSecret = desk.secret && desk.offer?.next?.commands.some(({ type }) => type === "declare");
  return h(
    "button.primary.next",
    { "aria-disabled": desk.nextResting, "aria-keyshortcuts": "Space", onclick: () => pressNext(desk) },
    h("span.next-words", {}, h("span.eyebrow", {}, inSecret ? "Next, in secret " : "Next "), h("b", { "aria-live": "polite" }, label)),
    h("kbd.roomy", { "aria-hidden": true }, "Space"),
    icon("arrow"),
  );
}

/** @param {Desk} desk */
function endBanner(desk) {
  const { state, live } = desk;
  const onward = state.successor
    ? h("a.button.primary", { href: fightLink(state.successor) }, "Go to the next fight")
    : h("button.primary", { onclick: () => openNextFight(desk) }, "Next fight…");
  return h(
    "div.over",
    {},
    h("div", {}, h("h2.eyebrow", {}, "The fight is over"), h("p.verdict", {}, outcome(state))),
    h("div.actions", {}, h("a.button", { href: fightLink(live.id, "report") }, "See the report"), onward),
  );
}

/** As when the party has just come from its last fight. @param {Desk["state"]} state */
function lacksFoes(state) {
  return state.status === "setup" && sides(state).length < 2;
}

/** @param {Desk} desk */
export function pressNext(desk) {
  return lacksFoes(desk.state) ? openJoin(desk) : sendNext(desk);
}

/** Does the next sensible thing. @param {Desk} desk */
export function sendNext(desk) {
  const next = desk.offer?.next;
  if (!next || desk.nextResting) return undefined;
  const commands = next.commands.map(command => desk.withSwitches(command));
  const autoAdvance = next.kind === "resolve" && advancesByItself();
  return desk.withDice(next.label, commands, next.rolls, step => desk.sendAndClose(step, { ...MOVE_ON, autoAdvance }));
}

/**
 * Next, for each of a group who land together. It stops at a lost target, for the GM to refocus.
 * @param {Desk} desk
 * @param {readonly string[]} [left] Those who have still to land, once it has begun.
 * @returns {Promise<unknown>}
 */
export async function rollAll(desk, left) {
  const next = desk.offer?.next;
  const waiting = left ?? next?.volley ?? [];
  const [actor = ""] = next?.actors ?? [];
  if (next?.kind !== "resolve" || !waiting.includes(actor)) return undefined;
  const commands = next.commands.map(command => desk.withSwitches(command));
  return desk.withDice(next.label, commands, next.rolls, async step => {
    if (!(await desk.sendAndClose(step, { ...MOVE_ON, autoAdvance: advancesByItself(), sameTap: Boolean(left) }))) return;
    const rest = waiting.filter(id => id !== actor || (desk.state.turn === actor && find(desk.state, id)?.action));
    if (!rest.some(id => find(desk.state, id)?.action?.target_lost)) await rollAll(desk, rest);
  });
}

/** Naming the step keeps a player's last-moment declaration from being undone in its place. @param {Desk} desk */
export async function undo(desk) {
  const step = desk.state.undo_step;
  return Boolean(step) && desk.send({ type: "undo", step }, MOVE_ON);
}

/** @param {Desk} desk */
export async function redo(desk) {
  return Boolean(desk.state.redo_step) && desk.send({ type: "redo" }, MOVE_ON);
}
