/**
 * Foundry's order, round and turn.
 *
 * Foundry runs turn events as its turn moves forward along its order, and has no idea of acting out of order. So to
 * give a combatant its turn, it is first sorted next to the one who had the last, and the turn moves one place. All
 * other moves run no events. A flag keeps who has had a turn in the latest round, so none has two, even after an undo.
 */

import { findCombat, globals, ID, quietly } from "./globals.js";

/** @import { Combat } from "../foundry.js" */

/**
 * @typedef {object} Lineup
 * @property {string[]} order Those that players can see.
 * @property {number} round 0 before the fight begins.
 * @property {string | undefined} current
 * @property {string[]} passed Those whose turns in this round came before the current one's.
 */

/** @typedef {{encounter: string, round: number, had: string[]}} Progress */

/** Of a longer leap in time, only the last rounds have their events. */
const MOST_ROUNDS = 10;
const EVENTS_MS = 2000;

/** Combats that the module is beginning. @type {Set<string>} */
const beginning = new Set();

/** @param {string} combat */
export const isBeginning = (combat) => beginning.has(combat);

/**
 * @param {string} id @param {string} encounter @param {Lineup} lineup
 * @param {number} seconds Of a round, where the game system doesn't say.
 * @param {(id: string) => void} onTurn Hears of each turn that starts.
 */
export async function lineUp(id, encounter, lineup, seconds, onTurn) {
  const combat = findCombat(id);
  if (!combat) return;
  const turns = new Turns(combat, encounter, globals.CONFIG.time.roundTime || seconds, onTurn);
  if (lineup.round && combat.turns.length) await turns.catchUp(lineup);
  await turns.sort(lineup.order);
  await turns.place(lineup.round, lineup.current);
}

class Turns {
  /** @param {Combat} combat @param {string} encounter @param {number} seconds @param {(id: string) => void} onTurn */
  constructor(combat, encounter, seconds, onTurn) {
    this.combat = combat;
    this.seconds = seconds;
    this.onTurn = onTurn;
    const kept = JSON.parse(combat.getFlag(ID, "turns") ?? "null");
    /** @type {Progress} */
    this.progress = kept?.encounter === encounter ? kept : { encounter, round: 0, had: [] };
  }

  get ids() {
    return this.combat.turns.map(({ id }) => id);
  }

  /** Whose turn started last, and so hasn't ended, unless it has left the combat. */
  get open() {
    return this.ids.find((id) => id === this.progress.had.at(-1));
  }

  /** Start and end every turn that is due. @param {Lineup} lineup */
  async catchUp({ order, round, current, passed }) {
    const present = (/** @type {(string | undefined)[]} */ ids) =>
      ids.flatMap((id) => (id && this.ids.includes(id) ? id : []));
    const due = present([...passed, current]);
    const everyone = [...new Set(present([...order, ...this.ids]))];
    if (!this.progress.round) {
      // Upcount 1.0 kept no progress, and stayed in round 1 on the count.
      if (this.combat.round) await this.combat.update({ round, ...this.note(round, due) }, quietly());
      else await this.begin(due[0] ?? everyone[0]);
    }
    if (round - this.progress.round > MOST_ROUNDS) this.note(round - MOST_ROUNDS, []);
    while (this.progress.round < round) {
      for (const id of everyone) await this.give(id);
      // Nobody can be both last and first in the order, so one who ends a round can't begin the next.
      const likeliest = [...(this.progress.round + 1 === round ? due.slice(0, 1) : []), ...everyone.toReversed()];
      await this.nextRound(likeliest.find((id) => id !== this.open) ?? everyone[0]);
    }
    if (this.progress.round === round) for (const id of due) await this.give(id);
  }

  /** The game system's own way of beginning is used, since it may restore what lasts a fight. @param {string} first */
  async begin(first) {
    await this.sort([first, ...this.ids.filter((id) => id !== first)]);
    await this.combat.update(this.note(1, [first]), quietly());
    beginning.add(this.combat.id);
    await this.withEvents(first, () => this.combat.startCombat()).finally(() => beginning.delete(this.combat.id));
  }

  /** Give a combatant its turn of this round, unless it has had it. @param {string} id */
  async give(id) {
    const { open, ids } = this;
    const { round, had } = this.progress;
    if (had.includes(id) || !ids.includes(id)) return;
    const others = ids.filter((other) => other !== id);
    await this.sortIfNeeded(others.toSpliced(open ? others.indexOf(open) + 1 : 0, 0, id));
    await this.place(round, open);
    await this.advance("combatTurn", round, [...had, id]);
  }

  /** @param {string} first */
  async nextRound(first) {
    const { open, ids } = this;
    const { round } = this.progress;
    await this.sortIfNeeded([...new Set([first, ...ids.filter((id) => id !== open), open ?? first])]);
    // From no turn at all, Foundry would take everyone to have been skipped in the old round.
    await this.place(open ? round : round + 1, open);
    await this.advance("combatRound", round + 1, [first]);
  }

  /** @param {string} hook @param {number} round @param {string[]} had The last of these gets the turn. */
  async advance(hook, round, had) {
    const id = had[had.length - 1];
    const changes = { round, turn: this.ids.indexOf(id) };
    const options = { upcount: true, direction: 1, worldTime: this.timeTo(round) };
    globals.Hooks.callAll(hook, this.combat, changes, options);
    await this.withEvents(id, () => this.combat.update({ ...changes, ...this.note(round, had) }, options));
  }

  /**
   * Foundry doesn't wait for turn events. Wait here, so that those of two turns don't overlap.
   * @param {string} id @param {() => Promise<unknown>} move
   */
  async withEvents(id, move) {
    let done = () => {};
    const ran = new Promise((resolve) => (done = () => resolve(null)));
    globals.Hooks.on("combatTurnChange", done);
    try {
      await move();
      setTimeout(done, EVENTS_MS);
      await ran;
    } finally {
      globals.Hooks.off("combatTurnChange", done);
    }
    this.onTurn(id);
  }

  /** @param {number} round @param {string[]} had @returns The change that stores it. */
  note(round, had) {
    this.progress = { ...this.progress, round, had };
    return { flags: { [ID]: { turns: JSON.stringify(this.progress) } } };
  }

  /** @param {number} round */
  timeTo(round) {
    return { delta: round && this.combat.round ? (round - this.combat.round) * this.seconds : 0 };
  }

  /** Move the round and the turn with no events. @param {number} round @param {string | undefined} id */
  async place(round, id) {
    const turn = id && this.ids.includes(id) ? this.ids.indexOf(id) : null;
    if (this.combat.round === round && this.combat.turn === turn) return;
    await this.combat.update({ round, turn }, { ...quietly(), worldTime: this.timeTo(round) });
  }

  /** @param {string[]} order */
  async sortIfNeeded(order) {
    if (String(order) !== String(this.ids)) await this.sort(order);
  }

  /** Initiatives are distinct, so that no game system's tie-break comes into it. @param {string[]} order */
  async sort(order) {
    const { combat } = this;
    const changes = [...combat.combatants].flatMap((combatant) => {
      const initiative = order.includes(combatant.id) ? order.length - order.indexOf(combatant.id) : null;
      return combatant.toObject().initiative === initiative ? [] : [{ _id: combatant.id, initiative }];
    });
    if (changes.length) await combat.updateEmbeddedDocuments("Combatant", changes, quietly());
    // A group's initiative would stand in for its members'.
    const groups = [...combat.groups].flatMap(({ id, initiative }) =>
      initiative === null ? [] : { _id: id, initiative: null },
    );
    if (groups.length) await combat.updateEmbeddedDocuments("CombatantGroup", groups, quietly());
  }
}
