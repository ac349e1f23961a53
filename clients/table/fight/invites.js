/** Seats for players, spectators and overlays, each handed over as a link and a QR code. */

import { campaignApi, campaignLink, fightLink } from "../api.js";
import { closeDialog, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { checkbox, field, form, MAX_NAME, submit } from "../ui/forms.js";
import { iconButton } from "../ui/icons.js";
import { Latest } from "../ui/latest.js";
import { section } from "../ui/shell.js";
import { attempt } from "../ui/toast.js";
import { listed, phrase } from "../ui/words.js";
import { linkDialog, loopbackNotice, reachableAddresses } from "./links.js";

/**
 * @import { ListedSeat, NewToken, Seat, State } from "../../js/types.js"
 * @import { Campaign } from "../../js/upcount.js"
 * @import { Entries } from "../ui/forms.js"
 * @import { GmApi } from "./links.js"
 * @import { Live } from "./live.js"
 * @typedef {{ id?: string, name: string }} Playable
 * @typedef {object} Table What the seats are at: a fight or a campaign.
 * @property {GmApi} api
 * @property {(view: "" | "overlay", query: Record<string, string>) => string} link
 * @property {string} reach Where a link holds, in words.
 * @property {() => readonly Playable[]} heroes
 * @property {() => readonly Playable[]} everyone
 * @property {Seat | null} own
 * @property {() => unknown} [another] Goes back from a link to the seats.
 */

/** In a campaign's fight, the links are the campaign's. @param {Live} live */
export async function openInvites(live) {
  const everyone = () => /** @type {State} */ (live.state).combatants;
  const heroes = () => everyone().filter(({ side }) => side === live.state?.party);
  const another = () => openInvites(live);
  const campaign = live.seat?.campaign;
  const seats = campaign
    ? campaignSeats(campaignApi(campaign, live.id), heroes, live.seat, another)
    : new Seats({
        api: live.api,
        link: (view, query) => fightLink(live.id, view, query),
        reach: "in this fight and the next",
        heroes,
        everyone,
        own: live.seat,
        another,
      });
  openDialog("Invite", () => seats.view());
  await seats.load();
}

/** @param {Campaign} api @param {Table["heroes"]} heroes @param {Seat | null} own @param {Table["another"]} [another] */
export function campaignSeats(api, heroes, own, another = closeDialog) {
  const link = (/** @type {string} */ view, /** @type {Record<string, string>} */ query) => campaignLink(api.id, view, query);
  return new Seats({ api, link, reach: "in every fight of the campaign", heroes, everyone: heroes, own, another });
}

class Seats {
  /** @type {Latest<{ seats: ListedSeat[], addresses: string[] }>} */
  #known = new Latest();
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  load() {
    const { api, own } = this.#table;
    return this.#known.load(async () => {
      const [tokens, addresses] = await Promise.all([api.tokens(), reachableAddresses(api)]);
      return { seats: tokens.filter(({ id }) => id !== own?.id), addresses };
    });
  }

  view() {
    const { value } = this.#known;
    if (!value) return this.#known.placeholder("Fetching the seats…");
    const other = (/** @type {string} */ name, /** @type {NewToken["role"]} */ role, view = /** @type {"" | "overlay"} */ ("")) =>
      h("button", { onclick: () => attempt(() => this.#invite({ role, name }, view)) }, name);
    return [
      !value.addresses.length && loopbackNotice(),
      section("A player", null, this.#players()),
      section(
        "Others",
        null,
        h(
          "div.chips",
          {},
          other("Spectator or TV", "spectator"),
          other("Stream overlay", "spectator", "overlay"),
          other("Second GM", "gm"),
        ),
      ),
      value.seats.length > 0 &&
        section(
          "Seats",
          null,
          h(
            "ul.list",
            {},
            value.seats.map(seat => this.#row(seat)),
          ),
        ),
    ];
  }

  /** @param {NewToken} seat @param {"" | "overlay"} [view] */
  async #invite(seat, view = "") {
    const { api, link, reach, another } = this.#table;
    const { token } = await api.issueToken(seat);
    await linkDialog(api, {
      title: `The link for ${seat.name ?? "a player"}`,
      fragment: link(view, { token }),
      addresses: this.#known.value?.addresses ?? [],
      note: `Anyone who has this link has the seat, ${reach}. It is shown only now.`,
      actions: h("button", { onclick: another }, "Invite another"),
    });
    await this.load();
  }

  #players() {
    const heroes = this.#table.heroes();
    const one = (/** @type {Playable} */ { id = "", name }) =>
      h("button", { key: id, onclick: () => attempt(() => this.#invite({ role: "player", name, combatants: [id] })) }, name);
    const send = (/** @type {Entries} */ entries) => {
      const combatants = entries.all("combatants");
      if (!combatants.length) throw new Error("Tick whom this player plays. Someone who only watches needs a spectator's link.");
      return this.#invite({ role: "player", name: entries.text("name"), combatants });
    };
    return [
      h("div.chips", {}, heroes.map(one)),
      h(
        "details",
        { open: !heroes.length },
        h("summary", {}, "One player with several combatants"),
        form(
          "form.stack",
          { send },
          h(
            "div.checkboxes",
            {},
            this.#table.everyone().map(({ id, name }) => checkbox(name, "combatants", { value: id })),
          ),
          h("div.inline", {}, field("The player's name", "name", { maxlength: MAX_NAME }), submit("Make a link")),
        ),
      ),
    ];
  }

  /** @param {ListedSeat} seat */
  #row({ id, role, combatants, made_by: maker, ...seat }) {
    const title = role === "gm" ? "GM" : phrase(role);
    const name = seat.name ?? title;
    const played = combatants.map(each => this.#table.everyone().find(other => other.id === each)?.name ?? each);
    const does = played.length ? `plays ${listed(played, 4)}` : title;
    const facts = [
      does !== name && does,
      maker && `invited by ${maker.name ?? (maker.role === "admin" ? "the host" : "the GM")}`,
    ];
    const revoke = () => attempt(() => this.#table.api.revokeToken(id).then(() => this.load()));
    return h(
      "li",
      { key: id },
      h("span", {}, name, " ", h("span.muted.small", {}, facts.filter(Boolean).join(" · "))),
      iconButton("trash", `Revoke the link of ${name}`, { onclick: revoke }),
    );
  }
}
