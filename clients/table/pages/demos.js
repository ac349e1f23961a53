/** Fights to try: one for each game, on any system, and the worked examples of the count and of coop. */

import { hand } from "../board/pools.js";
import { fetchCatalog } from "../catalog.js";
import { h } from "../ui/dom.js";
import { Latest } from "../ui/latest.js";

/**
 * @import { NewEncounter, SystemDescription } from "../../js/types.js"
 * @import { Catalog } from "../catalog.js"
 */

const RUSTY_SWORD = { name: "rusty sword", modes: [{ name: "swing", reach: 3, damage: "1d6", type: "slashing" }] };
const HERO = { side: "party" };
const ORC = { side: "orcs" };

/** From the bestiary. */
const GAME_DEMOS = [
  {
    game: "old-school",
    name: "The troll's larder",
    blurb: "A troll that gets up again unless it is burnt, ghouls that paralyze, and morale.",
    combatants: [
      ...["fighter", "cleric", "thief", "magic-user"].map(hero => ({ ...HERO, from: `old-school-hero-${hero}` })),
      { ...HERO, name: "Torchbearer", hp: 9, dex: 12, ac: 7, thac0: 19, abilities: [{ name: "Torch", attack: {}, damage: ["1d6 fire"] }] },
      { from: "old-school-troll", side: "monsters" },
      { from: "old-school-ghoul", side: "monsters", quantity: 2 },
    ],
  },
  {
    game: "5e",
    name: "The dragon's lair",
    blurb: "A breath that recharges, concentration, and death saves.",
    combatants: [
      ...["fighter", "cleric", "rogue", "wizard"].map(hero => ({ ...HERO, from: `5e-hero-${hero}` })),
      { from: "5e-red-dragon-wyrmling", side: "monsters" },
    ],
  },
];

/**
 * Each has the further figures that let the service roll every blow.
 * @type {{ title: string, blurb: string, sketch: () => import("../ui/dom.js").Child, fight: NewEncounter }[]}
 */
const WORKED_FIGHTS = [
  {
    title: "Count system",
    sketch: lanes,
    blurb: "No rounds. Each action costs ticks, and lands when the count gets there.",
    fight: {
      name: "Skeletons in the crypt",
      ruleset: "incrementing",
      combatants: [
        { ...HERO, name: "Fighter", class: "fighter", hp: 30, defense: 15, attack_bonus: 4, weapons: ["longsword"] },
        { ...HERO, name: "Rogue", class: "rogue", hp: 20, defense: 14, attack_bonus: 3, weapons: ["crossbow", "longsword"] },
        { ...HERO, name: "Wizard", class: "wizard", hp: 14, defense: 11, weapons: ["longsword"], resources: { willpower: 5 } },
        { name: "Skeleton", side: "undead", quantity: 3, hp: 12, defense: 12, attack_bonus: 2, weapons: [RUSTY_SWORD] },
      ],
    },
  },
  {
    title: "Coop system",
    sketch: () => hand({ dice: [2, 5, 6, 1, 3, 6, 3], scoring_faces: [3, 6] }),
    blurb: "Players pool their initiative dice. Sixes and matches buy Combat Moves.",
    fight: {
      name: "The orc chief",
      ruleset: "coop",
      combatants: [
        { ...HERO, id: "p1", name: "Fighter", class: "Fighter", hp: 28, luck: 15, ac: 0, dex_bonus: 1, mastery: "basic", opponent: "chief", damage: "1d8" },
        { ...HERO, id: "p2", name: "Magic User", class: "Magic-User", hp: 11, luck: 5, ac: 8, dex_bonus: 1, mastery: "basic", opponent: "orc-1", damage: "1d4" },
        { ...HERO, id: "p3", name: "Thief", class: "Thief", hp: 16, luck: 12, ac: 3, dex_bonus: 3, mastery: "basic", opponent: "chief", damage: "1d6" },
        { ...HERO, id: "p4", name: "Cleric", class: "Cleric", hp: 21, luck: 9, ac: 0, mastery: "skilled", opponent: "orc-2", damage: "1d6" },
        { ...HERO, id: "p5", name: "Second Fighter", class: "Fighter", hp: 26, luck: 13, ac: 3, dex_bonus: 2, mastery: "skilled", opponent: "guard", damage: "1d8" },
        { ...ORC, id: "chief", name: "Orc Chief", hd: 6, ac: 2, hp: 40, thac0: 14, damage: "1d10" },
        { ...ORC, id: "guard", name: "Orc Bodyguard", hd: 3, ac: 5, hp: 15, thac0: 17, damage: "1d8" },
        { ...ORC, id: "orc", name: "Orc", quantity: 2, hd: 2, ac: 6, hp: 9, thac0: 18, damage: "1d6" },
      ],
      coops: [
        { coop: "first", members: ["p1", "p3"] },
        { coop: "second", members: ["p2", "p4", "p5"] },
      ],
    },
  },
];

/** @param {(fight: NewEncounter) => unknown} open @returns What draws the demos. */
export function demos(open) {
  /** @type {Latest<Catalog>} */
  const catalog = new Latest();
  const gameDemo = (/** @type {(typeof GAME_DEMOS)[number]} */ { game, name, blurb, combatants }) => {
    const on = (/** @type {SystemDescription} */ { label, rulesets }) => {
      // The service fills in each `from`, which the contract's type doesn't show.
      const fight = /** @type {NewEncounter} */ (/** @type {unknown} */ ({ name, ruleset: { extends: rulesets[0], game }, combatants }));
      return h("button", { "aria-label": `${name}: ${label}`, onclick: () => open(fight) }, label);
    };
    return h(
      "li.card.demo",
      {},
      h("span.eyebrow", {}, `Demo · ${game}`),
      h("strong", {}, name),
      h("span.muted", {}, blurb),
      h("div.chips", {}, catalog.value?.systems.map(on)),
    );
  };
  const workedFight = (/** @type {(typeof WORKED_FIGHTS)[number]} */ { title, blurb, sketch, fight }) =>
    h(
      "li",
      {},
      h(
        "button.demo",
        { onclick: () => open(fight) },
        h("span.sketch", { "aria-hidden": true, vars: { ticks: 10 } }, sketch()),
        h("span.eyebrow", {}, `Demo · ${title}`),
        h("strong", {}, fight.name),
        h("span.muted", {}, blurb),
      ),
    );
  // The catalog is fetched once the list is drawn, so that the fights and campaigns don't wait behind it.
  return () => h("ul.demos", { mounted: () => catalog.load(fetchCatalog) }, WORKED_FIGHTS.map(workedFight), GAME_DEMOS.map(gameDemo));
}

/** A few lanes of a timeline. */
function lanes() {
  return [4, 6, 9].map((at, side) =>
    h("span.lane", { "data-side": side % 2, classes: { breakable: side === 2 } }, h("span.bar", { vars: { at } }, h("span.pin", {}, at + 4))),
  );
}
