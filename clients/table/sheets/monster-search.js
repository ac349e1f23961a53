/** One search box over the campaign's own monsters and the built-in ones. A stat block can be pasted into it. */

import { Bound } from "../ui/bound.js";
import { h } from "../ui/dom.js";
import { form, searchField, submit } from "../ui/forms.js";
import { Latest } from "../ui/latest.js";
import { attempt } from "../ui/toast.js";
import { phrase } from "../ui/words.js";
import { statBlock } from "./stat-block.js";

/**
 * @import { Credit, MonsterPage, MonsterSummary } from "../../js/types.js"
 * @import { Row, SheetContext } from "./context.js"
 * @typedef {MonsterSummary & { own?: boolean }} Found
 * @typedef {object} SearchOptions
 * @property {"monster" | "hero"} role
 * @property {(() => string) | null} side The side to suggest, for a list whose sheets have one.
 * @property {boolean} [focus]
 * @property {(sheet: Row, found: Found) => Promise<unknown>} add
 * @property {(sheet: Row) => unknown} edit
 * @property {(text: string) => Promise<unknown>} paste
 */

const PAGE = 20;
const QUICK_QUANTITIES = [1, 2, 3, 4, 5, 6, 8];

export class MonsterSearch {
  /** @type {Latest<{ found: Found[], more: boolean, kinds: string[], credits: readonly Credit[] }>} */
  #results = new Latest();
  /** @type {Latest<Row>} */
  #sheet = new Latest();
  /** @type {Found | null} */
  #picked = null;
  /** @type {{ quantity?: number, side?: string, rolled?: boolean, hidden?: boolean }} */
  #wanted = {};
  /** @type {{ kind?: string, min_level?: number, max_level?: number, game?: string, role?: string }} */
  #filters = {};
  #text = "";
  #limit = PAGE;
  /** Counts the times that the box was emptied, to draw it afresh. */
  #clearings = 0;
  #context;
  #options;

  /** Whether results are on show. */
  active = false;

  /** @param {SheetContext} context @param {SearchOptions} options */
  constructor(context, options) {
    this.#context = context;
    this.#options = options;
  }

  clear() {
    [this.active, this.#text, this.#picked, this.#limit] = [false, "", null, PAGE];
    this.#clearings++;
  }

  view() {
    const { role, focus, paste } = this.#options;
    const onpaste = (/** @type {ClipboardEvent} */ event) => {
      const text = event.clipboardData?.getData("text/plain").trim() ?? "";
      // No name has two lines, or an armor class in it.
      if (!/\n|\bAC:? *-?\d/i.test(text)) return undefined;
      event.preventDefault();
      return attempt(() => paste(text));
    };
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => {
      const best = this.#results.value?.found[0];
      return key === "Enter" && this.active && best && !this.#results.pending && this.#pick(best);
    };
    const search = (/** @type {string} */ text) => {
      [this.#text, this.#limit] = [text, PAGE];
      return text ? this.#search() : (this.active = false);
    };
    const mounted = (/** @type {HTMLElement} */ input) => (focus || this.#clearings > 0) && input.focus({ preventScroll: true });
    const label = role === "hero" ? "Search ready-made heroes, or paste a stat block" : "Search monsters, or paste a stat block";
    return [
      h(
        "div.inline",
        {},
        searchField(label, search, { key: this.#clearings, autofocus: focus, mounted, onpaste, onkeydown }),
        h("button", { onclick: () => (this.active ? this.clear() : this.#search()) }, this.active ? "Type one in" : "Browse"),
      ),
      this.active && [this.#filterFields(), this.#list()],
    ];
  }

  #search() {
    const { api, library, game } = this.#context;
    if (!this.active) this.#filters = { game: game?.name, role: this.#options.role };
    [this.active, this.#picked] = [true, null];
    const query = { ...this.#filters, q: this.#text, limit: this.#limit };
    return this.#results.load(async () => {
      /** @type {[MonsterPage | undefined, MonsterPage]} */
      const [own, builtIn] = await Promise.all([
        query.role === "hero" ? undefined : library?.monsters({ ...query, game: undefined }),
        api.request("GET", "/v1/bestiary", { query, retries: 1 }),
      ]);
      return {
        found: [...(own?.monsters ?? []).map(monster => ({ ...monster, own: true })), ...builtIn.monsters],
        more: Boolean(own?.next ?? builtIn.next),
        kinds: [...new Set([...builtIn.kinds, ...(own?.kinds ?? [])])].sort(),
        credits: builtIn.credits ?? [],
      };
    });
  }

  #filterFields() {
    const filters = Bound.to(this.#filters, () => this.#search());
    const anyOf = (/** @type {string[]} */ names) =>
      /** @type {[string | undefined, string][]} */ ([[undefined, "Any"], ...names.map(name => [name, phrase(name)])]);
    return h(
      "div.fields.filters",
      {},
      this.#options.side &&
        filters.at("role").choice("Show", [
          ["monster", "Monsters"],
          ["hero", "Heroes"],
        ]),
      filters.at("game").choice("Game", anyOf(this.#context.house.catalog.games.map(({ name }) => name))),
      filters.at("kind").choice("Kind", anyOf(this.#results.value?.kinds ?? [])),
      filters.at("min_level").number("Level from", { min: 0, step: "any", inputmode: "decimal" }),
      filters.at("max_level").number("Level to", { min: 0, step: "any", inputmode: "decimal" }),
    );
  }

  #list() {
    const { value, pending } = this.#results;
    if (!value) return this.#results.placeholder("Searching…");
    const heroes = this.#options.side && this.#filters.role === "monster" ? " For a ready-made hero, set Show to Heroes." : "";
    const more = () => {
      this.#limit = Math.min(this.#limit * 5, 500);
      return this.#search();
    };
    return [
      h(
        "ul.found",
        { "aria-label": "Found", "aria-busy": pending },
        value.found.map(found => this.#row(found)),
      ),
      !value.found.length && h("p.muted", { role: "status" }, `Nothing matches. Loosen the filters, or type it in.${heroes}`),
      value.more && h("button", { onclick: more }, "Show more"),
      credits(value.credits),
    ];
  }

  /** @param {Found} found */
  #row(found) {
    const open = found.id === this.#picked?.id && found.own === this.#picked.own;
    const onclick = () => (open ? (this.#picked = null) : this.#pick(found));
    return h(
      "li",
      { key: `${found.own} ${found.id}`, classes: { open } },
      h(
        "button.quiet.found-row",
        { "aria-expanded": open, onclick },
        h("strong", {}, found.name),
        " ",
        h("span.muted.small", {}, monsterFacts(found)),
      ),
      open && this.#details(found),
    );
  }

  /** @param {Found} found */
  #pick(found) {
    const { api, library } = this.#context;
    this.#picked = found;
    this.#wanted = {
      rolled: this.#wanted.rolled,
      side: this.#filters.role === "hero" ? this.#context.party : this.#options.side?.(),
    };
    this.#sheet.value = null;
    return this.#sheet.load(() => (found.own && library ? library.api : api).monster(found.id));
  }

  /** @param {Found} found */
  #details(found) {
    const sheet = this.#sheet.value;
    if (!sheet) return this.#sheet.placeholder("Fetching the stat block…");
    const { side: suggestSide, add, edit } = this.#options;
    const wanted = Bound.to(this.#wanted);
    const chosen = () => {
      const { rolled, ...rest } = this.#wanted;
      const row = { ...sheet, ...rest };
      return rolled && sheet.hp_roll ? { ...row, hp: undefined, max_hp: undefined } : row;
    };
    const { quantity = 1 } = this.#wanted;
    const chip = (/** @type {number} */ count) =>
      h("button", { "aria-pressed": count === quantity, onclick: () => wanted.at("quantity").write(count) }, count);
    const send = async () => (await add(chosen(), found)) === false || this.clear();
    return form(
      "form.stack.picked",
      { send, "aria-label": found.name },
      suggestSide && [
        h("div.chips.quantities", { role: "group", "aria-label": "A usual number" }, QUICK_QUANTITIES.map(chip)),
        h(
          "div.fields.filters",
          {},
          wanted.at("quantity").number("How many", { min: 1, placeholder: 1, current: String(this.#wanted.quantity ?? "") }),
          wanted.at("side").text("Side", { required: true }),
          sheet.hp_roll &&
            sheet.hp != null &&
            wanted.at("rolled").choice("Hit points", [
              [undefined, `Average: ${sheet.hp}`],
              [true, `Rolled: ${sheet.hp_roll}`],
            ]),
          wanted.at("hidden").flag("Hidden"),
        ),
      ],
      h("div.actions", {}, h("button", { onclick: () => edit(chosen()) }, "Edit first…"), submit("Add")),
      statBlock(this.#context.house.catalog, sheet),
    );
  }
}

/** @param {Found} found */
export function monsterFacts({ level_text: level, kind, hp, hp_roll: dice, defense, source, own }) {
  const points = hp ?? dice;
  return [level, kind, points != null && `${points} hp`, defense != null && `AC ${defense}`, own ? "yours" : source]
    .filter(Boolean)
    .join(" · ");
}

/** @param {readonly Credit[]} all */
export function credits(all) {
  const credit = (/** @type {Credit} */ { text, license, url }) =>
    h("p", {}, text, " ", h("a", { href: url, target: "_blank", rel: "noreferrer" }, license));
  return all.length > 0 && h("div.credits.muted", {}, all.map(credit));
}
