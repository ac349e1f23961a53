/** The GM's screen: the Next button, the board, and the desk of whoever is picked. */

import { board } from "../board/board.js";
import { h, named, redraw } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { switchDice, typesDice } from "../ui/preferences.js";
import { listed } from "../ui/words.js";
import { aimAt } from "./aiming.js";
import { areaPanel } from "./area.js";
import { chip, toggle } from "./buttons.js";
import { openCoops, openInvites, openJoin, openKeys, openMenu } from "./dialogs.js";
import { fightBar } from "./frame.js";
import { gmDesk } from "./gm-desk.js";
import { nextBar, pressNext, redo, rollAll, undo } from "./next.js";
import { logWithNotes } from "./notes.js";

/**
 * @import { Combatant } from "../../js/types.js"
 * @import { Desk } from "./desk.js"
 */

/** @param {Desk} desk */
export function gmScreen(desk) {
  const { live, state } = desk;
  const options = {
    selected: desk.selection.map(({ id }) => id),
    select: (/** @type {string[]} */ ids, adding = false) => onBoardTap(desk, ids, adding),
    tools: h("div.chips", {}, toggle("Pick several", desk.pickingSeveral, () => switchPicking(desk))),
    coopTools: h("div.chips", {}, chip(desk, "Form coops…", () => openCoops(desk))),
  };
  return [
    fightBar(live, "", tools(desk)),
    h(
      "main.gm",
      { tabindex: -1, "data-version": desk.offer?.version },
      nextBar(desk),
      state.status === "ended"
        ? h("div.boards", { tabindex: 0, role: "group", "aria-label": "How it ended" }, board(state))
        : h("div.boards", {}, needsAttention(desk), board(state, options)),
      gmDesk(desk),
      areaPanel(desk) ?? logWithNotes(desk),
    ),
  ];
}

/** @param {Desk} desk @param {string} key */
export function gmShortcut(desk, key) {
  const element = (/** @type {string} */ selector, index = 0) =>
    /** @type {HTMLElement | undefined} */ (document.querySelectorAll(selector)[index]);
  if (/^[1-9]$/.test(key)) return () => element(".desk :is(.target, button.member, .choice)", Number(key) - 1)?.click();
  const goBack = () => {
    if (desk.aiming) return (desk.aiming = null);
    element("main")?.focus();
    return desk.pick([]);
  };
  return new Map([
    [" ", () => /** @type {unknown} */ (pressNext(desk))],
    ["g", () => (desk.offer?.next?.volley?.length ?? 0) > 1 && rollAll(desk)],
    ["u", () => undo(desk)],
    ["r", () => redo(desk)],
    ["j", () => pickNeighbor(desk, 1)],
    ["k", () => pickNeighbor(desk, -1)],
    ["m", () => switchPicking(desk)],
    ["d", () => element(".desk [name=amount]")?.focus()],
    ["a", () => openJoin(desk)],
    ["i", () => openInvites(desk.live)],
    ["?", openKeys],
    ["Escape", goBack],
  ]).get(key);
}

/** @param {Desk} desk */
function switchPicking(desk) {
  desk.pickingSeveral = !desk.pickingSeveral;
}

/**
 * While a choice waits for its target, the board gives it. Otherwise the tap picks, or adds to those picked.
 * @param {Desk} desk
 * @param {string[]} ids
 * @param {boolean} adding
 */
function onBoardTap(desk, ids, adding) {
  const aimed = desk.offer?.choices.find(({ id }) => id === desk.aiming);
  const isTarget = aimed?.aim === "target" && ids.length === 1 && aimed.candidates?.includes(ids[0] ?? "");
  if (aimed && isTarget) return desk.resting || aimAt(desk, aimed, ids);
  if (!adding && !desk.pickingSeveral) return pickAndShow(desk, ids);
  const others = desk.picked.filter(id => !ids.includes(id));
  return desk.pick(ids.every(id => desk.picked.includes(id)) ? others : [...others, ...ids]);
}

/** In the order of the board, through the members of each group. @param {Desk} desk @param {number} step */
function pickNeighbor(desk, step) {
  const places = document.querySelectorAll(".boards [data-id]:not(.folded), .boards [data-member]");
  const ids = [...places].map(place => place.getAttribute("data-id") ?? place.getAttribute("data-member"));
  const id = ids.at((ids.indexOf(desk.picked[0] ?? desk.actor?.id ?? null) + step) % ids.length);
  return id && pickAndShow(desk, [id]);
}

/** On a narrow screen the desk is below the board. @param {Desk} desk @param {string[]} ids */
async function pickAndShow(desk, ids) {
  await desk.pick(ids);
  await redraw();
  document.querySelector(".boards .selected")?.scrollIntoView({ block: "nearest" });
  document.querySelector(".desk .portrait")?.scrollIntoView({ block: "start" });
}

/** @param {Desk} desk */
function tools(desk) {
  const { state, live } = desk;
  const history = (/** @type {"undo" | "redo"} */ name, /** @type {string} */ label, /** @type {() => unknown} */ onclick) => {
    const words = live.view?.undo_preview?.[name]?.text;
    return h(
      `button.quiet.${name}`,
      { title: words ? `${label}: ${words}` : label, "aria-disabled": desk.blocked, disabled: !state[`${name}_step`], onclick },
      named([name === "undo" && words && h("span.roomy", {}, words), icon(name)], label),
    );
  };
  return [
    history("undo", "Undo", () => undo(desk)),
    history("redo", "Redo", () => redo(desk)),
    h(
      "button.quiet.roomy",
      { "aria-pressed": typesDice(), onclick: switchDice, title: "Type in the dice that you roll at the table" },
      icon("dice"),
      "Real dice",
    ),
    h("button.quiet.roomy", { disabled: state.status === "ended", onclick: () => openJoin(desk) }, icon("add"), "Add"),
    h("button.quiet.roomy", { onclick: () => openInvites(live) }, icon("invite"), "Invite"),
    iconButton("menu", "Menu", { onclick: () => openMenu(desk) }),
  ];
}

/** Those who have lost their target, and players who wait for the GM's word. @param {Desk} desk */
function needsAttention(desk) {
  const { status, layout, combatants, decided } = desk.state;
  const notice = (/** @type {string} */ words, /** @type {string} */ verb, /** @type {Combatant} */ one) =>
    h("div.notice.problem.heading", { key: verb }, h("span", {}, words), h("div.chips", {}, chip(desk, `${verb} ${one.name}…`, () => pickAndShow(desk, [one.id]))));
  const lost = combatants.filter(one => one.action?.target_lost && !one.defeated);
  const asking = combatants.find(one => one.proposal);
  const names = listed(lost.map(({ name }) => name), 3);
  if (status !== "running" || decided) return null;
  return [
    layout === "timeline" && lost[0] && notice(`${names} ${lost.length === 1 ? "has" : "have"} lost the target.`, "Refocus", lost[0]),
    asking && notice(`${asking.name} asks for: ${asking.proposal}`, "Answer", asking),
  ];
}
