/** What the pages of one fight have in common: the bar on top, the word on the connection, and the ways to fail. */

import { campaignLink, carrySeat, fightLink, hasSeat, hasStatus } from "../api.js";
import { askForName } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { loading, plainPage, topBar, troublePage } from "../ui/shell.js";
import { reason } from "../ui/toast.js";
import { makeCampaignOf } from "./dialogs.js";

/**
 * @import { State } from "../../js/types.js"
 * @import { Child } from "../ui/dom.js"
 * @import { Live } from "./live.js"
 */

const TABS = /** @type {const} */ ([
  ["", "Fight"],
  ["replay", "Replay"],
  ["report", "Report"],
  ["odds", "Odds"],
]);

/**
 * @param {Live} live
 * @param {(state: State) => Child} page Drawn once there is a state to draw.
 */
export function whenLoaded(live, page) {
  const { failure, state } = live;
  if (hasStatus(failure, 401) && !hasSeat(live.id)) {
    const advice = "This link only points at the fight. Ask the GM for a link of your own, then open this one again.";
    return troublePage("You have no seat at this fight", advice);
  }
  if (hasStatus(failure, 401)) {
    const advice = "It was revoked or cut short, or the fight is gone. Ask the GM for a new link.";
    return troublePage("This link doesn't open the fight", advice);
  }
  if (hasStatus(failure, 404)) return troublePage("This fight is gone", "It was deleted, or the link is mistyped.");
  if (failure) {
    const again = h("button.primary", { onclick: () => location.reload() }, "Try again");
    return troublePage("The fight can't be shown", reason(failure), again);
  }
  return state ? page(state) : plainPage(connection(live), loading("Opening the fight…"));
}

/**
 * @param {Live} live
 * @param {(typeof TABS)[number][0]} current
 * @param {...Child} tools
 */
export function fightBar(live, current, ...tools) {
  const tabs = TABS.filter(([view]) => view !== "odds" || live.isGm).map(([view, name]) =>
    h("a", { href: fightLink(live.id, view), "aria-current": view === current ? "page" : undefined }, name),
  );
  const origin = live.state?.origin;
  const middle = [
    h("h1", {}, live.state?.name),
    live.isGm && iconButton("edit", "Rename the fight", { onclick: () => askToRename(live) }),
    h(
      "nav.tabs",
      { "aria-label": "This fight" },
      tabs,
      origin && h("a", { href: fightLink(origin, "replay") }, "Origin"),
      campaignTab(live),
    ),
  ];
  return [topBar(middle, ...tools), connection(live)];
}

/**
 * The way to the fight's campaign, or to making one. While the fight is on, the campaign would send a player straight back.
 * @param {Live} live
 */
function campaignTab(live) {
  const { id, seat, state, isGm } = live;
  const campaign = seat?.campaign;
  if (!campaign && seat?.role === "admin" && state?.status === "ended") {
    return h("button.quiet.roomy", { onclick: () => makeCampaignOf(live) }, "Make it a campaign…");
  }
  const offered = campaign && (isGm || state?.status === "ended");
  if (!offered) return null;
  return h("a", { href: campaignLink(campaign), onclick: () => carrySeat(id, campaign) }, "Campaign");
}

/** @param {Live} live */
function askToRename(live) {
  const rename = (/** @type {string} */ name) => live.send({ type: "rename", name });
  askForName("Rename the fight", "Rename", rename, { label: "Name of the fight", value: live.state?.name });
}

/** @param {Pick<Live, "online" | "outage">} live */
export function connection({ online, outage }) {
  return h(
    "div.connection",
    { role: "status" },
    !online && h("p", {}, h("span.spinner"), h("strong", {}, "Offline."), ` ${outage ?? "Reconnecting; nothing is lost."}`),
  );
}
