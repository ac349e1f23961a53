/** Bringing combatants into a fight that exists, and changing their sheets. */

import { sides } from "../board/parts.js";
import { AddPanel, USUAL_FOES } from "../sheets/add-panel.js";
import { SheetContext } from "../sheets/context.js";
import { SheetEditor } from "../sheets/editor.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { Latest } from "../ui/latest.js";
import { notice, section } from "../ui/shell.js";
import { attempt, say } from "../ui/toast.js";

/**
 * @import { Combatant, EncounterDraft, NewCombatant, NewHero, Reinforcements } from "../../js/types.js"
 * @import { Row } from "../sheets/context.js"
 * @import { Child } from "../ui/dom.js"
 * @import { Desk } from "./desk.js"
 * @import { Live } from "./live.js"
 */

/** @type {WeakMap<Live, SheetContext>} */
const contexts = new WeakMap();

/** @param {Desk} desk */
async function contextOf({ live, state }) {
  const context = contexts.get(live) ?? (await SheetContext.of(live));
  contexts.set(live, context);
  context.party = state.party ?? context.party;
  return context;
}

/** The dialog opens at once, so that the keys typed next don't act on the fight. @param {Desk} desk */
export function openJoin(desk) {
  /** @type {Latest<() => Child>} */
  const body = new Latest();
  openDialog("Add combatants", () => body.value?.() ?? body.placeholder("Fetching the rules…"), { wide: true });
  return body.load(async () => {
    const context = await contextOf(desk);
    const [joining, prepared] = [joinPanel(desk, context), await reinforcements(desk, context)];
    return () => [joining(), prepared];
  });
}

/** @param {Desk} desk @param {SheetContext} context */
function joinPanel(desk, context) {
  /** About those who joined last. @type {readonly string[]} */
  let warnings = [];
  const add = async (/** @type {Row} */ typed) => {
    const read = await context.read(typed);
    if (!(await desk.send({ type: "join", combatant: /** @type {NewCombatant} */ (read.sheet) }))) return false;
    warnings = read.warnings;
    say(typed.quantity > 1 ? `${typed.quantity} of ${typed.name} join the fight.` : `${typed.name} joins the fight.`);
    return true;
  };
  const addFile = async (/** @type {EncounterDraft} */ file) => {
    const checked = await context.check({ combatants: file.combatants, coops: file.coops, party: context.party });
    if (checked.problems.length) throw new Error(checked.problems.map(({ detail }) => detail).join(" "));
    const joined = await desk.send([
      ...checked.combatants.map(combatant => ({ type: "join", combatant })),
      ...file.coops.map(coop => ({ type: "form_coop", ...coop })),
    ]);
    if (!joined) return false;
    const ignored = file.ruleset ? ["The file's ruleset is left out: a fight keeps the one that it was opened with."] : [];
    warnings = [...new Set([...(file.warnings ?? []), ...checked.warnings, ...ignored])];
    if (!warnings.length) closeDialog();
    return true;
  };
  // Once the party is there, whoever comes is more likely a foe.
  const present = sides(desk.state);
  const side = present.length ? (present.findLast(name => name !== context.party) ?? USUAL_FOES) : context.party;
  const panel = new AddPanel(context, { sides: () => sides(desk.state), side, focus: true, add, addFile });
  return () => [notice(warnings), panel.view()];
}

/** A campaign's plans, and its heroes who sat out, each one tap from joining. @param {Desk} desk @param {SheetContext} context */
async function reinforcements({ live }, { library }) {
  if (!library) return null;
  const [plans, { party }] = await Promise.all([library.api.plans(), library.api.state()]);
  const button = (/** @type {string} */ name, /** @type {Reinforcements} */ who) => {
    const bring = async () => {
      await library.api.reinforce(live.id, who);
      closeDialog();
    };
    return h("button", { onclick: () => attempt(bring) }, name);
  };
  const group = (/** @type {string} */ title, /** @type {Child[]} */ buttons) =>
    buttons.length > 0 && section(title, null, h("div.chips", {}, buttons));
  return [
    group(
      "Bring in a plan",
      plans.filter(({ combatants }) => combatants?.length).map(({ id, name }) => button(name, { plan: id })),
    ),
    group(
      "Bring in a hero",
      party.filter(hero => !hero.encounter && hero.fate !== "dead").map(({ id = "", name }) => button(name, { party: [id] })),
    ),
  ];
}

/** @param {Desk} desk @param {Combatant} one */
export function openSheet(desk, one) {
  const { id, name, sheet } = one;
  return attempt(async () => {
    const context = await contextOf(desk);
    const [editor, enlist] = await Promise.all([
      SheetEditor.open(context, sheet ?? {}, { sides: sides(desk.state) }),
      enlistButton(desk, context, one),
    ]);
    const save = async () => {
      const changes = await editor.changes();
      return Object.keys(changes).length ? desk.sendAndClose({ type: "edit", actor: id, changes }) : closeDialog();
    };
    openDialog(`Edit ${name}`, () => editor.view("Save", save, enlist), { wide: true });
  });
}

/**
 * Makes a hero of someone who joined the party's side in this fight, so that the campaign keeps it.
 * @param {Desk} desk @param {SheetContext} context @param {Combatant} one
 */
async function enlistButton({ state }, { library }, { id, name, side, sheet }) {
  if (!library || !sheet || side !== state.party || state.status === "ended") return null;
  const { party } = await library.api.state();
  if (party.some(hero => hero.id === id)) return null;
  const enlist = async () => {
    await library.api.saveHero(id, /** @type {NewHero} */ (sheet));
    say(`${name} joins the party.`);
  };
  return h("button", { type: "button", onclick: () => attempt(enlist) }, "Keep in the party");
}
