/** The dialogs that a fight needs only now and then. Each one's modules load when it is first opened. */

import { openWhenLoaded } from "../ui/dialog.js";

/**
 * @import { Choice, Combatant } from "../../js/types.js"
 * @import { Desk } from "./desk.js"
 * @import { Live } from "./live.js"
 */

/** @param {Desk} desk */
export const openJoin = desk => openWhenLoaded(import("./roster.js"), roster => roster.openJoin(desk));

/** @param {Desk} desk @param {Combatant} one */
export const openSheet = (desk, one) => openWhenLoaded(import("./roster.js"), roster => roster.openSheet(desk, one));

/** @param {Live} live */
export const openInvites = live => openWhenLoaded(import("./invites.js"), invites => invites.openInvites(live));

/** @param {Desk} desk */
export const openCoops = desk => openWhenLoaded(import("./coops.js"), coops => coops.openCoops(desk));

/** @param {Desk} desk */
export const openMenu = desk => openWhenLoaded(import("./menu.js"), menu => menu.openMenu(desk));

export const openKeys = () => openWhenLoaded(import("./menu.js"), menu => menu.openKeys());

/** @param {Desk} desk */
export const openNextFight = desk => openWhenLoaded(import("./menu.js"), menu => menu.openNextFight(desk));

/** @param {Live} live */
export const makeCampaignOf = live => openWhenLoaded(import("../campaign/making.js"), making => making.makeCampaignOf(live));

/** @param {Desk} desk @param {Choice} choice */
export function askFor(desk, choice) {
  desk.keepActor();
  return openWhenLoaded(import("./asks.js"), asks => asks.askFor(desk, choice));
}

/** @param {Desk} desk @param {Choice} resolve */
export function askForResult(desk, resolve) {
  desk.keepActor();
  return openWhenLoaded(import("./result.js"), result => result.askForResult(desk, resolve));
}
