/** The GM's desk: one combatant, several at once, or what there is to do before and after the fight. */

import { foldGroups, rowName } from "../board/groups.js";
import { healthText, sideColor, sides } from "../board/parts.js";
import { h } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { counted, listed, phrase } from "../ui/words.js";
import { choices } from "./choices.js";
import { outcome } from "./cue.js";
import { openInvites, openJoin } from "./dialogs.js";
import { controls, controlsForAll } from "./gm-controls.js";
import { alerts, portrait } from "./portrait.js";
import { savesPart } from "./saves.js";
import { settings } from "./settings.js";
import { repertoire, statBlock } from "./stat-block.js";
import { upkeep } from "./upkeep.js";

/**
 * @import { Combatant } from "../../js/types.js"
 * @import { Desk } from "./desk.js"
 */

/** @param {Desk} desk */
export function gmDesk(desk) {
  return h("section.card.desk", { "aria-label": "Desk", tabindex: -1 }, contents(desk));
}

/** @param {Desk} desk */
function contents(desk) {
  const { actor, state, picked } = desk;
  if (state.status === "ended") return aftermath(desk);
  if (!actor) return scene(desk);
  const back = picked.length > 0 && iconButton("close", "Back to whoever is next", { onclick: () => desk.pick([]) });
  return picked.length > 1 ? several(desk, actor, back) : one(desk, actor, back);
}

/** @param {Desk} desk @param {Combatant} actor @param {import("../ui/dom.js").Child} back */
function one(desk, actor, back) {
  return [
    portrait(desk, actor, back),
    alerts(desk, actor),
    body(desk, h("div.doings", {}, choices(desk), repertoire(desk, actor)), !desk.aiming && statBlock(desk, actor)),
    !desk.aiming && h("div.upkeep", {}, upkeep(desk), controls(desk, actor)),
  ];
}

/**
 * The part that scrolls. It starts at the top for each combatant. A key on it would do that too, but would build it all
 * again at every turn.
 * @param {Desk} desk
 * @param {...import("../ui/dom.js").Child} parts
 */
function body(desk, ...parts) {
  const mounted = (/** @type {HTMLElement} */ marker) => marker.parentElement?.scrollTo(0, 0);
  return h("div.desk-body", {}, parts, h("span", { key: desk.fieldKey, hidden: true, mounted }));
}

/** A group that is picked whole can also declare together. @param {Desk} desk @param {Combatant} actor @param {import("../ui/dom.js").Child} back */
function several(desk, actor, back) {
  const { selection, state } = desk;
  const group = desk.offer?.together ?? [];
  const declares = group.length > 1 && group.every(id => desk.picked.includes(id));
  const names = listed(foldGroups(state, selection).map(rowName));
  return [
    h(
      "div.portrait",
      { "data-side": sideColor(state, actor.side) },
      h("div.heading", {}, h("h2", {}, `${selection.length} picked`), back),
      h("p.muted.small", {}, names),
    ),
    body(desk, declares && h("div.doings", {}, choices(desk)), !desk.aiming && h("div.stats", {}, savesPart(desk))),
    !desk.aiming && h("div.upkeep", {}, upkeep(desk), controlsForAll(desk)),
  ];
}

/** @param {Desk} desk */
function scene(desk) {
  return h(
    "div.stack.scene",
    {},
    h("h2", {}, "Set the scene"),
    h("p.muted", {}, "Pick anyone on the board to edit or hide them. When all are ready, roll initiative."),
    h(
      "div.chips",
      {},
      h("button", { onclick: () => openJoin(desk) }, icon("add"), "Add combatants"),
      h("button", { onclick: () => openInvites(desk.live) }, icon("invite"), "Invite players"),
    ),
    desk.state.combatants.length > 0 && settings(desk),
  );
}

/** @param {Desk} desk */
function aftermath({ state }) {
  const side = (/** @type {string} */ name) => {
    const all = state.combatants.filter(each => each.side === name);
    const standing = all.filter(each => !each.defeated);
    const fallen = name === state.party ? all.filter(each => each.defeated) : [];
    return h(
      "li",
      { key: name, "data-side": sideColor(state, name) },
      h("h3", {}, phrase(name)),
      h("p", {}, `${standing.length} of ${counted(all.length, "combatant")} standing`),
      fallen.map(each => h("p.muted", { key: each.id }, `${each.name}: ${healthText(each).toLowerCase()}`)),
    );
  };
  return h(
    "div.stack.scene",
    {},
    h("h2", {}, outcome(state)),
    h("ul.aftermath", {}, sides(state).map(side)),
    h("p.muted", {}, "Undo reopens the fight, if it ended too soon."),
  );
}
