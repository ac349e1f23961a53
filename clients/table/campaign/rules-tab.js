/** A campaign's name and house rules. They hold from the next fight on. */

import { playerOptions, rulesForm } from "../rulesets/form.js";
import { Bound } from "../ui/bound.js";
import { h } from "../ui/dom.js";
import { form, submit } from "../ui/forms.js";
import { Latest } from "../ui/latest.js";
import { card } from "../ui/shell.js";

/**
 * @import { NewCampaign } from "../../js/types.js"
 * @import { Tab } from "../pages/campaign.js"
 * @import { HouseRules } from "../rulesets/house-rules.js"
 * @import { LiveCampaign } from "./live.js"
 * @typedef {Pick<Partial<NewCampaign>, "name" | "table_dice" | "player_upkeep">} Settings
 */

/**
 * The form that makes a campaign, and that changes one.
 * @param {HouseRules} house
 * @param {Settings} settings
 * @param {{ verb: string, note?: string, save: (campaign: NewCampaign) => unknown, onChange?: () => unknown }} options
 */
export function campaignForm(house, settings, { verb, note, save, onChange = () => {} }) {
  const place = Bound.to(settings, onChange);
  const send = () =>
    save({ name: "", table_dice: "gm", player_upkeep: false, ...settings, ...house.campaignRequest() });
  return form(
    "form.stack",
    { send },
    card(
      "section",
      "The campaign",
      null,
      place.at("name").text("Name of the campaign", { required: true }),
      playerOptions(place),
    ),
    card("section", "House rules", null, rulesForm(house, onChange)),
    h("div.actions.save-bar", {}, h("span.muted.small", { role: "status" }, note), submit(verb)),
  );
}

/** @param {LiveCampaign} campaign @returns {Tab} */
export function rulesTab(campaign) {
  /** @type {Latest<{ house: HouseRules, settings: Settings }>} */
  const editing = new Latest();
  let unsaved = false;
  const load = () =>
    editing.load(async () => {
      const { name, table_dice: dice, player_upkeep: upkeep } = campaign.state;
      const settings = { name, ...(dice === "everyone" && { table_dice: dice }), ...(upkeep && { player_upkeep: true }) };
      return { house: await campaign.houseRules(), settings };
    });
  const save = async (/** @type {object} */ changes) => {
    await campaign.api.change(changes);
    unsaved = false;
    await campaign.refresh();
  };
  load();
  return {
    view() {
      if (!editing.value) return editing.placeholder("Fetching the rules…");
      const note = unsaved ? "Not saved yet." : "Saved. A change holds from the next fight on.";
      return campaignForm(editing.value.house, editing.value.settings, {
        verb: "Save",
        note,
        save,
        onChange: () => (unsaved = true),
      });
    },
  };
}
