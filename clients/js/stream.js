/** An encounter, live. Each connection starts after the last whole event received, so none is missed or repeated. */

import { foreign, UpcountError } from "./errors.js";
import { readFrames } from "./frames.js";
import { wholeView } from "./patch.js";
import { backOff } from "./transport.js";

/** @import { Frame } from "./frames.js" */
/** @import { WholeView } from "./patch.js" */
/** @import { Transport } from "./transport.js" */
/** @import { CampaignState, Event, State } from "./types.js" */

/**
 * @typedef {object} StreamOptions
 * @property {number} [after] The `seq` to start after: 0 for the whole fight. By default, from the first connection.
 * @property {(online: boolean, error: UpcountError | null) => void} [onOnline] Told at first, and at each change.
 */

/** @typedef {{events: Event[], state: State}} Update The state, and the events since the update before. */
/** @typedef {{events: Event[], view: WholeView}} ViewUpdate The view, and the events since the update before. */

/**
 * Read it with `for await`, which connects. It reconnects by itself for as long as that could help, and throws once it
 * can't: the token is revoked, or the encounter is deleted.
 * @template T
 */
export class Stream {
  #transport;
  #path;
  #after;
  #onOnline;
  #items;
  #attempt = new AbortController();
  #closed = false;
  /** @type {boolean | null} */
  #online = null;

  /**
   * @param {Transport} transport @param {string} path @param {StreamOptions} options
   * @param {(frames: AsyncIterable<Frame>) => AsyncGenerator<T, void>} read
   */
  constructor(transport, path, { after, onOnline }, read) {
    this.#transport = transport;
    this.#path = path;
    this.#after = after;
    this.#onOnline = onOnline;
    this.#items = read(this.#frames());
  }

  [Symbol.asyncIterator]() {
    return this.#items;
  }

  get online() {
    return this.#online === true;
  }

  /** Connect afresh at once. Call it when a phone wakes: its connection may be dead without knowing it. */
  reconnect() {
    this.#attempt.abort();
  }

  /** Hang up and end the loop. Leaving the loop does the same. */
  close() {
    this.#closed = true;
    this.#online = false;
    this.#attempt.abort();
  }

  async *#frames() {
    let failures = 0;
    try {
      while (!this.#closed) {
        const { signal } = (this.#attempt = new AbortController());
        try {
          const body = await this.#connect(signal);
          for await (const frame of readFrames(body, this.#transport.settings.silence, signal)) {
            failures = 0;
            if (frame.id) this.#after = Number(frame.id);
            yield frame;
          }
        } catch (error) {
          if (signal.aborted) continue;
          if (!(error instanceof UpcountError)) throw error;
          this.#tell(false, error);
          if (isFinal(error)) throw error;
          await backOff(failures++, error, signal);
        }
      }
    } finally {
      this.close();
    }
  }

  /** @param {AbortSignal} signal */
  async #connect(signal) {
    const { timeout, silence } = this.#transport.settings;
    const options = { query: { after: this.#after }, retries: 0, timeout: Math.min(timeout, silence), signal };
    const response = await this.#transport.open("GET", this.#path, options);
    try {
      signal.throwIfAborted();
      const start = /\d+/.exec(response.headers.get("ETag") ?? "");
      if (!response.body || !response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
        throw new UpcountError(foreign(response));
      }
      if (start) this.#after ??= Number(start[0]);
      this.#tell(true, null);
      return response.body;
    } catch (error) {
      response.body?.cancel().catch(() => {});
      throw error;
    }
  }

  /** @param {boolean} online @param {UpcountError | null} error */
  #tell(online, error) {
    if (online === this.#online) return;
    this.#online = online;
    this.#onOnline?.(online, error);
  }
}

/** @param {UpcountError} error */
function isFinal({ status }) {
  return status >= 400 && status < 500 && status !== 408 && status !== 429;
}

/** @param {AsyncIterable<Frame>} frames @returns {AsyncGenerator<Event, void>} */
export async function* eventsIn(frames) {
  for await (const { event, data } of frames) {
    if (!event) yield JSON.parse(data);
  }
}

/** @param {AsyncIterable<Frame>} frames @returns {AsyncGenerator<Update, void>} */
export async function* updatesIn(frames) {
  /** @type {Event[]} */
  const events = [];
  for await (const { event, data } of frames) {
    if (!event) events.push(JSON.parse(data));
    else if (event === "state") yield { events: events.splice(0), state: JSON.parse(data) };
  }
}

/** @param {AsyncIterable<Frame>} frames @returns {AsyncGenerator<ViewUpdate, void>} */
export async function* viewsIn(frames) {
  /** @type {Event[]} */
  const events = [];
  /** @type {WholeView | undefined} */
  let view;
  for await (const { event, data } of frames) {
    if (!event) {
      events.push(JSON.parse(data));
    } else if (event === "view") {
      view = wholeView(JSON.parse(data), view);
      yield { events: events.splice(0), view };
    }
  }
}

/** @param {AsyncIterable<Frame>} frames @returns {AsyncGenerator<CampaignState, void>} */
export async function* campaignsIn(frames) {
  for await (const { event, data } of frames) {
    if (event === "campaign") yield JSON.parse(data);
  }
}
