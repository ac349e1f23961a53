/** Making a campaign from nothing. */

import { isAdmin, service } from "../api.js";
import { enterCampaign } from "../campaign/making.js";
import { campaignForm } from "../campaign/rules-tab.js";
import { fetchCatalog } from "../catalog.js";
import { HouseRules } from "../rulesets/house-rules.js";
import { h } from "../ui/dom.js";
import { Latest } from "../ui/latest.js";
import { plainPage, troublePage } from "../ui/shell.js";

/** @import { NewCampaign } from "../../js/types.js" */

/** @returns {import("../main.js").Page} */
export default function newCampaignPage() {
  /** @type {Latest<HouseRules>} */
  const house = new Latest();
  house.load(async () => new HouseRules(await fetchCatalog()));
  const settings = {};
  const save = async (/** @type {NewCampaign} */ campaign) => enterCampaign(await service().createCampaign(campaign));
  const view = () => {
    if (!isAdmin()) return troublePage("Only the host makes campaigns", "Sign in with the admin key first.");
    if (!house.value) return plainPage(house.placeholder("Fetching the rulesets…"));
    const note = "All of this can be changed later.";
    return plainPage(
      h("h1", {}, "A new campaign"),
      campaignForm(house.value, settings, { verb: "Make the campaign", note, save }),
    );
  };
  return { title: () => "A new campaign", view };
}
