/** Handing a link to another device, at an address that it can reach. */

import { SERVICE_URL } from "../api.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { copyField, datalist, field } from "../ui/forms.js";
import { attempt } from "../ui/toast.js";

/**
 * @import { Campaign, Encounter } from "../../js/upcount.js"
 * @typedef {Encounter | Campaign} GmApi A fight or a campaign, seen with a GM's token.
 */

const ON_THIS_MACHINE = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);

/**
 * Where other devices can reach the service, best first.
 * @param {GmApi | null} api
 * @returns {Promise<string[]>}
 */
export async function reachableAddresses(api) {
  const urls = api ? (await api.request("GET", "/addresses")).urls : [];
  // An address that works from this device is a better bet than any that the service knows of itself.
  return ON_THIS_MACHINE ? urls : [...new Set([SERVICE_URL, ...urls])];
}

export function loopbackNotice() {
  return h(
    "div.notice",
    {},
    h("strong", {}, "Phones can't reach this computer yet"),
    h("p", {}, "Stop Upcount with Ctrl-C, and run the same command again with ", h("code", {}, "--lan"), " at its end."),
    h("p", {}, "Your fights are kept. Until then, links work only on this computer."),
  );
}

/**
 * Shows a link, with its QR code if there is a GM's `api` to draw one.
 * @param {GmApi | null} api
 * @param {{ title: string, fragment: string, addresses: string[], note: string, actions?: import("../ui/dom.js").Child }} shared
 */
export async function linkDialog(api, { title, fragment, addresses, note, actions }) {
  let link = "";
  let picture = "";
  const useAddress = async (/** @type {string} */ address) => {
    const wanted = new URL(`${address.replace(/\/+$/, "")}/${fragment}`).href;
    link = wanted;
    if (!api) return;
    const svg = await (await api.open("POST", "/qr-codes", { json: { link } })).text();
    if (wanted === link) picture = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  };
  const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    target.reportValidity() && attempt(() => useAddress(target.value));
  const first = addresses[0] ?? SERVICE_URL;
  await useAddress(first);
  openDialog(title, () => [
    picture && h("img.qr", { src: picture, alt: "The link as a QR code", width: 240, height: 240 }),
    copyField("Link", link),
    h("p.muted.small", {}, note),
    !addresses.length && api && loopbackNotice(),
    h(
      "details",
      {},
      h("summary", {}, "The phone can't open it?"),
      h("p.muted.small", {}, "It must be on the same network, and the firewall must let it in. Or try another address."),
      field("Upcount's address", "address", { type: "url", required: true, value: first, list: "addresses", onchange }),
      datalist("addresses", addresses),
    ),
    actions && h("div.actions", {}, actions),
  ]);
}
