/** Getting a combat and its combatants into Upcount, and out again. */

import { newKey } from "../js/upcount.js";
import { publicChanges, sync } from "./bridge.js";
import { playBy, playOf, systems } from "./catalog.js";
import { asGM, linkOf, send } from "./commands.js";
import { diagnose } from "./diagnosis.js";
import { askConnection, askRuleset } from "./dialogs.js";
import * as host from "./host.js";
import { combatantOf } from "./lineup.js";
import { publicNames } from "./names.js";
import { campaignPath, connected, connection, forget, service } from "./service.js";
import { fillIn, isAboutSheets } from "./sheet-form.js";
import { answerKey, lacking, newCombatant, PARTY } from "./sheets.js";

/** @import { Play } from "./catalog.js" */
/** @import { Link, Row } from "./host.js" */
/** @import { Figures } from "./sheets.js" */
/** @import { Draft, Opened, Ruleset } from "../js/types.js" */

/** @typedef {string | {extends: string, game?: any}} Wanted A ruleset, as a request names it. */

/**
 * Ask for the address and key until they work.
 * @param {string | null} [known] A fault.
 * @returns {Promise<boolean>} Whether they were saved.
 */
export async function connect(known = null) {
  let tried = await askConnection(connection(), known);
  while (tried) {
    const fault = await diagnose(tried);
    if (!fault) {
      await host.save("connection", tried);
      host.notify("info", host.say("connected"));
      return true;
    }
    tried = await askConnection(tried, fault);
  }
  return false;
}

/** Whether the service answers, after asking for a key or an address if it takes that. */
async function ensureConnected() {
  const fault = connected() ? await diagnose(connection()) : null;
  return (connected() && !fault) || connect(fault);
}

export async function chooseRuleset() {
  if (!(await ensureConnected())) return;
  if (campaignPath()) throw new Error(host.say("campaignRules"));
  const chosen = await askRuleset(await systems(), host.setting("ruleset"));
  if (chosen) await host.save("ruleset", chosen);
}

/**
 * Open an encounter for a combat.
 * @param {string} combat @param {Wanted} [given] By default, the world's or the campaign's.
 */
export async function link(combat, given) {
  if (!host.me().gm) throw new Error(host.say("gmOnly"));
  if (!(await ensureConnected())) return;
  if (given && campaignPath()) throw new Error(host.say("campaignRules"));
  const [rolls, preset, game] = [host.setting("rolls"), host.setting("ruleset"), host.gameName()];
  const ruleset = given ?? (rolls && game ? { extends: preset, game } : preset);
  const play = await playBy(await whole(ruleset), rolls);
  const open = () => openEncounter(combat, ruleset, play);
  const short = host.rows(combat).filter((row) => lacking(row, play));
  if (short.length) return fillIn(short, play, open);
  try {
    await open();
  } catch (error) {
    // An answer kept from an earlier fight may not suit this ruleset.
    if (!isAboutSheets(error)) throw error;
    await fillIn(host.rows(combat), play, open, { fault: error.message });
  }
}

/**
 * Enough of the ruleset to make sheets by. The first sync corrects them by the rest.
 * @param {Wanted} wanted @returns {Promise<Ruleset>}
 */
async function whole(wanted) {
  if (campaignPath()) return (await service().request("GET", `${campaignPath()}/rules`)).ruleset;
  const { extends: name, game: played } = typeof wanted === "string" ? { extends: wanted, game: undefined } : wanted;
  const preset = await service().request("GET", `/v1/rulesets/${encodeURIComponent(name)}`);
  return { ...preset, game: played && { name: played.extends ?? played } };
}

/** @param {string} combat @param {Wanted} ruleset @param {Play} play */
async function openEncounter(combat, ruleset, play) {
  if (host.link(combat)) return;
  const rows = host.rows(combat).filter((row) => !lacking(row, play));
  const names = publicNames(rows);
  const fight = { name: host.title(combat), combatants: rows.map((row) => newCombatant(row, play, names[row.id])) };
  // Where the game system rolls, a player's End Turn reports its damage.
  const table_dice = play.rolls ? "gm" : "everyone";
  /**
   * Foundry's actors take part, in place of a campaign's own party.
   * @param {string} idempotencyKey @returns {Promise<Opened>}
   */
  const create = (idempotencyKey) =>
    campaignPath()
      ? service().request("POST", `${campaignPath()}/encounters`, { json: { ...fight, party: [] }, idempotencyKey })
      : service().create({ ...fight, ruleset, table_dice, party: PARTY }, { idempotencyKey });
  // Two GMs who press together get the same encounter.
  const opened = await create(`foundry-${host.world()}-${combat}-${host.formerLink(combat)}`).catch((error) => {
    // An earlier try was cut short, and the combat has changed since.
    if (error.code === "idempotency_key_reused") return create(newKey());
    const culprit = rows[Number(/combatants\[(\d+)]/.exec(error.message)?.[1])];
    if (culprit) error.message = host.say("unfit", { name: culprit.name, fault: error.message });
    throw error;
  });
  const { id, version, state } = opened;
  if (!play.rolls && state.table_dice !== table_dice)
    await service().encounter(id).send({ type: "configure", table_dice });
  const first = await publicChanges({ encounter: id, rolls: play.rolls, version }, version);
  if (!host.link(combat)) await host.setLink(combat, first);
  await sync(combat);
}

/** Hand a combat back to Foundry. This needs no service, and leaves the encounter as it is. @param {string} combat */
export async function unlink(combat) {
  if (!host.me().gm) throw new Error(host.say("gmOnly"));
  const { encounter } = linkOf(combat);
  await host.setLink(combat, null);
  await forget(encounter);
  await host.clearCustomStatuses(combat);
}

/** End the encounter of a combat that has been deleted. @param {Link} link */
export async function close({ encounter }) {
  await forget(encounter);
  await service().encounter(encounter).send({ type: "end", optional: true });
}

/**
 * Set what a combatant's actor doesn't say, for it and the actor's other tokens.
 * @param {string} combat @param {Row} row
 */
export async function completeSheet(combat, row) {
  const encounter = asGM(combat);
  const play = await playOf(linkOf(combat));
  const known = combatantOf(await encounter.state(), row.id)?.sheet;
  /** @param {Figures[]} changed */
  async function apply([changes]) {
    // The answers are in this browser, which may not be the one that leads.
    await sync(combat);
    const [state, rows] = [await encounter.state(), host.rows(combat)];
    const names = publicNames(rows, state);
    /** @param {Row} other @returns {Draft[]} */
    function commandFor(other) {
      if (combatantOf(state, other.id)) return [{ type: "edit", actor: other.id, changes }];
      if (lacking(other, play)) return [];
      return [{ type: "join", combatant: newCombatant(other, play, names[other.id], state.party ?? PARTY) }];
    }
    const commands = rows.filter((other) => answerKey(other) === answerKey(row)).flatMap(commandFor);
    if (commands.length) await send(combat, commands);
  }
  /** @param {Figures[]} changed */
  const applyAnyway = (changed) =>
    // A tab that took the lead meanwhile may have added it first.
    apply(changed).catch((error) => (error.code === "duplicate_id" ? apply(changed) : Promise.reject(error)));
  await fillIn([row], play, applyAnyway, { known });
}
