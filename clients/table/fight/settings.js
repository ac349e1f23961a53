/** What the players see and may do: which side is the party, whose stats are open, and what they keep up. */

import { foldGroups, rowName } from "../board/groups.js";
import { sides } from "../board/parts.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkbox, select } from "../ui/forms.js";
import { phrase } from "../ui/words.js";

/**
 * @import { Row } from "../board/groups.js"
 * @import { Desk } from "./desk.js"
 */

/** @param {Desk} desk */
export function openSettings(desk) {
  openDialog("What players see and do", () => settings(desk));
}

/** Each change is sent at once. @param {Desk} desk */
export function settings(desk) {
  const { state } = desk;
  const party = state.party ?? "";
  const present = sides(state);
  /** @type {[string, string][]} */
  const options = present.map(side => [side, phrase(side)]);
  if (!present.includes(party)) options.unshift([party, `${phrase(party)} (nobody is on it)`]);
  const setParty = (/** @type {{ target: HTMLSelectElement }} */ { target }) => desk.send({ type: "configure", party: target.value });
  const flag = (/** @type {string} */ label, /** @type {string} */ name, /** @type {boolean} */ on, /** @type {import("./live.js").Step} */ step) =>
    checkbox(label, name, { ticked: on, onchange: () => desk.send(step) });
  const openStats = (/** @type {Row} */ row) => {
    const open = row.some(one => one.open_stats);
    return flag(rowName(row), `open ${row[0].id}`, open, row.map(({ id }) => ({ type: "edit", actor: id, changes: { open_stats: !open } })));
  };
  const playersRoll = state.table_dice === "everyone";
  return h(
    "div.stack.settings",
    {},
    select("The party", "party", options, { current: party, onchange: setParty }),
    h(
      "fieldset",
      {},
      h("legend", {}, "Open stats: players see their hit points and figures"),
      h("div.checkboxes", {}, foldGroups(state, [...state.combatants]).map(openStats)),
    ),
    h(
      "fieldset",
      {},
      h("legend", {}, "Players may"),
      flag("Type in their own dice", "dice", playersRoll, { type: "configure", table_dice: playersRoll ? "gm" : "everyone" }),
      flag("Keep up their own hit points, resources and conditions", "upkeep", Boolean(state.player_upkeep), {
        type: "configure",
        player_upkeep: !state.player_upkeep,
      }),
    ),
  );
}
