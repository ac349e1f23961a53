/** Forms keep their own text: `value` is only a field's default, and the fields are read when the form is sent. */

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { attempt, say } from "./toast.js";

/** @import { Child, Props } from "./dom.js" */

/** The longest name that the service takes. */
export const MAX_NAME = 200;
/** The extensions of the files that sheets can be read from. */
export const SHEET_FILES = ".csv,.tsv,.xlsx,.ods,.txt,.md,.yaml,.yml,.json,.toml";

/** @type {WeakSet<HTMLFormElement>} */
const sending = new WeakSet();

/** What a form holds. An empty field is undefined, and so stays out of a request's JSON. */
export class Entries {
  /**
   * @param {HTMLFormElement} element
   * @param {HTMLElement | null} [submitter]
   */
  constructor(element, submitter) {
    this.element = element;
    this.data = new FormData(element, submitter);
  }

  /** @param {string} name */
  text(name) {
    return String(this.data.get(name) ?? "").trim() || undefined;
  }

  /** @param {string} name */
  number(name) {
    const text = this.text(name);
    return text === undefined ? undefined : Number(text);
  }

  /** A whole number, or else the text as typed: `5`, or `1d6+2`. @param {string} name */
  formula(name) {
    const text = this.text(name);
    return text && /^\d+$/.test(text) ? Number(text) : text;
  }

  /** @param {string} name */
  ticked(name) {
    return this.data.has(name);
  }

  /** The values of all ticked boxes of one name. @param {string} name */
  all(name) {
    return this.data.getAll(name).map(String);
  }

  /** @param {string} name */
  input(name) {
    return /** @type {HTMLInputElement} */ (this.element.elements.namedItem(name));
  }

  /** Empties the form and leaves it, so that the space bar is Next again. */
  finish() {
    this.element.reset();
    /** @type {HTMLElement | null} */ (this.element.closest("[tabindex='-1']"))?.focus({ preventScroll: true });
  }
}

/**
 * @param {string} selector
 * @param {Props & { send: (entries: Entries) => unknown }} props What `send` throws is shown, and the text stays.
 * @param {...Child} children
 */
export function form(selector, { send, ...props }, ...children) {
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const element = /** @type {HTMLFormElement} */ (event.currentTarget);
    if (sending.has(element)) return;
    sending.add(element);
    await attempt(async () => send(new Entries(element, event.submitter)));
    sending.delete(element);
  };
  return h(selector, { autocomplete: "off", onsubmit, ...props }, ...children);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Props} [props]
 */
export function field(label, name, { wide, ...props } = {}) {
  return h("label.field", { key: name, classes: { wide } }, h("span", {}, label), h("input", { name, ...props }));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Props} [props]
 */
export function numberField(label, name, props = {}) {
  // Phones' number pads have no minus key.
  return field(label, name, { type: "number", inputmode: props.min >= 0 ? "numeric" : undefined, ...props });
}

/**
 * @param {string} label
 * @param {string} name
 * @param {[value: string, label: string][]} options
 * @param {Props} [props]
 */
export function select(label, name, options, { value: chosen, ...props } = {}) {
  const items = options.map(([value, text]) => h("option", { key: value, value, selected: value === chosen }, text));
  return h("label.field", { key: name }, h("span", {}, label), h("select", { name, ...props }, items));
}

/** What the fields whose `list` is this id suggest. @param {string} id @param {readonly string[] | null} values */
export function datalist(id, values) {
  return h("datalist", { id }, [...new Set(values)].map(value => h("option", { value })));
}

/**
 * @param {Child} label
 * @param {string} name
 * @param {Props} [props]
 */
export function checkbox(label, name, props = {}) {
  const input = h("input", { type: "checkbox", name, ...props });
  return h("label.checkbox", { key: `${name} ${props.value}` }, input, h("span", {}, label));
}

/**
 * Searches as the user types.
 * @param {string} label
 * @param {(text: string) => unknown} search
 * @param {Props} [props]
 */
export function searchField(label, search, props = {}) {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => search(target.value.trim());
  return h("input.search", { type: "search", "aria-label": label, placeholder: label, maxlength: MAX_NAME, oninput, ...props });
}

/** @param {Child} label */
export function submit(label) {
  return h("button.primary", { type: "submit" }, label);
}

/**
 * @param {string} label
 * @param {string} text
 */
export function copyField(label, text) {
  // A page on plain HTTP has no `navigator.clipboard`.
  const send = (/** @type {Entries} */ entries) => {
    entries.input("copied").select();
    say(document.execCommand("copy") ? "Copied." : "It is selected: copy it with your keyboard or menu.");
  };
  return form("form.inline", { send }, field(label, "copied", { readonly: true, value: text }), submit("Copy"));
}

/** Hands a file that is dropped anywhere on the page to the page's drop zone, or to that of the open dialog. */
export function acceptDropsAnywhere() {
  /** @returns {HTMLInputElement | null} */
  const zone = () => (document.querySelector("dialog") ?? document).querySelector(".drop input");
  const onDrag = (/** @type {DragEvent} */ event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    // Left to itself, the browser would leave the table to show the file.
    event.preventDefault();
    const input = zone();
    if (event.type !== "drop") return;
    if (!input) return say("This page takes no files. Drop it on the first screen, or in Add.", "problem");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change"));
  };
  window.addEventListener("dragover", onDrag);
  window.addEventListener("drop", onDrag);
}

/**
 * Takes a file that is dropped on it or picked.
 * @param {string} label
 * @param {string} accept The extensions to offer.
 * @param {(file: File) => Promise<unknown>} take
 */
export function dropZone(label, accept, take) {
  const read = (/** @type {FileList | null | undefined} */ files) => {
    const [file, ...others] = files ?? [];
    if (others.length) return say("Drop one file at a time.", "problem");
    return file && attempt(() => take(file));
  };
  const hover = (/** @type {DragEvent} */ event) => {
    event.preventDefault();
    /** @type {Element} */ (event.currentTarget).toggleAttribute("data-over", event.type === "dragover");
  };
  const ondrop = (/** @type {DragEvent} */ event) => {
    hover(event);
    return read(event.dataTransfer?.files);
  };
  const onchange = async (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    await read(target.files);
    target.value = ""; // so that the same file can be picked again once it is mended
  };
  return h(
    "label.drop",
    { ondragover: hover, ondragleave: hover, ondrop },
    icon("file"),
    h("span", {}, label),
    h("input.unseen", { type: "file", accept, onchange }),
  );
}

/** The browser can't point at a bad field while it is folded away. */
export function unfoldInvalidFields() {
  const unfold = (/** @type {Event} */ { target }) => {
    let folded = /** @type {Element} */ (target).closest("details");
    while (folded) {
      folded.open = true;
      folded = folded.parentElement?.closest("details") ?? null;
    }
  };
  window.addEventListener("invalid", unfold, { capture: true });
}
