/** The panel for a blow that called for saves: each target's save and damage, which the GM can still change. */

import { find, nameOf, sideColor } from "../board/parts.js";
import { h, named } from "../ui/dom.js";
import { select } from "../ui/forms.js";
import { iconButton } from "../ui/icons.js";
import { card } from "../ui/shell.js";
import { phrase } from "../ui/words.js";
import { chip } from "./buttons.js";
import { redo, undo } from "./next.js";

/**
 * @import { Draft, Reacted, Resolved, Result, SaveCalled } from "../../js/types.js"
 * @import { Desk } from "./desk.js"
 * @typedef {Resolved | Reacted | SaveCalled} Blow
 * @typedef {{ blow: Blow, commands: Draft[], advanced: boolean }} Landing The last of its `commands` lands the blow.
 */

/** It shows until anything else happens in the fight. @param {Desk} desk */
export function areaPanel(desk) {
  const { state } = desk;
  const blow = landingOf(desk)?.blow;
  if (!blow || desk.dismissedPanel === blow.step) return null;
  const caught = blow.results.map(({ target }) => target);
  const isArea = blow.type === "save_called" || abilityOf(state, blow)?.targets === "many";
  const others = state.combatants.filter(({ id, defeated }) => !caught.includes(id) && !defeated);
  const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => amend(desk, blow, { targets: [...caught, target.value] });
  /** @type {[string, string][]} */
  const options = others.map(({ id, name }) => [id, name]);
  const heading = h(
    "div.chips",
    {},
    isArea && others.length > 0 && select("Also catch", "also", [["", "…"], ...options], { current: "", onchange, disabled: desk.blocked }),
    iconButton("close", "Close the panel", { onclick: () => (desk.dismissedPanel = blow.step ?? 0) }),
  );
  const rows = blow.results.map(result => targetRow(desk, blow, result, isArea && caught.length > 1));
  return card("section.area", titleOf(desk, blow), heading, h("ul.caught", {}, rows));
}

/** @param {Desk} desk @returns {Landing | undefined} */
function landingOf(desk) {
  return desk.lastTap.at(-1)?.reply.version === desk.state.version ? landedHere(desk) : landedElsewhere(desk);
}

/** The one blow of the last tap, if it called for saves or struck several. @param {Desk} desk @returns {Landing | undefined} */
function landedHere({ lastTap }) {
  const events = lastTap.flatMap(({ reply }) => reply.events);
  const blows = events.filter(event => event.type === "resolved" || event.type === "reacted" || event.type === "save_called");
  const [blow] = blows;
  const commands = lastTap[0]?.commands ?? [];
  if (blows.length !== 1 || commands.some(({ outcomes }) => outcomes)) return undefined;
  const advanced = events.at(-1)?.step !== events[0]?.step;
  return blow?.results.some(({ save }, index) => save || index > 0) ? { blow, commands, advanced } : undefined;
}

/**
 * A blow from a player's phone, or from before a reload. Its command is read back from the log, which says enough only
 * for one that is all saves.
 * @param {Desk} desk
 * @returns {Landing | undefined}
 */
function landedElsewhere({ live, state }) {
  const [blow, ...after] = live.events.filter(({ step }) => step === live.events.at(-1)?.step);
  if (blow?.type !== "resolved" || blow.step !== state.undo_step || after.some(({ type }) => type === "resolved")) return undefined;
  const { actor, results } = blow;
  const allSaves = results.length > 0 && results.every(({ save, total }) => save && typeof total !== "number");
  // The panel takes the log's place, and so would take a half-written note with it.
  const note = /** @type {HTMLInputElement | null} */ (document.querySelector(".log [name=note]"));
  if (!allSaves || note?.value) return undefined;
  const given = results.filter(({ save }) => typeof save?.total !== "number" && !save?.resisted);
  const command = {
    type: "resolve",
    actor,
    saves: Object.fromEntries(given.map(({ target, save }) => [target, save?.success])),
    resist: results.filter(({ save }) => save?.resisted).map(({ target }) => target),
    repeat: after.some(event => event.type === "declared" && event.actor === actor),
    ...(abilityOf(state, blow)?.targets === "many" && { targets: results.map(({ target }) => target) }),
  };
  return { blow, commands: [command], advanced: false };
}

/** @param {Desk["state"]} state @param {Resolved | Reacted} blow */
function abilityOf(state, blow) {
  const used = (blow.type === "reacted" ? blow.reaction : blow.action)?.toLowerCase();
  return find(state, blow.actor)?.sheet?.abilities?.find(({ name }) => name.toLowerCase() === used);
}

/** @param {Desk} desk @param {Blow} blow */
function titleOf({ state }, blow) {
  if (blow.type === "save_called") return phrase(blow.label ?? `${blow.stat} save`);
  return `${nameOf(state, blow.actor)}'s ${blow.type === "reacted" ? blow.reaction : (blow.label ?? blow.action)}`;
}

/**
 * @param {Desk} desk
 * @param {Blow} blow
 * @param {Result} result
 * @param {boolean} removable
 */
function targetRow(desk, blow, { target, save, damage, heal, felled, why }, removable) {
  const name = nameOf(desk.state, target);
  const sent = landingOf(desk)?.commands.at(-1) ?? {};
  const resisting = /** @type {string[]} */ (sent.resist ?? []).filter(id => id !== target);
  const turn = () =>
    amend(desk, blow, save?.resisted ? { resist: resisting } : { saves: { .../** @type {object} */ (sent.saves), [target]: !save?.success } });
  const leaveOut = () => amend(desk, blow, { targets: blow.results.flatMap(other => (other.target === target ? [] : other.target)) });
  const verdict = save?.success ? "Saved" : "Failed";
  return h(
    "li",
    { key: target, "data-side": sideColor(desk.state, find(desk.state, target)?.side ?? ""), classes: { felled } },
    h("span.name", {}, name, why && h("small", {}, why)),
    save?.can_resist &&
      chip(desk, named("Resist", `Spend a legendary resistance of ${name}`), () => amend(desk, blow, { resist: [...resisting, target] })),
    save &&
      chip(desk, named([verdict, h("small", {}, save.total)], `${name}: ${verdict.toLowerCase()}. Turn the save`), turn, {
        title: typeof save.total === "number" ? `${save.total}, needing ${save.needed}` : undefined,
        classes: { saved: save.success, failed: !save.success },
      }),
    h("b.harm", {}, heal ? `+${heal}` : typeof damage === "number" && (damage ? `−${damage}` : "0"), felled && h("span.unseen", {}, " and falls")),
    removable && iconButton("close", `Leave out ${name}`, { "aria-disabled": desk.resting, onclick: leaveOut }),
  );
}

/**
 * Takes the blow back and lands it again on the same dice, so that one undo still takes back all of it.
 * @param {Desk} desk
 * @param {Blow} blow
 * @param {Draft} changes
 */
async function amend(desk, blow, changes) {
  const first = landingOf(desk);
  if (!first) return;
  const landing = { ...first.commands.at(-1), ...changes };
  const targets = /** @type {string[]} */ (landing.targets ?? blow.results.map(({ target }) => target));
  const saves = Object.entries(landing.saves ?? {}).filter(([id]) => targets.includes(id));
  const unrolled = (/** @type {string | undefined} */ id) => id && (!targets.includes(id) || saves.some(([given]) => given === id));
  const rolled = { .../** @type {object} */ (landing.dice), ...Object.fromEntries((blow.rolls ?? []).map(({ purpose, faces }) => [purpose, faces])) };
  const again = {
    ...landing,
    saves: Object.fromEntries(saves),
    resist: /** @type {string[]} */ (landing.resist ?? []).filter(id => targets.includes(id)),
    dice: Object.fromEntries(Object.entries(rolled).filter(([purpose]) => !unrolled(purpose.split(":")[1]))),
  };
  const { picked } = desk;
  if (!(await undo(desk))) return;
  const options = { pickAfter: picked, autoAdvance: first.advanced };
  if (!(await desk.send([...first.commands.slice(0, -1), again], options))) await redo(desk);
}
