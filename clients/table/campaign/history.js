/** Looking back on a campaign: its fights, each hero's figures, and its changes. Also exporting and deleting it. */

import { FightList } from "../pages/fight-list.js";
import { confirmFirst } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { Latest } from "../ui/latest.js";
import { card, table } from "../ui/shell.js";
import { attempt } from "../ui/toast.js";
import { when } from "../ui/words.js";

/**
 * @import { CampaignChange, ChangePage, HeroFigures, PartyFigures } from "../../js/types.js"
 * @import { Tab } from "../pages/campaign.js"
 * @import { LiveCampaign } from "./live.js"
 */

/** @type {[keyof HeroFigures, string][]} */
const COLUMNS = [
  ["fights", "Fights"],
  ["defeats", "Ended down"],
  ["hits", "Hits"],
  ["misses", "Misses"],
  ["damage_dealt", "Damage dealt"],
  ["damage_taken", "Damage taken"],
  ["luck", "Luck"],
];

/** @param {LiveCampaign} campaign @returns {Tab} */
export function historyTab(campaign) {
  const { api } = campaign;
  const fights = new FightList({
    fetchPage: query => api.request("GET", "/encounters", { query, retries: 1 }),
    remove: id => api.deleteFight(id),
    beforeOpening: id => campaign.linkInto(id),
  });
  /** @type {Latest<PartyFigures>} */
  const figures = new Latest();
  /** @type {Latest<ChangePage>} */
  const changes = new Latest();

  const older = (/** @type {ChangePage} */ shown) =>
    changes.load(async () => {
      const page = await api.request("GET", "/changes", { query: { before: shown.next } });
      return { ...page, changes: [...shown.changes, ...page.changes] };
    });
  const changeRow = (/** @type {CampaignChange} */ { version, at, by, text, revertible }) =>
    h(
      "li",
      { key: version },
      h("span", {}, text, " ", h("span.muted.small", {}, [when(at), by.name].filter(Boolean).join(" · "))),
      revertible &&
        h(
          "div.chips",
          {},
          h(
            "button",
            { "aria-label": `Take back: ${text}`, onclick: () => campaign.change(() => api.revert(version)) },
            "Take back",
          ),
        ),
    );
  const figuresTable = (/** @type {PartyFigures} */ { party }) => {
    const cell = (/** @type {unknown} */ value) => (typeof value === "number" ? Math.round(value) : "–");
    const rows = party.map(hero => [hero.name, ...COLUMNS.map(([field]) => cell(hero[field]))]);
    return table("Figures", ["Hero", ...COLUMNS.map(([, heading]) => heading)], rows);
  };
  const save = () => attempt(async () => download(await (await api.export()).blob(), `${campaign.state.name}.jsonl`));
  const remove = () =>
    confirmFirst(
      `Delete ${campaign.state.name}?`,
      "Its links stop working. The host can bring it back from the first screen.",
      "Delete",
      () => attempt(() => api.delete().then(() => (location.hash = "#/"))),
    );

  return {
    refresh: () =>
      Promise.all([
        fights.load(),
        figures.load(() => api.request("GET", "/figures", { timeout: 120 })),
        changes.load(() => api.request("GET", "/changes")),
      ]),
    view() {
      const page = changes.value;
      return [
        card("section", "Fights", null, fights.view("Open a plan, and it shows here.")),
        card(
          "section",
          "The heroes, over all their fights",
          null,
          figures.value ? figuresTable(figures.value) : figures.placeholder("Adding it all up…"),
        ),
        card(
          "section",
          "Changes",
          null,
          page ? h("ul.list", {}, page.changes.map(changeRow)) : changes.placeholder("Adding it all up…"),
          page?.next != null && h("button", { onclick: () => older(page) }, "Show older changes"),
        ),
        h(
          "div.actions",
          {},
          h("button.danger", { onclick: remove }, "Delete the campaign"),
          h("button", { onclick: save }, "Export the campaign"),
        ),
      ];
    },
  };
}
