/** A ruleset while it is edited: a system, a game, and whatever the GM has changed. */

import { Bound } from "../ui/bound.js";
import { applyPatch, isTree, patchBetween, pathsIn, same } from "./merge-patch.js";

/**
 * @import { SystemDescription } from "../../js/types.js"
 * @import { Catalog } from "../catalog.js"
 * @import { Tree } from "./merge-patch.js"
 * @typedef {Omit<SystemDescription["switches"][number], "ruleset"> & { rules: Tree }} Switch With the rules as it alone makes them.
 */

export class HouseRules {
  /** Counts the changes that didn't come from typing, after which the fields must be drawn afresh. */
  revision = 0;

  /**
   * @param {Catalog} catalog
   * @param {string | Tree} [wanted] A preset's name, `{extends, …}`, or a whole ruleset. Left out, the first preset.
   */
  constructor(catalog, wanted = {}) {
    this.catalog = catalog;
    const { extends: extended, system, game, name, description, ...changes } = isTree(wanted) ? wanted : { extends: wanted };
    const named = catalog.presets.find(preset => preset.name === String(extended).toLowerCase().replace(/[ _]/g, "-"));
    if (extended && !named) throw new Error(`There is no ruleset “${extended}”.`);
    const preset = named ?? catalog.presets.find(each => each.system === system) ?? catalog.presets[0];
    this.system = /** @type {SystemDescription} */ (catalog.systems.find(each => each.name === preset?.system));
    /** The whole ruleset, in the form that `editable` gives. */
    this.rules = editable(applyPatch({ ...(extended || !system ? preset : { system }), convert_stats: true }, changes));
    /** Only a file gives these. */
    this.title = catalog.presets.some(each => each.name === name) ? {} : { name, description };
    /** The game as `{extends, …}`, or empty for none. @type {Tree} */
    this.game = isTree(game) ? structuredClone(game) : { ...(game && { extends: game }) };
  }

  /** The system's first preset, which the switches vary. */
  get plain() {
    return editable(this.#presets()[0] ?? {});
  }

  get gameDescription() {
    return this.catalog.games.find(({ name }) => name === (this.game.extends ?? this.game.name));
  }

  /** @returns {Switch[]} */
  get switches() {
    return this.system.switches.map(({ name, label, help, ruleset }) => ({ name, label, help, rules: editable(ruleset) }));
  }

  /** Keeps those of the GM's changes that the new system has a place for. @param {SystemDescription} system */
  setSystem(system) {
    const own = Object.entries(patchBetween(this.plain, this.rules));
    this.system = system;
    const { plain } = this;
    this.rules = applyPatch(plain, Object.fromEntries(own.filter(([key]) => key in plain || key === "convert_stats")));
    this.revision++;
  }

  /** Keeps the GM's own conditions. @param {string | undefined} name */
  setGame(name) {
    // A game that came spelt out has its usual conditions among the GM's.
    const usual = this.game.extends ? [] : (this.gameDescription?.conditions.map(condition => condition.name) ?? []);
    const own = Object.entries(this.game.conditions ?? {}).filter(([condition]) => !usual.includes(condition));
    this.game = { ...(name && { extends: name }), ...(own.length > 0 && { conditions: Object.fromEntries(own) }) };
    this.revision++;
  }

  /** A switch is on while more of its figures are in force than of the plain ones. @param {Switch} option */
  isOn(option) {
    const figures = this.#figuresOf(option);
    const matching = (/** @type {"on" | "off"} */ state) => figures.filter(each => same(each.place.read(), each[state])).length;
    return matching("on") > matching("off");
  }

  /** A figure that the GM has set stays as it is. @param {Switch} option */
  toggle(option) {
    const wasOn = this.isOn(option);
    for (const { place, on, off } of this.#figuresOf(option)) {
      if (same(place.read(), wasOn ? on : off)) place.write(wasOn ? off : on);
    }
    this.rules = { ...emptyMaps(this.plain), ...this.rules };
    this.revision++;
  }

  /** As the service takes it: the nearest preset, and what differs from it. @returns {Tree} */
  request() {
    const rules = withModeLists(this.rules);
    const candidates = this.#presets().map(preset => ({
      extends: preset.name,
      ...patchBetween(withModeLists(editable(preset)), rules),
    }));
    const [nearest] = candidates.toSorted((one, other) => pathsIn(one).length - pathsIn(other).length);
    return this.#withGame(nearest ?? {});
  }

  /** As a campaign takes it: the switches by name, and a ruleset with only what the GM has set besides. */
  campaignRequest() {
    const { plain } = this;
    const on = this.switches.filter(option => this.isOn(option));
    const switched = on.reduce((rules, option) => applyPatch(rules, patchBetween(plain, option.rules)), plain);
    const own = patchBetween(withModeLists(switched), withModeLists(this.rules));
    return { ruleset: this.#withGame({ extends: this.#presets()[0]?.name, ...own }), switches: on.map(({ name }) => name) };
  }

  /** @param {Tree} extension @returns {Tree} */
  #withGame(extension) {
    const { extends: game, ...gameChanges } = this.game;
    return { ...extension, ...this.title, game: Object.keys(gameChanges).length ? this.game : game };
  }

  #presets() {
    return this.catalog.presets.filter(({ system }) => system === this.system.name);
  }

  /** @param {Switch} option */
  #figuresOf({ rules }) {
    const { plain } = this;
    const at = (/** @type {Tree} */ tree, /** @type {string[]} */ path) =>
      path.reduce((place, key) => place.at(key), Bound.to(tree));
    return pathsIn(patchBetween(plain, rules)).map(path => ({
      place: at(this.rules, path),
      on: at(rules, path).read(),
      off: at(plain, path).read(),
    }));
  }
}

/** Removing a map's last entry removes the map, which a ruleset must have. @param {Tree} rules */
function emptyMaps(rules) {
  return Object.fromEntries(
    Object.keys(rules)
      .filter(key => isTree(rules[key]))
      .map(key => [key, {}]),
  );
}

/**
 * A ruleset with each weapon's modes by name. In a list they could only be replaced whole, so one changed cost would
 * pin all the others.
 * @param {Tree} ruleset
 * @returns {Tree}
 */
function editable(ruleset) {
  const rules = applyPatch(ruleset, { name: null, description: null, game: null });
  for (const weapon of Object.values(rules.weapons ?? {})) {
    weapon.modes = Object.fromEntries((weapon.modes ?? []).map((/** @type {Tree} */ mode) => [mode.name, mode]));
  }
  return rules;
}

/** The reverse of `editable`. @param {Tree} rules */
function withModeLists(rules) {
  const ruleset = structuredClone(rules);
  for (const weapon of Object.values(ruleset.weapons ?? {})) {
    // The service gives a mode's keys in its own order, and lists are compared as text.
    weapon.modes = Object.values(weapon.modes ?? {}).map(mode => Object.fromEntries(Object.entries(mode).sort()));
  }
  return ruleset;
}
