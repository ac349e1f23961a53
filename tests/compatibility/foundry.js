/** Prints the API, hooks and settings of the Foundry module in a checkout. It runs `init` to learn them. */

import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const folder = `${process.argv[2]}/clients/foundry`;
/** @type {[string, string[]][]} */
const facts = [];
/** @type {Record<string, () => void>} */
const hooks = {};
/** @type {{api: Record<string, () => unknown>}} */
const module = { api: {} };

/** @param {string} name @param {() => void} handler */
const on = (name, handler) => (hooks[name] = handler);
const settings = {
  /** @param {string} id @param {string} key @param {{scope: string, type: {name: string}}} options */
  register: (id, key, { scope, type }) => facts.push([`foundry setting ${id}.${key}`, [scope, type.name]]),
  registerMenu() {},
};
Object.assign(globalThis, {
  Hooks: { on, once: on },
  game: { settings, modules: { get: () => module }, system: { id: "dnd5e" } },
  foundry: { applications: { api: { ApplicationV2: class {} } } },
  addEventListener() {},
});

await import(pathToFileURL(`${folder}/main.js`).href);
hooks.init();

for (const [name, method] of Object.entries(module.api)) {
  const parameters = /\((.*?)\)/.exec(String(method))?.[1].match(/\w+/g) ?? [];
  facts.push([`foundry api.${name}`, parameters.map((parameter, index) => `${index + 1} ${parameter}`)]);
}
for (const file of readdirSync(folder).filter((name) => name.endsWith(".js"))) {
  for (const [, name] of readFileSync(`${folder}/${file}`, "utf8").matchAll(/host\.announce\("(\w+)"/g))
    facts.push([`foundry hook upcount.${name}`, []]);
}
facts.push(["foundry module", [`id ${JSON.parse(readFileSync(`${folder}/module.json`, "utf8")).id}`]]);
console.log(JSON.stringify(facts));
