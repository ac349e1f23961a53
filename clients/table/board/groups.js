/** A row of the board shows one combatant, or a group folded together. */

import { h, memo, named } from "../ui/dom.js";
import { hasActed, healthBar, healthShare, healthText, nameOf, sideColor, statuses, statusTag } from "./parts.js";

/**
 * @import { Combatant, State } from "../../js/types.js"
 * @import { BoardOptions } from "./board.js"
 * @typedef {[Combatant, ...Combatant[]]} Row
 */

/** A smaller group has room for a row each, unless the fight is large. */
const FOLDED_GROUP = 4;
const LARGE_FIGHT = 12;
/** In a larger group, the members' hit points are only drawn as bars. */
const ROOMY_GROUP = 12;

/**
 * @param {State} state
 * @param {Combatant[]} combatants
 * @returns {Row[]} In the order of their first members.
 */
export function foldGroups(state, combatants) {
  /** @type {Map<string, Row>} */
  const rows = new Map();
  for (const one of combatants) {
    const key = rowKey(state, one);
    const row = rows.get(key);
    if (row) row.push(one);
    else rows.set(key, [one]);
  }
  const joiningOrder = new Map(state.combatants.map((one, index) => [one, index]));
  return [...rows.values()].map(row => row.sort((a, b) => (joiningOrder.get(a) ?? 0) - (joiningOrder.get(b) ?? 0)));
}

/** @param {State} state @param {Combatant} one @param {Combatant} other */
export function sharesRow(state, one, other) {
  return one.group === other.group && rowKey(state, one) === rowKey(state, other);
}

/** @param {State} state @param {Combatant} one */
function rowKey(state, one) {
  const fewest = state.combatants.length > LARGE_FIGHT ? 2 : FOLDED_GROUP;
  return groupOf(state, one).length >= fewest ? JSON.stringify([one.group, one.side, one.hidden]) : one.id;
}

/** Those of its group who are on its side, itself included. @param {State} state @param {Combatant} one */
export function groupOf(state, one) {
  return one.group ? state.combatants.filter(other => other.group === one.group && other.side === one.side) : [one];
}

/** "Goblin 3" is the name "Goblin" and the number "3". @param {Pick<Combatant, "name">} member */
export function nameAndNumber({ name }) {
  const [, stem = name, number] = /^(.+?)\s*(\d+)$/s.exec(name) ?? [];
  return { stem, number };
}

/** "Goblin × 8". @param {readonly [Combatant, ...Combatant[]]} row */
export function rowName(row) {
  return row.length === 1 ? row[0].name : `${nameAndNumber(row[0]).stem} × ${row.length}`;
}

/**
 * Builds a row only when something that it shows has changed. A step leaves most combatants the very same objects.
 * @param {State} state
 * @param {Row} row
 * @param {BoardOptions} options
 * @param {() => import("../ui/dom.js").View} build
 * @param {readonly unknown[]} [inputs] Whatever else of the state this layout's row shows.
 */
export function memoRow(state, row, { select, selected = [], mine = [] }, build, inputs = []) {
  const all = [Boolean(select), sideColor(state, row[0].side), ...inputs];
  for (const one of row) {
    const { id, action, opponent } = one;
    all.push(one, selected.includes(id), mine.includes(id), id === state.turn, hasActed(state, one));
    for (const other of [opponent, action?.target, ...(action?.targets ?? [])]) all.push(other && nameOf(state, other));
  }
  return memo(row[0], all, build);
}

/**
 * The classes of a row.
 * @param {Row} row
 * @param {BoardOptions} options
 */
export function rowClasses(row, { selected = [], mine = [] }) {
  return {
    selected: row.some(({ id }) => selected.includes(id)),
    mine: row.some(({ id }) => mine.includes(id)),
    down: row.every(one => one.defeated),
    folded: row.length > 1,
  };
}

/**
 * Its name and health. The name is the button that picks it, or all of a group who still stand.
 * @param {Row} row
 * @param {BoardOptions} options
 */
export function who(row, { select, selected = [], mine }) {
  const standing = row.filter(one => !one.defeated);
  const ids = (standing.length ? standing : row).map(({ id }) => id);
  const pressed = ids.every(id => selected.includes(id));
  const onclick = (/** @type {MouseEvent} */ event) => select?.(ids, addsToSelection(event));
  return h(
    "div.who",
    {},
    select ? h("button.name", { onclick, "aria-pressed": pressed }, rowName(row)) : h("span.name", {}, rowName(row)),
    mine?.includes(row[0].id) && h("span.tag.you", {}, "You"),
    row.length === 1 ? healthBar(row[0]) : standing.length < row.length && h("span.health", {}, `${standing.length} up`),
  );
}

/** What is true of its members, each with how many it is true of. @param {Row} row */
export function rowTags(row) {
  if (row.length === 1) return statuses(row[0]).map(status => statusTag(status));
  const all = row.filter(one => !one.defeated).flatMap(statuses);
  const distinct = all.filter((status, index) => all.findIndex(({ name }) => name === status.name) === index);
  return distinct.map(status => {
    const { length } = all.filter(({ name }) => name === status.name);
    return statusTag({ ...status, note: `× ${length}` });
  });
}

/**
 * A small button for each member of a folded group.
 * @param {State} state
 * @param {Row} row
 * @param {BoardOptions} options
 */
export function members(state, row, { select, selected = [] }) {
  if (row.length === 1) return null;
  const chip = (/** @type {Combatant} */ one) => {
    const { props, face } = memberLook(one, row.length <= ROOMY_GROUP);
    const classes = { ...props.classes, turn: one.id === state.turn, done: hasActed(state, one) };
    const shared = { ...props, classes, "data-member": one.id };
    if (!select) return h("span.member", shared, face);
    const onclick = (/** @type {MouseEvent} */ event) => select([one.id], addsToSelection(event));
    return h("button.member", { ...shared, "aria-pressed": selected.includes(one.id), onclick }, named(face, one.name));
  };
  return h("div.members", {}, row.map(chip));
}

/**
 * How one member of a group is drawn: its number over a bar of its health.
 * @param {Combatant} one
 * @param {boolean} withHitPoints
 */
export function memberLook(one, withHitPoints) {
  const marks = statuses(one).map(({ name }) => name);
  return {
    props: {
      key: one.id,
      title: [one.name, healthText(one), ...marks].filter(Boolean).join(" · "),
      "data-health": one.health,
      vars: { share: healthShare(one) },
      classes: { fallen: one.defeated, marked: marks.length > 0 && !one.defeated },
    },
    face: [
      h("b", {}, nameAndNumber(one).number ?? one.name),
      withHitPoints && !one.defeated && one.hp !== null && h("small", {}, `${one.hp} hp`),
    ],
  };
}

/** @param {MouseEvent} event */
function addsToSelection({ shiftKey, ctrlKey, metaKey }) {
  return shiftKey || ctrlKey || metaKey;
}
