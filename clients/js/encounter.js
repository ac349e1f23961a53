/** The routes of one encounter. */

import { wholeView } from "./patch.js";
import { SharedRoutes } from "./shared.js";
import { eventsIn, updatesIn, viewsIn } from "./stream.js";
import { newKey } from "./transport.js";

/** @import { WholeView } from "./patch.js" */
/** @import { StreamOptions } from "./stream.js" */
/** @import { Transport } from "./transport.js" */
/** @import * as Types from "./types.js" */

/**
 * @typedef {object} SendOptions
 * @property {number} [ifMatch] Refuse with `Conflict` unless the encounter is still at this version.
 * @property {boolean} [dryRun] Preview costs and refusals; store and roll nothing.
 * @property {boolean} [minimal] Leave the state out of the reply.
 * @property {number} [continues] Join the sender's step that ended at this version, so that one undo takes back both.
 * @property {boolean} [autoAdvance] For a GM: continue the step with the next one, if that is a quiet advance.
 * @property {boolean} [view] Reply with this seat's view in place of the state. `since` implies it.
 * @property {string} [idempotencyKey] By default, a new one for each call.
 */

/**
 * @typedef {object} ViewOptions
 * @property {Types.SeatView | null} [since] A view that you have. Only what has changed in its state is then sent.
 * @property {string | null} [actor] Whose choices the view has. By default, whoever the fight is waiting for.
 */

/** One encounter, seen with one token. Get it from `Upcount.encounter`. */
export class Encounter extends SharedRoutes {
  /** @param {Transport} transport @param {string} id */
  constructor(transport, id) {
    super(transport, `/v1/encounters/${encodeURIComponent(id)}`);
    this.id = id;
  }

  /** The state now, or at a past version. @param {number} [version] @returns {Promise<Types.State>} */
  state(version) {
    return this.request("GET", "", { query: { version } });
  }

  /** This token's seat, state, choices and undo preview at once. @param {ViewOptions & {retries?: number}} [options] */
  async view({ since, actor, retries } = {}) {
    const headers = sinceHeader(since);
    return wholeView(await this.request("GET", "/view", { query: { actor }, headers, retries }), since);
  }

  /**
   * Apply one command, or several, as one step.
   * @param {Types.Command | Types.Draft | readonly (Types.Command | Types.Draft)[]} commands
   * @param {SendOptions & ViewOptions} [options]
   * @returns {Promise<Types.Applied & {view?: WholeView}>}
   */
  async send(commands, options = {}) {
    const { ifMatch, dryRun, minimal, continues, autoAdvance, view, since, actor, idempotencyKey = newKey() } = options;
    const headers = sinceHeader(since);
    if (ifMatch !== undefined) headers["If-Match"] = `"${ifMatch}"`;
    if (minimal) headers.Prefer = "return=minimal";
    const query = {
      dry_run: dryRun || undefined,
      continues,
      auto_advance: autoAdvance || undefined,
      view: view || Boolean(since) || undefined,
      actor,
    };
    const applied = await this.request("POST", "/commands", { json: commands, query, headers, idempotencyKey });
    return applied.view ? { ...applied, view: wholeView(applied.view, since) } : applied;
  }

  /**
   * The log so far, fetched a page at a time.
   * @param {{after?: number, pageSize?: number}} [options] @returns {AsyncGenerator<Types.Event, void>}
   */
  async *events({ after = 0, pageSize } = {}) {
    /** @type {Types.EventPage} */
    let page = { events: [], next: after };
    while (page.next !== null) {
      page = await this.request("GET", "/events", { query: { after: page.next, limit: pageSize } });
      yield* page.events;
    }
  }

  /** Each event as it happens. @param {StreamOptions} [options] */
  stream(options = {}) {
    return Encounter.streamOf(this, "/stream", options, eventsIn);
  }

  /** `{events, state}` on each connection and after each step. @param {StreamOptions} [options] */
  follow(options = {}) {
    return Encounter.streamOf(this, "/stream?state=true", options, updatesIn);
  }

  /**
   * `{events, view}` on each connection, after each step and when the seat changes. Only what changed is sent.
   * Without `after`, it starts with the `last` few events. With `choices: "others"`, a view that follows this token's own
   * step has no choices: ask for a view in that step's reply.
   * @param {StreamOptions & {last?: number, choices?: "all" | "others"}} [options]
   */
  followView({ last = 0, choices = "all", ...options } = {}) {
    return Encounter.streamOf(this, `/stream?view=true&last=${last}&choices=${choices}`, options, viewsIn);
  }

  /** What could be done next. @param {string | null} [actor] @returns {Promise<Types.Choices>} */
  choices(actor) {
    return this.request("GET", "/choices", { query: { actor } });
  }

  /** What `undo` would take back, and what `redo` would put back. @returns {Promise<Types.UndoPreview>} */
  undoPreview() {
    return this.request("GET", "/undo");
  }

  /** The best ways to split a side into coops. @param {string | null} [side] @returns {Promise<Types.Advice>} */
  advice(side) {
    return this.request("GET", "/advice", { query: { side } });
  }

  /** Each combatant's figures and the swimlanes, as far as this token may know them. @returns {Promise<Types.Report>} */
  report() {
    return this.request("GET", "/report");
  }

  /**
   * The report as a document, with its media type: ready to save, or to read with `text()`.
   * @param {"json" | "markdown" | "csv" | "svg" | "html"} format @returns {Promise<Blob>}
   */
  async reportAs(format) {
    return (await this.open("GET", "/report", { query: { format } })).blob();
  }

  /**
   * The odds of the rest of the fight, for the GM. Throws `RateLimited` while the service is playing another.
   * @param {Types.NewSimulation} [wanted] @returns {Promise<Types.Simulation>}
   */
  simulate(wanted = {}) {
    return this.request("POST", "/simulations", { json: wanted, timeout: 60 });
  }

  /**
   * Open the evening's next fight, which the same tokens cover.
   * @param {Types.NextEncounter} fight @param {{idempotencyKey?: string}} [options] @returns {Promise<Types.Opened>}
   */
  next(fight, { idempotencyKey = newKey() } = {}) {
    return this.request("POST", "/next", { json: fight, idempotencyKey });
  }

  /**
   * Copy the fight as of a version into a new encounter, with fresh dice.
   * @param {number} version @param {{name?: string, idempotencyKey?: string}} [options] @returns {Promise<Types.Opened>}
   */
  fork(version, { name, idempotencyKey = newKey() } = {}) {
    return this.request("POST", "/forks", { json: { version, name }, idempotencyKey, timeout: 600 });
  }

  /**
   * Turn this fight's party into a campaign, with this as its first fight.
   * @param {Types.CampaignFromFight} campaign @param {{idempotencyKey?: string}} [options]
   * @returns {Promise<Types.OpenedCampaign>}
   */
  makeCampaign(campaign, { idempotencyKey = newKey() } = {}) {
    return this.request("POST", "/campaign", { json: campaign, idempotencyKey });
  }
}

/** @param {ViewOptions["since"]} since @returns {Record<string, string>} */
function sinceHeader(since) {
  return since ? { "View-Since": since.tag } : {};
}
