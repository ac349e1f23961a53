/** How hard some monsters would be for the party as it stands, as the service's simulator finds it. */

import { hasStatus } from "../api.js";
import { difficultyOdds, difficultyTag } from "../pages/odds.js";
import { h, redraw } from "../ui/dom.js";
import { loading, notice } from "../ui/shell.js";
import { reason } from "../ui/toast.js";
import { counted } from "../ui/words.js";
import { takingPart } from "./party.js";

/**
 * @import { NewPlanSimulation, Simulation } from "../../js/types.js"
 * @import { LiveCampaign } from "./live.js"
 */

/** A few runs give a figure at once, and more refine it. The last look is only for a word that is still in doubt. */
const LOOKS = [{ runs: 50, seconds: 0.15 }, { seconds: 1 }, { seconds: 8 }];
const RETRY_MS = 1000;
const KEPT_LOOKS = 20;

/** The latest first looks, so that a plan's page begins with the list's. @type {Map<string, Promise<Simulation>>} */
const firstLooks = new Map();

export class Difficulty {
  /** Those with a look to come. @type {Set<Difficulty>} */
  static #waiting = new Set();
  /** The request on its way, while it is still wanted. @type {{ of: Difficulty, look: number } | null} */
  static #playing = null;

  /** @type {NewPlanSimulation} */
  #fight = {};
  /** The place in `LOOKS` of the next. */
  #look = 0;
  /** @type {Simulation | null} */
  #result = null;
  /** Why there is no result. */
  #trouble = "";
  /** All that the wanted result depends on. */
  #wanted = "";
  /** The same, for the result at hand. */
  #measured = "";
  #campaign;
  #thorough;

  /** @param {LiveCampaign} campaign @param {{ thorough?: boolean }} [options] `thorough` plays on while the word is in doubt. */
  constructor(campaign, { thorough = false } = {}) {
    this.#campaign = campaign;
    this.#thorough = thorough;
  }

  /** Does nothing if neither these, the party nor the rules have changed. @param {readonly Record<string, unknown>[]} combatants */
  measure(combatants) {
    const { party: heroes, ruleset, switches } = this.#campaign.state;
    const fight = { combatants: [...combatants], party: takingPart(this.#campaign) };
    const wanted = JSON.stringify([this.#campaign.id, fight, heroes, ruleset, switches]);
    if (wanted === this.#wanted) return;
    [this.#wanted, this.#fight, this.#look] = [wanted, fight, 0];
    if (Difficulty.#playing?.of === this) Difficulty.#playing = null;
    if (combatants.length && fight.party.length) Difficulty.#waiting.add(this);
    else this.#fail(`Add ${fight.party.length ? "monsters" : "heroes"} to see how it would go.`);
    Difficulty.#playNext();
  }

  close() {
    this.#wanted = "";
    Difficulty.#waiting.delete(this);
    if (Difficulty.#playing?.of === this) Difficulty.#playing = null;
    // Later, since a page closes its plans one after another.
    queueMicrotask(Difficulty.#playNext);
  }

  /** One word. */
  tag() {
    const difficulty = this.#result?.forecasts[0]?.difficulty;
    if (this.#measured !== this.#wanted) return h("span.tag", {}, "Measuring…");
    return difficulty && difficultyTag(difficulty);
  }

  view() {
    const [forecast] = this.#result?.forecasts ?? [];
    const stale = this.#measured !== this.#wanted;
    if (!this.#result || !forecast) return stale ? loading("Playing it out…") : h("p.muted", {}, this.#trouble);
    return h(
      "div.stack.difficulty",
      { "aria-busy": stale },
      forecast.difficulty && difficultyOdds(forecast.difficulty),
      h("p.muted.small", {}, `From ${counted(this.#result.runs, "run")} with the party as it stands, and 95% intervals.`),
      notice(forecast.notes),
    );
  }

  /** The service drops a token's simulation when the next arrives. So the plans take turns, and an earlier look goes first. */
  static #playNext() {
    const [next] = [...Difficulty.#waiting].toSorted((one, other) => one.#look - other.#look);
    const playing = Difficulty.#playing;
    if (next && (!playing || next.#look < playing.look)) next.#play();
  }

  async #play() {
    const request = { of: this, look: this.#look };
    const stillWanted = () => Difficulty.#playing === request;
    Difficulty.#playing = request;
    try {
      const result = await this.#simulate();
      if (stillWanted()) this.#show(result);
    } catch (error) {
      // A figure that can't be refined still stands.
      if (stillWanted() && request.look > 0) Difficulty.#waiting.delete(this);
      else if (hasStatus(error, 409, 429)) await new Promise(resolve => setTimeout(resolve, RETRY_MS));
      else if (stillWanted()) this.#fail(reason(error));
    }
    if (!stillWanted()) return;
    Difficulty.#playing = null;
    Difficulty.#playNext();
    redraw();
  }

  #simulate() {
    const ask = () => this.#campaign.api.simulate({ ...this.#fight, ...LOOKS[this.#look] });
    if (this.#look > 0) return ask();
    const wanted = this.#wanted;
    const result = firstLooks.get(wanted) ?? ask();
    firstLooks.set(wanted, result);
    result.catch(() => firstLooks.delete(wanted));
    for (const old of [...firstLooks.keys()].slice(0, -KEPT_LOOKS)) firstLooks.delete(old);
    return result;
  }

  /** @param {Simulation} result */
  #show(result) {
    [this.#result, this.#measured] = [result, this.#wanted];
    this.#look += 1;
    const inDoubt = this.#thorough && result.forecasts[0]?.difficulty?.settled === false;
    if (this.#look >= (inDoubt ? LOOKS.length : LOOKS.length - 1)) Difficulty.#waiting.delete(this);
  }

  /** @param {string} trouble */
  #fail(trouble) {
    [this.#result, this.#measured, this.#trouble] = [null, this.#wanted, trouble];
    Difficulty.#waiting.delete(this);
  }
}
