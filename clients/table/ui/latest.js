/** The answer to the latest of a series of requests, as when searching while the user types. */

import { redraw } from "./dom.js";
import { loading, notice } from "./shell.js";
import { reason } from "./toast.js";

/** @template T */
export class Latest {
  /** It stays while a newer one is fetched. @type {T | null} */
  value = null;
  failure = "";
  pending = false;

  #requests = 0;

  /** Answers to earlier requests are dropped from here on. @param {() => Promise<T | null>} request */
  async load(request) {
    const number = ++this.#requests;
    this.pending = true;
    const outcome = await request().then(
      value => ({ value, failure: "" }),
      error => ({ value: null, failure: reason(error) }),
    );
    if (number === this.#requests) Object.assign(this, outcome, { pending: false });
    redraw();
  }

  /** What to draw while there is no value: why it failed, or else a spinner. @param {string} doing */
  placeholder(doing) {
    return this.failure ? notice([this.failure], "problem") : loading(doing);
  }
}
