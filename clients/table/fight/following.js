/** Keeps a phone, a TV or an overlay where the play is. A replay or a report stays where it was opened. */

import { cameFrom, campaignApi, campaignLink, carrySeat, fightLink, rememberCameFrom } from "../api.js";

/** @import { Live } from "./live.js" */

const LOOK_MS = 1500;
/** How long the end of a fight stays on show, before the screen goes back to its campaign. */
const LINGER_MS = 20_000;

/** Which of the screens that follow the play is open on this fight, if any. @param {string} id */
function openScreen(id) {
  const [path, search] = location.hash.split("?");
  const view = /** @type {const} */ (["", "overlay"]).find(each => path === fightLink(id, each));
  return view === undefined ? null : { view, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise(resolve => setTimeout(resolve, milliseconds));
}

/** Goes to the campaign's next fight when the GM opens it, and to the campaign between fights. @param {Live} live */
export async function followCampaign(live) {
  const screen = openScreen(live.id);
  let lastInPlay = Date.now();
  while (screen && !live.isGm) {
    await pause(LOOK_MS);
    if (live.closed || live.failure) return;
    const id = live.seat?.campaign;
    const campaign =
      id &&
      (await campaignApi(id, live.id)
        .request("GET", "", { retries: 0 })
        .catch(() => null));
    if (!campaign || live.closed) continue;
    if (campaign.current === live.id || live.state?.status !== "ended") lastInPlay = Date.now();
    const movedOn = campaign.current && campaign.current !== live.id;
    if (movedOn || Date.now() - lastInPlay > LINGER_MS) {
      carrySeat(live.id, campaign.id);
      return location.replace(campaignLink(campaign.id, screen.view, screen.query));
    }
  }
}

/** Moves on to another fight in the same seat. @param {string} id @param {string} next */
export function goOn(id, next) {
  const { view, query } = openScreen(id) ?? {};
  carrySeat(id, next);
  rememberCameFrom(next, cameFrom(id)?.startsWith("#/campaign/") ? cameFrom(id) : location.hash);
  location.replace(fightLink(next, view, query));
}

/** Returns to where this screen came from, now that the fight has been deleted. @param {Live} live */
export async function goBack(live) {
  const address = cameFrom(live.id);
  if (!address || !openScreen(live.id)) return;
  // The pause lets the earlier fight learn of the deletion, or it would send this screen straight here again.
  await pause(LOOK_MS);
  if (!live.closed) location.replace(address);
}
