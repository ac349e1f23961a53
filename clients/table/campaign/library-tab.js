/** Looking after a campaign's own monsters and abilities. */

import { newKey } from "../../js/upcount.js";
import { abilityFields, suggestions } from "../sheets/abilities.js";
import { AddPanel, USUAL_FOES } from "../sheets/add-panel.js";
import { SheetEditor } from "../sheets/editor.js";
import { monsterFacts } from "../sheets/monster-search.js";
import { abilityText } from "../sheets/stat-block.js";
import { Bound } from "../ui/bound.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { dropZone, form, searchField, submit, SHEET_FILES } from "../ui/forms.js";
import { icon, iconButton } from "../ui/icons.js";
import { Latest } from "../ui/latest.js";
import { card, notice } from "../ui/shell.js";
import { attempt, say } from "../ui/toast.js";
import { counted } from "../ui/words.js";
import { asMonster, Library } from "./library.js";

/**
 * @import { Ability, AbilityPage, Monster, MonsterPage } from "../../js/types.js"
 * @import { Tab } from "../pages/campaign.js"
 * @import { Row } from "../sheets/context.js"
 * @import { LiveCampaign } from "./live.js"
 */

/** A larger file holds more monsters than anyone would look over, and goes in whole. */
const LARGEST_PREVIEW_BYTES = 256 * 1024;

/** @param {LiveCampaign} campaign @returns {Tab} */
export function libraryTab(campaign) {
  const { api } = campaign;
  const library = new Library(api);
  /** @type {Latest<[MonsterPage, AbilityPage]>} */
  const found = new Latest();
  let q = "";
  /** About the last import. @type {readonly string[]} */
  let warnings = [];
  const refresh = () => found.load(() => Promise.all([library.monsters({ q }), library.abilities(q)]));

  const importFile = async (/** @type {File} */ file) => {
    const result = await api.importMonsters(file.name, file);
    warnings = result.warnings;
    closeDialog();
    say(`${counted(result.added, "monster")} added.`);
    await campaign.refresh();
  };
  const openAdd = async (/** @type {File | undefined} */ file) => {
    const context = await campaign.sheetContext();
    const panel = new AddPanel(context, {
      focus: true,
      add: async typed => library.keepMonster((await context.read(typed)).sheet).then(() => campaign.refresh()),
      addFile: ({ combatants }) => {
        const chosen = { combatants: combatants.map(row => ({ ...asMonster(row), side: USUAL_FOES })) };
        return importFile(new File([JSON.stringify(chosen)], "monsters.json"));
      },
    });
    if (file) await panel.addFile(file);
    openDialog("Add monsters", () => panel.view(), { wide: true });
  };
  const editMonster = async (/** @type {string} */ id) => {
    const [context, sheet] = await Promise.all([campaign.sheetContext(), api.monster(id)]);
    const editor = await SheetEditor.open(context, sheet, { sides: null, inLibrary: true });
    const save = async (/** @type {Row} */ typed) => {
      const { sheet: read } = await context.read(typed);
      await closeOnceSaved(api.saveMonster(id, /** @type {Monster} */ (read)));
    };
    openDialog(`Edit ${sheet.name}`, () => editor.view("Save", save), { wide: true });
  };
  const editAbility = async (/** @type {string} */ id, /** @type {Row} */ saved) => {
    const context = await campaign.sheetContext();
    const ability = structuredClone(saved);
    const send = () => closeOnceSaved(api.saveAbility(id, /** @type {Ability} */ (ability)));
    const fields = () => [abilityFields(context, Bound.to(ability)), suggestions(context), h("div.actions", {}, submit("Save"))];
    openDialog(saved.name ? `Edit ${saved.name}` : "A new ability", () => form("form.stack.sheet", { send }, fields()), {
      wide: true,
    });
  };
  const closeOnceSaved = async (/** @type {Promise<unknown>} */ saving) => {
    await saving;
    await campaign.refresh();
    closeDialog();
  };
  /** @param {{ id: string, name: string, facts: string, edit: () => Promise<unknown>, remove: () => Promise<number> }} item */
  const row = ({ id, name, facts, edit, remove }) =>
    h(
      "li",
      { key: id },
      h("span", {}, h("strong", {}, name), " ", h("span.muted.small", {}, facts)),
      iconButton("edit", `Edit ${name}`, { onclick: () => attempt(edit) }),
      iconButton("trash", `Delete ${name}`, { onclick: () => campaign.changeUndoably(`${name} is deleted.`, remove) }),
    );
  const list = (/** @type {Parameters<typeof row>[0][]} */ items, /** @type {unknown} */ more, /** @type {string} */ advice) => [
    items.length ? h("ul.list", {}, items.map(row)) : h("p.muted", {}, q ? "Nothing matches." : advice),
    Boolean(more) && h("p.muted.small", {}, "There are more. Search to find them."),
  ];
  const search = (/** @type {string} */ text) => {
    q = text;
    return refresh();
  };
  const addButton = (/** @type {string} */ label, /** @type {() => Promise<unknown>} */ open) =>
    h("div.chips", {}, h("button", { onclick: () => attempt(open) }, icon("add"), label));

  const cards = (/** @type {[MonsterPage, AbilityPage]} */ [monsters, abilities]) => [
    card(
      "section",
      "Your monsters",
      addButton("Add monsters", () => openAdd(undefined)),
      notice(warnings),
      list(
        monsters.monsters.map(each => ({
          ...each,
          facts: monsterFacts(each),
          edit: () => editMonster(each.id),
          remove: () => api.deleteMonster(each.id),
        })),
        monsters.next,
        "Save one from any sheet, or import those that you have. The built-in ones are in every search already.",
      ),
      dropZone("Drop or pick a file of monsters", SHEET_FILES, file =>
        file.size > LARGEST_PREVIEW_BYTES ? importFile(file) : openAdd(file),
      ),
    ),
    card(
      "section",
      "Your abilities",
      addButton("New ability", () => editAbility(newKey(), {})),
      list(
        abilities.abilities.map(({ id, ability }) => ({
          id,
          name: ability.name,
          facts: abilityText(ability),
          edit: () => editAbility(id, ability),
          remove: () => api.deleteAbility(id),
        })),
        abilities.next,
        "Save one from any sheet, and give it to others from their search for spells.",
      ),
    ),
  ];
  return {
    refresh,
    view: () => [
      searchField("Search your monsters and abilities", search),
      found.value ? cards(found.value) : found.placeholder("Fetching the library…"),
    ],
  };
}
