/**
 * Form fields that write into a plain object as they are typed in, for forms with lists and nested parts.
 *
 * A field that is emptied removes its key, and a part with no keys left is removed in turn. Keys that no field shows
 * stay as they are.
 */

import { h } from "./dom.js";
import { checkbox, field, MAX_NAME, numberField, select } from "./forms.js";
import { icon, iconButton } from "./icons.js";

/**
 * @import { Child, Props } from "./dom.js"
 * @typedef {{ target: HTMLInputElement }} Typed
 */

/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
let nextIdentity = 0;

/** A `key` that stays with an object while others around it come and go. @param {object} item */
export function identity(item) {
  if (!identities.has(item)) identities.set(item, nextIdentity++);
  return identities.get(item);
}

/** A number where the text is one, or else the text: `5`, or `1d6+2`. @param {string} text */
function numberOrText(text) {
  const signed = text.replace("−", "-");
  return /^[+-]?\d+$/.test(signed) ? Number(signed) : text;
}

/** One place in the object. */
export class Bound {
  /**
   * @param {() => any} read
   * @param {(value: any) => unknown} write
   * @param {string} [path] Tells its field apart from the others.
   */
  constructor(read, write, path = "") {
    this.read = read;
    this.write = write;
    this.path = path;
  }

  /** @param {object} object @param {() => unknown} [onChange] */
  static to(object, onChange = () => {}) {
    return new Bound(() => object, onChange);
  }

  /** @param {string} key */
  at(key) {
    const write = (/** @type {unknown} */ value) => {
      const parent = this.read() ?? {};
      if (value === undefined) delete parent[key];
      else parent[key] = value;
      return this.write(Object.keys(parent).length ? parent : undefined);
    };
    return new Bound(() => this.read()?.[key] ?? undefined, write, this.path ? `${this.path}.${key}` : key);
  }

  /** The same place, for a part that means something even when it is empty. */
  keptWhenEmpty() {
    return new Bound(this.read, value => this.write(value ?? {}), this.path);
  }

  /** The same place, for a field that goes back to a figure when it is emptied. @param {unknown} figure */
  resettingTo(figure) {
    return new Bound(this.read, value => this.write(value ?? figure), this.path);
  }

  /** @param {string} label @param {Props} [props] */
  text(label, props) {
    return field(label, this.path, { maxlength: MAX_NAME, ...this.#typed(text => text), ...props });
  }

  /** @param {string} label @param {Props} [props] */
  number(label, props) {
    return numberField(label, this.path, { ...this.#typed(Number), ...props });
  }

  /** @param {string} label @param {Props} [props] */
  dice(label, props) {
    return field(label, this.path, { maxlength: MAX_NAME, ...this.#typed(numberOrText), ...props });
  }

  /** A list, typed with commas. @param {string} label @param {Props} [props] */
  names(label, props) {
    const parse = (/** @type {string} */ text) =>
      text
        .split(",")
        .flatMap(item => item.trim() || [])
        .map(numberOrText);
    return field(label, this.path, { ...this.#typed(parse), value: this.read()?.join(", ") ?? "", ...props });
  }

  /** @param {string} label @param {Props} [props] */
  longText(label, props) {
    const { value, oninput } = this.#typed(text => text);
    const area = h("textarea", { name: this.path, "aria-label": label, rows: 2, oninput, ...props }, value);
    return h("label.field.full", { key: this.path }, h("span", {}, label), area);
  }

  /** @param {Child} label @param {() => unknown} [whenTicked] The value that a tick stands for. */
  flag(label, whenTicked = () => true) {
    const onchange = (/** @type {Typed} */ { target }) => this.write(target.checked ? whenTicked() : undefined);
    return checkbox(label, this.path, { checked: Boolean(this.read()), onchange });
  }

  /**
   * A value that is none of the options stays, as an option of its own.
   * @param {string} label
   * @param {readonly (readonly [value: unknown, label: string])[]} options
   */
  choice(label, options) {
    const present = this.read();
    /** @type {typeof options} */
    const all =
      present === undefined || options.some(([value]) => value === present)
        ? options
        : [...options, [present, describe(present)]];
    const onchange = (/** @type {{ target: HTMLSelectElement }} */ { target }) => this.write(all[target.selectedIndex]?.[0]);
    const value = String(present ?? all[0]?.[0] ?? "");
    return select(
      label,
      this.path,
      all.map(([each, text]) => [String(each ?? ""), text]),
      { value, onchange, "aria-label": label },
    );
  }

  /**
   * Draws each object of a list.
   * @param {(item: Bound, remove: () => unknown) => Child} draw
   */
  each(draw) {
    /** @type {object[]} */
    const items = this.read() ?? [];
    return items.map((item, index) => {
      const place = new Bound(
        () => item,
        () => this.write(items),
        `${this.path}.${identity(item)}`,
      );
      return draw(place, () => this.write(items.length > 1 ? items.toSpliced(index, 1) : undefined));
    });
  }

  /** @param {object} item */
  push(item) {
    return this.write([...(this.read() ?? []), item]);
  }

  /** @param {(text: string) => unknown} parse */
  #typed(parse) {
    const oninput = (/** @type {Typed} */ { target }) => {
      const text = target.value.trim();
      return this.write(text ? parse(text) : undefined);
    };
    return { value: String(this.read() ?? ""), oninput };
  }
}

/** @param {unknown} value */
function describe(value) {
  return typeof value === "object"
    ? Object.entries(value ?? {})
        .map(pair => pair.join(" "))
        .join(", ")
    : String(value);
}

/**
 * One entry of a list, with the button that removes it.
 * @param {string} key
 * @param {string} name
 * @param {(() => unknown) | null} remove
 * @param {...Child} fields
 */
export function entryRow(key, name, remove, ...fields) {
  return h(
    "div.entry",
    { key, role: "group", "aria-label": name },
    h("div.fields", {}, ...fields),
    remove && iconButton("trash", `Remove ${name}`, { onclick: remove }),
  );
}

/** @param {string} label @param {() => unknown} onclick */
export function addButton(label, onclick) {
  return h("button", { key: label, onclick }, icon("add"), label);
}

/**
 * Asks for the name of a new entry. It sits inside a form, so it takes Enter for itself.
 * @param {string} label
 * @param {(name: string) => unknown} add
 * @param {Props} [props]
 */
export function newEntryField(label, add, props = {}) {
  const take = (/** @type {HTMLInputElement | null | undefined} */ input) => {
    const name = input?.value.trim();
    if (!input || !name) return;
    input.value = "";
    add(name);
  };
  const onkeydown = (/** @type {KeyboardEvent & Typed} */ event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    take(event.target);
  };
  // Leaving the field adds the entry too, so that a name that was typed is never lost.
  const onchange = (/** @type {Typed} */ { target }) => take(target);
  return h("input.new-entry", {
    key: label,
    "aria-label": label,
    placeholder: `+ ${label}`,
    maxlength: MAX_NAME,
    onkeydown,
    onchange,
    ...props,
  });
}

/**
 * A field with a line of help under it.
 * @param {import("./dom.js").View} input
 * @param {string} help
 * @param {boolean} [wide]
 */
export function helped(input, help, wide = false) {
  return h("div.helped", { key: input.key, classes: { wide } }, input, h("small.muted", {}, help));
}
