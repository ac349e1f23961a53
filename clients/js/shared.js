/** The routes that an encounter and a campaign both have. */

import { Stream } from "./stream.js";
import { newKey } from "./transport.js";

/** @import { Frame } from "./frames.js" */
/** @import { StreamOptions } from "./stream.js" */
/** @import { RequestOptions, Transport } from "./transport.js" */
/** @import * as Types from "./types.js" */

/** Its export, its tokens and its webhooks. */
export class SharedRoutes {
  #transport;
  #path;

  /** @param {Transport} transport @param {string} path */
  constructor(transport, path) {
    this.#transport = transport;
    this.#path = path;
  }

  /**
   * For the subclasses' streams. It is static, so that it isn't among the methods that their users see.
   * @template T
   * @param {SharedRoutes} routes @param {string} path @param {StreamOptions} options
   * @param {(frames: AsyncIterable<Frame>) => AsyncGenerator<T, void>} read
   * @protected
   */
  static streamOf(routes, path, options, read) {
    return new Stream(routes.#transport, routes.#path + path, options, read);
  }

  /** The whole log, for the GM: a `Response` whose `body` streams, and whose `blob()` is ready to save. */
  export() {
    return this.open("GET", "/export");
  }

  /** This token's role and combatants. @returns {Promise<Types.OwnSeat>} */
  me() {
    return this.request("GET", "/me");
  }

  /** @returns {Promise<Types.ListedSeat[]>} */
  async tokens() {
    return (await this.request("GET", "/tokens")).tokens;
  }

  /** @param {Types.NewToken} seat @param {{idempotencyKey?: string}} [options] @returns {Promise<Types.IssuedToken>} */
  issueToken(seat, { idempotencyKey = newKey() } = {}) {
    return this.request("POST", "/tokens", { json: seat, idempotencyKey });
  }

  /** @param {string} id @param {Types.TokenChanges} changes @returns {Promise<Types.Seat>} */
  changeToken(id, changes) {
    return this.request("PATCH", `/tokens/${encodeURIComponent(id)}`, { json: changes });
  }

  /** @param {string} id @returns {Promise<void>} */
  revokeToken(id) {
    return this.request("DELETE", `/tokens/${encodeURIComponent(id)}`);
  }

  /** @returns {Promise<Types.Webhook[]>} */
  async webhooks() {
    return (await this.request("GET", "/webhooks")).webhooks;
  }

  /**
   * @param {Types.NewWebhook} webhook @param {{idempotencyKey?: string}} [options]
   * @returns {Promise<Types.AddedWebhook>}
   */
  addWebhook(webhook, { idempotencyKey = newKey() } = {}) {
    return this.request("POST", "/webhooks", { json: webhook, idempotencyKey });
  }

  /** @param {string} id @returns {Promise<void>} */
  deleteWebhook(id) {
    return this.request("DELETE", `/webhooks/${encodeURIComponent(id)}`);
  }

  /** A webhook's latest attempts, newest first. @param {string} id @returns {Promise<Types.Delivery[]>} */
  async deliveries(id) {
    return (await this.request("GET", `/webhooks/${encodeURIComponent(id)}/deliveries`)).deliveries;
  }

  /**
   * Have a webhook try again at once, even if disabled: with one `step` more, or from version `after`.
   * @param {string} id @param {Types.Redelivery} [what] @returns {Promise<Types.Webhook>}
   */
  redeliver(id, what = {}) {
    return this.request("POST", `/webhooks/${encodeURIComponent(id)}/redeliver`, { json: what });
  }

  /**
   * As `Upcount.request`, with a path below this one's, such as `/me`.
   * @param {string} method @param {string} path @param {RequestOptions} [options]
   */
  request(method, path, options) {
    return this.#transport.request(method, this.#path + path, options);
  }

  /**
   * As `Upcount.open`, with a path below this one's.
   * @param {string} method @param {string} path @param {RequestOptions} [options]
   */
  open(method, path, options) {
    return this.#transport.open(method, this.#path + path, options);
  }
}
