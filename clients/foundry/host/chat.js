/** Foundry's chat log. */

import { globals, ID } from "./globals.js";

/** @import { Roll } from "../../js/types.js" */

/** @typedef {{key: string, content: string, rolls: Roll[]}} Card */

/** The text of each card that has been posted, by key. @returns {Map<string, string | undefined>} */
export const postedCards = () =>
  new Map(Array.from(globals.game.messages, (message) => [message.getFlag(ID, "card"), message.getFlag(ID, "text")]));

/** @param {Card[]} cards */
export async function post(cards) {
  await globals.CONFIG.ChatMessage.documentClass.create(await Promise.all(cards.map(messageOf)));
}

/** @param {string} key @param {Card | undefined} card With none, the posted one is deleted. */
export async function revise(key, card) {
  const message = [...globals.game.messages].find((one) => one.getFlag(ID, "card") === key);
  await (card ? message?.update(await messageOf(card)) : message?.delete());
}

/** @param {Card} card */
async function messageOf({ key, content, rolls }) {
  const real = (await Promise.all(rolls.map(asFoundryRoll))).flatMap((roll) => roll ?? []);
  // Foundry leaves the dice out of a message that has markup of its own.
  const dice = await Promise.all(real.map((roll) => roll.render()));
  const flags = { [ID]: { card: key, text: content } };
  return { content: content + dice.join(""), rolls: real, speaker: { alias: "Upcount" }, flags };
}

/**
 * One of Foundry's rolls that shows these faces. Undefined where Foundry would read the formula another way.
 * @param {Pick<Roll, "dice" | "faces" | "total">} rolled
 */
export async function asFoundryRoll({ dice, faces, total }) {
  if (!faces.length || !/^([-+]?(\d*d\d+(k[hl]1)?|\d+))+$/.test(dice)) return undefined;
  const [roll, left] = [new globals.foundry.dice.Roll(dice), [...faces]];
  for (const die of roll.dice)
    die.results.push(...left.splice(0, die.number).map((result) => ({ result, active: true })));
  await roll.evaluate({ allowInteractive: false });
  return roll.total === total ? roll : undefined;
}
