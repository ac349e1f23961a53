/** The head of the desk: who it is, how it is, and what can't be missed. */

import { actionText, breakdownText, figuresOf, healthBar, nameOf, sideColor, statuses, statusTag } from "../board/parts.js";
import { hand } from "../board/pools.js";
import { h } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { phrase } from "../ui/words.js";
import { chip } from "./buttons.js";
import { askFor } from "./dialogs.js";

/**
 * @import { Combatant, Condition } from "../../js/types.js"
 * @import { Child } from "../ui/dom.js"
 * @import { Desk } from "./desk.js"
 */

/**
 * @param {Desk} desk
 * @param {Combatant} one
 * @param {Child} [corner]
 */
export function portrait({ state }, one, corner) {
  const { action } = one;
  const figures = figuresOf(state, one).map(({ label, value, why }) =>
    h("span", { key: label, title: why }, `${label} `, h("b", {}, value)),
  );
  const tags = statuses(one).filter(({ tone }) => ["hidden", "effect", "fixed"].includes(tone));
  return h(
    "div.portrait",
    { "data-side": sideColor(state, one.side) },
    h("div.heading", {}, h("h2", {}, one.name), healthBar(one), corner),
    h("div.figures", {}, figures, hand(one), tags.map(statusTag)),
    action &&
      h(
        "p.declared",
        {},
        h("b", {}, actionText(state, action)),
        state.status === "running" && typeof action.due === "number" && ` lands on ${action.due}`,
        action.breakdown && h("span.muted.small", {}, ` (${breakdownText(action.breakdown)})`),
      ),
  );
}

/** Owed saves, dying, concentration, a player's request, and each condition with what it does. @param {Desk} desk @param {Combatant} one */
export function alerts(desk, one) {
  const { owed = [], fate, concentrating, proposal } = one;
  const release = desk.control("end_concentration");
  const alert = (/** @type {string} */ tone, /** @type {Child} */ words, /** @type {Child} */ buttons = null) =>
    h(`li.alert.${tone}`, {}, h("span", {}, words), h("div.chips", {}, buttons));
  return h(
    "ul.alerts",
    {},
    fate && alert("grave", [h("b", {}, phrase(fate)), fate === "dying" && deathTally(one)]),
    owed.length > 0 && alert("owed", [h("b", {}, "Owes a save"), ` ${owed.map(({ label }) => label).join("; then ")}`], settling(desk)),
    proposal && alert("owed", [h("b", {}, "Asks for"), ` ${proposal}`], pricing(desk, one)),
    concentrating && alert("spell", [h("b", {}, "Concentrating"), ` on ${concentrating}`], release && chip(desk, release.label, () => desk.choose(release))),
    one.conditions.map(condition => conditionAlert(desk, one, condition)),
  );
}

/** The oldest owed save is rolled, or settled as it fell elsewhere. @param {Desk} desk */
function settling(desk) {
  const save = desk.control("save");
  if (!save) return null;
  const settle = (/** @type {string} */ label, /** @type {boolean} */ success) =>
    chip(desk, label, () => desk.choose({ ...save, rolls: [] }, { success }));
  return [
    chip(desk, "Roll the save", () => desk.choose(save), { classes: { primary: true } }),
    desk.mayRoll && [settle("Made", true), settle("Failed", false)],
  ];
}

/** @param {Combatant} one */
function deathTally({ death_successes: successes, death_failures: failures }) {
  const marks = (/** @type {string} */ label, /** @type {number | null | undefined} */ count) =>
    typeof count === "number" &&
    h(
      `span.tally.${label}`,
      { role: "img", "aria-label": `${count} ${label}` },
      label,
      [1, 2, 3].map(place => h("i", { classes: { on: place <= count } })),
    );
  return [marks("saved", successes), marks("failed", failures)];
}

/** @param {Desk} desk @param {Combatant} one */
function pricing(desk, { id }) {
  const free = desk.control("declare");
  return [
    desk.live.isGm && free && chip(desk, "Allow it…", () => askFor(desk, free)),
    chip(desk, desk.live.isGm ? "Refuse" : "Take it back", () => desk.send({ type: "propose", actor: id })),
  ];
}

/** @param {Desk} desk @param {Combatant} one @param {Condition} condition */
function conditionAlert(desk, one, { name, does, left, source }) {
  const remove = () => desk.send({ type: "remove_condition", target: one.id, name });
  const lasts = [left, source && `held by ${nameOf(desk.state, source)}`].filter(Boolean).join(", ");
  return h(
    "li.alert",
    { key: name },
    h("span", {}, h("b", {}, phrase(name)), lasts && ` ${lasts}`, does && h("span.muted", {}, ` · ${does}`)),
    desk.control("add_condition") && iconButton("close", `End ${name}`, { "aria-disabled": desk.resting, onclick: remove }),
  );
}
