/** The fight as the service tells it, newest first. */

import { h, memo } from "../ui/dom.js";
import { card } from "../ui/shell.js";
import { nameAndNumber } from "./groups.js";
import { find } from "./parts.js";

/**
 * @import { Event as FightEvent, State } from "../../js/types.js"
 * @import { Child } from "../ui/dom.js"
 */

const FOLDED = ["joined", "declared", "waited", "condition_added", "condition_removed"];
/** Events that are worth saying aloud. */
const NEWS = [
  "started",
  "resolved",
  "reacted",
  "spent",
  "disrupted",
  "damaged",
  "healed",
  "defeated",
  "revived",
  "rolled",
  "save_settled",
  "save_called",
];

/**
 * @param {State} state
 * @param {readonly FightEvent[]} events Oldest first.
 * @param {{ most?: number, aside?: Child, after?: (event: FightEvent) => Child }} [extras] `after` adds to a line.
 */
export function log(state, events, { most = Infinity, aside, after } = {}) {
  const undone = undoneSteps(events);
  // An undo shows as the lines that it strikes through.
  const told = events.filter(({ text, type }) => text && type !== "undone" && type !== "redone");
  const newestFirst = folded(state, told).slice(-most).reverse();
  const lines = newestFirst.map((event, index) =>
    line(event, undone.has(event.step), event.moment !== newestFirst[index - 1]?.moment, after?.(event)),
  );
  return card(
    "section.log",
    "Log",
    aside,
    h(
      "div.lines",
      { tabindex: 0, role: "group", "aria-label": "What has happened, newest first" },
      lines.length ? h("ol", {}, lines) : h("p.muted", {}, "Nothing has happened yet."),
    ),
  );
}

/** @param {FightEvent} event @param {boolean} undone @param {boolean} withMoment @param {Child} extra */
function line(event, undone, withMoment, extra) {
  return memo(event, [undone, withMoment, extra], () =>
    h(
      "li",
      { key: event.seq, "data-type": event.type, classes: { undone } },
      h("span.moment", {}, withMoment && event.moment),
      h("span", {}, undone ? h("del", {}, event.text) : event.text, extra),
    ),
  );
}

/**
 * Lines of one step that differ only in which member of a group they name become one: "Each of Goblin 1–24 declares…".
 * @param {State} state
 * @param {readonly FightEvent[]} events
 */
function folded(state, events) {
  /** @type {{ event: FightEvent, likeness: string, name: string, first: number, last: number }[]} */
  const runs = [];
  for (const event of events) {
    const member = FOLDED.includes(event.type) ? find(state, subjectOf(event)) : undefined;
    const name = member?.name ?? "";
    const number = member ? Number(nameAndNumber(member).number) : NaN;
    const likeness = Number.isNaN(number) ? "" : JSON.stringify([event.step, member?.group, event.text?.replace(name, "")]);
    const run = runs.at(-1);
    if (run?.likeness === likeness && run.last + 1 === number) run.last = number;
    else runs.push({ event, likeness, name, first: number, last: number });
  }
  return runs.map(({ event, name, first, last }) =>
    last > first ? { ...event, text: event.text?.replace(name, () => `Each of ${name}–${last}`) } : event,
  );
}

/** Who did it, or else whom it befell. @param {FightEvent} event */
export function subjectOf(event) {
  if ("actor" in event) return event.actor;
  return "target" in event ? event.target : null;
}

/** Those that are told, and haven't been undone. @param {readonly FightEvent[]} events */
export function inForce(events) {
  const undone = undoneSteps(events);
  return events.filter(({ text, step }) => text && !undone.has(step));
}

/** @param {FightEvent} event */
export function isNews({ type }) {
  return NEWS.includes(type);
}

/** The last thing that happened to anyone, for the GM to tell. @param {readonly FightEvent[]} events */
export function latest(events) {
  const news = inForce(events).filter(isNews);
  // The strikes of a routine land in one step, and are told together.
  const strikes = news.filter(({ type, step }) => type === "resolved" && step === news.at(-1)?.step);
  const told = (strikes.length ? strikes : news.slice(-1)).map((event, index) => {
    const rolls = attackRolls(event).join("; ");
    return [index > 0 && ". ", event.text, rolls && strikes.length < 2 && h("span.muted", {}, ` · ${rolls}`)];
  });
  return h("p.latest", { role: "status" }, told);
}

/** "17 to hit, needing 12". @param {FightEvent} event */
export function attackRolls(event) {
  const results = "results" in event ? (event.results ?? []) : [];
  return results.flatMap(({ total, needed }) => (total == null || needed == null ? [] : `${total} to hit, needing ${needed}`));
}

/** An undo takes back every step of one tap. @param {readonly FightEvent[]} events */
export function undoneSteps(events) {
  const steps = new Set();
  for (const event of events) {
    if (event.type === "undone") for (let step = event.undoes; step <= (event.through ?? event.undoes); step++) steps.add(step);
    if (event.type === "redone") for (let step = event.redoes; step <= (event.through ?? event.redoes); step++) steps.delete(step);
  }
  return steps;
}
