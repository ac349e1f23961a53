/** The forms for what runs out and what comes back. */

import { Bound, entryRow, newEntryField } from "../ui/bound.js";
import { h } from "../ui/dom.js";
import { phrase } from "../ui/words.js";

/** @type {[string | undefined, string][]} */
const REFILLS = [
  [undefined, "Never"],
  ["round", "Each round"],
  ["short_rest", "On a short rest"],
  ["long_rest", "On a long rest"],
];

/** A sheet's `resources` and `refills`, in one row for each name. @param {Bound} sheet */
export function resourcesEditor(sheet) {
  const [resources, refills] = [sheet.at("resources"), sheet.at("refills")];
  const row = (/** @type {string} */ name) => {
    const [amount, refill] = [resources.at(name), refills.at(name)];
    const each = new Bound(
      () => refill.read() && (refill.read().each ?? "round"),
      when => refill.write(when && { to: refill.read()?.to ?? (amount.read() || 1), each: when }),
      `${refill.path}.each`,
    );
    const remove = () => {
      amount.write(undefined);
      refill.write(undefined);
    };
    // An emptied field must not take its row away while it is typed in.
    const kept = amount.resettingTo(0);
    return entryRow(
      name,
      phrase(name),
      remove,
      kept.number(phrase(name), { min: 0 }),
      each.choice("Comes back", REFILLS),
      refill.read() && refill.at("to").number("Up to", { min: 1, required: true }),
      each.read() === "round" && refill.at("recharge").number("On a d6 of", { min: 1, max: 6, placeholder: "any" }),
    );
  };
  return [
    h("p.muted.small", {}, "Spell slots, Willpower, a breath that recharges: whatever runs out."),
    Object.keys({ ...resources.read(), ...refills.read() }).map(row),
    newEntryField("Name of a new resource", name => addResource(sheet, name.toLowerCase())),
  ];
}

/** Gives the sheet one of a resource that it lacks, which a long rest brings back. @param {Bound} sheet @param {string} name */
export function addResource(sheet, name, amount = 1) {
  if (sheet.at("resources").at(name).read() !== undefined) return;
  sheet.at("resources").at(name).write(amount);
  sheet.at("refills").at(name).write({ to: amount, each: "long_rest" });
}

/** @param {Bound} regeneration */
export function regenerationEditor(regeneration) {
  return h(
    "fieldset",
    {},
    h("legend.small", {}, "Regeneration"),
    h(
      "div.fields",
      {},
      regeneration.at("amount").dice("HP a round", { required: Boolean(regeneration.read()) }),
      regeneration.at("unless").names("Unless hurt by", { placeholder: "e.g. fire, acid" }),
      regeneration.at("revives").flag("Even from 0"),
    ),
  );
}
