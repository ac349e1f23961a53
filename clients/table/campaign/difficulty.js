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

const LONG_LOOK_SECONDS = 8;
const RETRY_MS = 1000;

/** The service drops a token's simulation when the next arrives, so the plans take turns. */
let queue = Promise.resolve();

export class Difficulty {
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
    const wanted = JSON.stringify([fight, heroes, ruleset, switches]);
    if (wanted === this.#wanted) return;
    this.#wanted = wanted;
    if (combatants.length && fight.party.length) this.#enqueue(wanted, fight);
    else
      [this.#result, this.#measured, this.#trouble] = [
        null,
        wanted,
        `Add ${fight.party.length ? "monsters" : "heroes"} to see how it would go.`,
      ];
  }

  close() {
    this.#wanted = "";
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

  /** @param {string} wanted @param {NewPlanSimulation} fight */
  #enqueue(wanted, fight) {
    queue = queue.then(async () => {
      if (wanted !== this.#wanted) return;
      try {
        await this.#simulate(wanted, fight);
        // It isn't waited for, so that the next edit replaces it.
        const unsettled = wanted === this.#wanted && this.#result?.forecasts[0]?.difficulty?.settled === false;
        if (this.#thorough && unsettled) this.#simulate(wanted, { ...fight, seconds: LONG_LOOK_SECONDS }).catch(() => {});
      } catch (error) {
        if (hasStatus(error, 409, 429)) setTimeout(() => this.#enqueue(wanted, fight), RETRY_MS);
        else if (wanted === this.#wanted) [this.#result, this.#measured, this.#trouble] = [null, wanted, reason(error)];
        redraw();
      }
    });
  }

  /** @param {string} wanted @param {NewPlanSimulation} json */
  async #simulate(wanted, json) {
    const result = await this.#campaign.api.simulate(json);
    if (wanted === this.#wanted) [this.#result, this.#measured] = [result, wanted];
    redraw();
  }
}
