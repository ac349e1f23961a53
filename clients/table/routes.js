/**
 * Which page an address names, and the loading of its modules.
 *
 * This imports nothing, so that it runs first and the first page loads alongside `main.js`.
 */

/**
 * @typedef {object} Route
 * @property {string | undefined} page The name of a module in `pages/`, if there is such a page.
 * @property {string} path
 * @property {string} id Of a fight or a campaign. Other pages have none.
 * @property {string} view
 * @property {URLSearchParams} query
 */

const PAGES = new Map([
  ["", "home"],
  ["new", "setup"],
  ["new-campaign", "new-campaign"],
]);
const FIGHT_PAGES = new Map([
  ["", "fight"],
  ["overlay", "overlay"],
  ["replay", "replay"],
  ["report", "report"],
  ["odds", "odds"],
]);

/** The service lists here a preload link for each module that `main.js` doesn't import, with the pages that need it. */
const unloaded = /** @type {HTMLTemplateElement} */ (document.getElementById("modules")).content;

/** @returns {Route} */
export function currentRoute() {
  const [path = "", search] = location.hash.slice(1).split("?");
  const [, section = "", id = "", view = ""] = path.split("/");
  const route = { path, id, view, query: new URLSearchParams(search) };
  if (id && section === "fight") return { ...route, page: FIGHT_PAGES.get(view) };
  if (id && section === "campaign") return { ...route, page: "campaign" };
  return { ...route, id: "", page: PAGES.get(section) };
}

/**
 * @param {string} page
 * @returns {Promise<(route: Route) => import("./main.js").Page>} The function that opens it.
 */
export async function loadPage(page) {
  preload(page);
  return (await import(`./pages/${page}.js`)).default;
}

/** Asks for all of a page's modules at once. Finding them import by import would cost a round trip each. @param {string} page */
function preload(page) {
  document.head.append(...unloaded.querySelectorAll(`[data-pages~="${page}"]`));
}

/**
 * Brings the other modules into the browser's cache, one at a time so that no tap waits behind them. Pages and dialogs
 * then open at once, and in this version even if the service is upgraded meanwhile.
 */
export async function cacheTheRest() {
  for (const link of unloaded.querySelectorAll("link")) await (await fetch(link.getAttribute("href") ?? "")).blob();
}

const { page: first } = currentRoute();
if (first) preload(first);
