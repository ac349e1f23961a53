/** Preparing one fight. Each change is saved at once, and measured against the party. */

import { campaignLink, hasStatus } from "../api.js";
import { AddPanel, USUAL_FOES } from "../sheets/add-panel.js";
import { Lineup } from "../sheets/lineup.js";
import { Bound } from "../ui/bound.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Latest } from "../ui/latest.js";
import { card } from "../ui/shell.js";
import { attempt, reason } from "../ui/toast.js";
import { Difficulty } from "./difficulty.js";
import { openFight } from "./overview.js";

/**
 * @import { Tab } from "../pages/campaign.js"
 * @import { Row, SheetContext } from "../sheets/context.js"
 * @import { LiveCampaign } from "./live.js"
 */

const MAX_NOTES = 20_000;

/** @param {LiveCampaign} campaign @param {URLSearchParams} query @returns {Tab} */
export function planTab(campaign, query) {
  const key = query.get("key") ?? "";
  /** @type {Latest<PlanEditor>} */
  const editor = new Latest();
  const difficulty = new Difficulty(campaign, { thorough: true });
  let closed = false;
  let measuring = false;
  editor.load(async () => {
    const [context, plan] = await Promise.all([campaign.sheetContext(), campaign.api.plan(key)]);
    measuring = !closed;
    if (measuring) difficulty.measure(plan.combatants ?? []);
    redraw();
    const rows = await Promise.all((plan.combatants ?? []).map((/** @type {Row} */ row) => spelledOut(context, row)));
    return new PlanEditor(campaign, context, key, plan, rows, difficulty);
  });
  // The list has often measured the plan already, so its difficulty doesn't wait for the monsters' sheets.
  const whileLoading = () => [
    h("div.heading.wrapping", {}, backLink(campaign)),
    h(
      "div.plan",
      {},
      card("section", "Combatants", null, editor.placeholder("Fetching the plan…")),
      measuring && h("div.stack", {}, difficultyCard(difficulty)),
    ),
  ];
  return {
    refresh: () => editor.value?.measure(),
    close: () => {
      closed = true;
      difficulty.close();
    },
    view: () => editor.value?.view() ?? whileLoading(),
  };
}

/** @param {LiveCampaign} campaign */
function backLink(campaign) {
  return h("a", { href: campaignLink(campaign.id) }, "← All plans");
}

/** @param {Difficulty} difficulty */
function difficultyCard(difficulty) {
  return card("section", "Difficulty", difficulty.tag(), difficulty.view());
}

/** A row that names its monster with `from`, as a whole sheet to edit. @param {SheetContext} context @param {Row} row */
async function spelledOut({ api, library }, row) {
  const { from, ...rest } = row;
  for (const source of from ? [library?.api, api] : []) {
    try {
      if (source) return { ...(await source.monster(from)), ...rest };
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
    }
  }
  return row;
}

class PlanEditor {
  #campaign;
  #key;
  #plan;
  /** The combatants as the service last read them. @type {readonly Row[]} */
  #saved;
  #saving = Promise.resolve();
  /** How many saves are waiting or on their way. */
  #unsaved = 0;
  #failure = "";

  /**
   * @param {LiveCampaign} campaign @param {SheetContext} context @param {string} key @param {Row} plan
   * @param {Row[]} rows Its combatants, spelled out. @param {Difficulty} difficulty
   */
  constructor(campaign, context, key, plan, rows, difficulty) {
    this.#campaign = campaign;
    this.#key = key;
    this.#plan = { name: plan.name, notes: plan.notes };
    this.#saved = plan.combatants ?? [];
    this.difficulty = difficulty;
    this.lineup = new Lineup(context, { combatants: rows, coops: [], party: context.party }, () => this.#save());
    this.panel = new AddPanel(context, {
      sides: () => this.lineup.sides,
      side: this.lineup.sides.at(-1) ?? USUAL_FOES,
      focus: !rows.length,
      add: typed => this.lineup.add(typed),
      addFile: file => this.lineup.addFile({ ...file, coops: [] }),
    });
  }

  measure() {
    this.difficulty.measure(this.#saved);
  }

  view() {
    const { lineup, panel, difficulty } = this;
    const campaign = this.#campaign;
    const plan = Bound.to(this.#plan);
    const onchange = () => this.#save();
    const open = async () => {
      panel.checkNothingWaits();
      if (panel.hasTyped) await panel.addTyped();
      await this.#save();
      if (this.#failure) throw new Error(this.#failure);
      await openFight(campaign, { plan: this.#key });
    };
    const status = this.#unsaved ? "Saving…" : this.#failure ? "Not saved" : "Saved";
    return [
      h(
        "div.heading.wrapping",
        {},
        backLink(campaign),
        h(
          "div.actions",
          {},
          h("span.muted.small.save-status", { role: "status" }, status),
          h("button.primary", { onclick: () => attempt(open) }, "Open the fight", icon("arrow")),
        ),
      ),
      this.#failure &&
        h(
          "div.notice.problem.heading",
          {},
          h("p", {}, `The plan isn't saved. ${this.#failure}`),
          h("button", { onclick: onchange }, "Try again"),
        ),
      h(
        "div.plan",
        {},
        card("section", "Combatants", h("span.muted.small", {}, lineup.size), lineup.view(), panel.view()),
        h(
          "div.stack",
          {},
          difficultyCard(difficulty),
          card(
            "section",
            "The plan",
            null,
            plan.at("name").text("Name of the plan", { onchange }),
            plan.at("notes").longText("Notes, for you alone", { rows: 5, maxlength: MAX_NOTES, onchange }),
          ),
        ),
      ),
    ];
  }

  /** Saves go one at a time, so that the last to be made is the last to land. */
  #save() {
    this.#unsaved++;
    const save = async () => {
      const { combatants } = await this.lineup.ready();
      this.#saved = combatants;
      this.measure();
      if (!this.#plan.name) throw new Error("It needs a name.");
      await this.#campaign.api.savePlan(this.#key, { ...this.#plan, combatants });
      return "";
    };
    this.#saving = this.#saving.then(async () => {
      this.#failure = await save().catch(reason);
      this.#unsaved--;
      redraw();
    });
    return this.#saving;
  }
}
