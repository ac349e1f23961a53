/** Shows the page that the address names. */

import { signIn, takeSeat } from "./api.js";
import { cacheTheRest, currentRoute, loadPage } from "./routes.js";
import { closeDialog, dialogIsOpen, layers } from "./ui/dialog.js";
import { h, mount, redraw, respond } from "./ui/dom.js";
import { acceptDropsAnywhere, unfoldInvalidFields } from "./ui/forms.js";
import { applyTheme } from "./ui/preferences.js";
import { troublePage } from "./ui/shell.js";
import { ignoreSlips, isTyping } from "./ui/input-guard.js";
import { dismiss } from "./ui/toast.js";

/**
 * @typedef {object} Page
 * @property {() => import("./ui/dom.js").Child} view
 * @property {() => string | null | undefined} title
 * @property {() => void} [close]
 * @property {(key: string) => (() => unknown) | undefined} [shortcut] What a key does outside fields and dialogs.
 */

/** While a page's modules load. A loading page would flash up on an overlay. @type {Page} */
const BLANK = { title: () => undefined, view: () => null };

/** Long enough for the first page to fetch what it shows. */
const SETTLE_MS = 3000;

let page = BLANK;
let visits = 0;

async function visit() {
  const thisVisit = ++visits;
  page = BLANK;
  redraw(); // or the page that was closed would take taps while this one loads
  const route = takeSecrets();
  const open = route.page ? await loadPage(route.page).catch(() => notLoadedPage) : noSuchPage;
  if (thisVisit !== visits) return;
  page = open(route);
  redraw();
}

/** Keeps the key or token that the address holds, and takes it out of sight. Returns the route without it. */
function takeSecrets() {
  const key = location.hash.startsWith("#/") ? null : new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) {
    signIn(key);
    history.replaceState(null, "", "#/");
  }
  const route = currentRoute();
  const { path, id, query } = route;
  if (id && route.page) {
    takeSeat(id, query.get("token"));
    query.delete("token");
    history.replaceState(null, "", `#${path}?${query}`.replace(/\?$/, ""));
  }
  return route;
}

/** @returns {Page} */
function noSuchPage() {
  return {
    title: () => "No such page",
    view: () => troublePage("There is no such page", "The link may have been cut short."),
  };
}

/** A browser doesn't ask again for a module that has failed, until the page is reloaded. @returns {Page} */
function notLoadedPage() {
  const again = h("button.primary", { onclick: () => location.reload() }, "Try again");
  return {
    title: () => undefined,
    view: () => troublePage("This page didn't load", "The connection dropped, or Upcount has just been upgraded.", again),
  };
}

/** @param {KeyboardEvent} event */
async function onKey(event) {
  if ((isTyping(event) && event.key !== "Escape") || dialogIsOpen() || event.altKey || event.ctrlKey || event.metaKey) return;
  const action = page.shortcut?.(event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (!action) return;
  // Firefox presses the focused button when the space bar comes up.
  event.preventDefault();
  if (event.type === "keydown") await respond(action);
}

window.addEventListener("keydown", onKey);
window.addEventListener("keyup", onKey);
window.addEventListener("hashchange", () => {
  page.close?.();
  closeDialog();
  dismiss();
  visit();
  window.scrollTo(0, 0);
});

ignoreSlips();
acceptDropsAnywhere();
unfoldInvalidFields();
applyTheme();
mount(/** @type {Element} */ (document.getElementById("page")), () => {
  document.title = [page.title(), "Upcount"].filter(Boolean).join(" · ");
  return [h("div.page", { key: visits }, page.view()), layers()];
});
await visit();
// What this misses is fetched when it is needed.
setTimeout(() => cacheTheRest().catch(() => {}), SETTLE_MS);
