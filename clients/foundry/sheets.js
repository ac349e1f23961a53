/** Upcount's sheets, read from Foundry's actors and completed by the GM's answers. */

import * as host from "./host.js";
import { itemFields } from "./items.js";

/** @import { Play } from "./catalog.js" */
/** @import { Row } from "./host.js" */
/** @import { NewCombatant, SheetField } from "../js/types.js" */

/** @typedef {Record<string, any>} Figures By field of a sheet. */

export const PATHS = [
  ...["hp", "max_hp", "temp_hp", "class", "defense", "ac", "thac0", "attack_bonus", "initiative_bonus", "willpower"],
  ...["hd", "luck", "mastery", "dex_bonus", "int_bonus", "magic_bonus"],
];
/** What the players' side is called in a fight that the module opens. */
export const PARTY = "party";

/** Fields that follow the combatant or its token, and are never asked for. */
const FOLLOWED = ["name", "side", "hp", "max_hp", "temp_hp", "hp_roll", "hidden", "group", "open_stats", "death_saves"];
/** Fields by which Upcount would do what the game system does, where that rolls. */
const FOR_ROLLING = [
  ...["attack_bonus", "defense", "armor", "thac0", "damage", "morale"],
  ...["saves", "save_advantage", "resists", "vulnerable", "immune", "hit_only_by"],
];
/** In dice pools, these make a combatant a player, and hit dice make it a monster. */
const FOR_POOLS = ["luck", "dex", "mastery", "dex_bonus", "int_bonus", "magic_bonus"];

const MOST_HIT_POINTS = 1_000_000;

/** @param {string} field @returns {string} */
export const pathOf = (field) => host.setting(`path_${field}`).trim();

/** @param {SheetField} field @param {Play} play */
const isRead = ({ converted, games }, { game }) => !converted && (!games?.length || games.includes(game ?? ""));

/**
 * The fields that this fight has a use for, beyond those that Foundry always has.
 * @param {Row} row @param {Play} play
 */
export function fieldsOf({ character }, play) {
  const unused = [...FOLLOWED, ...(play.rolls ? [] : FOR_ROLLING), ...(character ? ["hd"] : FOR_POOLS)];
  return play.system.fields.filter(
    (field) => field.kind !== "json" && isRead(field, play) && !unused.includes(field.name),
  );
}

/** The field that it can't join dice pools without, if that is still unknown. @param {Row} row @param {Play} play */
export function lacking(row, play) {
  if (!play.system.commands.includes("form_coop")) return undefined;
  const figures = figuresOf(row, play);
  const wanted = row.character ? "luck" : "hd";
  const known = wanted in figures || (row.character && play.game && "dex" in figures);
  return known ? undefined : fieldsOf(row, play).find(({ name }) => name === wanted);
}

/** Most actors have only an ascending armor class. @param {Row} row @param {SheetField} field */
function fromComplement(row, { complement }) {
  const other = complement && read(row, complement.field);
  return complement && typeof other === "number" ? complement.sum - other : undefined;
}

/** What its actor says. Foundry has the last word on these. @param {Row} row @param {Play} play @returns {Figures} */
export function onActor(row, play) {
  const willpower = read(row, "willpower");
  /** @type {Figures} */
  const derived = {
    ...(play.rolls && row.defenses()),
    resources: willpower === undefined ? undefined : { willpower },
  };
  const figures = fieldsOf(row, play).map((field) => [
    field.name,
    read(row, field.name) ?? derived[field.name] ?? fromComplement(row, field),
  ]);
  // Upcount rolls death saves only where it rolls everything else.
  if (play.system.fields.some((field) => field.name === "death_saves" && isRead(field, play))) {
    figures.push(["death_saves", play.rolls && row.canBeDying]);
  }
  return known(Object.fromEntries(figures));
}

/**
 * Nothing for an actor that has none, or more than the service counts.
 * @param {Row} row @returns {{hp?: number, max_hp?: number, temp_hp?: number}}
 */
export function hitPoints(row) {
  const [hp, max, temporary = 0] = [read(row, "hp"), read(row, "max_hp"), read(row, "temp_hp")];
  if (hp === undefined || max === 0 || Math.max(hp, max ?? 0, temporary) > MOST_HIT_POINTS) return {};
  return { hp: Math.max(0, hp), max_hp: max, temp_hp: pathOf("temp_hp") ? Math.max(0, temporary) : undefined };
}

/** @param {Row} row @param {string} party */
export function sideOf({ disposition }, party) {
  const other = disposition === "neutral" ? "neutral" : "foes";
  return disposition === "friendly" ? party : other === party ? "others" : other;
}

/**
 * Upcount knows it by Foundry's id.
 * @param {Row} row @param {Play} play @param {string} name @returns {NewCombatant}
 */
export function newCombatant(row, play, name, party = PARTY) {
  const { hp, max_hp = 1, temp_hp } = hitPoints(row);
  return {
    ...figuresOf(row, play),
    ...(hp !== undefined && { hp, max_hp: Math.max(hp, max_hp), temp_hp: temp_hp || undefined }),
    ...itemFields(row, play),
    id: row.id,
    external_id: row.uuid,
    name,
    side: sideOf(row, party),
    hidden: row.hidden,
    // Monsters made from one actor declare together.
    group: row.character ? undefined : row.actor,
  };
}

/** @param {Row} row @param {Play} play @returns {Figures} */
export function figuresOf(row, play) {
  const answers = upgraded(host.setting("answers")[answerKey(row)] ?? {});
  const answered = Object.fromEntries(fieldsOf(row, play).map(({ name }) => [name, answers[name]]));
  return { ...known(answered), ...onActor(row, play) };
}

/**
 * Upcount 1.0 kept Willpower apart, and the names of weapons in one string.
 * @param {Figures} answers @returns {Figures}
 */
function upgraded({ willpower, weapons, ...rest }) {
  const names = typeof weapons === "string" ? weapons.split(",").flatMap((name) => name.trim() || []) : weapons;
  return { resources: willpower == null ? undefined : { willpower }, weapons: names, ...rest };
}

/**
 * Keep answers for the actor's later fights, in this browser: a monster's are secret.
 * @param {Row} row @param {Figures} figures Null clears one.
 */
export function remember(row, figures) {
  const all = host.setting("answers");
  return host.save("answers", { ...all, [answerKey(row)]: { ...all[answerKey(row)], ...figures } });
}

/** Tokens of one actor share their answers. @param {Row} row */
export const answerKey = (row) => `${host.world()}:${row.actor ?? row.id}`;

/**
 * A figure at its path; undefined where it has none, or is blank.
 * @param {Row} row @param {string} field @returns {any}
 */
function read(row, field) {
  const value = PATHS.includes(field) ? row.read(pathOf(field)) : undefined;
  // dnd5e keeps classes as an object, by name.
  const text = String((value && typeof value === "object" ? Object.keys(value)[0] : value) ?? "").trim();
  if (field === "class" || (field === "mastery" && !/^\d+$/.test(text))) return text || undefined;
  if (field === "hd" && /^(1d[1-4]\b|1\/2|½)/.test(text)) return 0;
  const number = Number.parseInt(text);
  return Number.isNaN(number) ? undefined : number;
}

/** @param {Figures} figures @returns {Figures} */
const known = (figures) => Object.fromEntries(Object.entries(figures).filter(([, value]) => value != null));
