/** The frame around every page, and what stands in for a page that is loading, empty or broken. */

import { h } from "./dom.js";
import { iconButton } from "./icons.js";
import { switchTheme } from "./preferences.js";
import { withCode } from "./toast.js";

/** @import { Child } from "./dom.js" */

const ICON = new URL("../icon.svg", import.meta.url).href;

/**
 * @param {Child} middle
 * @param {...Child} tools
 */
export function topBar(middle, ...tools) {
  return h(
    "header.top",
    {},
    h(
      "a.brand",
      { href: "#/", "aria-label": "Upcount: all fights" },
      h("img", { src: ICON, alt: "", width: 28, height: 28 }),
      !middle && h("span", {}, "Upcount"),
    ),
    h("div.top-middle", {}, middle),
    h("div.top-tools", {}, ...tools),
  );
}

export function themeButton() {
  return iconButton("theme", "Switch between dark and light", { onclick: switchTheme });
}

/**
 * A page of one column.
 * @param {...Child} children
 */
export function plainPage(...children) {
  return [topBar(null, themeButton()), h("main.column", {}, ...children)];
}

/**
 * A titled box.
 * @param {string} selector
 * @param {string} title
 * @param {Child} aside Shown across from the title.
 * @param {...Child} children
 */
export function card(selector, title, aside, ...children) {
  const heading = h("div.heading", {}, h("h2.eyebrow", {}, title), aside);
  return h(`${selector}.card`, { key: title, "aria-label": title }, heading, ...children);
}

/**
 * Warnings or problems, or nothing if there are none.
 * @param {readonly string[]} texts
 * @param {"problem"} [tone]
 */
export function notice(texts, tone) {
  const lines = texts.map(text => h("p", {}, withCode(text)));
  return lines.length > 0 && h("div.notice", { role: "status", classes: { problem: tone === "problem" } }, lines);
}

/** @param {string} what */
export function loading(what) {
  return h("p.loading", { role: "status" }, h("span.spinner"), what);
}

/**
 * @param {string} title
 * @param {Child} advice
 * @param {...Child} actions
 */
export function empty(title, advice, ...actions) {
  return h("div.empty", {}, h("strong", {}, title), h("p", {}, advice), ...actions);
}

/**
 * A whole page that says what went wrong.
 * @param {string} title
 * @param {string} advice
 * @param {...Child} actions
 */
export function troublePage(title, advice, ...actions) {
  const home = h("a.button", { href: "#/" }, "All fights");
  return plainPage(
    h("div.empty.trouble", {}, h("h1", {}, title), h("p", {}, advice), h("div.actions", {}, ...actions, home)),
  );
}

/**
 * A titled part of a card.
 * @param {string} title
 * @param {Child} aside
 * @param {...Child} children
 */
export function section(title, aside, ...children) {
  const heading = h("div.heading", {}, h("h3.eyebrow", {}, title), aside);
  return h("div.part", { key: title, role: "group", "aria-label": title }, heading, ...children);
}

/**
 * Something wide, which scrolls sideways so that the page needn't.
 * @param {string} label
 * @param {Child} child
 */
export function scrolling(label, child) {
  return h("div.scrolling", { tabindex: 0, role: "group", "aria-label": label }, child);
}

/**
 * @param {string} label
 * @param {string[]} headings
 * @param {Child[][]} rows Each begins with its own heading.
 */
export function table(label, headings, rows) {
  const row = (/** @type {Child[]} */ [name, ...cells]) =>
    h("tr", {}, h("th", { scope: "row" }, name), cells.map(cell => h("td", {}, cell)));
  const head = h("tr", {}, headings.map(heading => h("th", { scope: "col" }, heading)));
  return scrolling(label, h("table", {}, h("thead", {}, head), h("tbody", {}, rows.map(row))));
}
