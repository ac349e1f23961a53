/** The board on a transparent page, for a stream. */

import { board, clock } from "../board/board.js";
import { log } from "../board/log.js";
import { cue } from "../fight/cue.js";
import { connection, whenLoaded } from "../fight/frame.js";
import { Live } from "../fight/live.js";
import { h } from "../ui/dom.js";
import { fitToWindow } from "../ui/fit.js";
import { forceTheme } from "../ui/preferences.js";
import { troublePage } from "../ui/shell.js";

const LOG_LINES = 8;

/** @param {import("../routes.js").Route} route @returns {import("../main.js").Page} */
export default function overlayPage({ id, query }) {
  const theme = query.get("theme") === "light" ? "light" : "dark";
  forceTheme(theme);
  /** @type {Live} */
  const live = new Live(id, { onChange: ({ successor }) => successor && live.goOn(successor) });
  const overlay = (/** @type {import("../../js/types.js").State} */ state) => {
    if (live.isGm) {
      const advice = "With a GM's link it would show what is hidden. Make one under Invite, Stream overlay.";
      return troublePage("The overlay needs its own link", advice);
    }
    return h(
      "main.overlay",
      { key: "loaded", "data-version": state.version, mounted: fitToWindow },
      h("div.cue", {}, clock(state), h("div", {}, h("h1", {}, state.name), h("p", {}, cue(state).filter(Boolean).join(". ")))),
      connection(live),
      h("div.boards", {}, board(state)),
      log(state, live.events, { most: LOG_LINES }),
    );
  };
  return {
    title: () => live.state?.name,
    // A loading page would flash up on the stream.
    view: () => (live.state || live.failure ? whenLoaded(live, overlay) : h("main.overlay", {}, connection(live))),
    close() {
      forceTheme(null);
      live.close();
    },
  };
}
