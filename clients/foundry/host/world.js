/** Foundry's users, settings, translations and socket. */

import { globals, ID } from "./globals.js";

const CHANNEL = `module.${ID}`;

export const me = () => ({ id: globals.game.user.id, gm: globals.game.user.isGM });
export const activeGM = () => globals.game.users.activeGM?.id;
export const othersConnected = () => [...globals.game.users].some((one) => one.active && one.id !== me().id);
export const world = () => globals.game.world.id;
export const manifest = () => globals.game.modules.get(ID).manifest ?? "";

/** @param {string} id */
export function user(id) {
  const found = globals.game.users.get(id);
  return found && { id, name: found.name, gm: found.isGM, active: found.active };
}

/** @param {string} key @param {object} [values] */
export const say = (key, values = {}) => globals.game.i18n.format(`UPCOUNT.${key}`, values);

/** @param {string} key @param {object} options */
export const register = (key, options) => globals.game.settings.register(ID, key, options);
/** @param {string} key */
export const setting = (key) => globals.game.settings.get(ID, key);
/** @param {string} key @param {unknown} value */
export const save = (key, value) => globals.game.settings.set(ID, key, value);

/** Foundry tells only the tab that saved a browser's setting. @param {string} key @param {() => void} handler */
export const onSavedElsewhere = (key, handler) =>
  addEventListener("storage", (event) => event.key === `${ID}.${key}` && handler());

/** @param {object} api */
export const expose = (api) => void (globals.game.modules.get(ID).api = api);

export const online = () => globals.game.socket.connected;

/** @param {object} message @param {string} [to] A user's id. Without one, every other tab hears it. */
export function emit(message, to) {
  if (to) globals.game.socket.emit(CHANNEL, message, { recipients: [to] });
  else globals.game.socket.emit(CHANNEL, message);
}

/** @param {(message: any, sender: string) => void} handler `sender` is the server's word, not the message's. */
export const listen = (handler) => globals.game.socket.on(CHANNEL, handler);

/** @param {"connect" | "disconnect"} change @param {() => void} handler */
export const onSocket = (change, handler) => globals.game.socket.on(change, handler);
