/** The form for one sheet. Its fields are those that the service describes for the system and the game. */

import { asMonster } from "../campaign/library.js";
import { Bound, helped, identity } from "../ui/bound.js";
import { h } from "../ui/dom.js";
import { datalist, form, submit } from "../ui/forms.js";
import { attempt } from "../ui/toast.js";
import { phrase } from "../ui/words.js";
import { abilitiesEditor } from "./abilities.js";
import { regenerationEditor, resourcesEditor } from "./resources.js";
import { SpellSearch } from "./spell-search.js";

/**
 * @import { SheetField } from "../../js/types.js"
 * @import { Child } from "../ui/dom.js"
 * @import { Row, SheetContext } from "./context.js"
 * @typedef {object} EditorOptions
 * @property {readonly string[] | null} [sides] Those to suggest. Null for a sheet that has no side.
 * @property {boolean} [quantity] Whether to ask how many.
 * @property {string} [weapons] The sheet's weapons as text.
 * @property {boolean} [inLibrary] Whether it is one of the campaign's monsters already.
 * @property {boolean} [focus] Whether to put the cursor in Name.
 */

/** These have editors of their own, below the plain fields. */
const COMPOSITE = new Set(["abilities", "resources", "refills", "regeneration"]);
/** Left unset, these follow the side. */
const FOLLOW_THE_SIDE = new Set(["open_stats", "death_saves"]);
/** @type {[boolean | undefined, string][]} */
const YES_OR_NO = [
  [undefined, "If in the party"],
  [true, "Yes"],
  [false, "No"],
];

export class SheetEditor {
  #context;
  #options;
  #original;
  #spells;

  /** @param {SheetContext} context @param {Row} sheet @param {EditorOptions} [options] */
  constructor(context, sheet, options = {}) {
    this.#context = context;
    this.#options = options;
    this.#original = sheet;
    this.#spells = new SpellSearch(context);
    /** As it has been typed so far. */
    this.sheet = structuredClone(sheet);
  }

  /** For a sheet that may have weapons. @param {SheetContext} context @param {Row} sheet @param {EditorOptions} [options] */
  static async open(context, sheet, options) {
    return new SheetEditor(context, sheet, { focus: true, ...options, weapons: await context.weaponsText(sheet) });
  }

  /** The fields that differ from the sheet that was opened, ready to send. Null clears one. @returns {Promise<Row>} */
  async changes() {
    const names = Object.keys({ ...this.#original, ...this.sheet });
    const differ = names.filter(
      name => JSON.stringify(this.sheet[name] ?? null) !== JSON.stringify(this.#original[name] ?? null),
    );
    const changes = Object.fromEntries(differ.map(name => [name, this.sheet[name] ?? null]));
    // Weapons, hit dice and the like are typed as text, which the service reads.
    const typed = Object.entries(changes).filter(([name, value]) => typeof value === "string" && name !== "side");
    if (!typed.length) return changes;
    /** @type {Row} */
    const read = await this.#context.readAlone({ name: this.sheet.name, ...Object.fromEntries(typed) });
    for (const [name] of typed) changes[name] = read[name] ?? changes[name];
    return changes;
  }

  /**
   * @param {string} verb
   * @param {(sheet: Row) => unknown} save What it throws is shown, and the form stays.
   * @param {Child} [actions] Buttons to stand beside the verb.
   */
  view(verb, save, actions) {
    const context = this.#context;
    const { sides = [], quantity } = this.#options;
    const sheet = Bound.to(this.sheet);
    const fields = this.#fields();
    const plain = fields.filter(({ name }) => !COMPOSITE.has(name) && (name !== "side" || sides));
    const isBasic = (/** @type {SheetField} */ { name, basic, converted }) => (converted ? this.#wasGiven(name) : basic);
    const basic = plain.filter(isBasic).map(each => this.#input(sheet, each));
    if (quantity)
      basic.splice(
        sides ? 2 : 1,
        0,
        helped(sheet.at("quantity").number("How many", { min: 1, placeholder: 1 }), "Several make a group"),
      );
    const fold = (/** @type {string} */ title, /** @type {number} */ count, /** @type {Child} */ body) =>
      h("details", { key: title }, h("summary", {}, title, count > 0 && h("span.tag", {}, count)), h("div.stack", {}, body));
    const more = plain.filter(each => !isBasic(each));
    const given = more.filter(({ name }) => this.sheet[name] != null).length + Number(Boolean(this.sheet.regeneration));
    return form(
      "form.stack.sheet",
      { key: identity(this), send: () => save(this.sheet), "aria-label": "Combatant" },
      h("div.fields", {}, basic),
      datalist("sides", sides),
      h(
        "div.folds",
        {},
        fold("Abilities", this.sheet.abilities?.length ?? 0, abilitiesEditor(context, sheet, this.#spells)),
        fold("Resources", Object.keys(this.sheet.resources ?? {}).length, resourcesEditor(sheet)),
        fold("More figures", given, [
          h(
            "div.fields",
            {},
            more.map(each => this.#input(sheet, each)),
          ),
          regenerationEditor(sheet.at("regeneration")),
        ]),
      ),
      h("div.actions.sheet-actions", {}, actions, this.#keepButton(), submit(verb)),
    );
  }

  #keepButton() {
    const { library } = this.#context;
    if (!library || this.#options.inLibrary || !this.sheet.name) return null;
    const keep = async () => library.keepMonster((await this.#context.read(asMonster(this.sheet))).sheet);
    return h("button", { onclick: () => attempt(keep) }, "Save to your monsters");
  }

  /** @param {string} name */
  #wasGiven(name) {
    const value = this.#original[name];
    return value != null && value.length !== 0;
  }

  /** A figure that this fight doesn't read is still shown if the sheet has it, so that it can be cleared. */
  #fields() {
    const { house, game } = this.#context;
    const read = house.system.fields.filter(({ games = [] }) => !games.length || games.includes(game?.name ?? ""));
    const given = house.catalog.systems.flatMap(({ fields }) => fields).filter(({ name }) => this.#wasGiven(name));
    const all = [...read, ...given.map(field => ({ ...field, basic: false }))];
    return all.filter(({ name }, index) => all.findIndex(other => other.name === name) === index);
  }

  /** @param {Bound} sheet @param {SheetField} description */
  #input(sheet, { name, label, help, kind, required, options = [] }) {
    const place = sheet.at(name);
    if (FOLLOW_THE_SIDE.has(name)) return helped(place.choice(label, YES_OR_NO), help);
    switch (kind) {
      case "text":
        return helped(
          place.text(label, { required, list: name === "side" ? "sides" : undefined, ...this.#focusProps(name) }),
          help,
        );
      case "number":
        return helped(place.number(label), help);
      case "dice":
        return helped(place.dice(label), help);
      case "flag":
        return helped(place.flag(label), help);
      case "names":
        return helped(place.names(label), help, true);
      case "weapons": {
        const advice = `${help}. Add “ranged”, or “reach 6”.`;
        return helped(place.text(label, { value: this.#options.weapons ?? "", maxlength: undefined }), advice, true);
      }
      case "long_text":
        return place.longText(label, { placeholder: help });
      case "numbers":
        return this.#numbers(place, { label, help, keys: name === "saves" ? this.#saveStats() : options });
      default:
        return null;
    }
  }

  /** @param {string} name */
  #focusProps(name) {
    const focus = name === "name" && this.#options.focus;
    return focus ? { autofocus: true, mounted: (/** @type {HTMLElement} */ input) => input.focus() } : {};
  }

  /** With no game, a sheet may have the saves of any. */
  #saveStats() {
    const { game, house } = this.#context;
    return game?.saves ?? house.catalog.games.flatMap(({ saves }) => saves);
  }

  /** @param {Bound} place @param {{ label: string, help: string, keys: readonly string[] }} about */
  #numbers(place, { label, help, keys }) {
    const all = [...new Set([...keys, ...Object.keys(this.#original[place.path] ?? {})])];
    return h(
      "fieldset.full",
      { key: place.path },
      h("legend.small", {}, label, " ", h("span.muted", {}, help)),
      h(
        "div.fields.narrow",
        {},
        all.map(key => place.at(key).number(phrase(key))),
      ),
    );
  }
}
