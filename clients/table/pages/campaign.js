/** A campaign: its tabs for the GM, and for everyone else a screen that waits for the next fight. */

import { campaignLink, forgetCampaign, hasStatus } from "../api.js";
import { betweenFights } from "../campaign/between.js";
import { historyTab } from "../campaign/history.js";
import { libraryTab } from "../campaign/library-tab.js";
import { LiveCampaign } from "../campaign/live.js";
import { overviewTab } from "../campaign/overview.js";
import { planTab } from "../campaign/plan.js";
import { rulesTab } from "../campaign/rules-tab.js";
import { connection } from "../fight/frame.js";
import { campaignSeats } from "../fight/invites.js";
import { h } from "../ui/dom.js";
import { card, loading, plainPage, themeButton, topBar, troublePage } from "../ui/shell.js";
import { reason } from "../ui/toast.js";

/**
 * @import { Page } from "../main.js"
 * @typedef {object} Tab
 * @property {() => import("../ui/dom.js").Child} view
 * @property {() => unknown} [refresh] Called at first, and whenever the campaign has changed.
 * @property {() => void} [close]
 */

/** @type {Map<string, { label?: string, open: (campaign: LiveCampaign, query: URLSearchParams) => Tab }>} */
const TABS = new Map([
  ["", { label: "Table", open: overviewTab }],
  ["plan", { open: planTab }],
  ["players", { label: "Players", open: playersTab }],
  ["library", { label: "Library", open: libraryTab }],
  ["rules", { label: "Rules", open: rulesTab }],
  ["history", { label: "History", open: historyTab }],
]);

/** @param {import("../routes.js").Route} route @returns {Page} */
export default function campaignPage({ id, view, query }) {
  /** @type {Tab | undefined} */
  let tab;
  const overlay = view === "overlay";
  /** @type {LiveCampaign} */
  const campaign = new LiveCampaign(id, () => {
    const { current } = campaign.state;
    if (campaign.isGm) {
      tab ??= TABS.get(view)?.open(campaign, query);
      tab?.refresh?.();
    } else if (current) {
      location.replace(campaign.linkInto(current, overlay ? "overlay" : "", Object.fromEntries(query)));
    }
  });
  const tabs = () => {
    const links = [...TABS].map(([name, { label }]) => {
      const current = name === view || (name === "" && view === "plan");
      return label && h("a", { href: campaignLink(id, name), "aria-current": current ? "page" : undefined }, label);
    });
    return h("nav.tabs", { "aria-label": "This campaign" }, links);
  };
  const screen = () => {
    const { failure, latest, isGm } = campaign;
    if (failure) return trouble(id, failure);
    if (overlay && isGm) return troublePage("The overlay needs its own link", "Make one under Players, Stream overlay.");
    // Between fights, the stream shows nothing.
    if (overlay) return h("main.overlay");
    if (!latest) return plainPage(connection(campaign), loading("Opening the campaign…"));
    if (isGm && !tab) return troublePage("There is no such page", "The link may have been cut short.");
    return [
      topBar([h("h1", {}, latest.name), isGm && tabs()], themeButton()),
      connection(campaign),
      h(
        "main.column.campaign",
        { tabindex: -1, classes: { broad: view === "plan" } },
        tab ? tab.view() : betweenFights(campaign),
      ),
    ];
  };
  return {
    title: () => campaign.latest?.name,
    view: screen,
    close() {
      campaign.close();
      tab?.close?.();
    },
  };
}

/** @param {string} id @param {unknown} failure */
function trouble(id, failure) {
  if (hasStatus(failure, 401, 404)) forgetCampaign(id);
  if (hasStatus(failure, 401)) {
    return troublePage(
      "This link doesn't open the campaign",
      "It was revoked or cut short, or the campaign is gone. Ask the GM for a new link.",
    );
  }
  if (hasStatus(failure, 404)) return troublePage("This campaign is gone", "It was deleted, or the link is mistyped.");
  return troublePage(
    "The campaign can't be shown",
    reason(failure),
    h("button.primary", { onclick: () => location.reload() }, "Try again"),
  );
}

/** @param {LiveCampaign} campaign @returns {Tab} */
function playersTab(campaign) {
  const seats = campaignSeats(campaign.api, () => campaign.state.party, campaign.seat);
  const advice = "Each link is good for the whole campaign, and follows the party from fight to fight.";
  return { refresh: () => seats.load(), view: () => card("section", "Links", null, h("p.muted", {}, advice), seats.view()) };
}
