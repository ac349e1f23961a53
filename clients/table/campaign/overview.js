/** A campaign's first tab: what is running, the plans, and the party. */

import { campaignLink } from "../api.js";
import { askForName } from "../ui/dialog.js";
import { h, redraw } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { Latest } from "../ui/latest.js";
import { card } from "../ui/shell.js";
import { attempt } from "../ui/toast.js";
import { listed } from "../ui/words.js";
import { Difficulty } from "./difficulty.js";
import { keyFor } from "./keys.js";
import { partyCard, takingPart } from "./party.js";

/**
 * @import { FightPage, FightSummary, NewFight, Plan } from "../../js/types.js"
 * @import { Tab } from "../pages/campaign.js"
 * @import { LiveCampaign } from "./live.js"
 */

/** Each takes the simulator a moment, so plans past these are measured when they are opened. */
const MEASURED_PLANS = 8;

/**
 * Opens a fight with the party as it stands, and goes there.
 * @param {LiveCampaign} campaign
 * @param {NewFight} fight
 */
export async function openFight(campaign, fight) {
  const { id } = await campaign.api.openFight({ ...fight, party: takingPart(campaign) });
  location.hash = campaign.linkInto(id);
}

/** @param {LiveCampaign} campaign @returns {Tab} */
export function overviewTab(campaign) {
  const { api } = campaign;
  /** @type {Latest<{ plans: Plan[], unfinished: FightSummary[], played: Set<unknown> }>} */
  const lists = new Latest();
  /** @type {Map<string, Difficulty>} */
  const difficulties = new Map();
  let closed = false;

  const measure = () => {
    for (const plan of closed ? [] : (lists.value?.plans.slice(0, MEASURED_PLANS) ?? [])) {
      const difficulty = difficulties.get(plan.id ?? "") ?? new Difficulty(campaign);
      difficulties.set(plan.id ?? "", difficulty);
      difficulty.measure(plan.combatants ?? []);
    }
  };
  const refresh = async () => {
    await lists.load(async () => {
      /** @type {[Plan[], ...FightPage[]]} */
      const [plans, ...pages] = await Promise.all([
        api.plans(),
        ...["running", "setup", "ended"].map(status => api.request("GET", "/encounters", { query: { status } })),
      ]);
      const fights = pages.flatMap(page => page.encounters);
      const played = new Set(fights.map(({ plan }) => plan));
      return {
        plans: plans.toSorted((one, other) => Number(played.has(one.id)) - Number(played.has(other.id))),
        unfinished: fights.filter(({ status }) => status !== "ended"),
        played,
      };
    });
    measure();
    redraw();
  };

  const planRow = (/** @type {Plan} */ plan) => {
    const { id = "", name, combatants = [] } = /** @type {Plan & { id: string }} */ (plan);
    const busy = lists.value?.unfinished.find(fight => fight.id === campaign.state.current && fight.party.length);
    const reinforce = async (/** @type {FightSummary} */ fight) => {
      await api.reinforce(fight.id, { plan: id });
      location.hash = campaign.linkInto(fight.id);
    };
    const who = combatants.map(row => `${row.name ?? row.from}${Number(row.quantity) > 1 ? ` × ${row.quantity}` : ""}`);
    const remove = () => campaign.changeUndoably(`${name} is deleted.`, () => api.deletePlan(id));
    return h(
      "li",
      { key: id },
      h(
        "a",
        { href: campaignLink(campaign.id, "plan", { key: id }) },
        h("strong", {}, name),
        h("span.muted.small", {}, who.length ? listed(who, 4) : "Nobody yet", lists.value?.played.has(id) && " · played"),
      ),
      difficulties.get(id)?.tag(),
      busy
        ? h(
            "button",
            { onclick: () => attempt(() => reinforce(busy)), "aria-label": `Bring ${name} into ${busy.name}` },
            "Bring in",
          )
        : h(
            "button",
            { onclick: () => attempt(() => openFight(campaign, { plan: id })), "aria-label": `Open ${name}` },
            "Open",
          ),
      iconButton("trash", `Delete ${name}`, { onclick: remove }),
    );
  };
  const unfinishedRow = (/** @type {FightSummary} */ { id, name, status }) =>
    h(
      "div.notice.heading.unfinished",
      { key: id },
      h("p", {}, h("strong", {}, name), status === "running" ? " is running." : " is being set up."),
      h("button.primary", { onclick: () => (location.hash = campaign.linkInto(id)) }, "Go to the fight", icon("arrow")),
    );
  const newPlan = () =>
    askForName("A new plan", "Prepare it", async name => {
      const key = keyFor(
        name,
        lists.value?.plans.map(({ id }) => id),
      );
      await api.savePlan(key, { name });
      location.hash = campaignLink(campaign.id, "plan", { key });
    });
  const unplanned = () => askForName("A fight with no plan", "Open it", name => openFight(campaign, { name }));
  const plans = () => {
    if (!lists.value) return lists.placeholder("Fetching the plans…");
    if (!lists.value.plans.length)
      return h("p.muted", {}, "Prepare a fight ahead, see how hard it would be, and open it with one tap.");
    return h("ul.list.links.plans", {}, lists.value.plans.map(planRow));
  };

  return {
    refresh,
    close() {
      closed = true;
      for (const difficulty of difficulties.values()) difficulty.close();
    },
    view: () => [
      lists.value?.unfinished.map(unfinishedRow),
      partyCard(campaign, measure),
      card(
        "section",
        "Plans",
        h(
          "div.chips",
          {},
          h("button", { onclick: unplanned }, "Fight now"),
          h("button", { onclick: newPlan, disabled: !lists.value }, icon("add"), "New plan"),
        ),
        plans(),
      ),
    ],
  };
}
