/** A player's phone. A spectator gets the same without the desk, scaled to fit a TV. */

import { board, clock } from "../board/board.js";
import { attackRolls, inForce, isNews, subjectOf } from "../board/log.js";
import { find, nameOf, purposeText } from "../board/parts.js";
import { strip } from "../board/strip.js";
import { h } from "../ui/dom.js";
import { fitToWindow } from "../ui/fit.js";
import { iconButton } from "../ui/icons.js";
import { switchDice, typesDice } from "../ui/preferences.js";
import { themeButton } from "../ui/shell.js";
import { chip } from "./buttons.js";
import { choices } from "./choices.js";
import { cue, isCalled } from "./cue.js";
import { openCoops } from "./dialogs.js";
import { fightBar } from "./frame.js";
import { logWithNotes } from "./notes.js";
import { alerts, portrait } from "./portrait.js";
import { repertoire, resources, statBlock } from "./stat-block.js";
import { upkeep } from "./upkeep.js";

/**
 * @import { Combatant, Event as FightEvent } from "../../js/types.js"
 * @import { Desk } from "./desk.js"
 */

/** What a combatant does by choice, as against what befalls it. */
const DEEDS = ["declared", "waited", "cancelled", "refocused", "resolved", "reacted", "spent", "save_settled"];

/** Those of a player's combatants that the fight is waiting for. @param {import("./live.js").Live} live */
export function calledOn({ state, seat }) {
  if (!state || seat?.role !== "player") return [];
  return state.combatants.filter(one => seat.combatants.includes(one.id) && isCalled(state, one));
}

/** @param {Desk} desk */
export function playerScreen(desk) {
  const { live, state, actor } = desk;
  const mine = live.seat?.combatants ?? [];
  const playing = live.seat?.role === "player";
  const dice = playing && desk.mayRoll && iconButton("dice", "Real dice", { "aria-pressed": typesDice(), onclick: switchDice });
  const [called] = calledOn(live);
  const [headline, detail] = cue(state, called ?? actor);
  const coopTools = playing && state.status === "setup" && h("div.chips", {}, chip(desk, "Form coops…", () => openCoops(desk)));
  return [
    fightBar(live, "", dice, themeButton()),
    h(
      "main.player",
      {
        key: playing,
        tabindex: -1,
        "data-version": (playing ? desk.offer : state)?.version,
        classes: { watching: !playing || !actor },
        mounted: playing ? undefined : fitToWindow,
      },
      h(
        "div.lookout",
        {},
        h("div.cue", { classes: { called } }, clock(state), h("div", { role: "status" }, h("h2", {}, headline), h("p", {}, detail))),
        actor && strip(state, mine),
      ),
      actor && playerDesk(desk, actor, mine),
      h("div.boards", {}, board(state, { mine, coopTools })),
      logWithNotes(desk),
    ),
  ];
}

/** @param {Desk} desk @param {Combatant} actor @param {readonly string[]} mine */
function playerDesk(desk, actor, mine) {
  const { state } = desk;
  const tab = (/** @type {string} */ id) =>
    h("button", { key: id, "aria-pressed": id === actor.id, onclick: () => desk.pick([id]) }, nameOf(state, id));
  const idle = !desk.aiming && state.status !== "ended";
  return h(
    "section.card.desk",
    { "aria-label": "Your combatant", tabindex: -1 },
    mine.length > 1 && h("div.chips", {}, mine.filter(id => find(state, id)).map(tab)),
    lastResult(desk, mine),
    portrait(desk, actor),
    alerts(desk, actor),
    idle && resources(desk, actor),
    h("div.doings", {}, choices(desk), repertoire(desk, actor)),
    idle && desk.control("damage") && h("div.upkeep", {}, upkeep(desk)),
    idle && statBlock(desk, actor),
  );
}

/** What came of the player's last tap, or of what the GM last did for them, with its dice. @param {Desk} desk @param {readonly string[]} mine */
function lastResult({ live, state, lastTap }, mine) {
  const tapped = lastTap[0]?.reply.events[0]?.step;
  const isOwn = (/** @type {FightEvent} */ event) => DEEDS.includes(event.type) && mine.includes(subjectOf(event) ?? "");
  const told = inForce(live.events);
  const last = told.findLast(event => isOwn(event) || event.step === tapped);
  const ofStep = told.filter(event => event.step === last?.step && (isOwn(event) || event.step === tapped));
  const news = ofStep.filter(isNews);
  const line = (/** @type {FightEvent} */ event) => {
    const rolls = "rolls" in event ? (event.rolls ?? []) : [];
    const faces = rolls.map(({ purpose, dice, faces: fell }) =>
      h("span.rolled", { title: dice }, `${purposeText(state, purpose)} `, fell.map(face => h("b", {}, face))),
    );
    const figures = [...attackRolls(event), ...savesMade(event)].map(words => h("span.rolled", {}, words));
    return [h("p.told", { key: event.seq }, event.text), faces, figures];
  };
  return h("div.last-result", { role: "status" }, (news.length ? news : ofStep.slice(0, 1)).map(line));
}

/** An area's story is cut short on a phone, so its saves are summed up. @param {FightEvent} event */
function savesMade(event) {
  const saves = "results" in event ? (event.results ?? []).flatMap(({ save }) => save ?? []) : [];
  return saves.length > 1 ? [`${saves.filter(({ success }) => success).length} of ${saves.length} saved`] : [];
}
