/** What the service says of its systems and of a fight's rules. The module's forms and clock follow from these. */

import { connection, service } from "./service.js";

/** @import { Link } from "./host.js" */
/** @import { Ruleset, SystemDescription } from "../js/types.js" */

/**
 * @typedef {object} Play How a fight is played.
 * @property {SystemDescription} system
 * @property {boolean} rolls Whether Upcount rolls attacks.
 * @property {string | undefined} game
 * @property {number | undefined} ticks In a round, where time is counted in them.
 * @property {number} seconds In a round.
 */

/** Replies that don't change, by address and path. @type {Map<string, any>} */
const replies = new Map();

/** @param {string} path @param {Record<string, number>} [query] */
async function readOnce(path, query) {
  const key = connection().address + path;
  if (!replies.has(key)) replies.set(key, await service().request("GET", path, { query }));
  return replies.get(key);
}

/** @returns {Promise<SystemDescription[]>} */
export const systems = async () => (await readOnce("/v1/systems")).systems;

/** @param {Ruleset} ruleset @param {boolean} rolls @returns {Promise<Play>} */
export async function playBy(ruleset, rolls) {
  const system = /** @type {SystemDescription} */ ((await systems()).find(({ name }) => name === ruleset.system));
  // A ruleset leaves out a figure that is at its default.
  const rules = /** @type {Record<string, any>} */ ({ ...system.defaults, ...ruleset });
  const { game, ticks_per_round: ticks, round_seconds: seconds = ticks } = rules;
  return { system, rolls, game: game?.name, ticks, seconds };
}

/** An encounter's first event has its whole ruleset. @param {Link} link */
export async function playOf({ encounter, rolls }) {
  const { events } = await readOnce(`/v1/encounters/${encodeURIComponent(encounter)}/events`, { limit: 1 });
  return playBy(events[0].ruleset, rolls);
}
