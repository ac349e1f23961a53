/**
 * One fight, followed for as long as its page is open.
 *
 * Views of it come from the stream and in replies, in any order. The newest is kept, and each event is kept once.
 */

import { isPassing } from "../../js/errors.js";
import { Unauthorized, Unavailable } from "../../js/upcount.js";
import { encounter, hasStatus, tokenFor } from "../api.js";
import { redraw } from "../ui/dom.js";
import { followCampaign, goBack, goOn, pause } from "./following.js";
import { StreamSlot } from "./stream-slot.js";

/**
 * @import { SendOptions } from "../../js/encounter.js"
 * @import { WholeView } from "../../js/patch.js"
 * @import { Choices, Command, Draft, Event as FightEvent, EventPage, State } from "../../js/types.js"
 * @typedef {Command | Draft | readonly (Command | Draft)[]} Step
 */

const RECENT_EVENTS = 400;
const POLL_MS = 1000;
const SLOW_START_MS = 4000;
/** How long the stream waits for the reply to this page's own step, so that the step is drawn once. */
const REPLY_WAIT_MS = 250;

export class Live {
  /** @type {WholeView | null} */
  view = null;
  /** Oldest first. @type {FightEvent[]} */
  events = [];
  online = true;
  /** The service's own reason for being offline, where it gives one. @type {string | null} */
  outage = null;
  /** Why it has stopped. @type {unknown} */
  failure = null;

  #closing = new AbortController();
  #onChange;
  #whole;
  #slowStart;
  /** The version up to which `events` has all that this seat is told. @type {number | undefined} */
  #after;
  /** The last view from the stream or from polling, which a reply may have overtaken. @type {WholeView | null} */
  #followed = null;
  /** Those that go with `view`, by actor. The key is undefined for whoever is next. @type {Map<unknown, Choices>} */
  #choices = new Map();
  /** @type {Promise<unknown> | null} */
  #reply = null;

  /**
   * @param {string} id
   * @param {{ whole?: boolean, onChange?: (state: State) => unknown }} [options] `whole` keeps every event, and not just
   *   the recent ones. `onChange` is called on each connection and after each step.
   */
  constructor(id, { whole = false, onChange } = {}) {
    this.id = id;
    this.#onChange = onChange;
    this.#whole = whole;
    this.#after = whole ? 0 : undefined;
    this.#slowStart = window.setTimeout(() => this.#setOnline(false), SLOW_START_MS);
    this.#follow().catch(error => {
      this.failure = error;
      if (hasStatus(error, 401, 404)) goBack(this);
      redraw();
    });
  }

  get api() {
    return encounter(this.id);
  }

  get state() {
    return this.view?.state ?? null;
  }

  get seat() {
    return this.view?.seat ?? null;
  }

  get isGm() {
    return this.seat?.role === "gm" || this.seat?.role === "admin";
  }

  get closed() {
    return this.#closing.signal.aborted;
  }

  close() {
    this.#closing.abort();
  }

  /**
   * Sends a step. Its reply brings all that the next screen needs.
   * @param {Step} step
   * @param {SendOptions & { actor?: string }} [options] `actor` is the one whose choices are wanted afterwards.
   */
  async send(step, options = {}) {
    const since = this.view;
    const sending = this.api.send(step, { ...options, since });
    this.#reply = sending.catch(() => {}).finally(() => (this.#reply = null));
    const reply = await sending;
    const { events, version, view } = reply;
    // If another step came first, the stream brings both in their order.
    if (this.#after !== undefined && events[0]?.step === this.#after + 1) this.#append(events, version);
    if (view) this.#acceptReply(view, since, options.actor);
    return reply;
  }

  /** They are fetched only if they didn't come with the view. A spectator has none. @param {string} [actor] By default, whoever is next. */
  async choices(actor) {
    while (this.seat?.role !== "spectator" && !this.#choices.has(actor)) {
      const since = this.view;
      this.#acceptReply(await this.api.view({ since, actor }), since, actor);
    }
    return this.#choices.get(actor) ?? null;
  }

  /** Moves on to the evening's next fight, in the same seat and on the same kind of screen. @param {string} successor */
  goOn(successor) {
    goOn(this.id, successor);
  }

  async #follow() {
    if (!tokenFor(this.id)) throw new Unauthorized({ status: 401, code: "unauthorized", detail: "No token." });
    const slot = new StreamSlot();
    try {
      while (!this.closed) await (slot.held ? this.#stream(slot) : this.#poll(slot));
    } finally {
      slot.release();
    }
  }

  /** Follows the live stream until the slot is lost. @param {StreamSlot} slot */
  async #stream(slot) {
    const stream = this.api.followView({
      after: this.#after,
      last: RECENT_EVENTS,
      choices: "others",
      onOnline: (online, error) => this.#setOnline(online, error),
    });
    const listening = new AbortController();
    const { signal } = listening;
    // A phone that slept or changed networks may hold a dead connection without knowing it.
    document.addEventListener("visibilitychange", () => document.hidden || stream.reconnect(), { signal });
    for (const type of ["online", "offline"]) window.addEventListener(type, () => stream.reconnect(), { signal });
    slot.addEventListener("change", () => stream.close(), { signal });
    this.#closing.signal.addEventListener("abort", () => stream.close(), { signal });
    try {
      for await (const { events, view } of stream) {
        if (this.#reply) await Promise.race([this.#reply, pause(REPLY_WAIT_MS)]);
        await this.#update(events, view);
      }
    } finally {
      listening.abort();
    }
  }

  /** Asks for news once, then waits until it is time to ask again. @param {StreamSlot} slot */
  async #poll(slot) {
    try {
      const view = await this.api.view({ since: this.#followed, retries: 0 });
      if (!this.online || !isSame(view, this.#followed)) {
        const version = versionOf(view);
        await this.#update(await this.#read(this.#after ?? Math.max(0, version - RECENT_EVENTS), version), view);
        this.#setOnline(true);
      }
    } catch (error) {
      if (!isPassing(error)) throw error;
      this.#setOnline(false, error);
    }
    if (!slot.held) await pause(POLL_MS);
  }

  /** Takes in news from the stream or from polling. @param {readonly FightEvent[]} events @param {WholeView} view */
  async #update(events, view) {
    const before = this.#followed;
    this.#followed = view;
    this.#append(events, versionOf(view));
    if (before && (before.state.revised_at !== view.state.revised_at || !hasSameSeat(view, before))) await this.#readAgain();
    if (this.closed) return;
    if (versionOf(view) >= versionOf(this.view)) this.#accept(view);
    if (!before) followCampaign(this);
    this.#onChange?.(/** @type {State} */ (this.state));
  }

  /**
   * A seat can change with no step, so a reply of the same version may be older than a view that came meanwhile.
   * @param {WholeView} view @param {WholeView | null} since The view when it was asked for. @param {string} [actor]
   */
  #acceptReply(view, since, actor) {
    if (since === this.view || versionOf(view) > versionOf(this.view) || isSame(view, this.view)) this.#accept(view, actor);
  }

  /** @param {WholeView} view @param {string} [actor] The one that it was asked for with. */
  #accept(view, actor) {
    if (!isSame(view, this.view)) {
      this.view = view;
      this.#choices.clear();
      redraw();
    }
    const { choices } = view;
    if (!choices) return;
    for (const key of [actor, choices.actor]) if (!this.#choices.has(key)) this.#choices.set(key, choices);
  }

  /** @param {readonly FightEvent[]} events All up to `version`, some of which may be at hand. @param {number} version */
  #append(events, version) {
    const after = this.#after ?? 0;
    this.#after = Math.max(after, version);
    const unheard = events.filter(({ seq = 0 }) => seq > after);
    if (!unheard.length) return;
    this.events = this.events.concat(unheard).slice(this.#whole ? 0 : -RECENT_EVENTS);
    redraw();
  }

  /** The GM has withdrawn something or changed the seat, so the events at hand may say more than they should. */
  async #readAgain() {
    const version = this.#after ?? 0;
    const events = await this.#read((this.events[0]?.seq ?? 1) - 1, version);
    this.events = events.concat(this.events.filter(({ seq = 0 }) => seq > version));
    redraw();
  }

  /** The events after one version, up to another. @param {number} from @param {number} to */
  async #read(from, to) {
    const events = [];
    const patiently = { retries: Infinity, signal: this.#closing.signal };
    /** @type {number | null} */
    let after = from;
    while (after !== null && after < to) {
      /** @type {EventPage} */
      const page = await this.api.request("GET", "/events", { query: { after }, ...patiently });
      events.push(...page.events.filter(({ seq = 0 }) => seq <= to));
      after = page.next;
    }
    return events;
  }

  /** @param {boolean} online @param {import("../../js/upcount.js").UpcountError | null} [error] */
  #setOnline(online, error) {
    window.clearTimeout(this.#slowStart);
    this.online = online;
    this.outage = error instanceof Unavailable && error.code !== "unexpected_reply" ? error.detail : null;
    redraw();
  }
}

/** @param {WholeView | null} view */
function versionOf(view) {
  return view?.state.version ?? 0;
}

/** @param {WholeView} view @param {WholeView | null} other */
function isSame(view, other) {
  return view.tag === other?.tag && hasSameSeat(view, other);
}

/** @param {WholeView} view @param {WholeView} other */
function hasSameSeat(view, other) {
  return JSON.stringify(view.seat) === JSON.stringify(other.seat);
}
