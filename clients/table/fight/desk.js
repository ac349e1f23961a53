/** What a GM or a player is doing at a live fight: who is picked, what the service offers them, and sending it. */

import { hasStatus } from "../api.js";
import { find } from "../board/parts.js";
import { fetchCatalog } from "../catalog.js";
import { closeDialog, dialogIsOpen } from "../ui/dialog.js";
import { redraw } from "../ui/dom.js";
import { typesDice } from "../ui/preferences.js";
import { attempt, say } from "../ui/toast.js";
import { ACTING } from "./choices.js";
import { askForDice, askForJoiningDice, rollsAsSent } from "./dice.js";

/**
 * @import { Applied, Choice, Choices, Combatant, Draft, GameDescription, PendingRoll, State } from "../../js/types.js"
 * @import { Live, Step } from "./live.js"
 * @typedef {{ commands: Draft[], reply: Applied }} SentStep
 * @typedef {object} SendOptions
 * @property {string[]} [pickAfter] Who is picked once it has applied. With this, the desk starts afresh.
 * @property {string} [staying] Who is picked in their place, if the fight then waits for this one to declare.
 * @property {boolean} [autoAdvance] A quiet advance follows it in the same tap.
 * @property {boolean} [sameTap] It joins the step that was last sent, so that one undo takes back both.
 */

const RETRY_MS = 2000;
/** Buttons that someone else's step has just changed ignore taps for this long. */
const NOTICE_MS = 400;
/** For `send`: the desk goes back to whoever is next. */
export const MOVE_ON = { pickAfter: [] };

export class Desk {
  /** @type {Choices | null} */
  offer = null;
  /** The fight's game, if it has one that the service describes. @type {GameDescription | undefined} */
  game;
  /** Picked by hand. While it is empty, the desk shows whoever is next. @type {string[]} */
  picked = [];
  /** Whether a tap on the board adds to those who are picked. */
  pickingSeveral = false;
  /** The id of the choice that is waiting for its target. @type {string | null} */
  aiming = null;
  /** Those switched on, such as a charge. @type {readonly string[]} */
  modifiers = [];
  /** The id of the choice that is showing, for each heading that shows one at a time. @type {Record<string, string>} */
  variants = {};
  /** For the next attack roll. @type {"advantage" | "disadvantage" | null} */
  edge = null;
  /** Whether a declaration is for the actor's whole group. */
  together = true;
  secret = false;
  /** The GM's free rolls start out secret, since their labels name monsters and quote notes. */
  rollsInSecret = true;
  /** The step whose panel of saves the GM has closed. */
  dismissedPanel = 0;
  /** The steps of the last tap that applied. @type {SentStep[]} */
  lastTap = [];

  #busy = 0;
  /** Choices are fetched one request at a time, and not while a reply is about to bring them. @type {Promise<unknown>} */
  #fetching = Promise.resolve();
  /** How many changes to Next, and to the desk, are too new to have been seen. */
  #unseen = { next: 0, desk: 0 };

  /** @param {Live} live */
  constructor(live) {
    this.live = live;
  }

  get state() {
    return /** @type {State} */ (this.live.state);
  }

  get actor() {
    return find(this.state, this.offer?.actor);
  }

  /** Those whom damage, a condition or a save would befall. @returns {Combatant[]} */
  get selection() {
    const ids = this.picked.length > 1 ? this.picked : [this.offer?.actor];
    return ids.flatMap(id => find(this.state, id) ?? []);
  }

  /** The key of the desk's fields, so that what was typed for one combatant is never sent for the next. */
  get fieldKey() {
    return this.picked.length > 1 ? " several" : this.offer?.actor;
  }

  /** Those for whom a declaration would be sent, if it isn't for the actor alone. */
  get declaringGroup() {
    const { together = [] } = this.offer ?? {};
    return this.together && together.length > 1 ? together : null;
  }

  /** One step is on its way at a time. */
  get blocked() {
    return this.#busy > 0 || !this.live.online;
  }

  /** The buttons also rest when someone else's step has just put others in their place. */
  get resting() {
    return this.blocked || this.#unseen.desk > 0;
  }

  get nextResting() {
    return this.blocked || this.#unseen.next > 0 || !this.offer?.next;
  }

  get mayRoll() {
    return this.live.isGm || this.state.table_dice === "everyone";
  }

  /** The control that sends this type of command, if this seat may send it for the actor. @param {string} type */
  control(type) {
    return this.offer?.controls?.find(({ command, unavailable }) => command.type === type && !unavailable);
  }

  /** @param {string[]} ids */
  pick(ids) {
    if (!ids.length) this.pickingSeveral = false;
    this.#startAfresh(ids);
    return this.whileBusy(() => this.refresh());
  }

  /** Keeps the actor at the desk while something is typed for them, whatever others do meanwhile. */
  keepActor() {
    if (!this.picked.length && this.actor) this.picked = [this.actor.id];
    return this.refresh();
  }

  /** Shows the choices that go with the state and with whoever is picked. */
  refresh() {
    return (this.#fetching = this.#fetching.then(() => this.#fetch()));
  }

  /**
   * @param {Choice} choice
   * @param {Draft} [details] Its target, and whatever else was asked for.
   */
  choose(choice, details = {}) {
    const { actor, picked, together } = this;
    const forGroup = this.declaringGroup && ["declare", "wait"].includes(`${choice.command.type}`);
    const command = {
      ...this.withSwitches(choice.command),
      ...(forGroup && { actor: undefined, group: this.offer?.group }),
      ...details,
    };
    // One who has just landed an action stays at the desk, to be given the next.
    const staying = !forGroup && this.state.awaiting ? actor?.id : undefined;
    const isControl = !ACTING.includes(`${choice.command.type}`) && this.offer?.controls?.some(({ id }) => id === choice.id);
    const send = async (/** @type {Step} */ step) => {
      const sent = await this.sendAndClose(step, isControl ? { pickAfter: picked } : { ...MOVE_ON, staying });
      if (isControl) this.together = together;
      return sent;
    };
    return this.withDice(choice.label, [command], choice.rolls, send);
  }

  /** A command as the desk's switches change it, whichever button sends it. @param {Draft} command @returns {Draft} */
  withSwitches(command) {
    if (this.secret && takesSecret(command)) return { ...command, secret: true };
    const strikes = ["resolve", "react"].includes(`${command.type}`) && command.actor === this.actor?.id;
    return this.edge && strikes ? { ...command, [this.edge]: true } : command;
  }

  /**
   * With real dice on, asks for the faces before it sends.
   * @param {string} title
   * @param {readonly Draft[]} commands The last is the one that rolls.
   * @param {readonly PendingRoll[] | undefined} rolls
   * @param {(commands: readonly Draft[]) => Promise<unknown>} send
   */
  async withDice(title, commands, rolls, send) {
    if (!typesDice() || !this.mayRoll || commands.at(-1)?.outcomes) return send(commands);
    const needed = await this.whileBusy(() => rollsAsSent(this, commands, rolls ?? []));
    if (!needed.length) return send(commands);
    return askForDice(title, needed, dice => send([...commands.slice(0, -1), { ...commands.at(-1), dice }]));
  }

  /**
   * Sends one step, and shows why if it is refused.
   * @param {Step} step
   * @param {SendOptions} [options]
   * @returns {Promise<boolean>} Whether it applied.
   */
  async send(step, options = {}) {
    if (!this.live.online) say("You are offline. Try again once the connection is back.", "problem");
    if (this.blocked) return false;
    const commands = /** @type {Draft[]} */ ([step].flat());
    return this.whileBusy(async () => {
      if (typesDice() && (await askForJoiningDice(this, commands))) return false;
      const applying = attempt(() => this.#apply(commands, options));
      this.#fetching = Promise.all([this.#fetching, applying]);
      await this.refresh();
      return (await applying) !== undefined;
    });
  }

  /**
   * As `send`, from a dialog, which stays open if the step is refused.
   * @param {Parameters<Desk["send"]>} step
   */
  async sendAndClose(...step) {
    const fromDialog = dialogIsOpen();
    const sent = await this.send(...step);
    if (sent && fromDialog) closeDialog();
    return sent;
  }

  /** The buttons rest until the work is done. @template T @param {() => Promise<T>} work */
  async whileBusy(work) {
    this.#busy++;
    redraw();
    try {
      return await work();
    } finally {
      this.#busy--;
      redraw();
    }
  }

  /** @param {string[]} picked */
  #startAfresh(picked) {
    Object.assign(this, { picked, aiming: null, modifiers: [], variants: {}, edge: null });
    this.together = picked.length !== 1;
  }

  /** @param {Draft[]} commands @param {SendOptions} options */
  async #apply(commands, { pickAfter, staying, autoAdvance, sameTap }) {
    const continues = sameTap ? this.lastTap.at(-1)?.reply.version : undefined;
    // This is a guess at who will be at the desk. A wrong one costs only a second request.
    const actor = (commands.some(declares) ? undefined : staying) ?? (pickAfter ?? this.picked)[0];
    const reply = await this.live.send(commands, { continues, autoAdvance, actor });
    this.lastTap = [...(sameTap ? this.lastTap : []), { commands, reply }];
    if (reply.skipped.length) say(reply.skipped.map(({ detail }) => detail).join(" "), "problem");
    if (pickAfter) this.#startAfresh(staying && this.state.awaiting?.includes(staying) ? [staying] : pickAfter);
    if (commands.some(takesSecret)) this.secret = false;
    return reply;
  }

  async #fetch() {
    const { live, state } = this;
    if (live.closed) return;
    if (state.game && !this.game && live.seat?.role !== "spectator") this.#fetchGame();
    this.picked = this.picked.filter(id => find(state, id));
    const [first] = this.picked;
    try {
      const offer = await live.choices(first);
      if (offer !== this.offer && first === this.picked[0]) this.#show(offer);
    } catch (error) {
      this.offer = null;
      redraw();
      if (!hasStatus(error, 401, 404)) setTimeout(() => this.refresh(), RETRY_MS);
    }
  }

  /** No screen waits for this. If it fails, it is tried again at the next step. */
  async #fetchGame() {
    const catalog = await fetchCatalog().catch(() => null);
    this.game = catalog?.games.find(({ name }) => name === this.state.game);
    if (this.game) redraw();
  }

  /** @param {Choices | null} offer */
  #show(offer) {
    const before = this.offer;
    this.offer = offer;
    redraw();
    if (offer?.actor !== before?.actor) Object.assign(this, { aiming: null, modifiers: [], edge: null });
    if (!offer || !before || this.#busy > 0) return;
    const first = before.choices[0]?.id;
    const gone = first && !offer.choices.some(({ id }) => id === first);
    if (offer.actor !== before.actor || gone) this.#waitToBeSeen("desk");
    if (offer.next?.label !== before.next?.label) this.#waitToBeSeen("next");
  }

  /** @param {"next" | "desk"} change */
  #waitToBeSeen(change) {
    this.#unseen[change]++;
    setTimeout(() => {
      this.#unseen[change]--;
      redraw();
    }, NOTICE_MS);
  }
}

/** @param {Draft} command */
function declares({ type, repeat }) {
  return type === "declare" || type === "wait" || Boolean(repeat);
}

/** @param {Draft} command */
function takesSecret({ type }) {
  return type === "declare" || type === "propose";
}
