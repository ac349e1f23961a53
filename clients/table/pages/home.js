/** The first screen: the GM's campaigns and fights, with demos while there is nothing else. Without the admin key it asks for it. */

import { Upcount } from "../../js/upcount.js";
import {
  campaignLink,
  enter,
  fightLink,
  hasStatus,
  isAdmin,
  knownCampaigns,
  lastFight,
  leaveSeat,
  service,
  SERVICE_URL,
  signIn,
  signOut,
} from "../api.js";
import { enterCampaign } from "../campaign/making.js";
import { h } from "../ui/dom.js";
import { dropZone, field, form, SHEET_FILES, submit } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { Latest } from "../ui/latest.js";
import { card, loading, notice, themeButton, topBar } from "../ui/shell.js";
import { attempt, say } from "../ui/toast.js";
import { when } from "../ui/words.js";
import { demos } from "./demos.js";
import { FightList } from "./fight-list.js";

/**
 * @import { CampaignSummary } from "../../js/types.js"
 * @import { Entries } from "../ui/forms.js"
 */

/** An export says at its start whether it is of a fight or of a campaign. */
const EXPORT_HEADER = /^\W*"upcount": ?"(\w+)"/;

/** @returns {import("../main.js").Page} */
export default function homePage() {
  const fights = new FightList({
    fetchPage: query => service().request("GET", "/v1/encounters", { query, retries: 1 }),
    remove: id => service().delete(id),
    campaignName: id => campaigns.value?.find(campaign => campaign.id === id)?.name,
    beforeOpening: leaveSeat,
  });
  /** @type {Latest<CampaignSummary[]>} */
  const campaigns = new Latest();
  let opening = false;

  const load = async () => {
    await Promise.all([fights.load(), campaigns.load(allCampaigns)]);
    if (!hasStatus(fights.failure, 401, 403)) return;
    signOut();
    say("That is not this service's admin key.", "problem");
  };
  const once = async (/** @type {() => Promise<unknown>} */ open) => {
    if (opening) return;
    opening = true;
    await attempt(open);
    opening = false;
  };
  const takeFile = async (/** @type {File} */ file) => {
    const [, kind] = EXPORT_HEADER.exec(await file.slice(0, 100).text()) ?? [];
    if (kind === "campaign") return once(async () => enterCampaign(await service().importCampaign(file)));
    if (kind || /\.(jsonl|ndjson)$/i.test(file.name)) return once(async () => enter(await service().importEncounter(file)));
    return once(async () => (await import("./setup.js")).setUpFrom(file));
  };
  const demoList = demos(fight => once(async () => enter(await service().create(fight))));

  const signedIn = () => {
    if (!fights.failure && (!fights.fights || (!campaigns.value && !campaigns.failure))) return loading("Fetching the fights…");
    const isNew = fights.isEmpty && !campaigns.value?.length;
    return [
      isNew ? [headline(), demoList()] : h("h1.unseen", {}, "Your campaigns and fights"),
      card(
        "section",
        "Your campaigns",
        h("a.button", { href: "#/new-campaign" }, icon("add"), "New campaign"),
        campaigns.failure && !fights.failure ? notice([campaigns.failure], "problem") : campaignList(campaigns.value ?? [], load),
      ),
      card(
        "section",
        "Your fights",
        h("a.button.primary", { href: "#/new" }, icon("add"), "New fight"),
        dropZone("Drop a roster or an export anywhere on this page, or pick one", `.jsonl,.ndjson,${SHEET_FILES}`, takeFile),
        fights.view("Try a demo, or set up your own."),
      ),
      !isNew && h("details", {}, h("summary", {}, "Demos"), demoList()),
    ];
  };

  if (isAdmin()) load();
  return {
    title: () => undefined,
    view: () => [
      topBar(null, isAdmin() && h("button.quiet", { onclick: signOut }, "Sign out"), themeButton()),
      h("main.column", { tabindex: -1 }, isAdmin() ? signedIn() : [headline(), signInCards(load)]),
    ],
  };
}

function headline() {
  return h("div.hero", {}, h("h1", {}, "You run the fight.", h("br"), "It keeps the count."));
}

/** The deleted ones too, which can be brought back. */
async function allCampaigns() {
  const list = async (/** @type {boolean} */ deleted) => {
    const found = [];
    for await (const campaign of service().campaigns({ deleted })) found.push(campaign);
    return found;
  };
  return (await Promise.all([list(false), list(true)])).flat();
}

/** @param {CampaignSummary[]} all @param {() => unknown} reload */
function campaignList(all, reload) {
  const [kept, deleted] = [all.filter(each => !each.deleted), all.filter(each => each.deleted)];
  const row = (/** @type {CampaignSummary} */ { id, name, created_at: created }) =>
    h(
      "li",
      { key: id },
      h(
        "a",
        { href: campaignLink(id), onclick: () => leaveSeat(id) },
        h("strong", {}, name),
        h("span.muted.small", {}, `Since ${when(created)}`),
      ),
    );
  const deletedRow = (/** @type {CampaignSummary} */ { id, name }) => {
    const restore = () => service().campaign(id).restore().then(reload);
    return h(
      "li",
      { key: id },
      h("span", {}, name),
      h("button", { "aria-label": `Bring back ${name}`, onclick: () => attempt(restore) }, "Bring back"),
    );
  };
  return [
    kept.length
      ? h("ul.list.links.campaigns", {}, kept.map(row))
      : h(
          "p.muted",
          {},
          "A campaign keeps the party, your house rules, monsters and plans, and gives each player one link for good.",
        ),
    deleted.length > 0 && h("details", {}, h("summary", {}, "Deleted campaigns"), h("ul.list", {}, deleted.map(deletedRow))),
  ];
}

/** @param {() => unknown} then */
function signInCards(then) {
  const send = async (/** @type {Entries} */ entries) => {
    const key = (entries.text("key") ?? "").replace(/^.*#key=/, "");
    await new Upcount(SERVICE_URL, key).request("GET", "/v1/encounters", { query: { limit: 1 }, retries: 1 });
    signIn(key);
    return then();
  };
  const [last, known] = [lastFight(), knownCampaigns()];
  const links = Object.entries(known).map(([id, name]) => h("li", {}, h("a", { href: campaignLink(id) }, h("strong", {}, name))));
  return [
    links.length > 0 && card("section", "Your campaigns", null, h("ul.list.links", {}, links)),
    card(
      "section",
      "Players",
      null,
      h("p", {}, "Open the link, or scan the QR code, that your GM gives you."),
      last && !(last in known) && h("a.button.primary", { href: fightLink(last) }, "Back to your fight"),
    ),
    card(
      "section",
      "Game masters",
      null,
      h("p", {}, "Open the link that Upcount printed when it started, or paste its key here."),
      form("form.inline", { send }, field("Admin key", "key", { type: "password", required: true }), submit("Sign in")),
    ),
  ];
}
