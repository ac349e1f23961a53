/** One modal dialog at a time. Its body is drawn afresh with the page, so it follows the fight. */

import { h, redraw } from "./dom.js";
import { field, form, MAX_NAME, submit } from "./forms.js";
import { iconButton } from "./icons.js";
import { dismiss, say, toast } from "./toast.js";

/** @import { Child } from "./dom.js" */

/** @type {{ key: number, title: string, body: () => Child, wide: boolean, edited?: boolean } | null} */
let current = null;
let opened = 0;
/** The module of a dialog that is about to open. @type {Promise<unknown> | null} */
let awaited = null;

/**
 * @param {string} title
 * @param {() => Child} body
 * @param {{ wide?: boolean }} [options]
 */
export function openDialog(title, body, { wide = false } = {}) {
  closeDialog();
  dismiss();
  current = { key: ++opened, title, body, wide };
}

/**
 * Opens a dialog whose module may not have loaded yet. It counts as open meanwhile, so keys don't act on the page.
 * @template Module
 * @param {Promise<Module>} importing
 * @param {(module: Module) => unknown} open
 */
export async function openWhenLoaded(importing, open) {
  awaited = importing;
  const module = await importing.catch(() => null);
  if (awaited !== importing) return;
  awaited = null;
  if (module) await open(module);
  else say("That didn't load. The connection dropped, or Upcount has just been upgraded. Reload the page.", "problem");
}

export function closeDialog() {
  awaited = null;
  // Closing the element, and not just removing it, hands the focus back to what opened it.
  document.querySelector("dialog")?.close();
  current = null;
  redraw();
}

export function dialogIsOpen() {
  return current !== null || awaited !== null;
}

/**
 * Asks before something that undo can't take back.
 * @param {string} title
 * @param {string} warning
 * @param {string} verb
 * @param {() => unknown} proceed
 */
export function confirmFirst(title, warning, verb, proceed) {
  const onclick = () => {
    closeDialog();
    return proceed();
  };
  openDialog(title, () => [
    h("p", {}, warning),
    h("div.actions", {}, h("button", { onclick: closeDialog }, "Keep it"), h("button.danger", { onclick }, verb)),
  ]);
}

/**
 * @param {string} title
 * @param {string} verb
 * @param {(name: string) => Promise<unknown>} proceed What it throws is shown, and the dialog stays.
 * @param {{ label?: string, value?: string, note?: string }} [options]
 */
export function askForName(title, verb, proceed, { label = "Its name", value, note } = {}) {
  const send = async (/** @type {import("./forms.js").Entries} */ entries) => {
    await proceed(entries.text("name") ?? "");
    closeDialog();
  };
  const mounted = (/** @type {HTMLInputElement} */ input) => input.select();
  const name = field(label, "name", { value, required: true, autofocus: true, maxlength: MAX_NAME, mounted });
  openDialog(title, () => [form("form.inline", { send }, name, submit(verb)), note && h("p.muted.small", {}, note)]);
}

/**
 * A stray tap mustn't throw away what was typed, nor the second half of a double tap close what the first opened.
 * @param {MouseEvent} event
 */
function onBackdrop(event) {
  if (event.target !== event.currentTarget) return;
  event.preventDefault();
  if (event.detail === 1 && !current?.edited) closeDialog();
}

/** The open dialog and the passing message. */
export function layers() {
  if (!current) return toast();
  return h(
    "dialog",
    {
      key: current.key,
      classes: { wide: current.wide },
      "aria-labelledby": "dialog-title",
      mounted: (/** @type {HTMLDialogElement} */ element) => element.isConnected && element.showModal(),
      oncancel: closeDialog,
      onmousedown: onBackdrop,
      oninput: () => current && (current.edited = true),
    },
    h(
      "div.dialog-body",
      {},
      h(
        "div.heading",
        {},
        h("h2", { id: "dialog-title" }, current.title),
        iconButton("close", "Close", { onclick: closeDialog }),
      ),
      current.body(),
      toast(),
    ),
  );
}
