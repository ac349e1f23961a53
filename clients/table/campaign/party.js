/** The party as it stands, for the GM: who takes part, edits between fights, and rests. */

import { AddPanel } from "../sheets/add-panel.js";
import { SheetEditor } from "../sheets/editor.js";
import { resourcesText, summaryText } from "../sheets/stat-block.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkbox } from "../ui/forms.js";
import { icon, iconButton } from "../ui/icons.js";
import { card, empty, notice } from "../ui/shell.js";
import { attempt, say } from "../ui/toast.js";
import { phrase } from "../ui/words.js";
import { keyFor } from "./keys.js";

/**
 * @import { Hero, NewHero, NewRest } from "../../js/types.js"
 * @import { Row } from "../sheets/context.js"
 * @import { LiveCampaign } from "./live.js"
 */

const SITTING_OUT = "upcount.sitting-out.";

/** @param {LiveCampaign} campaign @returns {string[]} */
function sittingOut({ id }) {
  return JSON.parse(localStorage.getItem(SITTING_OUT + id) ?? "[]");
}

/** The ids of those who take part in the next fight. @param {LiveCampaign} campaign */
export function takingPart(campaign) {
  const out = sittingOut(campaign);
  return campaign.state.party.flatMap(({ id = "", fate }) => (fate === "dead" || out.includes(id) ? [] : id));
}

/** @param {LiveCampaign} campaign @param {() => unknown} onTakingPart Called when someone is benched or brought back. */
export function partyCard(campaign, onTakingPart) {
  const { party } = campaign.state;
  const rest = (/** @type {NewRest["kind"]} */ kind) => {
    const done = `The party has had a ${kind.replace("_", " ")}.`;
    const onclick = () => campaign.changeUndoably(done, async () => (await campaign.api.rest(kind)).version);
    return h("button", { onclick }, phrase(kind));
  };
  const add = h(
    "button",
    { classes: { primary: !party.length }, onclick: () => attempt(() => openAddHeroes(campaign)) },
    icon("add"),
    "Add heroes",
  );
  if (!party.length)
    return card(
      "section",
      "The party",
      null,
      empty("No heroes yet", "Pick ready-made ones, type them in, or drop a roster.", add),
    );
  return card(
    "section",
    "The party",
    h("div.chips", {}, rest("short_rest"), rest("long_rest"), add),
    h(
      "ul.list.heroes",
      {},
      party.map(hero => heroRow(campaign, hero, onTakingPart)),
    ),
  );
}

/** @param {LiveCampaign} campaign @param {Hero} hero @param {() => unknown} onTakingPart */
function heroRow(campaign, hero, onTakingPart) {
  const { id = "", name, conditions = [], encounter, fate } = hero;
  const out = sittingOut(campaign);
  const bench = () => {
    localStorage.setItem(
      SITTING_OUT + campaign.id,
      JSON.stringify(out.includes(id) ? out.filter(other => other !== id) : [...out, id]),
    );
    return onTakingPart();
  };
  const condition = (/** @type {{ name: string }} */ ended) => {
    const changes = { conditions: conditions.filter(other => other !== ended) };
    const onclick = () => campaign.change(() => campaign.api.changeHero(id, changes));
    return h(
      "button",
      { onclick, disabled: Boolean(encounter), "aria-label": `End ${ended.name} on ${name}` },
      ended.name,
      icon("close"),
    );
  };
  const remove = () => campaign.changeUndoably(`${name} has left the party.`, () => campaign.api.deleteHero(id));
  return h(
    "li",
    { key: id },
    h("div.hero-line", {}, h("strong", {}, name), heroHealth(hero), h("div.chips", {}, conditions.map(condition))),
    encounter
      ? h("span.tag.ask", {}, "In a fight")
      : [
          fate !== "dead" &&
            checkbox("Sits out", "out", { checked: out.includes(id), onchange: bench, "aria-label": `${name} sits out` }),
          iconButton("edit", `Edit ${name}`, { onclick: () => attempt(() => openHero(campaign, hero)) }),
          iconButton("trash", `Remove ${name}`, { onclick: remove }),
        ],
    h(
      "p.muted.small",
      {},
      [summaryText({ ...hero, hp: null, max_hp: null, hp_roll: null }), resourcesText(hero)].filter(Boolean).join(" · "),
    ),
  );
}

/** @param {Hero} hero */
export function heroHealth({ hp, max_hp: most, defeated, fate, health }) {
  const share = defeated ? 0 : hp != null && most ? hp / most : 1;
  const text = defeated ? phrase(fate ?? "down") : hp != null && (most ? `${hp}/${most}` : String(hp));
  return text && h("span.health", { "data-health": health }, h("span.meter", { vars: { share } }), text);
}

/** @param {LiveCampaign} campaign @param {Hero} hero */
async function openHero(campaign, hero) {
  const editor = await SheetEditor.open(await campaign.sheetContext(), hero, { sides: null });
  const save = async () => {
    const changes = await editor.changes();
    if (Object.keys(changes).length) await campaign.api.changeHero(hero.id ?? "", changes);
    await campaign.refresh();
    closeDialog();
  };
  openDialog(`Edit ${hero.name}`, () => editor.view("Save", save), { wide: true });
}

/** @param {LiveCampaign} campaign */
async function openAddHeroes(campaign) {
  const context = await campaign.sheetContext();
  /** @type {readonly string[]} */
  let warnings = [];
  const add = async (/** @type {readonly Row[]} */ rows) => {
    const reads = await Promise.all(rows.map(row => context.read({ ...row, side: undefined }, context.party)));
    const crowd = reads.find(({ sheet }) => sheet.quantity > 1);
    if (crowd)
      throw new Error(`There are ${crowd.sheet.quantity} of ${crowd.sheet.name}. Each hero needs a row and a name of its own.`);
    for (const { sheet } of reads) {
      const key = keyFor(
        sheet.name,
        campaign.state.party.map(({ id }) => id),
      );
      /** @type {Row} */
      const hero = { ...sheet, id: undefined, quantity: undefined, opponent: undefined };
      await campaign.api.saveHero(key, /** @type {NewHero} */ (hero));
      await campaign.refresh();
    }
    warnings = [...new Set(reads.flatMap(read => read.warnings))];
  };
  const panel = new AddPanel(context, {
    role: "hero",
    focus: true,
    add: typed => add([typed]).then(() => say(`${typed.name} joins the party.`)),
    addFile: ({ combatants }) => add(combatants).then(() => warnings.length || closeDialog()),
  });
  openDialog("Add heroes", () => [notice(warnings), panel.view()], { wide: true });
}
