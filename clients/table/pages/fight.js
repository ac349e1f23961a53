/** A live fight, on the screen that suits the seat. */

import { Desk } from "../fight/desk.js";
import { whenLoaded } from "../fight/frame.js";
import { gmScreen, gmShortcut } from "../fight/gm.js";
import { Live } from "../fight/live.js";
import { calledOn, playerScreen } from "../fight/player.js";
import { stayAwake } from "../ui/wake-lock.js";

/** @param {import("../routes.js").Route} route @returns {import("../main.js").Page} */
export default function fightPage({ id }) {
  let wasLatest = false;
  let wasCalled = false;
  /** @type {Live} */
  const live = new Live(id, {
    onChange({ successor }) {
      // A GM who opens a past fight means to look at it.
      if (successor && (wasLatest || !live.isGm)) return live.goOn(successor);
      wasLatest = !successor;
      const called = calledOn(live).length > 0;
      if (called && !wasCalled) {
        desk.picked = [];
        if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([120, 60, 120]);
      }
      wasCalled = called;
      return desk.refresh();
    },
  });
  const desk = new Desk(live);
  const letSleep = stayAwake();
  return {
    title: () => (calledOn(live).length ? "● Your move" : live.state?.name),
    view: () => whenLoaded(live, () => (live.isGm ? gmScreen(desk) : playerScreen(desk))),
    shortcut: key => (live.isGm && live.state ? gmShortcut(desk, key) : undefined),
    close() {
      letSleep();
      live.close();
    },
  };
}
