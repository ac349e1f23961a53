/** A dialog for a choice that needs a number or some words before it can be sent. */

import { nameOf } from "../board/parts.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field, form, numberField, select, submit } from "../ui/forms.js";

/**
 * @import { Ask, Choice } from "../../js/types.js"
 * @import { Entries } from "../ui/forms.js"
 * @import { Desk } from "./desk.js"
 */

/**
 * @param {Desk} desk
 * @param {Choice} choice
 */
export function askFor(desk, choice) {
  const { label, asks = [], command } = choice;
  // An action that the GM names may be aimed at anyone.
  const isFree = command.type === "declare" && !choice.aim;
  const aim = isFree ? "target" : choice.aim;
  const candidates = isFree ? desk.state.combatants.map(({ id }) => id) : (choice.candidates ?? []);
  const send = (/** @type {Entries} */ entries) => {
    const given = asks.map(({ field: name, kind }) => [name, kind === "text" ? entries.text(name) : entries.number(name)]);
    const target = entries.text("aimed-at");
    const aimed = aim && target && { [aim]: aim === "targets" ? [target] : target };
    // The fight may have moved on while the dialog was open.
    const { choices = [], controls = [] } = desk.offer ?? {};
    const current = [...choices, ...controls].find(({ id }) => id === choice.id) ?? choice;
    return desk.choose(current, { ...Object.fromEntries(given), ...aimed });
  };
  const input = (/** @type {Ask} */ ask, /** @type {number} */ index) => {
    const props = { required: true, autofocus: index === 0 };
    if (ask.kind === "text") return field(ask.label, ask.field, { ...props, value: ask.value, maxlength: 200 });
    return numberField(ask.label, ask.field, { ...props, placeholder: ask.value });
  };
  /** @type {[string, string][]} */
  const targets = candidates.map(id => [id, nameOf(desk.state, id)]);
  if (aim !== "subject") targets.unshift(["", "Nobody"]);
  openDialog(`${desk.actor?.name}: ${label}`, () =>
    form(
      "form.stack",
      { send },
      h("div.inline.result", {}, asks.map(input), aim && select("Target", "aimed-at", targets)),
      h("div.actions", {}, submit("Send")),
    ),
  );
}
