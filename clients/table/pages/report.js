/** The figures of a fight and its swimlanes, as far as the seat may know them. */

import { fightBar, whenLoaded } from "../fight/frame.js";
import { Live } from "../fight/live.js";
import { h, redraw } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { card, empty, loading, scrolling, table, themeButton } from "../ui/shell.js";
import { attempt, reason } from "../ui/toast.js";
import { duration, phrase } from "../ui/words.js";

/**
 * @import { Figures, Report } from "../../js/types.js"
 * @typedef {{ src: string, namesWidth: number, namesHeight: number }} Picture The swimlanes, and the part that has the names.
 */

/** @type {[keyof Figures, string][]} */
const COLUMNS = [
  ["actions", "Actions"],
  ["hits", "Hits"],
  ["misses", "Misses"],
  ["damage_dealt", "Damage dealt"],
  ["damage_taken", "Damage taken"],
  ["healing_done", "Healing"],
  ["critical_hits", "Critical hits"],
  ["saves_made", "Saves made"],
  ["saves_failed", "Saves failed"],
  ["ticks_acting", "Ticks acting"],
  ["ticks_waiting", "Ticks waiting"],
  ["spells_disrupted", "Spells disrupted"],
  ["reactions", "Reactions"],
  ["combat_moves", "Combat Moves"],
  ["luck", "Luck"],
  ["decision_seconds", "Time to decide"],
];

/** These get a column only once someone has any. */
const OCCASIONAL = ["healing_done", "critical_hits", "saves_made", "saves_failed"];

const FORMATS = /** @type {const} */ ([
  ["html", "html", "Page"],
  ["markdown", "md", "Markdown"],
  ["csv", "csv", "CSV"],
  ["json", "json", "JSON"],
  ["svg", "svg", "Picture"],
]);

/** @param {import("../routes.js").Route} route @returns {import("../main.js").Page} */
export default function reportPage({ id }) {
  /** @type {{ report: Report, picture: Picture } | null} */
  let loaded = null;
  let failure = "";
  let fetching = Promise.resolve();
  const load = async () => {
    if (loaded && loaded.report.version === live.state?.version) return;
    try {
      const [report, svg] = await Promise.all([live.api.report(), live.api.reportAs("svg")]);
      loaded = { report, picture: pictureOf(await svg.text()) };
      failure = "";
    } catch (error) {
      failure = reason(error);
    }
    redraw();
  };
  const live = new Live(id, { onChange: () => (fetching = fetching.then(load)) });
  const body = () => {
    const again = h("button", { onclick: load }, "Try again");
    if (!loaded) return failure ? empty("The report can't be made", failure, again) : loading("Adding it all up…");
    const stale =
      failure && h("div.notice.heading", { role: "status" }, h("p", {}, `These figures are out of date. ${failure}`), again);
    return [stale, figures(live, loaded.report, loaded.picture)];
  };
  return {
    title: () => live.state && `Report of ${live.state.name}`,
    view: () => whenLoaded(live, () => [fightBar(live, "report", themeButton()), h("main.column.broad", {}, body())]),
    close: () => live.close(),
  };
}

/** @param {string} svg @returns {Picture} */
function pictureOf(svg) {
  const size = (/** @type {string} */ side) => Number(new RegExp(`data-names-${side}="([\\d.]+)"`).exec(svg)?.[1] ?? 0);
  return { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, namesWidth: size("width"), namesHeight: size("height") };
}

/** A second copy, cropped to the names, stays in view while the lanes scroll. @param {Picture} picture */
function lanes({ src, namesWidth, namesHeight }) {
  return h(
    "div.lanes-picture",
    {},
    h("img.swimlanes", { src, alt: "Each combatant's actions over time" }),
    h("img.lane-names", { src, alt: "", width: Math.round(namesWidth), height: Math.round(namesHeight) }),
  );
}

/** @param {Live} live @param {Report} report @param {Picture} picture */
function figures(live, report, picture) {
  const { status, length, seconds, swimlanes, combatants, name } = report;
  if (status === "setup") return h("div.card", {}, empty("Nothing to report yet", "The fight hasn't begun."));
  const save = (/** @type {(typeof FORMATS)[number]} */ [format, extension, label]) => {
    const onclick = () => attempt(async () => download(await live.api.reportAs(format), `${name}.${extension}`));
    return h("button", { onclick }, label);
  };
  const columns = COLUMNS.filter(([field]) =>
    combatants.some(row => (OCCASIONAL.includes(field) ? row[field] : row[field] !== null)),
  );
  const cell = (/** @type {Figures} */ row, /** @type {keyof Figures} */ field) => {
    const value = row[field];
    if (typeof value !== "number") return "–";
    return field === "decision_seconds" ? duration(value) : Math.round(value);
  };
  const moment = `${swimlanes.unit === "tick" ? "on count" : "in round"} ${length}`;
  return [
    h(
      "div.heading.wrapping",
      {},
      h("h2", {}, `${status === "ended" ? "Ended" : "Still running"} ${moment}, after ${duration(seconds)} at the table`),
      h("div.chips", { role: "group", "aria-label": "Download" }, h("span.muted.small", {}, "Download"), FORMATS.map(save)),
    ),
    card("section", "The fight", null, scrolling("Swimlanes", lanes(picture))),
    card(
      "section",
      "The combatants",
      null,
      table(
        "Figures",
        ["Combatant", "Fate", ...columns.map(([, heading]) => heading)],
        combatants.map(row => [row.name, phrase(row.fate), ...columns.map(([field]) => cell(row, field))]),
      ),
      h(
        "p.muted.small",
        {},
        "Luck is the mean percentile of the dice: 50 is average. A dash is a figure that you can't know, or luck with no dice.",
      ),
    ),
  ];
}
