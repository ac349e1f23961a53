/** A lane for each combatant or group, running from the count to where its action lands. */

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { foldGroups, members, memoRow, rowClasses, rowTags, who } from "./groups.js";
import { actionsText, breakdownText, sideColor } from "./parts.js";

/**
 * @import { Combatant, State } from "../../js/types.js"
 * @import { BoardOptions } from "./board.js"
 * @import { Row } from "./groups.js"
 */

const TICKS = { fewest: 10, allNumbered: 12, most: 16 };
const ROOMY_ROWS = 7;

/**
 * @param {State} state
 * @param {BoardOptions} options
 */
export function timeline(state, options) {
  const count = state.count ?? 1;
  const furthest = Math.max(count, ...state.combatants.map(one => one.action?.due ?? one.until ?? count));
  const ticks = Math.min(TICKS.most, Math.max(TICKS.fewest, furthest - count + 1));
  // On a long ruler, numbers of two digits would run together.
  const every = ticks > TICKS.allNumbered ? 2 : 1;
  const ruler = Array.from({ length: ticks }, (_, tick) => h("span", {}, tick % every === 0 && count + tick));
  const rows = foldGroups(state, soonestFirst(state)).map(row => {
    const inputs = [count, ticks, ...row.map(one => mustDeclare(state, one))];
    return memoRow(state, row, options, () => timelineRow(state, row, options, ticks), inputs);
  });
  return h(
    "section.timeline.card",
    { "aria-label": "Timeline", vars: { ticks }, classes: { dense: rows.length > ROOMY_ROWS } },
    h(
      "div.ruler",
      {},
      h("div.heading", {}, h("h2.eyebrow", { classes: { unseen: options.tools } }, "Who lands when"), options.tools),
      h("div.ticks", { "aria-hidden": true }, ruler),
    ),
    h("ol.rows", {}, rows),
  );
}

/** Those landing now, those who must declare, those landing later, those waiting, and the fallen. @param {State} state */
export function soonestFirst(state) {
  const places = new Map(state.order.map((id, place) => [id, place]));
  const tier = (/** @type {Combatant} */ one) => {
    if (one.action) return one.action.due === state.count ? 0 : 2;
    if (one.defeated) return 4;
    return mustDeclare(state, one) ? 1 : 3;
  };
  return [...state.combatants].sort((a, b) => tier(a) - tier(b) || (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0));
}

/** @param {State} state @param {Combatant} one */
export function mustDeclare({ awaiting }, { id }) {
  return Boolean(awaiting?.includes(id));
}

/**
 * @param {State} state
 * @param {Row} row
 * @param {BoardOptions} options
 * @param {number} ticks
 */
function timelineRow(state, row, options, ticks) {
  const actions = row.flatMap(one => one.action ?? []);
  const landing = actions.some(({ due }) => due === state.count);
  const breakable = actions.find(({ interruptible, due }) => interruptible && due !== state.count);
  const undeclared = row.filter(one => mustDeclare(state, one)).length;
  const waiting = row.some(one => one.stance === "waiting");
  return h(
    "li.row",
    {
      key: row[0].id,
      "data-id": row[0].id,
      "data-side": sideColor(state, row[0].side),
      classes: { ...rowClasses(row, options), landing },
    },
    who(row, options),
    h(
      "div.doing",
      {},
      actions.length > 0 && h("span.deed", {}, actionsText(state, actions)),
      undeclared > 0 && h("span.tag.ask", {}, actions.length ? `${undeclared} must declare` : "Must declare"),
      waiting && h("span.muted", {}, "Waiting"),
      landing && h("span.tag.now", {}, "Lands now"),
      breakable && h("span.tag.spell", {}, icon("spell"), breakable.kind === "spell" && "Casting · ", "can be disrupted"),
      actions.some(action => action.target_lost) && h("span.tag.lost", {}, "Target lost"),
      actions.some(action => action.secret && action.name) && h("span.tag", {}, "Secret"),
      rowTags(row),
    ),
    h("div.lane", {}, bars(state, row, ticks)),
    members(state, row, options),
  );
}

/**
 * One bar for each count on which someone in the row lands, stops waiting or is ready. The longest is drawn first.
 * @param {State} state
 * @param {Row} row
 * @param {number} ticks
 */
function bars(state, row, ticks) {
  const count = state.count ?? 1;
  /** @type {Map<number, import("../ui/dom.js").View>} */
  const byCount = new Map();
  const add = (/** @type {number} */ end, /** @type {string} */ words, /** @type {object} */ classes, title = "") => {
    const props = { vars: { at: Math.min(end - count, ticks - 1) }, classes, title: title || undefined };
    byCount.set(end, h("div.bar", props, h("span.pin", {}, h("span.unseen", {}, words), end)));
  };
  for (const one of row) {
    const { until, ready_at: ready } = one;
    if (one.stance === "waiting" && until) add(until, "until ", { idle: true });
    if (mustDeclare(state, one) && ready && ready > count) add(ready, "from ", { idle: true });
  }
  for (const { due, interruptible, breakdown = [] } of row.flatMap(one => one.action ?? [])) {
    const now = due === count;
    if (typeof due === "number") add(due, "lands on ", { now, breakable: interruptible && !now }, breakdownText(breakdown));
  }
  return [...byCount].sort(([a], [b]) => b - a).map(([, bar]) => bar);
}
