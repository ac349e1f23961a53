/** The routes of one campaign. */

import { paged } from "./paging.js";
import { SharedRoutes } from "./shared.js";
import { campaignsIn } from "./stream.js";
import { newKey } from "./transport.js";

/** @import { StreamOptions } from "./stream.js" */
/** @import { RequestOptions, Transport } from "./transport.js" */
/** @import * as Types from "./types.js" */

/**
 * @typedef {object} WriteOptions
 * @property {number} [ifMatch] Refuse with `Conflict` unless the campaign is still at this version.
 * @property {string} [idempotencyKey] By default, a new one for each call.
 */

/**
 * One campaign, seen with one token. Get it from `Upcount.campaign`.
 * Deleting a hero, a monster, an ability or a plan gives the version of that change, which `revert` takes.
 */
export class Campaign extends SharedRoutes {
  /** @param {Transport} transport @param {string} id */
  constructor(transport, id) {
    super(transport, `/v1/campaigns/${encodeURIComponent(id)}`);
    this.id = id;
  }

  /**
   * The party and the current fight: now, or at a past version.
   * @param {number} [version] @returns {Promise<Types.CampaignState>}
   */
  state(version) {
    return this.request("GET", "", { query: { version } });
  }

  /** The state on each connection and after each change. @param {Pick<StreamOptions, "onOnline">} [options] */
  follow(options = {}) {
    return Campaign.streamOf(this, "/stream", options, campaignsIn);
  }

  /** @param {Types.CampaignChanges} changes @param {WriteOptions} [options] @returns {Promise<Types.CampaignState>} */
  change(changes, options) {
    return this.request("PATCH", "", writing(options, changes));
  }

  /**
   * `restore` takes this back, unless it is `forever`, which needs the admin key and removes its fights too.
   * @param {WriteOptions & {forever?: boolean}} [options] @returns {Promise<void>}
   */
  delete(options = {}) {
    return this.request("DELETE", "", { ...writing(options), query: { forever: options.forever || undefined } });
  }

  /** @param {WriteOptions} [options] @returns {Promise<Types.CampaignSummary>} */
  restore(options) {
    return this.request("POST", "/restore", writing(options));
  }

  /** The whole ruleset that the next fight will get. @returns {Promise<Types.HouseRules>} */
  rules() {
    return this.request("GET", "/rules");
  }

  /** What has been done to the campaign, newest first. @returns {AsyncGenerator<Types.CampaignChange, void>} */
  changes() {
    return paged(this, "/changes", "changes", {}, "before");
  }

  /**
   * Take back the change that brought the campaign to this version.
   * @param {number} version @param {WriteOptions} [options] @returns {Promise<Types.CampaignState>}
   */
  revert(version, options) {
    return this.request("POST", `/changes/${version}/revert`, writing(options));
  }

  /** @param {string} id @returns {Promise<Types.Hero>} */
  hero(id) {
    return this.request("GET", item("party", id));
  }

  /**
   * @param {string} id @param {Types.NewHero | Types.Hero} hero @param {WriteOptions} [options]
   * @returns {Promise<Types.Hero>}
   */
  saveHero(id, hero, options) {
    return this.request("PUT", item("party", id), writing(options, hero));
  }

  /** @param {string} id @param {Types.HeroChanges} changes @param {WriteOptions} [options] @returns {Promise<Types.Hero>} */
  changeHero(id, changes, options) {
    return this.request("PATCH", item("party", id), writing(options, changes));
  }

  /** @param {string} id @param {WriteOptions} [options] */
  deleteHero(id, options) {
    return this.#delete(item("party", id), options);
  }

  /**
   * Rest the whole party, or the heroes listed.
   * @param {Types.NewRest["kind"]} kind @param {WriteOptions & {party?: readonly string[]}} [options]
   * @returns {Promise<Types.CampaignState>}
   */
  rest(kind, options = {}) {
    return this.request("POST", "/rests", writing(options, { kind, party: options.party }));
  }

  /** Each hero's, over all the campaign's fights. @returns {Promise<Types.HeroFigures[]>} */
  async figures() {
    return (await this.request("GET", "/figures")).party;
  }

  /** The campaign's own. @param {{q?: string}} [search] @returns {AsyncGenerator<Types.MonsterSummary, void>} */
  monsters({ q } = {}) {
    return paged(this, "/monsters", "monsters", { q });
  }

  /** @param {string} id @returns {Promise<Types.Monster>} */
  monster(id) {
    return this.request("GET", item("monsters", id));
  }

  /** @param {string} id @param {Types.Monster} monster @param {WriteOptions} [options] @returns {Promise<Types.Monster>} */
  saveMonster(id, monster, options) {
    return this.request("PUT", item("monsters", id), writing(options, monster));
  }

  /** @param {string} id @param {WriteOptions} [options] */
  deleteMonster(id, options) {
    return this.#delete(item("monsters", id), options);
  }

  /**
   * Add a file's monsters. `filename` says how to read it.
   * @param {string} filename @param {Blob | string | BufferSource} data @param {WriteOptions} [options]
   * @returns {Promise<Types.MonstersAdded>}
   */
  importMonsters(filename, data, options) {
    return this.request("POST", "/imports", { ...writing(options), body: data, query: { filename }, timeout: 600 });
  }

  /** @param {{q?: string}} [search] @returns {AsyncGenerator<Types.SavedAbility, void>} */
  abilities({ q } = {}) {
    return paged(this, "/abilities", "abilities", { q });
  }

  /** @param {string} id @returns {Promise<Types.Ability>} */
  ability(id) {
    return this.request("GET", item("abilities", id));
  }

  /** @param {string} id @param {Types.Ability} ability @param {WriteOptions} [options] @returns {Promise<Types.Ability>} */
  saveAbility(id, ability, options) {
    return this.request("PUT", item("abilities", id), writing(options, ability));
  }

  /** @param {string} id @param {WriteOptions} [options] */
  deleteAbility(id, options) {
    return this.#delete(item("abilities", id), options);
  }

  /** @returns {Promise<Types.Plan[]>} */
  async plans() {
    return (await this.request("GET", "/plans")).plans;
  }

  /** @param {string} id @returns {Promise<Types.Plan>} */
  plan(id) {
    return this.request("GET", item("plans", id));
  }

  /** @param {string} id @param {Types.Plan} plan @param {WriteOptions} [options] @returns {Promise<Types.Plan>} */
  savePlan(id, plan, options) {
    return this.request("PUT", item("plans", id), writing(options, plan));
  }

  /** @param {string} id @param {WriteOptions} [options] */
  deletePlan(id, options) {
    return this.#delete(item("plans", id), options);
  }

  /**
   * How hard a fight would be for the party as it stands. A later call ends this one with `Conflict`.
   * @param {Types.NewPlanSimulation} wanted @returns {Promise<Types.Simulation>}
   */
  simulate(wanted) {
    return this.request("POST", "/simulations", { json: wanted, timeout: 60 });
  }

  /** @param {Types.NewFight} fight @param {WriteOptions} [options] @returns {Promise<Types.Opened>} */
  openFight(fight, options) {
    return this.request("POST", "/encounters", writing(options, fight));
  }

  /**
   * Newest first.
   * @param {{q?: string, status?: Types.FightSummary["status"]}} [search]
   * @returns {AsyncGenerator<Types.FightSummary, void>}
   */
  fights({ q, status } = {}) {
    return paged(this, "/encounters", "encounters", { q, status });
  }

  /** @param {string} id @param {WriteOptions} [options] @returns {Promise<void>} */
  deleteFight(id, options) {
    return this.request("DELETE", item("encounters", id), writing(options));
  }

  /**
   * Bring a plan, other combatants or more heroes into the fight with this id.
   * @param {string} id @param {Types.Reinforcements} who @param {WriteOptions} [options] @returns {Promise<Types.Applied>}
   */
  reinforce(id, who, options) {
    return this.request("POST", `${item("encounters", id)}/reinforcements`, writing(options, who));
  }

  /** @param {string} path @param {WriteOptions} [options] */
  async #delete(path, options) {
    const response = await this.open("DELETE", path, writing(options));
    return Number(/\d+/.exec(response.headers.get("ETag") ?? "")?.[0]);
  }
}

/** @param {string} section @param {string} id */
function item(section, id) {
  return `/${section}/${encodeURIComponent(id)}`;
}

/** @param {WriteOptions} [options] @param {unknown} [json] @returns {RequestOptions} */
function writing({ ifMatch, idempotencyKey = newKey() } = {}, json) {
  return { json, idempotencyKey, headers: ifMatch === undefined ? {} : { "If-Match": `"${ifMatch}"` } };
}
