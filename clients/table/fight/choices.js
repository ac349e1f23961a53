/** One combatant's buttons. The service says what they are, how they are grouped and what they send. */

import { breakdownText } from "../board/parts.js";
import { h, named } from "../ui/dom.js";
import { section } from "../ui/shell.js";
import { aimingForm, quickAim } from "./aiming.js";
import { chip, landing, toggle } from "./buttons.js";
import { askFor, askForResult } from "./dialogs.js";

/**
 * @import { Choice } from "../../js/types.js"
 * @import { Desk } from "./desk.js"
 */

/** These interrupt the fight, so their likeliest targets are buttons at once. */
const QUICKLY_AIMED = ["refocus", "react"];
/** More of a combatant's own abilities than this are drawn side by side. */
const MOST_LISTED = 5;
/** The controls that are the combatant's own doing, and so stand among its choices. */
export const ACTING = ["declare", "propose", "wait", "spend", "react"];

/** @param {Desk} desk */
export function choices(desk) {
  const { choices: offered = [], controls = [] } = desk.offer ?? {};
  // A GM prices an action, where a player asks for it.
  const acting = controls.filter(choice => isType(choice, ...ACTING) && !(desk.live.isGm && isType(choice, "propose")));
  const declaring = offered.some(choice => isType(choice, "declare"));
  const all = [...offered, ...acting.filter(({ unavailable }) => declaring || !unavailable)];
  const aimed = [...offered, ...controls].find(({ id }) => id === desk.aiming);
  if (aimed) return aimingForm(desk, isType(aimed, "resolve") ? { ...aimed, aim: "targets" } : aimed);
  const quick = all.filter(choice => isType(choice, ...QUICKLY_AIMED));
  const spends = all.filter(choice => isType(choice, "spend"));
  const main = all.filter(choice => !quick.includes(choice) && !spends.includes(choice));
  return [
    main.length > 0 && mainPart(desk, main, declaring),
    byGroup(spends).map(([group, each]) => section(group, null, h("div.choices.general", {}, each.map(one => tile(desk, one))))),
    byGroup(quick).map(([group, each]) => quickAim(desk, group, each)),
  ];
}

/** Sends a choice, after asking for its target or whatever else it needs. @param {Desk} desk @param {Choice} choice */
function take(desk, choice) {
  if (choice.asks?.length) return askFor(desk, choice);
  if (!choice.aim || !choice.candidates?.length || isType(choice, "resolve")) return desk.choose(choice);
  desk.aiming = choice.id ?? null;
  return undefined;
}

/** @param {Choice} choice @param {...string} types */
function isType({ command }, ...types) {
  return types.includes(`${command.type}`);
}

/** In the service's order. @param {readonly Choice[]} offered @returns {[string, Choice[]][]} */
function byGroup(offered) {
  const groups = new Set(offered.map(({ group = "" }) => group));
  return [...groups].map(name => [name, offered.filter(({ group = "" }) => group === name)]);
}

/**
 * Its own weapons and abilities, or the action that it has to land, and then what anyone can do.
 * @param {Desk} desk
 * @param {Choice[]} offered
 * @param {boolean} declaring
 */
function mainPart(desk, offered, declaring) {
  const resolves = offered.filter(choice => isType(choice, "resolve"));
  const shown = offered.filter(choice => fitsModifiers(desk, offered, choice));
  const leading = shown.filter(choice => choice.own || resolves.includes(choice));
  const general = shown.filter(choice => !leading.includes(choice));
  const ownGroup = (/** @type {[string, Choice[]]} */ [name, each]) =>
    h("div.ways", { key: name }, declaring && h("h4", {}, name), h("div.choices", { classes: { listed: leading.length <= MOST_LISTED } }, each.map(choice => tile(desk, choice))));
  const [resolve] = resolves;
  const landingChips = resolve &&
    desk.mayRoll && [
      Boolean(resolve.candidates?.length) && chip(desk, "Who is caught…", () => (desk.aiming = resolve.id ?? null)),
      chip(desk, "Enter the result…", () => askForResult(desk, resolve)),
    ];
  const generalButtons = general.map(choice => (isType(choice, "declare") && !choice.asks?.length ? tile : plainChip)(desk, choice));
  return section(
    declaring ? "Declare" : resolve ? "Lands now" : "Declared",
    h("div.chips", {}, switches(desk, offered, declaring)),
    byGroup(leading).map(ownGroup),
    h("div.choices.general", {}, landingChips, generalButtons),
  );
}

/**
 * Of the variants of one button, the one that has just the modifiers that are switched on.
 * @param {Desk} desk
 * @param {Choice[]} offered
 * @param {Choice} choice
 */
function fitsModifiers(desk, offered, { modifiers = [] }) {
  const on = desk.modifiers.filter(name => offered.some(each => each.modifiers?.includes(name)));
  return sameNames(modifiers, on);
}

/** @param {readonly string[]} some @param {readonly string[]} others */
function sameNames(some, others) {
  return some.length === others.length && some.every(name => others.includes(name));
}

/** @param {Desk} desk @param {Choice[]} offered @param {boolean} declaring */
function switches(desk, offered, declaring) {
  const flip = (/** @type {string} */ name) => {
    if (desk.modifiers.includes(name)) return desk.modifiers.filter(other => other !== name);
    const both = [...desk.modifiers, name];
    return offered.some(({ modifiers = [] }) => sameNames(modifiers, both)) ? both : [name];
  };
  const modifiers = [...new Set(offered.flatMap(choice => choice.modifiers ?? []))];
  const edge = (/** @type {"advantage" | "disadvantage"} */ name, /** @type {string} */ label) =>
    toggle(label, desk.edge === name, () => (desk.edge = desk.edge === name ? null : name));
  const rollsToHit = offered.some(choice => choice.attack && isType(choice, "resolve"));
  const { length } = desk.offer?.together ?? [];
  return [
    modifiers.map(name => toggle(name, desk.modifiers.includes(name), () => (desk.modifiers = flip(name)))),
    rollsToHit && desk.mayRoll && [edge("advantage", "Advantage"), edge("disadvantage", "Disadvantage")],
    declaring && length > 1 && toggle(`All ${length} together`, desk.together, () => (desk.together = !desk.together)),
    declaring && toggle("Secret", desk.secret, () => (desk.secret = !desk.secret)),
  ];
}

/** @param {Desk} desk @param {Choice} choice */
function tile(desk, choice) {
  const { id, label, short, detail, uses, unavailable, breakdown = [], due, latest, usual, interruptible } = choice;
  const cost = breakdownText(breakdown);
  const when = typeof due === "number" && `lands on ${latest && latest !== due ? `${due}–${latest}` : due}`;
  const explained = breakdown.length > 1 || breakdown.some(({ dice }) => dice);
  const [key, supply] = [encodeURIComponent(id ?? label), unavailable ?? uses];
  const props = {
    key,
    title: cost ? `Cost: ${cost}` : undefined,
    disabled: Boolean(unavailable),
    "aria-describedby": [detail && `about-${key}`, supply && `uses-${key}`].filter(Boolean).join(" ") || undefined,
    "aria-disabled": desk.resting,
    classes: { usual, interruptible },
    onclick: () => take(desk, choice),
  };
  const face = [
    h("span.what", {}, short || label),
    landing(choice),
    detail && h("span.about", { id: `about-${key}` }, detail),
    supply && h("span.uses", { id: `uses-${key}` }, supply),
    explained && h("span.why", {}, cost),
  ];
  return h("button.choice", props, named(face, [label, when, cost].filter(Boolean).join(" ")));
}

/** @param {Desk} desk @param {Choice} choice */
export function plainChip(desk, choice) {
  const { id, label, asks = [], aim, unavailable, detail } = choice;
  const opensMore = (asks.length > 0 || Boolean(aim)) && !label.endsWith("…");
  const props = { key: id, disabled: Boolean(unavailable), title: unavailable ?? (detail || undefined) };
  return chip(desk, opensMore ? `${label}…` : label, () => take(desk, choice), props);
}
