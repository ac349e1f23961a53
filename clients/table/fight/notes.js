/** Writing in the log, and taking a note back. */

import { log } from "../board/log.js";
import { h } from "../ui/dom.js";
import { checkbox, form } from "../ui/forms.js";
import { switchNoteSecrecy, writesNotesInSecret } from "../ui/preferences.js";

/**
 * @import { Event as FightEvent } from "../../js/types.js"
 * @import { Entries } from "../ui/forms.js"
 * @import { Desk } from "./desk.js"
 */

const LOG_LINES = 150;

/** The log, as a seat that may write in it sees it. @param {Desk} desk */
export function logWithNotes(desk) {
  const { live, state } = desk;
  const withdrawn = new Set(live.events.flatMap(event => (event.type === "note_withdrawn" ? event.note : [])));
  const after = (/** @type {FightEvent} */ event) => {
    if (!live.isGm || event.type !== "noted" || event.secret) return null;
    if (withdrawn.has(event.seq ?? 0)) return h("span.tag", {}, "Withdrawn");
    const onclick = () => desk.send({ type: "withdraw_note", note: event.seq });
    return h("button.withdraw", { onclick, title: "Take this note off the players' screens" }, "Withdraw");
  };
  return log(state, live.events, { most: LOG_LINES, aside: live.seat?.role !== "spectator" && noteForm(desk), after });
}

/** @param {Desk} desk */
function noteForm(desk) {
  const send = async (/** @type {Entries} */ entries) => {
    const text = entries.text("note");
    if (text && (await desk.send({ type: "note", text, secret: entries.ticked("secret") }))) entries.finish();
  };
  return form(
    "form.note",
    { send },
    h("input", { name: "note", "aria-label": "Write a note in the log", placeholder: "Write a note", maxlength: 4000 }),
    desk.live.isGm && checkbox("GM only", "secret", { ticked: writesNotesInSecret(), onchange: switchNoteSecrecy }),
  );
}
