/** Forming coops: the adviser's picks, and any other with a preview of what it would come to. */

import { nameOf } from "../board/parts.js";
import { hand, poolList } from "../board/pools.js";
import { openDialog } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { checkbox, datalist, Entries, field, form, select, submit } from "../ui/forms.js";
import { loading, section } from "../ui/shell.js";
import { reason } from "../ui/toast.js";
import { counted, listed } from "../ui/words.js";
import { chip } from "./buttons.js";

/**
 * @import { Combatant, Split, State } from "../../js/types.js"
 * @import { Child } from "../ui/dom.js"
 * @import { Desk } from "./desk.js"
 */

const NAMES = ["first", "second", "third", "fourth", "fifth", "sixth"];

/** @param {Desk} desk */
export function openCoops(desk) {
  const players = () => desk.state.combatants.filter(one => !one.monster && (desk.live.isGm || one.side === desk.actor?.side));
  const picks = adviser(desk, players);
  /** @type {Child} */
  let preview = null;
  let previews = 0;

  const command = (/** @type {Entries} */ entries) => ({
    type: "form_coop",
    coop: entries.text("coop"),
    members: entries.all("members"),
    favor: entries.all("favor").filter(Boolean),
  });
  const oninput = async (/** @type {{ currentTarget: HTMLFormElement }} */ { currentTarget }) => {
    const [wanted, asked] = [command(new Entries(currentTarget)), ++previews];
    const shown = wanted.coop && wanted.members.length > 1 && (await previewOf(desk, wanted));
    if (asked === previews) preview = shown;
  };
  const send = (/** @type {Entries} */ entries) => desk.sendAndClose(command(entries));
  const coops = () => desk.state.coops?.map(({ id }) => id) ?? [];
  const unused = NAMES.find(name => !coops().includes(name));
  const disband = (/** @type {string} */ coop) =>
    chip(desk, `Disband ${coop}`, () => desk.send({ type: "form_coop", coop, members: [] }), { key: coop });

  openDialog("Form coops", () => [
    section(
      "Your own",
      desk.state.status === "setup" && h("div.chips", {}, coops().map(disband)),
      form(
        "form.stack",
        { send, oninput },
        h(
          "div.checkboxes",
          { role: "group", "aria-label": "Members" },
          players().map(one => checkbox([one.name, " ", hand(one)], "members", { value: one.id })),
        ),
        h(
          "div.inline",
          {},
          field("A new coop, or one to change", "coop", { value: unused, required: true, list: "coops" }),
          select("A cleric's odd point goes to", "favor", [["", "Fighters first"], ...players().map(namedOption)]),
          submit("Form"),
        ),
        datalist("coops", coops()),
        h("div.stack.preview", { role: "status" }, preview),
      ),
    ),
    desk.live.isGm && section("The adviser's picks", null, picks()),
  ]);
}

/** @param {Combatant} one @returns {[string, string]} */
function namedOption({ id, name }) {
  return [id, name];
}

/**
 * @param {Desk} desk
 * @param {() => Combatant[]} players
 * @returns {() => Child} Draws the best splits, and asks for them anew whenever the fight has moved on.
 */
function adviser(desk, players) {
  let askedAt = 0;
  /** @type {Split[] | Error | null} */
  let advice = null;
  const ask = async (/** @type {number} */ version) => {
    [askedAt, advice] = [version, null];
    const sides = [...new Set(players().map(({ side }) => side))];
    const answer = await Promise.all(sides.map(side => desk.live.api.advice(side))).then(
      all => all.flatMap(each => each.splits),
      error => new Error(reason(error)),
    );
    if (askedAt === version) advice = answer;
    redraw();
  };
  return () => {
    const { status, version = 0 } = desk.state;
    if (status !== "running") return h("p.muted", {}, "The adviser needs the dice. Until they are rolled, forming a coop is free.");
    if (askedAt !== version) ask(version);
    if (advice instanceof Error) return h("p.muted", {}, advice.message);
    return advice ? h("ol.splits", {}, advice.map(split => pick(desk, split))) : loading("Weighing the splits…");
  };
}

/** @param {Desk} desk @param {import("../../js/types.js").Draft} command */
async function previewOf(desk, command) {
  try {
    const { state, events } = await desk.live.api.send(command, { dryRun: true });
    const told = events.map(({ text }) => text && h("p.small", {}, text));
    return [told, h("ul.pools", {}, poolList(/** @type {State} */ (state)))];
  } catch (error) {
    return h("p.muted", {}, reason(error));
  }
}

/** @param {Desk} desk @param {Split} split */
function pick(desk, { pools, moves_left: moves, regrouped, initiative_cost: cost, current, commands }) {
  const names = (/** @type {readonly string[]} */ ids) => listed(ids.map(id => nameOf(desk.state, id)));
  const pool = (/** @type {Split["pools"][number]} */ { members, moves_left: left, combos }) =>
    h("p.small", {}, `${names(members)}: `, h("span.muted", {}, [counted(left, "move"), ...combos].join("; ")));
  return h(
    "li.split",
    {},
    h("span.moves", {}, h("b", {}, moves), moves === 1 ? " move" : " moves"),
    h("div", {}, pools.map(pool), cost > 0 && h("p.small.cost", {}, `−${cost} initiative in all: ${names(regrouped)}`)),
    current ? h("span.tag", {}, "As it is") : h("button", { onclick: () => desk.sendAndClose(commands) }, "Use"),
  );
}
