/** Tries what the module assumes of Foundry and the game system. Nothing here changes the world. */

import { deadStatus, isStatus } from "./actors.js";
import { adapter } from "./adapters/index.js";
import { asFoundryRoll } from "./chat.js";
import { globals, ID } from "./globals.js";
import { STEPS } from "./hooks.js";

/** @typedef {[assumption: string, holds: () => unknown]} Check */

/** @param {any} owner @param {string[]} names */
const hasMethods = (owner, ...names) => names.every((name) => typeof owner?.[name] === "function");

export function versions() {
  const { version, system, modules } = globals.game;
  const upcount = `Upcount ${modules.get(ID).version} with its ${adapter().name} adapter`;
  return `Foundry ${version}, ${system.id} ${system.version}, ${upcount}`;
}

/** The report goes to whoever reads bugs, so it is in English. @returns {Check[]} */
export function assumptions() {
  const { CONFIG, game } = globals;
  const [combats, actors] = [CONFIG.Combat, CONFIG.Actor].map(({ documentClass }) => documentClass.prototype);
  const turns = game.combat?.turns ?? [];
  const initiatives = turns.flatMap(({ initiative }) => initiative ?? []);
  const drawn = (/** @type {string} */ selector) => document.querySelector(`#combat ${selector}`);
  return [
    ["Foundry is version 13 or 14", () => /^1[34]\./.test(game.version)],
    ["A combat has Begin, Next and Previous", () => hasMethods(combats, ...Object.keys(STEPS))],
    ["A combat has turn events", () => hasMethods(combats, "_onStartTurn", "_onEndTurn", "_onStartRound")],
    ["The highest initiative sorts first", () => initiatives.every((value, n) => !n || value <= initiatives[n - 1])],
    ["The game system gives a round a length", () => CONFIG.time.roundTime > 0],
    ["The tracker has a header and a list", () => drawn(".combat-tracker-header") && drawn(".combat-tracker")],
    ["The tracker's rows name their combatants", () => !turns.length || drawn(".combatant[data-combatant-id]")],
    ["Statuses can be toggled", () => hasMethods(actors, "toggleStatusEffect")],
    ["There is a status for the dead", () => isStatus(deadStatus())],
    ["Targets can be set", () => hasMethods(globals.canvas.tokens, "setTargets")],
    [
      "A roll keeps the faces that it is given",
      () => asFoundryRoll({ dice: "3d100+1", faces: [7, 61, 99], total: 168 }),
    ],
    ["The socket is connected", () => game.socket.connected],
    ["The module's socket is allowed", () => game.modules.get(ID).socket],
    ...adapter()
      .methods()
      .map(([what, owner, name]) => /** @type {Check} */ ([what, () => hasMethods(owner, name)])),
  ];
}
