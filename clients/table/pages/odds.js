/** The rest of a fight, played out many times by the service. */

import { fightLink } from "../api.js";
import { sideColor } from "../board/parts.js";
import { fetchCatalog } from "../catalog.js";
import { fightBar, whenLoaded } from "../fight/frame.js";
import { Live } from "../fight/live.js";
import { h, redraw } from "../ui/dom.js";
import { form, numberField, select, submit } from "../ui/forms.js";
import { card, empty, loading, table, themeButton, troublePage } from "../ui/shell.js";
import { attempt, withCode } from "../ui/toast.js";
import { counted, phrase } from "../ui/words.js";

/**
 * @import { Difficulty, Forecast, Odds, Ruleset, Simulation, State } from "../../js/types.js"
 * @import { Entries } from "../ui/forms.js"
 */

const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

/** @param {import("../routes.js").Route} route @returns {import("../main.js").Page} */
export default function oddsPage({ id, query }) {
  const live = new Live(id);
  const version = Number(query.get("at")) || undefined;
  /** @type {readonly Ruleset[]} */
  let presets = [];
  /** @type {Simulation | null} */
  let result = null;
  /** The fight's version when `result` was asked for. */
  let resultVersion = 0;
  let playing = false;
  /** The moment of the replay to play on from, if one was picked. @type {State | null} */
  let start = null;
  attempt(async () => {
    ({ presets } = await fetchCatalog());
    if (version) start = await live.api.state(version);
  });

  const send = async (/** @type {Entries} */ entries) => {
    playing = true;
    redraw();
    const wanted = { runs: entries.number("runs"), seed: entries.number("seed"), compare: entries.text("compare") };
    const from = version ?? live.state?.version ?? 1;
    result = await live.api.simulate({ ...wanted, version: from }).finally(() => (playing = false));
    resultVersion = from;
  };
  const outcome = (/** @type {State} */ state) => {
    if (playing) return loading("Playing it out…");
    if (!result) return empty("How will it go?", "Upcount plays the fight to its end many times, and stores nothing.");
    const { runs, moment, stopped, forecasts } = result;
    return [
      h("h2", {}, `${counted(runs, "run")} from ${moment.toLowerCase()}`),
      !version &&
        resultVersion !== state.version &&
        h("p.notice", { role: "status" }, "The fight has moved on since these odds. Simulate again for the odds from now."),
      stopped && h("p.notice", {}, stopped),
      h(
        "div.forecasts",
        {},
        forecasts.map(each => forecast(state, each)),
      ),
    ];
  };
  const screen = (/** @type {State} */ state) => {
    if (!live.isGm) return troublePage("Only the GM has the odds", "They would give away what is hidden.");
    if (state.status === "ended" && !version)
      return [fightBar(live, "odds", themeButton()), h("main.column.broad", {}, ended(live))];
    // A fight that has begun can change its costs, but not its system.
    const begun = (start ?? state).status !== "setup";
    const others = presets.filter(({ name, system }) => name !== state.ruleset && (!begun || system === state.system));
    const options = others.map(({ name }) => /** @type {[string, string]} */ ([name, name]));
    return [
      fightBar(live, "odds", themeButton()),
      h(
        "main.column.broad",
        {},
        card(
          "section",
          version ? "Play on from that moment of the replay" : "Play on from now",
          null,
          form(
            "form.fields.asking",
            { send },
            numberField("Runs", "runs", { value: 1000, min: 1, max: 10_000 }),
            numberField("Seed", "seed", { value: 1, min: 0 }),
            options.length > 0 && select("Compare with", "compare", [["", "Nothing"], ...options]),
            submit("Simulate"),
          ),
        ),
        outcome(state),
      ),
    ];
  };
  return {
    title: () => live.state && `Odds of ${live.state.name}`,
    view: () => whenLoaded(live, screen),
    close: () => live.close(),
  };
}

/** @param {Live} live */
function ended({ id }) {
  const advice = "To see how else it could have gone, pick a moment of the replay and press Odds from here.";
  return h(
    "div.card",
    {},
    empty("This fight is over", advice, h("a.button.primary", { href: fightLink(id, "replay") }, "Pick a moment")),
  );
}

/** @param {string} label @param {Odds} odds @param {number} side The number of its color. */
function bar(label, { share, low, high }, side) {
  return h(
    "li.odds",
    { "data-side": side },
    h("span", {}, label),
    h(
      "span",
      {},
      h("b", {}, PERCENT.format(share)),
      h("span.muted.small", {}, ` ${PERCENT.format(low)} to ${PERCENT.format(high)}`),
    ),
    h("span.meter", { vars: { share } }),
  );
}

/** @param {Difficulty} difficulty */
export function difficultyTag({ word, settled, wins }) {
  const text = settled || word === "unknown" ? phrase(word) : `Likely ${word}`;
  return h("span.tag", { "data-difficulty": word, title: `The party wins ${PERCENT.format(wins.share)}` }, text);
}

/** @param {Difficulty} difficulty */
export function difficultyOdds({ wins, someone_falls: falls, someone_dies: dies }) {
  return h("ul.stack", {}, bar("The party wins", wins, 0), bar("A hero falls", falls, 4), bar("A hero dies", dies, 1));
}

/** @param {State} state @param {Forecast} forecast */
function forecast(state, { ruleset, unit, tactics, sides, draws, cut_off: cutOff, length, casualties, notes, difficulty }) {
  const fates = /** @type {const} */ (["falls", "dies", "flees"]).filter(
    fate => fate === "falls" || casualties.some(each => each[fate]?.runs),
  );
  const moment = unit === "tick" ? "on count" : "in round";
  return card(
    "section",
    ruleset,
    h("div.chips", {}, h("span.muted.small", {}, "with 95% intervals"), difficulty && difficultyTag(difficulty)),
    h(
      "ul.stack",
      {},
      sides.map(({ side, wins }) => bar(`${phrase(side)} win`, wins, sideColor(state, side))),
      draws.runs > 0 && bar("Nobody is left", draws, 4),
      cutOff.runs > 0 && bar("Cut off, with no end in sight", cutOff, 4),
    ),
    notes.map(note => h("div.notice", {}, h("p", {}, withCode(note)))),
    length && [
      h(
        "p",
        {},
        `It ends ${moment} `,
        h("b", {}, length.median),
        ` or so; 8 runs in 10 end from ${length.p10} to ${length.p90}.`,
      ),
      histogram(length.histogram),
    ],
    table(
      `Casualties under ${ruleset}`,
      ["Combatant", ...fates.map(phrase), "Hit points left"],
      casualties.map(each => [
        each.name,
        ...fates.map(fate => PERCENT.format(each[fate]?.share ?? 0)),
        each.hp_left?.toFixed(1) ?? "–",
      ]),
    ),
    h("details", {}, h("summary", {}, "The tactics"), h("p.muted.small", {}, withCode(tactics))),
  );
}

/** @param {readonly (readonly number[])[]} runsByLength */
function histogram(runsByLength) {
  const [first = 0, last = 0] = [runsByLength[0]?.[0], runsByLength.at(-1)?.[0]];
  const most = Math.max(...runsByLength.map(([, runs = 0]) => runs));
  const column = (/** @type {readonly number[]} */ [at = 0, runs = 0]) =>
    h("rect", { x: at - first + 0.1, width: 0.8, y: most - runs, height: runs });
  return h(
    "div.histogram",
    { "aria-hidden": true },
    h("svg", { viewBox: `0 0 ${last - first + 1} ${most}`, preserveAspectRatio: "none" }, runsByLength.map(column)),
    h("div.heading.muted.small", {}, h("span", {}, first), h("span", {}, last)),
  );
}
