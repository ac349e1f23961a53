/** What the GM needs now and then. */

import { enter } from "../api.js";
import { healthText } from "../board/parts.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { checkbox, field, form, submit } from "../ui/forms.js";
import { advancesByItself, switchAdvancing, switchDice, switchTheme, typesDice } from "../ui/preferences.js";
import { attempt } from "../ui/toast.js";
import { MOVE_ON } from "./desk.js";
import { makeCampaignOf, openInvites, openJoin } from "./dialogs.js";
import { sendNext } from "./next.js";
import { openSettings } from "./settings.js";

/**
 * @import { Entries } from "../ui/forms.js"
 * @import { Desk } from "./desk.js"
 * @import { Live } from "./live.js"
 */

const KEYS = [
  ["Space", "Do the next thing"],
  ["G", "Roll for the whole group that is next"],
  ["Tab, Enter", "Move to a button, and press it"],
  ["1 to 9", "Press that action or target on the desk"],
  ["J, K", "Pick the combatant below or above"],
  ["M", "Pick several; Shift and a tap does too"],
  ["D", "Type damage for the one picked"],
  ["Esc", "Go back to whoever is next"],
  ["U, R", "Undo, redo"],
  ["A", "Add combatants"],
  ["I", "Invite"],
  ["?", "Show these keys"],
];

/** @param {Desk} desk */
export function openMenu(desk) {
  const item = (/** @type {string} */ label, /** @type {() => unknown} */ onclick) => h("button", { onclick }, label);
  openDialog("Menu", () => {
    const { state, live } = desk;
    const running = state.status === "running";
    const force = desk.control("advance");
    return [
      h(
        "div.menu",
        {},
        state.status !== "ended" && item("Add combatants…", () => openJoin(desk)),
        item("Invite…", () => openInvites(live)),
        item("What players see and do…", () => openSettings(desk)),
        state.status === "setup" && item("Roll initiative", () => sendNext(desk)),
        force && item(force.label, () => desk.sendAndClose(force.command, MOVE_ON)),
        running && item("End the fight", () => desk.sendAndClose({ type: "end" }, MOVE_ON)),
        !state.successor && item("Next fight…", () => openNextFight(desk)),
        live.seat?.role === "admin" && !live.seat.campaign && item("Make it a campaign…", () => makeCampaignOf(live)),
        item("Export the fight", () => exportFight(live)),
        item("Switch dark and light", switchTheme),
        item("Keyboard…", openKeys),
      ),
      checkbox("Real dice: ask me for each roll", "dice", { checked: typesDice(), onchange: switchDice }),
      state.layout === "timeline" &&
        checkbox("Advance by itself after Next resolves", "advance", { checked: advancesByItself(), onchange: switchAdvancing }),
    ];
  });
}

export function openKeys() {
  const rows = KEYS.map(([keys, what]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, what)]);
  openDialog("Keyboard", () => h("dl.keys", {}, rows));
}

/** @param {Live} live */
export function exportFight(live) {
  return attempt(async () => download(await (await live.api.export()).blob(), `${live.state?.name}.jsonl`));
}

/** @param {Desk} desk */
export function openNextFight({ live, state }) {
  const send = async (/** @type {Entries} */ entries) =>
    enter(await live.api.next({ name: entries.text("name") ?? "", keep: entries.all("keep") }));
  const kept = state.combatants.map(one =>
    checkbox([one.name, " ", h("span.muted.small", {}, healthText(one))], "keep", { value: one.id, checked: one.side === state.party }),
  );
  openDialog("The next fight", () =>
    form(
      "form.stack",
      { send },
      field("Its name", "name", { required: true, autofocus: true, maxlength: 200 }),
      h("fieldset", {}, h("legend", {}, "Who goes on, as they stand"), h("div.checkboxes", {}, kept)),
      h("p.muted.small", {}, "Phones and overlays follow by themselves."),
      h("div.actions", {}, submit("Set it up")),
    ),
  );
}
