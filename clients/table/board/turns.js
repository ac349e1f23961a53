/** The order of a round, in the sections that the service gives it. */

import { h } from "../ui/dom.js";
import { card } from "../ui/shell.js";
import { foldGroups, members, memoRow, rowClasses, rowTags, sharesRow, who } from "./groups.js";
import { actionsText, figuresOf, find, hasActed, nameOf, sideColor } from "./parts.js";

/**
 * @import { Combatant, State } from "../../js/types.js"
 * @import { BoardOptions } from "./board.js"
 * @import { Row } from "./groups.js"
 */

/**
 * @param {State} state
 * @param {BoardOptions} options
 */
export function turns(state, options) {
  const { sections = [], order } = state;
  const single = sections.length < 2;
  const band = (/** @type {string} */ label, /** @type {Combatant[]} */ combatants, titled = true) => {
    const places = foldGroups(state, combatants).map(row => memoRow(state, row, options, () => place(state, row, options)));
    return h(
      "div.band",
      { key: label },
      titled && h("h3", {}, label),
      places.length ? h("ol", {}, places) : h("p.muted", {}, "Nobody this round"),
    );
  };
  const inSections = sections.map(({ members: ids }) => ids.flatMap(id => find(state, id) ?? []));
  /** @type {Combatant[]} */
  const outside = [];
  for (const one of state.combatants.filter(({ id }) => !order.includes(id))) {
    // The fallen of a folded group stay in its row.
    const section = one.defeated && inSections.find(those => those.some(other => sharesRow(state, one, other)));
    (section || outside).push(one);
  }
  const bands = sections.map(({ label }, index) => band(label, inSections[index] ?? [], !single));
  return card(
    "section.round",
    "The round",
    options.tools,
    h("div.bands", { classes: { single } }, bands),
    outside.length > 0 && h("div.outside", {}, band("Not in this round", outside)),
  );
}

/**
 * @param {State} state
 * @param {Row} row
 * @param {BoardOptions} options
 */
function place(state, row, options) {
  const first = row.find(one => !one.defeated) ?? row[0];
  const acting = row.find(({ id }) => id === state.turn);
  const done = !first.defeated && row.every(one => one.defeated || hasActed(state, one));
  const actions = row.flatMap(one => one.action ?? []);
  return h(
    "li.place",
    {
      key: row[0].id,
      "data-id": row[0].id,
      "data-side": sideColor(state, first.side),
      "aria-current": acting ? "step" : undefined,
      classes: { ...rowClasses(row, options), turn: acting, done },
    },
    typeof first.initiative === "number" &&
      h("b.initiative", { title: first.why?.initiative }, h("span.unseen", {}, "Initiative "), first.initiative),
    who(row, options),
    h(
      "div.doing",
      {},
      acting && h("span.tag.now", { mounted: followTurn }, row.length > 1 ? `${acting.name} acts now` : "Acts now"),
      done && h("span.unseen", {}, "Has acted"),
      actions.length > 0 ? h("span.deed", {}, actionsText(state, actions)) : !first.defeated && figures(state, first),
      actions.some(action => action.target_lost) && h("span.tag.lost", {}, "Target lost"),
      rowTags(row),
    ),
    members(state, row, options),
  );
}

/** Where the round scrolls within its card, it keeps the turn in sight. @param {HTMLElement} tag */
function followTurn(tag) {
  const [round, item] = [tag.closest(".round"), tag.closest("li")];
  if (round && item) round.scrollTop = item.offsetTop - round.clientHeight / 4;
}

/**
 * Whom its initiative is compared with, or else its figures.
 * @param {State} state
 * @param {Combatant} one
 */
function figures(state, one) {
  const { enemy_initiative: enemy, opponent } = one;
  const words =
    typeof enemy === "number"
      ? [`against ${enemy}`, opponent && nameOf(state, opponent)]
      : figuresOf(state, one).map(({ field, label, value }) => field !== "initiative" && `${label} ${value}`);
  return h("span.standing", {}, words.filter(Boolean).join(" · "));
}
