/** Foundry's notifications, dialogs, windows and combat tracker. */

import { globals, ID } from "./globals.js";

/** @import { Combat } from "../foundry.js" */

/** @param {"info" | "warn" | "error"} level @param {string} text */
export const notify = (level, text) => void globals.ui.notifications[level](globals.foundry.utils.escapeHTML(text));

/** A button among the module's settings, for GMs. @param {string} key @param {object} words @param {() => void} open */
export function registerButton(key, words, open) {
  class Opener extends globals.foundry.applications.api.ApplicationV2 {
    async render() {
      open();
      return this;
    }
  }
  globals.game.settings.registerMenu(ID, key, { ...words, type: Opener, restricted: true });
}

/**
 * Show a form. Foundry copies the markup, so only attributes count, not properties or listeners.
 * @param {string} title @param {HTMLElement} body @param {string[]} labels Of its buttons, the default first.
 * @returns {Promise<FormData | null>} With the pressed button's label as `button`.
 */
export async function ask(title, body, labels) {
  const content = document.createElement("div");
  content.append(body);
  const buttons = labels.map((label, place) => ({
    action: `button${place}`,
    label,
    default: place === 0,
    /** @param {unknown} _event @param {HTMLButtonElement} button */
    callback(_event, button) {
      const entered = new FormData(button.form ?? undefined);
      entered.set("button", label);
      return entered;
    },
  }));
  const options = { window: { title }, position: { width: 480 }, content, buttons, rejectClose: false };
  const answer = await globals.foundry.applications.api.DialogV2.wait(options);
  return answer instanceof FormData ? answer : null;
}

/** A window around an element that the caller keeps up to date. @param {string} title @param {HTMLElement} body */
export function makeWindow(title, body) {
  class Frame extends globals.foundry.applications.api.ApplicationV2 {
    async _renderHTML() {
      return body;
    }
    /** @param {HTMLElement} _body @param {HTMLElement} content */
    _replaceHTML(_body, content) {
      if (body.parentElement !== content) content.replaceChildren(body);
    }
  }
  const frame = new Frame({
    id: `${ID}-window`,
    window: { title, resizable: true },
    position: { width: 860, height: 520 },
  });
  return { open: () => frame.render({ force: true }) };
}

export const redraw = () => void globals.ui.combat?.render();

/**
 * @typedef {object} Tracker The places in a drawn combat tracker that the module adds to.
 * @property {string} combat
 * @property {HTMLElement} root
 * @property {HTMLElement | undefined} header Missing where the game system draws a tracker of its own, as `list` is.
 * @property {HTMLElement | undefined} list
 * @property {Map<string, {item: HTMLElement, text: HTMLElement}>} items By combatant.
 */

/** @param {(tracker: Tracker) => void} draw Called for the sidebar and the popout, however little of it was drawn. */
export function onTracker(draw) {
  globals.Hooks.on("renderCombatTracker", (/** @type {{viewed?: Combat}} */ app, /** @type {HTMLElement} */ root) => {
    /** @param {string} selector @param {HTMLElement} [within] */
    const all = (selector, within = root) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
    const [header] = all(".combat-tracker-header");
    const [list] = all(".combat-tracker");
    /** @type {Tracker["items"]} */
    const items = new Map();
    for (const item of all(".combatant[data-combatant-id]")) {
      items.set(item.dataset.combatantId ?? "", { item, text: all(".token-name", item)[0] ?? item });
    }
    draw({ combat: app.viewed?.id ?? "", root, header, list, items });
  });
}
