/** Any fight, past or running, a step at a time. */

import { enter, fightLink } from "../api.js";
import { board, clock } from "../board/board.js";
import { caption, replayLog, stepsOf } from "../board/replay-log.js";
import { fightBar, whenLoaded } from "../fight/frame.js";
import { linkDialog, reachableAddresses } from "../fight/links.js";
import { Live } from "../fight/live.js";
import { exportFight } from "../fight/menu.js";
import { askForName } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { MAX_NAME } from "../ui/forms.js";
import { icon, iconButton } from "../ui/icons.js";
import { card, loading, themeButton } from "../ui/shell.js";
import { attempt, reason, say } from "../ui/toast.js";

/**
 * @import { State } from "../../js/types.js"
 * @import { Step } from "../board/replay-log.js"
 */

const PACE_MS = 900;

class Scrubber {
  /** @type {Step[]} */
  steps = [];
  /** The place in `steps` that was asked for. */
  index = 0;
  /** The state on show, which lags while the slider is dragged. @type {State | null} */
  shown = null;
  playing = false;

  #timer = 0;
  #fetching = false;
  /** @type {State["revised_at"]} */
  #revisedAt;

  /** @param {string} id @param {number} version The moment to open on. */
  constructor(id, version) {
    this.live = new Live(id, {
      whole: true,
      onChange: ({ revised_at: revisedAt }) => {
        // Steps can be withdrawn, so the place is found again by its version.
        const wanted = this.steps.length ? this.version : version;
        this.steps = stepsOf(this.live.events);
        this.index = this.#indexOf(wanted);
        if (!this.shown || revisedAt !== this.#revisedAt) this.#show(this.index);
        this.#revisedAt = revisedAt;
      },
    });
  }

  /** The number that the log, the counter and the address all give this moment. */
  get step() {
    return this.steps[this.index]?.step ?? 1;
  }

  get version() {
    return this.steps[this.index]?.version ?? 1;
  }

  /** The place in `steps` of the state on show. The log marks this one, so that it always matches the board. */
  get shownIndex() {
    return this.#indexOf(this.shown?.version ?? 1);
  }

  /** @param {number} version */
  #indexOf(version) {
    return Math.max(
      0,
      this.steps.findLastIndex(({ step }) => step <= version),
    );
  }

  get atEnd() {
    return this.index === this.steps.length - 1;
  }

  /** Pauses, and goes there. @param {number} index */
  seek(index) {
    this.pause();
    return this.#show(index);
  }

  pause() {
    this.playing = false;
    clearTimeout(this.#timer);
  }

  playOrPause() {
    if (this.playing) return this.pause();
    this.playing = true;
    return this.#play(this.atEnd ? 0 : this.index + 1);
  }

  /** @param {number} index */
  async #play(index) {
    await this.#show(index);
    if (this.atEnd) this.pause();
    clearTimeout(this.#timer);
    if (this.playing) this.#timer = window.setTimeout(() => this.#play(this.index + 1), PACE_MS);
    redraw();
  }

  /** One request at a time, for the latest place asked for. @param {number} index */
  async #show(index) {
    this.index = Math.max(0, Math.min(index, this.steps.length - 1));
    if (this.#fetching) return;
    this.#fetching = true;
    try {
      const wanted = () => `${this.version} ${this.live.state?.revised_at}`;
      let fetched;
      do {
        fetched = wanted();
        this.shown = await this.live.api.state(this.version);
        redraw();
      } while (fetched !== wanted());
    } catch (error) {
      this.pause();
      if (this.shown) this.index = this.shownIndex;
      say(reason(error), "problem");
    }
    this.#fetching = false;
    this.#keepInAddress();
  }

  #addressTimer = 0;

  /** Safari refuses to change the address many times a second. */
  #keepInAddress() {
    clearTimeout(this.#addressTimer);
    const link = fightLink(this.live.id, "replay", { at: this.step });
    const address = location.hash;
    // A link that was just followed changes the address a moment before it closes this page.
    const keep = () => this.live.closed || location.hash !== address || history.replaceState(null, "", link);
    this.#addressTimer = window.setTimeout(keep, 350);
  }
}

/** @param {import("../routes.js").Route} route @returns {import("../main.js").Page} */
export default function replayPage({ id, query }) {
  const scrubber = new Scrubber(id, Number(query.get("at")) || Infinity);
  const { live } = scrubber;
  const shortcuts = new Map([
    [" ", () => scrubber.playOrPause()],
    ["ArrowLeft", () => scrubber.seek(scrubber.index - 1)],
    ["ArrowRight", () => scrubber.seek(scrubber.index + 1)],
    ["Home", () => scrubber.seek(0)],
    ["End", () => scrubber.seek(Infinity)],
  ]);
  const screen = (/** @type {State} */ now) => {
    const { shown, steps, shownIndex } = scrubber;
    if (!shown) return [fightBar(live, "replay", themeButton()), h("main", {}, loading("Winding back…"))];
    return [
      fightBar(live, "replay", themeButton()),
      h(
        "main.replay",
        { tabindex: -1, "data-version": shown.version },
        controls(scrubber, shown),
        h(
          "div.boards",
          { tabindex: 0, role: "group", "aria-label": "The board at this moment" },
          board(shown),
          proof(live, shown, now),
        ),
        replayLog(now, steps, shownIndex, place => scrubber.seek(place)),
      ),
    ];
  };
  return {
    title: () => live.state && `Replay of ${live.state.name}`,
    view: () => whenLoaded(live, screen),
    shortcut: key => shortcuts.get(key),
    close() {
      scrubber.pause();
      live.close();
    },
  };
}

/** @param {Scrubber} scrubber @param {State} shown */
function controls(scrubber, shown) {
  const { live, index, steps, playing, version } = scrubber;
  const place = `Step ${scrubber.step} of ${steps.at(-1)?.step}`;
  const share = () => attempt(() => shareMoment(live, scrubber.step));
  const fork = () => askToFork(live, shown);
  return h(
    "div.card.scrubber",
    {},
    clock(shown),
    h(
      "div.transport",
      {},
      iconButton("back", "Step back", { onclick: () => scrubber.seek(index - 1) }),
      h(
        "button.primary.square",
        { "aria-label": playing ? "Pause" : "Play", onclick: () => scrubber.playOrPause() },
        icon(playing ? "pause" : "play"),
      ),
      iconButton("forward", "Step forward", { onclick: () => scrubber.seek(index + 1) }),
    ),
    h("input", {
      type: "range",
      max: steps.length - 1,
      current: index,
      "aria-label": "Moment",
      "aria-valuetext": place,
      oninput: (/** @type {{ target: HTMLInputElement }} */ { target }) => scrubber.seek(target.valueAsNumber),
    }),
    h("span.muted.small.place-count", {}, place),
    h(
      "div.chips",
      {},
      h("button", { onclick: share }, "Link…"),
      live.isGm && h("button", { onclick: fork, title: "Play on from here in a copy" }, "Fork from here"),
      live.isGm && h("a.button", { href: fightLink(live.id, "odds", { at: version }) }, "Odds from here"),
    ),
    caption(shown, steps[scrubber.shownIndex]),
  );
}

/** @param {Live} live @param {number} step */
async function shareMoment(live, step) {
  const api = live.isGm ? live.api : null;
  await linkDialog(api, {
    title: "A link to this moment",
    fragment: fightLink(live.id, "replay", { at: step }),
    addresses: await reachableAddresses(api),
    note: "It holds no token. Anyone with a seat at this fight sees the moment as their seat saw it.",
  });
}

/** @param {Live} live @param {State} shown */
function askToFork(live, { version, moment }) {
  const suffix = `, from ${moment.toLowerCase()}`;
  askForName("Play on in a copy", "Fork", async name => enter(await live.api.fork(version, { name })), {
    label: "Name of the copy",
    value: live.state?.name.slice(0, MAX_NAME - suffix.length) + suffix,
    note: "The copy gets fresh dice, and this fight stays as it is.",
  });
}

/** @param {Live} live @param {State} shown @param {State} now */
function proof(live, shown, now) {
  const fact = (/** @type {string} */ name, /** @type {string | null | undefined} */ hash) =>
    hash && [h("dt", {}, name), h("dd", {}, h("code", {}, hash))];
  return card(
    "section.proof",
    "Proof",
    live.isGm && h("div.chips", {}, h("button", { onclick: () => exportFight(live) }, "Export the fight")),
    h(
      "dl",
      {},
      fact("Head of the chain", now.head),
      shown.head !== now.head && fact("Head at this moment", shown.head),
      fact("Hash of the dice's seed", now.seed_hash),
      fact("The seed, revealed", now.seed),
    ),
    h(
      "p.muted.small",
      {},
      "Note the head. ",
      h("code", {}, "upcount verify FILE"),
      " checks an export, and prints the head that it comes to.",
    ),
  );
}
