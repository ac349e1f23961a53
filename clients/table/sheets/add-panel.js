/** The ways to bring in combatants: search, paste, type or drop. It is the same in setup, in a fight and in a campaign. */

import { dropZone, SHEET_FILES } from "../ui/forms.js";
import { SheetEditor } from "./editor.js";
import { MonsterSearch } from "./monster-search.js";
import { ImportPreview } from "./preview.js";

/**
 * @import { EncounterDraft, MonsterSummary, NewCombatant } from "../../js/types.js"
 * @import { Row, SheetContext } from "./context.js"
 * @typedef {object} AddOptions
 * @property {() => readonly string[]} [sides] Those in use. Left out, the sheets have no side.
 * @property {string} [side] The first one's, of those typed in.
 * @property {"monster" | "hero"} [role] What the search looks for.
 * @property {boolean} [focus]
 * @property {(typed: Row, found?: MonsterSummary) => Promise<unknown>} add Throws, or gives false, if it isn't taken.
 * @property {(draft: EncounterDraft) => Promise<unknown>} addFile The same, for all that was chosen of a file.
 */

export const USUAL_FOES = "monsters";
/** A file with more stat blocks than this is a collection to choose from, not a fight. */
const LARGEST_FIGHT_FILE = 12;

export class AddPanel {
  /** @type {ImportPreview | null} */
  #preview = null;
  #context;
  #options;
  #editor;
  #search;

  /** @param {SheetContext} context @param {AddOptions} options */
  constructor(context, options) {
    this.#context = context;
    this.#options = options;
    this.#editor = new SheetEditor(context, { side: options.side }, this.#editorOptions());
    this.#search = new MonsterSearch(context, {
      role: options.role ?? "monster",
      side: options.sides ? () => this.#foes() : null,
      focus: options.focus,
      add: options.add,
      edit: async sheet => {
        this.#editor = await SheetEditor.open(context, sheet, this.#editorOptions());
        this.#search.active = false;
      },
      paste: text => this.addFile(new File([text], "pasted.txt")),
    });
  }

  /** Whether a combatant has been typed in, and not yet added. */
  get hasTyped() {
    return Boolean(this.#editor.sheet.name) && !this.#search.active && !this.#preview;
  }

  /** Throws while there are sheets that opening the fight would leave behind. */
  checkNothingWaits() {
    if (this.#preview) throw new Error("Add or discard the sheets that were read, first.");
  }

  /** The form stays ready for the next combatant, on the same side. */
  async addTyped() {
    const { sheet } = this.#editor;
    if ((await this.#options.add(structuredClone(sheet))) === false) return;
    this.#editor = new SheetEditor(this.#context, { side: sheet.side }, { ...this.#editorOptions(), focus: true });
  }

  /** Stat blocks are previewed, and so is any file for a list that takes only a part of it. @param {File} file */
  async addFile(file) {
    const { sides, role, addFile } = this.#options;
    const draft = await this.#context.readFile(file, file.name);
    if (sides && !draft.previews?.length) {
      await addFile(draft);
      // The file has its own names for the sides.
      if (!this.#editor.sheet.name)
        this.#editor = new SheetEditor(this.#context, { side: sides().at(-1) ?? this.#context.party }, this.#editorOptions());
      return;
    }
    const heroes = draft.combatants.filter(({ side }) => side === (draft.party ?? this.#context.party));
    const chosen = (/** @type {Row} */ sheet) => {
      if (sides) return draft.combatants.length <= LARGEST_FIGHT_FILE;
      return !heroes.length || heroes.some(hero => hero === sheet) === (role === "hero");
    };
    const cancel = () => (this.#preview = null);
    const add = async (/** @type {Row[]} */ sheets) =>
      (await addFile({ ...draft, combatants: /** @type {NewCombatant[]} */ (sheets), warnings: [] })) === false || cancel();
    this.#preview = new ImportPreview(this.#context, draft, { sides: sides?.() ?? null, chosen, add, cancel });
  }

  view() {
    if (this.#preview) return this.#preview.view();
    return [
      this.#search.view(),
      !this.#search.active && this.#editor.view("Add", () => this.addTyped()),
      dropZone("Drop or pick a roster, a file of monsters or an encounter file", SHEET_FILES, file => this.addFile(file)),
    ];
  }

  /** The latest side that isn't the party. */
  #foes() {
    return this.#options.sides?.().findLast(side => side !== this.#context.party) ?? USUAL_FOES;
  }

  #editorOptions() {
    const { sides } = this.#options;
    return { sides: sides ? [this.#context.party, ...sides(), USUAL_FOES] : null, quantity: Boolean(sides), inLibrary: !sides };
  }
}
