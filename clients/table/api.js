/**
 * The service that served this page, and the secrets that this browser holds for it.
 *
 * A link's token belongs to the tab that opened it, so a GM can try a player's link beside the GM screen. The browser
 * keeps it too, for a phone whose tab was closed.
 */

import { Upcount, UpcountError } from "../js/upcount.js";

const ADMIN_KEY = "upcount.key";
const SEAT = "upcount.seat.";
const CAME_FROM = "upcount.came-from.";
const CAMPAIGNS = "upcount.campaigns";
const LAST_FIGHT = "upcount.last";

export const SERVICE_URL = new URL(".", location.href).href.replace(/\/$/, "");

/** @param {unknown} error @param {...number} statuses */
export function hasStatus(error, ...statuses) {
  return error instanceof UpcountError && statuses.includes(error.status);
}

export function isAdmin() {
  return localStorage.getItem(ADMIN_KEY) !== null;
}

/** @param {string} key */
export function signIn(key) {
  localStorage.setItem(ADMIN_KEY, key);
}

export function signOut() {
  localStorage.removeItem(ADMIN_KEY);
}

/** The service, seen with the admin key. */
export function service() {
  return new Upcount(SERVICE_URL, localStorage.getItem(ADMIN_KEY));
}

/** The service, seen with this browser's token for a fight or a campaign. @param {string} id */
export function serviceFor(id) {
  return new Upcount(SERVICE_URL, tokenFor(id));
}

/** @param {string} id @param {string} [seat] A fight of the campaign, whose token to use. */
export function campaignApi(id, seat = id) {
  return serviceFor(seat).campaign(id);
}

/** @param {string} id */
export function encounter(id) {
  return serviceFor(id).encounter(id);
}

/**
 * Without a token for this very fight, the browser's latest is tried: one link covers all the fights of an evening.
 * @param {string} id
 */
export function tokenFor(id) {
  return ownToken(id) ?? localStorage.getItem(SEAT + lastFight());
}

/** Whether this browser was ever given a way into the fight. @param {string} id */
export function hasSeat(id) {
  return ownToken(id) !== null;
}

/** @param {string} id */
function ownToken(id) {
  return sessionStorage.getItem(SEAT + id) ?? localStorage.getItem(ADMIN_KEY) ?? localStorage.getItem(SEAT + id);
}

/**
 * @param {string} id
 * @param {string | null} token
 */
export function takeSeat(id, token) {
  if (!token || token === localStorage.getItem(ADMIN_KEY)) return;
  sessionStorage.setItem(SEAT + id, token);
  localStorage.setItem(SEAT + id, token);
  localStorage.setItem(LAST_FIGHT, id);
}

/** From here on, this tab uses the admin key for the fight. @param {string} id */
export function leaveSeat(id) {
  sessionStorage.removeItem(SEAT + id);
}

/** Lets this tab into one fight or campaign with its token for another. @param {string} from @param {string} to */
export function carrySeat(from, to) {
  const token = tokenFor(from);
  if (token === localStorage.getItem(ADMIN_KEY)) leaveSeat(to);
  else takeSeat(to, token);
}

/** @param {string} id @param {string | null} address The page that sent this browser to the fight. */
export function rememberCameFrom(id, address) {
  if (address) localStorage.setItem(CAME_FROM + id, address);
}

/** @param {string} id */
export function cameFrom(id) {
  return localStorage.getItem(CAME_FROM + id);
}

/** The names of the campaigns that this browser has a link to, by id. @returns {Record<string, string>} */
export function knownCampaigns() {
  return JSON.parse(localStorage.getItem(CAMPAIGNS) ?? "{}");
}

/** @param {{ id: string, name: string }} campaign */
export function rememberCampaign({ id, name }) {
  if (localStorage.getItem(SEAT + id)) localStorage.setItem(CAMPAIGNS, JSON.stringify({ ...knownCampaigns(), [id]: name }));
}

/** @param {string} id */
export function forgetCampaign(id) {
  localStorage.setItem(CAMPAIGNS, JSON.stringify({ ...knownCampaigns(), [id]: undefined }));
}

/** The fight or campaign that this browser was last let into. */
export function lastFight() {
  return localStorage.getItem(LAST_FIGHT);
}

/**
 * @param {string} id
 * @param {"" | "overlay" | "replay" | "report" | "odds"} [view]
 * @param {Record<string, string | number>} [query] It stays in the fragment, which no server receives.
 */
export function fightLink(id, view = "", query = {}) {
  return link("fight", id, view, query);
}

/** @param {string} id @param {string} [view] @param {Record<string, string | number>} [query] */
export function campaignLink(id, view = "", query = {}) {
  return link("campaign", id, view, query);
}

/** @param {string} section @param {string} id @param {string} view @param {Record<string, string | number>} query */
function link(section, id, view, query) {
  const pairs = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)])).toString();
  return `#/${section}/${encodeURIComponent(id)}${view && `/${view}`}${pairs && `?${pairs}`}`;
}

/** Goes to a fight that was just made. @param {import("../js/types.js").Opened} opened */
export function enter({ id, gm_token: token, state }) {
  // The next fight of an evening is open to the token that made it.
  if (!isAdmin()) takeSeat(id, state.predecessor ? tokenFor(state.predecessor) : token);
  location.hash = fightLink(id);
}
