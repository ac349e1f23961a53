/** Setting up a fight outside any campaign. The draft outlives a reload, and nothing is stored until it is opened. */

import { enter, isAdmin, service } from "../api.js";
import { fetchCatalog } from "../catalog.js";
import { playerOptions, rulesForm } from "../rulesets/form.js";
import { HouseRules } from "../rulesets/house-rules.js";
import { AddPanel } from "../sheets/add-panel.js";
import { SheetContext } from "../sheets/context.js";
import { Lineup } from "../sheets/lineup.js";
import { Bound } from "../ui/bound.js";
import { h, redraw } from "../ui/dom.js";
import { form } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { card, loading, notice, plainPage, troublePage } from "../ui/shell.js";
import { attempt, reason, say } from "../ui/toast.js";

/**
 * @import { EncounterDraft } from "../../js/types.js"
 * @import { Catalog } from "../catalog.js"
 */

const DRAFT = "upcount.setup";

/** A file that was dropped on the first screen, and waits for this page to open. @type {File | null} */
let dropped = null;
/** Set while this page is open. @type {((file: File) => Promise<unknown>) | null} */
let addFile = null;

/** The GM may have come here by themselves while the file was being read. @param {File} file */
export async function setUpFrom(file) {
  if (addFile) return addFile(file);
  dropped = file;
  location.hash = "#/new";
}

/** @returns {import("../main.js").Page} */
export default function setupPage() {
  /** @type {Setup | null} */
  let setup = null;
  let failure = "";
  const load = async () => {
    try {
      setup = new Setup(await fetchCatalog());
    } catch (error) {
      failure = reason(error);
    }
    redraw();
  };
  const loaded = isAdmin() ? load() : null;
  addFile = async file => {
    await loaded;
    await attempt(async () => setup?.panel.addFile(file));
  };
  if (dropped) addFile(dropped);
  dropped = null;
  const view = () => {
    if (!isAdmin()) return troublePage("Only the GM sets up fights", "Sign in with the admin key first.");
    if (failure) return troublePage("The rulesets can't be fetched", failure);
    return plainPage(setup ? setup.view() : loading("Fetching the rulesets…"));
  };
  return { title: () => "A new fight", view, close: () => (addFile = null) };
}

class Setup {
  /** @param {Catalog} catalog */
  constructor(catalog) {
    const { ruleset, rows = { combatants: [], coops: [] }, fight = {} } = JSON.parse(sessionStorage.getItem(DRAFT) ?? "{}");
    /** The rest of the new encounter. @type {{ name?: string, table_dice?: "gm" | "everyone", player_upkeep?: boolean }} */
    this.fight = fight;
    this.context = new SheetContext(service(), new HouseRules(catalog, ruleset));
    this.lineup = new Lineup(this.context, rows, () => this.#keep());
    this.panel = new AddPanel(this.context, {
      sides: () => this.lineup.sides,
      side: this.lineup.sides.at(-1) ?? this.context.party,
      add: (typed, found) => this.#add(typed, found?.game),
      addFile: file => this.#addFile(file),
    });
  }

  view() {
    const { context, lineup, panel } = this;
    const fight = Bound.to(this.fight, () => this.#keep());
    const onRulesChange = () => {
      this.#keep();
      return lineup.check();
    };
    return [
      h("h1", {}, "A new fight"),
      card("section", "Rules", null, rulesForm(context.house, onRulesChange), notice(lineup.generalProblems, "problem")),
      card("section", "Combatants", h("span.muted.small", {}, lineup.size), lineup.view(), panel.view()),
      card("section", "Players", null, this.#partyChoice(), playerOptions(fight)),
      form(
        "form.inline.opening",
        { send: () => this.#open() },
        fight.at("name").text("Name of the fight", { placeholder: "A fight" }),
        h("button.primary", { type: "submit" }, "Open the fight", icon("arrow")),
      ),
    ];
  }

  #partyChoice() {
    const { lineup } = this;
    if (!lineup.sides.length) return null;
    const party = new Bound(
      () => lineup.party,
      side => lineup.change({ party: side }),
      "party",
    );
    const sides = lineup.sides.map(side => /** @type {const} */ ([side, side]));
    return h(
      "div",
      { key: lineup.party },
      party.choice("The party is the side", lineup.party ? sides : [[undefined, "Pick one…"], ...sides]),
      h("small.muted", {}, "Players see its figures, you invite them to play it, and it goes on to the next fight."),
    );
  }

  #keep() {
    const draft = { ruleset: this.context.house.request(), rows: this.lineup.rows, fight: this.fight };
    sessionStorage.setItem(DRAFT, JSON.stringify(draft));
  }

  /**
   * A monster's conditions act only under its game, so the first from the bestiary brings that along.
   * @param {import("../sheets/context.js").Row} typed
   * @param {string | null} [game]
   */
  async #add(typed, game) {
    const { house } = this.context;
    if (game && !house.gameDescription) {
      house.setGame(game);
      say(`The game is now ${game}, which ${typed.name} was written for.`);
    }
    await this.lineup.add(typed);
  }

  /** A file's combatants join those already there, and what else it says takes the place of the draft's. @param {EncounterDraft} file */
  async #addFile(file) {
    const { context, fight } = this;
    if (file.ruleset) {
      const { catalog, revision } = context.house;
      context.house = Object.assign(new HouseRules(catalog, file.ruleset), { revision: revision + 1 });
    }
    fight.name ??= file.name ?? undefined;
    if (file.table_dice) fight.table_dice = file.table_dice === "everyone" ? "everyone" : undefined;
    await this.lineup.addFile(file);
    await redraw();
    document.querySelector(".lineup")?.scrollIntoView({ block: "nearest" });
  }

  async #open() {
    this.panel.checkNothingWaits();
    // A combatant who was typed in but not added is meant to come along.
    if (this.panel.hasTyped) {
      if (!(/** @type {HTMLFormElement} */ (document.querySelector("main .sheet")).reportValidity())) return;
      await this.panel.addTyped();
    }
    const fight = { ...this.fight, name: this.fight.name ?? "A fight", ruleset: this.context.house.request() };
    const opened = await service().create({ ...fight, ...(await this.lineup.ready()) });
    sessionStorage.removeItem(DRAFT);
    enter(opened);
  }
}
