/** Picking the targets of a choice. */

import { foldGroups, memberLook, nameAndNumber } from "../board/groups.js";
import { find, healthBar, nameOf, sideColor } from "../board/parts.js";
import { h, named } from "../ui/dom.js";
import { checkbox, field, form } from "../ui/forms.js";
import { iconButton } from "../ui/icons.js";
import { section } from "../ui/shell.js";
import { chip, landing, toggle } from "./buttons.js";

/**
 * @import { Choice, Combatant } from "../../js/types.js"
 * @import { Row } from "../board/groups.js"
 * @import { Entries } from "../ui/forms.js"
 * @import { Desk } from "./desk.js"
 */

const QUICK_TARGETS = 3;

/**
 * For what can't wait: the likeliest targets are buttons at once.
 * @param {Desk} desk
 * @param {string} title
 * @param {Choice[]} variants
 */
export function quickAim(desk, title, variants) {
  const usable = variants.filter(({ unavailable }) => !unavailable);
  const choice = usable.find(({ id }) => id === desk.variants[title]) ?? usable[0];
  if (!choice) return null;
  const { candidates = [], aim } = choice;
  const foes = candidates.flatMap(id => find(desk.state, id) ?? []).filter(one => one.side !== desk.actor?.side && !one.defeated);
  // A tap on one target would drop the others without a word.
  const keepsSeveral = aim === "targets" && (choice.targets?.length ?? 0) > 1;
  const likeliest = keepsSeveral ? [] : foes.slice(0, QUICK_TARGETS);
  const variant = (/** @type {Choice} */ each) => {
    const words = [each.short || each.label, landing(each)];
    if (usable.length === 1) return words[0] !== title && h("span.muted.small", {}, words[0], " ", words[1]);
    return toggle(words, each === choice, () => (desk.variants[title] = each.id ?? ""));
  };
  const target = (/** @type {Combatant} */ { id, name }) =>
    chip(desk, named(`→ ${name}`, `${title} on ${name}`), () => aimAt(desk, choice, [id]), { key: id });
  const about = [choice.detail, choice.uses].filter(Boolean).join(" · ");
  return section(
    title,
    h("div.chips.variants", {}, usable.map(variant)),
    about && h("p.muted.small", {}, about),
    h(
      "div.chips.quick",
      { classes: { urgent: choice.usual } },
      likeliest.map(target),
      !aim && chip(desk, choice.label, () => desk.choose(choice)),
      candidates.length > likeliest.length &&
        chip(desk, keepsSeveral ? "Change the targets…" : "Others…", () => (desk.aiming = choice.id ?? null)),
    ),
  );
}

/**
 * @param {Desk} desk
 * @param {Choice} choice
 * @param {string[]} ids
 * @param {import("../../js/types.js").Draft} [more]
 */
export function aimAt(desk, choice, ids, more) {
  const { aim } = choice;
  return desk.choose(choice, { [aim ?? "target"]: aim === "targets" ? ids : ids[0], ...more });
}

/** A tap on a target sends the choice. One that takes several has boxes to tick as well. @param {Desk} desk @param {Choice} choice */
export function aimingForm(desk, choice) {
  const { state } = desk;
  const { aim, candidates = [], command, targets: current = [] } = choice;
  const several = aim === "targets";
  const nameable = several && command.type === "declare" && !choice.own;
  const everyone = candidates.flatMap(id => find(state, id) ?? []);
  const rows = foldGroups(state, everyone);
  const send = (/** @type {Entries} */ entries) => {
    const group = rows.find(([first]) => first.id === entries.text("group")) ?? [];
    const tapped = [...entries.all("tapped"), ...standing(group).map(({ id }) => id)];
    return aimAt(desk, choice, [...new Set([...entries.all("ticked"), ...tapped])], nameable ? { label: entries.text("label") } : {});
  };
  const submitProps = (/** @type {string} */ name, /** @type {Combatant} */ one) => ({
    type: "submit",
    name,
    value: one.id,
    "aria-disabled": desk.resting,
    mounted: (/** @type {HTMLElement} */ element) => one === rows[0]?.[0] && element.focus({ preventScroll: true }),
  });
  const box = (/** @type {Combatant} */ one, /** @type {import("../ui/dom.js").Child} */ face) =>
    checkbox([face, h("span.unseen", {}, `Include ${one.name}`)], "ticked", { value: one.id, checked: current.includes(one.id) });
  const single = (/** @type {Combatant} */ one) => [
    several && box(one, null),
    h("button.target", submitProps("tapped", one), h("span.what", {}, one.name), healthBar(one)),
  ];
  const member = (/** @type {Combatant} */ one) => {
    const { props, face } = memberLook(one, true);
    if (several) return h("span.member", props, box(one, h("span", { "aria-hidden": true }, face)));
    return h("button.member", { ...props, ...submitProps("tapped", one) }, named(face, one.name));
  };
  const group = (/** @type {Row} */ row) => {
    const { stem } = nameAndNumber(row[0]);
    const { length } = standing(row);
    return h(
      "div.target-group",
      {},
      several && length > 0 ? h("button.target", submitProps("group", row[0]), h("span.what", {}, `All ${length} × ${stem}`)) : h("b", {}, stem),
      h("div.members", {}, row.map(member)),
    );
  };
  const { length: declarers } = (command.type === "declare" && desk.declaringGroup) || [];
  return form(
    "form.part.aim",
    { key: choice.id, send, "aria-label": "Pick a target" },
    h(
      "div.aim-title",
      {},
      iconButton("back", "Back", { onclick: () => (desk.aiming = null) }),
      h("div", {}, h("h3", {}, choice.label, declarers > 0 && ` (all ${declarers})`, " on…"), h("p.muted.small", {}, choice.detail)),
      landing(choice),
    ),
    nameable && field("Its name (optional)", "label", { maxlength: 200 }),
    h(
      "ul.targets",
      {},
      rows.map(row => h("li", { key: row[0].id, "data-side": sideColor(state, row[0].side) }, row.length > 1 ? group(row) : single(row[0]))),
    ),
    h(
      "div.chips",
      {},
      several && wholeGroups(desk, everyone, rows).map(([name, ids]) => chip(desk, name, () => aimAt(desk, choice, ids))),
      several && h("button.primary", { type: "submit" }, "Those ticked"),
      !several && command.type === "declare" && chip(desk, "No target", () => desk.choose(choice)),
    ),
  );
}

/** @param {readonly Combatant[]} combatants */
function standing(combatants) {
  return combatants.filter(one => !one.defeated);
}

/**
 * The groups that are too small to be folded, for an area to catch in one tap.
 * @param {Desk} desk
 * @param {Combatant[]} everyone
 * @param {Row[]} rows
 * @returns {[label: string, ids: string[]][]}
 */
function wholeGroups({ state }, everyone, rows) {
  const unfolded = new Set(rows.flatMap(row => (row.length === 1 && row[0].group) || []));
  return [...unfolded].flatMap(group => {
    const ids = standing(everyone).flatMap(one => (one.group === group ? one.id : []));
    const { stem } = nameAndNumber({ name: nameOf(state, ids[0]) });
    return ids.length > 1 ? [[`All ${ids.length} × ${stem}`, ids]] : [];
  });
}
