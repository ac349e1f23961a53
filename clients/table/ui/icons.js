/** The table's icons, and buttons that show only an icon. */

import { h } from "./dom.js";

const STROKES = {
  add: "M12 5v14M5 12h14",
  arrow: "M5 12h14M13 6l6 6-6 6",
  back: "M15 6l-6 6 6 6",
  close: "M6 6l12 12M18 6 6 18",
  dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  file: "M12 15V4M7 9l5-5 5 5M4 15v5h16v-5",
  forward: "M9 6l6 6-6 6",
  hidden: "M2 12c5-8 15-8 20 0-5 8-15 8-20 0zM4 20 20 4",
  invite: "M8 3h8a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H8a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM11 17h2",
  menu: "M4 7h16M4 12h16M4 17h16",
  pause: "M8 5v14M16 5v14",
  play: "M7 4l13 8-13 8z",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
  spell: "M12 3c1 6 3 8 9 9-6 1-8 3-9 9-1-6-3-8-9-9 6-1 8-3 9-9z",
  theme: "M12 3a9 9 0 1 0 9 10 7 7 0 0 1-9-10z",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M9 5 4 10l5 5M4 10h11a5 5 0 0 1 0 10h-3",
};

/** @typedef {keyof typeof STROKES} IconName */

/** @param {IconName} name */
export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: STROKES[name] }));
}

/**
 * A button that shows its icon alone.
 * @param {IconName} name
 * @param {string} label
 * @param {import("./dom.js").Props} props
 */
export function iconButton(name, label, props) {
  return h("button.quiet.square", { key: name, "aria-label": label, title: label, ...props }, icon(name));
}
